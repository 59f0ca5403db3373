//! Reads one file into a batch of its own.

use crate::Result;
use crate::ingest::files::{File, Progress, Stream};
use crate::ingest::formats;
use crate::ingest::reader::{
    Content, Context, FileNotice, Format, Head, Neighbours, Source, leave_out_repeats, leave_out_warm_up,
};
use crate::study::{Batch, Config};

/// What a file gave.
pub struct Yield<'f> {
    pub file: &'f File,
    pub format: &'static str,
    pub sha256: String,
    pub content: Content,
    pub batch: Batch,
    pub remarks: Vec<FileNotice>,
}

/// Reads the files of one side.
pub struct Readers<'a> {
    pub config: &'a Config,
    pub formats: &'a [&'a Format],
    pub progress: &'a Progress,
    pub neighbours: Neighbours,
}

impl Readers<'_> {
    pub fn read<'f>(&mut self, file: &'f File) -> Result<Yield<'f>> {
        let (batch, remarks, sha256) = Default::default();
        let mut given = Yield { file, format: "", sha256, content: Content::Nothing, batch, remarks };
        if let Some(content) = unopened(file) {
            return Ok(Yield { content: if file.is_loose() { Content::Nothing } else { content }, ..given });
        }
        let mut stream = Stream::open(&file.absolute, self.progress)?;
        let name = file.absolute.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let head = match Head::of(name, &mut stream, self.config) {
            Err(_) if file.is_loose() => return Ok(given),
            head => head?,
        };
        let formats = self.formats.iter().copied().chain(formats::of_tools().map(|it| it as &Format));
        let mut formats = formats.chain((!file.is_loose()).then_some(formats::TABLE));
        let Some(format) = formats.find(|format| (format.recognises)(&head, self.config)) else {
            let content = match head.bytes().trim_ascii() {
                _ if file.is_loose() => Content::Nothing,
                [] | b"[]" | b"{}" => Content::Unusable(head.why_unknown()),
                _ => Content::Unread(head.why_unknown()),
            };
            return Ok(Yield { content, ..given });
        };
        let mut source = self.source(&mut given, head, stream);
        let content = (format.read)(&mut source)?;
        let is_input =
            matches!(content, Content::Records(_) | Content::Later(_) | Content::About { .. } | Content::Supporting);
        let sha256 = if is_input { std::mem::take(&mut source.stream).sha256()? } else { String::new() };
        drop(source);
        Ok(Yield { format: format.name, sha256, content, ..given })
    }

    /// Does what had to wait for the other files, and what every file of records needs.
    pub fn finish(&mut self, given: &mut Yield) -> Result<()> {
        let (mut content, format) = (std::mem::replace(&mut given.content, Content::Nothing), given.format);
        let mut source = self.source(given, Head::default(), Stream::default());
        while let Content::Later(rest) = content {
            content = rest(&mut source)?;
        }
        if let Content::Records(recording) = &content {
            leave_out_warm_up(&mut source);
            // The clocks of load tools are coarse, and their requests are often alike.
            if !recording.is_export && (recording.traits.cases_pair || format == formats::TABLE.name) {
                leave_out_repeats(&mut source);
            }
            source.batch.describe_all(recording.traits);
        }
        drop(source);
        given.content = content;
        Ok(())
    }

    fn source<'s>(&'s mut self, given: &'s mut Yield, head: Head, stream: Stream<'s>) -> Source<'s> {
        let Yield { file, batch, remarks, .. } = given;
        let context = Context { stem: &file.stem, path: &file.absolute, relative: &file.relative, config: self.config };
        Source { context, head, batch, file, stream, remarks, neighbours: &mut self.neighbours }
    }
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
