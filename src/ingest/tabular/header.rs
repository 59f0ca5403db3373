//! Finds the header of a CSV file, and with it the separator, below any title rows.

use std::cmp::Reverse;

use super::time_name::TimeName;
use crate::ingest::fields::is_same_name;
use crate::study::{Config, KnownColumn, TableMapping};

const SEPARATORS: [u8; 4] = *b",;\t|";
const LINES_SEARCHED: usize = 50;

#[derive(Clone, Copy)]
pub struct Header {
    /// Of its first byte in the file.
    pub offset: usize,
    pub separator: u8,
    /// How many of its names have a meaning.
    pub known: usize,
}

impl Header {
    /// The first line and separator that give the most names with a meaning, or else the most names.
    pub fn find(head: &[u8], config: &Config) -> Option<Self> {
        let ends = memchr::memchr2_iter(b'\n', b'\r', head).chain([head.len()]);
        let lines = ends.scan(0, |start, end| Some((std::mem::replace(start, end + 1), end)));
        let lines = lines.filter(|(start, end)| !head[*start..*end].trim_ascii().is_empty());
        let mut scored = Vec::new();
        for (offset, end) in lines.take(LINES_SEARCHED).take_while(|(start, _)| head[*start] != b'{') {
            let (line, is_first) = (String::from_utf8_lossy(&head[offset..end]), scored.is_empty());
            for separator in SEPARATORS {
                let names = line.split(separator as char).map(|name| name.trim_matches([' ', '"']));
                let names = names.filter(|name| !name.is_empty());
                if is_first || !names.clone().any(|name| name.starts_with(|first: char| first.is_ascii_digit())) {
                    let known = names.clone().filter(|name| has_meaning(name, config)).count();
                    scored.push((names.count(), Self { offset, separator, known }));
                }
            }
            // What follows an open quote is the inside of a cell.
            if line.matches('"').count() % 2 == 1 && scored.iter().any(|(width, _)| *width > 1) {
                break;
            }
        }
        scored.into_iter().min_by_key(|(width, header)| Reverse((header.known, *width))).map(|(_, header)| header)
    }

    pub fn reader(self, rows: &[u8]) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new().delimiter(self.separator).has_headers(false).flexible(true).from_reader(rows)
    }

    pub fn names(self, head: &[u8]) -> Vec<String> {
        let first = self.reader(&head[self.offset..]).into_byte_records().next().and_then(Result::ok);
        first.unwrap_or_default().iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect()
    }
}

/// Whether a cell reads as the name of a column, which tells a header from a title.
fn has_meaning(name: &str, config: &Config) -> bool {
    let is_it = |known: &str| !known.is_empty() && is_same_name(name, known);
    let maps_it = |table: &TableMapping| is_it(&table.time) || table.columns.values().any(|own| is_it(own.get_ref()));
    let is_one_name = name.len() <= 40 && !name.bytes().any(|byte| SEPARATORS.contains(&byte));
    KnownColumn::ALL.iter().flat_map(|column| column.names()).any(is_it)
        || config.tables.iter().any(maps_it)
        || (is_one_name && TimeName::of(name).is_some())
}
