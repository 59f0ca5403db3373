//! The interval of a difference in per cent.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use report::stats::{Design, Percentile, Rule, compare};

/// A steady mode takes ten times the median of an erratic one, so nearly all the doubt lies in the divisor.
#[test]
fn it_covers_the_true_ratio_when_the_divisor_is_uncertain() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    // Trials, and the fewest hits: three standard errors below 95%.
    for (paired, trials, fewest) in [(false, 400, 367), (true, 40, 34)] {
        let mut trial = || {
            let mut times = |median: f64, spread: f64| {
                Vec::from_iter((0..100).map(|_| median * (spread * random.sample::<f64, _>(StandardNormal)).exp()))
            };
            let design = Design { percentile: Percentile::P50, rule: Rule::NearestRank, paired, resolution: 0.0 };
            let (steady, erratic) = (times(1000.0, 0.01), times(100.0, 0.5));
            let relative = compare(&steady, &erratic, design).unwrap().relative.unwrap();
            // No time is less than nothing.
            assert!(compare(&erratic, &steady, design).unwrap().relative.unwrap().lo.unwrap() > -1.0);
            (relative.lo.unwrap()..=relative.hi.unwrap()).contains(&9.0)
        };
        let hits = (0..trials).filter(|_| trial()).count();
        assert!(hits >= fewest, "{hits} of {trials}");
    }
}
