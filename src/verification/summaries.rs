//! Holds a harness's own summary of a run against the records that it sums up.

use super::readers::harness_summary::{HarnessSummary, SummedUpMode};
use crate::analysis::Counts;
use crate::phrase::list;
use crate::render::{Caveat, Subject};
use crate::stats::{self, Aggregate, Percentile, Rule};
use crate::study::{Attachment, LabelId, MeasureId, Row, RunId, Study, Text};

pub struct Reconciled {
    pub path: Text,
    /// The first run that holds its records.
    pub run: RunId,
    /// `None` where every figure reproduces.
    pub mismatch: Option<Caveat>,
}

/// A summary is of a whole file, so all that file's records count here, whatever `--where` keeps.
pub fn reconcile(study: &Study) -> Vec<Reconciled> {
    let runs: foldhash::HashMap<Text, RunId> = study.runs.iter().map(|run| run.name).zip(0..).collect();
    let reconciled = |attachment: &Attachment| {
        let summary = HarnessSummary::parse(&attachment.content).ok()?;
        let run = attachment.rows.clone().find_map(|row| runs.get(&study.table.label(LabelId::RUN, row)?))?;
        let mismatch = mismatch(study, attachment, &summary).map(|caveat| Caveat { run: Some(*run), ..caveat });
        Some(Reconciled { path: attachment.path, run: *run, mismatch })
    };
    // Under `--mode-from`, the modes are no longer those that a summary names.
    study.attachments.iter().filter(|_| study.config.mode_from.is_none()).filter_map(reconciled).collect()
}

fn mismatch(study: &Study, attachment: &Attachment, summary: &HarnessSummary) -> Option<Caveat> {
    let rows = Vec::from_iter(attachment.rows.clone());
    let by_mode = foldhash::HashMap::from_iter(study.table.partition(&rows, &[LabelId::MODE]));
    let mut differences = Vec::from_iter(difference("total_records", summary.total_records, Some(rows.len() as f64)));
    let mut modes = Vec::new();
    for (name, recorded) in &summary.modes {
        let mode = study.text_of(name);
        let found = mode_differences(study, recorded, by_mode.get(&vec![mode]).map_or(&[], |rows| rows));
        differences.extend(found.iter().map(|difference| format!("{} {difference}", study.publishable(name))));
        modes.extend(mode.filter(|_| !found.is_empty()));
    }
    differences.first()?;
    let caveat = Caveat::new(
        "summary_mismatch",
        "A harness's own summary is not borne out by its records.",
        &[Subject::RecordedP50, Subject::RecordedP95, Subject::Success, Subject::Agreement],
        format!("{} differs from its records: {}.", study.shown(attachment.path), list(differences, 6)),
    );
    Some(Caveat { modes, records: rows.len() as u64, ..caveat })
}

fn mode_differences(study: &Study, recorded: &SummedUpMode, rows: &[Row]) -> Vec<String> {
    let tally = study.table.tally(rows);
    let counts = Counts::of(&tally, true, false);
    let times = Vec::from_iter(rows.iter().filter_map(|row| study.table.value(MeasureId::ELAPSED, *row)));
    let with_failures: u64 = tally.iter().filter(|(status, _)| status.failure.is_some()).map(|(_, count)| count).sum();
    let percentile = |field, recorded, percentile| {
        let differs = |rule| difference(field, recorded, stats::point(&times, Aggregate::Percentile(percentile), rule));
        // The harness takes nearest ranks. Another may have used the rule that the study is set to.
        differs(Rule::NearestRank).and_then(|_| differs(study.config.quantile))
    };
    let differences = [
        difference("records", recorded.records, Some(rows.len() as f64)),
        difference("records_with_failures", recorded.records_with_failures, Some(with_failures as f64)),
        difference("success_rate", recorded.success_rate, counts.map(|counts| counts.success.share())),
        difference("agreement_rate", recorded.agreement_rate, counts.and_then(|counts| counts.agreement?.share())),
        percentile("median_latency_ms", recorded.median_latency_ms, Percentile::P50),
        percentile("p95_latency_ms", recorded.p95_latency_ms, Percentile::P95),
    ];
    differences.into_iter().flatten().collect()
}

/// A recorded figure holds if the recomputed one rounds to it, at its own decimals.
fn difference(field: &str, recorded: Option<f64>, recomputed: Option<f64>) -> Option<String> {
    let recorded = recorded?;
    let Some(recomputed) = recomputed else {
        return Some(format!("{field} is {recorded} where the records give none"));
    };
    let written = recorded.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    // JSON writes a rate of 1.0000 as 1.0, which must not pass for 0.97.
    let decimals = written.clamp(if field.ends_with("_rate") { 4 } else { 0 }, 9);
    let half_a_digit = 0.500_001 / 10_f64.powi(decimals as i32);
    let holds = (recorded - recomputed).abs() <= half_a_digit;
    (!holds).then(|| format!("{field} is {recorded} where the records give {recomputed:.decimals$}"))
}
