//! A smoke file: one case, tried in each mode after a deployment.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::json::Item;
use crate::ingest::source::{Content, Format, Source, Traits};
use crate::ingest::{outcomes, request};
use crate::study::{Batch, Config, Environment, Outcome, Record, TimeUnit};

pub const FORMAT: Format =
    Format { name: "smoke file", recognises: |head, _| head.has_keys(&["topology", "runs"]), read };

fn read(source: &mut Source) -> Result<Content> {
    let text = source.text()?;
    let smoke = Fields::of(Item { bytes: &text, line: 1 })?;
    let case = smoke.read("case", request::case_name)?.filter(|name| !name.is_empty());
    let simulated = smoke.read("simulated", Field::flag)?.unwrap_or(false);
    for entry in smoke.list("runs")? {
        let mut record = read_entry(&entry.object()?, source.context.config, source.batch)?;
        record.case = Some(source.batch.text(case.as_deref().unwrap_or("smoke")));
        record.outcome.simulated = simulated;
        source.batch.push(record);
    }
    let coordinator = smoke.require("topology")?.object()?.read("coordinator", Field::text)?;
    let is_hosted = coordinator.is_some_and(|name| says_hosted(&name));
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

fn read_entry(entry: &Fields, config: &Config, batch: &mut Batch) -> Result<Record> {
    let rates = [entry.read("primary_rate", Field::decimal)?, entry.read("verifier_rate", Field::decimal)?];
    let outcome = Outcome {
        results: u32::from(entry.read("rate", Field::decimal)?.or(rates[0]).or(rates[1]).is_some()),
        failures: outcomes::failures_by_leg(entry, batch)?,
        warnings: outcomes::warnings(&entry.list("warnings")?, batch)?,
        ..Outcome::answered(batch.mode(&entry.require("mode")?.text()?))
    };
    let mut record = Record::new(entry.line, outcome);
    let recorded = entry.read("agreed", Field::flag)?;
    let agreed = outcomes::compare(&mut record, rates, config.tolerance).or(recorded);
    outcomes::count_quote(&mut record, agreed, recorded);
    let elapsed = entry.get("adapter_elapsed_ms").or(entry.get("elapsed_ms"));
    record.elapsed_ms = elapsed.map(|time| time.time_ms(TimeUnit::Milliseconds)).transpose()?;
    Ok(record)
}
