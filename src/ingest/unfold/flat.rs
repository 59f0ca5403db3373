//! Files that already have a row for each record: CSV, JSON Lines, an array of objects and Parquet.

use super::cell::Cell;
use super::rows::Rows;
use super::sections::{label_sections, opens_table};
use super::table::{Origin, Table, View};
use super::widths::{Uneven, leave_out_chatter, settle_widths};
use crate::ingest::fields::{Cells, JsonItem, is_same_name};
use crate::ingest::json::Treatment;
use crate::ingest::names::{Hint, Name, TimeName, is_placeholder, verdict_in};
use crate::ingest::reader::{FileNotice, RowRules, Source};
use crate::ingest::tabular::{Delimited, Header, WIDTH};
use crate::stats::MIN_UNITS;
use crate::study::{KnownColumn, Recipe, Row};
use crate::{Error, Result};

/// With its number, the name of a column in a file without a header.
pub const UNNAMED: &str = "column";
const MOST_LEVELS: usize = 3;

/// An object is taken apart into columns, unless it tells of an error.
pub(super) fn treatment(path: &str) -> Treatment {
    let is_error = KnownColumn::Error.names().any(|name| is_same_name(path, name));
    let is_time = || path.rsplit('.').take(2).any(|key| TimeName::of(key).is_some());
    let depth = path.matches('.').count() + 1;
    if (depth < MOST_LEVELS || (depth == MOST_LEVELS && is_time())) && !is_error {
        Treatment::Opened
    } else {
        Treatment::Cell
    }
}

/// Fills one block's rows.
pub(super) fn filler() -> impl FnMut(&Cells, &mut Rows) -> Result<()> {
    // Inside an object, keys may be data themselves, such as tokens. Each would be a column as long as the file.
    const MOST_INNER_KEYS: usize = 200;
    let (mut places, mut inner_keys) = (Vec::new(), 0);
    move |row, rows| {
        for name in row.names.iter().skip(places.len()) {
            let is_inner = !row.object.is_empty() && name.contains('.');
            inner_keys += usize::from(is_inner);
            let is_kept = !is_inner || inner_keys <= MOST_INNER_KEYS;
            places.push(is_kept.then(|| rows.place(name, Origin::Own)).transpose()?);
        }
        rows.add_row(row.line);
        for (place, value) in places.iter().zip(row.values) {
            if let (Some(place), Some(value)) = (place, value) {
                rows.set(*place, *value);
            }
        }
        Ok(())
    }
}

/// Of JSON or Parquet. `objects` are the rows, where the source has already given up its text.
pub fn unfold_rows(source: &mut Source, objects: Option<&[JsonItem]>) -> Result<Table> {
    let (mut rows, rules) = (Rows::default(), RowRules { keys: &[], treats: &treatment });
    match objects {
        Some(objects) => rules.each_listed(objects, &mut rows, filler)?,
        None => source.cells_into(&mut rows, rules, filler)?,
    }
    rows.finish()
}

/// The names of a table's columns. A repeated one gets a space after it, so that each keeps its own cells.
pub(super) fn names_under(header: Header, head: &[u8], are_given: bool) -> Vec<String> {
    let (mut names, mut taken) = (header.names(head), foldhash::HashSet::default());
    if header.is_a_row(head, are_given) {
        return numbered(names.len());
    }
    for name in names.iter_mut().filter(|name| !name.is_empty()) {
        while !taken.insert(name.clone()) {
            name.push(' ');
        }
    }
    names
}

fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|place| format!("{UNNAMED}{place}")).collect()
}

/// Puts the titles of a header of two rows before the names.
pub(super) fn entitle(table: &mut Table, titles: &[String]) {
    let titled = table.columns.iter_mut().zip(titles).filter(|(column, _)| !column.name.is_empty());
    titled.for_each(|(column, title)| column.name = format!("{title} {}", column.name).trim().to_owned());
}

/// In a `log`, rows of several kinds and widths take turns.
pub fn unfold_delimited(
    source: &mut Source,
    mut header: Header,
    recipe: &Recipe,
    is_log: bool,
) -> Result<std::result::Result<Table, Uneven>> {
    let (head, mark, given) = (source.head.bytes(), source.context.config.decimal_mark, recipe.header.len());
    let mut names = if is_log { numbered(given) } else { names_under(header, head, given > 0) };
    if is_log {
        header = Header::absent(b'\t');
    } else if let Some(rows) =
        header.rows_below(head).filter(|it| given > 0 && given != names.len() && it.names(head).len() == given)
    {
        // The given names fit the rows, where the header's own do not.
        (header, names) = (rows, numbered(given));
    }
    let (titles, mut rows) = (header.titles(head), Rows::default());
    source.delimited_into(&mut rows, Delimited::new(head, header, names.clone(), mark).of_any_width(), filler)?;
    let mut table = rows.finish()?;
    if !is_log {
        label_sections(&mut table, header, source.head.bytes())?;
        source.remarks.extend(leave_out_summary(&mut table)?);
        source.remarks.extend(leave_out_chatter(&mut table)?);
        match settle_widths(&mut table, names, recipe.ragged)? {
            Ok(notice) => source.remarks.extend(notice),
            Err(uneven) if opens_table(header, source.head.bytes(), uneven.line) => {
                return Err(Error::new("another table begins here. Give each table a file, named after its mode")
                    .at_line(uneven.line));
            }
            Err(uneven) => return Ok(Err(uneven)),
        }
    }
    table.columns.retain(|column| column.name != WIDTH);
    entitle(&mut table, &titles);
    Ok(Ok(table))
}

/// Below a blank line, a last and shorter table may sum up the records. Its header has a word such as `mean` where
/// they have numbers, or names that no row above has, if too few rows follow to be records.
pub(super) fn leave_out_summary(table: &mut Table) -> Result<Option<FileNotice>> {
    let views = || table.views().filter(|view| view.name() != WIDTH);
    let is_header = |row: usize| {
        let is_name =
            |cell| matches!(cell, Cell::Text(text) if !text.starts_with(char::is_numeric)) || cell == Cell::Blank;
        let is_new = |view: View| (0..row).all(|above| view.cell(row).is_blank() || view.cell(above) != view.cell(row));
        let is_short = (2..=MIN_UNITS).contains(&table.height().saturating_sub(row)) && views().all(is_new);
        let says_so = |text: &str| {
            Name::whole(text).has(Hint::Summary) || (is_short && !is_placeholder(text) && verdict_in(text).is_none())
        };
        let sums_up = |view: View| view.cell(0).number().is_some() && says_so(&view.text(row));
        row < table.height() && views().all(|view| is_name(view.cell(row))) && views().any(sums_up)
    };
    let is_title = |row: usize| views().skip(1).all(|view| view.cell(row) == Cell::Blank);
    let last_block = (1..table.height()).rfind(|row| table.lines[*row] > table.lines[row - 1] + 1);
    let is_summary = |row: &usize| 2 * row >= table.height() && is_header(row + usize::from(is_title(*row)));
    let Some(first) = last_block.filter(is_summary) else { return Ok(None) };
    let notice = FileNotice::left_out(&table.lines[first..], "it belongs to a summary below the records");
    table.take(&Vec::from_iter(0..first as Row)).map(|()| notice)
}
