//! Finds the header of a CSV file, and with it the separator, below any title rows.

use std::cmp::Reverse;

use super::layout;
use crate::study::Config;

const SEPARATORS: [u8; 4] = *b",;\t|";
const LINES_SEARCHED: usize = 50;

#[derive(Clone, Copy)]
pub struct Header {
    /// Of its first byte in the file.
    pub offset: usize,
    pub separator: u8,
}

impl Header {
    /// The first line and separator that give the most column names with a meaning.
    pub fn find(head: &[u8], config: &Config) -> Option<(Self, Vec<String>)> {
        let ends = memchr::memchr2_iter(b'\n', b'\r', head).map(|end| end + 1);
        let starts = std::iter::once(0).chain(ends).filter(|start| !matches!(head.get(*start), Some(b'\n' | b'\r')));
        let headers =
            starts.take(LINES_SEARCHED).flat_map(|offset| SEPARATORS.map(|separator| Self { offset, separator }));
        let scored = headers.map(|header| {
            let names = header.names(head);
            let known = names.iter().filter(|name| layout::has_meaning(name, config)).count();
            (Reverse(known), header, names)
        });
        let (Reverse(known), header, names) = scored.min_by_key(|(known, ..)| *known)?;
        (known > 0).then_some((header, names))
    }

    /// Reads `text` from the header on.
    pub fn reader(self, text: &[u8]) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text[self.offset..])
    }

    pub fn names(self, text: &[u8]) -> Vec<String> {
        let first = self.reader(text).into_byte_records().next().and_then(Result::ok).unwrap_or_default();
        first.iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect()
    }
}
