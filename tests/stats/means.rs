//! Means and shares.

use report::stats::{Units, Verdict};

use crate::support::{MEAN, SHARE, assert_close, compared, ends, estimated, mapped, pooled_by_case, shuffled_ranks};

#[test]
fn a_mean_of_even_values_has_the_interval_of_students_t() {
    // The standard error of 1 to 10 is the root of 11/12, and t(9) is from scipy.
    let arm = 2.262_157_162_798_205 * (11.0_f64 / 12.0).sqrt();
    let (lo, hi) = ends(estimated(&mapped(&shuffled_ranks(10, 1), |value| value - 8.0), MEAN).estimate);
    assert_close(lo, -2.5 - arm);
    assert_close(hi, -2.5 + arm);
}

#[test]
fn a_long_tail_lengthens_its_arm_and_the_other_stays_above_0() {
    // From solving Hall's cubic numerically, with scipy.
    let (lo, hi) = ends(estimated(&[3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0, 5.0, 30.0], MEAN).estimate);
    assert_close(lo, 2.604_418_079_013_13);
    assert_close(hi, 29.981_655_937_620_033);
}

#[test]
fn four_values_do_not_bound_a_mean() {
    assert_eq!(estimated(&[1.0, 2.0, 3.0, 4.0], MEAN).estimate.hi, None);
}

#[test]
fn a_share_of_independent_records_has_the_exact_interval() {
    let (lo, hi) = ends(estimated(&[1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0], SHARE).estimate);
    assert_close(lo, 0.443_904_537_692_358_5);
    assert_close(hi, 0.974_789_273_673_166_5);
}

#[test]
fn paired_scores_win_where_the_exact_sign_test_does() {
    // Five wins to none have a chance of 1/16, and six of 1/32.
    let ranks = shuffled_ranks(20, 1);
    let right = |count: f64| mapped(&ranks, |rank| f64::from(rank <= count));
    let cases = Vec::from_iter(0..20);
    let by_case = |count| pooled_by_case([&right(count), &right(8.0)], [&cases, &cases], Units::Records, SHARE).verdict;
    assert_eq!([by_case(13.0), by_case(14.0)], [Verdict::Inconclusive, Verdict::Higher]);
    assert_eq!(compared(&right(14.0), &right(8.0), Units::Records, SHARE).verdict, Verdict::Inconclusive);
}

#[test]
fn scores_that_always_agree_are_not_known_to_be_equal() {
    // Of 20 pairs that agree, the rule of three leaves room for about 15% that would not.
    let cases = Vec::from_iter(0..20);
    let (lo, hi) = ends(pooled_by_case([&[1.0; 20]; 2], [&cases, &cases], Units::Records, SHARE).estimate);
    assert!(lo == -hi && (0.12..0.18).contains(&hi), "{lo} to {hi}");
}
