//! The spans of one trace, and the record that they make.

use foldhash::HashSet;
use indexmap::IndexMap;
use rust_decimal::Decimal;

use super::Span;
use crate::ingest::extras::Extras;
use crate::ingest::outcomes;
use crate::ingest::values::time_ms;
use crate::study::{Batch, Config, Record, TimeUnit, Tokens};
use crate::{Error, Result};

/// How far up a model call's span its model may be named.
const LEVELS_TO_MODEL: usize = 4;

/// By span id, so that a batch that an exporter sent twice counts once.
#[derive(Default)]
pub struct Trace(IndexMap<String, Span>);

impl Trace {
    pub fn add(&mut self, span: Span) {
        self.0.entry(span.id.clone()).or_insert(span);
    }

    /// Where its first span is.
    pub fn line(&self) -> u32 {
        self.0[0].line
    }

    fn parent(&self, span: &Span) -> Option<&Span> {
        self.0.get(span.parent.as_ref()?)
    }

    /// The span without a parent, or the server span whose caller is not in the file. It must hold any other such span.
    ///
    /// A run that is killed leaves children without their root, and none of them is the time of the request.
    pub fn outermost(&self) -> Option<&Span> {
        let mut tops = self.0.values().filter(|span| self.parent(span).is_none());
        let top = tops.clone().max_by_key(|span| (span.parent.is_none(), span.duration_ns()))?;
        let is_rival = |other: &Span| {
            other.parent.is_none() == top.parent.is_none() && !(top.start_ns..=top.end_ns).contains(&other.start_ns)
        };
        let is_entry = top.is_entry.unwrap_or(self.0.len() > tops.clone().count());
        ((top.parent.is_none() || is_entry) && !tops.any(is_rival)).then_some(top)
    }

    /// What the outermost span says, or else the first that says anything.
    pub fn label<'t>(&'t self, root: &'t Span, of: fn(&Span) -> &Option<String>) -> Option<&'t str> {
        std::iter::once(root).chain(self.0.values()).find_map(|span| of(span).as_deref())
    }

    pub fn record(&self, root: &Span, mode: &str, config: &Config, batch: &mut Batch) -> Result<Record> {
        let mut record =
            Record::new(root.line, outcomes::request(mode, TimeUnit::Nanoseconds, root.error.as_deref(), batch));
        record.case = self.label(root, |span| &span.case).map(|case| batch.text(case));
        record.outcome.pairable = record.case.is_some();
        record.elapsed_ms = Some(time_ms("the span's duration", root.duration_ns() as f64, TimeUnit::Nanoseconds)?);
        record.started_ns = Some(root.start_ns);
        let calls = self.model_calls();
        let cost_usd = if root.cost_usd.is_some() { root.cost_usd } else { self.cost(&calls, mode, config)? };
        Extras { cost_usd, trace_id: Some(&root.trace_id), ..Extras::default() }.apply(&mut record, config, batch)?;
        // Set apart from the extras, which would price the sum as if it were one call.
        let total =
            |of: fn(Tokens) -> Option<u64>| calls.iter().filter_map(|call| of(call.tokens)).reduce(u64::saturating_add);
        record.detail.input_tokens = total(|tokens| tokens.input);
        record.detail.output_tokens = total(|tokens| tokens.output);
        Ok(record)
    }

    /// The innermost spans that count tokens. Those around them repeat or sum up the same calls.
    fn model_calls(&self) -> Vec<&Span> {
        let counting = || self.0.values().filter(|span| span.tokens != Tokens::default());
        let mut around = HashSet::default();
        for mut span in counting() {
            while let Some(parent) = self.parent(span).filter(|parent| around.insert(&parent.id)) {
                span = parent;
            }
        }
        // Two instrumentations may each give one call a span, side by side.
        let mut responses = HashSet::default();
        let is_new = |span: &&Span| span.response_id.clone().is_none_or(|id| responses.insert((id, span.tokens)));
        counting().filter(|span| !around.contains(&span.id)).filter(is_new).collect()
    }

    /// `None` unless every call has a cost: a part of the cost would pass for the whole.
    fn cost(&self, calls: &[&Span], mode: &str, config: &Config) -> Result<Option<Decimal>> {
        let mut total = None;
        for call in calls {
            let mut upwards = std::iter::successors(Some(*call), |span| self.parent(span)).take(LEVELS_TO_MODEL);
            let named = upwards.find(|span| !span.models.is_empty());
            let models: Vec<&str> = named.iter().flat_map(|span| &span.models).map(String::as_str).collect();
            let Some(cost) = call.cost_usd.or(config.cost_of(call.tokens, mode, &models)?) else { return Ok(None) };
            let sum = cost.checked_add(total.unwrap_or_default()).filter(|_| cost >= Decimal::ZERO);
            let refusal =
                || Error::new(format!("`cost_usd` is {cost}, which is negative or too large")).at_line(call.line);
            total = Some(sum.ok_or_else(refusal)?);
        }
        Ok(total)
    }
}
