//! What failed, by leg and kind, and what each mode did about each injected fault.

use std::collections::BTreeMap;

use super::failure_kind::FailureKind;
use super::ledger::Ledger;
use super::outcome::CallOutcome;
use crate::study::{Class, Expected, RunId, Status, Text};
use crate::vocabulary::vocabulary;

pub struct FailureCount {
    pub mode: Text,
    pub class: Class,
    /// As it was recorded.
    pub leg: Option<String>,
    pub kind: FailureKind,
    pub count: u64,
}

vocabulary! {
    /// What a mode did when a fault was injected.
    Response, "response" {
        /// The fault did not touch the answer.
        Answered = "answered",
        /// A leg failed, and there was an answer all the same.
        Recovered = "recovered",
        /// The answer came with the warning that the fault calls for.
        Caught = "caught",
        /// The answer came as if nothing were wrong.
        Missed = "missed",
        NoAnswer = "unanswered",
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct FaultResponse {
    /// As it was recorded.
    pub fault: String,
    pub mode: Text,
    pub response: Response,
    pub records: u64,
}

/// Counts of quotes, in every class.
#[derive(Default)]
pub struct Disagreements {
    pub injected_and_caught: u64,
    pub injected_and_missed: u64,
    pub unprovoked: u64,
}

impl Response {
    fn of(outcome: &CallOutcome, status: &Status) -> Self {
        let noticed = outcome.disagreed > 0 || (!outcome.has_injected_disagreement() && !outcome.warnings.is_empty());
        match outcome.expected {
            _ if !outcome.is_answered() => Self::NoAnswer,
            Expected::Warn if noticed => Self::Caught,
            Expected::Warn => Self::Missed,
            Expected::IgnoreInjection if !status.succeeded => Self::Missed,
            _ if outcome.failures.is_empty() => Self::Answered,
            _ => Self::Recovered,
        }
    }
}

impl Ledger<'_> {
    pub(super) fn failure_counts(&self, run: RunId) -> Vec<FailureCount> {
        let mut all = Vec::new();
        for records in &self.study.runs[run].modes {
            let rows = records.rows(Class::All);
            let failed = self.study.table.places_where(rows, Status::has_failed);
            let mut counts = BTreeMap::new();
            for (outcome, _, count) in self.outcomes(failed.into_iter().map(|place| rows[place])) {
                for failure in outcome.failures {
                    let kind = FailureKind::of_message(&failure.message);
                    *counts.entry((outcome.class, failure.leg, kind)).or_default() += count;
                }
            }
            for ((class, leg, kind), count) in counts {
                all.push(FailureCount { mode: records.mode, class, leg, kind, count });
            }
        }
        all
    }

    /// By fault, and then by mode.
    pub(super) fn fault_responses(&self, run: RunId) -> Vec<FaultResponse> {
        let Some(label) = self.fault else { return Vec::new() };
        let (modes, mut counts) = (&self.study.runs[run].modes, BTreeMap::new());
        for (place, records) in modes.iter().enumerate() {
            let injected = records.rows(Class::All).iter().filter(|row| self.study.table.label(label, **row).is_some());
            for (outcome, status, count) in self.outcomes(injected.copied()) {
                let response = Response::of(&outcome, status);
                *counts.entry((outcome.fault.unwrap_or_default(), place, response)).or_default() += count;
            }
        }
        let response = |((fault, place, response), records): ((String, usize, Response), u64)| FaultResponse {
            fault,
            mode: modes[place].mode,
            response,
            records,
        };
        counts.into_iter().map(response).collect()
    }

    pub(super) fn disagreements(&self, run: RunId) -> Disagreements {
        let mut counts = Disagreements::default();
        for (outcome, _, records) in self.verifying(run).flat_map(|records| self.conduct(records)) {
            let quotes = |count: u32| u64::from(count) * records;
            if outcome.has_injected_disagreement() {
                counts.injected_and_caught += quotes(outcome.disagreed);
                counts.injected_and_missed += quotes(outcome.agreed) + quotes(outcome.uncompared());
            } else {
                counts.unprovoked += quotes(outcome.disagreed);
            }
        }
        counts
    }
}
