//! What each way of measuring must allow for.

use report::stats::{Level, Method, Obstacle, Schedule, Verdict};

use crate::support::{MEAN, P50, assert_close, compared, ends, mapped, uniform};

const SITTINGS: Schedule = Schedule::Sittings { gap: 0.1 };

/// Within 2% above `usual`.
fn steady(usual: f64, n: usize, seed: u64) -> Vec<f64> {
    mapped(&uniform(n, seed), |noise| usual * (1.0 + 0.02 * noise))
}

#[test]
fn a_machine_that_slows_down_makes_no_winner_at_any_size() {
    for n in [10, 30, 3_000] {
        let times = Vec::from_iter((0..2 * n).map(|i| 100.0 + 40.0 * f64::from(i) / f64::from(n)));
        let (a, b) = times.split_at(n as usize);
        for method in [P50, MEAN] {
            let found = compared(a, b, Schedule::Stretches, method);
            assert_eq!((found.verdict, found.obstacle), (Verdict::Inconclusive, Some(Obstacle::Drift)), "{n}");
        }
    }
}

#[test]
fn one_cold_start_is_no_drift() {
    let mut a = steady(30.0, 10, 1);
    a[0] = 300.0;
    for level in [Level::STANDARD, Level::STANDARD.shared_among(20)] {
        let found = compared(&a, &steady(100.0, 10, 2), Schedule::Stretches, Method { level, ..P50 });
        assert_eq!(found.verdict, Verdict::Lower);
    }
}

#[test]
fn no_allowance_reaches_past_the_range_of_all_the_values() {
    let a = Vec::from_iter((0..30).map(|i| 10_f64.powi(i / 10)));
    let (lo, hi) = ends(compared(&a, &a, Schedule::Stretches, P50).relative.unwrap());
    assert_close(1.0 + lo, 0.01);
    assert_close(1.0 + hi, 100.0);
}

#[test]
fn drift_is_the_spread_of_five_batches_beyond_chance() {
    // The batch means are -2 to 2, with a variance of 2.5. The squared standard error is 1/3. Each t is scipy's.
    let a = [-3.0, -1.0, -2.0, 0.0, -1.0, 1.0, 0.0, 2.0, 1.0, 3.0];
    let (chance, drift) = (2.262_157_162_798_205_f64.powi(2) / 3.0, 2.5 - 2.5 / 3.0);
    let arm = (chance + 2.776_445_105_197_793_f64.powi(2) * drift).sqrt();
    assert_close(ends(compared(&a, &[0.0; 10], Schedule::Stretches, MEAN).estimate).1, arm);
}

#[test]
fn separate_sittings_must_differ_by_more_than_their_gap() {
    let b = steady(100.0, 30, 1);
    assert_eq!(compared(&steady(108.0, 30, 2), &b, Schedule::Stretches, P50).verdict, Verdict::Higher);
    let found = compared(&steady(108.0, 30, 2), &b, SITTINGS, P50);
    assert_eq!((found.verdict, found.obstacle), (Verdict::Inconclusive, Some(Obstacle::SittingGap)));
    assert_eq!(compared(&steady(120.0, 30, 2), &b, SITTINGS, P50).verdict, Verdict::Higher);
}

#[test]
fn the_gap_between_sittings_is_a_factor_on_the_ratio() {
    let (lo, hi) = ends(compared(&[30.0; 10], &[10.0; 10], SITTINGS, P50).relative.unwrap());
    assert_close(1.0 + lo, 3.0 / 1.1);
    assert_close(1.0 + hi, 3.0 * 1.1);
}

#[test]
fn a_huge_gap_survives_a_wide_search() {
    let searching = |method| Method { level: Level::STANDARD.shared_among(200), ..method };
    for schedule in [Schedule::Rounds, Schedule::Mixed, Schedule::Stretches, SITTINGS] {
        for (n, method) in [(5, P50), (10, P50), (20, P50), (10, MEAN)] {
            let (a, b) = (steady(21.0, n, 1), steady(100.0, n, 2));
            let (alone, found) = (compared(&a, &b, schedule, method), compared(&a, &b, schedule, searching(method)));
            assert_eq!(found.verdict, Verdict::Lower, "{n} records, {schedule:?}");
            assert!(ends(found.estimate).1 > ends(alone.estimate).1);
        }
    }
}
