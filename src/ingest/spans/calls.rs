//! The model calls of a trace, each once, although several spans may count its tokens.

use foldhash::HashSet;

use super::span::{Operation, Span};
use super::trace::Trace;
use crate::ingest::usage::ModelCall;
use crate::study::Tokens;

/// How far up a model call's span its model may be named.
const LEVELS_TO_MODEL: usize = 4;

/// A span around one that counts tokens repeats or sums up the same calls. The exception is a model call that lasts
/// while its tools run: what an agent among those tools calls is a call of its own.
pub fn model_calls(trace: &Trace) -> Vec<ModelCall<'_>> {
    let counting = || trace.spans().filter(|span| span.tokens != Tokens::default());
    let around = |passes: fn(&Span) -> bool| {
        let mut found = HashSet::default();
        for mut span in counting() {
            while let Some(parent) = trace.parent(span).filter(|parent| passes(span) && found.insert(&parent.id)) {
                span = parent;
            }
        }
        found
    };
    let (around_any, around_same_call) = (around(|_| true), around(|span| span.operation != Operation::Delegation));
    let repeats = |span: &Span| match span.operation {
        Operation::ModelCall => around_same_call.contains(&span.id),
        _ => around_any.contains(&span.id),
    };
    // Two instrumentations may each give one call a span, side by side.
    let mut responses = HashSet::default();
    let is_new = |span: &&Span| {
        span.response_id.clone().is_none_or(|id| responses.insert((id, span.tokens.input, span.tokens.output)))
    };
    let call = |span| {
        let mut upwards = std::iter::successors(Some(span), |span: &&Span| trace.parent(span)).take(LEVELS_TO_MODEL);
        let named = upwards.find(|span| !span.models.is_empty());
        let models = named.into_iter().flat_map(|span| &span.models).map(String::as_str).collect();
        ModelCall { tokens: span.tokens, cost_usd: span.cost_usd, models }
    };
    counting().filter(|span| !repeats(span)).filter(is_new).map(call).collect()
}
