//! The ways in which a reader goes through a file's rows.

use indexmap::IndexSet;

use super::head::Shape;
use super::source::Source;
use crate::Result;
use crate::ingest::fields::{Cells, Fields, JsonItem, items};
use crate::ingest::files::{Part, RowsEnd, Tally, in_parallel, in_parts, last_line_end};
use crate::ingest::json::{Flattener, Treatment, Treats, each_line};
use crate::ingest::tabular::{Delimited, Header};
use crate::study::Batch;

/// What a reader of cells asks of the rows.
#[derive(Clone, Copy)]
pub struct RowRules<'r> {
    /// They get the first places in a row of JSON. The columns of CSV and Parquet keep theirs.
    pub keys: &'r [&'r str],
    pub treats: Treats<'r>,
}

impl RowRules<'_> {
    pub const PLAIN: Self = Self { keys: &[], treats: &|_| Treatment::Cell };

    /// As [`Source::cells_into`], for objects that were picked out of a document.
    pub fn each_listed<P: Part, R: FnMut(&Cells, &mut P) -> Result<()>>(
        self,
        objects: &[JsonItem],
        whole: &mut P,
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        const OBJECTS_A_PART: usize = 8192;
        let part = |first: usize| first..objects.len().min(first + OBJECTS_A_PART);
        let parts = Vec::from_iter((0..objects.len()).step_by(OBJECTS_A_PART).map(part));
        in_parts(&parts, whole, |part, batch| {
            let (mut read, mut flattener) = (new_reader(), Flattener::new(self.keys, self.treats));
            objects[part].iter().try_for_each(|item| {
                flattener.cells(*item).and_then(|cells| read(&cells, batch)).map_err(|error| error.at_line(item.line))
            })
        })
    }
}

impl Source<'_> {
    fn each_block<P: Part>(
        &mut self,
        whole: &mut P,
        (rows_end, lines_before): (RowsEnd, u32),
        parse: impl Fn(&[u8], &mut P) -> Result<Tally> + Sync,
    ) -> Result<()> {
        let cut_off = in_parallel(&mut self.stream, (rows_end, lines_before), whole, &parse)?;
        self.note_cut_off(cut_off);
        Ok(())
    }

    fn with_batch(&mut self, work: impl FnOnce(&mut Self, &mut Batch) -> Result<()>) -> Result<()> {
        let mut batch = std::mem::take(self.batch);
        let outcome = work(self, &mut batch);
        *self.batch = batch;
        outcome
    }

    /// Reads each line of JSON Lines, on every core, or each value of a document or of its array.
    pub fn each_json(&mut self, read: impl Fn(JsonItem, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        if !self.head.is_json_lines() {
            return self.each_json_in_order(read);
        }
        let parse = |block: &[u8], batch: &mut Batch| each_line(block, |item| read(item, batch));
        self.with_batch(|source, batch| source.each_block(batch, (&last_line_end, 0), parse))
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
    pub fn each_cells<R: FnMut(&Cells, &mut Batch) -> Result<()>>(
        &mut self,
        rules: RowRules,
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        self.with_batch(|source, batch| source.cells_into(batch, rules, new_reader))
    }

    /// As [`Self::each_cells`], into something other than the source's batch.
    pub fn cells_into<P: Part, R: FnMut(&Cells, &mut P) -> Result<()>>(
        &mut self,
        whole: &mut P,
        rules: RowRules,
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        match self.head.shape() {
            Shape::Delimited(header) => {
                self.delimited_into(whole, self.delimited(*header, self.head.columns()), new_reader)
            }
            Shape::Parquet(table) => in_parts(&table.parts(), whole, |rows, batch| {
                let mut read = with_room_for(rows.len(), new_reader());
                table.each_row(rows, |cells| read(cells, batch))
            }),
            Shape::Json if self.head.is_json_lines() => self.each_block(whole, (&last_line_end, 0), |block, batch| {
                let mut read = with_room_for(lines_in(block), new_reader());
                let mut flattener = Flattener::new(rules.keys, rules.treats).within(block);
                each_line(block, |item| read(&flattener.cells(item)?, batch))
            }),
            Shape::Json | Shape::Workbook => rules.each_listed(&items(&self.text()?)?, whole, new_reader),
        }
    }

    /// As [`Self::each_cells`], for a reader that is also given the places of the columns that it names.
    pub fn each_named<const N: usize, R: FnMut(&Cells, [usize; N], &mut Batch) -> Result<()>>(
        &mut self,
        names: [&str; N],
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        let absent = names.into_iter().filter(|name| !self.head.has_column(name));
        let keys = IndexSet::<String>::from_iter(self.head.columns().chain(absent).map(str::to_owned));
        let keys = Vec::from_iter(keys.iter().map(String::as_str));
        self.each_cells(RowRules { keys: &keys, ..RowRules::PLAIN }, || placed(names, new_reader()))
    }

    /// Reads each row of a table, whether it is CSV, Parquet or JSON.
    pub fn each_row(&mut self, read: impl Fn(&Fields, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        match self.head.shape() {
            Shape::Json => self.each_json(|item, batch| read(&Fields::of(item)?, batch)),
            _ => self.each_cells(RowRules::PLAIN, || |cells: &Cells, batch: &mut Batch| read(&cells.fields(), batch)),
        }
    }

    /// As [`Self::each_named`], for CSV that has these `columns` and no header.
    pub fn each_unheaded<const N: usize, R: FnMut(&Cells, [usize; N], &mut Batch) -> Result<()>>(
        &mut self,
        (names, columns): ([&str; N], &[&str]),
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        let separator = if let Shape::Delimited(header) = self.head.shape() { header.separator } else { b',' };
        let table = self.delimited(Header::absent(separator), columns.iter().copied());
        self.with_batch(|source, batch| source.delimited_into(batch, table, || placed(names, new_reader())))
    }

    /// As [`Self::each_row`], for a reader that carries something from one row to the next.
    pub fn each_row_in_order(&mut self, mut read: impl FnMut(&Fields, &mut Batch) -> Result<()>) -> Result<()> {
        match self.head.shape() {
            Shape::Json | Shape::Workbook => self.each_json_in_order(|item, batch| read(&Fields::of(item)?, batch)),
            Shape::Parquet(table) => table.each_row(0..table.rows(), |cells| read(&cells.fields(), self.batch)),
            Shape::Delimited(header) => {
                let (table, mut text) = (self.delimited(*header, self.head.columns()), self.text()?);
                // A title becomes blank lines, so that the rows keep their numbers.
                let title = text[..table.header.offset].iter_mut();
                title.filter(|byte| !byte.is_ascii_control()).for_each(|byte| *byte = b' ');
                let tally = table
                    .each_row(&text, |cells| whole_or_not_at_all(self.batch, |batch| read(&cells.fields(), batch)))?;
                self.note_cut_off(tally.cut_off.and_then(|cut_off| cut_off.line));
                Ok(())
            }
        }
    }

    fn delimited<'n>(&self, header: Header, names: impl Iterator<Item = &'n str>) -> Delimited {
        Delimited::new(self.head.bytes(), header, names.map(str::to_owned).collect(), self.context.config.decimal_mark)
    }

    pub(in crate::ingest) fn delimited_into<P: Part, R: FnMut(&Cells, &mut P) -> Result<()>>(
        &mut self,
        whole: &mut P,
        table: Delimited,
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        let title_lines = table.lines_in(&self.head.bytes()[..table.header.offset]);
        self.stream.skip(table.header.offset);
        self.each_block(whole, (&|rows| table.rows_end(rows), title_lines), |rows, batch| {
            let mut read = with_room_for(lines_in(rows), new_reader());
            table.each_row(rows, |cells| whole_or_not_at_all(batch, |batch| read(cells, batch)))
        })
    }

    pub(in crate::ingest) fn note_cut_off(&mut self, line: Option<u32>) {
        self.leave_out(line.as_slice(), "it is cut off, as when a run is killed");
    }
}

/// About how many, going by the start of the block.
fn lines_in(block: &[u8]) -> usize {
    let start = &block[..block.len().min(16 << 10)];
    memchr::memchr_iter(b'\n', start).count() * block.len() / start.len().max(1) * 9 / 8
}

/// The first record tells which columns there are. Making room in them at once spares copying them as they grow.
fn with_room_for<P: Part>(
    records: usize,
    mut read: impl FnMut(&Cells, &mut P) -> Result<()>,
) -> impl FnMut(&Cells, &mut P) -> Result<()> {
    move |row, batch| {
        if batch.rows() == 1 {
            batch.reserve(records);
        }
        read(row, batch)
    }
}

fn placed<const N: usize>(
    names: [&str; N],
    mut read: impl FnMut(&Cells, [usize; N], &mut Batch) -> Result<()>,
) -> impl FnMut(&Cells, &mut Batch) -> Result<()> {
    let mut places = None;
    move |row, batch| read(row, *places.get_or_insert_with(|| names.map(|name| row.place_of(name))), batch)
}

/// A last row that fails may only be cut off, and must then leave no record behind.
#[inline]
fn whole_or_not_at_all<P: Part>(batch: &mut P, read: impl FnOnce(&mut P) -> Result<()>) -> Result<()> {
    let before = batch.rows();
    read(batch).inspect_err(|_| batch.truncate(before))
}
