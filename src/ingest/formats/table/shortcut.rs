//! Takes a cell that is written as programs write one straight to its column. Any other goes the long way.

use super::failure::{ErrorForm, Judge};
use super::layout::ColumnUse;
use super::time::{Time, UnitIs};
use crate::ingest::fields::{Clock, Value, checked_ms, trimmed};
use crate::study::{KnownColumn, LabelId, LabelKind, MeasureId, NewRecord, TimeUnit};

#[derive(Clone, Copy)]
pub enum Shortcut {
    None,
    /// The cell adds nothing to its record.
    Skip,
    Time(TimeUnit),
    Date,
    Name(LabelId),
    Count(MeasureId),
    Number(MeasureId, TimeUnit),
}

impl Shortcut {
    /// For a column whose cells so far have made this label and this measure.
    pub fn of(role: &ColumnUse, time: Option<&Time>, made: (Option<LabelId>, Option<MeasureId>)) -> Self {
        match (role, made) {
            (ColumnUse::Time, _) if let Some(Time { unit: UnitIs::Fixed(unit), .. }) = time => Self::Time(*unit),
            (ColumnUse::Start { start, .. }, _) if start.is_date() => Self::Date,
            (ColumnUse::Ours(KnownColumn::Mode), _) => Self::Name(LabelId::MODE),
            (ColumnUse::Ours(KnownColumn::Case), _) => Self::Name(LabelId::CASE),
            (ColumnUse::Ours(KnownColumn::Run), _) => Self::Name(LabelId::RUN),
            (ColumnUse::Ours(KnownColumn::InputTokens | KnownColumn::OutputTokens), (_, Some(id))) => Self::Count(id),
            (ColumnUse::Label(_, kind), (Some(id), _)) if *kind != LabelKind::Unique => Self::Name(id),
            (ColumnUse::Measure(_, unit), (_, Some(id))) => Self::Number(id, unit.unwrap_or(TimeUnit::Milliseconds)),
            (ColumnUse::Judge(Judge { column: KnownColumn::Success, form: ErrorForm::Message, .. }), _) => Self::Skip,
            (ColumnUse::Ignored, _) => Self::Skip,
            _ => Self::None,
        }
    }

    /// Whether that was all there is to do.
    #[inline(always)]
    pub fn take(self, value: &Value, clock: &mut Clock, record: &mut NewRecord) -> bool {
        let number = || value.plain_number().filter(|number| number.is_finite());
        match (self, value) {
            (Self::Skip, _) => {}
            (Self::Time(unit), _) if let Some(ms) = number().and_then(|it| checked_ms(it, unit)) => {
                _ = record.elapsed_ms(ms)
            }
            (Self::Date, Value::Cell(text, _)) if let Some(ns) = clock.instant_ns(text.as_bytes()) => {
                _ = record.started(ns)
            }
            // A data frame writes a whole number with `.0`.
            (Self::Name(label), Value::Cell(text, _))
                if let text = trimmed(text)
                    && !text.is_empty()
                    && !text.ends_with(".0") =>
            {
                let text = record.batch.text(text);
                record.set_label(label, text);
            }
            (Self::Count(id), _) if let Some(count) = number().filter(|it| f64::from(*it as u32) == *it) => {
                _ = record.set_value(id, count)
            }
            (Self::Number(id, unit), _) if let Some(number) = number() => _ = record.set_value(id, unit.to_ms(number)),
            _ => return false,
        }
        true
    }
}
