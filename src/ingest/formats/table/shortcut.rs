//! Takes a cell that is written as programs write one straight to its column. Any other goes the long way.

use super::failure::{ErrorForm, Judge};
use super::layout::ColumnUse;
use super::time::{Time, UnitIs};
use crate::ingest::fields::{Clock, Value, checked_ms};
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
            (Self::Name(label), Value::Cell(text, _)) if is_tidy(text) => {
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

/// Without padding, and not a whole number as a data frame writes it.
#[inline(always)]
fn is_tidy(text: &str) -> bool {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    is_letter(text.as_bytes().first()) && is_letter(text.as_bytes().last()) && !text.as_bytes().ends_with(b".0")
}
