//! Which of a table's columns holds what.

use toml::Spanned;

use super::Shape;
use crate::ingest::fields::{Field, Fields, Value, is_same_name, letters};
use crate::ingest::head::Head;
use crate::ingest::values::is_one_of;
use crate::study::{Column, Config, TableMapping, TimeUnit};
use crate::{Error, Result};

/// Only a benchmark has these, so one that lacks a unit is an error, not a stranger's file.
const PLAIN_TIMES: [&str; 4] = ["elapsed", "elapsedtime", "latency", "responsetime"];
const OTHER_TIMES: [&str; 4] = ["duration", "time", "totaltime", "walltime"];
const UNITS: [(TimeUnit, &[&str]); 4] = [
    (TimeUnit::Nanoseconds, &["ns", "nanos", "nanoseconds"]),
    (TimeUnit::Microseconds, &["us", "\u{b5}s", "\u{3bc}s", "micros", "microseconds"]),
    (TimeUnit::Milliseconds, &["ms", "msec", "millis", "milliseconds"]),
    (TimeUnit::Seconds, &["s", "sec", "secs", "seconds"]),
];
/// How databases, R and spreadsheets write "nothing".
const PLACEHOLDERS: [&str; 11] = ["", "-", "nil", "undefined", "<NA>", "NA", "N/A", "#N/A", "null", "none", "\\N"];

pub struct Layout<'c> {
    pub time: String,
    pub unit: TimeUnit,
    pub has_modes: bool,
    mapping: Option<&'c TableMapping>,
    /// For each [`Column`], the names to look for.
    names: Vec<Vec<&'c str>>,
}

/// A name such as `latency` or `Duration (s)`, taken apart.
struct TimeName {
    stem: &'static str,
    unit: Option<TimeUnit>,
}

impl TimeName {
    fn of(name: &str) -> Option<Self> {
        let squashed: Vec<u8> = letters(name).collect();
        PLAIN_TIMES.into_iter().chain(OTHER_TIMES).find_map(|stem| {
            let suffix = squashed.strip_prefix(stem.as_bytes())?;
            // `times` and `durations` are plurals, not seconds.
            if suffix.is_empty() || (suffix == b"s" && name.trim().len() == squashed.len()) {
                return Some(Self { stem, unit: None });
            }
            let (unit, _) = UNITS.iter().find(|(_, words)| words.iter().any(|word| word.as_bytes() == suffix))?;
            Some(Self { stem, unit: Some(*unit) })
        })
    }
}

/// Whether a cell reads as the name of a column, which tells a header from a title.
pub fn has_meaning(name: &str, config: &Config) -> bool {
    TimeName::of(name).is_some() || may_be_read(name, config)
}

/// A time without a unit is read only where it is mapped.
pub fn may_be_read(name: &str, config: &Config) -> bool {
    let is_it = |known: &str| !known.is_empty() && is_same_name(name, known);
    let maps_it = |table: &TableMapping| is_it(&table.time) || table.columns.values().any(|own| is_it(own.get_ref()));
    TimeName::of(name).is_some_and(|time| time.unit.is_some())
        || Column::ALL.iter().flat_map(|column| column.names()).any(is_it)
        || config.tables.iter().any(maps_it)
}

fn mapping_for<'c>(head: &Head, config: &'c Config) -> Option<&'c TableMapping> {
    config.tables.iter().find(|mapping| head.has_column(&mapping.time))
}

/// Then the mapping is meant for this table, even if its time is misspelt.
fn has_all_columns_of(head: &Head, mapping: &TableMapping) -> bool {
    let mut names = mapping.columns.values().map(Spanned::get_ref).filter(|name| !name.is_empty()).peekable();
    names.peek().is_some() && names.all(|name| head.has_column(name))
}

/// The columns that may be the time, without repeats.
fn time_columns(head: &Head) -> Vec<(&str, TimeName)> {
    let mut found: Vec<_> = head.columns().filter_map(|name| Some((name, TimeName::of(name)?))).collect();
    found.sort_by_key(|(name, time)| (!PLAIN_TIMES.contains(&time.stem), *name));
    found.dedup_by_key(|(name, _)| *name);
    found
}

/// The time and its unit, where the names leave no doubt.
fn evident_time(head: &Head) -> Result<(String, TimeUnit)> {
    let found = time_columns(head);
    let mut with_unit: Vec<_> = found.iter().filter_map(|(name, time)| Some((*name, time.stem, time.unit?))).collect();
    if let Some((own, ..)) = with_unit.iter().find(|(name, ..)| is_same_name(name, "elapsed_ms")) {
        return Ok(((*own).to_owned(), TimeUnit::Milliseconds));
    }
    // `time` is as often a clock reading, so any other column that could be a duration casts doubt on it.
    if let [(time, "time", _)] = with_unit[..] {
        let is_duration =
            |name: &&str| name.ends_with("_ms") || TimeName::of(name).is_some_and(|it| PLAIN_TIMES.contains(&it.stem));
        let rival = head.columns().filter(|name| *name != time).find(is_duration);
        with_unit.splice(..0, rival.map(|name| (name, "", TimeUnit::Milliseconds)));
    }
    let (doubt, name, unit) = match with_unit[..] {
        [(name, _, unit)] => return Ok((name.to_owned(), unit)),
        [(one, _, unit), (other, ..), ..] => (format!("both `{one}` and `{other}` could be the time"), one, unit),
        [] => {
            let name = found.first().map_or("", |(name, _)| name);
            (format!("the column `{name}` has no unit"), name, TimeUnit::Milliseconds)
        }
    };
    let name = toml::Value::from(name);
    Err(Error::new(format!(
        "{doubt}; add this to report.toml:\n\n[[table]]\ntime = {name}\nunit = \"{unit}\"  # or \
         another of ns, us, ms, s"
    )))
}

impl<'c> Layout<'c> {
    /// Whether the table is one of benchmark records, even if its time is in doubt.
    pub fn fits(head: &Head, config: &Config) -> bool {
        let names_records =
            [Column::Mode, Column::Case].into_iter().flat_map(Column::names).any(|name| head.has_column(name));
        let is_telling =
            |(_, time): &(&str, TimeName)| names_records || time.unit.is_some() || PLAIN_TIMES.contains(&time.stem);
        mapping_for(head, config).is_some() || time_columns(head).iter().any(is_telling)
    }

    pub fn new(head: &Head, config: &'c Config) -> Result<Self> {
        let mapping = mapping_for(head, config);
        if let Some(meant) = config.tables.iter().find(|meant| mapping.is_none() && has_all_columns_of(head, meant)) {
            return Err(Error::unknown("column for the [[table]] with the time", &meant.time, head.columns()));
        }
        let (time, unit) =
            mapping.map_or_else(|| evident_time(head), |mapping| Ok((mapping.time.clone(), mapping.unit)))?;
        let is_json = matches!(head.shape(), Shape::Json);
        let names_of = |column: &Column| match mapping.and_then(|mapping| mapping.columns.get(column)) {
            Some(name) => Some(name.get_ref().as_str()).filter(|name| !name.is_empty()).into_iter().collect(),
            None => column.names().filter(|name| is_json || head.has_column(name)).map(|name| name as &str).collect(),
        };
        let names: Vec<Vec<&str>> = Column::ALL.iter().map(names_of).collect();
        let is_twice = |name: &&str| !is_json && head.columns().filter(|column| is_same_name(column, name)).count() > 1;
        if let Some(name) = names.iter().flatten().copied().chain([time.as_str()]).find(is_twice) {
            return Err(Error::new(format!("two columns are named `{name}`")));
        }
        let has_modes = names[Column::Mode as usize].iter().any(|name| head.has_column(name));
        Ok(Self { time, unit, has_modes, mapping, names })
    }

    /// The columns that `report.toml` says the table has.
    pub fn mapped(&self) -> impl Iterator<Item = &'c Spanned<String>> {
        self.mapping.into_iter().flat_map(|mapping| mapping.columns.values()).filter(|name| !name.get_ref().is_empty())
    }

    pub fn can_tell_failure(&self, head: &Head) -> bool {
        let columns =
            [Column::Success, Column::Answered, Column::Failed, Column::Error, Column::Status, Column::ExitCode];
        columns.iter().flat_map(|column| &self.names[*column as usize]).any(|name| head.has_column(name))
    }

    pub fn is_mapped(&self, column: Column) -> bool {
        self.mapping.is_some_and(|mapping| mapping.columns.contains_key(&column))
    }

    /// Even if its cell is blank.
    pub fn has(&self, row: &Fields, column: Column) -> bool {
        self.names[column as usize].iter().any(|name| row.has(name))
    }

    /// Every cell that says something under one of the column's names.
    pub fn cells<'r, 'a>(&self, row: &'r Fields<'a>, column: Column) -> impl Iterator<Item = &'r Field<'a>> {
        // A mode may well be called `none`.
        let is_name = matches!(column, Column::Run | Column::Mode | Column::Case);
        let blanks = if is_name { &PLACEHOLDERS[..1] } else { &PLACEHOLDERS };
        self.names[column as usize].iter().filter_map(|name| row.get(name)).filter(move |cell| !is_blank(cell, blanks))
    }

    pub fn get<'r, 'a>(&self, row: &'r Fields<'a>, column: Column) -> Option<&'r Field<'a>> {
        // A data frame writes a gap as NaN.
        self.cells(row, column).find(|cell| !matches!(cell.value, Value::Json(b"NaN")))
    }

    pub fn time<'r, 'a>(&self, row: &'r Fields<'a>) -> Option<&'r Field<'a>> {
        row.get(&self.time).filter(|cell| !is_blank(cell, &PLACEHOLDERS))
    }
}

fn is_blank(cell: &Field, blanks: &[&str]) -> bool {
    cell.text().is_ok_and(|text| is_one_of(text.trim(), blanks))
}
