//! Simulated values of two modes.

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::trial::Record;

/// The median of the main hump, in ms.
pub const TYPICAL_TIME: f64 = 1_000.0;
/// The second hump: how many records it holds, and how many times slower they are.
const SLOW_SHARE: f64 = 0.4;
const SLOWDOWN: f64 = 5.0;

/// How the values of modes `a` and `b` come about.
#[derive(Clone, Copy)]
pub struct World {
    /// Standard deviations of the log of a time: between cases, and between runs of one case.
    pub case_spread: f64,
    pub noise: f64,
    /// Whether some records, at random, are far slower.
    pub two_humps: bool,
    /// Whether both modes run the same cases.
    pub paired: bool,
    /// How often each case is run. The cases come round in turn.
    pub repeats: usize,
    /// The standard deviation of how well a case suits a mode. Over all cases it favours neither.
    pub affinity: f64,
    /// The noise of `a` over that of `b`. With one hump their medians stay equal.
    pub spread_ratio: f64,
    /// The correlation of a mode's noise from one record to its next.
    pub autocorrelation: f64,
    /// The true figures of `a` over those of `b`.
    pub ratio: f64,
}

impl World {
    /// Identically distributed log-normal times.
    pub const SKEWED: Self = Self {
        case_spread: 0.3,
        noise: 0.3,
        two_humps: false,
        paired: true,
        repeats: 1,
        affinity: 0.0,
        spread_ratio: 1.0,
        autocorrelation: 0.0,
        ratio: 1.0,
    };
    /// The same with a second hump close to the median, as cold starts or retries make.
    pub const TWO_HUMPED: Self = Self { two_humps: true, ..Self::SKEWED };

    /// Each case is run `repeats` times, and suits one mode better than the other.
    pub const fn repeating(repeats: usize) -> Self {
        Self { repeats, affinity: 0.3, ..Self::SKEWED }
    }

    /// The true mean time of `b`.
    pub fn mean(self) -> f64 {
        let humps = if self.two_humps { 1.0 + SLOW_SHARE * (SLOWDOWN - 1.0) } else { 1.0 };
        TYPICAL_TIME * humps * ((self.case_spread.powi(2) + self.affinity.powi(2) + self.noise.powi(2)) / 2.0).exp()
    }

    /// One run of `n` records a mode, in shuffled rounds.
    pub fn run(self, n: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<Record> {
        let count = n / self.repeats;
        let mut effects = self.case_effects(count, rng);
        let a = self.times(n, &effects, self.spread_ratio, self.ratio, rng);
        if !self.paired {
            effects = self.case_effects(count, rng);
        }
        let b = self.times(n, &effects, 1.0, 1.0, rng);
        let round = |place: usize| {
            let (case, first) = (self.paired.then_some((place % count) as u32), u8::from(rng.random::<bool>()));
            [first, 1 - first].map(|mode| {
                let value = if mode == 0 { a[place] } else { b[place] };
                Record { mode, case, value, ..Record::default() }
            })
        };
        (0..n).flat_map(round).collect()
    }

    fn times(self, n: usize, effects: &[f64], spread: f64, scale: f64, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
        let effects: Vec<f64> = effects.iter().map(|effect| effect + self.affinity * normal(rng)).collect();
        let renewed = (1.0 - self.autocorrelation.powi(2)).sqrt();
        let mut noise = normal(rng);
        let time = |effect: &f64| {
            noise = self.autocorrelation * noise + renewed * normal(rng);
            let is_slow = self.two_humps && rng.random_bool(SLOW_SHARE);
            let hump = if is_slow { SLOWDOWN } else { 1.0 };
            TYPICAL_TIME * scale * hump * (effect + self.noise * spread * noise).exp()
        };
        effects.iter().cycle().take(n).map(time).collect()
    }

    fn case_effects(self, count: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
        (0..count).map(|_| self.case_spread * normal(rng)).collect()
    }
}

fn normal(rng: &mut Xoshiro256PlusPlus) -> f64 {
    rng.sample(StandardNormal)
}
