//! The figures of one mode and class.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::text::{joined, object};
use super::values::{self, computed, estimate, rate};
use crate::analysis::{Evaluator, Figure, Lack, Scope, Selection, Statistic};
use crate::study::{Class, MeasureId, Study, Text, Unit};
use crate::threads::in_shares;

/// A share has only its mean.
pub(super) fn statistics(study: &Study, measure: MeasureId) -> &'static [Statistic] {
    match study.measure(measure).unit {
        Unit::Flag => &[Statistic::Mean],
        _ => &[Statistic::P50, Statistic::P95, Statistic::Mean],
    }
}

/// Mode by mode, the cells of these classes that hold records.
pub(super) fn cells(evaluator: &Evaluator, scope: &Scope, classes: &[Class], measures: &[MeasureId]) -> Value {
    let of_mode = |mode: Text| classes.iter().map(move |class| Selection { class: *class, ..scope.selection(mode) });
    let modes = evaluator.modes(scope);
    // Modes that waited for each other have the throughput of their harness.
    let took_turns = modes.first_chunk().is_some_and(|[b, a]| {
        evaluator.verdict(&scope.contrast(*a, *b, MeasureId::ELAPSED, Statistic::P50)).measured.is_in_rounds()
    });
    let selections: Vec<Selection> = modes.into_iter().flat_map(of_mode).collect();
    let selections = in_shares(&selections);
    Value::Array(selections.filter_map(|of| cell(evaluator, of, measures, took_turns)).collect())
}

fn cell(evaluator: &Evaluator, of: &Selection, measures: &[MeasureId], took_turns: bool) -> Option<Value> {
    let (study, counts) = (evaluator.study, evaluator.counts(of)?);
    let answered = of.answered();
    let latency = |of| figures(evaluator, of, MeasureId::ELAPSED, &[Statistic::P50, Statistic::P95]);
    let of_measure = |measure: &MeasureId| {
        let [all, answered] = [of, &answered].map(|of| figures(evaluator, of, *measure, statistics(study, *measure)));
        Some(joined(joined(values::measure(study, *measure), all?), object! { "answered": answered }))
    };
    let left_out = of.runs.iter().filter_map(|run| study.records(*run, of.mode)).map(|it| it.fixtures_left_out);
    let is_whole = of.class == Class::Normal && of.conditions.is_empty();
    let throughput = Figure { measure: MeasureId::ELAPSED, statistic: Statistic::Throughput, of: of.clone() };
    let throughput = (of.class == Class::Normal && !took_turns).then(|| evaluator.figure(&throughput)).flatten();
    Some(object! {
        "mode": study.shown(of.mode),
        "class": json!(of.class),
        "records": counts.records,
        "success": rate(counts.success),
        "answered": rate(counts.answered),
        "agreement": counts.agreement.map(|it| object! {
            "agreed": it.agreed,
            "compared": it.compared,
            "unverified": it.unverified,
        }),
        "agreeing_records": counts.agreement.and_then(|agreement| agreement.records).map(rate),
        "latency": latency(of),
        "latency_answered": latency(&answered),
        "fixtures_only": counts.fixtures_only,
        "fixtures_left_out": if is_whole { left_out.sum() } else { 0 },
        "failures_unknown": counts.assumes_answers,
        "throughput": throughput.filter(|it| it.lack != Some(Lack::TookTurns)).map(|it| computed(it.estimate)),
        "measures": measures.iter().filter_map(of_measure).collect::<Vec<_>>(),
    })
}

/// `None` where no record holds the measure.
fn figures(evaluator: &Evaluator, of: &Selection, measure: MeasureId, statistics: &[Statistic]) -> Option<Value> {
    let mut written = object! {};
    for statistic in statistics.iter().copied() {
        let figure = evaluator.figure(&Figure { measure, statistic, of: of.clone() })?;
        if written.get("n").is_none() {
            written["n"] = figure.n.into();
        }
        if let Some(k) = figure.k {
            written["k"] = k.into();
        }
        written[statistic.to_string()] = match statistic {
            _ if figure.lack == Some(Lack::BatchMeans) => Value::Null,
            Statistic::Percentile(_) if figure.runs == 1 && figure.stretch.is_none() => estimate(figure.estimate),
            _ if figure.runs > 1 && figure.failed_runs > 0 => {
                joined(computed(figure.estimate), object! { "failed_runs": figure.failed_runs })
            }
            _ => computed(figure.estimate),
        };
    }
    Some(written)
}
