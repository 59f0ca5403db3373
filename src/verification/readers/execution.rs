//! Executions: a coordinator's whole answer to one request, with each leg's quotes.

use rust_decimal::Decimal;

use super::{quotes, request};
use crate::ingest::fields::{Field, Fields, is_same_name};
use crate::ingest::reader::{Content, Format, Head, Recording, RunIs, Source, WARM_UP, read_extras};
use crate::study::{
    Backing, Batch, Class, Config, Expected, LabelId, LabelKind, NewRecord, Row, Text, TimeUnit, Traits,
};
use crate::verification::amounts::Amounts;
use crate::verification::failure_kind::FailureKind;
use crate::verification::legs::{A2A_ONLY, Leg, MCP_ONLY, VERIFIED};
use crate::verification::outcome::{CallOutcome, LegFailure};
use crate::{Error, Result};

pub const FORMAT: Format = Format { name: "executions", recognises, read };

/// What `report run` adds to each line.
const DETAILS: [&str; 4] = ["round", "seed", "machine", "exit_code"];
/// Any key that is not one of these, a detail or a column of ours is a label or a measure.
const OWN_KEYS: [&str; 6] = ["request", "results", "warnings", "elapsed_ms", "warmup", "execution_mode"];

/// Whether a command printed an execution.
pub fn is_execution(object: &serde_json::Map<String, serde_json::Value>) -> bool {
    let has_quote = |result: &serde_json::Value| ["primary", "verifier"].iter().any(|leg| result[leg].is_object());
    let results = object.get("results").and_then(|results| results.as_array());
    object.contains_key("request")
        && results.is_some_and(|results| {
            results.iter().all(has_quote) && (!results.is_empty() || object.contains_key("failures"))
        })
}

fn recognises(head: &Head, _: &Config) -> bool {
    // A command that fails prints no execution, and the first rounds may all have failed.
    let has_some_later = || head.has_keys(&["mode", "round"]) && head.mentions("\"converted_amount\"");
    (head.has_keys(&["request", "results"]) && (head.has_key("mode") || head.has_key("elapsed_ms"))) || has_some_later()
}

struct Quote {
    amount: Decimal,
    latency_ms: Option<f64>,
    is_stand_in: bool,
}

/// One execution, as far as it has been read.
struct Execution<'m> {
    mode: &'m str,
    outcome: CallOutcome,
    amounts: Vec<Amounts>,
    warnings: Vec<String>,
    /// By leg.
    times: [Option<f64>; 2],
}

fn read(source: &mut Source) -> Result<Content> {
    let config = source.context.config;
    source.each_json(|item, batch| read_execution(&Fields::of(item)?, config, batch))?;
    Ok(Content::Records(Recording {
        run_is: if source.batch.len() == 1 { RunIs::Folder } else { RunIs::File },
        traits: Traits { cases_pair: name_missing_cases(source.batch), ..Traits::default() },
        reading: "mode from `mode`, time from `elapsed_ms`, failure from `failures` and `results`".to_owned(),
        ..Recording::default()
    }))
}

/// A command that failed printed no request. Where a file has just one, it was that. Says whether all have a case now:
/// if not, comparing by case would leave the failures out.
fn name_missing_cases(batch: &mut Batch) -> bool {
    let rows = 0..batch.len() as Row;
    let missing: Vec<Row> = rows.clone().filter(|row| batch.label(LabelId::CASE, *row).is_none()).collect();
    let mut cases = rows.filter_map(|row| batch.label(LabelId::CASE, row));
    let only: Option<Text> = cases.next().filter(|first| cases.all(|case| case == *first));
    let Some(only) = only else { return missing.is_empty() };
    for row in missing {
        batch.record(row).set_label(LabelId::CASE, only);
    }
    true
}

fn read_execution(fields: &Fields, config: &Config, batch: &mut Batch) -> Result<()> {
    let (mode, broke_off) = (fields.require("mode")?.text()?, command_failure(fields)?);
    let is_printed = fields.has("results") || (broke_off.is_none() && !fields.has("round"));
    let case = match fields.get("case_id").or(fields.get("case")) {
        Some(id) => Some(id.text()?.into_owned()),
        None if is_printed => Some(request::case_name(fields.require("request")?)?),
        None => None,
    };
    let mut record = if is_printed || broke_off.is_some() {
        // `report run` names the modes itself, and keeps what the coordinator called its own.
        let role = fields.read("execution_mode", Field::text)?.unwrap_or_else(|| mode.clone());
        let results = if is_printed { fields.require("results")?.list()? } else { Vec::new() };
        Execution::read(fields, &role, &results, broke_off, config.tolerance)?.push(fields.line, &mode, batch)
    } else {
        // One of the commands is no coordinator.
        batch.push(fields.line, None)
    };
    record.mode(&mode).label("case", case.as_deref());
    record.elapsed_ms(fields.read("elapsed_ms", |time| time.time_ms(TimeUnit::Milliseconds))?);
    read_extras(|column| fields.get(column.as_str()), &mut record, &mode, config)?;
    for name in DETAILS {
        let value = fields.get(name).and_then(|field| field.text().ok());
        record.label_of_kind(name, LabelKind::Detail, value.as_deref());
    }
    let is_own = |name: &str| OWN_KEYS.iter().chain(&DETAILS).any(|own| is_same_name(own, name));
    fields.all.iter().filter(|field| !is_own(&field.name)).for_each(|field| quotes::read_added(field, &mut record));
    if fields.read("warmup", Field::flag)? == Some(true) {
        record.label("phase", WARM_UP);
    }
    Ok(())
}

/// How `report run` records a command that failed as a whole.
fn command_failure(fields: &Fields) -> Result<Option<LegFailure>> {
    let has_failed = fields.get("success").is_some_and(|success| success.flag() == Ok(false));
    let error = fields.get("error").filter(|_| has_failed).map(Field::text).transpose()?;
    Ok(error.map(|message| LegFailure { leg: None, message: message.into_owned() }))
}

/// Reads what an execution says of its own case. Its results and failures must be in `outcome` already.
fn read_expectation(fields: &Fields, outcome: &mut CallOutcome) -> Result<()> {
    let fault = fields.read(CallOutcome::FAULT, Field::trimmed)?.filter(|name| !name.is_empty());
    let class = fields.read("class", quotes::class_of_record)?;
    let implied = CallOutcome::expected_of(class.unwrap_or(Class::Normal), fault.as_deref());
    outcome.expected = fields.read(CallOutcome::EXPECTED, Field::word)?.unwrap_or(implied);
    outcome.class = class.unwrap_or(Class::of_case(fault.is_some(), outcome.expected));
    outcome.fault = fault.map(|name| name.into_owned());
    // A timeout or an outage is no refusal, however welcome a refusal would be.
    let mut kinds = outcome.failures.iter().map(|failure| FailureKind::of_message(&failure.message));
    outcome.rejected = outcome.expected == Expected::Reject
        && !outcome.is_answered()
        && kinds.all(|kind| matches!(kind, FailureKind::Validation | FailureKind::Other));
    Ok(())
}

impl<'m> Execution<'m> {
    fn read(
        fields: &Fields,
        mode: &'m str,
        results: &[Field],
        broke_off: Option<LegFailure>,
        tolerance: Decimal,
    ) -> Result<Self> {
        let outcome = CallOutcome {
            results: results.len() as u32,
            failures: quotes::failures_by_leg(fields)?.into_iter().chain(broke_off).collect(),
            backing: Backing::Unknown,
            ..CallOutcome::of_mode(mode)
        };
        let warnings = quotes::warnings_of(fields)?;
        let mut execution = Self { mode, outcome, amounts: Vec::new(), warnings, times: [None; 2] };
        results.iter().try_for_each(|result| execution.add_result(&result.object()?, tolerance))?;
        execution.outcome.set_warnings(&execution.warnings);
        read_expectation(fields, &mut execution.outcome)?;
        Ok(execution)
    }

    fn push<'b>(&self, line: u32, mode: &str, batch: &'b mut Batch) -> NewRecord<'b> {
        let mut record = self.outcome.push(line, mode, batch);
        for (leg, time) in Leg::ALL.iter().zip(self.times) {
            record.measure(&leg.measure(), time);
        }
        Amounts::store(&self.amounts, &mut record);
        record
    }

    fn add_result(&mut self, result: &Fields, tolerance: Decimal) -> Result<()> {
        let quotes = [result.read("primary", Quote::read)?, result.read("verifier", Quote::read)?];
        if quotes.iter().all(Option::is_none) {
            return Err(Error::new("a result holds neither a `primary` nor a `verifier` quote").at_line(result.line));
        }
        let amounts = quotes.each_ref().map(|quote| quote.as_ref().map(|quote| quote.amount));
        let agreed = quotes::compare(amounts, tolerance, &mut self.amounts);
        let recorded = result.read("agreed", Field::flag)?;
        self.outcome.count_quote(agreed, recorded);

        let warnings = quotes::warnings_of(result)?;
        let lacks_warning = agreed != Some(true) && warnings.is_empty();
        let lacks_quote = recorded == Some(false) && agreed.is_none();
        self.outcome.unflagged += u32::from(self.outcome.must_compare && (lacks_warning || lacks_quote));
        self.warnings.extend(warnings);

        let primary_leg = match self.mode {
            _ if agreed.is_some() => Some(Leg::Mcp),
            A2A_ONLY => Some(Leg::A2a),
            VERIFIED if self.outcome.has_lost(Leg::Mcp) => Some(Leg::A2a),
            MCP_ONLY | VERIFIED => Some(Leg::Mcp),
            _ => None,
        };
        for (quote, leg) in quotes.iter().zip([primary_leg, Some(Leg::A2a)]) {
            quote.iter().for_each(|quote| self.add_quote(quote, leg));
        }
        Ok(())
    }

    fn add_quote(&mut self, quote: &Quote, leg: Option<Leg>) {
        let is_fixture = quote.is_stand_in || self.outcome.backing == Backing::Fixture;
        self.outcome.backing = if is_fixture { Backing::Fixture } else { Backing::Live };
        // A quote's latency counts from the start of its leg, so the largest is the leg's.
        if let Some(time) = leg.map(|leg| &mut self.times[leg as usize]) {
            *time = time.iter().copied().chain(quote.latency_ms).reduce(f64::max);
        }
    }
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
}
