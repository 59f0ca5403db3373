//! Findings about files: what reading left out or came across, and the run that each belongs to.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::finding::{Fact, Finding, Witnesses};
use crate::study::{Input, LabelId, Notice, NoticeKind, RunId, Study, Text};

/// One for each of the study's notices.
pub fn input_findings(study: &Study) -> Vec<Finding> {
    let inputs: HashMap<Text, &Input> = study.inputs.iter().map(|input| (input.path, input)).collect();
    let runs: HashMap<Text, RunId> = study.runs.iter().map(|run| run.name).zip(0..).collect();
    // The runs and modes that a file holds records of.
    let holdings = |path: Text| {
        let (mut in_runs, mut modes, mut last) = (IndexSet::<RunId>::new(), IndexSet::<Text>::new(), None);
        for row in inputs.get(&path).map_or(0..0, |input| input.rows.clone()) {
            let cell = study.table.label(LabelId::RUN, row).zip(study.table.label(LabelId::MODE, row));
            if std::mem::replace(&mut last, cell) != cell
                && let Some((run, mode)) = cell.and_then(|(run, mode)| Some((*runs.get(&run)?, mode)))
                && study.records(run, mode).is_some()
            {
                in_runs.insert(run);
                modes.insert(mode);
            }
        }
        (in_runs.first().copied(), Vec::from_iter(modes))
    };
    let mut known = HashMap::<Text, (Option<RunId>, Vec<Text>)>::default();
    let finding = |(place, notice): (usize, &Notice)| {
        let is_of_whole_file = matches!(notice.kind, NoticeKind::Unread | NoticeKind::LeftOut) && notice.line.is_none();
        let (run, modes) = match notice.kind {
            _ if is_of_whole_file => (None, Vec::new()),
            NoticeKind::Finding(_) => known.entry(notice.path).or_insert_with(|| holdings(notice.path)).clone(),
            _ => (known.entry(notice.path).or_insert_with(|| holdings(notice.path)).0, Vec::new()),
        };
        let witnesses = Witnesses { modes, records: notice.records as u64, first_rows: Vec::new() };
        Finding { run, fact: Fact::Notice(place), witnesses }
    };
    study.notices.iter().enumerate().map(finding).collect()
}
