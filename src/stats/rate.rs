//! A count out of a total, with its exact interval.

use serde::Serialize;

use super::TAIL;
use super::binomial::lower_tail;

/// Bisection stops once it has an end to within this.
const PRECISION: f64 = 1e-12;

/// `k` of `n`, with the 95% Clopper-Pearson interval of the share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// How many counted.
    pub k: u64,
    /// Out of how many.
    pub n: u64,
    /// The lower end, as a share. It is exactly 0 when `k` is 0.
    pub lo: f64,
    /// The upper end, as a share. It is exactly 1 when `k` is `n`.
    pub hi: f64,
}

impl Rate {
    /// The rate of `k` in `n`, or `None` when `n` is 0 or less than `k`.
    pub fn new(k: u64, n: u64) -> Option<Self> {
        (n > 0 && k <= n).then(|| Self { k, n, lo: 1.0 - upper_end(n - k, n), hi: upper_end(k, n) })
    }

    /// `k / n`.
    pub fn share(&self) -> f64 {
        self.k as f64 / self.n as f64
    }
}

/// The share at which `k` or fewer of `n` becomes as rare as [`TAIL`].
fn upper_end(k: u64, n: u64) -> f64 {
    if k == 0 {
        return -(TAIL.ln() / n as f64).exp_m1();
    }
    let (mut likely, mut rare) = (k as f64 / n as f64, 1.0);
    while rare - likely > PRECISION {
        let middle = likely.midpoint(rare);
        if lower_tail(k, n, middle) > TAIL {
            likely = middle;
        } else {
            rare = middle;
        }
    }
    rare
}
