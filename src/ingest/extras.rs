//! The optional fields that a record of any of our own formats may carry.

use rust_decimal::Decimal;

use crate::Result;
use crate::study::{Batch, Record};

/// Serde's `flatten` would buffer every record, so each format declares these fields and passes them here.
#[derive(Default)]
pub struct Extras<'a> {
    pub environment: Option<&'a str>,
    pub phase: Option<&'a str>,
    pub simulated: Option<bool>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost_usd: Option<Decimal>,
    pub trace_id: Option<&'a str>,
}

impl Extras<'_> {
    pub fn apply(self, record: &mut Record, batch: &mut Batch) -> Result<()> {
        record.outcome.environment = self.environment.map(str::parse).transpose()?;
        record.outcome.phase = self.phase.map(str::parse).transpose()?;
        record.outcome.simulated = self.simulated.unwrap_or(false);
        record.detail.input_tokens = self.input_tokens;
        record.detail.output_tokens = self.output_tokens;
        record.detail.cost_usd = self.cost_usd;
        record.detail.trace_id = self.trace_id.map(|id| batch.text(id));
        Ok(())
    }
}
