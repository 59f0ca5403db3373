//! A run, and its records by mode and class.

use std::sync::Arc;

use super::status::Status;
use super::table::RecordTable;
use super::texts::Text;
use super::words::{Backing, Class, Row};

/// A run's place in `Study::runs`.
pub type RunId = usize;

/// The records of one sitting, in one environment and phase.
#[derive(Debug)]
pub struct Run {
    pub name: Text,
    pub environment: Option<Text>,
    pub phase: Option<Text>,
    pub simulated: bool,
    /// Which of the sets of paths it came from, where several were read apart.
    pub side: usize,
    /// In the order of `Study::modes`. The study fills these in.
    pub modes: Vec<ModeRecords>,
}

/// One mode's records in one run. Every list of rows is in time order.
#[derive(Debug)]
pub struct ModeRecords {
    pub mode: Text,
    /// The mode cross-checks its answers, so one that it left uncompared is unverified.
    pub verifies: bool,
    /// Normal records that stay out of the normal class, because it has live ones.
    pub fixtures_left_out: usize,
    all: Arc<[Row]>,
    /// `None` where every record is in the normal class.
    by_class: Option<[Arc<[Row]>; 3]>,
}

impl ModeRecords {
    /// From the rows of each class, in the order of their files.
    pub(super) fn new(mode: Text, mut by_class: [Vec<Row>; 3], table: &RecordTable) -> Self {
        let mut all = by_class.concat();
        all.sort();
        table.sort_by_time(&mut all);
        let verifies = table.has_status(&all, |it| it.checks.are_due || it.checks.compared() > 0);
        let normal = &mut by_class[Class::Normal as usize];
        let recorded = normal.len();
        if table.has_status(normal, Status::is_fixture) && table.has_status(normal, |it| it.backing == Backing::Live) {
            normal.retain(|row| !table.status(*row).is_fixture());
        }
        let fixtures_left_out = recorded - normal.len();
        let mut by_class = (normal.len() < all.len()).then_some(by_class);
        by_class.iter_mut().flatten().for_each(|rows| table.sort_by_time(rows));
        Self { mode, verifies, fixtures_left_out, all: all.into(), by_class: by_class.map(|it| it.map(Arc::from)) }
    }

    /// Whether any record stays out of the normal class.
    pub fn has_classes(&self) -> bool {
        self.by_class.is_some()
    }

    fn of_class(&self, class: Class) -> Option<&Arc<[Row]>> {
        match (&self.by_class, class) {
            (_, Class::All) | (None, Class::Normal) => Some(&self.all),
            (by_class, _) => Some(&by_class.as_ref()?[class as usize]),
        }
    }

    pub fn rows(&self, class: Class) -> &[Row] {
        self.of_class(class).map_or(&[], |rows| rows)
    }

    /// As [`Self::rows`], to be kept.
    pub fn shared_rows(&self, class: Class) -> Arc<[Row]> {
        self.of_class(class).cloned().unwrap_or_default()
    }
}

impl Run {
    pub fn new(name: Text) -> Self {
        Self { name, environment: None, phase: None, simulated: false, side: 0, modes: Vec::new() }
    }

    pub fn records(&self) -> usize {
        self.modes.iter().map(|records| records.all.len()).sum()
    }

    /// Every row, mode after mode.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.modes.iter().flat_map(|records| records.all.iter().copied())
    }
}
