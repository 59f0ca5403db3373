//! Clopper-Pearson intervals.

use report::stats::Rate;

use crate::support::assert_close;

#[test]
fn intervals_agree_with_scipy() {
    for (k, n, lo, hi) in [
        (0, 1, 0.0, 0.975),
        (19, 19, 0.823533088193, 1.0),
        (0, 38, 0.0, 0.092512761416),
        (1, 2, 0.012579117093, 0.987420882907),
        (24, 38, 0.459942785924, 0.781874964904),
        (30, 31, 0.832978883770, 0.999183629928),
        (500, 1_000, 0.468549172972, 0.531450827028),
        (999_000, 1_000_000, 0.998936081893, 0.999060998792),
        (3, 100_000_000, 0.000000006187, 0.000000087673),
        (50_000_000, 100_000_000, 0.499901996802, 0.500098003198),
        (99_999_999, 100_000_000, 0.999999944284, 0.999999999747),
    ] {
        let rate = Rate::new(k, n).unwrap();
        assert_close(rate.lo, lo);
        assert_close(rate.hi, hi);
    }
}

#[test]
fn only_none_reaches_0_and_only_all_reaches_1() {
    let n = 100_000_000;
    assert_eq!(Rate::new(0, n).unwrap().lo, 0.0);
    assert_eq!(Rate::new(n, n).unwrap().hi, 1.0);
    assert!(Rate::new(1, n).unwrap().lo > 0.0);
    assert!(Rate::new(n - 1, n).unwrap().hi < 1.0);
}

#[test]
fn a_rate_needs_a_total_that_holds_its_count() {
    assert_eq!(Rate::new(0, 0), None);
    assert_eq!(Rate::new(3, 2), None);
    assert_eq!(Rate::new(3, 4).unwrap().share(), 0.75);
}
