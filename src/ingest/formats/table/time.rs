//! Which column is a record's time, and in what unit.

use super::sample::{FirstRows, Seen};
use crate::ingest::fields::{Field, NumberStyle, Value, is_same_name, words_of};
use crate::ingest::tabular::{TimeName, TimeRank, split_time_option, unit_named};
use crate::study::{TableMapping, TimeUnit};
use crate::{Error, Result};

const UNIT_COLUMNS: [&str; 3] = ["unit", "units", "time_unit"];
const UNITS: &str = "ns, us, ms or s";

#[derive(Clone)]
pub enum UnitIs {
    Fixed(TimeUnit),
    /// Each row gives its own in this column.
    InColumn(String),
    /// Each cell gives its own, as in `12 ms`.
    InCell,
}

#[derive(Clone)]
pub struct Time {
    pub column: String,
    pub unit: UnitIs,
}

/// Why a table has no time.
pub enum NoTime {
    /// Its times are means or percentiles.
    Summary,
    Absent,
    Doubt {
        question: String,
        /// Only a benchmark has such columns.
        is_telling: bool,
    },
}

/// `12 ms` as its number and unit.
pub fn with_unit(text: &str) -> Option<(&str, TimeUnit)> {
    let number = text.trim_end_matches(char::is_alphabetic);
    Some((number.trim_end(), unit_named(&text[number.len()..])?))
}

fn unit_of(name: &str, sample: &FirstRows) -> Option<UnitIs> {
    if sample.all(name, |seen| seen.is_duration) {
        return Some(UnitIs::Fixed(TimeUnit::Nanoseconds));
    }
    if sample.all(name, |seen| with_unit(&seen.text).is_some()) {
        return Some(UnitIs::InCell);
    }
    let own = format!("{name}_unit");
    let column = std::iter::once(&*own).chain(UNIT_COLUMNS).find_map(|name| sample.find(name));
    let column = column.filter(|column| sample.of(column).iter().any(|seen| unit_named(&seen.text).is_some()));
    (TimeName::of(name).and_then(|time| time.unit).map(UnitIs::Fixed))
        .or(column.map(|it| UnitIs::InColumn(it.to_owned())))
}

fn lacks_unit(name: &str) -> String {
    format!("the column `{name}` has no unit. Add `--time {name}:UNIT`, where UNIT is {UNITS}.")
}

impl Time {
    /// What the user chose, or else what the names leave no doubt of.
    pub fn find(
        sample: &FirstRows,
        option: Option<&str>,
        mapping: Option<&TableMapping>,
    ) -> std::result::Result<Self, NoTime> {
        let mapped = mapping.map(|mapping| (&*mapping.time, Some(mapping.unit)));
        let mut chosen = option.map(split_time_option).into_iter().chain(mapped);
        let Some((column, unit)) = chosen.find_map(|(name, unit)| Some((sample.find(name)?, unit))) else {
            return Self::evident(sample);
        };
        let unit = unit.or(mapping.filter(|mapping| is_same_name(&mapping.time, column)).map(|mapping| mapping.unit));
        let unit = unit.map(UnitIs::Fixed).or_else(|| unit_of(column, sample));
        let doubt = || NoTime::Doubt { question: lacks_unit(column), is_telling: true };
        Ok(Self { column: column.to_owned(), unit: unit.ok_or_else(doubt)? })
    }

    fn evident(sample: &FirstRows) -> std::result::Result<Self, NoTime> {
        let rank_of = |name: &str| {
            let says_unit = || is_same_name(name, "value") || sample.all(name, |seen| seen.is_duration);
            let rank = TimeName::of(name).map(|time| time.rank);
            let rank = rank.or_else(|| (says_unit() && unit_of(name, sample).is_some()).then_some(TimeRank::Other))?;
            let is_number = sample.is_numeric(name) || matches!(unit_of(name, sample), Some(UnitIs::InCell));
            (rank <= TimeRank::Usual || is_number || sample.all(name, |seen| seen.is_duration)).then_some(rank)
        };
        let mut times: Vec<(TimeRank, &str, Option<UnitIs>)> =
            sample.names().filter_map(|name| Some((rank_of(name)?, name, unit_of(name, sample)))).collect();
        times.sort_by_key(|(rank, name, _)| (!is_same_name(name, "elapsed_ms"), *rank));
        let summaries = times.iter().filter(|(rank, ..)| *rank == TimeRank::Summary).count();
        times.retain(|(rank, ..)| *rank != TimeRank::Summary);
        let Some((best, first, _)) = times.first().cloned() else {
            return Err(if summaries > 0 { NoTime::Summary } else { NoTime::Absent });
        };
        if summaries > 1 && best > TimeRank::Usual {
            return Err(NoTime::Summary);
        }
        let names_records = ["mode", "case", "case_id"].iter().any(|name| sample.find(name).is_some());
        let is_telling = |(rank, _, unit): &(TimeRank, &str, Option<UnitIs>)| {
            *rank == TimeRank::Plain || (*rank == TimeRank::Usual && (names_records || unit.is_some()))
        };
        let doubt = |question| NoTime::Doubt { question, is_telling: times.iter().any(is_telling) };
        let Some((rank, name, Some(unit))) = times.iter().find(|(.., unit)| unit.is_some()).cloned() else {
            return Err(doubt(lacks_unit(first)));
        };
        let time = Self { column: name.to_owned(), unit };
        // `time` is as often a clock reading, so any other duration casts doubt on it, and it casts none itself.
        let is_bare_time = |name: &str| words_of(name).first().is_some_and(|word| word == "time");
        let is_rival = |(other_rank, other, unit): &&(TimeRank, &str, Option<UnitIs>)| match unit {
            _ if *other == name || is_same_name(name, "elapsed_ms") => false,
            None if is_same_name(other, "time") => false,
            None => *other_rank <= TimeRank::Whole && (rank > TimeRank::Usual || is_bare_time(name)),
            Some(unit) => {
                let may_be_whole = if is_bare_time(name) { TimeRank::Other } else { rank.max(TimeRank::Usual) };
                *other_rank <= may_be_whole && !time.is_also(other, unit, sample)
            }
        };
        match times.iter().find(is_rival) {
            None => {
                let twins = times
                    .iter()
                    .filter_map(|(_, name, unit)| Some(Self { column: name.to_string(), unit: unit.clone()? }));
                let twins = twins
                    .filter(|twin| time.is_also(&twin.column, &twin.unit, sample) && !is_same_name(name, "elapsed_ms"));
                let finest = twins.into_iter().find(|twin| twin.step_ms(sample) < time.step_ms(sample) / 2.0);
                Ok(finest.unwrap_or(time))
            }
            Some((_, rival, _)) => Err(doubt(format!(
                "both `{name}` and `{rival}` could be the time. Add `--time COLUMN`, or `--time COLUMN:UNIT` with {UNITS}."
            ))),
        }
    }

    /// The last digit that the first rows' times are written to.
    fn step_ms(&self, sample: &FirstRows) -> f64 {
        let places = sample.of(&self.column).iter().filter_map(|seen| Some(seen.text.rsplit_once(['.', ','])?.1.len()));
        self.usual_unit(sample).to_ms(0.1_f64.powi(places.max().unwrap_or(0).min(9) as i32))
    }

    /// Whether another column holds the same times, perhaps rounded, in another unit.
    pub fn is_also(&self, column: &str, unit: &UnitIs, sample: &FirstRows) -> bool {
        let (UnitIs::Fixed(own_unit), UnitIs::Fixed(other_unit)) = (&self.unit, unit) else { return false };
        let step = self.step_ms(sample).max(Self { column: column.to_owned(), unit: unit.clone() }.step_ms(sample));
        let (own, others) = (sample.of(&self.column), sample.of(column));
        let agree = |(one, other): (&Seen, &Seen)| {
            let times = one.number.zip(other.number).map(|(a, b)| (own_unit.to_ms(a), other_unit.to_ms(b)));
            one.row == other.row && times.is_some_and(|(a, b)| (a - b).abs() <= step.min(0.5 * a.max(b)))
        };
        own_unit != other_unit && !own.is_empty() && own.len() == others.len() && own.iter().zip(others).all(agree)
    }

    /// `unit_cell` is the row's own in the column of units, if there is one.
    #[inline]
    pub fn read(&self, cell: &Field, unit_cell: Option<Field>) -> Result<f64> {
        match &self.unit {
            UnitIs::Fixed(unit) => cell.time_ms(*unit),
            UnitIs::InColumn(column) => {
                let unit =
                    unit_cell.ok_or_else(|| Error::new(format!("`{column}` is blank, so the time has no unit")))?;
                cell.time_ms(unit_named(&unit.trimmed()?).ok_or_else(|| unit.refuse(UNITS))?)
            }
            UnitIs::InCell => {
                let text = cell.trimmed()?;
                let (number, unit) = with_unit(&text).ok_or_else(|| cell.refuse(&format!("a number with {UNITS}")))?;
                let notation = NumberStyle::Undecided;
                let notation = if number.contains(',') { notation } else { NumberStyle::Plain };
                Field { name: cell.name.clone(), line: cell.line, value: Value::Cell(number, notation) }.time_ms(unit)
            }
        }
    }

    /// Where the rows give their own, that of the first.
    pub fn usual_unit(&self, sample: &FirstRows) -> TimeUnit {
        let first = match &self.unit {
            UnitIs::Fixed(unit) => Some(*unit),
            UnitIs::InColumn(column) => sample.of(column).iter().find_map(|seen| unit_named(&seen.text)),
            UnitIs::InCell => sample.of(&self.column).iter().find_map(|seen| Some(with_unit(&seen.text)?.1)),
        };
        first.unwrap_or(TimeUnit::Milliseconds)
    }

    pub fn described(&self) -> String {
        match &self.unit {
            UnitIs::Fixed(unit) => format!("time from `{}` ({unit})", self.column),
            UnitIs::InColumn(units) => format!("time from `{}` (in each row's `{units}`)", self.column),
            UnitIs::InCell => format!("time from `{}` (in each cell's unit)", self.column),
        }
    }
}
