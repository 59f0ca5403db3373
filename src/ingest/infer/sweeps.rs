//! Finds a sweep that each mode ran at values of its own, as when a slow sort is only tried on short lists.

use super::labels::are_few;
use super::levels::{FAR_APART, Levels};
use super::long::{Long, LongColumn};
use crate::ingest::names::{Hint, NameMeaning, meaning_of};
use crate::study::Role;

/// The places of the columns that say what work was done, and of which no two modes have a value in common.
pub(super) fn unshared<'l>(long: &Long, modes: &Levels, logs: &dyn Fn() -> &'l [f64]) -> Vec<usize> {
    let is_sweep = |column: &LongColumn| {
        let is_open = match column.used.role {
            Some(role) => matches!(role, Role::Work | Role::Group),
            None => column.hints.is(Hint::Setting) || meaning_of(column.name) == NameMeaning::Unknown,
        };
        let levels = (is_open && modes.count() > 1 && column.is_whole()).then(|| column.levels()).flatten();
        levels.is_some_and(|levels| {
            levels.count() > modes.count()
                && levels.determines(modes)
                && !counts_up(column, levels)
                && was_set(column, levels, modes, logs)
                && !other_cells(long, modes).determines(levels)
        })
    };
    (0..long.columns.len()).filter(|place| is_sweep(&long.columns[*place])).collect()
}

/// As the number of a row or of a process does.
fn counts_up(column: &LongColumn, levels: &Levels) -> bool {
    column.range().1 - column.range().0 < levels.count() as f64
}

/// Its values come equally often in each mode, and set the times far apart. Without repeats, only its name can tell.
fn was_set<'l>(column: &LongColumn, levels: &Levels, modes: &Levels, logs: &dyn Fn() -> &'l [f64]) -> bool {
    let rows_and_mode = levels.counts.iter().zip(levels.sole(modes));
    let is_even = foldhash::HashSet::from_iter(rows_and_mode).len() == modes.count();
    let sets_time = || are_few(levels) && levels.explains(logs(), modes) && levels.spread(logs(), modes) >= FAR_APART;
    is_even && (column.hints.is(Hint::Setting) || sets_time())
}

/// By the mode, the file, the kinds that text names, and all that the modes have in common.
/// What follows from these is a result, and no setting.
fn other_cells(long: &Long, modes: &Levels) -> Levels {
    let is_label = |it: &&LongColumn| {
        it.used.role != Some(Role::Time)
            && !matches!(meaning_of(it.name), NameMeaning::Measure(_) | NameMeaning::Time(..))
    };
    let labels = long.columns.iter().filter(is_label).filter_map(|column| {
        let is_shared = |it: &Levels| 2 * it.rows_shared_by(modes) > it.codes.len();
        column.levels().filter(|it| is_shared(it) || (!column.is_numeric() && are_few(it)))
    });
    labels.fold(Levels::of_tables(0..long.heights.len(), &long.heights).crossed(modes), |all, it| all.crossed(it))
}
