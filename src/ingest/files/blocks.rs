//! Reads a file's blocks on every core. They are merged in the file's order, so threads cannot change the result.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::stream::{RowsEnd, Stream};
use crate::study::{Batch, Row};
use crate::threads::lock;
use crate::{Error, Result};

/// Room is made for a file's records at once, since growing copies every column again and again.
const MOST_ROWS_FORESEEN: usize = 20_000_000;
/// Enough that a helper does not run out while the reading thread parses.
const BLOCKS_AHEAD: usize = 2;

/// What a block's rows are read into, and the blocks are merged in.
pub trait Part: Default + Send {
    fn rows(&self) -> usize;
    /// Adds rows that were read from further down the file, after `lines_before` lines.
    fn append(&mut self, other: Self, lines_before: u32);
    /// Makes room for so many rows in all.
    fn reserve(&mut self, rows: usize);
    fn truncate(&mut self, rows: usize);
}

impl Part for Batch {
    fn rows(&self) -> usize {
        self.len()
    }

    fn append(&mut self, other: Self, lines_before: u32) {
        Batch::append(self, other, lines_before);
    }

    fn reserve(&mut self, rows: usize) {
        Batch::reserve(self, rows);
    }

    fn truncate(&mut self, rows: usize) {
        self.remove(&Vec::from_iter(rows as Row..self.len() as Row));
    }
}

/// What parsing a block came to.
#[derive(Default)]
pub struct Tally {
    pub lines: u32,
    /// A last line that stops short: an error unless it is also the last of the file.
    pub cut_off: Option<Error>,
}

/// Its lines count from the start of its block.
struct Parsed<P> {
    batch: P,
    has_content: bool,
    /// How many records the whole file has, if this block is typical.
    expected: usize,
    tally: Result<Tally>,
}

struct Merger<'b, P> {
    batch: &'b mut P,
    waiting: BTreeMap<usize, Parsed<P>>,
    merged_blocks: usize,
    tally: Tally,
    error: Option<Error>,
}

/// Parses the rest of `stream`, which follows `lines_before` lines, into `batch`.
/// Returns the number of a last line that was cut off and left out.
pub fn in_parallel<P: Part>(
    stream: &mut Stream,
    (rows_end, lines_before): (RowsEnd, u32),
    batch: &mut P,
    parse: &(dyn Fn(&[u8], &mut P) -> Result<Tally> + Sync),
) -> Result<Option<u32>> {
    let (file_bytes, helpers) = (stream.bytes, if stream.is_small() { 0 } else { usize::MAX });
    let spare = Mutex::new(Vec::new());
    let blocks = std::iter::from_fn(|| {
        let buffer = lock(&spare).pop().unwrap_or_default();
        stream.next_block(buffer, rows_end).transpose()
    });
    merged((batch, lines_before), blocks, (helpers, BLOCKS_AHEAD), |block: Result<Vec<u8>>| {
        let (mut batch, bytes) = (P::default(), block.as_deref().unwrap_or_default());
        let tally = block.as_ref().map_err(Error::clone).and_then(|block| parse(block, &mut batch));
        let expected = batch.rows() * file_bytes / bytes.len().max(1) * 21 / 20;
        let has_content = tally.is_err() || !bytes.trim_ascii().is_empty();
        lock(&spare).extend(block);
        Parsed { expected, batch, has_content, tally }
    })
}

/// As [`in_parallel`], for spans of rows that are in memory and know their own lines.
pub fn in_parts<P: Part>(
    parts: &[Range<usize>],
    batch: &mut P,
    parse: impl Fn(Range<usize>, &mut P) -> Result<()> + Sync,
) -> Result<()> {
    let expected = parts.last().map_or(0, |last| last.end);
    let parse = |part| {
        let mut batch = P::default();
        let tally = parse(part, &mut batch).map(|()| Tally::default());
        Parsed { batch, has_content: true, expected, tally }
    };
    merged((batch, 0), parts.iter().cloned(), (parts.len().saturating_sub(1), 1), parse).map(drop)
}

/// Reading and hashing cannot be shared out, so this thread does them. It parses only when it is `lead` blocks ahead
/// of each helper.
fn merged<Block: Send, P: Part>(
    (batch, lines_before): (&mut P, u32),
    blocks: impl Iterator<Item = Block>,
    (most_helpers, lead): (usize, usize),
    parse: impl Fn(Block) -> Parsed<P> + Sync,
) -> Result<Option<u32>> {
    let tally = Tally { lines: lines_before, cut_off: None };
    let merger = Mutex::new(Merger { batch, waiting: BTreeMap::new(), merged_blocks: 0, tally, error: None });
    let (helpers, first_failed) = (most_helpers.min(rayon::current_num_threads() - 1), AtomicUsize::new(usize::MAX));
    let is_wanted = |(index, _): &(usize, Block)| *index < first_failed.load(Ordering::Relaxed);
    let work = |(index, block)| {
        let parsed = parse(block);
        if parsed.tally.is_err() | !lock(&merger).accept(index, parsed) {
            first_failed.fetch_min(index, Ordering::Relaxed);
        }
    };
    let (sender, queue) = crossbeam_channel::unbounded();
    rayon::in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| queue.iter().filter(is_wanted).for_each(work)));
        for block in blocks.enumerate().take_while(is_wanted) {
            _ = sender.send(block);
            if queue.len() > lead * helpers {
                queue.try_recv().into_iter().for_each(work);
            }
        }
        drop(sender);
        queue.iter().filter(is_wanted).for_each(work);
    });
    let merger = lock(&merger);
    merger.error.clone().map_or(Ok(merger.tally.cut_off.as_ref().and_then(|cut_off| cut_off.line)), Err)
}

impl<P: Part> Merger<'_, P> {
    /// Merges every block whose turn has come, and says whether reading should go on.
    fn accept(&mut self, index: usize, parsed: Parsed<P>) -> bool {
        self.waiting.insert(index, parsed);
        while self.error.is_none() {
            let Some(parsed) = self.waiting.remove(&self.merged_blocks) else { break };
            self.merged_blocks += 1;
            let before = self.tally.lines;
            let placed = |error: Error| Error { line: error.line.map(|line| line.saturating_add(before)), ..error };
            self.error = self.tally.cut_off.take_if(|_| parsed.has_content);
            match parsed.tally {
                Ok(Tally { lines, cut_off }) => {
                    self.tally.cut_off = cut_off.map(placed).or(self.tally.cut_off.take());
                    self.tally.lines = before.saturating_add(lines);
                    self.batch.append(parsed.batch, before);
                    if self.merged_blocks == 1 {
                        self.batch.reserve(parsed.expected.min(MOST_ROWS_FORESEEN));
                    }
                }
                Err(error) => _ = self.error.get_or_insert(placed(error)),
            }
        }
        self.error.is_none()
    }
}
