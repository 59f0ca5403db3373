//! Findings about how modes were measured against each other.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::finding::{Affected, Fact, Finding, Succession};
use crate::analysis::comparison::{Comparison, Obstacle, SplitCause};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::figure::Scope;
use crate::analysis::schedule::Measured;
use crate::analysis::statistic::Statistic;
use crate::stats::MIN_RECORDS;
use crate::study::{Class, LabelId, MeasureId, Row, Run, RunId, Text};
use crate::threads::in_shares;

type Pair = ((Text, Text), Arc<Comparison>);

fn judge_pairs(evaluator: &Evaluator, runs: &[RunId], measure: MeasureId) -> Vec<Pair> {
    let (scope, statistic, pairs) = (Scope::of(runs), evaluator.usual(measure), evaluator.pairs(runs));
    let judge = |(a, b)| ((a, b), evaluator.comparison(&scope.contrast(a, b, measure, statistic)));
    in_shares(pairs).map(judge).collect()
}

pub(super) fn of_run(evaluator: &Evaluator, run: RunId, measure: MeasureId) -> Vec<(Fact, Affected)> {
    let judged = judge_pairs(evaluator, &[run], measure);
    let mut found = unlike_work(&judged);
    if evaluator.study.measure(measure).is_pace() {
        found.extend(
            [fixed_order(evaluator, run, &judged), autocorrelation(evaluator, run, measure)].into_iter().flatten(),
        );
    }
    found
}

/// What only the runs of an environment together can show.
pub(super) fn across_runs(evaluator: &Evaluator, runs: &[RunId], measure: MeasureId) -> Vec<Finding> {
    let mut judged = judge_pairs(evaluator, runs, measure);
    let gap = sitting_gap(&judged);
    judged.retain(|(_, it)| !it.runs[0].iter().any(|run| it.runs[1].binary_search(run).is_ok()));
    let placed = |(fact, affected)| Finding::across(evaluator.study, runs, fact, affected);
    gap.into_iter().chain(unlike_work(&judged)).map(placed).collect()
}

/// The settings that change with the mode, unless the modes' names say so. Each goes with the first run of every mode.
pub(super) fn unlike_settings(evaluator: &Evaluator, runs: &[RunId]) -> Vec<Finding> {
    let study = evaluator.study;
    let mut phases = foldhash::HashMap::default();
    let keeps_its_phase = |run: &RunId| {
        let Run { modes, phase, .. } = &study.runs[*run];
        modes.iter().all(|it| *phases.entry(it.mode).or_insert(*phase) == *phase)
    };
    let phase = Some(LabelId::PHASE).filter(|it| study.table.varies(*it) && runs.iter().all(keeps_its_phase));
    let labels = Vec::from_iter(study.confounders.iter().copied().chain(phase));
    // A diff sets no mode against another.
    if labels.is_empty() || study.runs.iter().any(|run| run.side > 0) {
        return Vec::new();
    }
    let mut firsts = IndexMap::<Text, (RunId, Row)>::new();
    for (run, records) in runs.iter().flat_map(|run| study.runs[*run].modes.iter().map(|it| (*run, it))) {
        if let Some(row) = records.rows(Class::All).first() {
            firsts.entry(records.mode).or_insert((run, *row));
        }
    }
    let mut found = Vec::new();
    for label in labels.iter().filter(|label| !study.pooled.contains(label)) {
        let mut by_value = IndexMap::<Text, Vec<Text>>::new();
        for (mode, (_, row)) in &firsts {
            if let Some(value) = study.table.label(*label, *row) {
                by_value.entry(value).or_default().push(*mode);
            }
        }
        // As `threads=8` does. The 8 of `int8` is another.
        let is_said = |(value, modes): (&Text, &Vec<Text>)| {
            let (value, name) = (study.raw(*value), &*study.label(*label).name);
            modes.iter().map(|it| study.raw(*it)).all(|it| it == value || (it.contains(value) && it.contains(name)))
        };
        if by_value.len() > 1 && !by_value.iter().all(is_said) {
            let fact = Fact::UnlikeSettings(*label, by_value.into_iter().collect());
            let runs = IndexSet::<RunId>::from_iter(firsts.values().map(|(run, _)| *run));
            found.extend(runs.into_iter().map(|run| Finding {
                run: Some(run),
                fact: fact.clone(),
                affected: Affected::default(),
            }));
        }
    }
    found
}

fn modes_of(pairs: &[(Text, Text)]) -> Affected {
    Affected::of_modes(pairs.iter().flat_map(|(a, b)| [*a, *b]))
}

fn unlike_work(judged: &[Pair]) -> Vec<(Fact, Affected)> {
    let mut alike = IndexMap::<(&[LabelId], SplitCause), Vec<(Text, Text)>>::new();
    for (pair, split) in judged.iter().filter_map(|(pair, it)| Some((pair, it.split.as_ref()?))) {
        alike.entry((&split.labels, split.cause)).or_default().push(*pair);
    }
    let finding = |((labels, cause), pairs): ((&[LabelId], SplitCause), Vec<_>)| {
        let affected = modes_of(&pairs);
        (Fact::UnlikeWork { pairs, labels: labels.to_vec(), cause }, affected)
    };
    alike.into_iter().map(finding).collect()
}

/// Only start times can show an order beyond doubt: a file may list its records in any.
fn fixed_order(evaluator: &Evaluator, run: RunId, judged: &[Pair]) -> Option<(Fact, Affected)> {
    let study = evaluator.study;
    let has_starts = |mode| study.records(run, mode).is_some_and(|it| study.table.have_starts(it.rows(Class::Normal)));
    let order = |((a, b), comparison): &Pair| {
        let size = comparison.sizes.into_iter().min().filter(|size| *size >= MIN_RECORDS)?;
        let (later, (straight_after, rounds)) = (
            comparison.measured.later()?,
            match comparison.measured {
                Measured::FixedOrder { in_rounds: true, straight_after, .. } => (straight_after, Some(size)),
                Measured::FixedOrder { .. } => return None,
                _ => (false, None),
            },
        );
        let [later, earlier] = [later, later.other()].map(|side| side.of([*a, *b]));
        (has_starts(later) && has_starts(earlier)).then_some(Succession { later, earlier, straight_after, rounds })
    };
    let orders: Vec<Succession> = judged.iter().filter_map(order).collect();
    let affected = Affected::of_modes(orders.iter().flat_map(|order| [order.later, order.earlier]));
    (!orders.is_empty()).then_some((Fact::FixedOrder(orders), affected))
}

fn sitting_gap(judged: &[Pair]) -> Option<(Fact, Affected)> {
    let is_hidden = |(_, it): &&Pair| it.obstacle == Some(Obstacle::SittingGap);
    let pairs: Vec<(Text, Text)> = judged.iter().filter(is_hidden).map(|(pair, _)| *pair).collect();
    let affected = modes_of(&pairs);
    (!pairs.is_empty()).then_some((Fact::SittingGap(pairs), affected))
}

fn autocorrelation(evaluator: &Evaluator, run: RunId, measure: MeasureId) -> Option<(Fact, Affected)> {
    let (scope, mut stretches) = (Scope::of(&[run]), Vec::new());
    for mode in evaluator.modes(&scope) {
        for (class, statistic) in
            [Class::Normal, Class::All].into_iter().flat_map(|it| [(it, Statistic::P50), (it, Statistic::P95)])
        {
            let mut figure = scope.figure(mode, measure, statistic);
            figure.of.class = class;
            stretches.extend(evaluator.figure(&figure).and_then(|it| it.stretch).map(|stretch| (mode, stretch)));
        }
    }
    let widest = stretches.iter().map(|(_, stretch)| *stretch).reduce(f64::max)?;
    Some((Fact::Autocorrelation { widest }, Affected::of_modes(stretches.into_iter().map(|(mode, _)| mode))))
}
