//! Puts many simulated runs to the statistics and counts what they say.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use report::stats::{Design, Percentile, Rule, Verdict, compare, records_needed};

use super::world::World;

/// One percentile, compared in one world, over and over.
#[derive(Clone, Copy)]
pub struct Experiment {
    pub world: World,
    pub percentile: Percentile,
    pub trials: usize,
}

impl Experiment {
    /// The share of runs of `n` records a mode that name a winner.
    /// `None` if no run has the data for a verdict.
    pub fn winner_rate(self, n: usize) -> Option<f64> {
        let verdicts = self.verdicts(n);
        let is_winner = |verdict| matches!(verdict, Verdict::Faster | Verdict::Slower);
        let judged = verdicts.iter().any(|&v| v != Verdict::InsufficientData);
        judged.then(|| self.share(&verdicts, is_winner))
    }

    /// The share of runs of `n` records a mode that find `a` slower.
    pub fn power(self, n: usize) -> f64 {
        self.share(&self.verdicts(n), |verdict| verdict == Verdict::Slower)
    }

    /// The median size that first runs of `n` records a mode ask for, to find the true difference.
    pub fn median_plan(self, n: usize) -> Option<usize> {
        let effect = self.world.ratio - 1.0;
        let mut sizes = self
            .each_run(n, |a, b| records_needed(a, b, self.design(), effect))
            .into_iter()
            .flatten()
            .map(|plan| plan.records as usize)
            .collect::<Vec<_>>();
        sizes.sort_unstable();
        sizes.get(sizes.len() / 2).copied()
    }

    fn verdicts(self, n: usize) -> Vec<Verdict> {
        self.each_run(n, |a, b| compare(a, b, self.design()).map_or(Verdict::InsufficientData, |found| found.verdict))
    }

    fn share(self, verdicts: &[Verdict], counts: impl Fn(Verdict) -> bool) -> f64 {
        verdicts.iter().filter(|&&verdict| counts(verdict)).count() as f64 / self.trials as f64
    }

    /// Each trial has a seed of its own, so that threads cannot change the result.
    fn each_run<T: Send>(self, n: usize, judge: impl Fn(&[f64], &[f64]) -> T + Sync) -> Vec<T> {
        let trial = |trial: usize| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64((n as u64) << 32 | trial as u64);
            let (a, b) = self.world.run(n, &mut rng);
            judge(&a, &b)
        };
        (0..self.trials).into_par_iter().map(trial).collect()
    }

    fn design(self) -> Design {
        Design { percentile: self.percentile, rule: Rule::NearestRank, paired: self.world.paired, resolution: 0.0 }
    }
}
