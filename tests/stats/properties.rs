//! What holds for any times at all.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use report::stats::{Design, Percentile, Rule, Verdict, compare, quantiles, records_needed};

use crate::support::INF;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Times with ties, extremes, and anything from no failures to mostly failures.
fn times() -> impl Strategy<Value = Vec<f64>> {
    (1..300_usize, select(&[1e6, 9.0, 5.0, 3.0][..])).prop_flat_map(|(n, timeout)| {
        let time = prop_oneof![
            5 => 0.0..10.0,
            5 => (0..10).prop_map(f64::from),
            1 => select(&[-0.0, f64::MIN_POSITIVE][..]),
        ];
        let time = time.prop_map(move |time| if time > timeout { INF } else { time });
        vec(prop_oneof![30 => time, 1 => Just(f64::MAX)], n)
    })
}

fn percentile() -> impl Strategy<Value = Percentile> {
    select(&["p50", "p50", "p5", "p75", "p95", "p99.9"][..]).prop_map(|name| name.parse().unwrap())
}

fn design() -> impl Strategy<Value = Design> {
    let rule = select(&[Rule::NearestRank, Rule::Linear][..]);
    let parts = (percentile(), rule, any::<bool>(), select(&[0.0, 1.0][..]));
    parts.prop_map(|(percentile, rule, paired, resolution)| Design { percentile, rule, paired, resolution })
}

fn comparison() -> impl Strategy<Value = (Vec<f64>, Vec<f64>, Design)> {
    (times(), times(), design()).prop_map(|(mut a, mut b, design)| {
        if design.paired {
            a.truncate(b.len());
            b.truncate(a.len());
        }
        (a, b, design)
    })
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn selection_finds_what_sorting_finds(times in times(), wanted in [percentile(), percentile()]) {
        let mut sorted = times.clone();
        sorted.sort_by(f64::total_cmp);
        let found = quantiles(&times, wanted, Rule::NearestRank).unwrap();
        for (percentile, quantile) in wanted.into_iter().zip(found) {
            let estimate = quantile.estimate;
            prop_assert_eq!(estimate.value, sorted[percentile.rank(times.len()) - 1]);
            prop_assert!(estimate.lo.is_none_or(|lo| lo <= estimate.value));
            prop_assert!(estimate.hi.is_none_or(|hi| hi >= estimate.value));
        }
    }

    #[test]
    fn swapping_the_sides_mirrors_the_comparison((a, b, design) in comparison()) {
        let (forth, back) = (compare(&a, &b, design).unwrap(), compare(&b, &a, design).unwrap());
        prop_assert_eq!((forth.a, forth.b, forth.stretch), (back.b, back.a, back.stretch));
        prop_assert_eq!(forth.estimate.value, -back.estimate.value);
        prop_assert_eq!(forth.estimate.lo, back.estimate.hi.map(|hi| -hi));
        prop_assert_eq!(forth.estimate.hi, back.estimate.lo.map(|lo| -lo));
    }

    #[test]
    fn the_interval_holds_the_value_and_agrees_with_the_verdict((a, b, design) in comparison()) {
        let found = compare(&a, &b, design).unwrap();
        let value = found.estimate.value;
        prop_assert!(!value.is_nan());
        if let Some((lo, hi)) = found.estimate.lo.zip(found.estimate.hi) {
            prop_assert!(lo <= value && value <= hi);
            prop_assert_eq!(found.verdict == Verdict::Faster, hi < 0.0);
            prop_assert_eq!(found.verdict == Verdict::Slower, lo > 0.0);
        } else {
            prop_assert_eq!(found.verdict, Verdict::InsufficientData);
            prop_assert_eq!(records_needed(&a, &b, design, 0.05), None);
        }
    }
}
