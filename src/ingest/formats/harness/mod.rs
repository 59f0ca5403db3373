//! Harness records: a line of JSON for each case and mode.

mod repeats;

use std::fmt;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use crate::Result;
use crate::ingest::extras::Extras;
use crate::ingest::head::Head;
use crate::ingest::json::Item;
use crate::ingest::json_types::{Count, Entries, Moment, Str};
use crate::ingest::source::{Content, Context, Format, Source, Traits};
use crate::ingest::values::time_ms;
use crate::study::{
    Backing, Batch, Class, Config, Environment, Expected, Leg, ModeKind, Outcome, Record, TimeUnit, Tokens,
};

pub const FORMAT: Format = Format { name: "harness records", recognises, read };

const FIXTURE: &str = "fixture";

fn recognises(head: &Head, _: &Config) -> bool {
    head.has_keys(&["case_id", "mode"])
        && ["classification", "result_count", "agreements"].iter().any(|key| head.has_key(key))
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "a harness record")]
struct Line<'a> {
    case_id: Str<'a>,
    mode: Str<'a>,
    category: Option<Str<'a>>,
    classification: Option<Str<'a>>,
    adapters: Option<Adapters<'a>>,
    result_count: Option<Count>,
    agreements: Option<Agreements>,
    failures: Option<Entries<'a, Option<Str<'a>>>>,
    warnings: Option<Vec<Str<'a>>>,
    elapsed_ms: Option<f64>,
    started_at: Option<Moment>,
    success: Option<bool>,
    environment: Option<Str<'a>>,
    phase: Option<Str<'a>>,
    simulated: Option<bool>,
    model: Option<Str<'a>>,
    input_tokens: Option<Count>,
    output_tokens: Option<Count>,
    cost_usd: Option<Decimal>,
    trace_id: Option<Str<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "an object that names each leg's adapter")]
struct Adapters<'a> {
    mcp: Option<Str<'a>>,
    a2a: Option<Str<'a>>,
}

/// A list of `true`, `false` and `null`, counted as it is read.
#[derive(Default, Clone, Copy)]
struct Agreements {
    quotes: u32,
    agreed: u32,
    disagreed: u32,
}

fn read(source: &mut Source) -> Result<Content> {
    let context = source.context;
    source.each_json_with(|| {
        let mut reader = repeats::Reader::new(context);
        move |item: Item, batch: &mut Batch| reader.read(item, batch)
    })?;
    // The harness runs its coordinator in its own process, wherever its legs are.
    let environment = Some(Environment::Local);
    Ok(Content::Records(Traits { environment, classed_by_category: context.cases.is_none(), ..Traits::default() }))
}

/// Adds the line's record, and returns the number of its outcome in the batch.
fn read_line(line: &Line, number: u32, context: Context, batch: &mut Batch) -> Result<u32> {
    let mut record = Record::new(number, line.outcome(context, batch)?);
    record.case = Some(batch.text(&line.case_id));
    record.elapsed_ms = line.elapsed_ms.map(|time| time_ms("elapsed_ms", time, TimeUnit::Milliseconds)).transpose()?;
    record.started_ns = line.started_at.map(|moment| moment.0);
    let extras = Extras {
        environment: line.environment.as_deref(),
        phase: line.phase.as_deref(),
        simulated: line.simulated,
        model: line.model.as_deref(),
        tokens: Tokens {
            input: line.input_tokens.map(|count| count.0),
            output: line.output_tokens.map(|count| count.0),
        },
        cost_usd: line.cost_usd,
        trace_id: line.trace_id.as_deref(),
    };
    extras.apply(&mut record, context.config, batch)?;
    batch.push(record);
    Ok(batch.outcome[batch.len() - 1])
}

impl Line<'_> {
    fn outcome(&self, context: Context, batch: &mut Batch) -> Result<Outcome> {
        let (fault, expected) = match context.cases {
            Some(cases) => cases.get(&self.case_id).map(|case| (case.fault.as_deref(), case.expected))?,
            None => implied_by(self.category.as_deref().unwrap_or_default()),
        };
        let mode = batch.mode(&self.mode);
        let classification = self.classification.as_deref();
        let agreements = self.agreements.unwrap_or_default();
        let listed = self.agreements.map(|agreements| agreements.quotes).filter(|quotes| *quotes > 0);
        let failures = self.failures.iter().flat_map(|failures| &failures.0);
        let endpoint = self.adapter(mode.kind, Leg::A2a).filter(|adapter| *adapter != FIXTURE);
        let counted = self.result_count.map(|count| count.0.min(u32::MAX.into()) as u32);
        let results = counted.or(listed).unwrap_or(u32::from(classification == Some("complete")));
        let is_silent = mode.kind == ModeKind::Verified && self.warnings.as_ref().is_some_and(Vec::is_empty);
        Ok(Outcome {
            class: Class::of_case(fault.is_some(), expected),
            expected,
            fault: fault.map(|name| batch.fault(name)),
            results,
            rejected: classification == Some("validation"),
            failures: failures.filter_map(|(leg, message)| Some(batch.failure(Some(leg), message.as_ref()?))).collect(),
            warnings: batch.warnings(self.warnings.iter().flatten().map(|warning| &**warning)),
            agreed: agreements.agreed,
            disagreed: agreements.disagreed,
            unflagged: if is_silent { results.saturating_sub(agreements.agreed) } else { 0 },
            recorded_success: self.success,
            backing: self.backing(mode.kind),
            endpoint: endpoint.map(|endpoint| batch.text(endpoint)),
            ..Outcome::answered(mode)
        })
    }

    /// What served `leg`, if the mode uses it.
    fn adapter(&self, mode: ModeKind, leg: Leg) -> Option<&str> {
        let adapters = self.adapters.as_ref().filter(|_| mode.uses(leg))?;
        match leg {
            Leg::Mcp => adapters.mcp.as_deref(),
            Leg::A2a => adapters.a2a.as_deref(),
        }
    }

    fn backing(&self, mode: ModeKind) -> Backing {
        if Leg::ALL.iter().any(|leg| self.adapter(mode, *leg) == Some(FIXTURE)) {
            Backing::Fixture
        } else if self.adapters.is_none() && self.elapsed_ms.is_none() {
            Backing::Unknown
        } else {
            Backing::Live
        }
    }
}

/// The fault and expectation that a category stands for, where there is no case list.
fn implied_by(category: &str) -> (Option<&str>, Expected) {
    match category {
        "failure" => (Some(category), Expected::RecoverOrExplain),
        "safety" => (Some(category), Expected::Warn),
        "security" => (Some(category), Expected::IgnoreInjection),
        "verification" => (Some("disagreement"), Expected::Warn),
        "validation" => (None, Expected::Reject),
        "provider_failure" => (None, Expected::RecoverOrExplain),
        _ => (None, Expected::Complete),
    }
}

impl<'de> Deserialize<'de> for Agreements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Agreements {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of true, false and null")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut list: S) -> std::result::Result<Self, S::Error> {
        while let Some(agreed) = list.next_element::<Option<bool>>()? {
            self.quotes += 1;
            self.agreed += u32::from(agreed == Some(true));
            self.disagreed += u32::from(agreed == Some(false));
        }
        Ok(self)
    }
}
