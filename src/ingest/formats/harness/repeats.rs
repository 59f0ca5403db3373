//! Reads harness records by their layout, and parses only the first line of each.
//!
//! Whatever this path cannot take, errors included, goes to [`read_line`], which defines the format.

use serde::de::DeserializeOwned;

use super::{Line, read_line};
use crate::Result;
use crate::ingest::cases::Case;
use crate::ingest::extras::Extras;
use crate::ingest::json::Item;
use crate::ingest::json_types::Count;
use crate::ingest::layouts::{Layouts, Role, Value, keys_of};
use crate::ingest::source::Context;
use crate::ingest::values::{Clock, time_ms};
use crate::study::{Batch, Detail, Record, Text, TimeUnit, Tokens};

/// The fields that are no part of a record's outcome.
const VARYING: [&str; 7] =
    ["case_id", "elapsed_ms", "started_at", "trace_id", "input_tokens", "output_tokens", "cost_usd"];

/// What the lines of one layout share.
#[derive(Default)]
struct Shared<'c> {
    model: Option<String>,
    /// The outcome also depends on what the case list says of the case.
    outcomes: Vec<(Option<&'c Case>, u32)>,
}

/// Reads lines into one batch.
pub struct Reader<'c> {
    context: Context<'c>,
    keys: &'static [&'static str],
    layouts: Layouts<Shared<'c>>,
    clock: Clock,
    /// A harness runs a case in every mode before the next, so the last one usually comes again.
    last_case: Option<(Text, Option<&'c Case>)>,
}

impl<'c> Reader<'c> {
    pub fn new(context: Context<'c>) -> Self {
        Self { context, keys: keys_of::<Line>(), layouts: Layouts::default(), clock: Clock::default(), last_case: None }
    }

    pub fn read(&mut self, item: Item, batch: &mut Batch) -> Result<()> {
        if self.read_by_layout(item, batch).is_some() {
            return Ok(());
        }
        let line: Line = item.parse()?;
        let outcome = read_line(&line, item.line, self.context, batch)?;
        let role_of = |key: &str| match VARYING.iter().position(|varying| *varying == key) {
            Some(place) => Role::Varies(place),
            None if self.keys.contains(&key) => Role::Fixed,
            None => Role::Ignored,
        };
        if let Some(shared) = self.layouts.learn(item.bytes, role_of) {
            shared.model = line.model.as_deref().map(str::to_owned);
            shared.outcomes.push((self.context.cases.map(|cases| cases.get(&line.case_id)).transpose()?, outcome));
        }
        Ok(())
    }

    fn read_by_layout(&mut self, item: Item, batch: &mut Batch) -> Option<()> {
        let mut values = [None; VARYING.len()];
        let shared = self.layouts.find(item.bytes, &mut values)?;
        let [Some(Value::Text(case_id)), elapsed, started, ref details @ ..] = values else { return None };
        let (case, listed) = match self.last_case {
            Some(last) if batch.texts.get(last.0).as_bytes() == case_id => last,
            _ => {
                let case_id = str::from_utf8(case_id).ok()?;
                let listed = self.context.cases.map(|cases| cases.get(case_id)).transpose().ok()?;
                *self.last_case.insert((batch.text(case_id), listed))
            }
        };
        let is_alike = |known: Option<&Case>| {
            known.zip(listed).is_none_or(|(a, b)| (a.expected, &a.fault) == (b.expected, &b.fault))
        };
        let (_, outcome) = *shared.outcomes.iter().find(|(known, _)| is_alike(*known))?;
        let elapsed_ms = match elapsed {
            Some(Value::Number(time, _)) => Some(time_ms("elapsed_ms", time, TimeUnit::Milliseconds).ok()?),
            other => absent(other)?,
        };
        let started_ns = match started {
            Some(Value::Text(text)) => Some(self.clock.instant_ns(text)?),
            other => absent(other)?,
        };
        let has_detail = details.iter().any(Option::is_some);
        let detail =
            if has_detail { detail(details, shared, outcome, self.context, batch)? } else { Detail::default() };
        batch.push_known(Record { line: item.line, case: Some(case), elapsed_ms, started_ns, outcome, detail });
        Some(())
    }
}

/// An absent field is read as such. A value of the wrong type is left to the parser.
fn absent<T>(value: Option<Value>) -> Option<Option<T>> {
    value.is_none().then_some(None)
}

fn number<T: DeserializeOwned>(value: Option<Value>) -> Option<Option<T>> {
    match value {
        Some(Value::Number(_, bytes)) => Item { bytes, line: 0 }.parse().ok().map(Some),
        other => absent(other),
    }
}

fn detail(
    values: &[Option<Value>; 4],
    shared: &Shared,
    outcome: u32,
    context: Context,
    batch: &mut Batch,
) -> Option<Detail> {
    let [trace_id, input, output, cost] = *values;
    let count = |value| number::<Count>(value).map(|count| count.map(|count| count.0));
    let extras = Extras {
        model: shared.model.as_deref(),
        tokens: Tokens { input: count(input)?, output: count(output)? },
        cost_usd: number(cost)?,
        trace_id: if let Some(Value::Text(id)) = trace_id { Some(str::from_utf8(id).ok()?) } else { absent(trace_id)? },
        ..Extras::default()
    };
    let mut detail = Detail::default();
    extras.fill(&mut detail, batch.outcomes[outcome as usize].mode, context.config, batch).ok().map(|()| detail)
}
