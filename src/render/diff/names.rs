//! What the rows of a diff are called.

use crate::analysis::{Diff, DiffRow};
use crate::phrase::list_if_any;
use crate::render::view::View;

pub(super) const MOST_NAMED: usize = 5;

pub(super) fn row_name(view: &View, row: &DiffRow) -> String {
    let [before, after] = row.modes.map(|mode| view.study.shown(mode));
    let mode = if row.modes[0] == row.modes[1] { before.to_owned() } else { format!("{before} → {after}") };
    // Where modes have different labels, a missing value says nothing.
    let values = Vec::from_iter(row.group.iter().filter(|it| it.value.is_some()).cloned());
    if values.is_empty() { mode } else { format!("{mode} ({})", view.group_name(&values)) }
}

pub(super) fn has_several_figures(diff: &Diff) -> bool {
    diff.rows.iter().any(|row| (row.measure, row.statistic) != (diff.rows[0].measure, diff.rows[0].statistic))
}

/// For a sentence: with its figure, where the rows are not all of one.
pub(super) fn full_name(view: &View, diff: &Diff, row: &DiffRow) -> String {
    match has_several_figures(diff) {
        true => format!("{}'s {}", row_name(view, row), view.figure_title(row.measure, row.statistic)),
        false => row_name(view, row),
    }
}

/// The rows that are meant, if there are any.
pub(super) fn named(view: &View, diff: &Diff, is_meant: impl Fn(&DiffRow) -> bool) -> Option<String> {
    list_if_any(diff.rows.iter().filter(|row| is_meant(row)).map(|row| full_name(view, diff, row)), MOST_NAMED)
}
