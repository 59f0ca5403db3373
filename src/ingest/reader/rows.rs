//! The ways in which a reader goes through a file's rows.

use super::head::Shape;
use super::source::Source;
use crate::Result;
use crate::ingest::fields::{Cells, Fields, JsonItem, items};
use crate::ingest::files::{RowsEnd, Tally, in_parallel, in_parts, last_line_end};
use crate::ingest::json::{AS_CELLS, Flattener, Treats, each_line};
use crate::ingest::tabular::{Delimited, Header};
use crate::study::{Batch, Row};

impl Source<'_> {
    /// Parses blocks of whole rows on every core. `rows_end` keeps together the lines that make one record.
    pub fn each_block(
        &mut self,
        rows_end: RowsEnd,
        parse: impl Fn(&[u8], &mut Batch) -> Result<Tally> + Sync,
    ) -> Result<()> {
        let cut_off = in_parallel(&mut self.stream, (rows_end, 0), self.batch, &parse)?;
        self.note_cut_off(cut_off);
        Ok(())
    }

    /// Reads each line of JSON Lines, on every core, or each value of a document or of its array.
    pub fn each_json(&mut self, read: impl Fn(JsonItem, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        if !self.head.is_json_lines() {
            return self.each_json_in_order(read);
        }
        self.each_block(&last_line_end, |block, batch| each_line(block, |item| read(item, batch)))
    }

    /// As [`Self::each_json`], for a reader that carries something from one value to the next.
    pub fn each_json_in_order(&mut self, mut read: impl FnMut(JsonItem, &mut Batch) -> Result<()>) -> Result<()> {
        let text = self.text()?;
        if self.head.is_json_lines() {
            let tally = each_line(&text, |item| read(item, self.batch))?;
            self.note_cut_off(tally.cut_off.and_then(|cut_off| cut_off.line));
            return Ok(());
        }
        items(&text)?.into_iter().try_for_each(|item| read(item, self.batch).map_err(|error| error.at_line(item.line)))
    }

    /// The fast way to read rows, on every core, with a new reader for each batch.
    /// JSON's `keys` get the first places. The columns of CSV and Parquet keep theirs.
    pub fn each_cells<R: FnMut(&Cells, &mut Batch) -> Result<()>>(
        &mut self,
        (keys, treats): (&[&str], Treats),
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        match self.head.shape() {
            Shape::Delimited(header) => self.each_delimited(self.delimited(*header, self.head.columns()), new_reader),
            Shape::Parquet(table) => in_parts(&table.parts(), self.batch, |rows, batch| {
                let (mut read, records) = (new_reader(), rows.len());
                table.each_row(rows, |cells| {
                    if batch.len() == 1 {
                        batch.reserve(records);
                    }
                    read(cells, batch)
                })
            }),
            Shape::Json if self.head.is_json_lines() => self.each_block(&last_line_end, |block, batch| {
                let (mut read, mut flattener) = (new_reader(), Flattener::new(keys, treats));
                each_line(block, |item| read(&flattener.cells(item)?, batch))
            }),
            Shape::Json => {
                let text = self.text()?;
                self.each_listed(&items(&text)?, (keys, treats), new_reader)
            }
        }
    }

    /// As [`Self::each_cells`], for objects that were picked out of a document.
    pub fn each_listed<R: FnMut(&Cells, &mut Batch) -> Result<()>>(
        &mut self,
        objects: &[JsonItem],
        (keys, treats): (&[&str], Treats),
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        const OBJECTS_A_PART: usize = 8192;
        let part = |first: usize| first..objects.len().min(first + OBJECTS_A_PART);
        in_parts(&Vec::from_iter((0..objects.len()).step_by(OBJECTS_A_PART).map(part)), self.batch, |part, batch| {
            let (mut read, mut flattener) = (new_reader(), Flattener::new(keys, treats));
            objects[part].iter().try_for_each(|item| {
                flattener.cells(*item).and_then(|cells| read(&cells, batch)).map_err(|error| error.at_line(item.line))
            })
        })
    }

    /// Reads each row of a table, whether it is CSV, Parquet or JSON.
    pub fn each_row(&mut self, read: impl Fn(&Fields, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        match self.head.shape() {
            Shape::Json => self.each_json(|item, batch| read(&Fields::of(item)?, batch)),
            _ => self.each_cells((&[], AS_CELLS), || |cells: &Cells, batch: &mut Batch| read(&cells.fields(), batch)),
        }
    }

    /// As [`Self::each_cells`], for CSV that has no header.
    pub fn each_cells_named<R: FnMut(&Cells, &mut Batch) -> Result<()>>(
        &mut self,
        names: &[&str],
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        let separator = if let Shape::Delimited(header) = self.head.shape() { header.separator } else { b',' };
        let table = self.delimited(Header { offset: 0, separator, known: 0 }, names.iter().copied());
        self.each_delimited(table, new_reader)
    }

    /// As [`Self::each_row`], for a reader that carries something from one row to the next.
    pub fn each_row_in_order(&mut self, mut read: impl FnMut(&Fields, &mut Batch) -> Result<()>) -> Result<()> {
        match self.head.shape() {
            Shape::Json => self.each_json_in_order(|item, batch| read(&Fields::of(item)?, batch)),
            Shape::Parquet(table) => (table.parts().into_iter())
                .try_for_each(|rows| table.each_row(rows, |cells| read(&cells.fields(), self.batch))),
            Shape::Delimited(header) => {
                let (table, mut text) = (self.delimited(*header, self.head.columns()), self.text()?);
                // A title becomes blank lines, so that the rows keep their numbers.
                text[..table.header.offset]
                    .iter_mut()
                    .filter(|byte| !byte.is_ascii_control())
                    .for_each(|byte| *byte = b' ');
                let tally = table
                    .each_row(&text, |cells| whole_or_not_at_all(self.batch, |batch| read(&cells.fields(), batch)))?;
                self.note_cut_off(tally.cut_off.and_then(|cut_off| cut_off.line));
                Ok(())
            }
        }
    }

    pub(in crate::ingest) fn delimited<'n>(&self, header: Header, names: impl Iterator<Item = &'n str>) -> Delimited {
        Delimited::new(self.head.bytes(), header, names.map(str::to_owned).collect(), self.context.config.decimal_mark)
    }

    fn each_delimited<R: FnMut(&Cells, &mut Batch) -> Result<()>>(
        &mut self,
        table: Delimited,
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        let title_lines = table.lines_in(&self.head.bytes()[..table.header.offset]);
        self.stream.skip(table.header.offset);
        let cut_off =
            in_parallel(&mut self.stream, (&|rows| table.rows_end(rows), title_lines), self.batch, &|rows, batch| {
                let mut read = new_reader();
                table.each_row(rows, |cells| whole_or_not_at_all(batch, |batch| read(cells, batch)))
            })?;
        self.note_cut_off(cut_off);
        Ok(())
    }

    fn note_cut_off(&mut self, line: Option<u32>) {
        self.leave_out(line.as_slice(), "it is cut off, as when a run is killed");
    }
}

/// A last row that fails may only be cut off, and must then leave no record behind.
#[inline]
fn whole_or_not_at_all(batch: &mut Batch, read: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
    let before = batch.len() as Row;
    read(batch).inspect_err(|_| batch.remove(&Vec::from_iter(before..batch.len() as Row)))
}
