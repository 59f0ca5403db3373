//! Designs and seeded times that several modules use.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use report::stats::{Design, Percentile, Quantile, Rule, quantiles};

pub const INF: f64 = f64::INFINITY;

pub const PAIRED: Design =
    Design { percentile: Percentile::P50, rule: Rule::NearestRank, paired: true, resolution: 0.0 };

pub const UNPAIRED: Design = Design { paired: false, ..PAIRED };

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// The times 1 to `n` in random order, so that each value is its own rank.
pub fn shuffled_ranks(n: u32, seed: u64) -> Vec<f64> {
    let mut times: Vec<f64> = (1..=n).map(f64::from).collect();
    times.shuffle(&mut rng(seed));
    times
}

/// Independent times between 0 and 1.
pub fn uniform(n: usize, seed: u64) -> Vec<f64> {
    rng(seed).random_iter().take(n).collect()
}

pub fn mapped(times: &[f64], change: impl Fn(f64) -> f64) -> Vec<f64> {
    times.iter().copied().map(change).collect()
}

pub fn quantile(times: &[f64], percentile: Percentile) -> Quantile {
    quantiles(times, [percentile], Rule::NearestRank).unwrap()[0]
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}
