//! Runs as the unit. The intervals were worked out in Python, those of times on their logarithms.

use report::stats::{Lead, Obstacle, Verdict, compare_runs, estimate_runs};

use crate::support::{INF, MEAN, P50, SHARE, ends, mapped, uniform};

const A: [f64; 3] = [100.0, 104.0, 98.0];
const B: [f64; 4] = [120.0, 131.0, 118.0, 125.0];

#[track_caller]
fn assert_ends((lo, hi): (f64, f64), expected: (f64, f64)) {
    assert!((lo - expected.0).abs() < 1e-7 && (hi - expected.1).abs() < 1e-7, "{lo} to {hi}");
}

#[test]
fn several_runs_give_one_estimate() {
    let found = estimate_runs(&A, P50).unwrap();
    assert_ends(ends(found), (93.358_986_07, 108.480_118_34));
    assert!((found.value - 100.635_947_139).abs() < 1e-8);
    assert!((estimate_runs(&A, MEAN).unwrap().value - 302.0 / 3.0).abs() < 1e-12);
    assert_eq!(estimate_runs(&A[..2], P50), None);
}

#[test]
fn rates_from_runs_of_their_own_take_welchs_t() {
    let found = compare_runs(&[0.5, 0.54, 0.48], &[0.7, 0.81, 0.68, 0.75], false, SHARE).unwrap();
    assert_eq!((found.verdict, found.pairs), (Verdict::Lower, None));
    assert_ends(ends(found.estimate), (-0.317_496_09, -0.139_170_57));
    assert_eq!(compare_runs(&A[..2], &B, false, P50), None);
}

#[test]
fn times_from_a_few_runs_of_their_own_must_differ_by_more_than_single_runs_do() {
    // 1.96 standard deviations of the logarithms either way, and twice that under five runs.
    let three = compare_runs(&A, &B[..3], false, P50).unwrap();
    assert_ends(ends(three.relative.unwrap()), (-0.313_593_02, -0.022_684_27));
    let five = compare_runs(&[100.0, 104.0, 98.0, 101.0, 99.0], &[120.0, 131.0, 118.0, 125.0, 122.0], false, P50);
    assert_ends(ends(five.unwrap().relative.unwrap()), (-0.235_719_86, -0.130_254_76));
}

#[test]
fn runs_that_hold_both_sides_take_the_paired_t() {
    let found = compare_runs(&A, &B[..3], true, P50).unwrap();
    assert_eq!(found.pairs, Some(Lead { of: 3, a: 3, b: 0 }));
    assert_ends(ends(found.relative.unwrap()), (-0.234_212_29, -0.123_991_77));
}

#[test]
fn losing_one_run_of_three_leaves_no_winner() {
    assert_eq!(compare_runs(&[90.0, 90.0, 101.0], &[100.0; 3], true, P50).unwrap().verdict, Verdict::Inconclusive);
}

#[test]
fn a_steady_drift_over_many_runs_makes_no_winner() {
    let drifting = Vec::from_iter((100..140).map(f64::from));
    let found = compare_runs(&drifting[..20], &drifting[20..], false, P50).unwrap();
    assert_eq!((found.verdict, found.obstacle), (Verdict::Inconclusive, Some(Obstacle::Drift)));
    let steady = |usual: f64, seed| mapped(&uniform(20, seed), |noise| usual + 10.0 * noise);
    assert_eq!(compare_runs(&steady(100.0, 1), &steady(120.0, 2), false, P50).unwrap().verdict, Verdict::Lower);
}

#[test]
fn failed_runs_settle_it_only_if_all_failed() {
    assert_eq!(compare_runs(&[INF; 3], &A, false, P50).unwrap().verdict, Verdict::Higher);
    assert_eq!(compare_runs(&[1.0, 1.0, INF], &A, false, P50).unwrap().verdict, Verdict::Inconclusive);
}

#[test]
fn negative_figures_are_compared_as_they_are() {
    let found = compare_runs(&mapped(&A, |it| -it), &mapped(&B, |it| -it), false, MEAN).unwrap();
    assert_eq!((found.verdict, found.relative), (Verdict::Higher, None));
}
