//! Reads each file into a batch of its own.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::open::open;
use super::prepare::Opened;
use crate::Result;
use crate::ingest::files::{File, Progress, Stream};
use crate::ingest::formats;
use crate::ingest::reader::{
    Content, Context, FileNotice, Format, Head, Neighbours, Recording, Shared, Source, leave_out_repeats,
    leave_out_warm_up,
};
use crate::ingest::recipe::Builtin;
use crate::study::{Batch, Config, Traits};
use crate::threads::in_shares;

/// The format of a file that only a recipe gives a meaning.
pub const TABLE: &str = "table";

/// What a file gave.
pub struct Yield<'f> {
    pub file: &'f File,
    pub format: &'static str,
    pub sha256: String,
    pub content: Content,
    pub batch: Batch,
    pub remarks: Vec<FileNotice>,
    /// They become its records once the tables of all the files are known.
    pub tables: Vec<Opened>,
}

/// Reads the files of one side.
pub struct Readers<'a> {
    pub config: &'a Config,
    pub formats: &'a [&'a Format],
    pub progress: &'a Progress,
    pub neighbours: Neighbours,
}

impl Readers<'_> {
    /// On every core. Of several errors, that of the first file is given.
    pub fn read_all<'f>(&self, files: &[&'f File]) -> Result<Vec<Yield<'f>>> {
        // Logs and notes are worth a word only where there is nothing else.
        let are_all_loose = files.iter().all(|file| file.is_loose());
        let first_failed = AtomicUsize::new(usize::MAX);
        let read = |(place, file): (usize, &&'f File)| {
            let given = (place < first_failed.load(Ordering::Relaxed))
                .then(|| self.read(file, file.is_loose() && !are_all_loose))?;
            Some(given.map_err(|error| {
                first_failed.fetch_min(place, Ordering::Relaxed);
                error.in_file(&file.typed)
            }))
        };
        let yields: Vec<_> = in_shares(files).enumerate().filter_map(read).collect();
        let (mut yields, mut shared) = (yields.into_iter().collect::<Result<Vec<_>>>()?, Shared::default());
        while yields.iter().any(|given| matches!(given.content, Content::Later(_))) {
            for given in &mut yields {
                given.content = match std::mem::replace(&mut given.content, Content::Nothing) {
                    Content::Later(rest) => {
                        let content = rest(&mut self.source(given, Head::default(), Stream::default()), &mut shared);
                        content.map_err(|error| error.in_file(&given.file.typed))?
                    }
                    settled => settled,
                };
            }
        }
        if yields.iter().any(|given| matches!(given.content, Content::Records(_)) || Builtin::is_named(given.format)) {
            let unknown =
                yields.iter_mut().filter(|given| given.file.is_loose() && ["", TABLE].contains(&given.format));
            unknown.for_each(|given| (given.content, given.tables) = (Content::Nothing, Vec::new()));
        }
        Ok(yields)
    }

    fn read<'f>(&self, file: &'f File, is_loose: bool) -> Result<Yield<'f>> {
        let (batch, remarks, sha256, tables) = Default::default();
        let mut given = Yield { file, format: "", sha256, content: Content::Nothing, batch, remarks, tables };
        if let Some(content) = unopened(file) {
            return Ok(Yield { content: if is_loose { Content::Nothing } else { content }, ..given });
        }
        let mut stream = Stream::open(&file.absolute, self.progress)?;
        let name = file.absolute.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let head = match Head::of(name, &mut stream, self.config) {
            Err(_) if file.is_loose() => return Ok(given),
            head => head?,
        };
        let builtin = Builtin::recognising(&head);
        let mut formats = self.formats.iter().copied().chain(formats::of_tools().map(|it| it as &Format));
        let format = formats.find(|format| (format.recognises)(&head, self.config));
        if format.is_none() && builtin.is_none() && (is_loose || !head.may_hold_rows()) {
            let content = match head.bytes().trim_ascii() {
                _ if is_loose => Content::Nothing,
                [] | b"[]" | b"{}" => Content::Unusable(head.why_unknown()),
                _ if let Some(table) = head.sqlite_table() => Content::Database { why: head.why_unknown(), table },
                _ => Content::Unread(head.why_unknown()),
            };
            return Ok(Yield { content, ..given });
        }
        let mut source = self.source(&mut given, head, stream);
        let (name, content, tables) = match format {
            Some(format) => (format.name, (format.read)(&mut source)?, Vec::new()),
            None => (
                builtin.map_or(TABLE, |tool| &tool.name),
                Content::Unusable("it is empty".to_owned()),
                open(&mut source, builtin)?,
            ),
        };
        let is_input = tables.iter().any(|table| table.is_ok())
            || matches!(content, Content::Records(_) | Content::Later(_) | Content::About { .. } | Content::Supporting);
        let sha256 = if is_input { std::mem::take(&mut source.stream).sha256()? } else { String::new() };
        drop(source);
        Ok(Yield { format: name, sha256, content, tables, ..given })
    }

    fn source<'s>(&'s self, given: &'s mut Yield, head: Head, stream: Stream<'s>) -> Source<'s> {
        let Yield { file, batch, remarks, .. } = given;
        let context = Context { stem: &file.stem, path: &file.absolute, config: self.config };
        Source { context, head, batch, file, stream, remarks, neighbours: &self.neighbours }
    }
}

/// What every file of records needs.
pub fn tidy_all(yields: &mut [Yield]) {
    yields.par_iter_mut().for_each(|Yield { content, batch, remarks, format, .. }| {
        let Content::Records(Recording { traits, is_export, .. }) = *content else { return };
        remarks.extend(leave_out_warm_up(batch));
        // The clocks of load tools are coarse, and their requests are often alike.
        if !is_export && (traits.cases_pair || *format == TABLE) {
            remarks.extend(leave_out_repeats(batch));
        }
        // Anyone may have sorted a table, or pasted two together.
        batch.describe_all(Traits { one_sitting: *format != TABLE && !is_export, ..traits });
    });
}

fn unopened(file: &File) -> Option<Content> {
    Some(match File::packing(&file.absolute) {
        _ if file.is_config() => Content::Unusable("a study has one report.toml, in its top folder".to_owned()),
        _ if file.absolute.is_symlink() && !file.absolute.exists() => {
            Content::Unread("it is a link to nothing".to_owned())
        }
        Some("gz" | "zst") | None => return None,
        Some(_) => {
            Content::Unread("it is compressed, and only .gz and .zst are read; unpack it, or pipe it to `-`".to_owned())
        }
    })
}
