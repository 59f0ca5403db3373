//! Reads a file's blocks on every core. They are merged in the file's order, so threads cannot change the result.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::stream::{RowsEnd, Stream};
use crate::study::Batch;
use crate::threads::lock;
use crate::{Error, Result};

/// Room is made for a file's records at once, since growing copies every column again and again.
const MOST_ROWS_FORESEEN: usize = 20_000_000;

/// What parsing a block came to.
#[derive(Default)]
pub struct Tally {
    pub lines: u32,
    /// A last line that stops short: an error unless it is also the last of the file.
    pub cut_off: Option<Error>,
}

/// Its lines count from the start of its block.
struct Parsed {
    batch: Batch,
    has_content: bool,
    /// How many records the whole file has, if this block is typical.
    expected: usize,
    tally: Result<Tally>,
}

struct Merger<'b> {
    batch: &'b mut Batch,
    waiting: BTreeMap<usize, Parsed>,
    merged_blocks: usize,
    tally: Tally,
    error: Option<Error>,
}

/// Parses the rest of `stream`, which follows `lines_before` lines, into `batch`.
/// Returns the number of a last line that was cut off and left out.
pub fn in_parallel(
    stream: &mut Stream,
    (rows_end, lines_before): (RowsEnd, u32),
    batch: &mut Batch,
    parse: &(dyn Fn(&[u8], &mut Batch) -> Result<Tally> + Sync),
) -> Result<Option<u32>> {
    let (hash, file_bytes) = (Arc::clone(&stream.hash), stream.bytes);
    let (most_threads, blocks) = (if stream.is_small() { 1 } else { usize::MAX }, Mutex::new((stream, 0)));
    merged(batch, lines_before, most_threads, &|block| {
        let mut turn = lock(&blocks);
        let (index, filled) = (turn.1, turn.0.next_block(block, rows_end));
        turn.1 += 1;
        hash.catch_up(turn);
        if block.is_empty() && filled.is_ok() {
            return None;
        }
        let mut batch = Batch::default();
        let tally = filled.and_then(|()| parse(block, &mut batch));
        let expected = batch.len() * file_bytes / block.len().max(1) * 21 / 20;
        Some((index, Parsed { expected, batch, has_content: tally.is_err() || !block.trim_ascii().is_empty(), tally }))
    })
}

/// As [`in_parallel`], for spans of rows that are in memory and know their own lines.
pub fn in_parts(
    parts: &[Range<usize>],
    batch: &mut Batch,
    parse: impl Fn(Range<usize>, &mut Batch) -> Result<()> + Sync,
) -> Result<()> {
    let taken = AtomicUsize::new(0);
    let next = |_: &mut Vec<u8>| {
        let (index, mut batch) = (taken.fetch_add(1, Ordering::Relaxed), Batch::default());
        let tally = parse(parts.get(index)?.clone(), &mut batch).map(|()| Tally::default());
        Some((index, Parsed { batch, has_content: true, expected: parts.last()?.end, tally }))
    };
    merged(batch, 0, parts.len(), &next).map(drop)
}

/// Gives the next block's place in the file and its records. It is lent a buffer that its thread keeps.
type NextBlock<'n> = &'n (dyn Fn(&mut Vec<u8>) -> Option<(usize, Parsed)> + Sync);

fn merged(batch: &mut Batch, lines_before: u32, most_threads: usize, next: NextBlock) -> Result<Option<u32>> {
    let tally = Tally { lines: lines_before, cut_off: None };
    let merger = Mutex::new(Merger { batch, waiting: BTreeMap::new(), merged_blocks: 0, tally, error: None });
    let work = || {
        let mut buffer = Vec::new();
        while let Some((index, parsed)) = next(&mut buffer) {
            let has_failed = parsed.tally.is_err();
            if !lock(&merger).accept(index, parsed) || has_failed {
                return;
            }
        }
    };
    rayon::scope(|scope| {
        (1..most_threads.min(rayon::current_num_threads())).for_each(|_| scope.spawn(|_| work()));
        work();
    });
    let merger = lock(&merger);
    merger.error.clone().map_or(Ok(merger.tally.cut_off.as_ref().and_then(|cut_off| cut_off.line)), Err)
}

impl Merger<'_> {
    /// Merges every block whose turn has come, and says whether reading should go on.
    fn accept(&mut self, index: usize, parsed: Parsed) -> bool {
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
