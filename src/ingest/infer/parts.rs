//! What each part of the files' paths is, once it is known not to be the mode.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::labels::Known;
use super::levels::{FAR_APART, Levels};
use super::long::Long;
use super::paths::Part;
use crate::ingest::names::{Hint, Name};
use crate::study::{Batch, LabelId, LabelKind, MeasureId, Role, Row};

/// A folder is a run by itself, and needs no label to be one.
fn as_run(part: &Part) -> Role {
    if part.is_of_folder { Role::Ignored } else { Role::Run }
}

/// Numbers from 1 up count runs, if something else tells the files apart and the times do not depend on them.
pub(super) fn count_runs<'l>(parts: &mut [Part], heights: &[usize], logs: &dyn Fn() -> &'l [f64]) {
    for place in 0..parts.len() {
        let levels = |part: &Part| Levels::of_tables(part.values.iter(), heights);
        let part = &parts[place];
        let is_harmless = || {
            let others = parts.iter().filter(|other| other.role.is_none() && other.name != part.name);
            let cells = others.map(levels).reduce(|all, own| all.crossed(&own));
            cells.is_some_and(|cells| levels(part).spread(logs(), &cells) < FAR_APART)
        };
        let is_named = part.name == "r" || Name::whole(&part.name).is(Hint::Repeat);
        if part.role.is_none() && part.counts_up() && (is_named || (part.is_unnamed() && is_harmless())) {
            (parts[place].role, parts[place].reason) = (Some(as_run(part)), "it counts from 1 up, as runs do");
        }
    }
}

fn is_setting(part: &Part) -> bool {
    Name::whole(&part.name).is(Hint::Setting) || (part.is_number && !part.counts_up() && !part.is_unnamed())
}

/// Whether each of its values has a word of these hints, as `cold` and `warm` do.
fn is_named_by(part: &Part, hints: &[Hint]) -> bool {
    part.values.iter().all(|value| hints.iter().any(|hint| Name::whole(value).has(*hint)))
}

/// Numbered files are more often runs, so they must lie further apart.
fn sets_apart(part: &Part, levels: &Levels, logs: &[f64], cells: &Levels) -> bool {
    levels.spread(logs, cells) >= if part.is_number { 2.0 } else { FAR_APART }
}

/// The logarithm of each answered record's time, and NaN for the others.
pub(super) fn log_times(batches: &[&Batch]) -> Vec<f64> {
    let log = |batch: &Batch, row: Row| {
        batch.value(MeasureId::ELAPSED, row).filter(|_| batch.status(row).is_answered()).map_or(f64::NAN, f64::ln)
    };
    batches.iter().flat_map(|batch| (0..batch.len() as Row).map(|row| log(batch, row))).collect()
}

/// A tool's files are runs. A part of their paths is a label of work too if it names kinds of work, or if it sets the
/// times of like records far apart and is a setting or all that varies. Where each file compares modes, a slow one is
/// only a slow run.
pub fn find_work_of_tools(parts: &mut [Part], batches: &[&Batch]) {
    // Two files are a before and an after.
    let may_be_sweep = batches.len() > 2;
    if !may_be_sweep && !parts.iter().any(is_setting) {
        return;
    }
    let (heights, logs) = (Vec::from_iter(batches.iter().map(|batch| batch.len())), log_times(batches));
    let kinds = batches.iter().flat_map(|batch| {
        let is_work =
            |id: &LabelId| [LabelId::MODE, LabelId::CASE].contains(id) || batch.kind(*id) == LabelKind::Setting;
        let labels = Vec::from_iter(batch.label_ids().filter(is_work));
        (0..batch.len() as Row).map(move |row| {
            let values = labels.iter().filter_map(|label| batch.label(*label, row));
            values.map(|value| FixedState::default().hash_one(batch.texts.get(value))).fold(0, u64::wrapping_add)
        })
    });
    let mut cells = Levels::by(kinds);
    let is_sweep = may_be_sweep && cells.count() == 1;
    for part in parts {
        let levels = Levels::of_tables(part.values.iter(), &heights);
        let names_work = may_be_sweep && is_named_by(part, &[Hint::Work]);
        if names_work || ((is_setting(part) || is_sweep) && sets_apart(part, &levels, &logs, &cells)) {
            (part.role, cells) = (Some(Role::Work), cells.crossed(&levels));
        }
    }
}

pub(super) fn settle_part(part: &mut Part, (long, sides): (&Long, &[usize]), known: &mut Known, files_are_runs: bool) {
    let levels = Levels::of_tables(part.values.iter(), &long.heights);
    let (by_table, times) = (Levels::by(part.values.iter()), long.subjects());
    let tells_time = times.count() > 1 && by_table.determines(&times);
    let tells_side = sides.iter().any(|side| *side > 0) && by_table.determines(&Levels::by(sides.iter()));
    let (role, reason) = match part.role {
        Some(role) => (role, part.reason),
        None if tells_side => (Role::Ignored, "it only tells the two sides apart"),
        // An article may know them by it. One with a name of its own may be a column's too.
        None if known.cells.determines(&levels) => {
            (if part.is_unnamed() { Role::Detail } else { Role::Ignored }, "other labels already say it")
        }
        None if is_setting(part) => (Role::Work, "it is a setting in the files' names"),
        None if files_are_runs && !known.is_shared(&levels) => (Role::Ignored, "each file is a run"),
        None if files_are_runs && tells_time => (Role::Work, "the files time different things"),
        None if files_are_runs && is_named_by(part, &[Hint::Work, Hint::Side]) => {
            (Role::Work, "it names kinds of work")
        }
        None if files_are_runs && sets_apart(part, &levels, (known.logs)(), &known.cells) => {
            (Role::Work, "the times depend on it")
        }
        None if files_are_runs => (Role::Ignored, "each file is a run"),
        None if known.modes.count() == 1 || levels.shared_by(&known.modes) > 0 => {
            (Role::Work, "the modes have its values in common")
        }
        None => (as_run(part), "it only tells a mode's files apart"),
    };
    if role == Role::Work {
        known.add(&levels);
    }
    (part.role, part.reason) = (Some(role), reason);
}
