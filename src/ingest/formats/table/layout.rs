//! Which of a table's columns holds what.

use toml::Spanned;

use super::columns::{MODES, RUNS, WARM_UPS, WorkName, error_form, is_among, is_flag, stands_for, work_name};
use super::failure::{ErrorForm, JUDGES, Judge, http_status};
use super::sample::{FirstRows, Seen};
use super::start::Start;
use super::time::{Time, UnitIs, with_unit};
use crate::ingest::fields::is_same_name;
use crate::ingest::tabular::{NameMeaning, meaning_of};
use crate::study::{Config, Direction, KnownColumn, LabelKind, Measure, TableMapping, TimeUnit, Unit};
use crate::{Error, Result};

pub const MOST_COLUMNS: usize = 1000;
/// Names that a record's own labels and measures have.
const TAKEN: [&str; 7] = ["run", "environment", "phase", "mode", "class", "case", "elapsed_ms"];

#[derive(Clone)]
pub enum ColumnUse {
    Ignored,
    Time,
    UnitOfTime,
    Start {
        start: Start,
        is_ours: bool,
    },
    Judge(Judge),
    WarmUp,
    /// One of ours that has no role of its own here.
    Ours(KnownColumn),
    Label(String, LabelKind),
    /// A label that may be the case.
    Work(String, LabelKind),
    /// A cell that is no number goes to a label of the same name, to be counted.
    Measure(Measure, Option<TimeUnit>),
    /// Numbers are a measure and text is a label, until all the rows show which it is.
    Either(Measure, LabelKind),
}

pub struct TableLayout<'c> {
    pub sample: FirstRows,
    pub time: Option<Time>,
    mapping: Option<&'c TableMapping>,
    /// For each of the sample's columns.
    pub roles: Vec<(String, ColumnUse)>,
    pub has_modes: bool,
}

pub fn mapping_for<'c>(sample: &FirstRows, config: &'c Config) -> Result<Option<&'c TableMapping>> {
    let mapping = config.tables.iter().find(|mapping| sample.find(&mapping.time).is_some());
    // A mapping is meant for a table that has all its other columns, even if its time is misspelt.
    let is_meant = |mapping: &&TableMapping| {
        let mut names = mapping.columns.values().map(Spanned::get_ref).filter(|name| !name.is_empty()).peekable();
        names.peek().is_some() && names.all(|name| sample.find(name).is_some())
    };
    match config.tables.iter().find(is_meant).filter(|_| mapping.is_none()) {
        Some(meant) => Err(Error::unknown("column for the [[table]] with the time", &meant.time, sample.names())),
        None => Ok(mapping),
    }
}

impl<'c> TableLayout<'c> {
    /// `header` has the names as the file lists them, with any repeats.
    pub fn new(
        sample: FirstRows,
        header: &[&str],
        time: Option<Time>,
        mapping: Option<&'c TableMapping>,
    ) -> Result<Self> {
        if sample.names().count() > MOST_COLUMNS {
            return Err(Error::new(format!("the table has more than the limit of {MOST_COLUMNS} columns")));
        }
        let mut layout = Self { sample, time, mapping, roles: Vec::new(), has_modes: false };
        for name in layout.sample.names() {
            let role = layout.role_of(name);
            let is_needed = matches!(role, ColumnUse::Time) || layout.ours(name).is_some();
            if is_needed && header.iter().filter(|other| is_same_name(other, name)).count() > 1 {
                return Err(Error::new(format!("two columns are named `{name}`")));
            }
            layout.roles.push((name.to_owned(), role));
        }
        layout.has_modes = layout.column(|role| matches!(role, ColumnUse::Ours(KnownColumn::Mode))).is_some();
        Ok(layout)
    }

    /// The first column in such a role.
    pub fn column(&self, is_it: impl Fn(&ColumnUse) -> bool) -> Option<&str> {
        self.roles.iter().find(|(_, role)| is_it(role)).map(|(name, _)| name.as_str())
    }

    /// The columns that `report.toml` says the table has.
    pub fn mapped(&self) -> impl Iterator<Item = &'c Spanned<String>> + use<'c> {
        self.mapping.into_iter().flat_map(|mapping| mapping.columns.values()).filter(|name| !name.get_ref().is_empty())
    }

    pub fn is_mapped(&self, column: KnownColumn) -> bool {
        self.mapping.is_some_and(|mapping| mapping.columns.contains_key(&column))
    }

    /// The column of ours that goes by this name, or is mapped to it.
    fn ours(&self, name: &str) -> Option<KnownColumn> {
        let mut mapped = self.mapping.iter().flat_map(|mapping| &mapping.columns);
        let mapped = mapped.find(|(_, own)| !own.get_ref().is_empty() && is_same_name(own.get_ref(), name));
        let named = || {
            KnownColumn::ALL
                .iter()
                .find(|it| !self.is_mapped(**it) && it.names().any(|known| is_same_name(known, name)))
        };
        mapped.map(|(column, _)| column).or_else(named).copied()
    }

    /// As [`Self::ours`], for the names that other people use. Only the first stands in, and only for one that is absent.
    fn stood_for(&self, name: &str) -> Option<KnownColumn> {
        let column = stands_for(name, &self.sample).filter(|column| !self.is_mapped(*column))?;
        // A row that says that it succeeded may have done so after some errors.
        let is_verdict = |other| matches!(self.ours(other), Some(KnownColumn::Success | KnownColumn::Answered));
        if error_form(name) == ErrorForm::Count && self.sample.names().any(is_verdict) {
            return None;
        }
        let is_rival = |other: &str| self.ours(other) == Some(column);
        let mut before = self.sample.names().take_while(|other| *other != name);
        let is_taken =
            self.sample.names().any(is_rival) || before.any(|other| stands_for(other, &self.sample) == Some(column));
        (JUDGES.contains(&column) || !is_taken).then_some(column)
    }

    pub fn role_of(&self, name: &str) -> ColumnUse {
        let sample = &self.sample;
        match &self.time {
            Some(time) if is_same_name(name, &time.column) => return ColumnUse::Time,
            Some(Time { unit: UnitIs::InColumn(units), .. }) if name == units => return ColumnUse::UnitOfTime,
            _ => {}
        }
        let ours = self.ours(name);
        match ours.or_else(|| self.stood_for(name)) {
            Some(KnownColumn::StartedAt) => {
                ColumnUse::Start { start: Start::of(name, sample), is_ours: ours.is_some() }
            }
            Some(KnownColumn::Model) => ColumnUse::Label("model".to_owned(), LabelKind::Work),
            Some(KnownColumn::TraceId) => ColumnUse::Label("trace_id".to_owned(), LabelKind::Unique),
            Some(column) if JUDGES.contains(&column) => {
                let has_codes = sample.of(name).iter().any(|seen| http_status(&seen.text).is_some());
                let is_http = has_codes || name.to_lowercase().contains("http");
                ColumnUse::Judge(Judge { column, is_http, form: error_form(name) })
            }
            Some(column) => ColumnUse::Ours(column),
            None => self.role_of_other(name),
        }
    }

    fn role_of_other(&self, name: &str) -> ColumnUse {
        let sample = &self.sample;
        let turns_off = |(column, own): (&KnownColumn, &Spanned<String>)| {
            own.get_ref().is_empty() && column.names().any(|known| is_same_name(known, name))
        };
        let is_nested = name.contains('.') && sample.is_open;
        let is_index = name.is_empty() || name.starts_with("Unnamed: ") || name.starts_with("__index_level");
        if is_index
            || (is_nested && sample.of(name).is_empty())
            || self.mapping.iter().flat_map(|it| &it.columns).any(turns_off)
        {
            return ColumnUse::Ignored;
        }
        if is_among(name, WARM_UPS) && sample.of(name).iter().all(is_flag) {
            return ColumnUse::WarmUp;
        }
        let own = if is_among(name, &TAKEN) { format!("recorded_{name}") } else { name.to_owned() };
        let of_text = match () {
            () if sample.is_unique(name) => LabelKind::Unique,
            () if is_nested
                && !is_among(name.split('.').next().unwrap_or_default(), &["params", "config", "labels", "tags"]) =>
            {
                LabelKind::Detail
            }
            () => LabelKind::Work,
        };
        let is_time = |seen: &Seen| with_unit(&seen.text).is_some_and(|(number, _)| number.parse::<f64>().is_ok());
        let is_text = sample.all(name, |seen| seen.number.is_none() && !is_flag(seen));
        match meaning_of(&own) {
            _ if is_among(name, MODES) => ColumnUse::Label(own, LabelKind::Work),
            _ if is_among(name, RUNS) => ColumnUse::Label(own, LabelKind::Detail),
            meaning if let Some(named) = work_name(name) => match meaning {
                _ if named == WorkName::Id => ColumnUse::Work(own, LabelKind::Detail),
                NameMeaning::Label(kind) => ColumnUse::Work(own, kind.max(of_text)),
                _ => ColumnUse::Work(own, if is_text { of_text } else { of_text.max(LabelKind::Detail) }),
            },
            NameMeaning::Label(kind) => {
                ColumnUse::Label(own, if kind == LabelKind::Work { kind } else { kind.max(of_text) })
            }
            NameMeaning::Time(_, unit)
                if self.time.as_ref().is_some_and(|it| it.is_also(name, &UnitIs::Fixed(unit), sample)) =>
            {
                ColumnUse::Ignored
            }
            NameMeaning::Time(measure, _) | NameMeaning::Measure(measure) if sample.all(name, is_time) => {
                ColumnUse::Measure(Measure { unit: Unit::Time, ..measure }, Some(TimeUnit::Milliseconds))
            }
            NameMeaning::Time(..) | NameMeaning::Measure(_) if is_text => {
                ColumnUse::Label(own, of_text.max(LabelKind::Detail))
            }
            NameMeaning::Time(measure, unit) => ColumnUse::Measure(measure, Some(unit)),
            NameMeaning::Measure(measure) => ColumnUse::Measure(measure, None),
            NameMeaning::Unknown if is_text => ColumnUse::Label(own, of_text),
            NameMeaning::Unknown => ColumnUse::Either(
                Measure::named(&own, Unit::Number, Direction::Unknown),
                if sample.is_numeric(name) { LabelKind::Detail } else { of_text.min(LabelKind::Detail) },
            ),
        }
    }
}
