//! The interval of a difference in per cent.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use report::stats::{Units, Verdict};

use crate::support::{P50, SHARE, compared, ends};

/// A steady mode takes ten times the median of an erratic one, so nearly all the doubt lies in the divisor.
#[test]
fn it_covers_the_true_ratio_when_the_divisor_is_uncertain() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    // Trials, and the fewest hits: three standard errors below 95%.
    for (units, trials, fewest) in [(Units::Records, 400, 367), (Units::Rounds, 400, 367)] {
        let mut trial = || {
            let mut times = |median: f64, spread: f64| {
                Vec::from_iter((0..100).map(|_| median * (spread * random.sample::<f64, _>(StandardNormal)).exp()))
            };
            let (steady, erratic) = (times(1000.0, 0.01), times(100.0, 0.5));
            let relative = compared(&steady, &erratic, units, P50).relative.unwrap();
            // No time is less than nothing.
            assert!(compared(&erratic, &steady, units, P50).relative.unwrap().lo.unwrap() > -1.0);
            (relative.lo.unwrap()..=relative.hi.unwrap()).contains(&9.0)
        };
        let hits = (0..trials).filter(|_| trial()).count();
        assert!(hits >= fewest, "{hits} of {trials}");
    }
}

#[test]
fn nothing_is_all_of_it_less_and_has_no_per_cent_of_its_own() {
    let (none, half) = ([0.0; 40], [0.0, 1.0].repeat(20));
    let found = compared(&none, &half, Units::Records, SHARE);
    let (lo, hi) = ends(found.relative.unwrap());
    assert_eq!((found.verdict, found.relative.unwrap().value, lo), (Verdict::Lower, -1.0, -1.0));
    assert!(-1.0 < hi && hi < 0.0, "{hi}");
    assert_eq!(compared(&half, &none, Units::Records, SHARE).relative, None);
}
