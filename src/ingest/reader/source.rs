//! A format, the open file that its reader is given, and what the reader makes of it.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::head::{Head, Shape};
use super::neighbours::Neighbours;
use crate::Result;
use crate::ingest::fields::{Cells, Fields, Item, items};
use crate::ingest::files::{File, RowsEnd, Stream, Tally, in_parallel, in_parts, last_line_end};
use crate::ingest::json::{Flattener, Opens, each_line};
use crate::ingest::tabular::{Delimited, Header};
use crate::study::{Batch, Config, NoticeKind, Row, Traits};

/// A format that `report` reads.
pub struct Format {
    pub name: &'static str,
    pub recognises: fn(&Head, &Config) -> bool,
    /// Pushes the file's records into the source's batch.
    pub read: fn(&mut Source) -> Result<Content>,
}

type Rest = Box<dyn FnOnce(&mut Source) -> Result<Content>>;

/// What a file turned out to hold.
pub enum Content {
    Records(Recording),
    /// A known file that is no input, such as an earlier report.
    Nothing,
    /// No records of its own, but parts of those in other files.
    Supporting,
    /// No records, and why: it holds summaries, say.
    Unusable(String),
    /// Perhaps records, and why they could not be read.
    Unread(String),
    /// Words on the records of the file `stem` in the same folder. Of several, the one in `format` is meant.
    About {
        stem: String,
        format: &'static str,
        content: Vec<u8>,
    },
    /// The rest of the reading, for when every other file has been seen. By then the source has its batch, and no bytes.
    Later(Rest),
}

/// What a format says of a file's records as a whole.
#[derive(Debug, Clone, Default)]
pub struct Recording {
    pub run_is: RunIs,
    /// Applies where nothing else names an environment.
    pub environment: Option<&'static str>,
    /// They add to any that the reader gave single records.
    pub traits: Traits,
    /// What was taken as the mode, the time and the sign of failure.
    pub reading: String,
    /// Its records were first saved in other files, which may lie beside it.
    pub is_export: bool,
    /// Measures that are taken for labels if all their values look like settings.
    pub unsure: Vec<String>,
}

/// What makes records one run, unless they name their own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RunIs {
    #[default]
    File,
    /// The file is one mode or one part of the run, or holds a single execution or trace.
    Folder,
    /// As `Folder`, for the one so many levels above the file's own.
    Above(usize),
}

/// What a reader knows besides the bytes.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The file's name without its extension: the mode of a record that has none.
    pub stem: &'a str,
    pub path: &'a Path,
    /// From the study's folder.
    pub relative: &'a str,
    pub config: &'a Config,
}

/// A notice that does not yet know its file.
pub struct Remark {
    pub kind: NoticeKind,
    pub line: Option<u32>,
    pub records: usize,
    pub message: String,
}

/// One open file. A reader takes its content once, by one of these methods.
pub struct Source<'a> {
    pub context: Context<'a>,
    pub head: Head,
    /// The file's own. Its rows count from 0.
    pub batch: &'a mut Batch,
    pub(in crate::ingest) file: &'a File,
    pub(in crate::ingest) stream: Stream<'a>,
    pub(in crate::ingest) remarks: &'a mut Vec<Remark>,
    pub(in crate::ingest) neighbours: &'a mut Neighbours,
}

impl Content {
    /// The records of a format that has no mode: the file is one mode, and its folder is the run.
    pub fn one_mode(traits: Traits, time_and_failure: &str) -> Self {
        let reading = format!("mode from the file's name, {time_and_failure}");
        Self::Records(Recording { run_is: RunIs::Folder, traits, reading, ..Recording::default() })
    }
}

impl Source<'_> {
    /// The whole file. It is not yet known to be valid UTF-8.
    pub fn text(&mut self) -> Result<Vec<u8>> {
        self.stream.read_whole()
    }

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
    pub fn each_json(&mut self, read: impl Fn(Item, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        if !self.head.is_json_lines() {
            return self.each_json_in_order(read);
        }
        self.each_block(&last_line_end, |block, batch| each_line(block, |item| read(item, batch)))
    }

    /// As [`Self::each_json`], for a reader that carries something from one value to the next.
    pub fn each_json_in_order(&mut self, mut read: impl FnMut(Item, &mut Batch) -> Result<()>) -> Result<()> {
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
        (keys, opens): (&[&str], Opens),
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        match self.head.shape() {
            Shape::Delimited(header) => self.each_delimited(self.delimited(*header, self.head.columns()), new_reader),
            Shape::Parquet(table) => in_parts(table.rows, self.batch, |rows, batch| {
                let mut read = new_reader();
                table.each_row(rows, |cells| read(cells, batch))
            }),
            Shape::Json if self.head.is_json_lines() => self.each_block(&last_line_end, |block, batch| {
                let (mut read, mut flattener) = (new_reader(), Flattener::new(keys, opens));
                each_line(block, |item| read(&flattener.cells(item)?, batch))
            }),
            Shape::Json => {
                let text = self.text()?;
                self.each_listed(&items(&text)?, (keys, opens), new_reader)
            }
        }
    }

    /// As [`Self::each_cells`], for objects that were picked out of a document.
    pub fn each_listed<R: FnMut(&Cells, &mut Batch) -> Result<()>>(
        &mut self,
        objects: &[Item],
        (keys, opens): (&[&str], Opens),
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        in_parts(objects.len(), self.batch, |part, batch| {
            let (mut read, mut flattener) = (new_reader(), Flattener::new(keys, opens));
            objects[part].iter().try_for_each(|item| {
                flattener.cells(*item).and_then(|cells| read(&cells, batch)).map_err(|error| error.at_line(item.line))
            })
        })
    }

    /// Reads each row of a table, whether it is CSV, Parquet or JSON.
    pub fn each_row(&mut self, read: impl Fn(&Fields, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        match self.head.shape() {
            Shape::Json => self.each_json(|item, batch| read(&Fields::of(item)?, batch)),
            _ => self.each_cells((&[], &|_| false), || |cells: &Cells, batch: &mut Batch| read(&cells.fields(), batch)),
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
            Shape::Parquet(table) => table.each_row(0..table.rows, |cells| read(&cells.fields(), self.batch)),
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

    /// One note for all the lines that were left out for one reason, which completes "was left out: ...".
    pub fn leave_out(&mut self, lines: &[u32], reason: &str) {
        if let [line, rest @ ..] = lines {
            let more = if rest.is_empty() { String::new() } else { format!("; so were {} more like it", rest.len()) };
            let message = format!("{reason}{more}");
            self.remarks.push(Remark { kind: NoticeKind::LeftOut, line: Some(*line), records: lines.len(), message });
        }
    }

    /// Something that a reader of the figures must know, about so many records.
    pub fn finding(&mut self, code: &'static str, records: usize, sentence: String) {
        self.remarks.push(Remark { kind: NoticeKind::Finding(code), line: None, records, message: sentence });
    }

    /// One value for all the files that are read together.
    pub fn shared<T: Default + 'static>(&mut self) -> Rc<RefCell<T>> {
        self.neighbours.shared()
    }

    /// The nearest file of this name, beside this one or above it. It is parsed once, from its typed path and its bytes.
    pub fn companion<T: Send + Sync + 'static>(
        &mut self,
        file_name: &str,
        what: &'static str,
        parse: impl FnOnce(&str, &[u8]) -> Result<T>,
    ) -> Result<Option<Arc<T>>> {
        self.neighbours.companion(self.file, (file_name, what), parse)
    }
}

/// A last row that fails may only be cut off, and must then leave no record behind.
#[inline]
fn whole_or_not_at_all(batch: &mut Batch, read: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
    let before = batch.len() as Row;
    read(batch).inspect_err(|_| batch.remove(&Vec::from_iter(before..batch.len() as Row)))
}
