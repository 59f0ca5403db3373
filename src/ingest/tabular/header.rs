//! Finds the header of a CSV file, and with it the separator, below any title rows.

use std::cmp::Reverse;

use crate::ingest::fields::{flag, is_one_of, is_same_name};
use crate::ingest::names::{Hint, Name, TimeName, TimeRank, unit_named};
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
    /// Where a comment starts that holds the names. `offset` is then that of the first row.
    comment: Option<usize>,
}

/// The start and the end of each of the first lines that are not blank.
fn first_lines(head: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', head).chain([head.len()]);
    let lines = ends.scan(0, |start, end| Some((std::mem::replace(start, end + 1), end)));
    lines.filter(|(start, end)| !head[*start..*end].trim_ascii().is_empty()).take(LINES_SEARCHED)
}

impl Header {
    /// For rows that begin at once, and whose names come from elsewhere.
    pub fn absent(separator: u8) -> Self {
        Self { offset: 0, separator, known: 0, comment: None }
    }

    /// The first line and separator that give the most names with a meaning, or else the most names.
    pub fn find(head: &[u8], config: &Config) -> Option<Self> {
        Self::in_comment(head, config).or_else(|| Self::parted_by(&SEPARATORS, head, config))
    }

    /// numpy and gnuplot name the columns in a comment, with spaces between the names whatever parts the cells.
    fn in_comment(head: &[u8], config: &Config) -> Option<Self> {
        let (offset, _) = first_lines(head).find(|(start, _)| head[*start] != b'#')?;
        let comments = Vec::from_iter(first_lines(&head[..offset]).map(|(start, _)| Some(start)));
        // A comma may be a decimal mark, and is only tried after the others.
        let pairs = comments.into_iter().rev().flat_map(|it| b";\t|, ".map(move |separator| (it, separator)));
        pairs.map(|(comment, separator)| Self { offset, separator, known: 0, comment }).find_map(|header| {
            let (names, row) = (header.names(head), Self { comment: None, ..header }.names(head));
            let is_cell =
                |it: &String| is_value(it) || !(it.contains([' ', '\t', ';', '|']) || has_meaning(it, config));
            let known = names.iter().filter(|name| has_meaning(name, config)).count();
            let fits = row.len() == names.len() && row.iter().all(is_cell) && row.iter().any(|it| is_value(it));
            // `10,34` may be one number.
            let is_one = header.separator == b',' && row.len() == 2 && row.concat().parse::<u64>().is_ok();
            (fits && names.len() > 1 && known > 0 && !is_one && !is_phrase(&names)).then_some(Self { known, ..header })
        })
    }

    pub fn parted_by(separators: &[u8], head: &[u8], config: &Config) -> Option<Self> {
        let mut scored = Vec::new();
        for (offset, end) in first_lines(head).take_while(|(start, _)| head[*start] != b'{') {
            let (line, is_first) = (String::from_utf8_lossy(&head[offset..end]), scored.is_empty());
            for separator in separators.iter().copied() {
                let names = line.split(separator as char).map(|name| name.trim_matches([' ', '"']));
                let names = names.filter(|name| !name.is_empty());
                // Where it leaves tabs or semicolons inside its numbers, the comma is their decimal mark.
                let is_split_number = |name: &str| {
                    let name = name.trim_matches(['\t', ';', ' ']);
                    name.contains(['\t', ';']) && name.split(['\t', ';']).all(|it| it.is_empty() || is_value(it))
                };
                if separator == b',' && names.clone().any(is_split_number) {
                    continue;
                }
                let known = names.clone().filter(|name| has_meaning(name, config)).count();
                let header = Self { offset, separator, known, comment: None };
                // Below a title, numbers may name the columns, as they may in the first line.
                let is_titled = || scored.iter().all(|(width, _)| *width <= 1) && header.comes_again(head);
                if is_first
                    || !names.clone().any(|it| it.starts_with(|first: char| first.is_ascii_digit()))
                    || is_titled()
                {
                    scored.push((names.count(), header));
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
        let order = |(width, header): &&(usize, Self)| Reverse((header.known, *width));
        let (_, best) = *scored.iter().min_by_key(order)?;
        // A summary names more times than the records that stand above or below it.
        let is_of_records = |(width, it): &&(usize, Self)| {
            *width > 1
                && it.separator == best.separator
                && it.ranks(head).any(|rank| rank < TimeRank::Summary)
                && it.opens_block(head)
        };
        let is_summary = best.ranks(head).min() == Some(TimeRank::Summary);
        Some(scored.iter().filter(|it| is_summary && is_of_records(it)).min_by_key(order).map_or(best, |it| it.1))
    }

    fn ranks(self, head: &[u8]) -> impl Iterator<Item = TimeRank> {
        self.names(head).into_iter().filter_map(|name| Some(TimeName::of(&name)?.rank))
    }

    /// Whether its names after the first are numbers, though it is no row and stands again further down.
    fn comes_again(self, head: &[u8]) -> bool {
        let mut lines = head[self.offset..].split(|byte| *byte == b'\n');
        lines.next().is_some_and(|own| own.contains(&self.separator) && lines.any(|it| it == own))
            && self.names(head).iter().skip(1).all(|name| is_value(name))
            && !self.is_a_row(head, false)
    }

    /// Whether several rows of its own follow it, each with a value.
    fn opens_block(self, head: &[u8]) -> bool {
        let rows = Vec::from_iter(self.reader(&head[self.offset..]).into_records().flatten().take(4));
        rows.len() == 4 && rows[1..].iter().all(|row| row.len() == rows[0].len() && row.iter().any(is_value))
    }

    /// As if the line below were the header, so that it is read as the first row.
    pub fn rows_below(self, head: &[u8]) -> Option<Self> {
        let length = memchr::memchr2(b'\n', b'\r', &head[self.offset..]).filter(|_| self.comment.is_none())?;
        Some(Self { offset: self.offset + length + 1, ..self })
    }

    pub fn reader(self, rows: &[u8]) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new().delimiter(self.separator).has_headers(false).flexible(true).from_reader(rows)
    }

    /// Whether the line is a row like the next, in a file without a header. `are_named`: the user gave the names.
    pub fn is_a_row(self, head: &[u8], are_named: bool) -> bool {
        // Of each cell: whether it is a number, and then whether it is whole.
        let kind = |cell: &[u8]| str::from_utf8(cell).ok().filter(|it| is_value(it)).map(|it| !it.contains(['.', ',']));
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
        self.comment.is_none() && first.iter().any(Option::is_some) && (are_named || (are_alike && !are_sizes))
    }

    /// Whether few lines are rows with a value in a cell of its own. Those of a log have their numbers among words.
    pub fn is_prose(self, head: &[u8]) -> bool {
        let rows = Vec::from_iter(self.reader(&head[self.offset..]).into_records().flatten().take(LINES_SEARCHED));
        let is_row = |row: &&csv::StringRecord| {
            let values = row.iter().filter(|it| is_value(it) || flag(it).is_some()).count();
            values > if row.len() == rows[0].len() { 0 } else { 2 }
        };
        // As `real 0m1.2s` is, above lines for other figures.
        let is_named_time = |row: &csv::StringRecord| {
            let name = Name::whole(&row[0]);
            row.len() == 2 && is_value(&row[1]) && (name.has(Hint::Whole) || name.has(Hint::Duration))
        };
        let is_untold =
            self.known == 0 || self.names(head).iter().any(|name| name.contains(':') || name.contains("  "));
        rows.first().is_some_and(is_named_time)
            || (is_untold && 2 * rows.iter().filter(is_row).count() < rows.len().max(2) - 1)
    }

    /// For each column, the title that spans it, where a line of such stands above names that come again.
    pub fn titles(self, head: &[u8]) -> Vec<String> {
        let (above, names) = (self.reader(&head[..self.offset]).into_records().flatten().last(), self.names(head));
        let repeats = (1..names.len()).any(|place| !names[place].is_empty() && names[..place].contains(&names[place]));
        let spans = |title: &mut String, cell: &str| {
            *title = if cell.trim().is_empty() { title.clone() } else { cell.trim().to_owned() };
            Some(title.clone())
        };
        above
            .iter()
            .filter(|it| repeats && it.iter().filter(|cell| !cell.is_empty()).count() > 1)
            .flatten()
            .scan(String::new(), spans)
            .collect()
    }

    pub fn names(self, head: &[u8]) -> Vec<String> {
        if let Some((start, (_, length))) = self.comment.and_then(|it| Some((it, first_lines(&head[it..]).next()?))) {
            let comment = String::from_utf8_lossy(&head[start..start + length]);
            return comment.trim_start_matches('#').split_whitespace().map(str::to_owned).collect();
        }
        let first = self.reader(&head[self.offset..]).into_byte_records().next().and_then(Result::ok);
        first.unwrap_or_default().iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect()
    }
}

/// A number with either decimal mark, and perhaps with a unit of time.
fn is_value(cell: &str) -> bool {
    let number = cell.trim().trim_end_matches(char::is_alphabetic);
    let (unit, number) = (&cell.trim()[number.len()..], number.trim().replace([',', 'm'], ""));
    (unit.is_empty() || unit_named(unit).is_some()) && number.parse::<f64>().is_ok()
}

/// Whether the words of a comment are a title, as in `# Latency results` and `# time per run`.
fn is_phrase(words: &[String]) -> bool {
    let is_lower = |word: &String| word.chars().all(char::is_lowercase);
    let is_titled = !is_lower(&words[0]) && words[0].len() > 1 && words[0].chars().skip(1).all(char::is_lowercase);
    (is_titled && words[1..].iter().all(is_lower))
        || words
            .last()
            .is_some_and(|it| Hint::Container.fits(it) && !Hint::Repeat.fits_loosely(it) && !Hint::Amount.fits(it))
        || words.iter().any(|it| is_prose_word(it))
}

fn is_prose_word(word: &str) -> bool {
    !word.starts_with(char::is_alphabetic)
        || word.contains([',', ';', '|', ':', '='])
        || (word.len() > 1 && unit_named(word).is_some())
        || is_one_of(word, &["per", "in", "of", "for", "by", "to", "on", "and", "the", "vs"])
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
