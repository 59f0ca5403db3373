//! The export's columns. Their names and meanings are a stored format: add to them, and change none.

use std::borrow::Cow;

use chrono::{DateTime, SecondsFormat};
use serde_json::{Value, json};

use crate::study::stored::EXPORT_VERSION;
use crate::study::{Amounts, Detail, Failure, Outcome, Row, Run, Study, Text};

pub struct Exported<'s> {
    study: &'s Study,
    run: &'s Run,
    row: Row,
    outcome: &'s Outcome,
    detail: Option<&'s Detail>,
}

/// A column's type, and how a record fills it.
pub enum Cell {
    /// Also decimals, which most readers of JSON and Parquet numbers would round.
    Text(for<'s> fn(&Exported<'s>) -> Option<Cow<'s, str>>),
    Count(fn(&Exported) -> Option<u64>),
    Time(fn(&Exported) -> Option<f64>),
    Flag(fn(&Exported) -> Option<bool>),
    List(fn(&Exported) -> Vec<Value>),
}

pub const COLUMNS: &[(&str, Cell)] = &[
    ("run", Cell::Text(|record| Some(record.text(record.run.name)))),
    ("environment", Cell::Text(|record| Some(record.run.environment.as_str().into()))),
    ("phase", Cell::Text(|record| Some(record.run.phase?.as_str().into()))),
    ("mode", Cell::Text(|record| Some(record.text(record.outcome.mode.name)))),
    ("class", Cell::Text(|record| Some(record.outcome.class.as_str().into()))),
    ("case", Cell::Text(|record| Some(record.text(record.study.table.case(record.row)?)))),
    ("elapsed_ms", Cell::Time(|record| record.study.table.elapsed_ms(record.row))),
    ("started_at", Cell::Text(|record| record.study.table.started_ns(record.row).map(instant))),
    ("answered", Cell::Flag(|record| Some(record.outcome.is_answered()))),
    ("success", Cell::Flag(|record| Some(record.outcome.succeeded()))),
    ("results", Cell::Count(|record| Some(record.outcome.results.into()))),
    ("agreed", Cell::Count(|record| Some(record.outcome.agreed.into()))),
    ("disagreed", Cell::Count(|record| Some(record.outcome.disagreed.into()))),
    ("failures", Cell::List(|record| record.outcome.failures.iter().map(|failure| record.failure(failure)).collect())),
    ("warnings", Cell::List(|record| record.outcome.warnings.iter().map(|text| record.text(*text).into()).collect())),
    ("file", Cell::Text(|record| Some(record.text(record.study.input_of(record.row).path)))),
    ("line", Cell::Count(|record| Some(record.study.table.line(record.row).into()))),
    ("expected_behavior", Cell::Text(|record| Some(record.outcome.expected.as_str().into()))),
    ("fault", Cell::Text(|record| Some(record.text(record.outcome.fault?.name)))),
    ("rejected", Cell::Flag(|record| Some(record.outcome.rejected))),
    ("recorded_success", Cell::Flag(|record| record.outcome.recorded_success)),
    ("misjudged", Cell::Count(|record| Some(record.outcome.misjudged.into()))),
    ("unflagged", Cell::Count(|record| Some(record.outcome.unflagged.into()))),
    ("amounts", Cell::List(|record| record.amounts().iter().map(amounts).collect())),
    (
        "tolerance",
        Cell::Text(|record| record.amounts().first().map(|_| record.study.config.tolerance.to_string().into())),
    ),
    ("mcp_ms", Cell::Time(|record| record.detail?.mcp_ms)),
    ("a2a_ms", Cell::Time(|record| record.detail?.a2a_ms)),
    ("input_tokens", Cell::Count(|record| record.detail?.input_tokens)),
    ("output_tokens", Cell::Count(|record| record.detail?.output_tokens)),
    ("cost_usd", Cell::Text(|record| Some(record.detail?.cost_usd?.to_string().into()))),
    ("trace_id", Cell::Text(|record| Some(record.study.table.trace_id(record.row)?.into()))),
    ("backing", Cell::Text(|record| Some(record.outcome.backing.as_str().into()))),
    ("endpoint", Cell::Text(|record| Some(record.text(record.outcome.endpoint?)))),
    ("pairable", Cell::Flag(|record| Some(record.outcome.pairable))),
    ("time_unit", Cell::Text(|record| Some(record.outcome.time_unit.as_str().into()))),
    ("simulated", Cell::Flag(|record| Some(record.run.simulated))),
    ("classed_by_category", Cell::Flag(|record| Some(record.run.classed_by_category))),
    ("export_version", Cell::Count(|_| Some(EXPORT_VERSION.into()))),
];

impl<'s> Exported<'s> {
    pub fn new(study: &'s Study, run: &'s Run, row: Row) -> Self {
        Self { study, run, row, outcome: study.table.outcome(row), detail: study.table.detail(row) }
    }

    fn text(&self, text: Text) -> Cow<'s, str> {
        self.study.raw(text).into()
    }

    fn amounts(&self) -> &[Amounts] {
        self.detail.map_or(&[], |detail| &detail.amounts)
    }

    fn failure(&self, failure: &Failure) -> Value {
        json!({"leg": failure.leg.map(|leg| self.text(leg)), "message": self.text(failure.message)})
    }
}

fn amounts(amounts: &Amounts) -> Value {
    json!({"primary": amounts.primary.to_string(), "verifier": amounts.verifier.to_string()})
}

fn instant<'s>(since_epoch_ns: i64) -> Cow<'s, str> {
    DateTime::from_timestamp_nanos(since_epoch_ns).to_rfc3339_opts(SecondsFormat::AutoSi, true).into()
}
