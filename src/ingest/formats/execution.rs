//! Executions: a coordinator's whole answer to one request, with each leg's quotes.

use rust_decimal::Decimal;

use crate::ingest::extras::{read_expectation, read_extras};
use crate::ingest::fields::{Field, Fields};
use crate::ingest::head::Head;
use crate::ingest::source::{Content, Format, Source, Traits};
use crate::ingest::{outcomes, request};
use crate::study::{Backing, Batch, Column, Config, Leg, ModeKind, Outcome, Record, TimeUnit};
use crate::{Error, Result};

pub const FORMAT: Format = Format { name: "executions", recognises, read };

fn recognises(head: &Head, _: &Config) -> bool {
    head.has_keys(&["request", "results"]) && (head.has_key("mode") || head.has_key("elapsed_ms"))
}

struct Quote {
    amount: Decimal,
    latency_ms: Option<f64>,
    is_stand_in: bool,
}

fn read(source: &mut Source) -> Result<Content> {
    let (config, before) = (source.context.config, source.batch.len());
    source.each_json(|item, batch| read_execution(&Fields::of(item)?, config, batch))?;
    Ok(Content::Records(Traits { run_is_folder: source.batch.len() == before + 1, ..Traits::default() }))
}

fn read_execution(execution: &Fields, config: &Config, batch: &mut Batch) -> Result<()> {
    let get = |column: Column| execution.get(column.as_str());
    let results = execution.require("results")?.list()?;
    let outcome = Outcome {
        results: results.len() as u32,
        failures: outcomes::failures_by_leg(execution, batch)?,
        backing: Backing::Unknown,
        ..Outcome::answered(batch.mode(&execution.require("mode")?.text()?))
    };
    let mut record = Record::new(execution.line, outcome);
    let is_mcp_down = (record.outcome.failures.iter().filter_map(|failure| failure.leg))
        .any(|leg| batch.texts.get(leg).parse() == Ok(Leg::Mcp));
    let mut warnings = execution.list("warnings")?;
    for result in &results {
        warnings.extend(read_result(&result.object()?, is_mcp_down, config, &mut record)?);
    }
    record.outcome.warnings = outcomes::warnings(&warnings, batch)?;
    let case = match execution.get("case_id") {
        Some(id) => id.text()?.into_owned(),
        None => request::case_name(execution.require("request")?)?,
    };
    record.case = Some(batch.text(&case));
    record.elapsed_ms = execution.read("elapsed_ms", |time| time.time_ms(TimeUnit::Milliseconds))?;
    read_expectation(get, &mut record.outcome, batch)?;
    read_extras(get, &mut record, config, batch)?;
    batch.push(record);
    Ok(())
}

/// Adds one result to the record, and returns its warnings.
fn read_result<'a>(
    result: &Fields<'a>,
    is_mcp_down: bool,
    config: &Config,
    record: &mut Record,
) -> Result<Vec<Field<'a>>> {
    let quotes = [result.read("primary", Quote::read)?, result.read("verifier", Quote::read)?];
    if quotes.iter().all(Option::is_none) {
        return Err(Error::new("a result holds neither a `primary` nor a `verifier` quote").at_line(result.line));
    }
    let amounts = quotes.each_ref().map(|quote| quote.as_ref().map(|quote| quote.amount));
    let (agreed, recorded) =
        (outcomes::compare(record, amounts, config.tolerance), result.read("agreed", Field::flag)?);
    outcomes::count_quote(record, agreed, recorded);

    let mode = record.outcome.mode.kind;
    let warnings = result.list("warnings")?;
    let lacks_warning = agreed != Some(true) && warnings.is_empty();
    let lacks_quote = recorded == Some(false) && agreed.is_none();
    record.outcome.unflagged += u32::from(mode == ModeKind::Verified && (lacks_warning || lacks_quote));

    let primary_leg = match mode {
        _ if agreed.is_some() => Some(Leg::Mcp),
        ModeKind::A2aOnly => Some(Leg::A2a),
        ModeKind::Verified if is_mcp_down => Some(Leg::A2a),
        ModeKind::McpOnly | ModeKind::Verified => Some(Leg::Mcp),
        ModeKind::Other => None,
    };
    for (quote, leg) in quotes.iter().zip([primary_leg, Some(Leg::A2a)]) {
        quote.iter().for_each(|quote| quote.add_to(record, leg));
    }
    Ok(warnings)
}

impl Quote {
    fn read(field: &Field) -> Result<Self> {
        let quote = field.object()?;
        let source = quote.read("source", Field::text)?.unwrap_or_default();
        Ok(Self {
            amount: quote.require("converted_amount")?.decimal()?,
            latency_ms: quote.read("latency_ms", |time| time.time_ms(TimeUnit::Milliseconds))?,
            is_stand_in: source.starts_with("local-")
                || source.contains("deterministic-fixture")
                || source.contains("hosted-local"),
        })
    }

    fn add_to(&self, record: &mut Record, leg: Option<Leg>) {
        let is_fixture = self.is_stand_in || record.outcome.backing == Backing::Fixture;
        record.outcome.backing = if is_fixture { Backing::Fixture } else { Backing::Live };
        let time = match leg {
            Some(Leg::Mcp) => &mut record.detail.mcp_ms,
            Some(Leg::A2a) => &mut record.detail.a2a_ms,
            None => return,
        };
        // A quote's latency counts from the start of its leg, so the largest is the leg's.
        *time = time.iter().copied().chain(self.latency_ms).reduce(f64::max);
    }
}
