//! The seam between a file and the reader of its format.

use super::cases::CaseList;
use super::head::Head;
use super::json::{self, Item};
use super::lines;
use super::stream::Stream;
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
    cut_off_line: Option<u32>,
}

impl<'a> Source<'a> {
    pub fn new(stream: Stream<'a>, head: Head, context: Context<'a>, batch: &'a mut Batch) -> Self {
        Self { context, head, batch, stream, cut_off_line: None }
    }

    /// Reads each line of JSON Lines, on every core, or each value of a document or of its array.
    pub fn each_json(&mut self, read: impl Fn(Item, &mut Batch) -> Result<()> + Sync) -> Result<()> {
        if !self.head.is_json_lines() {
            return self.each_json_in_order(read);
        }
        self.cut_off_line = lines::read_in_parallel(&mut self.stream, self.batch, &read)?;
        Ok(())
    }

    /// As [`Self::each_json`], for a reader that carries something from one value to the next.
    pub fn each_json_in_order(&mut self, mut read: impl FnMut(Item, &mut Batch) -> Result<()>) -> Result<()> {
        let text = self.text()?;
        if self.head.is_json_lines() {
            self.cut_off_line = lines::read_in_order(&text, |item| read(item, self.batch))?;
            return Ok(());
        }
        (json::items(&text)?.into_iter())
            .try_for_each(|item| read(item, self.batch).map_err(|error| error.at_line(item.line)))
    }

    /// The whole of a text file. It is not yet known to be valid UTF-8.
    pub fn text(&mut self) -> Result<Vec<u8>> {
        self.stream.read_whole()
    }

    /// The whole of a binary file.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        self.stream.read_binary()
    }

    /// The file's hash, and the number of a last line that was cut off.
    pub fn finish(self) -> Result<(String, Option<u32>)> {
        Ok((self.stream.sha256()?, self.cut_off_line))
    }
}
