//! A smoke file: one case, tried in each mode after a deployment.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::Result;
use crate::ingest::json::{Entries, Item, Str};
use crate::ingest::source::{Content, Format, Source, Traits};
use crate::ingest::values::time_ms;
use crate::study::{Amounts, Batch, Config, Environment, Outcome, Record, TimeUnit};

pub const FORMAT: Format =
    Format { name: "smoke file", recognises: |head, _| head.has_keys(&["topology", "runs"]), read };

#[derive(Deserialize)]
struct Smoke<'a> {
    topology: Topology,
    #[serde(default)]
    case: BTreeMap<String, serde_json::Value>,
    #[serde(borrow)]
    runs: Vec<Entry<'a>>,
    #[serde(default)]
    simulated: bool,
}

#[derive(Deserialize)]
struct Topology {
    coordinator: Option<String>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    mode: String,
    rate: Option<IgnoredAny>,
    primary_rate: Option<Decimal>,
    verifier_rate: Option<Decimal>,
    agreed: Option<bool>,
    #[serde(alias = "elapsed_ms")]
    adapter_elapsed_ms: Option<f64>,
    #[serde(borrow)]
    failures: Option<Entries<'a, Str<'a>>>,
    #[serde(borrow)]
    warnings: Option<Vec<Str<'a>>>,
}

fn read(source: &mut Source) -> Result<Content> {
    let text = source.text()?;
    let document = Item { bytes: &text, line: 1 };
    let smoke: Smoke = document.parse()?;
    let case = case_name(&smoke.case);
    let mut mode_keys = memchr::memmem::find_iter(&text, b"\"mode\"");
    for entry in &smoke.runs {
        let line = document.line_at(mode_keys.next().unwrap_or(0));
        let mut record =
            entry.record(line, source.context.config, source.batch).map_err(|error| error.at_line(line))?;
        record.case = Some(source.batch.text(&case));
        record.outcome.simulated = smoke.simulated;
        source.batch.push(record);
    }
    let is_hosted = smoke.topology.coordinator.is_some_and(|name| says_hosted(&name));
    Ok(Content::Records(Traits { environment: is_hosted.then_some(Environment::Hosted), ..Traits::default() }))
}

/// As a word of its own: "self-hosted" and "unhosted" say something else.
fn says_hosted(coordinator: &str) -> bool {
    let mut words = coordinator.split(|letter: char| !letter.is_alphanumeric());
    let mut previous = "";
    words.any(|word| {
        let is_negated = ["self", "not", "non", "locally"].iter().any(|other| previous.eq_ignore_ascii_case(other));
        previous = word;
        word.eq_ignore_ascii_case("hosted") && !is_negated
    })
}

fn case_name(case: &BTreeMap<String, serde_json::Value>) -> String {
    let words = case.values().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    if case.is_empty() { "smoke".to_owned() } else { words.collect::<Vec<_>>().join(" ") }
}

impl Entry<'_> {
    fn record(&self, line: u32, config: &Config, batch: &mut Batch) -> Result<Record> {
        let amounts =
            self.primary_rate.zip(self.verifier_rate).map(|(primary, verifier)| Amounts { primary, verifier });
        let agreed = amounts.map(|amounts| amounts.agree_within(config.tolerance)).or(self.agreed);
        let failures = self.failures.iter().flat_map(|failures| &failures.0);
        let outcome = Outcome {
            results: u32::from(self.rate.is_some() || self.primary_rate.is_some() || self.verifier_rate.is_some()),
            failures: failures.map(|(leg, message)| batch.failure(Some(leg), message)).collect(),
            warnings: batch.warnings(self.warnings.iter().flatten().map(|warning| &**warning)),
            agreed: u32::from(agreed == Some(true)),
            disagreed: u32::from(agreed == Some(false)),
            misjudged: u32::from(self.agreed.is_some() && self.agreed != agreed),
            ..Outcome::answered(batch.mode(&self.mode))
        };
        let mut record = Record::new(line, outcome);
        let elapsed = self.adapter_elapsed_ms.map(|time| time_ms("adapter_elapsed_ms", time, TimeUnit::Milliseconds));
        record.elapsed_ms = elapsed.transpose()?;
        record.detail.amounts.extend(amounts);
        Ok(record)
    }
}
