//! Finds a sweep that each mode ran at sizes of its own, as when a slow sort is only tried on short lists.

use std::cell::LazyCell;

use super::labels::are_few;
use super::levels::{FAR_APART, Levels};
use super::long::{Long, LongColumn};
use crate::ingest::names::{Hint, NameMeaning, meaning_of};
use crate::study::Role;

/// The places of the columns that say what work was done, and of which no two modes have a value in common.
pub(super) fn unshared<'l>(long: &Long, modes: &Levels, logs: &dyn Fn() -> &'l [f64]) -> Vec<usize> {
    let cells = LazyCell::new(|| other_cells(long, modes));
    let is_sweep = |column: &LongColumn| {
        // A setting such as `threads` says how the work was done, and a mode may well have its own.
        let names_size = column.hints.is(Hint::Task) || column.hints.words == ["n"];
        let is_open = column.used.role.is_none_or(|role| matches!(role, Role::Work | Role::Group))
            && (names_size || meaning_of(column.name) == NameMeaning::Unknown);
        let levels = (is_open && modes.count() > 1 && column.is_whole()).then(|| column.levels()).flatten();
        levels.is_some_and(|levels| {
            let is_tried_in_order = names_size && column.count(|it| it.falls) < modes.count();
            levels.determines(modes)
                && !column.has_no_gaps(levels)
                && (are_few(levels) || is_tried_in_order)
                && is_swept_by_each(column, levels, modes, logs())
                && !cells.determines(levels)
        })
    };
    let is_unshared = |column: &LongColumn| is_sweep(column) || is_amount_of_each(column, long, modes, logs);
    (0..long.columns.len()).filter(|place| is_unshared(&long.columns[*place])).collect()
}

/// Whether each mode was given one round amount of work, and those that were given more took longer.
fn is_amount_of_each<'l>(column: &LongColumn, long: &Long, modes: &Levels, logs: &dyn Fn() -> &'l [f64]) -> bool {
    const FEWEST: f64 = 100.0;
    // `batch_rows` and `max_items` say how the work was done.
    let is_amount =
        column.hints.is_number_of(Hint::Amount) || matches!(&column.hints.words[..], [only] if Hint::Amount.fits(only));
    let is_time_of_one = |it: &LongColumn| {
        it.used.role == Some(Role::Time)
            && (it.hints.has_word("per") || it.name.contains('/') || it.hints.has(Hint::Summary))
    };
    let counts_loops = ["iterations", "iters", "loops", "reps"].contains(&column.hints.last())
        && (column.hints.words.len() == 1 || ["n", "num"].contains(&&*column.hints.words[0]))
        && !long.columns.iter().any(is_time_of_one);
    // A solver's own count has two round digits one time in ten.
    let digits = if counts_loops { 1.0 } else { 2.0 };
    let levels = ((is_amount || counts_loops) && column.used.role.is_none() && column.is_whole())
        .then(|| column.levels())
        .flatten();
    levels.filter(|it| it.count() > 1 && modes.determines(it)).is_some_and(|levels| {
        let amounts = column.all_values().iter().map(|it| it.number().unwrap_or_default());
        let mut each = Vec::from_iter(amounts.zip(levels.means(logs())).zip(&levels.counts));
        each.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let is_round = |it: f64| it.log2().fract() == 0.0 || it % 10_f64.powf(it.log10().floor() + 1.0 - digits) == 0.0;
        // It may also say how many records the mode has.
        each.iter()
            .all(|((amount, _), records)| *amount >= FEWEST && is_round(*amount) && *amount > 2.0 * **records as f64)
            && each[0].0.1 < each[each.len() - 1].0.1
    })
}

/// Whether every mode has each of its values equally often, and takes far longer at the greatest than at the least.
fn is_swept_by_each(column: &LongColumn, levels: &Levels, modes: &Levels, logs: &[f64]) -> bool {
    let (mean_logs, mut by_mode) = (levels.means(logs), vec![Vec::new(); modes.count()]);
    for (level, mode) in levels.sole(modes).into_iter().enumerate() {
        by_mode[mode.unwrap_or_default() as usize].push(level);
    }
    by_mode.into_iter().all(|mut own| {
        own.sort_by_key(|level| column.all_values()[*level].number().map(|size| size as i64));
        let is_even = own.iter().all(|level| levels.counts[*level] == levels.counts[own[0]]);
        is_even && matches!(own[..], [least, .., most] if mean_logs[most] - mean_logs[least] >= FAR_APART.ln())
    })
}

/// By the mode, the file, the kinds that text names, and all that the modes have in common.
/// What follows from these is a result, and no setting.
fn other_cells(long: &Long, modes: &Levels) -> Levels {
    let is_label = |it: &&LongColumn| {
        it.used.role != Some(Role::Time)
            && !matches!(meaning_of(it.name), NameMeaning::Measure(_) | NameMeaning::Time(..))
    };
    let labels = long.columns.iter().filter(is_label).filter_map(|column| {
        column.levels().filter(|it| it.is_mostly_shared_by(modes) || (!column.is_numeric() && are_few(it)))
    });
    labels.fold(Levels::of_tables(0..long.heights.len(), &long.heights).crossed(modes), |all, it| all.crossed(it))
}
