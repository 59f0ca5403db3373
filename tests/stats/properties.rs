//! What holds for any values at all.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use report::stats::{Aggregate, Difference, Level, Method, Percentile, Rule, Schedule, Verdict, compare, compare_runs};

use crate::support::{INF, quantile, series};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Values of either sign with ties, extremes, and anything from no failures to mostly failures.
fn times() -> impl Strategy<Value = Vec<f64>> {
    let shape = (
        select(&[1e6, 1e6, 9.0, 5.0, 3.0][..]),
        select(&[0.0, 0.0, 1.0, 40.0, -5.0][..]),
        select(&[1.0, 1.0, 1.0, -1.0][..]),
    );
    (prop_oneof![1..30_usize, 1..300_usize], shape, select(&[0, 0, 0, 1][..])).prop_flat_map(
        |(n, (timeout, shift, sign), extremes)| {
            let time = prop_oneof![
                15 => 0.0..10.0,
                15 => (0..10).prop_map(f64::from),
                3 * extremes => select(&[-0.0, f64::MIN_POSITIVE][..]),
            ];
            let time = time.prop_map(move |time| sign * if time > timeout { INF } else { time + shift });
            vec(prop_oneof![30 => time, extremes => Just(f64::MAX)], n)
        },
    )
}

fn percentile() -> impl Strategy<Value = Percentile> {
    select(&["p50", "p50", "p5", "p75", "p95", "p99.9"][..]).prop_map(|name| name.parse().unwrap())
}

fn method() -> impl Strategy<Value = Method> {
    let aggregate = prop_oneof![3 => percentile().prop_map(Aggregate::Percentile), 1 => Just(Aggregate::Mean), 1 => Just(Aggregate::Share)];
    let level = select(&[1, 1, 200, usize::MAX][..]).prop_map(|places| Level::STANDARD.shared_among(places));
    let parts = (aggregate, select(&[Rule::NearestRank, Rule::Linear][..]), level, select(&[0.0, 1.0][..]));
    parts.prop_map(|(aggregate, rule, level, step)| Method { aggregate, rule, level, step })
}

/// A comparison of records or of runs, and the same with the sides swapped.
fn both_ways() -> impl Strategy<Value = (Difference, Difference)> {
    let schedule =
        select(&[Schedule::Rounds, Schedule::Mixed, Schedule::Stretches, Schedule::Sittings { gap: 0.1 }][..]);
    let shape = (any::<bool>(), select(&[0, 0, 1, 3, 12, 300][..]), select(&[false, false, false, true][..]));
    let compared =
        |(mut a, mut b, schedule, method, (is_even, cases, are_runs)): (Vec<f64>, Vec<f64>, _, Method, (_, u32, _))| {
            if is_even {
                a.truncate(b.len());
                b.truncate(a.len());
            }
            if method.aggregate == Aggregate::Share {
                a.iter_mut().chain(&mut b).for_each(|value| *value = f64::from(*value > 4.0));
            }
            if are_runs {
                return compare_runs(&a, &b, is_even, method).zip(compare_runs(&b, &a, is_even, method));
            }
            let ids = Vec::from_iter((0..cases).cycle().take(300));
            let [a, b] = [&a, &b].map(|values| series(values, ids.get(..values.len())));
            compare(&a, &b, schedule, method).zip(compare(&b, &a, schedule, method))
        };
    (times(), times(), schedule, method(), shape).prop_filter_map("too few runs", compared)
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn selection_finds_what_sorting_finds(times in times(), percentile in percentile()) {
        let mut sorted = times.clone();
        sorted.sort_by(f64::total_cmp);
        let estimate = quantile(&times, percentile).estimate;
        prop_assert_eq!(estimate.value, sorted[percentile.rank(times.len()) - 1]);
        prop_assert!(estimate.lo.is_none_or(|lo| lo <= estimate.value));
        prop_assert!(estimate.hi.is_none_or(|hi| hi >= estimate.value));
    }

    #[test]
    fn swapping_the_sides_mirrors_the_comparison((forth, back) in both_ways()) {
        prop_assert_eq!((forth.a, forth.b, forth.stretch, forth.obstacle), (back.b, back.a, back.stretch, back.obstacle));
        prop_assert_eq!(forth.estimate.value, -back.estimate.value);
        prop_assert_eq!(forth.estimate.lo, back.estimate.hi.map(|hi| -hi));
        prop_assert_eq!(forth.estimate.hi, back.estimate.lo.map(|lo| -lo));
        prop_assert_eq!(forth.pairs.map(|it| (it.a, it.b)), back.pairs.map(|it| (it.b, it.a)));
        let ends = forth.relative.and_then(|it| it.hi).zip(back.relative.and_then(|it| it.lo));
        if let Some((hi, lo)) = ends.filter(|(hi, _)| (-0.999..1e3).contains(hi)) {
            prop_assert!(((1.0 + hi) * (1.0 + lo) - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn each_interval_holds_its_value_and_agrees_with_the_verdict((found, _) in both_ways()) {
        for side in [found.a, found.b] {
            prop_assert!(side.lo.is_none_or(|lo| lo <= side.value) && side.hi.is_none_or(|hi| hi >= side.value));
        }
        for estimate in [found.estimate].into_iter().chain(found.relative) {
            prop_assert!(!estimate.value.is_nan());
            if let Some((lo, hi)) = estimate.lo.zip(estimate.hi) {
                prop_assert!(lo <= estimate.value && estimate.value <= hi);
                prop_assert_eq!(found.verdict == Verdict::Lower, hi < 0.0);
                prop_assert_eq!(found.verdict == Verdict::Higher, lo > 0.0);
            } else {
                prop_assert_eq!((found.verdict, found.noise), (Verdict::InsufficientData, None));
            }
        }
    }
}
