//! The interval of two paired medians, against a bootstrap that draws every pair or case.

use rand::RngExt;
use report::stats::Units;

use crate::support::{P50, ends, pooled_by_case, rng, uniform};

const RESAMPLES: usize = 2_000;

/// The middle 95% of the differences of medians, where each `repeats` neighbours are drawn together.
fn drawn_ends(a: &[f64], b: &[f64], repeats: usize) -> (f64, f64) {
    let (cases, mut rng) = (a.len() / repeats, rng(7));
    let mut resample = || {
        let drawn: Vec<usize> = (0..cases).map(|_| rng.random_range(0..cases)).collect();
        let median = |values: &[f64]| {
            let mut values: Vec<f64> =
                drawn.iter().flat_map(|case| &values[case * repeats..][..repeats]).copied().collect();
            *values.select_nth_unstable_by((a.len() - 1) / 2, f64::total_cmp).1
        };
        median(a) - median(b)
    };
    let mut differences: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
    differences.sort_by(f64::total_cmp);
    (differences[RESAMPLES / 40 - 1], differences[RESAMPLES * 39 / 40])
}

#[test]
fn its_ends_are_those_of_plain_resampling() {
    for (count, repeats, weight) in [(19, 1, 0.0), (19, 1, 0.6), (131, 1, 0.9), (601, 1, 0.5), (61, 5, 0.6)] {
        let (n, effects) = (count * repeats, uniform(count, 1));
        let side = |seed| {
            let own = uniform(count, seed).into_iter().flat_map(|own| vec![own; repeats]).zip(uniform(n, seed + 10));
            let value = |(i, (own, noise)): (usize, (f64, f64))| {
                1.0 + weight * effects[i / repeats] + (1.0 - weight) * (own + 0.1 * noise)
            };
            Vec::from_iter(own.enumerate().map(value))
        };
        let (a, b, cases) = (side(2), side(3), Vec::from_iter((0..n).map(|i| (i / repeats) as u32)));
        let found = pooled_by_case([&a, &b], [&cases, &cases], Units::Rounds, P50);
        let ((lo, hi), (drawn_lo, drawn_hi)) = (ends(found.estimate), drawn_ends(&a, &b, repeats));
        let allowed = (drawn_hi - drawn_lo) / 5.0;
        assert!((lo - drawn_lo).abs() < allowed, "{count} cases: {lo} against {drawn_lo}");
        assert!((hi - drawn_hi).abs() < allowed, "{count} cases: {hi} against {drawn_hi}");
    }
}

#[test]
fn it_stays_within_the_gaps_of_the_pairs() {
    // The two middle cases change places, and the next ones are far away.
    let b = [1.0, 900.0, 4.0, 100.0, 16.0, 5_000.0, 100.5, 300.0, 9.0, 2_000.0];
    let gaps = [1.0, 1.5, 2.0, 2.0, 1.5, 1.0, 1.0, 2.0, 1.5, 1.0];
    let (a, cases) = (Vec::from_iter(b.iter().zip(gaps).map(|(b, gap)| b + gap)), Vec::from_iter(0..10));
    let (lo, hi) = ends(pooled_by_case([&a, &b], [&cases, &cases], Units::Rounds, P50).estimate);
    assert!(lo >= 1.0 && hi <= 2.0, "{lo} to {hi}");
}
