//! Times that come in spells.

use report::stats::{Percentile, Verdict, compare};

use crate::support::{PAIRED, UNPAIRED, assert_close, mapped, quantile, uniform};

/// `t(19) / z` at 97.5%, from scipy.
const T_OVER_Z: f64 = 2.093_024_054_408_263 / 1.959_963_984_540_054;

/// The times 1 to `n`, in alternate spells of `length` from the lower half and from the upper.
fn spells(n: u32, length: u32) -> Vec<f64> {
    let time = |i: u32| {
        let spell = i / length;
        spell % 2 * (n / 2) + spell / 2 * length + i % length + 1
    };
    (0..n).map(time).map(f64::from).collect()
}

#[test]
fn spells_stretch_the_arms_in_ranks() {
    // Each batch of 10 is wholly on one side, so the batch means have a variance of 20/19 of 1/4,
    // where independence predicts 1/40. The arms of 14 and 15 ranks grow to 48.5 and 52.0.
    let found = quantile(&spells(200, 10), Percentile::P50);
    assert_close(found.stretch.unwrap(), (200.0_f64 / 19.0).sqrt() * T_OVER_Z);
    assert_eq!((found.estimate.lo, found.estimate.hi), (Some(51.0), Some(152.0)));
}

#[test]
fn spells_too_short_for_the_batches_are_seen_in_neighbours() {
    // Every batch is half slow, but of 1,999 neighbours only 399 differ.
    let correlation: f64 = (1_600.0 - 399.0) / 1_999.0;
    let stretch = quantile(&spells(2_000, 5), Percentile::P50).stretch;
    assert!((stretch.unwrap() - (1.0 + 2.0 * correlation).sqrt() * T_OVER_Z).abs() < 1e-3);
}

#[test]
fn a_drift_stretches_the_interval_over_all_the_records() {
    let found = quantile(&spells(200, 100), Percentile::P50).estimate;
    assert_eq!((found.lo, found.hi), (Some(1.0), Some(200.0)));
}

#[test]
fn fewer_than_200_records_are_never_stretched() {
    assert_eq!(quantile(&spells(200, 10)[..199], Percentile::P50).stretch, None);
}

#[test]
fn independent_times_are_stretched_about_once_in_a_hundred() {
    for percentile in [Percentile::P50, Percentile::P95] {
        let is_stretched = |&seed: &u64| quantile(&uniform(400, seed), percentile).stretch.is_some();
        let stretched = (0..1_000).filter(is_stretched).count();
        assert!(stretched <= 25, "{percentile}: {stretched} of 1000");
    }
}

#[test]
fn spells_on_one_side_take_away_a_verdict() {
    let b = mapped(&uniform(200, 1), |time| 125.0 + time);
    let a = spells(200, 20);
    let mixed: Vec<f64> = (0..200).map(|i| a[i * 61 % 200]).collect();
    for design in [PAIRED, UNPAIRED] {
        let calm = compare(&mixed, &b, design).unwrap();
        assert_eq!((calm.stretch, calm.verdict), (None, Verdict::Faster));
        let found = compare(&a, &b, design).unwrap();
        assert!(found.stretch.is_some());
        assert_eq!(found.verdict, Verdict::Inconclusive);
    }
}

#[test]
fn spells_that_pairs_share_cancel() {
    let b = spells(200, 10);
    let found = compare(&mapped(&b, |time| time + 1.0), &b, PAIRED).unwrap();
    assert!(found.a.stretch.is_some() && found.b.stretch.is_some());
    assert_eq!((found.stretch, found.verdict), (None, Verdict::Slower));
}
