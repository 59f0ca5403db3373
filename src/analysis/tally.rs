//! How often each distinct outcome occurs among some rows, so that counting takes one pass.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::study::{Outcome, Row, Table};

pub struct Tally<'t> {
    /// In order of first appearance.
    pub outcomes: Vec<(&'t Outcome, u64)>,
}

impl<'t> Tally<'t> {
    pub fn of(table: &'t Table, rows: &[Row]) -> Self {
        let mut counts = IndexMap::<usize, u64, FixedState>::default();
        for alike in rows.chunk_by(|a, b| table.outcome_id(*a) == table.outcome_id(*b)) {
            *counts.entry(table.outcome_id(alike[0])).or_default() += alike.len() as u64;
        }
        Self { outcomes: counts.into_iter().map(|(id, count)| (&table.outcomes()[id], count)).collect() }
    }

    /// The number of records whose outcome passes the test.
    pub fn count(&self, test: impl Fn(&Outcome) -> bool) -> u64 {
        self.sum(|outcome| u32::from(test(outcome)))
    }

    pub fn sum(&self, amount: impl Fn(&Outcome) -> u32) -> u64 {
        self.outcomes.iter().map(|(outcome, count)| u64::from(amount(outcome)) * count).sum()
    }
}
