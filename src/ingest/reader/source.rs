//! A format, the open file that its reader is given, and what the reader makes of it.

use std::path::Path;
use std::sync::Arc;

use super::head::Head;
use super::neighbours::{Neighbours, Shared};
use super::recording::{FileNotice, Recording, RunIs};
use crate::Result;
use crate::ingest::files::{File, Stream};
use crate::study::{Batch, Config, Traits};

/// A format that `report` reads.
pub struct Format {
    pub name: &'static str,
    pub recognises: fn(&Head, &Config) -> bool,
    /// Pushes the file's records into the source's batch.
    pub read: fn(&mut Source) -> Result<Content>,
}

type Rest = Box<dyn FnOnce(&mut Source, &mut Shared) -> Result<Content> + Send>;

/// What a file turned out to hold.
pub enum Content {
    Records(Recording),
    /// A known file that is no input, such as an earlier report.
    Nothing,
    /// No records of its own, but something that those of other files may need.
    Supporting,
    /// No records, and why: it holds summaries, say.
    Unusable(String),
    /// Perhaps records, and why they could not be read.
    Unread(String),
    /// An SQLite database, with the name of a table to export.
    Database {
        why: String,
        table: String,
    },
    /// Words on the records of the file `stem` in the same folder. Of several, the one in `format` is meant.
    About {
        stem: String,
        format: &'static str,
        content: Vec<u8>,
    },
    /// The next step, which the files take in their order once all have taken the last. By then the source has its
    /// batch, and no bytes.
    Later(Rest),
}

/// What a reader knows besides the bytes.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The file's name without its extension: the mode of a record that has none.
    pub stem: &'a str,
    pub path: &'a Path,
    pub config: &'a Config,
}

/// One open file. A reader takes its content once, as text or row by row.
pub struct Source<'a> {
    pub context: Context<'a>,
    pub head: Head,
    /// The file's own. Its rows count from 0.
    pub batch: &'a mut Batch,
    pub(in crate::ingest) file: &'a File,
    pub(in crate::ingest) stream: Stream<'a>,
    pub(in crate::ingest) remarks: &'a mut Vec<FileNotice>,
    pub(in crate::ingest) neighbours: &'a Neighbours,
}

impl Content {
    pub fn later(rest: impl FnOnce(&mut Source, &mut Shared) -> Result<Self> + Send + 'static) -> Self {
        Self::Later(Box::new(rest))
    }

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

    /// One note for all the lines that were left out for one reason, which completes "was left out: ...".
    pub fn leave_out(&mut self, lines: &[u32], reason: &str) {
        self.remarks.extend(FileNotice::left_out(lines, reason));
    }

    /// Something that a reader of the figures must know, about so many records.
    pub fn finding(&mut self, code: &'static str, records: usize, sentence: String) {
        self.remarks.push(FileNotice::finding(code, records, sentence));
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
