//! Puts many simulated runs to the statistics and counts what they say.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use report::stats::{Aggregate, Cases, Difference, Level, Method, Rule, Schedule, Series, Verdict, compare};

use super::world::{TYPICAL_TIME, World};

/// One figure, compared in one world, over and over. The modes are interleaved.
#[derive(Clone, Copy)]
pub struct Experiment {
    pub world: World,
    /// A share is that of the times below the typical one: a half, in truth.
    pub aggregate: Aggregate,
    pub level: Level,
    pub trials: usize,
}

impl Experiment {
    pub fn new(world: World, aggregate: Aggregate, trials: usize) -> Self {
        Self { world, aggregate, level: Level::STANDARD, trials }
    }

    /// The share of runs of `n` records a mode that name a winner. `None` if no run has the data for a verdict.
    pub fn winner_rate(self, n: usize) -> Option<f64> {
        let found = self.comparisons(n);
        let judged = found.iter().any(|it| it.verdict != Verdict::InsufficientData);
        judged.then(|| share(&found, |it| matches!(it.verdict, Verdict::Lower | Verdict::Higher)))
    }

    /// The share of runs of `n` records a mode that find `a` higher.
    pub fn power(self, n: usize) -> f64 {
        share(&self.comparisons(n), |it| it.verdict == Verdict::Higher)
    }

    /// The share of runs in which the interval of `b` holds the truth. Percentiles are the p50, of one hump.
    pub fn coverage(self, n: usize) -> f64 {
        let truth = match self.aggregate {
            Aggregate::Percentile(_) => TYPICAL_TIME,
            Aggregate::Mean => self.world.mean(),
            Aggregate::Share => 0.5,
        };
        share(&self.comparisons(n), |it| holds(it.b.lo, truth, it.b.hi))
    }

    /// The share of runs in which the interval in per cent holds the true ratio.
    pub fn ratio_coverage(self, n: usize) -> f64 {
        share(&self.comparisons(n), |it| it.relative.is_some_and(|it| holds(it.lo, self.world.ratio - 1.0, it.hi)))
    }

    /// The median size that first runs of `n` records a mode ask for, to find the true difference.
    pub fn median_plan(self, n: usize) -> Option<usize> {
        let plan = |found: &Difference| found.records_needed([n, n], self.method(), self.world.ratio - 1.0);
        let mut sizes: Vec<u64> = self.comparisons(n).iter().filter_map(plan).map(|plan| plan.records).collect();
        sizes.sort_unstable();
        sizes.get(sizes.len() / 2).map(|&size| size as usize)
    }

    /// Each trial has a seed of its own, so that threads cannot change the result.
    fn comparisons(self, n: usize) -> Vec<Difference> {
        let schedule = if self.world.paired { Schedule::Rounds } else { Schedule::Mixed };
        let trial = |trial: usize| {
            let mut run = self.world.run(n, &mut Xoshiro256PlusPlus::seed_from_u64((n as u64) << 32 | trial as u64));
            if self.aggregate == Aggregate::Share {
                run.a.iter_mut().chain(&mut run.b).for_each(|time| *time = f64::from(*time < TYPICAL_TIME));
            }
            let cases = run.cases.map(|ids| Cases::new(ids).into());
            compare(&Series::new(run.a, cases.clone()), &Series::new(run.b, cases), schedule, self.method())
        };
        (0..self.trials).into_par_iter().filter_map(trial).collect()
    }

    fn method(self) -> Method {
        Method { aggregate: self.aggregate, rule: Rule::NearestRank, level: self.level, step: 0.0 }
    }
}

fn holds(lo: Option<f64>, truth: f64, hi: Option<f64>) -> bool {
    lo.is_none_or(|lo| lo <= truth) && hi.is_none_or(|hi| truth <= hi)
}

fn share(found: &[Difference], counts: impl Fn(&Difference) -> bool) -> f64 {
    found.iter().filter(|it| counts(it)).count() as f64 / found.len() as f64
}
