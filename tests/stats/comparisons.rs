//! The rules of a comparison, one test each.

use report::stats::{Design, Difference, Percentile, Rule, Verdict, compare};

use crate::support::{INF, PAIRED, UNPAIRED, assert_close, mapped, shuffled_ranks};

const PAIRED_P95: Design = Design { percentile: Percentile::P95, ..PAIRED };

fn verdict(a: &[f64], b: &[f64], design: Design) -> Verdict {
    compare(a, b, design).unwrap().verdict
}

fn ends(difference: Difference) -> (f64, f64) {
    let estimate = difference.estimate;
    (estimate.lo.unwrap(), estimate.hi.unwrap())
}

#[test]
fn pairing_finds_a_shift_that_the_spread_of_cases_hides() {
    let b = shuffled_ranks(19, 1);
    let a = mapped(&b, |time| time + 0.5);
    let paired = compare(&a, &b, PAIRED).unwrap();
    assert_eq!((ends(paired), paired.verdict), ((0.5, 0.5), Verdict::Slower));
    assert_eq!(verdict(&b, &a, PAIRED), Verdict::Faster);
    assert_eq!(verdict(&a, &b, UNPAIRED), Verdict::Inconclusive);
}

#[test]
fn unpaired_arms_are_root_sums_of_squares() {
    // The medians and their intervals are 50 in [40, 61], and 10 in [6, 15].
    let (a, b) = (shuffled_ranks(100, 1), shuffled_ranks(20, 2));
    let found = compare(&a, &b, UNPAIRED).unwrap();
    assert_eq!(found.estimate.value, 40.0);
    assert_close(ends(found).0, 40.0 - 125_f64.sqrt());
    assert_close(ends(found).1, 40.0 + 137_f64.sqrt());
    assert_eq!(compare(&a, &b, PAIRED), Some(found), "unequal sides never pair");
}

#[test]
fn other_percentiles_combine_arms_even_in_pairs() {
    // The p95s and their intervals are 138 in [128, 144], and 69 in [64, 72].
    let b = shuffled_ranks(72, 1);
    let (lo, hi) = ends(compare(&mapped(&b, |time| 2.0 * time), &b, PAIRED_P95).unwrap());
    assert_close(lo, 69.0 - 109_f64.sqrt());
    assert_close(hi, 69.0 + 61_f64.sqrt());
}

#[test]
fn a_verdict_needs_ten_records_a_side() {
    for design in [PAIRED, UNPAIRED] {
        let found = compare(&[1.0; 9], &[5.0; 9], design).unwrap();
        assert_eq!(found.verdict, Verdict::InsufficientData);
        assert_eq!(found.estimate.value, -4.0);
        assert_eq!((found.estimate.lo, found.estimate.hi), (None, None));
        assert_eq!(verdict(&[1.0; 10], &[5.0; 10], design), Verdict::Faster);
    }
    assert_eq!(verdict(&[1.0; 50], &[5.0; 9], UNPAIRED), Verdict::InsufficientData);
    assert_eq!(compare(&[], &[5.0], UNPAIRED), None);
}

#[test]
fn a_verdict_needs_closed_ends() {
    assert_eq!(verdict(&[1.0; 71], &[5.0; 71], PAIRED_P95), Verdict::InsufficientData);
    assert_eq!(verdict(&[1.0; 72], &[5.0; 72], PAIRED_P95), Verdict::Faster);
}

#[test]
fn an_interval_that_touches_0_is_inconclusive() {
    let found = compare(&[0.0; 12], &[0.0; 12], PAIRED).unwrap();
    assert_eq!((ends(found), found.verdict), ((0.0, 0.0), Verdict::Inconclusive));
}

#[test]
fn a_mode_that_mostly_fails_is_slower_than_one_that_answers() {
    let answers = shuffled_ranks(20, 1);
    let fails = mapped(&answers, |time| if time > 3.0 { INF } else { 0.1 });
    let found = compare(&fails, &answers, PAIRED).unwrap();
    assert_eq!((found.estimate.value, found.verdict), (INF, Verdict::Slower));
}

#[test]
fn an_interval_that_reaches_infinity_must_be_clear_of_the_other() {
    // The interval of `b` is [6, 15], and `a` is slower in every pair.
    let b = shuffled_ranks(20, 1);
    let slower_by = |shift: f64| mapped(&b, |time| if time > 14.0 { INF } else { time + shift });
    let overlapping = compare(&slower_by(8.0), &b, PAIRED).unwrap();
    assert_eq!(overlapping.verdict, Verdict::Inconclusive);
    assert_eq!(ends(overlapping), (-1.0, INF));
    assert_eq!(verdict(&slower_by(10.0), &b, PAIRED), Verdict::Slower);
}

#[test]
fn two_infinite_times_differ_by_0() {
    let found = compare(&[INF; 20], &[INF; 20], PAIRED).unwrap();
    assert_eq!((found.estimate.value, found.verdict), (0.0, Verdict::Inconclusive));
}

#[test]
fn whole_units_widen_each_end_by_one() {
    let whole = Design { resolution: 1.0, ..PAIRED };
    let found = compare(&[3.0; 50], &[4.0; 50], whole).unwrap();
    assert_eq!((ends(found), found.verdict), ((-2.0, 0.0), Verdict::Inconclusive));
    assert_eq!(verdict(&[3.0; 50], &[5.0; 50], whole), Verdict::Faster);
}

#[test]
fn the_linear_rule_moves_the_value_but_not_the_interval() {
    let b = shuffled_ranks(20, 1);
    let a = mapped(&b, |time| 3.0 * time);
    let linear = Design { rule: Rule::Linear, ..UNPAIRED };
    let found = compare(&a, &b, linear).unwrap();
    assert_eq!(found.estimate.value, 21.0);
    assert_eq!(ends(found), ends(compare(&a, &b, UNPAIRED).unwrap()));
}
