//! A report as templates see it: parts, sections and blocks, with every figure already written out.
//!
//! `docs/templates.md` documents these fields for users' templates, so they keep their names.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::study::{RunId, Text};

#[derive(Debug, Serialize)]
pub struct Page {
    pub title: String,
    /// How many runs and records there are.
    pub scope: String,
    /// Says which data is simulated. Empty if none is.
    pub simulated: String,
    pub generator: &'static str,
    pub parts: Vec<Part>,
}

/// The answers, the findings, an environment, the records or the method.
#[derive(Debug, Serialize)]
pub struct Part {
    pub id: String,
    pub title: String,
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Section {
    pub id: String,
    /// Empty for the opening of a part.
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
    Paragraph {
        text: String,
    },
    List {
        items: Vec<Item>,
    },
    Table {
        table: Table,
    },
    Charts {
        charts: Vec<Chart>,
    },
    /// Closed until the reader opens it.
    Fold {
        title: String,
        blocks: Vec<Block>,
    },
    Records {
        records: Records,
    },
}

#[derive(Debug, Default, Clone, Serialize)]
pub struct Item {
    /// An anchor. Empty if nothing links here.
    pub id: String,
    /// A word or two that lead the item.
    pub label: String,
    pub tone: Tone,
    pub text: String,
    /// The letters of the findings that qualify it.
    pub notes: Vec<char>,
    pub details: Vec<String>,
}

/// How settled a verdict is.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    Settled,
    Unsure,
    Lacking,
    Against,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Table {
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// How to read it.
    pub footnote: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Column {
    pub title: String,
    pub numeric: bool,
    pub notes: Vec<char>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Cell {
    pub text: String,
    /// An interval or the counts, shown under or after the text.
    pub detail: String,
    pub notes: Vec<char>,
    pub tone: Tone,
    /// The mode's colour, from 1. 0 for a cell that names no mode.
    pub colour: usize,
    pub link: Option<Link>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Chart {
    pub name: String,
    /// The file that Markdown links to, from the report's folder.
    pub file: String,
    /// What it shows, for a reader who cannot see it.
    pub alt: String,
    pub svg: String,
    /// Drawn only where it was asked for.
    #[serde(skip)]
    pub png: Option<Vec<u8>>,
}

/// What another layer adds to a page or a screen.
#[derive(Debug, Default)]
pub struct Supplement {
    /// Lines for the opening of an environment.
    pub opening: Vec<(Option<Text>, Item)>,
    /// Sections for the part of an environment.
    pub sections: Vec<(Option<Text>, Section)>,
    pub run_blocks: Vec<(RunId, Block)>,
    pub method: Vec<Item>,
}

/// The records behind a figure. An empty field matches all.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Link {
    pub run: String,
    pub modes: Vec<String>,
    pub class: &'static str,
    pub case: String,
    /// All of that, with its labels and outcome, as the query that `records.js` reads.
    pub filter: String,
}

/// The table that links lead to.
#[derive(Debug, Clone, Serialize)]
pub struct Records {
    pub runs: Vec<String>,
    pub modes: Vec<String>,
    pub classes: Vec<&'static str>,
    /// Which of `mode`, `run`, `class`, `case` and `cause` tell any records apart.
    pub columns: Vec<&'static str>,
    pub labels: Vec<RecordColumn>,
    /// The titles of the main measure and of the others, with their units.
    pub measure: String,
    pub measures: Vec<String>,
    pub unit: &'static str,
    /// Whether these are all the records of the study.
    pub complete: bool,
    /// JSON that says how many records there are of each kind.
    pub tallies: String,
    pub rows: Vec<RecordRow>,
}

#[derive(Debug, Clone, Serialize)]
pub struct RecordColumn {
    /// What the page's address calls it.
    pub key: String,
    pub title: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct RecordRow {
    pub run: String,
    pub mode: String,
    pub short_mode: String,
    pub class: &'static str,
    pub case: String,
    pub labels: Vec<String>,
    /// The main measure.
    pub time: String,
    pub values: Vec<String>,
    pub outcome: String,
    pub cause: String,
    pub source: String,
}

impl Page {
    /// Each once, though a page may show one twice.
    pub fn charts(&self) -> Vec<&Chart> {
        fn within(block: &Block) -> Vec<&Chart> {
            match block {
                Block::Charts { charts } => charts.iter().collect(),
                Block::Fold { blocks, .. } => blocks.iter().flat_map(within).collect(),
                _ => Vec::new(),
            }
        }
        let blocks = self.parts.iter().flat_map(|part| &part.sections).flat_map(|section| &section.blocks);
        let by_name: BTreeMap<&str, &Chart> = blocks.flat_map(within).map(|chart| (&*chart.name, chart)).collect();
        by_name.into_values().collect()
    }
}

impl Supplement {
    pub fn opening_of(&self, environment: Option<Text>) -> impl Iterator<Item = Item> {
        self.opening.iter().filter(move |(of, _)| *of == environment).map(|(_, item)| item.clone())
    }
}

impl Part {
    pub fn new(id: impl Into<String>, title: &str, sections: Vec<Section>) -> Self {
        Self { id: id.into(), title: title.to_owned(), sections }
    }
}

impl Section {
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        blocks: impl IntoIterator<Item = Option<Block>>,
    ) -> Self {
        Self { id: id.into(), title: title.into(), blocks: blocks.into_iter().flatten().collect() }
    }
}

/// Each gives `None` where there is nothing to show, so that no report has an empty block.
impl Block {
    pub fn paragraph(text: impl Into<String>) -> Option<Self> {
        Some(text.into()).filter(|text| !text.is_empty()).map(|text| Self::Paragraph { text })
    }

    pub fn list(items: impl IntoIterator<Item = Item>) -> Option<Self> {
        Some(Vec::from_iter(items)).filter(|items| !items.is_empty()).map(|items| Self::List { items })
    }

    pub fn table(table: Option<Table>) -> Option<Self> {
        table.map(|table| Self::Table { table })
    }

    pub fn charts(charts: impl IntoIterator<Item = Option<Chart>>) -> Option<Self> {
        Some(Vec::from_iter(charts.into_iter().flatten()))
            .filter(|charts| !charts.is_empty())
            .map(|charts| Self::Charts { charts })
    }

    pub fn fold(title: impl Into<String>, blocks: impl IntoIterator<Item = Option<Block>>) -> Option<Self> {
        let blocks = Vec::from_iter(blocks.into_iter().flatten());
        (!blocks.is_empty()).then(|| Self::Fold { title: title.into(), blocks })
    }
}

impl Item {
    pub fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { label: label.into(), text: text.into(), ..Self::default() }
    }
}

impl Table {
    /// The first `words` columns hold text, and the rest figures. `None` without rows.
    ///
    /// A column without content is dropped, and a note on every cell of a column moves to its head.
    pub fn new(
        caption: String,
        titles: &[&str],
        words: usize,
        rows: Vec<Vec<Cell>>,
        footnote: impl Into<String>,
    ) -> Option<Self> {
        rows.first()?;
        let mut table = Self { caption, columns: Vec::new(), rows, footnote: footnote.into() };
        for (place, title) in titles.iter().enumerate() {
            let kept = table.columns.len();
            if table.rows.iter().all(|row| row[kept].text.is_empty()) {
                table.rows.iter_mut().for_each(|row| drop(row.remove(kept)));
                continue;
            }
            let mut notes = table.rows[0][kept].notes.clone();
            notes.retain(|note| table.rows.iter().all(|row| row[kept].notes.contains(note)));
            table.rows.iter_mut().for_each(|row| row[kept].notes.retain(|note| !notes.contains(note)));
            table.columns.push(Column { title: (*title).to_owned(), numeric: place >= words, notes });
        }
        Some(table)
    }

    pub fn without_notes(mut self) -> Self {
        self.columns.iter_mut().for_each(|column| column.notes.clear());
        self.rows.iter_mut().flatten().for_each(|cell| cell.notes.clear());
        self
    }

    /// The letter of every finding that qualifies a figure in it.
    pub fn notes(&self) -> BTreeSet<char> {
        let of_cells = self.rows.iter().flatten().flat_map(|cell| &cell.notes);
        self.columns.iter().flat_map(|column| &column.notes).chain(of_cells).copied().collect()
    }
}

impl Cell {
    pub fn new(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}
