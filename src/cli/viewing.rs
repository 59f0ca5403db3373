//! Joins what every study is looked at for with what only a verifying one is.

use serde_json::Value;

use crate::analysis::Evaluator;
use crate::render::{Question, View, json, terminal};
use crate::verification::all_caveats;
pub use crate::verification::{Ledger, supplement};

/// The view of a study, with all its findings.
pub fn view<'s>(evaluator: &'s Evaluator<'s>) -> View<'s> {
    View::new(evaluator, all_caveats(evaluator))
}

pub fn summary_json(view: &View, ledger: &Ledger, claims: Vec<Value>) -> String {
    json::summary(view, claims, |run| ledger.summary_keys(view.evaluator, run))
}

pub fn compare_screen(view: &View, question: &Question) -> String {
    terminal::compare(view, question, &supplement(view, &Ledger::new(view.study)))
}

pub fn compare_json(view: &View, question: &Question) -> String {
    let ledger = Ledger::new(view.study);
    json::compare(view, question, |run| ledger.compare_keys(view.evaluator, run))
}
