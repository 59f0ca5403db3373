//! From rows to records, straight into the batch's columns.

use std::sync::Mutex;

use indexmap::IndexMap;

use super::cell::{has_leading_zero, label, measured, name, number_in, read_ours, set, with_way_out, work};
use super::expected::push_expected;
use super::failure::{ErrorForm, JUDGES, Judge, failure_of};
use super::layout::{ColumnUse, TableLayout};
use super::sample::is_blank;
use super::totals;
use crate::ingest::fields::{Cells, Clock};
use crate::ingest::reader::WARM_UP;
use crate::study::{Batch, KnownColumn, LabelId, LabelKind, MeasureId};
use crate::threads::lock;
use crate::{Error, Result};

/// Keys that are data themselves would each become a column as long as the file.
const MOST_LATE_KEYS: usize = 100;

/// The columns that first appeared below the sample, with their roles.
pub type Late = Mutex<IndexMap<String, ColumnUse>>;

struct Slot {
    role: ColumnUse,
    // Each is made when its first value comes, so that an empty column leaves no trace.
    label: Option<LabelId>,
    measure: Option<MeasureId>,
}

/// Fills one batch.
pub struct RowReader<'l> {
    layout: &'l TableLayout<'l>,
    late: &'l Late,
    slots: Vec<Slot>,
    judges: Vec<(usize, Judge)>,
    /// The places of the columns that say what a case expects.
    expectations: Vec<(usize, KnownColumn)>,
    units: Option<usize>,
    clock: Clock,
}

impl<'l> RowReader<'l> {
    pub fn new(layout: &'l TableLayout<'l>, late: &'l Late) -> Self {
        let (slots, judges, expectations) = Default::default();
        Self { layout, late, slots, judges, expectations, units: None, clock: Clock::default() }
    }

    #[inline]
    pub fn read(&mut self, row: &Cells, batch: &mut Batch) -> Result<()> {
        if self.slots.len() < row.names.len() {
            self.add_slots(row.names)?;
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
    fn add_slots(&mut self, names: &[String]) -> Result<()> {
        for (place, name) in names.iter().enumerate().skip(self.slots.len()) {
            let known = [self.layout.roles.get(place)]
                .into_iter()
                .flatten()
                .chain(&self.layout.roles)
                .find(|(own, _)| own == name);
            let role = match known {
                _ if !self.layout.sample.is_open && names[..place].contains(name) => ColumnUse::Ignored,
                Some((_, role)) => role.clone(),
                None => self.late_role(name)?,
            };
            match role {
                ColumnUse::Judge(judge) => self.judges.push((place, judge)),
                ColumnUse::UnitOfTime => self.units = Some(place),
                ColumnUse::Ours(column @ (KnownColumn::Class | KnownColumn::Fault | KnownColumn::ExpectedBehavior)) => {
                    self.expectations.push((place, column))
                }
                _ => {}
            }
            self.slots.push(Slot { role, label: None, measure: None });
        }
        self.judges.sort_by_key(|(_, judge)| JUDGES.iter().position(|column| *column == judge.column));
        Ok(())
    }

    fn late_role(&self, name: &str) -> Result<ColumnUse> {
        let (role, mut late) = (self.layout.role_of(name), lock(self.late));
        if !matches!(role, ColumnUse::Ignored) {
            late.insert(name.to_owned(), role.clone());
        }
        match late.len() {
            ..=MOST_LATE_KEYS => Ok(role),
            _ => {
                Err(Error::new(format!("more keys than the limit of {MOST_LATE_KEYS} are missing from the first rows")))
            }
        }
    }

    #[inline]
    fn read_record(&mut self, row: &Cells, batch: &mut Batch) -> Result<()> {
        let failure = failure_of(row, &self.judges)?;
        let mut record = if self.expectations.is_empty() {
            batch.push(row.line, failure.as_deref())
        } else {
            push_expected(&self.expectations, row, failure.as_deref(), batch).map_err(with_way_out)?
        };
        let (mut has_time, mut has_mode) = (false, false);
        for (place, slot) in self.slots.iter_mut().enumerate() {
            let Some(cell) = row.get(place) else { continue };
            match &slot.role {
                ColumnUse::Time => {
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
                ColumnUse::Start { start, is_ours } => match start.read(&cell, &mut self.clock) {
                    Err(error) if *is_ours && !is_blank(&cell) => return Err(with_way_out(error)),
                    start => {
                        _ = record.started(start.ok().filter(|_| !cell.value.plain_number().is_some_and(f64::is_nan)))
                    }
                },
                ColumnUse::Ours(KnownColumn::Mode) => has_mode |= name(LabelId::MODE, &cell, &mut record)?,
                ColumnUse::Ours(KnownColumn::Case) => _ = name(LabelId::CASE, &cell, &mut record)?,
                ColumnUse::Ours(KnownColumn::Run) => _ = name(LabelId::RUN, &cell, &mut record)?,
                ColumnUse::Ours(column) => {
                    read_ours(*column, &cell, &mut slot.measure, &mut record).map_err(with_way_out)?
                }
                ColumnUse::WarmUp if !is_blank(&cell) && cell.flag()? => _ = record.label(WARM_UP, WARM_UP),
                ColumnUse::Judge(
                    Judge { column: KnownColumn::Status | KnownColumn::ExitCode, .. }
                    | Judge { form: ErrorForm::Ending, .. },
                ) => label(&cell.name, LabelKind::Detail, &cell, &mut slot.label, &mut record),
                ColumnUse::Label(name, kind) => label(name, *kind, &cell, &mut slot.label, &mut record),
                ColumnUse::Work(name, kind) => work(name, *kind, &cell, &mut slot.label, &mut record),
                ColumnUse::Measure(measure, unit) => match measured(&cell, *unit) {
                    Some(number) => set(measure, number, &mut slot.measure, &mut record),
                    None if is_blank(&cell) => {}
                    None => label(&measure.name, LabelKind::Detail, &cell, &mut slot.label, &mut record),
                },
                ColumnUse::Either(measure, kind) => match number_in(&cell).filter(|_| !has_leading_zero(&cell)) {
                    Some(number) => set(measure, number, &mut slot.measure, &mut record),
                    None if slot.label.is_none() && is_blank(&cell) => {}
                    None => label(&measure.name, *kind, &cell, &mut slot.label, &mut record),
                },
                ColumnUse::Ignored | ColumnUse::UnitOfTime | ColumnUse::WarmUp | ColumnUse::Judge(_) => {}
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
}
