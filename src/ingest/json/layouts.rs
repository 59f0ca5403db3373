//! Recognises a line of JSON as one seen before with other values, which is several times faster than parsing it.
//!
//! A program writes its records from few templates. A layout is such a template: stretches of exact bytes, with a hole
//! for each value. A line that fits one is valid JSON, and means the same apart from the holes.

use std::ops::Range;

use jiter::Jiter;
use serde::de::IgnoredAny;

use crate::ingest::fields::{JsonItem, NumberStyle, Value};

/// Lines that never repeat would make every look-up slow and gain nothing.
const MOST_LAYOUTS: usize = 256;
/// A shorter value cannot be nested past the limit.
const SHALLOW_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub struct Hole {
    /// Where its value goes, if it is wanted.
    pub place: Option<usize>,
    /// An object here is one value. Otherwise its keys belong to another layout.
    pub takes_objects: bool,
}

/// A tree of the layouts seen so far, which share their common beginnings.
pub struct Layouts<'t> {
    /// For each node, the last list or object before it. The next is often the same, and then needs no parsing.
    last_parsed: Vec<&'t [u8]>,
    nodes: Vec<Vec<Step>>,
    lessons: usize,
}

struct Step {
    bytes: Vec<u8>,
    /// The hole that follows, and then the next node. Without one the line ends.
    then: Option<(Hole, usize)>,
}

impl Default for Layouts<'_> {
    fn default() -> Self {
        Self { last_parsed: vec![&[]], nodes: vec![Vec::new()], lessons: 0 }
    }
}

impl<'t> Layouts<'t> {
    /// Puts the line's values in their places, and says whether it fits a layout.
    #[inline]
    pub fn fill(&mut self, line: &'t str, values: &mut [Option<Value<'t>>]) -> bool {
        let (mut node, mut start) = (0, 0);
        'holes: loop {
            for step in self.nodes[node].iter().filter(|step| step.begins(&line.as_bytes()[start..])) {
                let hole_start = start + step.bytes.len();
                match step.then {
                    None if hole_start == line.len() => return true,
                    None => {}
                    Some((hole, next)) => {
                        let Some((value, end)) = hole.read(line, hole_start, &mut self.last_parsed[next]) else {
                            continue;
                        };
                        if let Some(place) = hole.place {
                            values[place] = Some(value);
                        }
                        (node, start) = (next, end);
                        continue 'holes;
                    }
                }
            }
            return false;
        }
    }

    /// Adds the layout of a line that parsed well.
    pub fn learn(&mut self, line: &[u8], holes: &[(Range<usize>, Hole)]) {
        self.lessons += 1;
        if self.lessons > MOST_LAYOUTS {
            return;
        }
        let (mut node, mut start) = (0, 0);
        for (span, hole) in holes {
            let bytes = &line[start..span.start];
            let known = self.nodes[node].iter().filter(|step| step.bytes == bytes).find_map(|step| step.then);
            node = known.map(|(_, next)| next).unwrap_or_else(|| {
                let next = self.nodes.len();
                self.nodes.push(Vec::new());
                self.last_parsed.push(&[]);
                self.nodes[node].push(Step { bytes: bytes.to_vec(), then: Some((*hole, next)) });
                next
            });
            start = span.end;
        }
        self.nodes[node].push(Step { bytes: line[start..].to_vec(), then: None });
    }
}

impl Step {
    /// Keys are short, so two overlapping words beat a call to compare them.
    #[inline]
    fn begins(&self, rest: &[u8]) -> bool {
        let Some(start) = rest.get(..self.bytes.len()) else { return false };
        match start.len() {
            4..8 => {
                start.first_chunk::<4>() == self.bytes.first_chunk()
                    && start.last_chunk::<4>() == self.bytes.last_chunk()
            }
            8..=16 => {
                start.first_chunk::<8>() == self.bytes.first_chunk()
                    && start.last_chunk::<8>() == self.bytes.last_chunk()
            }
            17..=32 => {
                start.first_chunk::<16>() == self.bytes.first_chunk()
                    && start.last_chunk::<16>() == self.bytes.last_chunk()
            }
            _ => start == self.bytes,
        }
    }
}

impl Hole {
    /// The value at `start`, and where it ends.
    #[inline(always)]
    pub fn read<'t>(self, line: &'t str, start: usize, last_parsed: &mut &'t [u8]) -> Option<(Value<'t>, usize)> {
        let rest = line.as_bytes().get(start..)?;
        let cell = |span: Range<usize>, end| Some((Value::Cell(line.get(span)?, NumberStyle::Plain), end));
        let bare = |length: usize| cell(start..start + length, start + length);
        match rest {
            [b'"', inside @ ..] if let Some(length) = plain_length(inside) => {
                cell(start + 1..start + 1 + length, start + length + 2)
            }
            [b'-' | b'0'..=b'9', ..] if let Some(length) = number_length(rest) => bare(length),
            [b't', b'r', b'u', b'e', ..] => bare(4),
            [b'f', b'a', b'l', b's', b'e', ..] => bare(5),
            [b'n', b'u', b'l', b'l', ..] => Some((Value::Null, start + 4)),
            [b'[', b']', ..] | [b'{', b'}', ..] => Some((Value::Json(&rest[..2]), start + 2)),
            [b'{', ..] if !self.takes_objects => None,
            [first, ..] if first.is_ascii_whitespace() => None,
            [first, ..] => {
                if !matches!(first, b'[' | b'{') || last_parsed.is_empty() || !rest.starts_with(last_parsed) {
                    *last_parsed = parsed(rest)?;
                }
                Some((Value::Json(last_parsed), start + last_parsed.len()))
            }
            [] => None,
        }
    }
}

/// The well-formed value at the start of `bytes`.
fn parsed(bytes: &[u8]) -> Option<&[u8]> {
    let mut parser = Jiter::new(bytes).with_allow_inf_nan();
    parser.next_skip().ok()?;
    let bytes = &bytes[..parser.current_index()];
    let is_shallow = bytes.len() < SHALLOW_BYTES || bytes[0] == b'"' || {
        // One level of the limit belongs to the record around it.
        JsonItem { bytes: &[b"[", bytes, b"]"].concat(), line: 1 }.parse::<IgnoredAny>().is_ok()
    };
    is_shallow.then_some(bytes)
}

/// The length of a string up to its closing quote, unless it has an escape or is not valid.
#[inline(always)]
fn plain_length(inside: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    // The lowest byte under `limit` gets its top bit set, and none below it does.
    let under = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let mut length = 0;
    while let Some(word) = inside[length..].first_chunk().map(|bytes| u64::from_le_bytes(*bytes)) {
        let special = under(word, b' ') | under(word ^ (ONES * 0x22), 1) | under(word ^ (ONES * 0x5c), 1);
        if special != 0 {
            length += special.trailing_zeros() as usize / 8;
            return (inside[length] == b'"').then_some(length);
        }
        length += 8;
    }
    length += inside[length..].iter().position(|byte| matches!(byte, ..b' ' | b'"' | b'\\'))?;
    (inside[length] == b'"').then_some(length)
}

/// The length of a number without an exponent.
#[inline(always)]
fn number_length(bytes: &[u8]) -> Option<usize> {
    let digits_from = |start: usize| bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let sign = usize::from(bytes[0] == b'-');
    let whole = digits_from(sign);
    let mut length = sign + whole;
    if bytes.get(length) == Some(&b'.') {
        length += 1 + Some(digits_from(length + 1)).filter(|digits| *digits > 0)?;
    }
    let is_whole_sound = whole == 1 || (whole > 1 && bytes[sign] != b'0');
    (is_whole_sound && !matches!(bytes.get(length), Some(b'e' | b'E'))).then_some(length)
}
