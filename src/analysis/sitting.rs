//! Tells which runs are only pieces of one sitting, as when a file was split or a log rotated.

use crate::study::{FIRST_DATE_NS, MeasureId, Row, RunId, Study};

/// A pause ends a sitting if it is this many times the longest one within it, and the mean time between starts.
const PAUSE: i64 = 2;

/// When some records started, in ns.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: i64,
    pub last: i64,
    /// When the last one ended.
    end: i64,
    longest_pause: i64,
}

impl Span {
    /// Of rows in time order. `None` unless each has a start.
    pub fn of(study: &Study, rows: &[Row]) -> Option<Self> {
        let start = |row: &Row| study.table.starts()[*row as usize];
        let (first, last) = rows.first().zip(rows.last()).filter(|_| study.table.have_starts(rows))?;
        let end = |row: &Row| end_of(study, *row);
        let usual = start(last).saturating_sub(start(first)) / (rows.len() as i64 - 1).max(1);
        let pause = |two: &[Row]| start(&two[1]).saturating_sub(start(&two[0]));
        // Most pauses are too short to need the record's own time taken off.
        let longer = |longest, two: &[Row]| {
            if pause(two) > longest { start(&two[1]).saturating_sub(end(&two[0])).max(longest) } else { longest }
        };
        Some(Self {
            first: start(first),
            last: start(last),
            end: end(last),
            longest_pause: rows.windows(2).fold(usual, longer),
        })
    }

    /// Whether the later of the two began without a break.
    pub fn adjoins(self, other: Self) -> bool {
        let pause = self.first.max(other.first).saturating_sub(self.end.min(other.end));
        pause <= self.longest_pause.max(other.longest_pause).saturating_mul(PAUSE)
    }

    fn with(self, other: Self) -> Self {
        let longest_pause = self.longest_pause.max(other.longest_pause);
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
            end: self.end.max(other.end),
            longest_pause,
        }
    }
}

/// Whether these rows have start times that can be set beside those of another file.
pub(super) fn are_dated(study: &Study, rows: &[Row]) -> bool {
    let table = &study.table;
    rows.first().and_then(|row| table.started_ns(*row)).is_some_and(|start| start > FIRST_DATE_NS)
        && table.have_starts(rows)
        && !table.traits_of(rows).iter().any(|traits| traits.starts_only_order || traits.starts_are_relative)
}

/// The sitting of each run. Sittings are numbered in time order, as far as it is known.
pub(super) fn sittings(study: &Study) -> Vec<usize> {
    let span = |run: RunId| {
        let mut rows = Vec::from_iter(study.runs[run].rows());
        are_dated(study, &rows).then(|| {
            rows.sort();
            study.table.sort_by_time(&mut rows);
            Span::of(study, &rows)
        })?
    };
    let mut runs =
        Vec::from_iter((0..study.runs.len()).map(|run| (run, (study.runs.len() > 1).then(|| span(run)).flatten())));
    let setting = |run: RunId| (study.runs[run].side, study.runs[run].environment, study.runs[run].phase);
    runs.sort_by_key(|(_, span)| span.map(|span| span.first));
    let (mut sitting_of, mut open) = (vec![0; runs.len()], foldhash::HashMap::<_, (RunId, Span)>::default());
    for (place, (run, span)) in runs.into_iter().enumerate() {
        sitting_of[run] = place;
        let Some(mut span) = span else { continue };
        if let Some((last, before)) =
            open.get(&setting(run)).filter(|(last, it)| continues(study, (*last, *it), (run, span)))
        {
            (sitting_of[run], span) = (sitting_of[*last], span.with(*before));
        }
        open.insert(setting(run), (run, span));
    }
    sitting_of
}

/// Runs that one file tells apart stay apart, and so do two runs of one mode at the same time.
fn continues(study: &Study, (earlier, before): (RunId, Span), (later, after): (RunId, Span)) -> bool {
    let file = |run: RunId| study.runs[run].rows().next().map(|row| study.first_file_of(row));
    let share_a_mode = || study.runs[later].modes.iter().any(|records| study.records(earlier, records.mode).is_some());
    before.adjoins(after) && file(earlier) != file(later) && (after.first >= before.last || !share_a_mode())
}

pub(super) fn end_of(study: &Study, row: Row) -> i64 {
    let time = study.table.value(MeasureId::ELAPSED, row).unwrap_or(0.0);
    study.table.starts()[row as usize].saturating_add((time * 1e6) as i64)
}
