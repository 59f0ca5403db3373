//! One pair of modes across the runs of one environment.

use super::{Comparison, RunSummary};
use crate::stats::Verdict;
use crate::study::{Class, Environment};

/// Is `a` faster than `b`? Runs stand side by side, and are never pooled.
#[derive(Debug)]
pub struct Question<'s> {
    pub a: &'s str,
    pub b: &'s str,
    pub environment: Environment,
    pub runs: Vec<(&'s RunSummary, &'s Comparison)>,
}

impl<'s> Question<'s> {
    /// Every pair that these runs compare, the one that is most in doubt first.
    pub fn gather(runs: impl Iterator<Item = &'s RunSummary>) -> Vec<Self> {
        let mut questions = indexmap::IndexMap::new();
        for run in runs {
            for comparison in &run.comparisons {
                let (a, b, environment) = (&*comparison.a, &*comparison.b, run.environment);
                let question = questions.entry((a, b)).or_insert(Self { a, b, environment, runs: Vec::new() });
                question.runs.push((run, comparison));
            }
        }
        let mut questions: Vec<Self> = questions.into_values().collect();
        questions.sort_by(|x, y| x.distance().total_cmp(&y.distance()));
        questions
    }

    /// How far apart the two medians are at their closest, as a share of the larger.
    fn distance(&self) -> f64 {
        let differences = self.runs.iter().filter_map(|(_, comparison)| comparison.p50.difference);
        let shares = differences.map(|gap| gap.estimate.value.abs() / gap.a.estimate.value.max(gap.b.estimate.value));
        shares.fold(f64::INFINITY, f64::min)
    }

    pub fn summaries(&self) -> impl Iterator<Item = &'s RunSummary> + use<'_, 's> {
        self.runs.iter().map(|(run, _)| *run)
    }

    /// The runs whose p50 comparison has this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.runs.iter().filter(|(_, comparison)| comparison.p50.verdict() == verdict).count()
    }

    /// The same question, of the runs that have a p50 verdict. `None` if none has.
    pub fn judged(&self) -> Option<Self> {
        let runs: Vec<_> = self.runs.iter().copied().filter(|(_, comparison)| comparison.p50.lack.is_none()).collect();
        (!runs.is_empty()).then_some(Self { runs, ..*self })
    }

    /// The p50 verdict that the runs share, or else inconclusive. A run too small to judge neither repeats nor fails
    /// to.
    pub fn verdict(&self) -> Verdict {
        match self.runs.len() - self.count(Verdict::InsufficientData) {
            0 => Verdict::InsufficientData,
            judged => [Verdict::Faster, Verdict::Slower]
                .into_iter()
                .find(|it| self.count(*it) == judged)
                .unwrap_or(Verdict::Inconclusive),
        }
    }

    /// Whether the point difference is below 0 in one run and above it in another.
    pub fn changes_sign(&self) -> bool {
        let values = || self.runs.iter().filter_map(|(_, comparison)| Some(comparison.p50.estimate()?.value));
        values().any(|value| value < 0.0) && values().any(|value| value > 0.0)
    }

    /// The difference of the two medians over all records as recorded, which is what a harness would print.
    pub fn as_recorded(&self, run: &RunSummary) -> Option<f64> {
        let median = |mode| Some(run.cell(mode, Class::All)?.latency?.p50.estimate.value);
        Some(median(self.a)? - median(self.b)?)
    }
}
