//! A record's time, from its column and unit.

use super::doubt::{Doubt, Likelihood};
use super::start::instant_in;
use crate::Error;
use crate::ingest::fields::{Field, NumberStyle, Value, checked_ms, time_ms};
use crate::ingest::names::{Name, TimeName, unit_named};
use crate::ingest::unfold::{Cell, Table, View};
use crate::study::{TimeUnit, excerpt, shell_word};

const UNITS: &str = "ns, us, ms or s";
/// Times beyond this suggest that the unit is wrong.
pub const MONTH_MS: f64 = 30.0 * 86_400e3;

#[derive(Debug, Clone, PartialEq)]
pub enum UnitIs {
    Fixed(TimeUnit),
    /// Each row gives its own in this column.
    InColumn(String),
    /// Each cell gives its own, as `12 ms` and a date do.
    InCell,
}

#[derive(Debug, Clone)]
pub struct Time {
    pub column: String,
    /// With one, the time is the difference of the two.
    pub start: Option<String>,
    pub unit: UnitIs,
}

/// `COLUMN` or `COLUMN:UNIT`.
pub fn split_time_option(option: &str) -> (&str, Option<TimeUnit>) {
    match option.rsplit_once(':') {
        Some((column, unit)) if let Some(unit) = unit_named(unit.trim()) => (column, Some(unit)),
        _ => (option, None),
    }
}

/// A time that says its own unit, as `12 ms`, `1m2.5s` and `0:01:02.5` do: its number, and that unit.
pub fn with_unit(text: &str) -> Option<(f64, TimeUnit)> {
    text.as_bytes().first().filter(|first| matches!(first, b'0'..=b'9' | b'.'))?;
    let number = text.trim_end_matches(char::is_alphabetic);
    let (digits, unit) = (number.trim_end(), unit_named(&text[number.len()..]));
    let in_sixties =
        |parts: &[char]| digits.split(parts).try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    match unit {
        Some(TimeUnit::Seconds) if digits.contains('m') => Some((in_sixties(&['h', 'm'])?, TimeUnit::Seconds)),
        Some(unit) if digits.contains(',') => Some((NumberStyle::Undecided.plain(digits)?.parse().ok()?, unit)),
        Some(unit) => Some((digits.parse().ok()?, unit)),
        // Without a fraction, `3:10` and `12:30:05` may be times of day.
        None if number == text && text.contains(':') && text.contains('.') => {
            Some((in_sixties(&[':'])?, TimeUnit::Seconds))
        }
        None => None,
    }
}

/// Whether most of the column's cells are times that say their unit.
pub fn has_units(view: View) -> bool {
    let profile = view.profile();
    let uses = view.words().zip(&profile.words).filter(|(word, _)| with_unit(word).is_some());
    2 * (profile.durations + uses.map(|(_, (_, uses))| uses).sum::<usize>()) > profile.filled() - profile.loose
}

/// The unit that a column's type or its name gives all its cells.
pub fn fixed_unit(view: View) -> Option<TimeUnit> {
    (view.profile().durations > 0).then_some(TimeUnit::Nanoseconds).or_else(|| TimeName::of(view.name())?.unit)
}

/// What the table itself says of a column's unit.
pub fn unit_of(table: &Table, view: View) -> Option<UnitIs> {
    let in_cells = || (has_units(view) || view.profile().instants > 0).then_some(UnitIs::InCell);
    let in_column = || {
        let own = format!("{}_unit", view.name());
        let units = table.view([&own, "unit", "units", "time_unit"].into_iter().find_map(|name| table.find(name))?);
        units.words().any(|word| unit_named(word).is_some()).then(|| UnitIs::InColumn(units.name().to_owned()))
    };
    fixed_unit(view).map(UnitIs::Fixed).or_else(in_cells).or_else(in_column)
}

impl Time {
    /// The time that an option or a recipe names, if the table has its columns. `usual` is the unit of last resort.
    pub fn named(table: &Table, option: &str, usual: Option<TimeUnit>) -> Option<Result<Self, Doubt>> {
        let (name, unit) = split_time_option(option);
        let pair = |(place, _): (usize, _)| Some((table.find(&name[..place])?, Some(table.find(&name[place + 1..])?)));
        let (end, start) =
            table.find(name).map(|end| (end, None)).or_else(|| name.match_indices('-').find_map(pair))?;
        let (end, start) = (table.view(end), start.map(|start| table.view(start).name().to_owned()));
        let last_word = || unit_named(Name::whole(end.name()).last());
        let unit = unit
            .map(UnitIs::Fixed)
            .or_else(|| unit_of(table, end))
            .or_else(|| last_word().or(usual).map(UnitIs::Fixed));
        let doubt =
            || Doubt::new(Likelihood::Sure, format!("`{name}` has no unit")).add("--time", format!("{name}:UNIT"));
        Some(unit.map(|unit| Self { column: end.name().to_owned(), start, unit }).ok_or_else(doubt))
    }

    /// As `--time` takes it, without the unit.
    pub fn name(&self) -> String {
        self.start.iter().fold(self.column.clone(), |end, start| format!("{end}-{start}"))
    }

    /// Reads a row's time in ms. The reason for a gap is left to [`Self::explain`].
    #[inline]
    pub fn reader<'t>(&self, table: &'t Table) -> impl Fn(usize) -> Option<f64> + use<'t> {
        let view = |name: &String| table.find(name).map(|place| table.view(place));
        let (end, start) = (view(&self.column), self.start.as_ref().and_then(view));
        let (fixed, units) = match &self.unit {
            UnitIs::Fixed(unit) => (Some(*unit), None),
            UnitIs::InColumn(units) => (None, view(units)),
            UnitIs::InCell => (None, None),
        };
        move |row| {
            let unit = || fixed.or_else(|| unit_named(&units?.text(row)));
            let (time, unit) = match (end?.cell(row), start.map(|start| start.cell(row))) {
                (Cell::Duration(ns), None) => (ns as f64, TimeUnit::Nanoseconds),
                (Cell::Text(text), None) if let Some(time) = with_unit(text) => time,
                (Cell::Text(text), None) if text.matches(':').count() == 2 => with_unit(&format!("{text}.0"))?,
                (cell, None) => (cell.number()?, unit()?),
                (end, Some(start)) => {
                    let scale = unit().map_or(0, |unit| TimeUnit::Nanoseconds.express(unit.to_ms(1.0)).round() as i64);
                    (instant_in(end, scale)?.checked_sub(instant_in(start, scale)?)? as f64, TimeUnit::Nanoseconds)
                }
            };
            checked_ms(time, unit)
        }
    }

    /// What is wrong with a row that has no time, and the option that would take it for what it may be.
    #[cold]
    pub fn explain(&self, table: &Table, row: usize) -> (Error, Option<(&'static str, String)>) {
        let view = |name: &String| table.view(table.find(name).unwrap_or_default());
        let blank =
            [Some(&self.column), self.start.as_ref()].into_iter().flatten().find(|it| view(it).cell(row).is_blank());
        let (name, text) = (&self.column, view(&self.column).text(row));
        let field =
            Field { name: name.into(), line: table.lines[row], value: Value::Cell(&text, NumberStyle::Undecided) };
        // A cell with a number in it is mistyped, and one with a unit belongs to the header.
        let is_a_word = excerpt(&text) == text && !text.contains(char::is_numeric) && unit_named(&text).is_none();
        let failed = |condition: String| Some(("--failed", condition));
        let (error, advice) = match (view(name).cell(row).number(), &self.unit) {
            _ if let Some(name) = blank => {
                let why = format!("`{name}` holds no time, and nothing says that the row failed");
                // Series of unlike lengths stand side by side, and the shorter end in blanks.
                match row > 0 && table.height() > row + 2 && view(name).cells().skip(row).all(Cell::is_blank) {
                    true => {
                        let option = shell_word(&format!("{name}="));
                        let why = format!(
                            "{why}. No later row has one either. If they all failed, add `--failed {option}` instead"
                        );
                        (Error::new(why), Some(("--where", format!("{name}!="))))
                    }
                    false => {
                        let option = shell_word(&format!("{name}!="));
                        let why =
                            format!("{why}. If such rows did not fail, leave them out with `--where {option}` instead");
                        (Error::new(why), failed(format!("{name}=")))
                    }
                }
            }
            _ if let Some(start) = &self.start => {
                (Error::new(format!("`{name}` is no later moment than `{start}`")), None)
            }
            (Some(_), UnitIs::InColumn(units)) if unit_named(&view(units).text(row)).is_none() => {
                let unit = view(units).text(row);
                let error = Error::new(format!("`{units}` is `{unit}`, but should be {UNITS}"));
                let condition = match Vec::from_iter(view(units).words().filter(|word| unit_named(word).is_some()))[..]
                {
                    [only] => format!("{units}={only}"),
                    _ => format!("{units}!={unit}"),
                };
                (error, Some(("--where", condition)))
            }
            (Some(_), UnitIs::InCell) => (field.refuse(&format!("a number with {UNITS}")), None),
            (Some(time), _) => {
                let mut error = time_ms(name, time, TimeUnit::Seconds).err().unwrap_or_else(|| field.refuse("a time"));
                if time < 0.0 {
                    let test = shell_word(&format!("{name}>=0"));
                    error.message +=
                        &format!(". If such rows did not fail, leave them out with `--where {test}` instead");
                }
                (error, failed(format!("{name}<0")).filter(|_| time < 0.0))
            }
            (None, _) => match field.number() {
                Err(error) if NumberStyle::Undecided.plain(&text).is_none() => (error, None),
                Ok(_) => (field.refuse("a number that is written as the others are"), None),
                Err(mut error) => {
                    let has_word = |it: &View| it.profile().is_numeric() && matches!(it.cell(row), Cell::Text(_));
                    if table.views().filter(has_word).count() > 1 {
                        error.message += ". If another table begins here, give each table a sheet or a file instead";
                    }
                    (error, failed(format!("{name}={text}")).filter(|_| is_a_word))
                }
            },
        };
        (error.at_line(table.lines[row]), advice)
    }

    /// Where the rows give their own, that of the first.
    pub fn usual_unit(&self, table: &Table) -> TimeUnit {
        let words = |name: &str| table.find(name).into_iter().flat_map(|place| table.view(place).words());
        let first = match &self.unit {
            UnitIs::Fixed(unit) => Some(*unit),
            UnitIs::InColumn(column) => words(column).find_map(unit_named),
            UnitIs::InCell => words(&self.column).find_map(|word| Some(with_unit(word)?.1)),
        };
        first.unwrap_or(TimeUnit::Milliseconds)
    }

    pub fn described(&self) -> String {
        let name = self.start.iter().fold(format!("`{}`", self.column), |end, start| format!("{end} minus `{start}`"));
        match &self.unit {
            UnitIs::Fixed(unit) => format!("time from {name} ({unit})"),
            UnitIs::InColumn(units) => format!("time from {name} (in each row's `{units}`)"),
            UnitIs::InCell => format!("time from {name} (in each cell's unit)"),
        }
    }
}
