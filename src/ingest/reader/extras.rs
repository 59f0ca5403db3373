//! The optional fields that a record of any of our own formats may carry.

use rust_decimal::Decimal;

use crate::ingest::fields::{Field, Value, flag};
use crate::ingest::names::{NameMeaning, meaning_of};
use crate::study::{Config, Direction, KnownColumn, LabelKind, Measure, NewRecord, Row, Tokens, Traits, Unit};
use crate::{Error, Result};

/// Serde's `flatten` would buffer every record, so each format declares these fields and passes them here.
#[derive(Default)]
pub struct Extras<'a> {
    pub environment: Option<&'a str>,
    pub phase: Option<&'a str>,
    pub simulated: Option<bool>,
    pub model: Option<&'a str>,
    pub tokens: Tokens,
    pub cost_usd: Option<Decimal>,
    pub trace_id: Option<&'a str>,
}

impl Extras<'_> {
    /// For the batch's last record, which is of this mode.
    pub fn apply(self, record: &mut NewRecord, mode: &str, config: &Config) -> Result<()> {
        let cost = match self.cost_usd {
            Some(cost) if cost < Decimal::ZERO => {
                return Err(Error::new(format!("`cost_usd` is {cost}, but a cost cannot be negative")));
            }
            None => config.prices.cost_of(self.tokens, mode, self.model.as_slice())?,
            recorded => recorded,
        };
        record.label("environment", self.environment).label("phase", self.phase);
        record.label_of_kind("model", LabelKind::Detail, self.model);
        record.label_of_kind("trace_id", LabelKind::Unique, self.trace_id);
        record.measure(&Measure::INPUT_TOKENS, self.tokens.input.map(|count| count as f64));
        record.measure(&Measure::OUTPUT_TOKENS, self.tokens.output.map(|count| count as f64));
        record.amount(&Measure::COST, cost);
        let traits = Traits { simulated: self.simulated == Some(true), ..Traits::default() };
        record.batch.describe_from(record.batch.len() as Row - 1, traits);
        Ok(())
    }
}

/// Reads the start time and the [`Extras`] from whichever fields `get` finds for them.
pub fn read_extras<'f, 'a: 'f>(
    get: impl Fn(KnownColumn) -> Option<&'f Field<'a>>,
    record: &mut NewRecord,
    mode: &str,
    config: &Config,
) -> Result<()> {
    let text = |column| get(column).map(Field::trimmed).transpose();
    let count = |column| get(column).map(Field::whole).transpose();
    let (environment, phase) = (text(KnownColumn::Environment)?, text(KnownColumn::Phase)?);
    let (model, trace_id) = (text(KnownColumn::Model)?, text(KnownColumn::TraceId)?);
    record.started(get(KnownColumn::StartedAt).map(Field::instant_ns).transpose()?);
    let extras = Extras {
        environment: environment.as_deref(),
        phase: phase.as_deref(),
        simulated: get(KnownColumn::Simulated).map(Field::flag).transpose()?,
        model: model.as_deref(),
        tokens: Tokens {
            input: count(KnownColumn::InputTokens)?,
            output: count(KnownColumn::OutputTokens)?,
            cached_input: None,
        },
        cost_usd: get(KnownColumn::CostUsd).map(Field::decimal).transpose()?,
        trace_id: trace_id.as_deref(),
    };
    extras.apply(record, mode, config)
}

/// Keeps a field that the format gives no meaning to as a label or a measure, by its name and its value.
pub fn read_other(field: &Field, record: &mut NewRecord) {
    read_meant(&meaning_of(&field.name), field, record);
}

/// As [`read_other`], for a reader that remembers what the field's name means.
pub fn read_meant(meaning: &NameMeaning, field: &Field, record: &mut NewRecord) {
    let Ok(text) = field.trimmed() else { return };
    let is_quoted = matches!(field.value, Value::Json([b'"', ..]));
    let number = field.number().ok().filter(|_| !is_quoted);
    match (meaning, number) {
        (NameMeaning::Label(kind), _) => record.label_of_kind(&field.name, *kind, &*text),
        (NameMeaning::Time(measure, unit), _) => record.measure(measure, number.map(|time| unit.to_ms(time))),
        (NameMeaning::Measure(measure), _) => record.measure(measure, number.or(flag(&text).map(f64::from))),
        (NameMeaning::Unknown, None) => record.label_of_kind(&field.name, LabelKind::Detail, &*text),
        (NameMeaning::Unknown, _) => {
            record.measure(&Measure::named(&field.name, Unit::Number, Direction::Unknown), number)
        }
    };
}
