//! `--lines`: the lines of a log that match a pattern become rows.

use rayon::prelude::*;

use super::pattern::Pattern;
use crate::Result;
use crate::ingest::fields::{NumberStyle, Value};
use crate::ingest::names::{TimeName, unit_named, verdict_in};
use crate::ingest::reader::Source;
use crate::ingest::unfold::{Origin, Rows, Table};
use crate::study::DecimalMark;

/// So many lines are matched at once, on every core.
const BLOCK: usize = 1 << 14;

/// A log without its colours.
pub fn log_text(bytes: &[u8]) -> String {
    anstream::adapter::strip_str(&String::from_utf8_lossy(bytes)).to_string()
}

/// With their numbers. A progress bar writes over its own line, and each of its states counts as one with that number.
pub fn log_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines()).flat_map(|(number, line)| line.split('\r').map(move |part| (number, part.trim())))
}

fn is_elapsed(name: &str) -> bool {
    name == "elapsed" || name.strip_prefix("elapsed_").and_then(unit_named).is_some()
}

/// A record has a number, or a word for failure in the place of its time. A header has neither.
///
/// A pattern of nothing but holes matches prose too, so there the number must be the time.
fn is_record(pattern: &Pattern, values: &[&str]) -> bool {
    let is_loose =
        pattern.literals.iter().all(|it| it.trim().is_empty()) && pattern.names.iter().any(|it| is_elapsed(it));
    pattern.names.iter().zip(values).filter(|(name, _)| !is_loose || is_elapsed(name)).any(|(name, value)| {
        value.split_whitespace().any(|it| it.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric))
            || (verdict_in(value) == Some(false) && TimeName::of(name).is_some())
    })
}

/// The place of the first pattern of a record. Those are the last one, or all at the end that have an `{elapsed}`.
pub fn first_of_records(patterns: &[Pattern]) -> usize {
    let is_timed = |it: &&Pattern| it.names.iter().any(|name| is_elapsed(name));
    patterns.len().saturating_sub(patterns.iter().rev().take_while(is_timed).count().max(1))
}

/// What the pattern of a heading finds holds until it, or one before it, matches again.
pub fn unfold_log(source: &mut Source, patterns: &[Pattern]) -> Result<Table> {
    let (bytes, mut rows, mut others) = (source.text()?, Rows::default(), Vec::new());
    let (text, mut held) = (log_text(&bytes), vec![Vec::new(); patterns.len()]);
    let first = first_of_records(patterns);
    let style = |cell: &str| match source.context.config.decimal_mark {
        Some(DecimalMark::Comma) => NumberStyle::Comma,
        None if cell.contains(',') => NumberStyle::Undecided,
        _ => NumberStyle::Point,
    };
    let matched = |(number, line)| {
        let values = |(place, pattern): (usize, &Pattern)| {
            Some((place, pattern.values(line).filter(|it| place < first || is_record(pattern, it))?))
        };
        (number, line, patterns.iter().enumerate().rev().find_map(values))
    };
    let mut lines = log_lines(&text).peekable();
    let blocks = std::iter::from_fn(|| lines.peek().is_some().then(|| Vec::from_iter(lines.by_ref().take(BLOCK))));
    for (number, line, found) in blocks.flat_map(|block| block.into_par_iter().map(matched).collect::<Vec<_>>()) {
        let Some((place, values)) = found else {
            others.extend(line.contains(|it: char| it.is_ascii_digit()).then_some(number));
            continue;
        };
        held[place.min(first)..].fill(Vec::new());
        held[place] = values;
        if place >= first {
            rows.add_row(number);
            for (name, cell) in patterns.iter().zip(&held).flat_map(|(it, values)| it.names.iter().zip(values)) {
                rows.place(name, Origin::Own).map(|place| rows.set(place, Value::Cell(cell, style(cell))))?;
            }
        }
    }
    source.leave_out(&others, "it matches no pattern of `--lines`");
    rows.finish()
}
