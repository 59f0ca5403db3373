//! Every distinct string of a study, stored once.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Stands for a string in a [`Texts`], so that a record holds no string of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(pub(crate) u32);

impl Text {
    /// Texts are numbered from 0 in order of first appearance.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Default)]
pub struct Texts {
    joined: String,
    spans: Vec<(usize, usize)>,
    lookup: HashTable<u32>,
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

impl Texts {
    pub fn intern(&mut self, text: &str) -> Text {
        if let Some(known) = self.find(text) {
            return known;
        }
        let id = self.spans.len() as u32;
        self.spans.push((self.joined.len(), self.joined.len() + text.len()));
        self.joined.push_str(text);
        let rehash = |id: &u32| {
            let (start, end) = self.spans[*id as usize];
            hash(&self.joined[start..end])
        };
        self.lookup.insert_unique(hash(text), id, rehash);
        Text(id)
    }

    pub fn find(&self, text: &str) -> Option<Text> {
        self.lookup.find(hash(text), |id| self.get(Text(*id)) == text).map(|id| Text(*id))
    }

    pub fn get(&self, text: Text) -> &str {
        let (start, end) = self.spans[text.index()];
        &self.joined[start..end]
    }

    /// In order of first appearance.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Text, &str)> {
        (0..self.spans.len() as u32).map(|id| (Text(id), self.get(Text(id))))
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
