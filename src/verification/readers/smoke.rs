//! A smoke file: one case, tried in each mode after a deployment.

use super::{quotes, request};
use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::json::JsonItem;
use crate::ingest::reader::{Content, Format, Recording, Source};
use crate::study::{Batch, Config, HOSTED, TimeUnit, Traits};
use crate::verification::amounts::Amounts;
use crate::verification::outcome::CallOutcome;

pub const FORMAT: Format =
    Format { name: "smoke file", recognises: |head, _| head.has_keys(&["topology", "runs"]), read };

fn read(source: &mut Source) -> Result<Content> {
    let text = source.text()?;
    let smoke = Fields::of(JsonItem { bytes: &text, line: 1 })?;
    let case = smoke.read("case", request::case_name)?.filter(|name| !name.is_empty());
    for entry in smoke.list("runs")? {
        read_entry(&entry.object()?, case.as_deref().unwrap_or("smoke"), source.context.config, source.batch)?;
    }
    let coordinator = smoke.require("topology")?.object()?.read("coordinator", Field::text)?;
    let simulated = smoke.read("simulated", Field::flag)?.unwrap_or(false);
    Ok(Content::Records(Recording {
        environment: coordinator.is_some_and(|name| says_hosted(&name)).then_some(HOSTED),
        traits: Traits { cases_pair: true, simulated, ..Traits::default() },
        reading: "mode from `mode`, time in ms, and an entry with a rate is answered".to_owned(),
        ..Recording::default()
    }))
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

fn read_entry(entry: &Fields, case: &str, config: &Config, batch: &mut Batch) -> Result<()> {
    let mode = entry.require("mode")?.text()?;
    let rates = [entry.read("primary_rate", Field::decimal)?, entry.read("verifier_rate", Field::decimal)?];
    let mut outcome = CallOutcome {
        results: u32::from(entry.read("rate", Field::decimal)?.or(rates[0]).or(rates[1]).is_some()),
        failures: quotes::failures_by_leg(entry)?,
        ..CallOutcome::of_mode(&mode)
    };
    outcome.set_warnings(&quotes::warnings_of(entry)?);
    let (recorded, mut amounts) = (entry.read("agreed", Field::flag)?, Vec::new());
    outcome.count_quote(quotes::compare(rates, config.tolerance, &mut amounts).or(recorded), recorded);
    let elapsed = entry.get("adapter_elapsed_ms").or(entry.get("elapsed_ms"));
    let elapsed_ms = elapsed.map(|time| time.time_ms(TimeUnit::Milliseconds)).transpose()?;
    Amounts::store(&amounts, outcome.push(entry.line, &mode, batch).label("case", case).elapsed_ms(elapsed_ms));
    Ok(())
}
