//! The tokens and the cost of a record that is made of calls to models.

use rust_decimal::Decimal;

use super::reader::Source;
use crate::study::{Config, Direction, Measure, MeasureId, NewRecord, Row, Tokens, Unit};
use crate::{Error, Result};

const CACHED_INPUT: Measure =
    Measure::new("cached_input_tokens", "cached input tokens", Unit::Number, Direction::Unknown);

pub struct ModelCall<'a> {
    pub tokens: Tokens,
    /// As it was recorded. Without it, the call is priced.
    pub cost_usd: Option<Decimal>,
    /// The names that its model goes by.
    pub models: Vec<&'a str>,
}

/// Prices the records of one file, and remembers where it could not do so rightly.
#[derive(Default)]
pub struct Bill {
    overcharged: usize,
}

impl Bill {
    /// The record has no cost unless every call has one: a part of the cost would pass for the whole.
    pub fn charge(&mut self, calls: &[ModelCall], mode: &str, config: &Config, record: &mut NewRecord) -> Result<()> {
        Self::count(calls, record);
        let (mut total, mut is_overcharged) = (None, false);
        for call in calls {
            let priced = || config.prices.cost_of(call.tokens, mode, &call.models);
            let Some(cost) = call.cost_usd.map_or_else(priced, |cost| Ok(Some(cost)))? else { return Ok(()) };
            let sum = cost.checked_add(total.unwrap_or_default()).filter(|_| cost >= Decimal::ZERO);
            total =
                Some(sum.ok_or_else(|| Error::new(format!("`cost_usd` is {cost}, which is negative or too large")))?);
            is_overcharged |= call.cost_usd.is_none() && config.prices.overcharges(call.tokens, mode, &call.models);
        }
        self.overcharged += usize::from(is_overcharged);
        record.amount(&Measure::COST, total);
        Ok(())
    }

    /// Gives the record the tokens of its calls, and no cost.
    pub fn count(calls: &[ModelCall], record: &mut NewRecord) {
        let total = |of: fn(Tokens) -> Option<u64>| {
            calls.iter().filter_map(|call| of(call.tokens)).map(|count| count as f64).reduce(|sum, count| sum + count)
        };
        record.measure(&Measure::INPUT_TOKENS, total(|tokens| tokens.input));
        record.measure(&CACHED_INPUT, total(|tokens| tokens.cached_input));
        record.measure(&Measure::OUTPUT_TOKENS, total(|tokens| tokens.output));
    }

    pub fn report(&self, source: &mut Source) {
        if self.overcharged > 0 {
            let sentence = "Some input tokens were read from a cache but are priced at the full rate, so the cost is \
                            too high. Add `cached_input_per_million` to the `[[price]]`.";
            source.finding("cached_tokens_at_full_price", self.overcharged, sentence.to_owned());
        }
    }
}

/// For answers that a tool took from its own cache. `remedy` says how to run it instead.
pub fn report_replayed(records: usize, tool: &str, remedy: &str, source: &mut Source) {
    if records > 0 {
        let sentence = format!(
            "{records} of {} answers were replayed from {tool}'s cache, and so have no time and no cost. Run it \
             {remedy} to time them.",
            source.batch.len()
        );
        source.finding("replayed_answers", records, sentence);
        // Errors are never cached, and alone they would pass for how long the model takes.
        let (rows, batch) = (0..source.batch.len() as Row, &mut *source.batch);
        if !rows.clone().any(|row| batch.status(row).is_answered() && batch.value(MeasureId::ELAPSED, row).is_some()) {
            rows.for_each(|row| _ = batch.record(row).elapsed_ms(None));
        }
    }
}
