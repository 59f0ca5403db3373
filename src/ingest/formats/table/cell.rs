//! From one cell to a label or a measure of its record.

use rust_decimal::Decimal;
use sha2::{Digest, Sha256};

use super::sample::is_blank;
use super::time::with_unit;
use crate::ingest::fields::{Field, NumberStyle, Value, flag};
use crate::study::{KnownColumn, LabelId, LabelKind, Measure, MeasureId, NewRecord, Row, TimeUnit, Traits};
use crate::{Error, Result};

/// Nobody selects a record by a longer text, and replies would fill the memory.
const MOST_BYTES_KEPT: usize = 256;
/// A longer text is the work itself, not a name for it.
const LONGEST_NAME: usize = 80;

/// A mode may well be called `none`, so only an empty cell names nothing.
#[inline]
pub fn name(label: LabelId, cell: &Field, record: &mut NewRecord) -> Result<bool> {
    let text = cell.trimmed()?;
    let is_named = !text.is_empty() && !matches!(cell.value, Value::Json(b"NaN"));
    if is_named {
        let text = record.batch.text(&text);
        record.set_label(label, text);
    }
    Ok(is_named)
}

#[inline]
pub fn label(name: &str, kind: LabelKind, cell: &Field, id: &mut Option<LabelId>, record: &mut NewRecord) {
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

/// A case is published, so a long prompt goes by a digest that is the same in every file.
#[inline]
pub fn work(name: &str, kind: LabelKind, cell: &Field, id: &mut Option<LabelId>, record: &mut NewRecord) {
    let Some(text) = cell.trimmed().ok().filter(|text| text.len() > LONGEST_NAME) else {
        return label(name, kind, cell, id, record);
    };
    let digest = Sha256::digest(text.as_bytes()).iter().take(5).fold(0, |all, byte| all << 8 | u64::from(*byte));
    let short = format!("text {digest:010x}");
    let cell = Field { name: name.into(), line: cell.line, value: Value::Cell(&short, NumberStyle::Plain) };
    label(name, kind, &cell, id, record);
}

#[inline]
pub fn set(measure: &Measure, number: f64, id: &mut Option<MeasureId>, record: &mut NewRecord) {
    let id = *id.get_or_insert_with(|| record.batch.measure_id(measure));
    record.set_value(id, number);
}

#[inline]
pub fn number_in(cell: &Field) -> Option<f64> {
    match cell.value {
        Value::Cell(text, _) if text.starts_with(|first: char| first.is_ascii_alphabetic()) && text.len() > 3 => None,
        value => value.plain_number().or_else(|| cell.number().ok()),
    }
}

/// A flag counts as 1 or 0. A time comes in ms, from the cell's own unit if it has one.
#[inline]
pub fn measured(cell: &Field, unit: Option<TimeUnit>) -> Option<f64> {
    match (cell.value, number_in(cell)) {
        (Value::Duration(ns), _) => Some(TimeUnit::Nanoseconds.to_ms(ns as f64)),
        (_, Some(number)) => Some(unit.map_or(number, |unit| unit.to_ms(number))),
        (_, None) => {
            let text = cell.trimmed().ok()?;
            let time = || with_unit(&text).and_then(|(number, unit)| Some(unit.to_ms(number.parse().ok()?)));
            if unit.is_some() { time() } else { flag(&text).map(f64::from) }
        }
    }
}

pub fn has_leading_zero(cell: &Field) -> bool {
    matches!(cell.value, Value::Cell(text, _) if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]))
}

#[inline]
pub fn read_ours(column: KnownColumn, cell: &Field, id: &mut Option<MeasureId>, record: &mut NewRecord) -> Result<()> {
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
        KnownColumn::InputTokens => count(&Measure::INPUT_TOKENS),
        KnownColumn::OutputTokens => count(&Measure::OUTPUT_TOKENS),
        KnownColumn::CostUsd => read_cost(cell, id, record),
        _ if is_blank(cell) => Ok(()),
        KnownColumn::Environment => name(LabelId::ENVIRONMENT, cell, record).map(drop),
        KnownColumn::Phase => name(LabelId::PHASE, cell, record).map(drop),
        KnownColumn::Simulated => cell.flag().map(|simulated| {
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
pub fn with_way_out(mut error: Error) -> Error {
    error.message += "; to pass over a column, map it to \"\" in a [[table]] of report.toml";
    error
}
