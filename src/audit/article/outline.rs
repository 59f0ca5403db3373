//! Splits an article into tables and sentences.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::claims::pattern::pattern;

/// A longer sentence is cut, so that the work on one stays small.
const LONGEST_SENTENCE: usize = 1_200;
const ABBREVIATIONS: [&str; 9] = ["vs", "e.g", "i.e", "approx", "ca", "avg", "bzw", "Mio", "env"];

/// What parts cells: bars, tabs, or two spaces and more.
static GAPS: LazyLock<[Regex; 3]> = LazyLock::new(|| [r"\\?[|│┃｜║]", r"\t+", r"[ \u{3000}]{2,}"].map(pattern));
const BARS: usize = 0;
const SPACES: usize = 2;
/// What opens a line: its margin, and the sign of a heading or of an item.
static LEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[\s>]*(?:(?<heading>#{1,6})\s+|(?<item>[-*+•]|\d{1,3}[.)])\s+)?"));

/// A table's cells, row by row. Rows may differ in length.
#[derive(Default)]
pub struct CellGrid {
    pub rows: Vec<Vec<Range<usize>>>,
    /// How many rows stand above its first rule, if it has one below a row.
    pub ruled_after: Option<usize>,
    /// A short row of Markdown lacks its last cells. Elsewhere it lacks its first, which span several rows.
    pub is_markdown: bool,
    /// The sentence just above it.
    pub caption: Range<usize>,
    /// The nearest first.
    pub headings: Vec<Range<usize>>,
}

pub struct Sentence {
    pub range: Range<usize>,
    /// The nearest first.
    pub headings: Vec<Range<usize>>,
    pub is_item: bool,
    /// For an item of a list, the sentence that opens the list.
    pub opener: Range<usize>,
}

#[derive(Default)]
pub struct Outline {
    pub grids: Vec<CellGrid>,
    pub sentences: Vec<Sentence>,
    pub headings: Vec<Range<usize>>,
    opener: Range<usize>,
    caption: Range<usize>,
    /// The headings that are still open, each with its level.
    open: Vec<(usize, Range<usize>)>,
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let part = &text[range.clone()];
    let start = range.end - part.trim_start().len();
    start..start + part.trim().len()
}

fn is_rule(line: &str) -> bool {
    let is_stroke = |letter| matches!(letter, '-' | '=' | '\u{2500}'..='\u{2501}' | '═');
    line.chars()
        .all(|it| is_stroke(it) || it.is_whitespace() || matches!(it, '|' | ':' | '+' | '>' | '\u{2500}'..='\u{257f}'))
        && line.contains(is_stroke)
}

/// `None` unless this kind of gap parts the line.
fn cells(text: &str, line: &Range<usize>, kind: usize) -> Option<Vec<Range<usize>>> {
    let start = line.end - text[line.clone()].trim_start_matches([' ', '>']).len();
    let line = start..start + text[start..line.end].trim_end().len();
    let (mut cells, mut done) = (Vec::new(), line.start);
    for gap in GAPS[kind].find_iter(&text[line.clone()]).filter(|gap| !gap.as_str().starts_with('\\')) {
        if kind != BARS || gap.start() > 0 {
            cells.push(trimmed(text, done..line.start + gap.start()));
        }
        done = line.start + gap.end();
    }
    cells.extend((done < line.end).then(|| trimmed(text, done..line.end)));
    let cells = cells.into_iter().flat_map(|cell| if kind == SPACES { bare_numbers(text, cell) } else { vec![cell] });
    (done > line.start).then(|| cells.collect())
}

/// pandas leaves one space between the numbers of two narrow columns. `1 234.5` is one number.
fn bare_numbers(text: &str, cell: Range<usize>) -> Vec<Range<usize>> {
    let words = Vec::from_iter(text[cell.clone()].split(' '));
    let is_group = |word: &&str| word.split('.').next().is_some_and(|whole| whole.len() == 3);
    let is_one = !words[..words.len() - 1].concat().contains('.') && words[1..].iter().all(is_group);
    if is_one || words.iter().any(|word| word.parse::<f64>().is_err()) { vec![cell] } else { words_in(text, cell) }
}

/// It leaves one between their names too. Each then ends just above the end of a cell.
fn names_above(text: &str, cell: Range<usize>, row: &[Range<usize>]) -> Vec<Range<usize>> {
    let column = |end: usize| text[..end].chars().rev().take_while(|letter| *letter != '\n').count();
    let (words, ends) = (words_in(text, cell.clone()), Vec::from_iter(row.iter().map(|it| column(it.end))));
    if words.iter().all(|word| ends.contains(&column(word.end))) { words } else { vec![cell] }
}

fn words_in(text: &str, cell: Range<usize>) -> Vec<Range<usize>> {
    let place = |start: &mut usize, word: &str| Some(std::mem::replace(start, *start + word.len() + 1)..*start - 1);
    text[cell.clone()].split(' ').scan(cell.start, place).collect()
}

/// The table that these lines start with, and how many of them it takes.
fn grid(text: &str, lines: &[Range<usize>]) -> Option<(CellGrid, usize)> {
    let kind = (0..GAPS.len()).find(|kind| cells(text, &lines[0], *kind).is_some_and(|cells| cells.len() > 1))?;
    let mut grid = CellGrid { is_markdown: text[lines[0].clone()].contains('|'), ..CellGrid::default() };
    // Some authors put two spaces after a full stop.
    let is_prose = |cell: &str| cell.len() >= 60 || (cell.len() >= 12 && cell.ends_with(['.', '!', '?']));
    let is_row = |cells: &Vec<Range<usize>>| kind == BARS || !cells.iter().any(|cell| is_prose(&text[cell.clone()]));
    let mut taken = 0;
    for line in lines {
        if is_rule(&text[line.clone()]) {
            grid.ruled_after = grid.ruled_after.or((!grid.rows.is_empty()).then_some(grid.rows.len()));
        } else if let Some(cells) = cells(text, line, kind).filter(is_row) {
            grid.rows.push(cells);
        } else if kind != BARS && taken == 1 && text[line.clone()].ends_with("  ") {
            // pandas prints the name of its index on a padded line of its own.
        } else {
            break;
        }
        taken += 1;
    }
    if let ([head, row, ..], SPACES) = (&mut grid.rows[..], kind)
        && head.len() < row.len()
    {
        *head = head.iter().flat_map(|cell| names_above(text, cell.clone(), row)).collect();
    }
    (grid.rows.len() > 1).then_some((grid, taken))
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let ends = text.match_indices('\n').map(|(place, _)| place).chain([text.len()]);
        let lines: Vec<Range<usize>> =
            ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect();
        let (mut outline, mut place) = (Self::default(), 0);
        let mut paragraph: Option<(Range<usize>, bool)> = None;
        while let Some(line) = lines.get(place) {
            let table = (!is_rule(&text[line.clone()])).then(|| grid(text, &lines[place..])).flatten();
            let lead = LEAD.captures(&text[line.clone()]);
            let has = |name| lead.as_ref().is_some_and(|lead| lead.name(name).is_some());
            let body = line.start + lead.as_ref().map_or(0, |lead| lead[0].len())..line.end;
            let is_blank = body.is_empty() || is_rule(&text[line.clone()]);
            if table.is_some() || is_blank || has("heading") || has("item") {
                paragraph.take().into_iter().for_each(|(range, is_item)| outline.add(text, range, is_item));
            }
            place += table.as_ref().map_or(1, |(_, taken)| *taken);
            match table {
                Some((grid, _)) => {
                    let (caption, headings) = (std::mem::take(&mut outline.caption), outline.open_headings());
                    outline.grids.push(CellGrid { caption, headings, ..grid });
                }
                None if is_blank => {}
                None if has("heading") => {
                    outline.headings.push(body.clone());
                    let level = lead.as_ref().map_or(0, |lead| lead["heading"].len());
                    outline.open.retain(|(known, _)| *known < level);
                    outline.open.push((
                        level,
                        body.start..body.start + text[body.clone()].floor_char_boundary(LONGEST_SENTENCE),
                    ));
                    outline.add(text, body, false);
                    outline.caption = 0..0;
                }
                None => paragraph.get_or_insert((body, has("item"))).0.end = line.end,
            }
        }
        paragraph.into_iter().for_each(|(range, is_item)| outline.add(text, range, is_item));
        outline
    }

    fn open_headings(&self) -> Vec<Range<usize>> {
        self.open.iter().rev().map(|(_, heading)| heading.clone()).collect()
    }

    fn add(&mut self, text: &str, paragraph: Range<usize>, is_item: bool) {
        let mut start = paragraph.start;
        for (offset, letter) in text[paragraph.clone()].char_indices() {
            let (place, end) = (paragraph.start + offset, paragraph.start + offset + letter.len_utf8());
            let is_before_space =
                || text[end..].trim_start_matches(['*', '"', ')', '”']).starts_with(char::is_whitespace);
            let is_end = match letter {
                '。' | '！' | '？' => true,
                '!' | '?' => is_before_space(),
                '.' => {
                    is_before_space()
                        && !ABBREVIATIONS.contains(&text[start..place].rsplit([' ', '(', '\n']).next().unwrap_or(""))
                }
                _ => {
                    end - start > LONGEST_SENTENCE && (!letter.is_ascii_graphic() || end - start > 2 * LONGEST_SENTENCE)
                }
            };
            if is_end || end == paragraph.end {
                let (range, opener) = (trimmed(text, start..end), if is_item { self.opener.clone() } else { 0..0 });
                start = end;
                if range.is_empty() {
                    continue;
                } else if !is_item {
                    // A finished sentence only happens to stand above a list.
                    self.opener = if text[range.clone()].ends_with(['.', '。']) { 0..0 } else { range.clone() };
                }
                self.caption = range.clone();
                self.sentences.push(Sentence { range, headings: self.open_headings(), is_item, opener });
            }
        }
    }
}
