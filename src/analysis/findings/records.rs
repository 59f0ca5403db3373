//! Findings about what a run's records lack: a sign of failure, a value, or their number.

use super::finding::{Affected, Fact, Finding};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::figure::Selection;
use crate::stats::{MIN_RECORDS, MIN_UNITS};
use crate::study::{Class, Direction, MeasureId, ModeRecords, Row, Run, RunId, Study, Text};

/// A measure beside the main one may be missing from one record in so many without a word.
const RARE: usize = 20;

pub(super) fn of_run(evaluator: &Evaluator, run: RunId, measure: MeasureId) -> Vec<(Fact, Affected)> {
    let (study, table) = (evaluator.study, &evaluator.study.table);
    let mut assumed = Affected::default();
    for records in &study.runs[run].modes {
        let all = Selection { class: Class::All, ..Selection::new(records.mode, &[run]) };
        if evaluator.counts(&all).is_some_and(|counts| counts.assumes_answers) {
            let rows = records.rows(Class::All).iter().copied();
            assumed.add(records.mode, rows.filter(|row| table.traits(*row).assumes_answers));
        }
    }
    let judged =
        study.measures().filter(|(id, it)| *id != measure && it.better != Direction::Unknown).map(|(id, _)| id);
    let is_main = |id| id == measure && study.measures().next().is_some();
    let gaps =
        [measure].into_iter().chain(judged).map(|id| (Fact::Unmeasured(id), unmeasured(study, run, id, is_main(id))));
    let found = [(Fact::FailureUnknown, assumed), (Fact::StoppedWhenRight, retried(evaluator, &[run]))];
    found.into_iter().chain(gaps).filter_map(|(fact, affected)| Some((fact, affected.if_any()?))).collect()
}

/// Tries that go on from run to run.
pub(super) fn across_runs(evaluator: &Evaluator, runs: &[RunId]) -> Option<Finding> {
    let affected = (runs.len() > 1).then(|| retried(evaluator, runs))?.if_any()?;
    Some(Finding::across(evaluator.study, runs, Fact::StoppedWhenRight, affected))
}

fn retried(evaluator: &Evaluator, runs: &[RunId]) -> Affected {
    let mut found = Affected::default();
    for mode in evaluator.modes_that_retry(runs) {
        let of_mode = runs.iter().filter_map(|run| evaluator.study.records(*run, mode));
        found.add(mode, of_mode.flat_map(|records| records.rows(Class::Normal)).copied());
    }
    found
}

fn unmeasured(study: &Study, run: RunId, measure: MeasureId, is_main: bool) -> Affected {
    let (table, mut found) = (&study.table, Affected::default());
    for records in &study.runs[run].modes {
        let rows = records.rows(Class::Normal);
        let lacks_value = |row: &Row| table.value(measure, *row).is_none() && table.status(*row).is_full_answer();
        let lacking = rows.iter().copied().filter(lacks_value);
        // A mode that never has the measure has no figure to mislead with.
        let has_figure = || rows.iter().any(|row| table.value(measure, *row).is_some());
        if is_main || (lacking.clone().count() * RARE > rows.len() && has_figure()) {
            found.add(records.mode, lacking);
        }
    }
    found
}

/// The runs that are too small for a distribution. Enough of them together, as JMH's forks, are no smoke test.
pub(super) fn smoke_tests(study: &Study) -> Vec<Finding> {
    let size = |records: &ModeRecords| records.rows(Class::All).len();
    let most = |run: &Run| run.modes.iter().map(size).max().unwrap_or(0);
    let small: Vec<(RunId, &Run)> = study.runs.iter().enumerate().filter(|(_, run)| most(run) < MIN_RECORDS).collect();
    let mut together = foldhash::HashMap::<(Option<Text>, Text), (usize, usize)>::default();
    for (run, records) in small.iter().flat_map(|(_, run)| run.modes.iter().map(move |records| (run, records))) {
        let (runs, total) = together.entry((run.environment, records.mode)).or_default();
        (*runs, *total) = (*runs + 1, *total + size(records));
    }
    let is_one_of_many = |run: &Run| {
        let mut counts = run.modes.iter().map(|records| together[&(run.environment, records.mode)]);
        counts.any(|(runs, total)| runs >= MIN_UNITS && total >= MIN_RECORDS)
    };
    let finding = |(id, run): (RunId, &Run)| {
        let affected = Affected::with_status(study, id, |_| true)?;
        Some(Finding { run: Some(id), fact: Fact::SmokeOnly { most: most(run) }, affected })
    };
    small.into_iter().filter(|(_, run)| !is_one_of_many(run)).filter_map(finding).collect()
}
