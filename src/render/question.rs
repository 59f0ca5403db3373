//! What `report compare` asks.

use crate::analysis::{Contrast, Evaluator, Scope, Statistic};
use crate::study::{MeasureId, RunId, Text};

/// The difference that a plan is made for, unless the user names another.
pub const USUAL_EFFECT: f64 = 0.05;

/// Is `a` better than `b`, by one measure?
#[derive(Debug)]
pub struct Question {
    pub a: Text,
    pub b: Text,
    pub measure: MeasureId,
    /// `None` for the one that sums the measure up.
    pub statistic: Option<Statistic>,
    /// In order.
    pub runs: Vec<RunId>,
    /// The difference that more records should find, as a share.
    pub effect: f64,
}

impl Question {
    pub fn statistic(&self, evaluator: &Evaluator) -> Statistic {
        self.statistic.unwrap_or_else(|| evaluator.usual(self.measure))
    }

    /// One for each environment that has both modes, in one run or in several.
    pub fn contrasts(&self, evaluator: &Evaluator) -> Vec<Contrast> {
        let study = evaluator.study;
        let within = |(_, mut runs): (_, Vec<RunId>)| {
            let has = |run: RunId, mode| study.records(run, mode).is_some();
            runs.retain(|run| self.runs.binary_search(run).is_ok() && (has(*run, self.a) || has(*run, self.b)));
            let has_both = [self.a, self.b].iter().all(|mode| runs.iter().any(|run| has(*run, *mode)));
            has_both.then(|| Scope::of(&runs).contrast(self.a, self.b, self.measure, self.statistic(evaluator)))
        };
        study.environments().into_iter().filter_map(within).collect()
    }
}
