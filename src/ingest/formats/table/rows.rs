//! From rows to records, straight into the batch's columns.

use std::sync::Mutex;

use indexmap::IndexMap;
use rust_decimal::Decimal;

use super::failure::{JUDGES, Judge, failure_of, may_be_refusal};
use super::layout::{Layout, Role};
use super::sample::is_blank;
use super::totals;
use crate::hash::lock;
use crate::ingest::fields::{Cells, Clock, Field, Value, flag};
use crate::ingest::reader::WARM_UP;
use crate::study::{
    Batch, Class, Column, Expected, LabelId, LabelKind, Measure, MeasureId, NewRecord, Reply, Row, Status, Traits,
};
use crate::{Error, Result};

/// Nobody selects a record by a longer text, and replies would fill the memory.
const MOST_BYTES_KEPT: usize = 256;

/// The columns that first appeared below the sample, with their roles.
pub type Late = Mutex<IndexMap<String, Role>>;

struct Slot {
    role: Role,
    // Each is made when its first value comes, so that an empty column leaves no trace.
    label: Option<LabelId>,
    measure: Option<MeasureId>,
}

/// Fills one batch.
pub struct RowReader<'l> {
    layout: &'l Layout<'l>,
    late: &'l Late,
    slots: Vec<Slot>,
    judges: Vec<(usize, Judge)>,
    /// The places of the columns that say what a case expects.
    expectations: Vec<(usize, Column)>,
    units: Option<usize>,
    clock: Clock,
}

impl<'l> RowReader<'l> {
    pub fn new(layout: &'l Layout<'l>, late: &'l Late) -> Self {
        let (slots, judges, expectations) = Default::default();
        Self { layout, late, slots, judges, expectations, units: None, clock: Clock::default() }
    }

    #[inline]
    pub fn read(&mut self, row: &Cells, batch: &mut Batch) -> Result<()> {
        if self.slots.len() < row.names.len() {
            self.add_slots(row.names);
        }
        let before = batch.len();
        let outcome = self.read_record(row, batch);
        match (!self.layout.sample.is_open).then(|| totals::word_in(row)).flatten() {
            Some(word) => totals::mark(word, outcome.is_ok(), (before, row.line), batch),
            None => outcome?,
        }
        Ok(())
    }

    #[cold]
    fn add_slots(&mut self, names: &[String]) {
        for (place, name) in names.iter().enumerate().skip(self.slots.len()) {
            let known = [self.layout.roles.get(place)]
                .into_iter()
                .flatten()
                .chain(&self.layout.roles)
                .find(|(own, _)| own == name);
            let role = match known {
                _ if !self.layout.sample.is_open && names[..place].contains(name) => Role::Ignored,
                Some((_, role)) => role.clone(),
                None => self.late_role(name),
            };
            match role {
                Role::Judge(judge) => self.judges.push((place, judge)),
                Role::UnitOfTime => self.units = Some(place),
                Role::Ours(column @ (Column::Class | Column::Fault | Column::ExpectedBehavior)) => {
                    self.expectations.push((place, column))
                }
                _ => {}
            }
            self.slots.push(Slot { role, label: None, measure: None });
        }
        self.judges.sort_by_key(|(_, judge)| JUDGES.iter().position(|column| *column == judge.column));
    }

    /// Of the keys that the first rows lack, only ours and known measures count: the rest may each be on one row only.
    fn late_role(&self, name: &str) -> Role {
        let role = self.layout.role_of(name);
        if matches!(role, Role::Ignored)
            || (name.contains(|letter: char| letter.is_ascii_digit())
                && matches!(role, Role::Either(..) | Role::Label(..) | Role::Measure(..)))
        {
            return Role::Ignored;
        }
        lock(self.late).insert(name.to_owned(), role.clone());
        role
    }

    #[inline]
    fn read_record(&mut self, row: &Cells, batch: &mut Batch) -> Result<()> {
        let failure = failure_of(row, &self.judges)?;
        let mut record = if self.expectations.is_empty() {
            batch.push(row.line, failure.as_deref())
        } else {
            self.push_expected(row, failure.as_deref(), batch).map_err(with_way_out)?
        };
        let (mut has_time, mut has_mode) = (false, false);
        for (place, slot) in self.slots.iter_mut().enumerate() {
            let Some(cell) = row.get(place) else { continue };
            match &slot.role {
                Role::Time => {
                    let Some(time) = &self.layout.time else { continue };
                    match time.read(&cell, self.units.and_then(|units| row.get(units))) {
                        Ok(ms) => _ = record.elapsed_ms(ms),
                        Err(_) if is_blank(&cell) => continue,
                        Err(_)
                            if failure.is_some()
                                && cell.number().is_ok_and(|time| time < 0.0 || time.is_infinite()) =>
                        {
                            continue;
                        }
                        Err(error) => return Err(error),
                    }
                    has_time = true;
                }
                Role::Start { start, is_ours } => match start.read(&cell, &mut self.clock) {
                    Err(error) if *is_ours && !is_blank(&cell) => return Err(with_way_out(error)),
                    start => {
                        _ = record.started(start.ok().filter(|_| !cell.value.plain_number().is_some_and(f64::is_nan)))
                    }
                },
                Role::Ours(Column::Mode) => has_mode |= name(LabelId::MODE, &cell, &mut record)?,
                Role::Ours(Column::Case) => _ = name(LabelId::CASE, &cell, &mut record)?,
                Role::Ours(Column::Run) => _ = name(LabelId::RUN, &cell, &mut record)?,
                Role::Ours(column) => {
                    read_ours(*column, &cell, &mut slot.measure, &mut record).map_err(with_way_out)?
                }
                Role::WarmUp if !is_blank(&cell) && cell.flag()? => _ = record.label(WARM_UP, WARM_UP),
                Role::Judge(Judge { column: Column::Status | Column::ExitCode, .. }) => {
                    label(&cell.name, LabelKind::Detail, &cell, &mut slot.label, &mut record)
                }
                Role::Label(name, kind) => label(name, *kind, &cell, &mut slot.label, &mut record),
                Role::Measure(measure, unit) => match number_in(&cell).or_else(|| flag_in(&cell)) {
                    Some(number) => {
                        let number = match (cell.value, unit) {
                            (Value::Duration(ns), _) => ns as f64 / 1e6,
                            (_, unit) => unit.map_or(number, |unit| unit.to_ms(number)),
                        };
                        set(measure, number, &mut slot.measure, &mut record)
                    }
                    None if is_blank(&cell) => {}
                    None => label(&measure.name, LabelKind::Detail, &cell, &mut slot.label, &mut record),
                },
                Role::Either(measure, kind) => match number_in(&cell).filter(|_| !has_leading_zero(&cell)) {
                    Some(number) => set(measure, number, &mut slot.measure, &mut record),
                    None if slot.label.is_none() && is_blank(&cell) => {}
                    None => label(&measure.name, *kind, &cell, &mut slot.label, &mut record),
                },
                Role::Ignored | Role::UnitOfTime | Role::WarmUp | Role::Judge(_) => {}
            }
        }
        match (&self.layout.time, has_mode, self.layout.has_modes) {
            (_, false, true) => Err(Error::new("the row names no mode")),
            (_, true, false) => Err(Error::new("the row names a mode, but the first rows do not")),
            (Some(time), ..) if !has_time && failure.is_none() => {
                Err(Error::new(format!("`{}` holds no time, and nothing says that the row failed", time.column)))
            }
            _ => Ok(()),
        }
    }

    /// For a table that says of each row what its case injects and expects.
    fn push_expected<'b>(&self, row: &Cells, failure: Option<&str>, batch: &'b mut Batch) -> Result<NewRecord<'b>> {
        let get = |wanted: Column| {
            let places = self.expectations.iter().filter(|(_, column)| *column == wanted);
            places.filter_map(|(place, _)| row.get(*place)).find(|cell| !is_blank(cell))
        };
        let fault = get(Column::Fault).as_ref().map(Field::trimmed).transpose()?;
        let class = get(Column::Class).map(|cell| {
            let class = cell.word().ok().filter(|class| *class != Class::All);
            class.ok_or_else(|| cell.refuse("normal, fault_injection or invalid_input"))
        });
        let class = class.transpose()?;
        let expected = match get(Column::ExpectedBehavior) {
            Some(cell) => cell.word()?,
            None if fault.as_ref().is_some_and(|fault| fault.contains("disagreement")) => Expected::Warn,
            None if fault.is_some() || class == Some(Class::FaultInjection) => Expected::RecoverOrExplain,
            None if class == Some(Class::InvalidInput) => Expected::Reject,
            None => Expected::Complete,
        };
        let mut status = failure.map_or(Status::ANSWERED, |message| Status::failed(batch.text(message)));
        if expected == Expected::Reject && failure.is_some_and(may_be_refusal) {
            status.reply = Reply::Rejected;
        }
        let status = batch.status_id(status.held_to(expected));
        let mut record = batch.push_with(row.line, status);
        record.class(class.unwrap_or(Class::of_case(fault.is_some(), expected)));
        record.label_of_kind("fault", LabelKind::Detail, fault.as_deref());
        record.label_of_kind(
            "expected_behavior",
            LabelKind::Detail,
            (expected != Expected::Complete).then_some(expected.as_str()),
        );
        Ok(record)
    }
}

/// A mode may well be called `none`, so only an empty cell names nothing.
#[inline]
fn name(label: LabelId, cell: &Field, record: &mut NewRecord) -> Result<bool> {
    let text = cell.trimmed()?;
    let is_named = !text.is_empty() && !matches!(cell.value, Value::Json(b"NaN"));
    if is_named {
        let text = record.batch.text(&text);
        record.set_label(label, text);
    }
    Ok(is_named)
}

#[inline]
fn label(name: &str, kind: LabelKind, cell: &Field, id: &mut Option<LabelId>, record: &mut NewRecord) {
    let Some(text) = cell.trimmed().ok().filter(|text| !text.is_empty()) else { return };
    let id = *id.get_or_insert_with(|| record.batch.label_id(name, kind));
    if kind != LabelKind::Unique {
        // A data frame writes whole numbers so, once their column has had a gap.
        let whole = text
            .strip_suffix(".0")
            .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()) && !name.contains("ersion"));
        let text = record.batch.text(whole.unwrap_or(&text));
        record.set_label(id, text);
    } else if text.len() <= MOST_BYTES_KEPT {
        record.set_unique(id, &text);
    }
}

#[inline]
fn set(measure: &Measure, number: f64, id: &mut Option<MeasureId>, record: &mut NewRecord) {
    let id = *id.get_or_insert_with(|| record.batch.measure_id(measure));
    record.set_value(id, number);
}

#[inline]
fn number_in(cell: &Field) -> Option<f64> {
    match cell.value {
        Value::Duration(ns) => Some(ns as f64),
        Value::Cell(text, _) if text.starts_with(|first: char| first.is_ascii_alphabetic()) && text.len() > 3 => None,
        value => value.plain_number().or_else(|| cell.number().ok()),
    }
}

fn flag_in(cell: &Field) -> Option<f64> {
    flag(&cell.trimmed().ok()?).map(f64::from)
}

fn has_leading_zero(cell: &Field) -> bool {
    matches!(cell.value, Value::Cell(text, _) if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]))
}

#[inline]
fn read_ours(column: Column, cell: &Field, id: &mut Option<MeasureId>, record: &mut NewRecord) -> Result<()> {
    let mut count = |measure: &Measure| {
        let count = cell.value.plain_number().filter(|count| *count >= 0.0 && *count == *count as u64 as f64);
        let count = count.map_or_else(|| cell.whole::<u64>().map(|count| count as f64), Ok)?;
        let named = || Measure {
            columns: Vec::from_iter((cell.name != measure.name).then(|| cell.name.to_string())),
            ..measure.clone()
        };
        let id = *id.get_or_insert_with(|| record.batch.measure_id(&named()));
        record.set_value(id, count);
        Ok(())
    };
    let outcome = match column {
        Column::InputTokens => count(&Measure::INPUT_TOKENS),
        Column::OutputTokens => count(&Measure::OUTPUT_TOKENS),
        Column::CostUsd => read_cost(cell, id, record),
        _ if is_blank(cell) => Ok(()),
        Column::Environment => name(LabelId::ENVIRONMENT, cell, record).map(drop),
        Column::Phase => name(LabelId::PHASE, cell, record).map(drop),
        Column::Simulated => cell.flag().map(|simulated| {
            record.batch.describe_from(record.batch.len() as Row - 1, Traits { simulated, ..Traits::default() })
        }),
        _ => Ok(()),
    };
    outcome.or_else(|error| if is_blank(cell) { Ok(()) } else { Err(error) })
}

fn read_cost(cell: &Field, id: &mut Option<MeasureId>, record: &mut NewRecord) -> Result<()> {
    // A float holds any 15 digits.
    let is_short = !matches!(cell.value, Value::Cell(text, _) if text.len() > 15);
    match cell.value.plain_number().filter(|cost| is_short && (1e-12..1e12).contains(cost)) {
        Some(cost) => set(&Measure::COST, cost, id, record),
        None => match cell.decimal()? {
            cost if cost < Decimal::ZERO => {
                return Err(Error::new(format!("`{}` is {cost}, but a cost cannot be negative", cell.name)));
            }
            cost => _ = record.amount(&Measure::COST, cost),
        },
    }
    Ok(())
}

/// Other people's tables use `class` or `started_at` for other things.
fn with_way_out(mut error: Error) -> Error {
    error.message += "; to pass over a column, map it to \"\" in a [[table]] of report.toml";
    error
}
