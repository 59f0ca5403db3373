//! The seam between a file and the reader of its format.

use super::cases::CaseList;
use super::fields::Fields;
use super::head::Head;
use super::json::{self, Item};
use super::lines;
use super::stream::Stream;
use super::tabular::{Shape, delimited, parquet};
use crate::Result;
use crate::study::{Batch, Config, Environment, RecordedFigures};

/// A format that `report` reads.
pub struct Format {
    pub name: &'static str,
    pub recognises: fn(&Head, &Config) -> bool,
    /// Pushes the file's records into the source's batch.
    pub read: fn(&mut Source) -> Result<Content>,
}

/// What a file turned out to hold.
pub enum Content {
    Records(Traits),
    Summary(RecordedFigures),
    /// A known file that is no input, such as an earlier report.
    Nothing,
}

/// What a format says of a file's records as a whole.
#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    /// The folder is the run: the file is one mode of it, or holds a single execution or trace.
    pub run_is_folder: bool,
    /// Applies where nothing else names an environment.
    pub environment: Option<Environment>,
    pub classed_by_category: bool,
    /// Nothing in the file can say that a record failed.
    pub assumes_answers: bool,
}

/// What a reader knows besides the bytes.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The file's name without its extension: the mode, in a format that has none.
    pub stem: &'a str,
    pub config: &'a Config,
    pub cases: Option<&'a CaseList>,
}

/// One open file. A reader takes its content once, by one of these methods.
pub struct Source<'a> {
    pub context: Context<'a>,
    pub head: Head,
    pub batch: &'a mut Batch,
    stream: Stream<'a>,
    left_out: Vec<LeftOut>,
}

/// A part of a file that gave no record.
pub struct LeftOut {
    pub line: u32,
    /// Completes "was left out: ...".
    pub reason: String,
}

impl LeftOut {
    pub fn cut_off(line: u32) -> Self {
        Self { line, reason: "it is cut off, as when a run is killed".to_owned() }
    }
}

impl<'a> Source<'a> {
    pub fn new(stream: Stream<'a>, head: Head, context: Context<'a>, batch: &'a mut Batch) -> Self {
        Self { context, head, batch, stream, left_out: Vec::new() }
    }

    /// Reads each line of JSON Lines, on every core, or each value of a document or of its array.
    pub fn each_json(&mut self, read: impl Fn(Item, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        self.each_json_with(|| &read)
    }

    /// As [`Self::each_json`], for a reader that remembers what it has put in its batch. Each batch gets a new one.
    pub fn each_json_with<R: FnMut(Item, &mut Batch) -> Result<()>>(
        &mut self,
        new_reader: impl Fn() -> R + Sync,
    ) -> Result<()> {
        if !self.head.is_json_lines() {
            return self.each_json_in_order(new_reader());
        }
        let cut_off = lines::read_in_parallel(&mut self.stream, self.batch, &new_reader)?;
        self.left_out.extend(cut_off.map(LeftOut::cut_off));
        Ok(())
    }

    /// As [`Self::each_json`], for a reader that carries something from one value to the next.
    pub fn each_json_in_order(&mut self, mut read: impl FnMut(Item, &mut Batch) -> Result<()>) -> Result<()> {
        let text = self.text()?;
        if self.head.is_json_lines() {
            let cut_off = lines::read_in_order(&text, |item| read(item, self.batch))?;
            self.left_out.extend(cut_off.map(LeftOut::cut_off));
            return Ok(());
        }
        (json::items(&text)?.into_iter())
            .try_for_each(|item| read(item, self.batch).map_err(|error| error.at_line(item.line)))
    }

    /// Reads each row of a table, whether it is CSV, Parquet or JSON.
    pub fn each_row(&mut self, read: impl Fn(&Fields, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        match self.head.shape() {
            Shape::Json => self.each_json(|item, batch| read(&Fields::of(item)?, batch)),
            _ => self.each_row_in_order(read),
        }
    }

    /// As [`Self::each_row`], for a reader that carries something from one row to the next.
    pub fn each_row_in_order(&mut self, mut read: impl FnMut(&Fields, &mut Batch) -> Result<()>) -> Result<()> {
        match self.head.shape() {
            Shape::Json => self.each_json_in_order(|item, batch| read(&Fields::of(item)?, batch)),
            Shape::Parquet => parquet::each_row(self.head.bytes(), self.context.config, |row| read(row, self.batch)),
            Shape::Delimited(header) => {
                let (text, mark) = (self.text()?, self.context.config.decimal_mark);
                self.left_out = delimited::each_row(&text, header, mark, |row| read(row, self.batch))?;
                Ok(())
            }
        }
    }

    /// The whole of a text file. It is not yet known to be valid UTF-8.
    pub fn text(&mut self) -> Result<Vec<u8>> {
        self.stream.read_whole()
    }

    /// One note for all the lines that were left out for one reason.
    pub fn leave_out(&mut self, lines: &[u32], reason: &str) {
        if let [line, rest @ ..] = lines {
            let more = if rest.is_empty() { String::new() } else { format!("; so were {} more like it", rest.len()) };
            self.left_out.push(LeftOut { line: *line, reason: format!("{reason}{more}") });
        }
    }

    /// The file's hash, and what was left out of it.
    pub fn finish(self) -> Result<(String, Vec<LeftOut>)> {
        Ok((self.stream.sha256()?, self.left_out))
    }
}

impl Content {
    /// The records of a format that has no mode: the file is one mode, and its folder is the run.
    pub fn one_mode() -> Self {
        Self::Records(Traits { run_is_folder: true, ..Traits::default() })
    }
}
