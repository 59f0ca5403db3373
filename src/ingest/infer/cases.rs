//! Which column names a row's piece of work, so that its repeats do not count as independent, and which its run.

use super::levels::Levels;
use super::long::{Long, LongColumn};
use crate::ingest::names::{Hint, Name};
use crate::ingest::recipe::Use;
use crate::ingest::unfold::Origin;
use crate::stats::MIN_CASES;
use crate::study::{LabelKind, Role};

/// With fewer rows of a mode to each number, the numbers count repeats.
const ROWS_A_RUN: usize = 5;

/// How a column's name says that it may be the case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WorkName {
    /// Such as `task_id`.
    Id,
    /// Such as `prompt` or `test_name`.
    Piece,
    /// Such as `id`, which may only count the rows.
    Bare,
}

pub(super) fn work_name(name: &Name) -> Option<WorkName> {
    let is_id = |word: &str| Hint::Naming.fits(word) && Hint::Identity.fits(word) && word != "text";
    match Vec::from_iter(name.words.iter().map(String::as_str))[..] {
        ["case", "name"] | ["test", "case"] | ["sample", "id"] | ["qid"] => Some(WorkName::Id),
        [piece, id] if Hint::Piece.fits(piece) && is_id(id) => Some(WorkName::Id),
        [piece, naming] if Hint::Piece.fits(piece) && Hint::Naming.fits(naming) => Some(WorkName::Piece),
        [piece] | ["user" | "input", piece] if Hint::Piece.fits(piece) => Some(WorkName::Piece),
        [id] | ["sample", id] if is_id(id) => Some(WorkName::Bare),
        // As in `taskid`.
        [squashed] => squashed.strip_suffix("id").filter(|piece| Hint::Piece.fits(piece)).map(|_| WorkName::Id),
        _ => None,
    }
}

/// Values that never come again in another mode would leave the modes no case to be compared on.
pub(super) fn take_case(long: &mut Long, modes: &Levels, has_other_work: bool) {
    let rank = |(place, column): (usize, &LongColumn)| {
        let name = work_name(&column.hints).filter(|_| column.used.role.is_none() && column.filled() > 0)?;
        let levels = column.levels().cloned().or_else(|| Some(column.levels_up_to(usize::MAX)?.0))?;
        let (count, shared) = (levels.count(), levels.shared_by(modes));
        let repeats = count < levels.codes.len() && levels.crossed(modes).count() < levels.codes.len();
        let counts_rows = name == WorkName::Bare && !repeats;
        let pairs = match name {
            WorkName::Id => shared > 0 || repeats,
            _ if count < 2 || modes.determines(&levels) => false,
            // A row is left out if the other mode lacks its number, in the whole or in its group.
            _ if counts_rows => shared == count && !has_other_work,
            _ => 2 * shared >= count || (repeats && modes.count() == 1),
        };
        // Of columns with many values the coarsest is the case, since all the rows of one value are akin.
        let fineness = if count < MIN_CASES { usize::MAX - count } else { count };
        pairs.then_some((name != WorkName::Id, counts_rows, fineness, place))
    };
    let has_case = |table: usize| {
        long.columns.iter().any(|it| it.used.role == Some(Role::Case) && it.pieces.iter().any(|own| own.0 == table))
    };
    let open = long.columns.iter().enumerate().filter(|(_, column)| !has_case(column.pieces[0].0));
    if let Some((.., place)) = open.filter_map(rank).min() {
        long.columns[place].used = Use::of(Role::Case, "it names a piece of work, and its values come again");
    }
}

/// A few prompts are no sample of the work but kinds of it, whose mix can decide a comparison.
pub(super) fn kind_of_case(column: &LongColumn) -> LabelKind {
    let are_kinds =
        work_name(&column.hints) == Some(WorkName::Piece) && column.levels().is_some_and(|it| it.count() < MIN_CASES);
    if are_kinds { LabelKind::Work } else { LabelKind::Detail }
}

/// A column of numbers counts repeats, unless they are dates or each has many rows.
pub(super) fn take_run(long: &mut Long, modes: &Levels) {
    // A run has one phase, so an id with a row for each of many phases would make a run of every row.
    let parts = std::cell::LazyCell::new(|| {
        let phases = long.columns.iter().filter(|it| it.used.role == Some(Role::Phase)).filter_map(LongColumn::levels);
        phases.fold(Levels::of_tables(0..long.heights.len(), &long.heights).crossed(modes), |all, it| all.crossed(it))
    });
    let is_run = |column: &LongColumn| {
        let is_own = column.hints.words == ["run"];
        let is_named = Hint::Run.fits(column.hints.subject())
            && column.hints.words.len() <= 2
            && (column.hints.words[0] != "runs" || column.origin == Origin::Above);
        if column.used.role.is_some() || !is_named || !Hint::Run.fits(&column.hints.words[0]) || column.filled() == 0 {
            return false;
        }
        let has_many_rows =
            |levels: &Levels| levels.count() > 1 && levels.crossed(&parts).count() * ROWS_A_RUN <= levels.codes.len();
        let are_counts = column.count(|it| it.numbers) == column.filled() && column.range().1 < 1e7;
        (is_own && !are_counts)
            || ((is_own || column.filled() == modes.codes.len()) && column.levels().is_some_and(has_many_rows))
    };
    if long.columns.iter().all(|column| column.used.role != Some(Role::Run))
        && let Some(column) = long.columns.iter().position(is_run)
    {
        long.columns[column].used = Use::of(Role::Run, "its name says so, and it does more than count repeats");
    }
}
