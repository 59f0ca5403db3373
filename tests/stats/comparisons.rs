//! The rules for the difference of two pooled figures, one test each.

use report::stats::Units::{self, Records, Rounds};
use report::stats::{Difference, Method, Rule, Verdict};

use crate::support::{self, INF, P50, P95, assert_close, mapped, pooled, shuffled_ranks};

fn verdict(a: &[f64], b: &[f64], units: Units, method: Method) -> Verdict {
    pooled(a, b, units, method).verdict
}

fn ends(difference: Difference) -> (f64, f64) {
    support::ends(difference.estimate)
}

#[test]
fn pairing_finds_a_shift_that_the_spread_of_cases_hides() {
    let b = shuffled_ranks(19, 1);
    let a = mapped(&b, |time| time + 0.5);
    let paired = pooled(&a, &b, Rounds, P50);
    assert_eq!((ends(paired), paired.verdict), ((0.5, 0.5), Verdict::Higher));
    assert_eq!(verdict(&b, &a, Rounds, P50), Verdict::Lower);
    assert_eq!(verdict(&a, &b, Records, P50), Verdict::Inconclusive);
}

#[test]
fn unpaired_arms_are_root_sums_of_squares() {
    // The medians and their intervals are 50 in [40, 61], and 10 in [6, 15].
    let (a, b) = (shuffled_ranks(100, 1), shuffled_ranks(20, 2));
    let found = pooled(&a, &b, Records, P50);
    assert_eq!(found.estimate.value, 40.0);
    assert_close(ends(found).0, 40.0 - 125_f64.sqrt());
    assert_close(ends(found).1, 40.0 + 137_f64.sqrt());
    assert_eq!(pooled(&a, &b, Rounds, P50), found, "unequal sides never pair");
}

#[test]
fn a_thin_tail_combines_arms_even_in_pairs() {
    // The p95s and their intervals are 138 in [128, 144], and 69 in [64, 72].
    let b = shuffled_ranks(72, 1);
    let (lo, hi) = ends(pooled(&mapped(&b, |time| 2.0 * time), &b, Rounds, P95));
    assert_close(lo, 69.0 - 109_f64.sqrt());
    assert_close(hi, 69.0 + 61_f64.sqrt());
}

#[test]
fn values_may_be_negative_and_so_may_failures() {
    let b = mapped(&shuffled_ranks(20, 1), |value| -value);
    let found = pooled(&mapped(&b, |value| value + 0.5), &b, Rounds, P50);
    assert_eq!((found.figures[1], ends(found), found.relative), (-11.0, (0.5, 0.5), None));
    let stalled = mapped(&b, |value| if value < -3.0 { -INF } else { 100.0 });
    assert_eq!(verdict(&stalled, &b, Rounds, P50), Verdict::Lower);
}

#[test]
fn the_rounding_of_floats_makes_no_winner() {
    assert_eq!(verdict(&[0.1 + 0.2; 20], &[0.3; 20], Rounds, P50), Verdict::Inconclusive);
}

#[test]
fn a_verdict_needs_closed_ends() {
    assert_eq!(verdict(&[1.0; 71], &[5.0; 71], Rounds, P95), Verdict::InsufficientData);
    assert_eq!(verdict(&[1.0; 72], &[5.0; 72], Rounds, P95), Verdict::Lower);
}

#[test]
fn an_interval_that_touches_0_is_inconclusive() {
    let found = pooled(&[0.0; 12], &[0.0; 12], Rounds, P50);
    assert_eq!((ends(found), found.verdict), ((0.0, 0.0), Verdict::Inconclusive));
}

#[test]
fn a_mode_that_mostly_fails_is_slower_than_one_that_answers() {
    let answers = shuffled_ranks(20, 1);
    let fails = mapped(&answers, |time| if time > 3.0 { INF } else { 0.1 });
    let found = pooled(&fails, &answers, Rounds, P50);
    assert_eq!((found.estimate.value, found.verdict), (INF, Verdict::Higher));
}

#[test]
fn an_interval_that_reaches_infinity_must_be_clear_of_the_other() {
    // The interval of `b` is [6, 15], and `a` is slower in every pair.
    let b = shuffled_ranks(20, 1);
    let slower_by = |shift: f64| mapped(&b, |time| if time > 14.0 { INF } else { time + shift });
    let overlapping = pooled(&slower_by(8.0), &b, Rounds, P50);
    assert_eq!(overlapping.verdict, Verdict::Inconclusive);
    assert_eq!(ends(overlapping), (-1.0, INF));
    assert_eq!(verdict(&slower_by(10.0), &b, Rounds, P50), Verdict::Higher);
}

#[test]
fn whole_units_widen_each_end_by_one() {
    let whole = Method { step: 1.0, ..P50 };
    let found = pooled(&[3.0; 50], &[4.0; 50], Rounds, whole);
    assert_eq!((ends(found), found.verdict), ((-2.0, 0.0), Verdict::Inconclusive));
    assert_eq!(verdict(&[3.0; 50], &[5.0; 50], Rounds, whole), Verdict::Lower);
}

#[test]
fn the_linear_rule_moves_the_value_but_not_the_interval() {
    let b = shuffled_ranks(20, 1);
    let a = mapped(&b, |time| 3.0 * time);
    let linear = Method { rule: Rule::Linear, ..P50 };
    let found = pooled(&a, &b, Records, linear);
    assert_eq!(found.estimate.value, 21.0);
    assert_eq!(ends(found), ends(pooled(&a, &b, Records, P50)));
}
