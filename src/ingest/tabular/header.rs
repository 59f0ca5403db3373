//! Finds the header of a CSV file, and with it the separator, below any title rows.

use std::cmp::Reverse;

use crate::ingest::fields::is_same_name;
use crate::ingest::names::TimeName;
use crate::study::{Config, KnownColumn, Recipe};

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
        // Names hold spaces too, so those part the cells only where the next line is a row of numbers.
        if let Some((_, first)) = scored.first().copied().filter(|_| scored.iter().all(|(width, _)| *width <= 1)) {
            let spaced = Self { separator: b' ', known: first.known + 1, ..first };
            let mut rows = spaced.reader(&head[first.offset..]).into_records().flatten();
            let is_of_numbers = |(names, row): &(csv::StringRecord, csv::StringRecord)| {
                row.len() > 1 && row.len() == names.len() && row.iter().all(|cell| cell.parse::<f64>().is_ok())
            };
            scored.extend(rows.next().zip(rows.next()).filter(is_of_numbers).map(|(names, _)| (names.len(), spaced)));
        }
        scored.into_iter().min_by_key(|(width, header)| Reverse((header.known, *width))).map(|(_, header)| header)
    }

    pub fn reader(self, rows: &[u8]) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new().delimiter(self.separator).has_headers(false).flexible(true).from_reader(rows)
    }

    /// Whether the line is a row like the next, in a file without a header. `are_named`: the user gave the names.
    pub fn is_a_row(self, head: &[u8], are_named: bool) -> bool {
        // Of each cell: whether it is a number, and then whether it is whole.
        let kind = |cell: &[u8]| {
            str::from_utf8(cell)
                .ok()
                .map(str::trim)
                .filter(|it| it.parse::<f64>().is_ok_and(f64::is_finite))
                .map(|it| !it.contains('.'))
        };
        let mut rows = self
            .reader(&head[self.offset..])
            .into_byte_records()
            .flatten()
            .map(|row| Vec::from_iter(row.iter().map(kind)));
        let (first, second) = (rows.next().unwrap_or_default(), rows.next().unwrap_or_default());
        // Sizes may head the columns of times.
        let are_sizes = first.iter().zip(&second).filter(|pair| *pair == (&Some(true), &Some(false))).count() > 1
            && !first.contains(&Some(false));
        let are_alike = first.iter().zip(&second).all(|(own, next)| own.is_some() == next.is_some());
        first.iter().any(Option::is_some) && (are_named || (are_alike && !are_sizes))
    }

    /// Whether the lines are sentences or have no number of cells in common, as those of a log do.
    pub fn is_prose(self, head: &[u8]) -> bool {
        let rows = Vec::from_iter(self.reader(&head[self.offset..]).into_byte_records().flatten().take(LINES_SEARCHED));
        let width = rows.first().map_or(0, csv::ByteRecord::len);
        let is_row = |row: &&csv::ByteRecord| row.len() == width && (width > 1 || !row[0].trim_ascii().contains(&b' '));
        let is_sentence = |name: &[u8]| name.split(|byte| *byte == b' ').count() > 6;
        self.known == 0
            && (2 * rows.iter().filter(is_row).count() <= rows.len() || rows.iter().take(1).flatten().any(is_sentence))
    }

    pub fn names(self, head: &[u8]) -> Vec<String> {
        let first = self.reader(&head[self.offset..]).into_byte_records().next().and_then(Result::ok);
        first.unwrap_or_default().iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect()
    }
}

/// Whether a cell reads as the name of a column, which tells a header from a title.
fn has_meaning(name: &str, config: &Config) -> bool {
    let is_it = |known: &str| !known.is_empty() && is_same_name(name, known);
    let maps_it = |table: &Recipe| {
        table.time.as_deref().is_some_and(is_it) || table.columns.values().any(|own| is_it(own.get_ref()))
    };
    let is_one_name = name.len() <= 40 && !name.bytes().any(|byte| SEPARATORS.contains(&byte));
    KnownColumn::ALL.iter().flat_map(|column| column.names()).any(is_it)
        || config.tables.iter().any(maps_it)
        || (is_one_name && TimeName::of(name).is_some())
}
