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

/// A tree of the layouts seen so far, which share their common beginnings. Its root is the first step.
#[derive(Default)]
pub struct Layouts<'t> {
    steps: Vec<Step<'t>>,
    lessons: usize,
}

/// Stands for no step, since no list is that long.
const NO_STEP: usize = usize::MAX;

struct Step<'t> {
    bytes: &'t [u8],
    /// What follows the bytes. Without one the line ends.
    hole: Option<Hole>,
    /// The step to try after the hole, and the one to try in place of this one.
    next: usize,
    otherwise: usize,
    /// The last list or object in the hole. The next is often the same, and then needs no parsing.
    last_parsed: &'t [u8],
}

impl<'t> Layouts<'t> {
    /// Puts the line's values in their places, and gives the number of its layout if it fits one.
    #[inline]
    pub fn fill(&mut self, line: &'t str, values: &mut [Option<Value<'t>>]) -> Option<usize> {
        let (mut place, mut start) = (0, 0);
        loop {
            let step = self.steps.get_mut(place)?;
            let hole_start = start + step.bytes.len();
            match step.hole {
                _ if !step.begins(&line.as_bytes()[start..]) => {}
                None if hole_start == line.len() => return Some(place),
                Some(hole) if let Some((value, end)) = hole.read(line, hole_start, &mut step.last_parsed) => {
                    if let Some(place) = hole.place {
                        values[place] = Some(value);
                    }
                    (place, start) = (step.next, end);
                    continue;
                }
                _ => {}
            }
            place = step.otherwise;
        }
    }

    /// Adds the layout of a line that parsed well, and gives its number.
    pub fn learn(&mut self, line: &'t [u8], holes: &[(Range<usize>, Hole)]) -> Option<usize> {
        self.lessons += 1;
        if self.lessons > MOST_LAYOUTS {
            return None;
        }
        let (mut above, mut start) = (None, 0);
        for (span, hole) in holes {
            above = Some(self.step_below(above, &line[start..span.start], Some(*hole)));
            start = span.end;
        }
        Some(self.step_below(above, &line[start..], None))
    }

    /// Finds the step, or adds it.
    fn step_below(&mut self, above: Option<usize>, bytes: &'t [u8], hole: Option<Hole>) -> usize {
        let (mut place, mut last) = (above.map_or(0, |above| self.steps[above].next), None);
        while let Some(step) = self.steps.get(place) {
            if step.bytes == bytes && step.hole == hole {
                return place;
            }
            (last, place) = (Some(place), step.otherwise);
        }
        let added = self.steps.len();
        match (last, above) {
            (Some(last), _) => self.steps[last].otherwise = added,
            (None, Some(above)) => self.steps[above].next = added,
            (None, None) => {}
        }
        self.steps.push(Step { bytes, hole, next: NO_STEP, otherwise: NO_STEP, last_parsed: &[] });
        added
    }
}

impl Step<'_> {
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
            _ => start.last_chunk::<16>() == self.bytes.last_chunk() && start == self.bytes,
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
