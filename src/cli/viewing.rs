//! Joins what every study is looked at for with what only a verifying one is.

use serde_json::Value;

use crate::analysis::Evaluator;
use crate::render::{Question, View, json};
pub use crate::verification::supplement;
use crate::verification::{Ledger, all_caveats};

/// The view of a study, with all its findings.
pub fn view<'s>(evaluator: &'s Evaluator<'s>) -> View<'s> {
    View::new(evaluator, all_caveats(evaluator))
}

pub fn summary_json(view: &View, claims: Vec<Value>) -> String {
    let ledger = Ledger::new(view.study);
    json::summary(view, claims, |run| ledger.summary_keys(view.evaluator, run))
}

pub fn compare_json(view: &View, question: &Question) -> String {
    let ledger = Ledger::new(view.study);
    json::compare(view, question, |run| ledger.compare_keys(view.evaluator, run))
}
