//! Which records a latency figure is of, and what time each counts with.

use std::borrow::Cow;

use super::scale::extremes;
use crate::study::{Backing, Class, ModeRecords, Row, Table, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Selection {
    pub class: Class,
    /// Only the answered records, with their times as recorded.
    pub answered_only: bool,
}

impl Selection {
    /// The headline: normal cases, as time to a full answer.
    pub const NORMAL: Self = Self::of(Class::Normal);

    pub const fn of(class: Class) -> Self {
        Self { class, answered_only: false }
    }

    /// Each row that has a time that counts, with that time.
    fn timed(self, table: &Table, rows: &[Row]) -> impl Iterator<Item = (Row, f64)> {
        let is_headline = self == Self::NORMAL;
        rows.iter().filter_map(move |&row| match table.outcome(row) {
            outcome if self.answered_only && !outcome.is_answered() => None,
            // A mode must gain nothing by failing fast, or by losing its verifier.
            outcome if is_headline && !outcome.is_full_answer() => Some((row, f64::INFINITY)),
            _ => Some((row, table.elapsed_ms(row)?)),
        })
    }

    /// The times of these rows, in their order.
    pub fn times_of(self, table: &Table, rows: &[Row]) -> Vec<f64> {
        let mut times = Vec::with_capacity(rows.len());
        self.timed(table, rows).for_each(|(_, time)| times.push(time));
        times
    }

    /// The mode's times, in time order.
    pub fn times(self, table: &Table, records: &ModeRecords) -> Vec<f64> {
        self.times_of(table, records.rows(self.class))
    }
}

/// One mode's selected records side by side with their times and cases, gathered once for all that reads them.
pub struct Timed<'s> {
    pub records: &'s ModeRecords,
    pub rows: Cow<'s, [Row]>,
    pub times: Vec<f64>,
    /// The least and the greatest finite time.
    pub span: Option<[f64; 2]>,
    pub cases: Vec<Option<Text>>,
    /// A normal cell holds fixtures only if it has nothing else.
    pub has_fixtures: bool,
}

impl<'s> Timed<'s> {
    pub fn new(table: &Table, records: &'s ModeRecords, selection: Selection) -> Self {
        let mut rows = Cow::Borrowed(records.rows(selection.class));
        let times = selection.times_of(table, &rows);
        if times.len() < rows.len() {
            rows = selection.timed(table, &rows).map(|(row, _)| row).collect();
        }
        let has_fixtures =
            records.tally(table, selection.class).count(|outcome| outcome.backing == Backing::Fixture) > 0;
        let cases = rows.iter().map(|row| table.case(*row)).collect();
        Self { records, span: extremes(times.iter().copied()), cases, rows, times, has_fixtures }
    }
}
