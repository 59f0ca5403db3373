//! A file's bytes as UTF-8, in blocks of whole lines, hashed on the way.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Progress;
use super::discover::File;
use super::head::Head;
use super::tabular::parquet;
use crate::error::line_at;
use crate::hash::RunningHash;
use crate::study::Config;
use crate::{Error, Result};

/// Small enough that a block is still in the processor's cache when it is parsed.
const BLOCK_BYTES: usize = 512 << 10;
const MAX_LINE_BYTES: usize = 64 << 20;
/// For the formats that cannot be read a line at a time.
const MAX_WHOLE_BYTES: usize = 2 << 30;

/// Drops a byte order mark, and turns marked UTF-16 into UTF-8.
fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads a small text file, such as `report.toml`.
pub fn read_text(path: &Path) -> Result<String> {
    let read = std::fs::File::open(path).and_then(|file| io::read_to_string(decoded(file)));
    read.map_err(|cause| Error::io(path, cause))
}

/// Sees the bytes as they are on disk, before any decoding.
struct Metered<'a> {
    bytes: Box<dyn Read + Send>,
    hash: Arc<RunningHash>,
    progress: &'a Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.hash.defer(&buffer[..count]);
        self.progress.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

pub struct Stream<'a> {
    text: Box<dyn Read + Send + 'a>,
    pub hash: Arc<RunningHash>,
    /// Read, and not yet handed out.
    pending: Vec<u8>,
}

impl<'a> Stream<'a> {
    pub fn open(file: &File, progress: &'a Progress) -> Result<Self> {
        let bytes: Box<dyn Read + Send> = if file.is_standard_input() {
            Box::new(io::stdin())
        } else {
            Box::new(std::fs::File::open(&file.absolute).map_err(Error::new)?)
        };
        let hash = Arc::default();
        let text = Box::new(decoded(Metered { bytes, hash: Arc::clone(&hash), progress }));
        Ok(Self { text, hash, pending: Vec::new() })
    }

    /// Looks at the start of the file, and leaves it to be read. Parquet names its columns last, so it is taken whole.
    pub fn head(&mut self, config: &Config) -> Result<Head> {
        let mut start = Vec::new();
        self.fill(&mut start)?;
        if start.starts_with(parquet::MAGIC) {
            while self.fill(&mut start)? {
                refuse_large_file(&start)?;
            }
            return Head::of_parquet(start);
        }
        // One export of spans can fill a line of megabytes, and a whole line is what tells JSON Lines.
        let mut searched = 0;
        while memchr::memchr(b'\n', &start[searched..]).is_none() {
            searched = start.len();
            refuse_long_line(&start)?;
            if !self.fill(&mut start)? {
                break;
            }
        }
        self.pending.clone_from(&start);
        Ok(Head::of_text(start, config))
    }

    /// Appends a block's worth of bytes, and says whether there were any.
    fn fill(&mut self, buffer: &mut Vec<u8>) -> Result<bool> {
        self.hash.catch_up(());
        buffer.reserve(BLOCK_BYTES);
        let count = self.text.by_ref().take(BLOCK_BYTES as u64).read_to_end(buffer).map_err(Error::new)?;
        Ok(count > 0)
    }

    /// Replaces `block` with the next whole lines. It is left empty at the end of the file.
    /// An error's line counts from the start of the block.
    pub fn next_block(&mut self, block: &mut Vec<u8>) -> Result<()> {
        block.clear();
        block.append(&mut self.pending);
        let mut searched = 0;
        loop {
            if let Some(newline) = memchr::memrchr(b'\n', &block[searched..]) {
                self.pending.extend(block.drain(searched + newline + 1..));
                return refuse_long_line(block);
            }
            refuse_long_line(block)?;
            searched = block.len();
            if !self.fill(block)? {
                return Ok(());
            }
        }
    }

    /// All that is left of a text file.
    pub fn read_whole(&mut self) -> Result<Vec<u8>> {
        let (mut whole, mut block) = (Vec::new(), Vec::new());
        loop {
            self.next_block(&mut block).map_err(|error| Error { line: Some(line_at(&whole, whole.len())), ..error })?;
            if block.is_empty() {
                return Ok(whole);
            }
            whole.extend_from_slice(&block);
            refuse_large_file(&whole)?;
        }
    }

    /// Of the whole file, however much of it was needed.
    pub fn sha256(mut self) -> Result<String> {
        while self.fill(&mut Vec::new())? {}
        Ok(self.hash.finish())
    }
}

/// Only a block's first line can be longer than a block.
fn refuse_long_line(block: &[u8]) -> Result<()> {
    if block.len() > MAX_LINE_BYTES && memchr::memchr(b'\n', &block[..=MAX_LINE_BYTES]).is_none() {
        let message = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
        return Err(Error::new(message).at_line(1));
    }
    Ok(())
}

fn refuse_large_file(bytes: &[u8]) -> Result<()> {
    if bytes.len() > MAX_WHOLE_BYTES {
        let limit = MAX_WHOLE_BYTES >> 30;
        return Err(Error::new(format!("the file is over the limit of {limit} GiB; only JSON Lines may be larger")));
    }
    Ok(())
}
