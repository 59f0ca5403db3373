//! A run, and its records by mode and class.

use super::tally::OutcomeCounts;
use super::{Backing, Class, Environment, Mode, ModeKind, Phase, Row, Table, Tally, Text};

/// The records of one sitting, in one environment and phase.
#[derive(Debug)]
pub struct Run {
    pub name: Text,
    pub environment: Environment,
    pub phase: Option<Phase>,
    pub simulated: bool,
    /// There was no case list, so the harness's `category` gave the classes.
    pub classed_by_category: bool,
    /// One of its files has no way to say that a record failed.
    pub assumes_answers: bool,
    /// `mcp_only`, `a2a_only`, `verified`, then by name.
    pub modes: Vec<ModeRecords>,
}

/// One mode's records in one run. Every list of rows is in time order.
#[derive(Debug)]
pub struct ModeRecords {
    pub mode: Mode,
    /// The mode compares quotes, so one that it left uncompared is unverified.
    pub verifies: bool,
    /// Normal records that stay out of the normal cell, because it has live ones.
    pub fixtures_left_out: usize,
    rows: [Vec<Row>; 4],
    counts: [OutcomeCounts; 4],
}

impl ModeRecords {
    /// From the rows of each class but `All`, in the order of their files.
    pub(crate) fn new(mode: Mode, mut rows: [Vec<Row>; 4], table: &Table) -> Self {
        let [normal, all] = [Class::Normal, Class::All].map(|class| class as usize);
        rows[all] = rows.concat();
        rows[all].sort();
        if !table.is_in_time_order(&rows[all]) {
            rows.iter_mut().for_each(|cell| table.sort_by_time(cell));
        }
        let mut counts = rows.each_ref().map(|cell| Tally::counts(table, cell));
        let (recorded, backing) = (rows[normal].len(), |id: usize| table.outcomes()[id].backing);
        let has = |wanted| counts[normal].iter().any(|(id, _)| backing(*id) == wanted);
        if has(Backing::Live) && has(Backing::Fixture) {
            rows[normal].retain(|row| table.outcome(*row).backing != Backing::Fixture);
            counts[normal].retain(|(id, _)| backing(*id) != Backing::Fixture);
        }
        let compares = counts[all].iter().any(|(id, _)| table.outcomes()[*id].compared() > 0);
        let verifies = mode.kind == ModeKind::Verified || compares;
        Self { mode, verifies, fixtures_left_out: recorded - rows[normal].len(), rows, counts }
    }

    /// The outcomes of one cell.
    pub fn tally<'t>(&'t self, table: &'t Table, class: Class) -> Tally<'t> {
        Tally { table, counts: self.counts[class as usize][..].into() }
    }

    /// The rows of one cell.
    pub fn rows(&self, class: Class) -> &[Row] {
        &self.rows[class as usize]
    }
}

impl Run {
    pub fn mode(&self, name: Text) -> Option<&ModeRecords> {
        self.modes.iter().find(|records| records.mode.name == name)
    }

    pub fn mode_of_kind(&self, kind: ModeKind) -> Option<&ModeRecords> {
        self.modes.iter().find(|records| records.mode.kind == kind)
    }

    pub fn records(&self) -> usize {
        self.modes.iter().map(|records| records.rows(Class::All).len()).sum()
    }

    /// Each mode's outcomes, of every class.
    pub fn tallies<'t>(&'t self, table: &'t Table) -> impl Iterator<Item = Tally<'t>> {
        self.modes.iter().map(|records| records.tally(table, Class::All))
    }

    /// Every row, mode after mode.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.modes.iter().flat_map(|records| records.rows(Class::All).iter().copied())
    }
}
