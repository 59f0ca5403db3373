//! Reads JSON Lines on every core. Blocks are merged in file order, so threads cannot change the result.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::json::Item;
use super::stream::Stream;
use crate::hash::lock;
use crate::study::Batch;
use crate::{Error, Result};

/// What one block gave. Its lines count from the start of the block.
#[derive(Default)]
struct Parsed {
    batch: Batch,
    lines: u32,
    has_content: bool,
    /// A last line that stops short: an error unless it is also the last of the file.
    cut_off: Option<Error>,
    error: Option<Error>,
}

struct Merger<'b> {
    batch: &'b mut Batch,
    waiting: BTreeMap<usize, Parsed>,
    merged_blocks: usize,
    lines: u32,
    cut_off: Option<Error>,
    error: Option<Error>,
}

/// Reads every line into `batch`. Returns the number of a last line that was cut off and left out.
pub fn read_in_parallel<R: FnMut(Item, &mut Batch) -> Result<()>>(
    stream: &mut Stream,
    batch: &mut Batch,
    new_reader: &(impl Fn() -> R + Sync),
) -> Result<Option<u32>> {
    let hash = Arc::clone(&stream.hash);
    let blocks = Mutex::new((stream, 0));
    let merger =
        Mutex::new(Merger { batch, waiting: BTreeMap::new(), merged_blocks: 0, lines: 0, cut_off: None, error: None });
    rayon::broadcast(|_| {
        let mut block = Vec::new();
        loop {
            let mut turn = lock(&blocks);
            let (index, filled) = (turn.1, turn.0.next_block(&mut block));
            turn.1 += 1;
            hash.catch_up(turn);
            let is_last = filled.is_err() || block.is_empty();
            let parsed = match filled {
                Ok(()) => parse(&block, new_reader()),
                Err(error) => Parsed { error: Some(error), has_content: true, ..Parsed::default() },
            };
            if !lock(&merger).accept(index, parsed) || is_last {
                return;
            }
        }
    });
    let merger = lock(&merger);
    merger.error.clone().map_or(Ok(merger.cut_off.as_ref().and_then(|cut_off| cut_off.line)), Err)
}

/// Reads the lines of a whole file in order, as [`read_in_parallel`] does a block at a time.
pub fn read_in_order<'t>(text: &'t [u8], read: impl FnMut(Item<'t>) -> Result<()>) -> Result<Option<u32>> {
    Ok(each_line(text, read)?.1.and_then(|cut_off| cut_off.line))
}

fn parse(block: &[u8], mut read: impl FnMut(Item, &mut Batch) -> Result<()>) -> Parsed {
    let mut parsed = Parsed { has_content: !block.trim_ascii().is_empty(), ..Parsed::default() };
    match each_line(block, |item| read(item, &mut parsed.batch)) {
        Ok((lines, cut_off)) => (parsed.lines, parsed.cut_off) = (lines, cut_off),
        Err(error) => parsed.error = Some(error),
    }
    parsed
}

/// Returns the number of lines, and the error of a last line that stops short.
fn each_line<'t>(text: &'t [u8], mut read: impl FnMut(Item<'t>) -> Result<()>) -> Result<(u32, Option<Error>)> {
    let (mut line, mut start, mut cut_off) = (0, 0, None);
    let unterminated = (!text.ends_with(b"\n") && !text.is_empty()).then_some(text.len());
    for end in memchr::memchr_iter(b'\n', text).chain(unterminated) {
        line += 1;
        let item = Item { bytes: text[start..end].trim_ascii(), line };
        start = end + 1;
        if item.bytes.is_empty() {
            continue;
        }
        match read(item) {
            Ok(()) => {}
            Err(error) if text[end..].trim_ascii().is_empty() && item.is_cut_off() => {
                cut_off = Some(error.at_line(line))
            }
            Err(error) => return Err(error.at_line(line)),
        }
    }
    Ok((line, cut_off))
}

impl Merger<'_> {
    /// Merges every block whose turn has come, and says whether reading should go on.
    fn accept(&mut self, index: usize, parsed: Parsed) -> bool {
        self.waiting.insert(index, parsed);
        while self.error.is_none() {
            let Some(parsed) = self.waiting.remove(&self.merged_blocks) else { break };
            self.merged_blocks += 1;
            let lines_before = self.lines;
            let placed =
                |error: Error| Error { line: error.line.map(|line| line.saturating_add(lines_before)), ..error };
            if parsed.has_content {
                self.error = self.cut_off.take().or(parsed.error.map(placed));
                self.cut_off = parsed.cut_off.map(placed);
            }
            self.batch.append(parsed.batch, lines_before);
            self.lines = lines_before.saturating_add(parsed.lines);
        }
        self.error.is_none()
    }
}
