//! A run, and its records by mode and class.

use super::{Class, Environment, Mode, ModeKind, Phase, Row, Text};

/// The records of one sitting, in one environment and phase.
#[derive(Debug)]
pub struct Run {
    pub name: Text,
    pub environment: Environment,
    pub phase: Option<Phase>,
    pub simulated: bool,
    /// There was no case list, so the harness's `category` gave the classes.
    pub classed_by_category: bool,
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
    pub(crate) rows: [Vec<Row>; 4],
}

impl ModeRecords {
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

    /// Every row, mode after mode.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.modes.iter().flat_map(|records| records.rows(Class::All).iter().copied())
    }
}
