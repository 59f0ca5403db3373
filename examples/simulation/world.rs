//! Simulated times of two modes that run the same cases.

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The median of the main hump, in ms.
const TYPICAL_TIME: f64 = 1_000.0;
/// Standard deviations of the log of a time: between cases, and between runs of one case.
const CASE_SPREAD: f64 = 0.3;
const NOISE_SPREAD: f64 = 0.3;
/// The second hump: how many records it holds, and how many times slower they are.
const SLOW_SHARE: f64 = 0.4;
const SLOWDOWN: f64 = 5.0;

/// How the times of modes `a` and `b` come about.
#[derive(Clone, Copy)]
pub struct World {
    /// Whether some records, at random, are far slower.
    pub two_humps: bool,
    /// Whether `a[i]` and `b[i]` share a case's effect.
    pub paired: bool,
    /// The noise of `a` over that of `b`. With one hump their medians stay equal.
    pub spread_ratio: f64,
    /// The correlation of a mode's noise from one record to its next.
    pub autocorrelation: f64,
    /// The true percentiles of `a` over those of `b`.
    pub ratio: f64,
}

impl World {
    /// Identically distributed log-normal times.
    pub const SKEWED: Self =
        Self { two_humps: false, paired: true, spread_ratio: 1.0, autocorrelation: 0.0, ratio: 1.0 };
    /// The same with a second hump close to the median, as cold starts or retries make.
    pub const TWO_HUMPED: Self = Self { two_humps: true, ..Self::SKEWED };

    /// One run of `n` records a mode, in time order.
    pub fn run(self, n: usize, rng: &mut Xoshiro256PlusPlus) -> (Vec<f64>, Vec<f64>) {
        let mut cases = case_effects(n, rng);
        let a = self.times(&cases, self.spread_ratio, self.ratio, rng);
        if !self.paired {
            cases = case_effects(n, rng);
        }
        (a, self.times(&cases, 1.0, 1.0, rng))
    }

    fn times(self, cases: &[f64], spread: f64, scale: f64, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
        let renewed = (1.0 - self.autocorrelation.powi(2)).sqrt();
        let mut noise = normal(rng);
        let time = |case: &f64| {
            noise = self.autocorrelation * noise + renewed * normal(rng);
            let is_slow = self.two_humps && rng.random_bool(SLOW_SHARE);
            let hump = if is_slow { SLOWDOWN } else { 1.0 };
            TYPICAL_TIME * scale * hump * (case + NOISE_SPREAD * spread * noise).exp()
        };
        cases.iter().map(time).collect()
    }
}

fn case_effects(n: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
    (0..n).map(|_| CASE_SPREAD * normal(rng)).collect()
}

fn normal(rng: &mut Xoshiro256PlusPlus) -> f64 {
    rng.sample(StandardNormal)
}
