//! Which records a latency figure is of, and what time each counts with.

use crate::study::{Class, ModeRecords, Row, Table};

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

    /// `None` where the record has no time that counts.
    #[inline]
    pub fn time(self, table: &Table, row: Row) -> Option<f64> {
        match self {
            Self { answered_only: true, .. } if !table.outcome(row).is_answered() => None,
            // A mode must gain nothing by failing fast, or by losing its verifier.
            Self::NORMAL if !table.outcome(row).is_full_answer() => Some(f64::INFINITY),
            _ => table.elapsed_ms(row),
        }
    }

    /// The times of these rows, in their order.
    pub fn times_of(self, table: &Table, rows: &[Row]) -> Vec<f64> {
        let mut times = Vec::with_capacity(rows.len());
        times.extend(rows.iter().filter_map(|row| self.time(table, *row)));
        times
    }

    /// The mode's times, in time order.
    pub fn times(self, table: &Table, records: &ModeRecords) -> Vec<f64> {
        self.times_of(table, records.rows(self.class))
    }
}
