//! The export's columns. Their names and meanings are a stored format: add to them, and change none.

use std::borrow::Cow;

use chrono::{DateTime, SecondsFormat};
use serde_json::{Value, json};

use super::guard::guard_cell;
use super::legend::{EXPORT_VERSION, Holds, Legend, LegendEntry, TRAITS, fixed_measures};
use crate::ingest::fields::letters;
use crate::render::json::escape_controls;
use crate::study::{LabelId, MeasureId, Row, Run, Status, Study, Traits, UNLABELLED, Unit};
use crate::verification::{Amounts, CallOutcome, Ledger};

pub struct Exported<'s> {
    pub ledger: &'s Ledger<'s>,
    pub run: &'s Run,
    pub row: Row,
    pub outcome: CallOutcome,
    pub traits: Traits,
    /// Numbers the files that the records were first saved in.
    pub sitting: usize,
}

type Fill<T> = Box<dyn Fn(&Exported) -> T + Sync>;
type FillText = Box<dyn for<'r> Fn(&'r Exported) -> Option<Cow<'r, str>> + Sync>;

/// A column's type, and how a record fills it.
pub enum Filling {
    /// Also decimals, which most readers of JSON and Parquet numbers would round.
    Text(FillText),
    Count(Fill<Option<u64>>),
    Number(Fill<Option<f64>>),
    Flag(Fill<Option<bool>>),
    List(Fill<Vec<Value>>),
    /// The same JSON in every row.
    Constant(String),
}

fn text(fill: impl for<'r> Fn(&'r Exported) -> Option<Cow<'r, str>> + Sync + 'static) -> Filling {
    Filling::Text(Box::new(fill))
}

fn count(fill: fn(&Exported) -> u32) -> Filling {
    Filling::Count(Box::new(move |record| Some(fill(record).into())))
}

fn flag(fill: fn(&Exported) -> bool) -> Filling {
    Filling::Flag(Box::new(move |record| Some(fill(record))))
}

fn list(fill: fn(&Exported) -> Vec<Value>) -> Filling {
    Filling::List(Box::new(fill))
}

fn label(label: Option<LabelId>) -> Filling {
    text(move |record| Some(record.study().raw_label(label?, record.row)?.into()))
}

fn measure(study: &Study, name: &str, id: Option<MeasureId>) -> Filling {
    let value = move |record: &Exported| record.study().table.value(id?, record.row);
    let are_counts = || {
        let mut values = study.rows().filter_map(|row| study.table.value(id?, row));
        values.all(|value| value == (value as u64) as f64)
    };
    match name {
        "cost_usd" => text(move |record| Some(record.study().table.amount(id?, record.row)?.to_string().into())),
        _ if (name.ends_with("put_tokens") || id.is_some_and(|id| study.measure(id).unit == Unit::Flag))
            && are_counts() =>
        {
            Filling::Count(Box::new(move |record| value(record).map(|count| count as u64)))
        }
        _ => Filling::Number(Box::new(value)),
    }
}

/// The columns of every export, and then one for each other label and measure of the study.
pub fn columns(study: &Study) -> Vec<(String, Filling)> {
    let mut columns =
        Vec::from_iter(fixed_columns(study).into_iter().map(|(name, filling)| (name.to_owned(), filling)));
    let spelling = |name: &str| Vec::from_iter(letters(name));
    let mut taken =
        foldhash::HashSet::from_iter(columns.iter().map(|(name, _)| spelling(name)).chain([spelling("legend")]));
    let mut legend = Legend::new();
    let mut add = |name: &str, kind: &str, holds: Holds, filling: Option<Filling>| {
        let mut column = name.to_owned();
        if let Some(filling) = filling {
            // Readers take `Line` for `line`, and a spreadsheet would take `=x` for a formula.
            if guard_cell(name) != name || name.trim() != name {
                column = format!("{kind}.{}", name.trim().replace(char::is_control, " "));
            }
            // Every time is in ms, and a column must not say otherwise.
            if matches!(holds, Holds::Measure { unit: Unit::Time, .. }) && !name.ends_with("_ms") {
                column += ".in_ms";
            }
            while !taken.insert(spelling(&column)) {
                column = format!("{kind}.{column}");
            }
            columns.push((column.clone(), filling));
        }
        let name = (column != name).then(|| name.to_owned());
        legend.insert(column, LegendEntry { name, holds });
    };
    for (id, it) in study.measures() {
        let has_column = fixed_measures().iter().any(|fixed| fixed.name == it.name);
        add(&it.name, "measure", Holds::of_measure(it), (!has_column).then(|| measure(study, &it.name, Some(id))));
    }
    let is_of_outcome = |name: &str| [CallOutcome::FAULT, CallOutcome::EXPECTED, Amounts::LABEL].contains(&name);
    for (id, it) in study.labels().filter(|(id, it)| !id.has_meaning() && !is_of_outcome(&it.name)) {
        let holds = Holds::Label { label: it.kind, task: study.tasks.contains(&id) };
        add(&it.name, "label", holds, (it.name != "trace_id").then(|| label(Some(id))));
    }
    columns.push(("legend".to_owned(), Filling::Constant(escape_controls(json!(legend).to_string()))));
    columns
}

fn fixed_columns(study: &Study) -> Vec<(&'static str, Filling)> {
    let measured = |name| (name, measure(study, name, study.measures().find(|(_, it)| it.name == name).map(|it| it.0)));
    vec![
        ("run", text(|it| Some(it.study().raw(it.run.name).into()))),
        ("environment", text(|it| Some(it.run.environment.map_or(UNLABELLED, |name| it.study().raw(name)).into()))),
        ("phase", label(Some(LabelId::PHASE))),
        ("mode", label(Some(LabelId::MODE))),
        ("class", label(Some(LabelId::CLASS))),
        ("case", label(Some(LabelId::CASE))),
        measured("elapsed_ms"),
        ("started_at", text(|it| it.study().table.started_ns(it.row).map(|ns| instant(ns).into()))),
        ("answered", flag(|it| it.outcome.is_answered())),
        ("success", flag(|it| it.status().succeeded)),
        ("results", count(|it| it.outcome.results)),
        ("agreed", count(|it| it.outcome.agreed)),
        ("disagreed", count(|it| it.outcome.disagreed)),
        ("failures", list(|it| it.outcome.failures.iter().map(|failure| json!(failure)).collect())),
        ("warnings", list(|it| it.outcome.warnings.iter().map(|warning| json!(warning)).collect())),
        ("file", text(|it| Some(it.study().raw(it.study().input_of(it.row).path).into()))),
        ("line", count(|it| it.study().table.line(it.row))),
        ("expected_behavior", text(|it| Some(it.outcome.expected.as_str().into()))),
        ("fault", text(|it| Some(it.outcome.fault.as_deref()?.into()))),
        ("rejected", flag(|it| it.outcome.rejected)),
        ("recorded_success", Filling::Flag(Box::new(|it| it.outcome.recorded_success))),
        ("misjudged", count(|it| it.outcome.misjudged)),
        ("unflagged", count(|it| it.outcome.unflagged)),
        ("amounts", list(|it| it.ledger.amounts(it.row).map(amounts).collect())),
        (
            "tolerance",
            text(|it| it.ledger.amounts(it.row).next().map(|_| it.study().config.tolerance.to_string().into())),
        ),
        measured("mcp_ms"),
        measured("a2a_ms"),
        measured("input_tokens"),
        measured("output_tokens"),
        measured("cost_usd"),
        ("trace_id", label(study.labels().find(|(_, label)| label.name == "trace_id").map(|(id, _)| id))),
        ("backing", text(|it| Some(it.outcome.backing.as_str().into()))),
        ("endpoint", text(|it| Some(it.outcome.endpoint.as_deref()?.into()))),
        ("pairable", flag(|it| it.traits.cases_pair)),
        ("time_unit", text(|it| Some(it.traits.time_unit.as_str().into()))),
        ("simulated", flag(|it| it.run.simulated)),
        ("classed_by_category", flag(|it| it.traits.classed_by_category)),
        ("export_version", count(|_| EXPORT_VERSION)),
        ("must_compare", Filling::Flag(Box::new(|it| it.status().call_outcome.map(|_| it.outcome.must_compare)))),
        ("sitting", count(|it| it.sitting as u32)),
        ("traits", list(|it| traits(it.traits))),
    ]
}

impl Exported<'_> {
    fn study(&self) -> &Study {
        self.ledger.study
    }

    fn status(&self) -> &Status {
        self.study().table.status(self.row)
    }
}

fn traits(mut traits: Traits) -> Vec<Value> {
    TRAITS.iter().filter(|(_, switch)| *switch(&mut traits)).map(|(word, _)| json!(word)).collect()
}

fn amounts(amounts: Amounts) -> Value {
    json!({"primary": amounts.primary.to_string(), "verifier": amounts.verifier.to_string()})
}

fn instant(since_epoch_ns: i64) -> String {
    DateTime::from_timestamp_nanos(since_epoch_ns).to_rfc3339_opts(SecondsFormat::AutoSi, true)
}
