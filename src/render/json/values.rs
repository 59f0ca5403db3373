//! The small values that every part of the JSON is made of.

use serde_json::{Value, json};

use super::text::{each, object};
use crate::analysis::Lack;
use crate::render::figures::verdict_words;
use crate::stats::{Estimate, Rate, Verdict};
use crate::study::{Condition, Measure, MeasureId, Study, Text, UNLABELLED};

/// JSON has no infinity, so an infinite part is `null` with a flag beside it.
pub fn estimate(estimate: Estimate) -> Value {
    let Estimate { value, lo, hi } = estimate;
    let mut written = object! { "value": value, "lo": lo, "hi": hi };
    for (flag, part) in [("no_answer", Some(value)), ("lo_no_answer", lo), ("hi_no_answer", hi)] {
        if part.is_some_and(f64::is_infinite) {
            written[flag] = true.into();
        }
    }
    written
}

/// Ten digits, since the last ones would differ with the system's mathematics library.
fn portable(number: f64) -> f64 {
    format!("{number:.9e}").parse().unwrap_or(number)
}

/// For an interval whose ends are computed, and are no record's own values.
pub fn computed(it: Estimate) -> Value {
    let end = |end: Option<f64>, outer: fn(f64, f64) -> f64| end.map(|end| outer(portable(end), it.value));
    estimate(Estimate { lo: end(it.lo, f64::min), hi: end(it.hi, f64::max), ..it })
}

/// For an estimate whose value comes from logarithms too.
pub(super) fn derived(it: Estimate) -> Value {
    computed(Estimate { value: portable(it.value), ..it })
}

pub(super) fn rate(rate: Rate) -> Value {
    object! { "k": rate.k, "n": rate.n, "lo": portable(rate.lo), "hi": portable(rate.hi) }
}

/// `faster` or `slower` in a time or a speed, and else `lower` or `higher`.
pub fn verdict(measure: &Measure, verdict: Verdict) -> Value {
    match verdict {
        Verdict::Lower | Verdict::Higher => verdict_words(measure, verdict).0.into(),
        Verdict::Inconclusive | Verdict::InsufficientData => json!(verdict),
    }
}

pub fn lack(lack: Option<Lack>) -> Value {
    let word = lack.map(|lack| match lack {
        Lack::Fixtures => "fixtures",
        Lack::SharedCases => "no_shared_case",
        Lack::Records(_) => "too_few_records",
        Lack::FailureUnknown => "failures_unknown",
        Lack::BatchMeans => "batch_means",
        Lack::NoAnswers => "no_answers",
        Lack::MeanOfFailures => "mean_of_failures",
        Lack::TookTurns => "took_turns",
    });
    word.into()
}

pub(super) fn measure(study: &Study, id: MeasureId) -> Value {
    let measure = study.measure(id);
    object! { "measure": study.publishable(&measure.name), "unit": json!(measure.unit), "better": json!(measure.better) }
}

pub(super) fn environment(study: &Study, name: Option<Text>) -> &str {
    name.map_or(UNLABELLED, |name| study.shown(name))
}

/// A group's value for each of its labels.
pub fn labels(study: &Study, conditions: &[Condition]) -> Value {
    let entry = |it: &Condition| (study.publishable(&study.label(it.label).name), shown_value(study, it));
    conditions.iter().map(entry).collect()
}

fn shown_value(study: &Study, condition: &Condition) -> Value {
    condition.value.as_ref().map(|value| study.publishable(value)).into()
}

/// What `--where` kept.
pub fn filters(study: &Study) -> Value {
    each(&study.filters, |filter| {
        let label = study.publishable(&study.label(filter.label).name);
        object! { "label": label, "value": shown_value(study, filter), "negated": filter.is_negated }
    })
}
