//! Work that ends in neither an answer nor an error. Readers tell it here, so that each kind has one rule.
//!
//! `analysis/sampler.rs` has the rule for a failure, and `docs/evals.md` all of them.

use super::source::Source;
use crate::phrase::{count, counted};
use crate::stats::{Percentile, nearest_rank};
use crate::study::{Batch, MeasureId, Row};

/// How much of one file's work ended in each way.
#[derive(Default)]
pub struct Endings {
    at_limit: usize,
    /// Cut off by the end of the test: those that count as failed, and those that had only just begun.
    overdue: usize,
    just_begun: usize,
    pub not_graded: usize,
    pub superseded: usize,
    pub invalidated: usize,
}

impl Endings {
    /// The failure of work that a limit of its own stopped.
    pub fn cut_off_by(&mut self, limit: &str) -> String {
        self.at_limit += 1;
        format!("cut off by the {limit} limit")
    }

    /// The median or the mean time of the answers from row `first` on, whichever is less.
    pub fn usual_ms(batch: &Batch, first: Row) -> Option<f64> {
        let answered = (first..batch.len() as Row).filter(|row| batch.status(*row).is_answered());
        let times = Vec::from_iter(answered.filter_map(|row| batch.value(MeasureId::ELAPSED, row)));
        let mean = || times.iter().sum::<f64>() / times.len() as f64;
        (!times.is_empty()).then(|| nearest_rank(&times, Percentile::P50).min(mean()))
    }

    /// The failure of work that was still running when the test ended, or `None` if it is to be left out.
    ///
    /// Every timed test ends with work in flight. Work that is younger than a usual answer says nothing against
    /// its mode, and leaving it out cannot lower the median or the mean.
    pub fn cut_off_at_end(&mut self, ran_ms: Option<f64>, usual_ms: Option<f64>) -> Option<&'static str> {
        let is_overdue = usual_ms.is_none_or(|usual| ran_ms.is_some_and(|ran| ran > usual));
        *(if is_overdue { &mut self.overdue } else { &mut self.just_begun }) += 1;
        is_overdue.then_some("cut off by the end of the test")
    }

    pub fn report(&self, source: &mut Source) {
        let Self { at_limit, overdue, just_begun, not_graded, superseded, invalidated } = *self;
        let records = source.batch.len();
        let mut say = |code, many: usize, sentence: String| {
            if many > 0 {
                source.finding(code, many, sentence);
            }
        };
        let of_all = |many: usize| format!("{} of {}", count(many), counted(records, "record"));
        say("cut_off", at_limit, format!("A limit cut off {}. Each counts as failed.", of_all(at_limit)));
        let in_flight = format!(
            "The end of the test cut off {} of {}.",
            count(overdue + just_begun),
            counted(records + just_begun, "request")
        );
        if overdue > 0 {
            let rule = "had run for longer than a usual answer. Those count as failed";
            let rest = if just_begun > 0 { ", and the others are left out" } else { "" };
            say("cut_off", overdue + just_begun, format!("{in_flight} Of these, {} {rule}{rest}.", count(overdue)));
        } else {
            let rule = "None had run for longer than a usual answer, so they are left out.";
            say("in_flight", just_begun, format!("{in_flight} {rule}"));
        }
        let rule = "They have no score, and modes are compared on the cases that both have one for.";
        say("not_graded", not_graded, format!("The grader failed on {}. {rule}", of_all(not_graded)));
        let attempts = counted(superseded, "attempt");
        say("superseded", superseded, format!("A retry replaced {attempts}. Only the last attempt counts."));
        let samples = counted(invalidated, "sample");
        say("invalidated", invalidated, format!("The figures leave out {samples} that the log marks as invalid."));
    }
}
