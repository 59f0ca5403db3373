//! What the runs of one environment come to together: figures, verdicts, the ranking and the groups.

use rayon::prelude::*;
use serde_json::Value;

use super::cells::cells;
use super::comparisons::comparisons;
use super::evals::{evals, frontiers};
use super::text::{at_depth, each, joined, object, with_lists};
use super::values::{self, computed, derived};
use crate::analysis::{Evaluator, Scope};
use crate::study::{Class, Direction, MeasureId, RunId, Text};
use crate::threads::in_shares;

/// As an item of a list in `summary.json`. `measures` starts with the main one.
pub(super) fn environment(evaluator: &Evaluator, name: Option<Text>, runs: &[RunId], measures: &[MeasureId]) -> String {
    let (study, scope, pairs) = (evaluator.study, Scope::of(runs), evaluator.pairs(runs));
    let usual = Vec::from_iter(measures.iter().map(|measure| (*measure, evaluator.usual(*measure))));
    let labels = evaluator.grouping(runs);
    let groups = if labels.is_empty() { Vec::new() } else { evaluator.groups(&scope, &labels) };
    let group = |group: &Scope| {
        let modes = foldhash::HashSet::from_iter(evaluator.modes(group));
        let pairs = Vec::from_iter(pairs.iter().copied().filter(|(a, b)| modes.contains(a) && modes.contains(b)));
        object! {
            "labels": values::labels(study, &group.conditions),
            "cells": cells(evaluator, group, &[Class::Normal], measures),
            "comparisons": comparisons(evaluator, group, &pairs, &usual[..usual.len().min(1)], false),
        }
    };
    let is_ranked = |measure: &&MeasureId| study.measure(**measure).better != Direction::Unknown;
    let whole = object! {
        "name": values::environment(study, name),
        "runs": each(runs, |run| study.shown(study.runs[*run].name).into()),
        "cells": cells(evaluator, &scope, &[Class::Normal], measures),
        "comparisons": comparisons(evaluator, &scope, &pairs, &usual, false),
        "rankings": each(measures.iter().filter(is_ranked), |measure| ranking(evaluator, &scope, *measure)),
        "evals": evals(evaluator, &scope),
        "frontiers": frontiers(evaluator, &scope),
        "groups": Value::Null,
    };
    with_lists(&whole, 2, [("groups", in_shares(&groups).map(|it| at_depth(&group(it), 4)).collect())])
}

fn ranking(evaluator: &Evaluator, scope: &Scope, measure: MeasureId) -> Value {
    let (study, ranking) = (evaluator.study, evaluator.ranking(scope, measure));
    let places = each(&ranking.places, |place| {
        let against_best = place.against_best.as_ref();
        object! {
            "mode": study.shown(place.mode),
            "rank": place.rank,
            "figure": computed(place.figure.estimate),
            "relative": against_best.and_then(|it| it.relative()).map(derived),
            "verdict": against_best.map(|it| values::verdict(study.measure(measure), it.verdict)),
        }
    });
    let stat = ranking.statistic.to_string();
    joined(
        values::measure(study, measure),
        object! { "stat": stat, "confidence": ranking.level.confidence(), "places": places },
    )
}
