//! Finds the tables that may hold no records of time: summaries, and other quantities in the same columns.

use indexmap::IndexMap;

use super::kinds::{Found, tables, time_of};
use super::open::NAMED_SUMMARY;
use super::read::Yield;
use crate::ingest::files::File;
use crate::ingest::infer;
use crate::ingest::names::{Hint, Name, TimeName};
use crate::ingest::recipe::Worked;
use crate::ingest::unfold::{Table, View};
use crate::stats::MIN_RECORDS;

/// Gives a weakness to each table that may hold no records of time at all.
pub(super) fn mark_weak(yields: &mut [Yield]) {
    trust_size_over_name(yields);
    let reasons = summaries(&tables(yields));
    for (worked, reason) in yields.iter_mut().flat_map(|given| given.tables.iter_mut().flatten()).zip(reasons) {
        worked.weakness = worked.weakness.take().or(reason);
    }
}

/// `std` may be a mode. A summary has fewer rows than a table of records with its columns.
fn trust_size_over_name(yields: &mut [Yield]) {
    let is_so_named = |worked: &Worked| worked.weakness.as_deref() == Some(NAMED_SUMMARY);
    let found = tables(yields);
    let named = found.iter().filter(|(_, it)| is_so_named(it));
    let mut shortest = foldhash::HashMap::from_iter(named.map(|(_, it)| (it.header.clone(), usize::MAX)));
    for (_, sure) in found.iter().filter(|(_, it)| it.weakness.is_none()) {
        if let Some(rows) = shortest.get_mut(&sure.header) {
            *rows = sure.table.height().min(*rows);
        }
    }
    for worked in yields.iter_mut().flat_map(|given| given.tables.iter_mut().flatten()) {
        if is_so_named(worked) && worked.table.height() >= MIN_RECORDS.max(shortest[&worked.header] / 2) {
            worked.weakness = None;
        }
    }
}

/// A table of means may have any name, but has other columns than its records. A few tables of each shape are tried for those.
fn summaries(tables: &[Found]) -> Vec<Option<String>> {
    fn timed(worked: &Worked) -> Option<(&Table, View<'_>)> {
        Some((&worked.table, worked.table.view(worked.table.find(&worked.time.as_ref()?.column)?)))
    }
    const MOST_SHAPES: usize = 8;
    const MOST_OF_A_SHAPE: usize = 3;
    let mut shapes = IndexMap::<_, Vec<_>>::new();
    tables.iter().for_each(|found| shapes.entry(Vec::from_iter(found.1.table.names())).or_default().push(found));
    let source_of = |own: &Worked| {
        let is_it = |other: &Worked| {
            !own.table.names().eq(other.table.names())
                && timed(own).zip(timed(other)).is_some_and(|(own, other)| infer::is_summary_of(own, other))
        };
        let (file, _) = shapes
            .values()
            .take(MOST_SHAPES)
            .flat_map(|it| it.iter().take(MOST_OF_A_SHAPE))
            .find(|(_, other)| is_it(other))?;
        Some(format!("its times sum up those of {}", file.relative))
    };
    tables.iter().map(|(_, it)| it.weakness.is_none().then(|| source_of(it)).flatten()).collect()
}

pub(super) fn names_time(file: &File) -> bool {
    Name::whole(&file.stem).words.iter().any(|it| Hint::Duration.fits_loosely(it))
}

/// Where the columns are named after the modes, or not at all, only a file's name says what its numbers are.
pub(super) fn other_quantities(tables: &[Found]) -> Vec<Option<String>> {
    const MOST_TIMED: usize = 32;
    let is_unnamed = |it: &Worked| time_of(it).is_some_and(|time| TimeName::of(&time).is_none());
    let timed = Vec::from_iter(tables.iter().filter(|(file, it)| is_unnamed(it) && names_time(file)).take(MOST_TIMED));
    let names_another = |(file, worked): &Found, of_times: &File| {
        // `run3` and `rerun` name no other quantity.
        let name = Name::whole(file.stem.trim_end_matches(|it: char| it.is_ascii_digit()));
        // Without columns for them, files are the modes: `oak_memory` is no mode beside `oak_times`, but `in_memory` may be.
        let swaps_quantity = || {
            let [own, theirs] = [file, of_times].map(|it| Name::whole(&it.stem).words);
            let is_swapped = |own: &str, theirs: &str| Hint::Cost.fits(own) && Hint::Duration.fits(theirs);
            own.len() == theirs.len() && own.iter().zip(&theirs).all(|(a, b)| a == b || is_swapped(a, b))
        };
        !names_time(file) && !name.has(Hint::Repeat) && (worked.recipe.stack.is_some() || swaps_quantity())
    };
    let reason = |found @ (file, worked): &Found| {
        let is_open = worked.recipe.files.is_empty() && !file.named;
        let (timed, _) = timed
            .iter()
            .find(|(of_times, it)| is_open && it.header == worked.header && names_another(found, of_times))?;
        Some(format!("its name does not say that it holds times, as {} does", timed.relative))
    };
    tables.iter().map(reason).collect()
}
