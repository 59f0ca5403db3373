//! Every distinct string of a study, stored once.

use std::cmp::Ordering;

use foldhash::fast::FixedState;
use string_interner::backend::StringBackend;
use string_interner::{StringInterner, Symbol};

/// Stands for a string in a [`Texts`], so that a record holds no string of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(pub(crate) u32);

impl Text {
    /// Texts are numbered from 0 in order of first appearance.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Symbol for Text {
    fn try_from_usize(index: usize) -> Option<Self> {
        index.try_into().ok().map(Self)
    }

    fn to_usize(self) -> usize {
        self.index()
    }
}

const RECENT: usize = 256;

#[derive(Debug)]
pub struct Texts {
    all: StringInterner<StringBackend<Text>, FixedState>,
    /// Short strings that were just asked for. A label has few values, and this finds one in a third of the time.
    recent: Vec<(Fingerprint, Text)>,
}

/// The first bytes of a string, its last, and how many it has. That is all of a short one.
type Fingerprint = (u64, u64, u32);

#[inline]
fn fingerprint(text: &[u8]) -> Option<Fingerprint> {
    let (first, last) = match text.len() {
        1..4 => (u64::from_le_bytes([text[0], text[text.len() / 2], text[text.len() - 1], 0, 0, 0, 0, 0]), 0),
        4..8 => (u32::from_le_bytes(*text.first_chunk()?).into(), u32::from_le_bytes(*text.last_chunk()?).into()),
        8..=16 => (u64::from_le_bytes(*text.first_chunk()?), u64::from_le_bytes(*text.last_chunk()?)),
        _ => return None,
    };
    Some((first, last, text.len() as u32))
}

impl Default for Texts {
    fn default() -> Self {
        Self { all: StringInterner::new(), recent: Vec::new() }
    }
}

impl Texts {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Text {
        let Some(print) = fingerprint(text.as_bytes()) else { return self.all.get_or_intern(text) };
        let slot = ((print.0 ^ print.1.rotate_left(23)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
        match self.recent.get(slot) {
            Some((known, found)) if *known == print => *found,
            _ => self.remember(text, print, slot),
        }
    }

    #[inline(never)]
    fn remember(&mut self, text: &str, print: Fingerprint, slot: usize) -> Text {
        self.recent.resize(RECENT, ((0, 0, 0), Text(0)));
        self.recent[slot] = (print, self.all.get_or_intern(text));
        self.recent[slot].1
    }

    pub fn find(&self, text: &str) -> Option<Text> {
        self.all.get(text)
    }

    #[inline]
    pub fn get(&self, text: Text) -> &str {
        self.all.resolve(text).expect("a text is looked up in the store that gave it")
    }

    /// In order of first appearance.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Text, &str)> {
        (0..self.all.len() as u32).map(|id| (Text(id), self.get(Text(id))))
    }
}

/// The order in which people expect names: `c4` before `c16`.
pub fn naturally(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|piece| {
            let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
            if piece[0].is_ascii_digit() { (b'0', digits.len(), digits) } else { (piece[0], 0, piece) }
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}
