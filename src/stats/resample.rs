//! The paired bootstrap of two medians.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Percentile;
use super::order::Order;

/// How many times pairs are resampled.
pub const RESAMPLES: usize = 10_000;

/// The medians of `a` and of `b` in each of [`RESAMPLES`] resamples of their pairs.
pub fn resampled_medians(a: &[f64], b: &[f64]) -> Vec<(f64, f64)> {
    let n = a.len().min(b.len());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let rank = Percentile::P50.rank(n);
    (0..RESAMPLES)
        .map(|_| {
            let picks = (0..n).map(|_| rng.random_range(0..n));
            let (a, b): (Vec<_>, Vec<_>) = picks.map(|i| (a[i], b[i])).unzip();
            (Order::new(&a).at(rank), Order::new(&b).at(rank))
        })
        .collect()
}
