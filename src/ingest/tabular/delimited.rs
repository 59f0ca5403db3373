//! CSV and its kin. Polars decodes the cells, but knows no line numbers and pads short rows in silence,
//! so the rows are first found and checked here.

use std::io::Cursor;
use std::ops::Range;

use polars::prelude::*;

use super::Header;
use super::frame::{self, ROWS_AT_ONCE};
use crate::error::line_at;
use crate::ingest::fields::Fields;
use crate::ingest::numbers::{Notation, mark_shown_by};
use crate::ingest::source::LeftOut;
use crate::ingest::values::is_one_of;
use crate::study::DecimalMark;
use crate::{Error, Result};

/// How a spreadsheet starts a last row that sums up the others.
const TOTALS: [&str; 8] = ["total", "totals", "grand total", "sum", "average", "avg", "mean", "median"];

#[derive(Default)]
struct Survey {
    rows: Vec<(u32, Range<usize>)>,
    columns: Vec<Marks>,
    left_out: Vec<LeftOut>,
}

/// What a column's cells show of how it writes numbers.
#[derive(Default, Clone)]
struct Marks {
    shown: Option<DecimalMark>,
    has_comma: bool,
}

/// Reads every row. Returns those that were left out.
pub fn each_row(
    text: &[u8],
    header: Header,
    mark: Option<DecimalMark>,
    mut read: impl FnMut(&Fields) -> Result<()>,
) -> Result<Vec<LeftOut>> {
    let names = header.names(text);
    let survey = Survey::of(text, header, &names)?;
    let notations = survey.columns.iter().map(|marks| marks.notation(mark, header.separator));
    let columns: Vec<_> = names.iter().map(String::as_str).zip(notations).collect();
    for rows in survey.rows.chunks(ROWS_AT_ONCE) {
        let frame = decode(text, rows, names.len(), header.separator).map_err(|error| error.at_line(rows[0].0))?;
        frame::each_row(&frame, &columns, rows.iter().map(|(line, _)| *line), &mut read)?;
    }
    Ok(survey.left_out)
}

fn decode(text: &[u8], rows: &[(u32, Range<usize>)], width: usize, separator: u8) -> Result<DataFrame> {
    let mut joined = Vec::new();
    for (_, row) in rows {
        joined.extend_from_slice(&text[row.clone()]);
        joined.push(b'\n');
    }
    let schema = Schema::from_iter((0..width).map(|place| Field::new(place.to_string().into(), DataType::String)));
    let options = CsvReadOptions::default()
        .with_has_header(false)
        .with_schema(Some(Arc::new(schema)))
        .map_parse_options(|options| options.with_separator(separator).with_truncate_ragged_lines(true));
    let frame = frame::contained(|| options.into_reader_with_file_handle(Cursor::new(joined)).finish())?;
    if frame.height() != rows.len() {
        return Err(Error::new("from here on, stray quotes leave it unclear where the rows end"));
    }
    Ok(frame)
}

impl Survey {
    fn of(text: &[u8], header: Header, names: &[String]) -> Result<Self> {
        let mut survey = Self { columns: vec![Marks::default(); names.len()], ..Self::default() };
        let (mut reader, mut cells) = (header.reader(text), csv::ByteRecord::new());
        let (mut line, mut counted, mut previous_end) = (1, 0, header.offset);
        let mut totals = Vec::new();
        // Empty columns at the right edge of a sheet have no names.
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        while reader.read_byte_record(&mut cells).map_err(Error::new)? {
            let end = header.offset + reader.position().byte() as usize;
            let span = without_line_ends(text, std::mem::replace(&mut previous_end, end)..end);
            line += lines_in(&text[counted..span.start]);
            counted = span.start;
            // The header comes again where files were joined, or a run appended to an earlier one.
            let is_header = cells.iter().map(<[u8]>::trim_ascii).eq(names.iter().map(String::as_bytes));
            if is_header || span.start == header.offset || cells.as_slice().trim_ascii().is_empty() {
                continue;
            }
            let row = &text[span.clone()];
            let is_open = memchr::memchr_iter(b'"', row).count() % 2 == 1;
            let last = cells.iter().next_back().unwrap_or_default();
            let is_half_a_flag = [&b"tr"[..], b"tru", b"fa", b"fal", b"fals"].contains(&last) && cells.len() > 2;
            if span.end == text.len() && (cells.len() < width || is_open || is_half_a_flag) && !row.contains(&b'\n') {
                survey.left_out.push(LeftOut::cut_off(line));
                break;
            }
            survey.check(row, &cells, width, is_open).map_err(|error| error.at_line(line))?;
            let label = cells
                .iter()
                .take(2)
                .filter_map(|cell| str::from_utf8(cell).ok())
                .find(|cell| is_one_of(cell.trim(), &TOTALS));
            totals.extend(label.map(|label| (line, label.trim().to_lowercase())));
            survey.rows.push((line, span));
        }
        // A mode or case of that name would have other rows as well.
        while let Some((line, label)) = totals.pop() {
            let is_alone = totals.iter().all(|(_, other)| *other != label);
            let Some(_) = survey.rows.pop_if(|(last, _)| *last == line && is_alone) else { break };
            survey.left_out.insert(0, LeftOut { line, reason: "it is a row of totals".to_owned() });
        }
        Ok(survey)
    }

    fn check(&mut self, row: &[u8], cells: &csv::ByteRecord, width: usize, is_open: bool) -> Result<()> {
        if is_open {
            return Err(Error::new("a quote is not closed; inside a cell, write it twice and quote the cell"));
        }
        if cells.len() < width || cells.iter().skip(self.columns.len()).any(|cell| !cell.trim_ascii().is_empty()) {
            return Err(Error::new(format!("the header has {width} columns, but the row has {}", cells.len())));
        }
        if str::from_utf8(row).is_err() {
            return Err(Error::new("the text is not UTF-8; save the file as UTF-8"));
        }
        for (marks, cell) in self.columns.iter_mut().zip(cells) {
            if marks.shown.is_none() && memchr::memchr2(b'.', b',', cell).is_some() {
                marks.shown = mark_shown_by(String::from_utf8_lossy(cell).trim());
                marks.has_comma |= cell.contains(&b',');
            }
        }
        Ok(())
    }
}

impl Marks {
    fn notation(&self, configured: Option<DecimalMark>, separator: u8) -> Notation {
        // Spreadsheets turn to `;` where the comma is taken for decimals, and there `1.234` may be over a thousand.
        let usual = (!self.has_comma && separator != b';').then_some(DecimalMark::Point);
        // Between commas a decimal comma would need quotes, and exports are written that way whatever is configured.
        let unshown = if separator == b',' { usual.or(configured) } else { configured.or(usual) };
        self.shown.or(unshown).map_or(Notation::Undecided, Notation::Marked)
    }
}

fn without_line_ends(text: &[u8], span: Range<usize>) -> Range<usize> {
    let is_content = |byte: &u8| !matches!(byte, b'\n' | b'\r');
    let row = &text[span.clone()];
    let first = row.iter().position(is_content).unwrap_or(0);
    span.start + first..span.start + row.iter().rposition(is_content).map_or(first, |last| last + 1)
}

/// Spreadsheets on old Macs end a line with a carriage return alone.
fn lines_in(text: &[u8]) -> u32 {
    match line_at(text, text.len()) - 1 {
        0 => memchr::memchr_iter(b'\r', text).count() as u32,
        lines => lines,
    }
}
