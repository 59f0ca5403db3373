//! The optional fields that a record of any of our own formats may carry.

use rust_decimal::Decimal;

use super::fields::Field;
use crate::study::{Batch, Class, Column, Config, Detail, Expected, FailureKind, Mode, Outcome, Record, Tokens};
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
    pub fn apply(self, record: &mut Record, config: &Config, batch: &mut Batch) -> Result<()> {
        record.outcome.environment = self.environment.map(str::parse).transpose()?;
        record.outcome.phase = self.phase.map(str::parse).transpose()?;
        record.outcome.simulated = self.simulated.unwrap_or(false);
        self.fill(&mut record.detail, record.outcome.mode, config, batch)
    }

    /// Sets the tokens, the cost and the trace of a record of this mode.
    pub fn fill(self, detail: &mut Detail, mode: Mode, config: &Config, batch: &mut Batch) -> Result<()> {
        detail.input_tokens = self.tokens.input;
        detail.output_tokens = self.tokens.output;
        detail.cost_usd = match self.cost_usd {
            Some(cost) if cost < Decimal::ZERO => {
                return Err(Error::new(format!("`cost_usd` is {cost}, but a cost cannot be negative")));
            }
            None if self.tokens != Tokens::default() => {
                config.cost_of(self.tokens, batch.texts.get(mode.name), self.model.as_slice())?
            }
            recorded => recorded,
        };
        detail.trace_id = self.trace_id.map(|id| batch.trace_id(id));
        Ok(())
    }
}

/// Reads the start time and the [`Extras`] from whichever fields `get` finds for them.
pub fn read_extras<'f, 'a: 'f>(
    get: impl Fn(Column) -> Option<&'f Field<'a>>,
    record: &mut Record,
    config: &Config,
    batch: &mut Batch,
) -> Result<()> {
    let text = |column| get(column).map(Field::trimmed).transpose();
    let count = |column| get(column).map(Field::whole).transpose();
    let (environment, phase) = (text(Column::Environment)?, text(Column::Phase)?);
    let (model, trace_id) = (text(Column::Model)?, text(Column::TraceId)?);
    record.started_ns = get(Column::StartedAt).map(Field::instant_ns).transpose()?;
    let extras = Extras {
        environment: environment.as_deref(),
        phase: phase.as_deref(),
        simulated: get(Column::Simulated).map(Field::flag).transpose()?,
        model: model.as_deref(),
        tokens: Tokens { input: count(Column::InputTokens)?, output: count(Column::OutputTokens)? },
        cost_usd: get(Column::CostUsd).map(Field::decimal).transpose()?,
        trace_id: trace_id.as_deref(),
    };
    extras.apply(record, config, batch)
}

/// Reads what a record says of its own case. Its results and failures must be in `outcome` already.
pub fn read_expectation<'f, 'a: 'f>(
    get: impl Fn(Column) -> Option<&'f Field<'a>>,
    outcome: &mut Outcome,
    batch: &mut Batch,
) -> Result<()> {
    let fault = get(Column::Fault).map(Field::trimmed).transpose()?.filter(|name| !name.is_empty());
    outcome.fault = fault.map(|name| batch.fault(&name));
    let class = get(Column::Class).map(class_of_record).transpose()?;
    outcome.expected = match get(Column::ExpectedBehavior) {
        Some(field) => field.word()?,
        None if outcome.has_injected_disagreement() => Expected::Warn,
        None if outcome.fault.is_some() || class == Some(Class::FaultInjection) => Expected::RecoverOrExplain,
        None if class == Some(Class::InvalidInput) => Expected::Reject,
        None => Expected::Complete,
    };
    outcome.class = class.unwrap_or(Class::of_case(outcome.fault.is_some(), outcome.expected));
    // A timeout or an outage is no refusal, however welcome a refusal would be.
    let mut kinds = outcome.failures.iter().map(|failure| FailureKind::of_message(batch.texts.get(failure.message)));
    outcome.rejected = outcome.expected == Expected::Reject
        && !outcome.is_answered()
        && kinds.all(|kind| matches!(kind, FailureKind::Validation | FailureKind::Other));
    Ok(())
}

/// `all` selects records, and is no class that one can have.
pub fn class_of_record(field: &Field) -> Result<Class> {
    let class = field.word().ok().filter(|class| *class != Class::All);
    class.ok_or_else(|| field.refuse("normal, fault_injection or invalid_input"))
}
