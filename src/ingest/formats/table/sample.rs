//! A table's first rows, which settle what its column names leave open.

use indexmap::IndexMap;

use crate::ingest::fields::{Cells, Field, JsonItem, Value, is_one_of, is_same_name};
use crate::ingest::json::{Flattener, Treatment, each_line};
use crate::ingest::reader::{Shape, Source};
use crate::study::KnownColumn;
use crate::{Error, Result};

const ROWS: usize = 200;
const MOST_LEVELS: usize = 3;
/// How databases, R and spreadsheets write "nothing".
const PLACEHOLDERS: [&str; 12] =
    ["", "-", "nil", "undefined", "<NA>", "NA", "N/A", "#N/A", "null", "none", "\\N", "NaN"];

pub fn is_blank(cell: &Field) -> bool {
    cell.trimmed().is_ok_and(|text| is_one_of(&text, &PLACEHOLDERS))
}

/// An object is taken apart into columns, unless it tells of an error.
pub fn treatment(path: &str) -> Treatment {
    let is_error = KnownColumn::Error.names().any(|name| is_same_name(path, name));
    if path.matches('.').count() + 1 < MOST_LEVELS && !is_error { Treatment::Opened } else { Treatment::Cell }
}

pub struct Seen {
    pub row: usize,
    pub text: String,
    pub number: Option<f64>,
    pub is_duration: bool,
}

#[derive(Default)]
pub struct FirstRows {
    pub rows: usize,
    /// The single values that are not blank.
    columns: IndexMap<String, Vec<Seen>>,
    /// The columns are keys of JSON objects, so later rows may bring more.
    pub is_open: bool,
}

impl FirstRows {
    /// Broken rows of text are passed over. Reading names them.
    pub fn of_head(source: &Source) -> Result<Self> {
        let (head, mut sample) = (&source.head, Self::default());
        match head.shape() {
            Shape::Json => {
                let mut lines = Vec::new();
                let _ = each_line(head.bytes(), |line| {
                    (lines.len() < ROWS).then(|| lines.push(line)).ok_or(Error::new(""))
                });
                return Ok(Self::of_objects(&lines));
            }
            Shape::Parquet(table) => table.each_row(0..ROWS, |cells| sample.add(cells).or(Ok(())))?,
            Shape::Delimited(header) => {
                let (table, rows) = (source.delimited(*header, head.columns()), &head.bytes()[header.offset..]);
                _ = table.each_row(rows, |cells| sample.add(cells));
            }
        }
        head.columns().for_each(|name| _ = sample.columns.entry(name.to_owned()).or_default());
        Ok(sample)
    }

    pub fn of_objects(objects: &[JsonItem]) -> Self {
        let mut sample = Self { is_open: true, ..Self::default() };
        let mut flattener = Flattener::new(&[""; 0], &treatment);
        for object in objects.iter().take(ROWS) {
            let _ = flattener.cells(*object).and_then(|cells| sample.add(&cells));
        }
        // Inside an object, a rare key is mostly a value itself, such as a token.
        sample.columns.retain(|name, seen| !name.contains('.') || seen.len() * 10 >= sample.rows);
        sample
    }

    /// Fails once there are enough rows.
    fn add(&mut self, cells: &Cells) -> Result<()> {
        for (place, name) in cells.names.iter().enumerate() {
            if !self.columns.contains_key(name) {
                self.columns.insert(name.clone(), Vec::new());
            }
            let Some(cell) = cells.get(place).filter(|cell| !is_blank(cell)) else { continue };
            let is_duration = matches!(cell.value, Value::Duration(_));
            let seen =
                |text| Seen { row: self.rows, text: String::from(text), number: cell.number().ok(), is_duration };
            self.columns[name].extend(cell.trimmed().map(seen));
        }
        self.rows += 1;
        if self.rows < ROWS { Ok(()) } else { Err(Error::new("")) }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.keys().map(String::as_str)
    }

    /// The column's own spelling of this name.
    pub fn find(&self, name: &str) -> Option<&str> {
        self.names().find(|own| *own == name).or_else(|| self.names().find(|own| is_same_name(own, name)))
    }

    pub fn of(&self, name: &str) -> &[Seen] {
        self.columns.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the column has values, and all of them pass.
    pub fn all(&self, name: &str, passes: impl Fn(&Seen) -> bool) -> bool {
        !self.of(name).is_empty() && self.of(name).iter().all(passes)
    }

    pub fn is_numeric(&self, name: &str) -> bool {
        2 * self.of(name).iter().filter(|seen| seen.number.is_some()).count() > self.of(name).len()
    }

    /// Whether the column holds prose, or hardly ever the same value twice.
    pub fn is_unique(&self, name: &str) -> bool {
        let seen = self.of(name);
        let distinct: foldhash::HashSet<&str> = seen.iter().map(|seen| &*seen.text).collect();
        (seen.len() == ROWS && distinct.len() == ROWS)
            || seen.iter().map(|seen| seen.text.len()).sum::<usize>() > 150 * seen.len()
    }

    /// For errors.
    pub fn listed(&self) -> String {
        const MOST: usize = 30;
        let names = self.names().filter(|name| !name.is_empty());
        let shown: Vec<String> = names.clone().take(MOST).map(|name| name.chars().take(40).collect()).collect();
        format!("Its columns are `{}`{}.", shown.join("`, `"), if names.count() > MOST { " and more" } else { "" })
    }
}
