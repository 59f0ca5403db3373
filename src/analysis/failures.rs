//! What failed, by leg and kind, and what each mode did about each injected fault.

use std::collections::BTreeMap;

use crate::study::{Class, Expected, FailureKind, Outcome, Run, Study, vocabulary};

#[derive(Debug, Clone)]
pub struct FailureCount {
    pub mode: String,
    pub class: Class,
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

#[derive(Debug, Clone, PartialEq)]
pub struct FaultResponse {
    pub fault: String,
    pub mode: String,
    pub response: Response,
    pub records: u64,
}

impl Response {
    fn of(outcome: &Outcome) -> Self {
        let noticed = outcome.disagreed > 0 || (!outcome.has_injected_disagreement() && !outcome.warnings.is_empty());
        match outcome.expected {
            _ if !outcome.is_answered() => Self::NoAnswer,
            Expected::Warn if noticed => Self::Caught,
            Expected::Warn => Self::Missed,
            Expected::IgnoreInjection if !outcome.succeeded() => Self::Missed,
            _ if outcome.failures.is_empty() => Self::Answered,
            _ => Self::Recovered,
        }
    }
}

pub(super) fn failure_counts(study: &Study, run: &Run) -> Vec<FailureCount> {
    let mut all = Vec::new();
    for tally in run.tallies(&study.table) {
        let mut counts = BTreeMap::new();
        for (outcome, records) in tally.outcomes().filter(|(outcome, _)| outcome.has_failed()) {
            for failure in &outcome.failures {
                let (mode, leg) = (study.shown(outcome.mode.name), failure.leg.map(|leg| study.shown(leg)));
                let kind = FailureKind::of_message(study.raw(failure.message));
                *counts.entry((mode, outcome.class, leg, kind)).or_default() += records;
            }
        }
        all.extend(counts.into_iter().map(|((mode, class, leg, kind), count)| FailureCount {
            mode: mode.to_owned(),
            class,
            leg: leg.map(str::to_owned),
            kind,
            count,
        }));
    }
    all
}

pub(super) fn fault_responses(study: &Study, run: &Run) -> Vec<FaultResponse> {
    let mut counts = BTreeMap::new();
    for (place, tally) in run.tallies(&study.table).enumerate() {
        for (outcome, records) in tally.outcomes() {
            if let Some(fault) = outcome.fault {
                *counts.entry((study.shown(fault.name), place, Response::of(outcome))).or_default() += records;
            }
        }
    }
    let response = |((fault, place, response), records): ((&str, usize, Response), u64)| FaultResponse {
        fault: fault.to_owned(),
        mode: study.shown(run.modes[place].mode.name).to_owned(),
        response,
        records,
    };
    counts.into_iter().map(response).collect()
}
