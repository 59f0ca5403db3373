//! A count out of a total, with its exact interval.

use serde::Serialize;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

use super::binomial::lower_tail;
use super::level::Level;
use crate::cache::Cache;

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
        let (lo, hi) = (n > 0 && k <= n).then(|| exact_ends(k as f64, n as f64, Level::STANDARD))?;
        Some(Self { k, n, lo, hi })
    }

    /// `k / n`.
    pub fn share(&self) -> f64 {
        self.k as f64 / self.n as f64
    }
}

/// Whether `k[1]` in `n[1]` is a larger share than `k[0]` in `n[0]`, by Fisher's exact test on one side.
pub fn count_rose(k: [u64; 2], n: [u64; 2], level: Level) -> bool {
    let dealt = Hypergeometric::new(n[0] + n[1], k[0] + k[1], n[1]);
    k[1] > 0 && dealt.is_ok_and(|dealt| dealt.sf(k[1] - 1) <= level.tail())
}

/// The chance of `k` or more in `n`, where each comes at this rate.
pub fn at_least(k: u64, n: u64, rate: f64) -> f64 {
    n.checked_sub(k).map_or(0.0, |others| lower_tail(others as f64, n as f64, 1.0 - rate))
}

/// The Clopper-Pearson interval of `k` in `n`, neither of which need be whole.
pub(super) fn exact_ends(k: f64, n: f64, level: Level) -> (f64, f64) {
    thread_local!(static ENDS: Cache<([u64; 2], Level), (f64, f64)> = Cache::of_recent());
    let search = || (1.0 - upper_end(n - k, n, level.tail()), upper_end(k, n, level.tail()));
    ENDS.with(|known| known.get(&([k, n].map(f64::to_bits), level), search))
}

/// The share at which `k` or fewer of `n` becomes as rare as `tail`.
fn upper_end(k: f64, n: f64, tail: f64) -> f64 {
    if k == 0.0 {
        return -(tail.ln() / n).exp_m1();
    }
    let (mut likely, mut rare) = (k / n, 1.0);
    while rare - likely > PRECISION {
        let middle = likely.midpoint(rare);
        if lower_tail(k, n, middle) > tail {
            likely = middle;
        } else {
            rare = middle;
        }
    }
    rare
}
