//! Findings about files: those left out, and summaries that their records do not bear out.

use super::{Code, Finding, Subject};
use crate::analysis::{Counts, Latency, Selection};
use crate::phrase::list;
use crate::stats::Rule;
use crate::study::{Class, RecordedMode, RecordedSummary, Row, Skipped, Study, Tally, Text};

/// The findings, and the run and path of each harness summary that the records do bear out.
pub fn of_inputs(study: &Study) -> (Vec<Finding>, Vec<(String, String)>) {
    let (mut findings, mut borne_out) = (Vec::new(), Vec::new());
    for summary in &study.recorded_summaries {
        match summary_mismatch(study, summary) {
            Some(finding) => findings.push(finding),
            None => borne_out.extend(run_of(study, summary).map(|run| (run, study.shown(summary.path).to_owned()))),
        }
    }
    findings.extend(skipped_inputs(study));
    (findings, borne_out)
}

/// The files and lines that were left out.
pub fn skipped_inputs(study: &Study) -> impl Iterator<Item = Finding> {
    study.skipped.iter().map(|skipped| skipped_input(study, skipped))
}

/// The first run that holds records of this file.
fn run_with(study: &Study, is_of_file: impl Fn(Row) -> bool) -> Option<String> {
    study.runs.iter().find(|run| run.rows().any(&is_of_file)).map(|run| study.shown(run.name).to_owned())
}

fn run_of(study: &Study, summary: &RecordedSummary) -> Option<String> {
    run_with(study, |row| summary.rows.contains(&row))
}

fn skipped_input(study: &Study, skipped: &Skipped) -> Finding {
    let (path, reason) = (study.shown(skipped.path), study.shown(skipped.reason));
    let (message, run) = match skipped.line {
        Some(line) => (
            format!("Line {line} of {path} was left out: {reason}."),
            run_with(study, |row| study.input_of(row).path == skipped.path),
        ),
        None => (format!("{path} was left out: {reason}."), None),
    };
    let places = skipped.line.map(|line| (path.to_owned(), line)).into_iter().collect();
    Finding { code: Code::SkippedInput, run, message, subjects: &[], modes: Vec::new(), records: 0, places }
}

fn summary_mismatch(study: &Study, summary: &RecordedSummary) -> Option<Finding> {
    let mut by_mode = indexmap::IndexMap::<Text, Vec<Row>>::new();
    for row in summary.rows.clone() {
        by_mode.entry(study.table.outcome(row).mode.name).or_default().push(row);
    }
    let total = Some(summary.rows.len() as f64);
    let mut differences = Vec::from_iter(difference("total_records", summary.figures.total_records, total));
    let mut modes = Vec::new();
    for (name, recorded) in &summary.figures.modes {
        let rows = by_mode.iter().find(|(mode, _)| study.raw(**mode) == name).map_or(&[][..], |(_, rows)| rows);
        let name = study.publishable(name);
        let found = mode_differences(study, recorded, rows);
        differences.extend(found.iter().map(|difference| format!("{name} {difference}")));
        modes.extend((!found.is_empty()).then_some(name));
    }
    differences.first()?;
    Some(Finding {
        code: Code::SummaryMismatch,
        run: run_of(study, summary),
        message: format!("{} differs from its records: {}.", study.shown(summary.path), list(differences, 6)),
        subjects: &[Subject::RecordedP50, Subject::RecordedP95, Subject::Success, Subject::Agreement],
        modes,
        records: summary.rows.len() as u64,
        places: Vec::new(),
    })
}

fn mode_differences(study: &Study, recorded: &RecordedMode, rows: &[Row]) -> Vec<String> {
    let tally = Tally::of(&study.table, rows);
    let counts = Counts::from_tally(&tally, true);
    let times = Selection::of(Class::All).times_of(&study.table, rows);
    let with_failures = tally.count(|outcome| !outcome.failures.is_empty());
    // The harness takes nearest ranks. Another may have used the rule that the study is set to.
    let latencies = [Rule::NearestRank, study.config.quantile].map(|rule| Latency::of(&times, rule));
    let percentile = |field, recorded, pick: fn(Latency) -> f64| {
        let [nearest, configured] = latencies.map(|latency| difference(field, recorded, latency.map(pick)));
        nearest.and(configured)
    };
    let differences = [
        difference("records", recorded.records, Some(rows.len() as f64)),
        difference("records_with_failures", recorded.records_with_failures, Some(with_failures as f64)),
        rate_difference("success_rate", recorded.success_rate, counts.map(|counts| counts.success.share())),
        rate_difference("agreement_rate", recorded.agreement_rate, counts.and_then(|counts| counts.agreement?.share())),
        percentile("median_latency_ms", recorded.median_latency_ms, |latency| latency.p50.estimate.value),
        percentile("p95_latency_ms", recorded.p95_latency_ms, |latency| latency.p95.estimate.value),
    ];
    differences.into_iter().flatten().collect()
}

fn difference(field: &str, recorded: Option<f64>, recomputed: Option<f64>) -> Option<String> {
    differs_at(0, field, recorded?, recomputed)
}

/// JSON writes a rate of 1.0000 as 1.0, which must not pass for 0.97.
fn rate_difference(field: &str, recorded: Option<f64>, recomputed: Option<f64>) -> Option<String> {
    differs_at(4, field, recorded?, recomputed)
}

/// A recorded figure holds if the recomputed one rounds to it, at its own decimals or the `fewest` allowed.
fn differs_at(fewest: usize, field: &str, recorded: f64, recomputed: Option<f64>) -> Option<String> {
    let Some(recomputed) = recomputed else {
        return Some(format!("{field} is {recorded} where the records give none"));
    };
    let written = recorded.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let decimals = written.max(fewest).min(9);
    let half_a_digit = 0.500_001 / 10_f64.powi(decimals as i32);
    let holds = (recorded - recomputed).abs() <= half_a_digit;
    (!holds).then(|| format!("{field} is {recorded} where the records give {recomputed:.decimals$}"))
}
