//! The rules of a comparison, one test each.

use report::stats::Schedule::{self, Mixed, Rounds};
use report::stats::{Difference, Method, Obstacle, Rule, Verdict, compare};

use crate::support::{self, INF, P50, P95, assert_close, compared, mapped, series, shuffled_ranks};

fn verdict(a: &[f64], b: &[f64], schedule: Schedule, method: Method) -> Verdict {
    compared(a, b, schedule, method).verdict
}

fn ends(difference: Difference) -> (f64, f64) {
    support::ends(difference.estimate)
}

#[test]
fn pairing_finds_a_shift_that_the_spread_of_cases_hides() {
    let b = shuffled_ranks(19, 1);
    let a = mapped(&b, |time| time + 0.5);
    let paired = compared(&a, &b, Rounds, P50);
    assert_eq!((ends(paired), paired.verdict), ((0.5, 0.5), Verdict::Higher));
    assert_eq!(verdict(&b, &a, Rounds, P50), Verdict::Lower);
    assert_eq!(verdict(&a, &b, Mixed, P50), Verdict::Inconclusive);
}

#[test]
fn unpaired_arms_are_root_sums_of_squares() {
    // The medians and their intervals are 50 in [40, 61], and 10 in [6, 15].
    let (a, b) = (shuffled_ranks(100, 1), shuffled_ranks(20, 2));
    let found = compared(&a, &b, Mixed, P50);
    assert_eq!(found.estimate.value, 40.0);
    assert_close(ends(found).0, 40.0 - 125_f64.sqrt());
    assert_close(ends(found).1, 40.0 + 137_f64.sqrt());
    assert_eq!(compared(&a, &b, Rounds, P50), found, "unequal sides never pair");
}

#[test]
fn a_thin_tail_combines_arms_even_in_pairs() {
    // The p95s and their intervals are 138 in [128, 144], and 69 in [64, 72].
    let b = shuffled_ranks(72, 1);
    let (lo, hi) = ends(compared(&mapped(&b, |time| 2.0 * time), &b, Rounds, P95));
    assert_close(lo, 69.0 - 109_f64.sqrt());
    assert_close(hi, 69.0 + 61_f64.sqrt());
}

#[test]
fn a_verdict_needs_ten_records_a_side() {
    let pair = |n| (shuffled_ranks(n, 1), mapped(&shuffled_ranks(n, 2), |time| time + 10.0));
    for schedule in [Rounds, Mixed] {
        let found = compared(&pair(9).0, &pair(9).1, schedule, P50);
        assert_eq!((found.verdict, found.obstacle), (Verdict::InsufficientData, Some(Obstacle::Records(10))));
        assert_eq!((found.estimate.value, found.estimate.lo, found.estimate.hi), (-10.0, None, None));
        assert_eq!(verdict(&pair(10).0, &pair(10).1, schedule, P50), Verdict::Lower);
    }
    assert_eq!(verdict(&pair(10).0, &pair(9).1, Mixed, P50), Verdict::InsufficientData);
    let [none, one] = [&[][..], &[5.0]].map(|values| series(values, None));
    assert_eq!(compare(&none, &one, Mixed, P50), None);
}

#[test]
fn five_records_will_do_where_the_gap_is_wider_than_both_ranges() {
    // Each side spans a factor of 1.2, so 12 times 1.44 must be cleared.
    let a = [10.0, 12.0, 11.0, 10.5, 11.5];
    let from = |least: f64| mapped(&a, |time| time * least / 10.0);
    assert_eq!(verdict(&a, &from(17.3), Mixed, P50), Verdict::Lower);
    assert_eq!(verdict(&a, &from(17.2), Mixed, P50), Verdict::InsufficientData);
    assert_eq!(verdict(&a[..4], &from(1e3), Mixed, P50), Verdict::InsufficientData);
    assert_eq!(verdict(&a, &from(1e3), Mixed, P95), Verdict::InsufficientData);
}

#[test]
fn nine_records_need_less_of_a_margin() {
    // Each side spans a factor of 9, and the margin is 25/81 of that: 9 to the power 131/81 is 34.9.
    let a = shuffled_ranks(9, 1);
    assert_eq!(verdict(&a, &mapped(&a, |time| 35.0 * time), Mixed, P50), Verdict::Lower);
    assert_eq!(verdict(&a, &mapped(&a, |time| 34.8 * time), Mixed, P50), Verdict::InsufficientData);
}

#[test]
fn values_may_be_negative_and_so_may_failures() {
    let b = mapped(&shuffled_ranks(20, 1), |value| -value);
    let found = compared(&mapped(&b, |value| value + 0.5), &b, Rounds, P50);
    assert_eq!((found.b.value, ends(found), found.relative), (-11.0, (0.5, 0.5), None));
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
    let found = compared(&[0.0; 12], &[0.0; 12], Rounds, P50);
    assert_eq!((ends(found), found.verdict), ((0.0, 0.0), Verdict::Inconclusive));
}

#[test]
fn a_mode_that_mostly_fails_is_slower_than_one_that_answers() {
    let answers = shuffled_ranks(20, 1);
    let fails = mapped(&answers, |time| if time > 3.0 { INF } else { 0.1 });
    let found = compared(&fails, &answers, Rounds, P50);
    assert_eq!((found.estimate.value, found.verdict), (INF, Verdict::Higher));
}

#[test]
fn an_interval_that_reaches_infinity_must_be_clear_of_the_other() {
    // The interval of `b` is [6, 15], and `a` is slower in every pair.
    let b = shuffled_ranks(20, 1);
    let slower_by = |shift: f64| mapped(&b, |time| if time > 14.0 { INF } else { time + shift });
    let overlapping = compared(&slower_by(8.0), &b, Rounds, P50);
    assert_eq!(overlapping.verdict, Verdict::Inconclusive);
    assert_eq!(ends(overlapping), (-1.0, INF));
    assert_eq!(verdict(&slower_by(10.0), &b, Rounds, P50), Verdict::Higher);
}

#[test]
fn two_infinite_times_differ_by_0() {
    let found = compared(&[INF; 20], &[INF; 20], Rounds, P50);
    assert_eq!((found.estimate.value, found.verdict), (0.0, Verdict::Inconclusive));
}

#[test]
fn whole_units_widen_each_end_by_one() {
    let whole = Method { step: 1.0, ..P50 };
    let found = compared(&[3.0; 50], &[4.0; 50], Rounds, whole);
    assert_eq!((ends(found), found.verdict), ((-2.0, 0.0), Verdict::Inconclusive));
    assert_eq!(verdict(&[3.0; 50], &[5.0; 50], Rounds, whole), Verdict::Lower);
}

#[test]
fn the_linear_rule_moves_the_value_but_not_the_interval() {
    let b = shuffled_ranks(20, 1);
    let a = mapped(&b, |time| 3.0 * time);
    let linear = Method { rule: Rule::Linear, ..P50 };
    let found = compared(&a, &b, Mixed, linear);
    assert_eq!(found.estimate.value, 21.0);
    assert_eq!(ends(found), ends(compared(&a, &b, Mixed, P50)));
}
