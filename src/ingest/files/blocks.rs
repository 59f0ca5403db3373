//! Reads a file's blocks on every core. They are merged in the file's order, so threads cannot change the result.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::stream::{RowsEnd, Stream};
use crate::study::Batch;
use crate::threads::lock;
use crate::{Error, Result};

const ROWS_A_PART: usize = 8192;
/// Room is made for a file's records at once, since growing copies every column again and again.
const MOST_ROWS_FORESEEN: usize = 20_000_000;
const PARTS_AT_ONCE: usize = 16;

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
    let (hash, is_small) = (Arc::clone(&stream.hash), stream.is_small());
    let file_bytes = stream.bytes;
    let blocks = Mutex::new((stream, 0));
    let tally = Tally { lines: lines_before, cut_off: None };
    let merger = Mutex::new(Merger { batch, waiting: BTreeMap::new(), merged_blocks: 0, tally, error: None });
    let work = || {
        let mut block = Vec::new();
        loop {
            let mut turn = lock(&blocks);
            let (index, filled) = (turn.1, turn.0.next_block(&mut block, rows_end));
            turn.1 += 1;
            hash.catch_up(turn);
            if block.is_empty() && filled.is_ok() {
                return;
            }
            let mut batch = Batch::default();
            let tally = filled.and_then(|()| parse(&block, &mut batch));
            let has_failed = tally.is_err();
            let expected = (batch.len() * file_bytes / block.len().max(1) * 21 / 20).min(MOST_ROWS_FORESEEN);
            let parsed = Parsed { expected, batch, has_content: has_failed || !block.trim_ascii().is_empty(), tally };
            if !lock(&merger).accept(index, parsed) || has_failed {
                return;
            }
        }
    };
    rayon::scope(|scope| {
        (1..if is_small { 1 } else { rayon::current_num_threads() }).for_each(|_| scope.spawn(|_| work()));
        work();
    });
    let merger = lock(&merger);
    merger.error.clone().map_or(Ok(merger.tally.cut_off.as_ref().and_then(|cut_off| cut_off.line)), Err)
}

/// As [`in_parallel`], for rows that are in memory and know their own lines.
pub fn in_parts(
    rows: usize,
    rows_in_file: usize,
    batch: &mut Batch,
    parse: impl Fn(Range<usize>, &mut Batch) -> Result<()> + Sync,
) -> Result<()> {
    let starts: Vec<usize> = (0..rows).step_by(ROWS_A_PART).collect();
    let part = |start: &usize| {
        let mut part = Batch::default();
        parse(*start..rows.min(start + ROWS_A_PART), &mut part).map(|()| part)
    };
    for starts in starts.chunks(PARTS_AT_ONCE) {
        for part in starts.par_iter().map(part).collect::<Vec<_>>() {
            batch.append(part?, 0);
            batch.reserve(rows_in_file.min(MOST_ROWS_FORESEEN));
        }
    }
    Ok(())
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
                        self.batch.reserve(parsed.expected);
                    }
                }
                Err(error) => _ = self.error.get_or_insert(placed(error)),
            }
        }
        self.error.is_none()
    }
}
