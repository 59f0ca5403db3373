//! The interval of one percentile.

use report::stats::{Level, Percentile, Ranks};

use crate::support::{quantile, shuffled_ranks};

#[test]
fn intervals_end_on_the_known_ranks() {
    for (percentile, n, lo, hi) in [
        (Percentile::P50, 5, None, None),
        (Percentile::P50, 19, Some(5.0), Some(15.0)),
        (Percentile::P50, 20, Some(6.0), Some(15.0)),
        (Percentile::P50, 100, Some(40.0), Some(61.0)),
        (Percentile::P95, 19, Some(16.0), None),
        (Percentile::P95, 72, Some(64.0), Some(72.0)),
        (Percentile::P95, 1_000, Some(935.0), Some(964.0)),
    ] {
        let found = quantile(&shuffled_ranks(n, 1), percentile).estimate;
        assert_eq!((found.lo, found.hi), (lo, hi), "{percentile} of {n}");
    }
}

#[test]
fn ranks_agree_with_scipy_up_to_a_hundred_million_records() {
    for (name, n, lo, hi) in [
        ("p50", 10_000, 4_902, 5_099),
        ("p95", 10_000, 9_456, 9_543),
        ("p99.9", 10_000, 9_982, 9_997),
        ("p50", 1_000_000, 499_020, 500_981),
        ("p95", 1_000_000, 949_572, 950_428),
        ("p99.9", 1_000_000, 998_937, 999_062),
        ("p50", 12_345_678, 6_169_396, 6_176_283),
        ("p95", 12_345_678, 11_726_893, 11_729_896),
        ("p99.9", 12_345_678, 12_333_114, 12_333_551),
        ("p50", 100_000_000, 49_990_200, 50_009_801),
        ("p95", 100_000_000, 94_995_727, 95_004_272),
        ("p99.9", 100_000_000, 99_899_379, 99_900_620),
        // Here a tail is within a few parts in 10^8 of 0.025, closer than statrs can tell.
        ("p50", 99_952_660, 49_966_532, 49_986_129),
        ("p50", 99_922_057, 49_951_232, 49_970_826),
        ("p50", 99_911_856, 49_946_133, 49_965_724),
        ("p50", 99_932_256, 49_956_332, 49_975_925),
    ] {
        let ranks = Ranks::new(name.parse().unwrap(), n, Level::STANDARD);
        assert_eq!((ranks.lo, ranks.hi), (Some(lo), Some(hi)), "{name} of {n}");
    }
}

#[test]
fn intervals_cover_at_least_95_per_cent_at_every_size() {
    for percentile in [Percentile::P50, Percentile::P95, "p99".parse().unwrap()] {
        let p = percentile.fraction();
        // The chance that `j` records fall below the true percentile, by Pascal's triangle.
        let mut chances = vec![1.0];
        for n in 1..=2_000 {
            chances.push(0.0);
            for j in (1..=n).rev() {
                chances[j] = chances[j] * (1.0 - p) + chances[j - 1] * p;
            }
            chances[0] *= 1.0 - p;
            let Ranks { lo, hi } = Ranks::new(percentile, n, Level::STANDARD);
            let coverage: f64 = chances[lo.unwrap_or(0)..hi.unwrap_or(n + 1)].iter().sum();
            assert!(coverage >= 0.95, "{percentile} of {n} covers {coverage}");
        }
    }
}

#[test]
fn a_level_is_shared_among_the_places_of_a_search() {
    let level = Level::STANDARD.shared_among(20).shared_among(10);
    assert!((level.confidence() - 0.999_75).abs() < 1e-15);
    // Up to 31 heads in 100 tosses have a chance of 0.000 092, and up to 32 of 0.000 20.
    assert_eq!(Ranks::new(Percentile::P50, 100, level), Ranks { lo: Some(32), hi: Some(69) });
    assert_eq!(Percentile::P50.records_to_close(level), 13);
}

#[test]
fn both_ends_close_at_the_stated_size_and_no_sooner() {
    for (name, size) in [("p50", 6), ("p95", 72), ("p5", 72), ("p99", 368), ("p99.9", 3_688)] {
        let percentile: Percentile = name.parse().unwrap();
        let is_closed = |n| {
            let Ranks { lo, hi } = Ranks::new(percentile, n, Level::STANDARD);
            lo.is_some() && hi.is_some()
        };
        assert_eq!(percentile.records_to_close(Level::STANDARD), size);
        assert!(is_closed(size) && !is_closed(size - 1), "{name}");
    }
}

#[test]
fn no_records_bound_nothing() {
    assert_eq!(Ranks::new(Percentile::P50, 0, Level::STANDARD), Ranks { lo: None, hi: None });
}
