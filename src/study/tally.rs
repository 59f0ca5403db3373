//! How often each distinct outcome occurs among some rows, so that counting needs no further pass over them.

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{Outcome, Row, Table};

/// The number of each outcome in the table with its count, in order of first appearance.
pub(crate) type OutcomeCounts = Vec<(usize, u64)>;

pub struct Tally<'t> {
    pub(super) table: &'t Table,
    pub(super) counts: Cow<'t, [(usize, u64)]>,
}

impl<'t> Tally<'t> {
    pub fn of(table: &'t Table, rows: &[Row]) -> Self {
        Self { table, counts: Self::counts(table, rows).into() }
    }

    pub(crate) fn counts(table: &Table, rows: &[Row]) -> OutcomeCounts {
        let mut counts = IndexMap::<usize, u64, FixedState>::default();
        for alike in rows.chunk_by(|a, b| table.outcome_id(*a) == table.outcome_id(*b)) {
            *counts.entry(table.outcome_id(alike[0])).or_default() += alike.len() as u64;
        }
        counts.into_iter().collect()
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (&'t Outcome, u64)> + use<'_, 't> {
        self.counts.iter().map(|(id, count)| (&self.table.outcomes()[*id], *count))
    }

    /// The number of records whose outcome passes the test.
    pub fn count(&self, test: impl Fn(&Outcome) -> bool) -> u64 {
        self.sum(|outcome| u32::from(test(outcome)))
    }

    pub fn sum(&self, amount: impl Fn(&Outcome) -> u32) -> u64 {
        self.outcomes().map(|(outcome, count)| u64::from(amount(outcome)) * count).sum()
    }
}
