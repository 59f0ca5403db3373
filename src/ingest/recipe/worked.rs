//! A table on its way to records: reshaped, with its time, and with what is known so far of each column.

use super::builtin::Builtin;
use super::time::Time;
use crate::ingest::unfold::{Table, View};
use crate::study::{Config, LabelKind, Recipe, Role};

/// What becomes of a column.
#[derive(Debug, Clone, Copy, Default)]
pub struct Use {
    pub role: Option<Role>,
    /// Why it has that role, as `report init` says it.
    pub reason: &'static str,
    /// It stays a label under its own name too.
    pub also: Option<LabelKind>,
    /// All its numbers are whole, though a data frame may have written `8.0`.
    pub is_whole: bool,
    /// It says yes or no.
    pub is_flag: bool,
    /// Its values hold the name of their mode, which is taken out so that the modes share them.
    pub names_mode: bool,
    /// Whether it has a value at all is a label of work.
    pub marks_presence: bool,
    /// Another column gives its unit, which differs among the records of the same work.
    pub has_mixed_units: bool,
}

impl Use {
    pub fn of(role: Role, reason: &'static str) -> Self {
        Self { role: Some(role), reason, ..Self::default() }
    }
}

pub struct Worked {
    pub table: Table,
    /// Its columns as its file has them.
    pub header: Vec<String>,
    /// What stands between its cells, if it is text.
    pub separator: Option<u8>,
    /// For each of the table's columns.
    pub uses: Vec<Use>,
    pub time: Option<Time>,
    /// As it was followed, with the shape that was inferred.
    pub recipe: Recipe,
    pub builtin: Option<&'static Builtin>,
    /// Why it is no table of records, if a surer one lies beside it.
    pub weakness: Option<String>,
    /// The key of its rows in a document, if they lie inside other rows that have a time too.
    pub inner_key: Option<String>,
}

impl Worked {
    pub fn with_role(&self, is_it: impl Fn(Role) -> bool) -> impl Iterator<Item = (View<'_>, Role)> {
        self.table
            .views()
            .zip(&self.uses)
            .filter_map(move |(view, it)| Some((view, it.role.filter(|role| is_it(*role))?)))
    }

    /// Frees the columns that give only the time or the status.
    pub fn clear_judged(&mut self, config: &Config) {
        // Of several signs of failure, some may be offered as conditions.
        let has_one_sign = self.with_role(Role::tells_failure).count() == 1;
        for (column, it) in self.table.columns.iter_mut().zip(&self.uses) {
            let is_sign = matches!(it.role, Some(Role::Success | Role::Failed | Role::Error));
            let is_judged = it.role == Some(Role::Time) || (is_sign && has_one_sign);
            if is_judged && !config.names_label(&column.name) {
                column.clear();
            }
        }
    }

    pub fn first_as(&self, role: Role) -> Option<View<'_>> {
        self.with_role(|own| own == role).next().map(|(view, _)| view)
    }
}
