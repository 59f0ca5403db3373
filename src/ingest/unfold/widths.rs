//! Rows of a CSV file that have more or fewer cells than its header has names.

use super::cell::Cell;
use super::table::{Table, View};
use crate::Result;
use crate::ingest::reader::FileNotice;
use crate::ingest::tabular::WIDTH;
use crate::study::Row;

/// The first row whose cells cannot be given their names.
pub struct Uneven {
    pub line: u32,
    pub cells: usize,
    pub names: Vec<String>,
    /// Every row has as many cells.
    pub is_throughout: bool,
    pub rows: usize,
}

/// Several lines in a row that are next to one cell wide are something that a program printed, as a stack trace is.
pub(super) fn leave_out_chatter(table: &mut Table) -> Result<Option<FileNotice>> {
    let Some(widths) = table.names().position(|name| name == WIDTH).filter(|width| *width > 4) else { return Ok(None) };
    let mut narrow = Vec::from_iter(table.view(widths).cells().map(|it| matches!(it, Cell::Whole(..=2))));
    // A short row that starts as a whole one does may be a record of a failure.
    let first = table.view(0);
    let starts = foldhash::HashSet::from_iter((0..narrow.len()).filter(|row| !narrow[*row]).map(|row| first.text(row)));
    for (row, is_narrow) in narrow.iter_mut().enumerate() {
        *is_narrow &= first.cell(row).number().is_none() && !starts.contains(&first.text(row));
    }
    let chatter =
        Vec::from_iter(narrow.chunk_by(PartialEq::eq).flat_map(|run| run.iter().map(|it| *it && run.len() > 2)));
    let (left, kept): (Vec<Row>, Vec<Row>) = (0..table.height() as Row).partition(|row| chatter[*row as usize]);
    let lines = Vec::from_iter(left.iter().map(|row| table.lines[*row as usize]));
    table.take(&kept).map(|()| FileNotice::left_out(&lines, "it is text between the rows"))
}

/// Such rows are in doubt, unless they end the file: a script gained a column, or it printed a few last words, or it
/// was killed. In a `ragged` table, the user says that it is their last cells that are missing or spare.
pub(super) fn settle_widths(
    table: &mut Table,
    names: Vec<String>,
    ragged: bool,
) -> Result<std::result::Result<Option<FileNotice>, Uneven>> {
    const MOST_LAST_LINES: usize = 20;
    let widths = table.names().position(|name| name == WIDTH).map(|place| table.view(place));
    let Some((widths, first)) = widths.and_then(|it| Some((it, it.cells().position(|cell| cell != Cell::Blank)?)))
    else {
        return Ok(Ok(None));
    };
    let (rest, line, rows) = (|| widths.cells().skip(first), table.lines[first], table.height());
    let (count, is_narrow) = (rows - first, |cell: Cell| cell.number().is_some_and(|own| own < names.len() as f64));
    if count <= MOST_LAST_LINES.min(first) && rest().all(is_narrow) && !(ragged && count > 1) {
        let notice = FileNotice::left_out(&table.lines[first..], "it is cut off, or no row of the table");
        return table.take(&Vec::from_iter(0..first as Row)).map(|()| Ok(notice));
    }
    let are_alike = rest().all(|cell| cell == widths.cell(first));
    let uneven = rest().filter(|cell| *cell != Cell::Blank).count();
    // Lines of text have a comma now and then, and are no table of any width.
    let is_text = |it: View| it.profile().numbers == 0 && it.words().all(|line| !line.starts_with(char::is_numeric));
    if names.len() == 1 && 2 * uneven < rows && is_text(table.view(0)) {
        return Ok(Ok(None));
    } else if ragged {
        let sentence = format!(
            "The row in line {line} has more or fewer cells than the header has names. Each such row was read as if \
             its last cells were the missing or spare ones; if others are, its figures are in the wrong columns."
        );
        return Ok(Ok(Some(FileNotice::finding("unnamed_columns", uneven, sentence))));
    } else if first == 0 || count == 1 || !are_alike || is_narrow(widths.cell(first)) {
        let cells = widths.cell(first).number().unwrap_or_default() as usize;
        return Ok(Err(Uneven { line, cells, names, is_throughout: first == 0 && are_alike, rows }));
    }
    let sentence = format!(
        "From line {line} on, the rows have more cells than the header has names. They were read as if the new \
         columns came last."
    );
    Ok(Ok(Some(FileNotice::finding("unnamed_columns", count, sentence))))
}
