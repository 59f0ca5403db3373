//! Single records: how each ended, how many there are of each kind, and which a page has room for.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use crate::study::{Class, LabelId, MeasureId, ModeRecords, Reply, Row, RunId, Status, Study, Text, split};
use crate::vocabulary::vocabulary;

/// Keeps a page small enough to open at once, however many records there are.
const PAGE_RECORDS: usize = 1500;
const MOST_TALLIES: usize = 4000;
/// A table with more columns of labels would not be read.
const MOST_WORK_LABELS: usize = 12;

vocabulary! {
    /// What can become of a record. Several may apply.
    Outcome, "outcome" {
        Answered = "answered",
        Rejected = "rejected",
        Failed = "failed",
        Disagreed = "disagreed",
        Unverified = "unverified",
        Fixture = "fixture",
    }
}

/// A set of [`Outcome`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Outcomes(u8);

#[derive(Debug, Clone, Copy)]
pub struct Listed {
    pub run: RunId,
    pub row: Row,
    pub mode: Text,
    /// `None` for a fixture that stays out of the normal class.
    pub class: Option<Class>,
    pub outcomes: Outcomes,
}

/// The records that a page holds, and the counts that let it say how many others are like them.
#[derive(Debug)]
pub struct Listing {
    /// In the order of the runs and their files.
    pub records: Vec<Listed>,
    pub total: usize,
    /// The labels that figures may be selected by, apart from the class.
    pub labels: Vec<LabelId>,
    /// Those of them that the tallies tell apart.
    pub tallied: Vec<LabelId>,
    /// One record of each kind, and how many there are. Empty where the page holds every record.
    pub tallies: Vec<(Listed, usize)>,
}

impl Outcomes {
    pub fn of(records: &ModeRecords, status: &Status) -> Self {
        let bit = |outcome: Outcome, applies: bool| u8::from(applies) << outcome as u8;
        Self(
            bit(Outcome::Answered, status.is_answered())
                | bit(Outcome::Rejected, status.reply == Reply::Rejected)
                | bit(Outcome::Failed, status.has_failed())
                | bit(Outcome::Disagreed, status.checks.disagreed > 0)
                | bit(Outcome::Unverified, records.verifies && status.checks.uncompared > 0)
                | bit(Outcome::Fixture, status.is_fixture()),
        )
    }

    pub fn has(self, outcome: Outcome) -> bool {
        self.0 & (1 << outcome as u8) != 0
    }

    pub fn is_notable(self) -> bool {
        [Outcome::Failed, Outcome::Disagreed, Outcome::Unverified].into_iter().any(|outcome| self.has(outcome))
    }
}

impl Listed {
    pub fn of(study: &Study, run: RunId, row: Row) -> Self {
        let records = study.table.label(LabelId::MODE, row).and_then(|mode| study.records(run, mode));
        Self::among(study, run, records.expect("a record that counts is among those of its run's modes"), row)
    }

    fn among(study: &Study, run: RunId, records: &ModeRecords, row: Row) -> Self {
        let (table, status) = (&study.table, study.table.status(row));
        let name = table.label(LabelId::CLASS, row).map(|class| study.raw(class));
        let class = Class::OF_RECORDS.into_iter().find(|class| Some(class.as_str()) == name).unwrap_or(Class::Normal);
        let is_left_out = class == Class::Normal && records.fixtures_left_out > 0 && status.is_fixture();
        let outcomes = Outcomes::of(records, status);
        Self { run, row, mode: records.mode, class: (!is_left_out).then_some(class), outcomes }
    }
}

/// The `most` slowest, slowest first. Records without a time come last.
fn slowest(study: &Study, rows: &[Row], most: usize) -> Vec<Row> {
    let times = study.table.values_of(MeasureId::ELAPSED, rows);
    let ranks =
        times.iter().zip(rows).map(|(time, row)| (Reverse((!time.is_nan()).then(|| time.abs().to_bits())), *row));
    let (mut kept, mut cut) = (Vec::new(), None);
    // Thinning whenever the list doubles leaves a cut that nearly every later record fails at once.
    for rank in ranks {
        if cut.is_none_or(|cut| rank < cut) {
            kept.push(rank);
        }
        if kept.len() > 2 * most {
            cut = Some(*kept.select_nth_unstable(most).1);
            kept.truncate(most);
        }
    }
    kept.sort_unstable();
    kept.into_iter().take(most).map(|(_, row)| row).collect()
}

/// Records that are alike in outcome, class and the labels so far. The first stands for all.
struct Kind {
    first: Listed,
    rows: Vec<Row>,
    has_causes: bool,
}

impl Listing {
    pub fn of(study: &Study) -> Self {
        let total = study.runs.iter().map(|run| run.records()).sum();
        let (labels, mut kinds) = (labels(study), kinds(study));
        let of_cells = [LabelId::MODE, LabelId::ENVIRONMENT, LabelId::RUN];
        let mut tallied: Vec<LabelId> = labels.iter().copied().filter(|label| of_cells.contains(label)).collect();
        for label in labels.iter().filter(|label| !of_cells.contains(label) && total > PAGE_RECORDS) {
            if let Some(finer) = split_by(study, &kinds, *label) {
                kinds = finer;
                tallied.push(*label);
            }
        }
        let mut records = chosen(study, &kinds);
        records.sort_unstable_by_key(|record| (record.run, record.row));
        let tallies = kinds.iter().filter(|_| total > PAGE_RECORDS).map(|kind| (kind.first, kind.rows.len()));
        Self { records, total, labels, tallied, tallies: tallies.collect() }
    }
}

/// Whether the records that count may differ in this label.
pub fn tells_apart(study: &Study, label: LabelId) -> bool {
    study.table.varies(label) && !study.filters.iter().any(|filter| filter.label == label && !filter.is_negated)
}

/// Labels that only describe a record, such as a prompt or a trace id, are not published with it.
fn labels(study: &Study) -> Vec<LabelId> {
    let work = study.labels().filter(|(id, label)| !id.has_meaning() && label.kind.may_be_unlike_work());
    let work = work.map(|(id, _)| id).filter(|id| tells_apart(study, *id)).take(MOST_WORK_LABELS);
    let first = [LabelId::MODE, LabelId::ENVIRONMENT, LabelId::RUN].into_iter().chain(study.by.iter().copied());
    let all: IndexSet<LabelId> = first.chain(work).chain([LabelId::CASE]).collect();
    all.into_iter().filter(|label| *label != LabelId::CLASS && tells_apart(study, *label)).collect()
}

fn kinds(study: &Study) -> Vec<Kind> {
    let (table, mut kinds) = (&study.table, Vec::new());
    for (run, records) in study.runs.iter().enumerate().flat_map(|(id, run)| run.modes.iter().map(move |it| (id, it))) {
        let key = |row| {
            let class = table.label(LabelId::CLASS, row).map_or(0, Text::index);
            class << 8 | usize::from(Outcomes::of(records, table.status(row)).0)
        };
        for rows in split(records.rows(Class::All).iter().copied(), usize::MAX, key).into_iter().flatten() {
            let has_causes = rows.iter().any(|row| table.status(*row).failure.is_some());
            kinds.push(Kind { first: Listed::among(study, run, records, rows[0]), rows, has_causes });
        }
    }
    kinds
}

fn split_by(study: &Study, kinds: &[Kind], label: LabelId) -> Option<Vec<Kind>> {
    let (mut finer, value) = (Vec::new(), |row| study.table.label(label, row).map_or(usize::MAX, Text::index));
    for kind in kinds {
        let parts = split(kind.rows.iter().copied(), MOST_TALLIES - finer.len(), value)?;
        finer.extend(parts.into_iter().map(|rows| Kind {
            first: Listed { row: rows[0], ..kind.first },
            rows,
            ..*kind
        }));
    }
    Some(finer)
}

/// Shares out `room` evenly, but gives none more than its size. Where it is too little for all, the rarest go first.
fn shares<T>(mut parts: Vec<T>, mut room: usize, size: impl Fn(&T) -> usize) -> Vec<(T, usize)> {
    parts.sort_by_cached_key(&size);
    let count = parts.len();
    let share = |(place, part): (usize, T)| {
        let share = size(&part).min(room.div_ceil(count - place));
        room -= share;
        (part, share)
    };
    parts.into_iter().enumerate().map(share).filter(|(_, share)| *share > 0).collect()
}

/// Room is shared among outcomes, then among runs, modes and labels, then among causes. The slowest of each stay.
fn chosen(study: &Study, kinds: &[Kind]) -> Vec<Listed> {
    let size = |kinds: &Vec<&Kind>| kinds.iter().map(|kind| kind.rows.len()).sum::<usize>();
    let mut by_outcome = IndexMap::<_, Vec<&Kind>>::new();
    kinds.iter().for_each(|kind| by_outcome.entry((kind.first.outcomes, kind.first.class)).or_default().push(kind));
    let (notable, healthy): (Vec<_>, Vec<_>) =
        by_outcome.into_values().partition(|it| it[0].first.outcomes.is_notable());
    // A fifth is kept for the healthy records, so that a reader has something to compare with.
    let room = PAGE_RECORDS - healthy.iter().map(size).sum::<usize>().min(PAGE_RECORDS / 5);
    let mut outcomes = shares(notable, room, size);
    outcomes.extend(shares(healthy, PAGE_RECORDS - outcomes.iter().map(|(_, share)| share).sum::<usize>(), size));
    let mut records = Vec::new();
    for (kind, room) in outcomes.into_iter().flat_map(|(kinds, room)| shares(kinds, room, |kind| kind.rows.len())) {
        let cause = |row| study.table.status(row).failure;
        let causes = kind.has_causes.then(|| split(kind.rows.iter().copied(), room, cause)).flatten();
        let parts = causes.as_ref().map_or(vec![&kind.rows], Vec::from_iter);
        for (rows, room) in shares(parts, room, |rows| rows.len()) {
            let rows = slowest(study, rows, room);
            records.extend(rows.into_iter().map(|row| Listed { row, ..kind.first }));
        }
    }
    records
}
