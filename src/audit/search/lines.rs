//! Which numbers probably share a statistic, or their records.

use std::hash::{BuildHasher, Hash};

use super::pooling::Line;
use crate::audit::number::{AXES, COLUMN, Number, ROW};

pub fn key(of: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(of)
}

fn line(chance: f64, of: impl Hash) -> Line {
    Line { key: key(of), chance }
}

/// Those with the same `words`: in a column, in a row, in the whole block, or under the same heading in another table.
fn with_the_same(it: &Number, words: impl Hash + Copy, is_told: bool) -> Vec<Line> {
    let block = it.block;
    let Some(cell) = &it.cell else {
        return vec![line(0.9, (block, it.at[COLUMN], words)), line(0.3, (block, words))];
    };
    let is_of_column = !cell.is_under_records || it.unknown[ROW].is_empty();
    let is_of_row = is_told || it.unknown[COLUMN].is_empty() || cell.is_under_records;
    vec![
        line(if is_of_column { 0.97 } else { 0.5 }, (block, it.at[COLUMN], words, is_of_column)),
        line(if is_of_row { 0.9 } else { 0.2 }, (block, it.at[ROW], words, is_of_row)),
        line(0.3, (block, words)),
        line(0.5, (&it.unknown[COLUMN], &it.wording.wider, words)),
    ]
}

pub fn of_statistic(it: &Number) -> Vec<Line> {
    let own = &it.wording.own;
    with_the_same(it, (&own.statistics, own.counts_records, it.wording.shape, it.position), !own.statistics.is_empty())
}

pub fn of_measure(it: &Number) -> Vec<Line> {
    let (own, alike) = (&it.wording.own, &it.wording.alike);
    let words = (&own.measures, &own.topics, own.counts_records, alike, it.unit.kind, it.position);
    with_the_same(it, words, own.names_a_measure())
}

pub fn of_arithmetic(it: &Number) -> Vec<Line> {
    with_the_same(it, (&it.wording.own, it.wording.shape, it.unit.kind, it.position), !it.wording.own.is_empty())
}

/// Tells whether a cell's whole row or column is that one number, as a setting's is.
pub fn constant(numbers: &[Number]) -> impl Fn(&Number, usize) -> bool + use<> {
    let line = |it: &Number, axis: usize| (it.block, axis, it.at[axis], it.position);
    let mut lines = foldhash::HashMap::<_, (usize, Option<f64>)>::default();
    for (it, axis) in numbers.iter().filter(|it| it.cell.is_some()).flat_map(|it| AXES.map(|axis| (it, axis))) {
        let (count, only) = lines.entry(line(it, axis)).or_insert((0, Some(it.digits.number)));
        (*count, *only) = (*count + 1, only.filter(|only| *only == it.digits.number));
    }
    move |it, axis| matches!(lines.get(&line(it, axis)), Some((3.., Some(_))))
}

/// For what the caption and the headings mean.
pub fn of_context(it: &Number) -> Vec<Line> {
    vec![line(0.99, it.block), line(0.9, it.context.section), line(0.99, (it.block, it.at[ROW]))]
}

/// For what its own names mean. An unknown name means the same wherever it stands.
pub fn of_names(it: &Number) -> Vec<Line> {
    let (block, place) = (it.block, it.numeral.range.start);
    let named =
        |axis: usize| (axis, &it.unknown[axis], (it.cell.is_none() || it.unknown[axis].is_empty()).then_some(place));
    vec![
        line(0.97, (block, it.at[ROW])),
        line(0.5, (block, it.at[COLUMN], it.position)),
        line(0.9, named(ROW)),
        line(0.3, named(COLUMN)),
        line(0.3, block),
    ]
}
