//! Harness records: a line of JSON for each case and mode.

use std::fmt;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::cases::CaseList;
use super::quotes;
use crate::Result;
use crate::ingest::fields::{Fields, time_ms};
use crate::ingest::json::{Count, Entries, Item, Moment, Str};
use crate::ingest::reader::{Content, Extras, Format, Head, Recording, Source, read_other};
use crate::study::{Backing, Batch, Class, Config, Expected, LOCAL, LabelKind, Row, TimeUnit, Tokens, Traits};
use crate::verification::legs::Leg;
use crate::verification::outcome::{CallOutcome, DISAGREEMENT, LegFailure};

pub const FORMAT: Format = Format { name: "harness records", recognises, read };

const FIXTURE: &str = "fixture";
/// Any key that is not one of these or a column of ours is a label or a measure.
const OWN_KEYS: [&str; 7] =
    ["category", "classification", "adapters", "result_count", "agreements", "warnings", "elapsed_ms"];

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
    let (config, cases) = (source.context.config, source.companion("cases.jsonl", "case list", CaseList::parse)?);
    let cases = cases.as_deref();
    let is_added = |key: &str| !OWN_KEYS.contains(&key) && quotes::is_added(key);
    let has_added_keys = source.head.columns().any(is_added);
    source.each_json(|item: Item, batch| {
        item.parse::<Line>()?.push(item.line, cases, config, batch)?;
        if has_added_keys {
            let mut record = batch.record(batch.len() as Row - 1);
            Fields::of(item)?
                .all
                .iter()
                .filter(|field| is_added(&field.name))
                .for_each(|field| read_other(field, &mut record));
        }
        Ok(())
    })?;
    Ok(Content::Records(Recording {
        // The harness runs its coordinator in its own process, wherever its legs are.
        environment: Some(LOCAL),
        traits: Traits { cases_pair: true, classed_by_category: cases.is_none(), ..Traits::default() },
        reading: "mode from `mode`, time from `elapsed_ms`, failure from `failures` and `result_count`".to_owned(),
        ..Recording::default()
    }))
}

impl Line<'_> {
    fn push(&self, line: u32, cases: Option<&CaseList>, config: &Config, batch: &mut Batch) -> Result<()> {
        let elapsed_ms = self.elapsed_ms.map(|time| time_ms("elapsed_ms", time, TimeUnit::Milliseconds)).transpose()?;
        let mut record = self.outcome(cases)?.push(line, &self.mode, batch);
        record.label("case", &*self.case_id).elapsed_ms(elapsed_ms).started(self.started_at.map(|moment| moment.0));
        record.label_of_kind("category", LabelKind::Detail, self.category.as_deref());
        let [input, output] = [self.input_tokens, self.output_tokens].map(|count| count.map(|count| count.0));
        let extras = Extras {
            environment: self.environment.as_deref(),
            phase: self.phase.as_deref(),
            simulated: self.simulated,
            model: self.model.as_deref(),
            tokens: Tokens { input, output, ..Tokens::default() },
            cost_usd: self.cost_usd,
            trace_id: self.trace_id.as_deref(),
        };
        extras.apply(&mut record, &self.mode, config)
    }

    fn outcome(&self, cases: Option<&CaseList>) -> Result<CallOutcome> {
        let (fault, expected) = match cases {
            Some(cases) => cases.get(&self.case_id).map(|case| (case.fault.as_deref(), case.expected))?,
            None => implied_by(self.category.as_deref().unwrap_or_default()),
        };
        let classification = self.classification.as_deref();
        let agreements = self.agreements.unwrap_or_default();
        let listed = Some(agreements.quotes).filter(|quotes| *quotes > 0);
        let counted = self.result_count.map(|count| count.0.min(u32::MAX.into()) as u32);
        let failure = |(leg, message): &(Str, Option<Str>)| {
            Some(LegFailure { leg: Some(leg.to_string()), message: message.as_ref()?.to_string() })
        };
        let mut outcome = CallOutcome {
            class: Class::of_case(fault.is_some(), expected),
            expected,
            fault: fault.map(str::to_owned),
            results: counted.or(listed).unwrap_or(u32::from(classification == Some("complete"))),
            rejected: classification == Some("validation"),
            failures: self.failures.iter().flat_map(|failures| &failures.0).filter_map(failure).collect(),
            agreed: agreements.agreed,
            disagreed: agreements.disagreed,
            recorded_success: self.success,
            backing: self.backing(),
            endpoint: self.adapter(Leg::A2a).filter(|adapter| *adapter != FIXTURE).map(str::to_owned),
            ..CallOutcome::of_mode(&self.mode)
        };
        outcome.set_warnings(&Vec::from_iter(self.warnings.iter().flatten().map(|warning| &**warning)));
        if outcome.must_compare && self.warnings.as_ref().is_some_and(Vec::is_empty) {
            outcome.unflagged = outcome.results.saturating_sub(outcome.agreed);
        }
        Ok(outcome)
    }

    /// What served `leg`, if the mode uses it.
    fn adapter(&self, leg: Leg) -> Option<&str> {
        let adapters = self.adapters.as_ref().filter(|_| leg.is_used_by(&self.mode))?;
        match leg {
            Leg::Mcp => adapters.mcp.as_deref(),
            Leg::A2a => adapters.a2a.as_deref(),
        }
    }

    fn backing(&self) -> Backing {
        if Leg::ALL.iter().any(|leg| self.adapter(*leg) == Some(FIXTURE)) {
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
        "verification" => (Some(DISAGREEMENT), Expected::Warn),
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
