//! Tells a table's names from its numbers: which rows are its head, and which columns name its rows.

use std::ops::Range;

use crate::audit::article::{
    CellGrid, Cues, Dictionary, Naming, Numeral, Phrase, Scanner, Sense, Sentence, heading_unit, only,
};
use crate::claims::unit::WrittenUnit;
use crate::study::LabelId;

const MOST_HEAD_ROWS: usize = 3;
/// Cells beyond these are passed over.
const MOST_COLUMNS: usize = 200;
/// So many cells show which label a column holds.
const MOST_LOOKED_AT: usize = 64;

#[derive(Clone, Default)]
pub struct TableEntry {
    pub range: Range<usize>,
    pub phrase: Phrase,
    pub numerals: Vec<Numeral>,
    /// It opens with one of them.
    is_number: bool,
    namings: Vec<Naming>,
    pub unit: Option<WrittenUnit>,
}

pub struct BodyRow {
    pub entries: Vec<TableEntry>,
    /// The row above it that spans the table.
    pub section: Option<TableEntry>,
    /// It had to be padded, so its cells may stand in the wrong columns.
    pub is_ragged: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnRole {
    Numbers,
    /// It names its rows, perhaps by the values of a label.
    Names(Option<LabelId>),
    Ignored,
}

pub struct Frame {
    pub head: Vec<Vec<TableEntry>>,
    pub body: Vec<BodyRow>,
    pub roles: Vec<ColumnRole>,
}

impl TableEntry {
    fn read(scanner: &Scanner, dictionary: &Dictionary, range: Range<usize>) -> Self {
        let (text, numerals) = (scanner.text, scanner.numerals(range.clone()));
        let mut phrase = dictionary.read(text, range.clone());
        let opens = |first: &Numeral| {
            let mentions = || phrase.within(&first.range).iter();
            let is_name = mentions().any(|it| it.mode().is_some() && it.range.end >= first.range.end);
            let is_percentile =
                mentions().any(|it| matches!(it.meaning, Sense::Statistic(_)) && it.range.start == first.range.start);
            !text[range.start..first.range.start].contains(char::is_alphanumeric)
                && !is_percentile
                && (first.has_unit() || !is_name)
        };
        let is_number = numerals.first().is_some_and(opens);
        // The `ms` of `100 ms` is understood.
        phrase
            .unknown
            .retain(|word| !numerals.iter().any(|it| it.range.start < word.start && word.end <= it.range.end));
        let unit = heading_unit(text, range.clone()).filter(|_| !is_number);
        if let Some((_, place)) = &unit {
            phrase.unknown.retain(|word| !place.contains(&word.start));
            phrase.mentions.retain(|it| {
                !place.contains(&it.range.start)
                    || matches!(it.meaning, Sense::Topic(_) | Sense::Measure(_) | Sense::Mode(_))
            });
        }
        let namings = dictionary.lexicon.namings(text, [(&phrase, range.clone())]);
        Self { range, phrase, numerals, is_number, namings, unit: unit.map(|(unit, _)| unit) }
    }

    pub fn names_a_mode(&self) -> bool {
        !self.is_number && self.phrase.mentions.iter().any(|mention| mention.mode().is_some())
    }

    /// The one value of a label that it names, or else resembles.
    pub fn value(&self, text: &str, dictionary: &Dictionary, label: LabelId) -> Option<Naming> {
        let named = Vec::from_iter(self.namings.iter().filter(|it| it.choice.0 == label));
        let is_unknown =
            named.iter().all(|it| !it.is_whole && !it.is_telling) && !self.is_number && !self.phrase.unknown.is_empty();
        let resembling =
            is_unknown.then(|| only(dictionary.lexicon.resembling(&text[self.range.clone()], label))).flatten();
        let words = self.phrase.unknown.iter().map(|it| it.start).collect();
        let resembling = resembling.map(|choice| Naming { choice, words, is_whole: true, is_telling: true });
        resembling.or_else(|| (named.len() == 1).then(|| named[0].clone()))
    }
}

/// The label of which most of these cells name a value, and not all the same one unless their heading has `named` it.
pub fn common_label<'e>(
    text: &str,
    dictionary: &Dictionary,
    entries: impl Iterator<Item = &'e TableEntry>,
    named: &[LabelId],
) -> Option<LabelId> {
    let filled = Vec::from_iter(entries.filter(|entry| !entry.range.is_empty()).take(MOST_LOOKED_AT));
    let coverage = |label: &LabelId| {
        let values = Vec::from_iter(filled.iter().filter_map(|it| it.value(text, dictionary, *label)));
        let differ = values.iter().any(|it| it.choice != values[0].choice);
        let needed = if filled.iter().all(|it| it.is_number) && !named.contains(label) {
            filled.len()
        } else {
            filled.len().div_ceil(2)
        };
        let whole = values.iter().filter(|it| it.is_whole).count();
        ((differ || named.contains(label)) && values.len() >= needed.max(1))
            .then_some(((named.contains(label), values.len(), whole), *label))
    };
    [LabelId::MODE]
        .iter()
        .chain(&dictionary.labels)
        .rev()
        .filter_map(coverage)
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, label)| label)
}

impl Frame {
    pub fn of(grid: &CellGrid, scanner: &Scanner, dictionary: &Dictionary) -> Self {
        let width = grid.rows.iter().map(Vec::len).max().unwrap_or(0).min(MOST_COLUMNS);
        let read = |cells: &Vec<Range<usize>>| {
            let mut entries =
                Vec::from_iter(cells.iter().take(width).map(|it| TableEntry::read(scanner, dictionary, it.clone())));
            let missing = width - entries.len();
            entries.resize_with(width, TableEntry::default);
            entries.rotate_right(if grid.is_markdown || cells.len() == 1 { 0 } else { missing });
            BodyRow { entries, section: None, is_ragged: missing > 0 }
        };
        let mut lines: Vec<BodyRow> = grid.rows.iter().map(read).collect();
        let filled = |line: &BodyRow| line.entries.iter().filter(|entry| !entry.range.is_empty()).count();
        let has_numbers = |line: &BodyRow| line.entries.iter().any(|entry| entry.is_number);
        let is_result = |entry: &TableEntry| {
            entry.is_number && entry.numerals.iter().any(|it| it.has_unit() && !it.quantity.is_percent())
        };
        let opens_with_results =
            lines[0].entries.iter().any(is_result) || (lines[0].entries[0].names_a_mode() && has_numbers(&lines[0]));
        let ruled = grid.ruled_after.filter(|rows| *rows <= MOST_HEAD_ROWS && *rows < lines.len());
        let least = ruled.unwrap_or(usize::from(!opens_with_results));
        let is_head = |line: &&BodyRow| !has_numbers(line) && filled(line) > 1 && !line.entries[0].names_a_mode();
        let more = lines[least..].iter().take_while(is_head).count();
        let mut head: Vec<Vec<TableEntry>> =
            lines.drain(..(least + more).min(MOST_HEAD_ROWS)).map(|line| line.entries).collect();
        // In the upper rows of a head, a name spans the empty cells after it.
        for row in head.iter_mut().rev().skip(1) {
            for column in 2..width {
                if row[column].range.is_empty() {
                    row[column] = row[column - 1].clone();
                }
            }
        }
        let (mut body, mut section) = (Vec::new(), None);
        for line in lines {
            if filled(&line) == 1 && !has_numbers(&line) {
                section = line.entries.into_iter().find(|entry| !entry.range.is_empty());
            } else {
                body.push(BodyRow { section: section.clone(), ..line });
            }
        }
        let mut frame = Self { head, body, roles: Vec::new() };
        frame.roles = frame.find_roles(scanner.text, dictionary, width);
        frame.fill_down();
        frame
    }

    pub fn heads(&self, column: usize) -> impl Iterator<Item = &TableEntry> + Clone {
        self.head.iter().map(move |row| &row[column])
    }

    /// The cells beside a row's name that are text, and give a number with a unit.
    pub fn sentences(&self, grid: &CellGrid) -> impl Iterator<Item = Sentence> {
        let sentence = |line: &BodyRow, it: &TableEntry| Sentence {
            range: it.range.clone(),
            headings: grid.headings.clone(),
            is_item: true,
            opener: line.entries[0].range.clone(),
        };
        let is_text = |(it, role): &(&TableEntry, &ColumnRole)| {
            **role != ColumnRole::Numbers && !it.is_number && it.numerals.iter().any(Numeral::has_unit)
        };
        self.body.iter().flat_map(move |line| {
            line.entries.iter().zip(&self.roles).skip(1).filter(is_text).map(move |(it, _)| sentence(line, it))
        })
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &TableEntry> + Clone {
        self.body.iter().map(move |line| &line.entries[column])
    }

    fn find_roles(&self, text: &str, dictionary: &Dictionary, width: usize) -> Vec<ColumnRole> {
        let count =
            |column, test: &dyn Fn(&TableEntry) -> bool| self.column(column).filter(|entry| test(entry)).count();
        // "N/A" and a dash are gaps in a column of numbers.
        let is_text = |it: &TableEntry| {
            !it.is_number && text[it.range.clone()].chars().filter(|it| it.is_alphanumeric()).count() > 3
        };
        let has_numbers = |column| count(column, &|it| it.is_number) >= count(column, &is_text).max(1);
        let holds_modes = |column| 2 * count(column, &TableEntry::names_a_mode) >= self.body.len().max(1);
        let are_modes_named = (0..width).any(|column| self.heads(column).any(TableEntry::names_a_mode));
        let (mut roles, mut is_past_names) = (Vec::new(), false);
        for column in 0..width {
            let headed = self.heads(column).flat_map(|it| &it.phrase.mentions);
            let headed = Vec::from_iter(
                headed.filter_map(|it| if let Sense::Label(label) = it.meaning { Some(label) } else { None }),
            );
            let label = common_label(text, dictionary, self.column(column), &headed);
            let has_value = |it: &TableEntry| it.namings.iter().any(|it| it.is_whole && headed.contains(&it.choice.0));
            // Among the results, a mean may happen to equal a value of the label that it is of.
            let is_headed = count(column, &has_value) >= if is_past_names { self.body.len() } else { 1 };
            let says_what = self.heads(column).any(|it| {
                it.names_a_mode()
                    || (it.unit.is_some() && (column > 0 || label.is_none()))
                    || !Cues { counts_records: false, ..Cues::of(&it.phrase.mentions) }.is_empty()
            });
            let is_rank = || {
                self.column(column)
                    .zip(1..)
                    .all(|(it, rank)| it.numerals.first().is_some_and(|it| it.quantity.bare() == f64::from(rank)))
            };
            let role = match has_numbers(column) {
                _ if self.heads(column).any(|it| it.phrase.has(Sense::Target)) && is_past_names => ColumnRole::Ignored,
                _ if is_headed && !says_what => ColumnRole::Names(label),
                true if column == 0 && width > 1 && !has_numbers(1) && is_rank() => ColumnRole::Ignored,
                true if !is_past_names && !says_what && (column == 0 || label.is_some()) => ColumnRole::Names(label),
                true => ColumnRole::Numbers,
                false if !is_past_names || count(column, &|it| it.unit.is_some()) == self.body.len() => {
                    ColumnRole::Names(label)
                }
                false if holds_modes(column) && !are_modes_named && !(0..column).any(holds_modes) => {
                    ColumnRole::Names(None)
                }
                false => ColumnRole::Ignored,
            };
            is_past_names |= role == ColumnRole::Numbers;
            roles.push(role);
        }
        // Beside modes that stand once each, words that differ in every row describe the modes, and name no run.
        let is_distinct = |column| {
            foldhash::HashSet::from_iter(self.column(column).map(|it| &text[it.range.clone()])).len() == self.body.len()
        };
        let modes = (0..width).find(|column| roles[*column] != ColumnRole::Ignored && holds_modes(*column));
        if let Some(modes) = modes.filter(|column| is_distinct(*column)) {
            for (column, role) in roles.iter_mut().enumerate() {
                if column != modes && *role == ColumnRole::Names(None) && self.body.len() > 2 && is_distinct(column) {
                    *role = ColumnRole::Ignored;
                }
            }
        }
        roles
    }

    /// An empty name repeats the one above it.
    fn fill_down(&mut self) {
        for (column, _) in self.roles.iter().enumerate().filter(|(_, role)| matches!(role, ColumnRole::Names(_))) {
            for row in 1..self.body.len() {
                if self.body[row].entries[column].range.is_empty() {
                    self.body[row].entries[column] = self.body[row - 1].entries[column].clone();
                }
            }
        }
    }
}
