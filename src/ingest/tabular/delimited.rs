//! CSV and its kin, a block of rows at a time.

use super::header::Header;
use super::places::places_of;
use crate::ingest::fields::{Cells, Marks, NumberStyle, Value};
use crate::ingest::files::{Tally, last_line_end};
use crate::study::DecimalMark;
use crate::{Error, Result};

const NOT_CLOSED: &str = "a quote is not closed; inside a cell, write it twice and quote the cell";

/// The column that says how many cells a row has, where the header names more or fewer.
pub const WIDTH: &str = "\0cells";

pub struct Delimited {
    pub header: Header,
    names: Vec<String>,
    /// Without the nameless columns at the right edge of a sheet.
    width: usize,
    notations: Vec<NumberStyle>,
    /// Spreadsheets on old Macs end a line with a carriage return alone.
    line_end: u8,
    /// The names and [`WIDTH`], where a row may have any width.
    with_width: Option<Vec<String>>,
}

impl Delimited {
    /// The cells of `head`, the start of the file, decide how each column writes its numbers.
    pub fn new(head: &[u8], header: Header, names: Vec<String>, mark: Option<DecimalMark>) -> Self {
        let rows = &head[header.offset..];
        let mut marks = vec![Marks::default(); names.len()];
        // Between commas, a comma in a cell needs quotes.
        if header.separator != b',' || memchr::memchr(b'"', rows).is_some() {
            let (mut reader, mut cells) = (header.reader(rows), csv::ByteRecord::new());
            while reader.read_byte_record(&mut cells).unwrap_or(false) {
                marks.iter_mut().zip(&cells).for_each(|(marks, cell)| marks.see(cell));
            }
        }
        let notation = |marks: Marks| {
            // Spreadsheets turn to `;` where the comma is taken for decimals, and there `1.234` may be over a thousand.
            let usual = (header.separator != b';' && !marks.are_in_doubt()).then_some(DecimalMark::Point);
            // Exports are written with commas and points, whatever is configured.
            let unshown = if header.separator == b',' { usual.or(mark) } else { mark.or(usual) };
            match marks.shown.or(unshown) {
                Some(DecimalMark::Point) => NumberStyle::Point,
                Some(DecimalMark::Comma) => NumberStyle::Comma,
                None => NumberStyle::Undecided,
            }
        };
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let line_end = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        Self { header, names, width, notations: marks.into_iter().map(notation).collect(), line_end, with_width: None }
    }

    /// Leaves rows of another width for the reader to judge.
    pub fn of_any_width(self) -> Self {
        Self { with_width: Some([&self.names[..], &[WIDTH.to_owned()]].concat()), ..self }
    }

    pub fn lines_in(&self, text: &[u8]) -> u32 {
        memchr::memchr_iter(self.line_end, text).count() as u32
    }

    /// Where each quoted cell opens, and closes if it does. A quote inside a plain cell, as in `5" disk`, is a letter.
    fn quoted_cells(&self, rows: &[u8]) -> impl Iterator<Item = (usize, Option<usize>)> {
        let mut quotes = memchr::memchr_iter(b'"', rows);
        std::iter::from_fn(move || {
            let open = quotes.find(|at| at.checked_sub(1).is_none_or(|before| self.ends_cell(rows[before])))?;
            while let Some(quote) = quotes.next() {
                if rows.get(quote + 1) != Some(&b'"') {
                    return Some((open, Some(quote)));
                }
                quotes.next();
            }
            Some((open, None))
        })
    }

    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.header.separator || byte == b'\n' || byte == b'\r'
    }

    pub fn rows_end(&self, rows: &[u8]) -> Option<usize> {
        let last_end = |text: &[u8]| match self.line_end {
            b'\n' => last_line_end(text),
            other => memchr::memrchr(other, text).map(|end| end + 1),
        };
        let quoted: Vec<_> = self.quoted_cells(rows).collect();
        quoted.iter().rev().try_fold(last_end(rows)?, |end, (open, close)| {
            if *open < end && close.is_none_or(|close| close >= end) { last_end(&rows[..*open]) } else { Some(end) }
        })
    }

    /// The first quote that is never closed, or that swallowed some rows up to a stray one.
    fn runaway_quote(&self, rows: &[u8]) -> Option<usize> {
        let is_runaway = |(open, close): &(usize, Option<usize>)| {
            close.is_none_or(|close| {
                let next = rows[close + 1..].iter().find(|byte| **byte != b' ');
                next.is_some_and(|next| !self.ends_cell(*next)) && rows[*open..close].contains(&self.line_end)
            })
        };
        self.quoted_cells(rows).find(is_runaway).map(|(open, _)| open)
    }

    /// Reads whole rows, and passes over the header. Lines count from the start of `rows`.
    pub fn each_row(&self, rows: &[u8], read: impl FnMut(&Cells) -> Result<()>) -> Result<Tally> {
        let is_unquoted = rows.last() == Some(&self.line_end) && memchr::memchr(b'"', rows).is_none();
        match is_unquoted.then(|| simdutf8::basic::from_utf8(rows)) {
            Some(Ok(rows)) => self.each_unquoted(rows, read),
            _ => self.each_parsed(rows, read),
        }
    }

    /// Rows without quotes, as programs mostly write them, split several times faster than they parse.
    fn each_unquoted(&self, rows: &str, mut read: impl FnMut(&Cells) -> Result<()>) -> Result<Tally> {
        let (mut values, mut start, mut line) = (Vec::new(), 0, 1);
        let separator = self.header.separator;
        for end in places_of(rows.as_bytes(), |byte| (*byte == separator) | (*byte == b'\n') | (*byte == b'\r')) {
            values.push(self.value(values.len(), &rows[std::mem::replace(&mut start, end + 1)..end]));
            let byte = rows.as_bytes()[end];
            if byte != separator {
                self.read_row(&mut values, line, &mut read).map_err(|error| error.at_line(line))?;
                values.clear();
                line += u32::from(byte == self.line_end);
            }
        }
        Ok(Tally { lines: line - 1, cut_off: None })
    }

    fn each_parsed(&self, rows: &[u8], mut read: impl FnMut(&Cells) -> Result<()>) -> Result<Tally> {
        let (mut reader, mut record) = (self.header.reader(rows), csv::ByteRecord::new());
        let (runaway, mut line, mut counted) = (self.runaway_quote(rows), 1, 0);
        let mut tally = Tally { lines: self.lines_in(rows), cut_off: None };
        loop {
            let (after_last, next_line) = (reader.position().byte() as usize, reader.position().line() as u32);
            if !reader.read_byte_record(&mut record).map_err(Error::new)? {
                return Ok(tally);
            }
            let start = after_last + rows[after_last..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
            // The reader counts line feeds itself, up to the end of the last row.
            if self.line_end == b'\n' {
                (line, counted) = (next_line, after_last);
            }
            line += rows[counted..start].iter().filter(|byte| **byte == self.line_end).count() as u32;
            counted = start;
            let end = reader.position().byte() as usize;
            let outcome = if runaway.is_some_and(|quote| quote < end) {
                Err(Error::new(NOT_CLOSED))
            } else {
                self.values(&record).and_then(|mut values| self.read_row(&mut values, line, &mut read))
            };
            let Err(error) = outcome.map_err(|error| error.at_line(line)) else { continue };
            if memchr::memchr2(b'\n', b'\r', &rows[start..]).is_some()
                || !(runaway.is_some() || self.stops_short(&record))
            {
                return Err(error);
            }
            tally.cut_off = Some(error);
        }
    }

    /// For a last row that could not be read.
    fn stops_short(&self, record: &csv::ByteRecord) -> bool {
        let last = record.iter().next_back().unwrap_or_default().to_ascii_lowercase();
        let is_half_a_letter = str::from_utf8(&last).is_err_and(|cause| cause.error_len().is_none());
        record.len() < self.width || is_half_a_letter || b"true".starts_with(&last) || b"false".starts_with(&last)
    }

    #[inline]
    fn value<'t>(&self, place: usize, cell: &'t str) -> Option<Value<'t>> {
        let notation = self.notations.get(place).copied().unwrap_or(NumberStyle::Plain);
        Some(if cell.is_empty() { Value::Null } else { Value::Cell(cell, notation) })
    }

    fn values<'t>(&self, record: &'t csv::ByteRecord) -> Result<Vec<Option<Value<'t>>>> {
        let not_text = |_| Error::new("the text is not UTF-8; save the file as UTF-8");
        let text = simdutf8::basic::from_utf8(record.as_slice()).map_err(not_text)?;
        let cell = |place| record.range(place).and_then(|span| text.get(span)).unwrap_or_default();
        Ok((0..record.len()).map(|place| self.value(place, cell(place))).collect())
    }

    #[inline]
    fn read_row(
        &self,
        values: &mut Vec<Option<Value>>,
        line: u32,
        read: &mut impl FnMut(&Cells) -> Result<()>,
    ) -> Result<()> {
        let cells = || values.iter().map(|it| if let Some(Value::Cell(text, _)) = it { text.trim_ascii() } else { "" });
        // The header comes again where files were joined, or a run appended to an earlier one.
        let is_name = |(cell, name): (&str, &String)| {
            let name = name.trim_ascii_end();
            name.is_empty() || (cell.as_bytes().last() == name.as_bytes().last() && cell.ends_with(name))
        };
        // As below the header of a table in Markdown.
        let is_rule = |cell: &str| cell.is_empty() || cell.starts_with("---") || cell.starts_with(":--");
        let is_header = || {
            let mut named = cells().zip(&self.names).skip(usize::from(self.width > 2 && cells().next() == Some("")));
            values.len() >= self.width && named.all(is_name)
        };
        if is_header() || cells().all(is_rule) {
            return Ok(());
        }
        let (mut names, count) = (&self.names, values.len());
        if count != names.len() {
            let is_odd = count < self.width || !cells().skip(names.len()).all(str::is_empty);
            if is_odd && cells().next().is_some_and(|first| first.starts_with('#')) {
                return Ok(());
            }
            values.resize(names.len(), Some(Value::Null));
            if is_odd {
                let refusal = || Error::new(format!("the header has {} columns, but the row has {count}", self.width));
                names = self.with_width.as_ref().ok_or_else(refusal)?;
                values.push(Some(Value::Integer(count as i64)));
            }
        }
        read(&Cells { line, names, values, object: &[], layout: None })
    }
}
