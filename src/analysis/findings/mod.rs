//! What a reader must know before trusting a figure. Findings travel with the figures into every output.

mod conduct;
mod inputs;
mod timing;

pub(super) use inputs::of_inputs;
pub use inputs::skipped_inputs;

use super::RunSummary;
use crate::study::{Class, ModeRecords, Outcome, Row, Run, Study, vocabulary};

/// The records that a finding names. It counts the rest.
const MOST_PLACES: usize = 20;

vocabulary! {
    /// In the order that reports list them: errors in the records first.
    Code, "finding" {
        SuccessMismatch = "success_mismatch",
        AgreementMismatch = "agreement_mismatch",
        SummaryMismatch = "summary_mismatch",
        PolicyViolation = "policy_violation",
        FixtureInHostedRun = "fixture_in_hosted_run",
        FixtureLatency = "fixture_latency",
        PercentileIsFailure = "percentile_is_failure",
        UnverifiedQuotes = "unverified_quotes",
        ProtocolVersion = "protocol_version",
        LoopbackEndpoint = "loopback_endpoint",
        FixedOrder = "fixed_order",
        SerialDependence = "serial_dependence",
        SmokeOnly = "smoke_only",
        SkippedInput = "skipped_input",
    }
}

/// A kind of figure that a finding qualifies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    NormalLatency,
    RecordedP50,
    RecordedP95,
    Comparison,
    Success,
    Agreement,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub code: Code,
    /// `None` for a file that is part of no run.
    pub run: Option<String>,
    pub message: String,
    pub subjects: &'static [Subject],
    /// The modes whose figures it qualifies. Empty for all.
    pub modes: Vec<String>,
    /// How many records are behind it.
    pub records: u64,
    /// The file and line of the first of them.
    pub places: Vec<(String, u32)>,
}

impl Finding {
    /// Whether it bears on this kind of figure, for any of these modes of its run. No modes stand for all.
    pub fn qualifies(&self, modes: &[&str], subject: Subject) -> bool {
        let shares_a_mode = self.modes.iter().any(|mode| modes.contains(&&**mode));
        self.subjects.contains(&subject) && (shares_a_mode || modes.is_empty() || self.modes.is_empty())
    }
}

/// One run under examination.
struct Audit<'a> {
    study: &'a Study,
    run: &'a Run,
    summary: &'a RunSummary,
}

/// The records behind a finding.
#[derive(Default)]
struct Evidence {
    modes: Vec<String>,
    records: u64,
    first_rows: Vec<Row>,
}

pub(super) fn of_run(study: &Study, run: &Run, summary: &RunSummary) -> Vec<Finding> {
    let audit = Audit { study, run, summary };
    let mut findings = audit.timing();
    findings.extend(audit.conduct());
    findings
}

impl Evidence {
    fn add(&mut self, mode: &str, records: u64, rows: impl Iterator<Item = Row>) {
        if records > 0 {
            self.modes.push(mode.to_owned());
            self.records += records;
            self.first_rows.extend(rows.take(MOST_PLACES.min(records as usize)));
        }
    }

    fn of_modes(modes: Vec<String>) -> Self {
        Self { modes, ..Self::default() }
    }
}

impl Audit<'_> {
    fn name(&self, records: &ModeRecords) -> &str {
        self.study.shown(records.mode.name)
    }

    /// The records whose outcome passes the test, if there are any.
    fn records_where(&self, test: impl Fn(&Outcome) -> bool) -> Option<Evidence> {
        let mut evidence = Evidence::default();
        for (records, tally) in self.run.modes.iter().zip(self.run.tallies(&self.study.table)) {
            let rows = records.rows(Class::All).iter().copied().filter(|row| test(self.study.table.outcome(*row)));
            evidence.add(self.name(records), tally.count(&test), rows);
        }
        (evidence.records > 0).then_some(evidence)
    }

    fn finding(&self, code: Code, subjects: &'static [Subject], message: String, mut evidence: Evidence) -> Finding {
        let study = self.study;
        evidence.first_rows.sort_unstable();
        evidence.first_rows.truncate(MOST_PLACES);
        let place = |row: &Row| (study.shown(study.input_of(*row).path).to_owned(), study.table.line(*row));
        let places = evidence.first_rows.iter().map(place).collect();
        let run = Some(self.summary.name.clone());
        Finding { code, run, message, subjects, modes: evidence.modes, records: evidence.records, places }
    }
}
