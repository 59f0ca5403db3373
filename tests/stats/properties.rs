//! What holds for any values at all.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use report::stats::{Aggregate, Design, Difference, Level, Method, Percentile, Rule, Units, Verdict};
use report::stats::{compare, compare_pooled};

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
    parts.prop_map(|(aggregate, rule, level, step)| Method {
        aggregate,
        rule,
        level,
        step,
        drifts: aggregate != Aggregate::Share,
    })
}

fn design() -> impl Strategy<Value = Design> {
    use Units::*;
    let units = [Records, Rounds, Interleaved, PairedRuns, Runs, UnorderedRuns, PairedBlocks, Blocks];
    (select(units.to_vec()), select(&[0.0, 0.1][..])).prop_map(|(units, unmeasured)| Design { units, unmeasured })
}

/// A comparison by units or by resampling, and the same with the sides swapped.
fn both_ways() -> impl Strategy<Value = (Difference, Difference)> {
    let shape = (any::<bool>(), select(&[0, 0, 1, 3, 12, 300][..]), any::<bool>());
    let compared = |(mut a, mut b, design, method, shape): (Vec<f64>, Vec<f64>, Design, Method, _)| {
        let (is_even, cases, is_pooled): (bool, u32, bool) = shape;
        if is_even || design.units == Units::Rounds {
            a.truncate(b.len());
            b.truncate(a.len());
        }
        if method.aggregate == Aggregate::Share {
            a.iter_mut().chain(&mut b).for_each(|value| *value = f64::from(*value > 4.0));
        }
        let ids = Vec::from_iter((0..cases).cycle().take(300));
        let [a, b] = [&a, &b].map(|values| {
            let ends = (1..=3).map(|run| run * values.len() / 3).filter(|_| design.units.are_runs());
            series(values, ids.get(..values.len())).in_runs(ends.collect())
        });
        let by = |sides| {
            if is_pooled { compare_pooled(sides, None, design, method) } else { compare(sides, design, method) }
        };
        (!design.units.are_runs() || a.len().min(b.len()) >= 3).then(|| (by([&a, &b]), by([&b, &a])))
    };
    (times(), times(), design(), method(), shape).prop_filter_map("too few runs", compared)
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
        prop_assert_eq!(forth.figures, [back.figures[1], back.figures[0]]);
        prop_assert_eq!(forth.estimate.value, -back.estimate.value);
        prop_assert_eq!(forth.estimate.lo, back.estimate.hi.map(|hi| -hi));
        prop_assert_eq!(forth.estimate.hi, back.estimate.lo.map(|lo| -lo));
        let ends = forth.relative.and_then(|it| it.hi).zip(back.relative.and_then(|it| it.lo));
        if let Some((hi, lo)) = ends.filter(|(hi, _)| (-0.999..1e3).contains(hi)) {
            prop_assert!(((1.0 + hi) * (1.0 + lo) - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn each_interval_holds_its_value_and_agrees_with_the_verdict((found, _) in both_ways()) {
        for estimate in [found.estimate].into_iter().chain(found.relative) {
            prop_assert!(!estimate.value.is_nan());
            if let Some((lo, hi)) = estimate.lo.zip(estimate.hi) {
                prop_assert!(lo <= estimate.value && estimate.value <= hi);
                prop_assert_eq!(found.verdict == Verdict::Lower, hi < 0.0);
                prop_assert_eq!(found.verdict == Verdict::Higher, lo > 0.0);
            } else {
                prop_assert_eq!(found.verdict, Verdict::InsufficientData);
            }
        }
    }
}
