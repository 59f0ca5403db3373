//! A comparison of two modes, and how they were measured.

use rayon::prelude::*;
use serde_json::Value;

use super::text::{each, joined, object};
use super::values::{self, computed, derived};
use crate::analysis::{
    Comparison, Contrast, Evaluator, Lack, LeftOut, Measured, Obstacle, Scope, Split, SplitCause, Statistic,
};
use crate::stats::{Estimate, Lead};
use crate::study::{Direction, Measure, MeasureId, Study, Text};
use crate::threads::in_shares;

/// The cases that are named. Their records are all counted.
const MOST_CASES: usize = 100;

/// Each pair in each of these figures, but for those of a measure that a side lacks.
pub(super) fn comparisons(
    evaluator: &Evaluator,
    scope: &Scope,
    pairs: &[(Text, Text)],
    figures: &[(MeasureId, Statistic)],
    keeps_empty: bool,
) -> Value {
    let of_pair = |(a, b): &(Text, Text)| Vec::from_iter(figures.iter().map(|it| scope.contrast(*a, *b, it.0, it.1)));
    let contrasts: Vec<Contrast> = pairs.iter().flat_map(of_pair).collect();
    let written = |contrast: &Contrast| {
        let judged = &evaluator.comparison(contrast);
        let is_empty = judged.difference.is_none() && judged.lack != Some(Lack::SharedCases);
        (keeps_empty || !is_empty).then(|| comparison(evaluator.study, contrast, judged))
    };
    Value::Array(in_shares(&contrasts).filter_map(written).collect())
}

/// The difference and its verdict alone.
pub fn gap(measure: &Measure, statistic: Statistic, comparison: &Comparison) -> Value {
    // The tail of batch means is no figure at all.
    let difference =
        comparison.difference.filter(|_| comparison.lack != Some(Lack::BatchMeans) && !comparison.have_both_failed());
    object! {
        "stat": statistic.to_string(),
        "difference": difference.map_or(object! { "value": Value::Null, "lo": Value::Null, "hi": Value::Null }, |it| computed(it.estimate)),
        "relative": difference.and_then(|it| it.relative).map(computed),
        "verdict": values::verdict(measure, comparison.verdict),
        "records_for_a_verdict": if let Some(Lack::Records(needed)) = comparison.lack { Some(needed) } else { None },
    }
}

pub(super) fn comparison(study: &Study, contrast: &Contrast, comparison: &Comparison) -> Value {
    let (measure, statistic) = (study.measure(contrast.a.measure), contrast.a.statistic);
    let modes = contrast.sides().map(|figure| study.shown(figure.of.mode));
    // Where the records of a case cannot be matched one to one, its two figures are the pair.
    let (pairs, cases) = (comparison.pairs.or(comparison.cases), comparison.cases);
    let left_out = |side: &LeftOut| object! { "records": side.records, "cases": each(side.cases.iter().take(MOST_CASES), |it| study.shown(*it).into()) };
    let head = object! { "a": modes[0], "b": modes[1], "stat": statistic.to_string(), "pairs": pairs.map(|it| it.of) };
    let rest = object! {
        "n": sides(comparison.sizes),
        "won": pairs.map(|lead| won(lead, measure.better)),
        "left_out": sides(comparison.left_out.each_ref().map(left_out)),
        "winner": comparison.winner(measure).map(|side| side.of(modes)),
        "obstacle": obstacle(comparison),
        "failed": sides(comparison.failed),
        "failures_unknown": comparison.assumes_answers,
        "cases": cases.map(|cases| cases.of),
        "runs": sides(comparison.runs.each_ref().map(|runs| runs.len().max(1))),
        "measured": measured(comparison.measured, modes),
        "like_for_like": like_for_like(study, measure.better, measure, comparison),
        "unlike_work": comparison.split.as_ref().map(|split| unlike_work(study, measure, statistic, split)),
    };
    [gap(measure, statistic, comparison), values::measure(study, contrast.a.measure), rest]
        .into_iter()
        .fold(head, joined)
}

fn sides([a, b]: [impl Into<Value>; 2]) -> Value {
    object! { "a": a.into(), "b": b.into() }
}

fn won(lead: Lead, better: Direction) -> Value {
    sides(if better == Direction::Higher { [lead.b, lead.a] } else { [lead.a, lead.b] })
}

pub fn like_for_like(study: &Study, better: Direction, measure: &Measure, comparison: &Comparison) -> Option<Value> {
    let found = comparison.like_for_like.as_ref()?;
    let plus_one =
        |it: Estimate| Estimate { value: it.value + 1.0, lo: it.lo.map(|lo| lo + 1.0), hi: it.hi.map(|hi| hi + 1.0) };
    Some(object! {
        "ratio": found.difference.relative.map(plus_one).map_or(object! { "value": Value::Null, "lo": Value::Null, "hi": Value::Null }, derived),
        "difference": derived(found.difference.estimate),
        "cells": found.won.of,
        "labels": each(&found.labels, |label| study.publishable(&study.label(*label).name).into()),
        "won": won(found.won, better),
        "failed": sides(found.failed),
        "verdict": values::verdict(measure, comparison.verdict),
    })
}

fn obstacle(comparison: &Comparison) -> Value {
    match comparison.obstacle {
        Some(Obstacle::Drift) => "drift".into(),
        Some(Obstacle::SittingGap) => "gap_between_sittings".into(),
        Some(Obstacle::FixedOrder) => "fixed_order".into(),
        Some(Obstacle::CasesDisagree) => "cases_disagree".into(),
        Some(Obstacle::RunsDisagree) => "runs_disagree".into(),
        None => values::lack(comparison.lack),
    }
}

fn measured(measured: Measured, modes: [&str; 2]) -> Value {
    let (how, seconds_apart) = match measured {
        Measured::Shuffled => ("shuffled", None),
        Measured::FixedOrder { .. } => ("fixed_order", None),
        Measured::Mixed => ("interleaved", None),
        Measured::Stretches { .. } => ("stretches", None),
        Measured::Sittings { later, .. } => ("sittings", later.map(|(_, seconds)| seconds)),
    };
    object! { "how": how, "later": measured.later().map(|side| side.of(modes)), "seconds_apart": seconds_apart }
}

fn unlike_work(study: &Study, measure: &Measure, statistic: Statistic, split: &Split) -> Value {
    object! {
        "labels": each(&split.labels, |label| study.publishable(&study.label(*label).name).into()),
        "cause": match split.cause {
            SplitCause::MixDiffers => "mix_differs",
            SplitCause::Reverses => "reverses",
        },
        "groups": each(&split.groups, |(group, comparison)| {
            let head = object! { "labels": values::labels(study, group), "n": sides(comparison.sizes) };
            joined(head, gap(measure, statistic, comparison))
        }),
    }
}
