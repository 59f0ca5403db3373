//! `summary.json`.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::cells::{cells, statistics};
use super::comparisons::comparisons;
use super::environments::environment;
use super::findings::finding;
use super::text::{SCHEMA_VERSION, at_depth, each, joined, object, with_lists};
use super::values;
use crate::analysis::{Evaluator, Scope, Spend, Statistic};
use crate::render::output::GENERATOR;
use crate::render::view::View;
use crate::study::{Class, Measure, MeasureId, ModeRecords, RunId, Study};
use crate::threads::in_shares;

/// Among more runs, only their environment compares the other measures.
const MOST_RUNS_IN_FULL: usize = 100;
const SPENT: [Measure; 3] = [Measure::INPUT_TOKENS, Measure::OUTPUT_TOKENS, Measure::COST];

/// What each run is asked for.
struct Asked {
    /// The main one first.
    measures: Vec<MeasureId>,
    /// The figures of `comparisons`, where scripts count on one entry for a pair and a `stat`.
    first: Vec<(MeasureId, Statistic)>,
    others: Vec<(MeasureId, Statistic)>,
    spent: [Option<MeasureId>; 3],
}

/// `claims` are already written. `more_of_run` gives the keys that another layer adds to a run.
pub fn summary(view: &View, claims: Vec<Value>, more_of_run: impl Fn(RunId) -> Value + Sync) -> String {
    let (evaluator, study, asked) = (view.evaluator, view.study, Asked::of(view.evaluator));
    let of_run = |id: RunId| at_depth(&joined(run(evaluator, id, &asked), more_of_run(id)), 2);
    let of_environment = |(name, runs): (_, Vec<RunId>)| environment(evaluator, name, &runs, &asked.measures);
    let (runs, environments): (Vec<String>, Vec<String>) = rayon::join(
        || in_shares(0..study.runs.len()).map(of_run).collect(),
        || study.environments().into_iter().map(of_environment).collect(),
    );
    let tail = object! {
        "runs": Value::Null,
        "environments": Value::Null,
        "findings": each(&view.caveats, |caveat| finding(study, caveat)),
        "claims": claims,
        "inputs": each(&study.inputs, |input| object! {
            "path": study.shown(input.path),
            "sha256": &*input.sha256,
            "format": input.format,
            "records": input.rows.len(),
        }),
    };
    with_lists(&joined(head(study, &asked), tail), 0, [("runs", runs), ("environments", environments)]) + "\n"
}

impl Asked {
    fn of(evaluator: &Evaluator) -> Self {
        let (study, main) = (evaluator.study, evaluator.study.main_measure());
        let mut measures = Vec::from_iter(study.measures().map(|(id, _)| id));
        measures.sort_by_key(|id| *id != main);
        let first = match evaluator.usual(main) {
            Statistic::Mean => vec![(main, Statistic::Mean)],
            _ => vec![(main, Statistic::P50), (main, Statistic::P95)],
        };
        let all = measures.iter().flat_map(|id| statistics(study, *id).iter().map(|statistic| (*id, *statistic)));
        // What adds up is compared by its mean alone.
        let is_telling =
            |(id, statistic): &(_, _)| *statistic == Statistic::Mean || evaluator.usual(*id) != Statistic::Mean;
        let others = all.filter(is_telling).filter(|figure| !first.contains(figure)).collect();
        let spent = SPENT.map(|spent| measures.iter().copied().find(|id| study.measure(*id).name == spent.name));
        Self { measures, first, others, spent }
    }
}

fn head(study: &Study, asked: &Asked) -> Value {
    let config = &study.config;
    object! {
        "schema_version": SCHEMA_VERSION,
        "generator": GENERATOR,
        "title": config.title.as_ref().map(|title| study.publishable(title)),
        "simulated": study.is_simulated(),
        "quantile": json!(config.quantile),
        "tolerance": json!(config.tolerance),
        "between_runs": config.between_runs,
        "config_sha256": config.sha256(),
        "filters": values::filters(study),
        "filtered_out": study.filtered_out,
        "pooled": each(&study.pooled, |label| study.publishable(&study.label(*label).name).into()),
        "measures": each(&asked.measures, |id| {
            let measure = study.measure(*id);
            let rest = object! { "title": study.publishable(measure.title_or_name()), "batch_mean": measure.is_batch_mean };
            joined(values::measure(study, *id), rest)
        }),
    }
}

fn run(evaluator: &Evaluator, id: RunId, asked: &Asked) -> Value {
    let (study, scope, pairs) = (evaluator.study, Scope::of(&[id]), evaluator.pairs(&[id]));
    let (run, is_in_full) = (&study.runs[id], study.runs.len() <= MOST_RUNS_IN_FULL);
    object! {
        "name": study.shown(run.name),
        "environment": values::environment(study, run.environment),
        "phase": run.phase.map(|phase| study.shown(phase)),
        "simulated": run.simulated,
        "records": run.records(),
        "cells": cells(evaluator, &scope, Class::ALL, &asked.measures),
        "comparisons": comparisons(evaluator, &scope, &pairs, &asked.first, true),
        "other_comparisons": is_in_full.then(|| comparisons(evaluator, &scope, &pairs, &asked.others, false)),
        "usage": usage(study, &run.modes, asked.spent),
    }
}

/// Empty where the run records none of it.
fn usage(study: &Study, modes: &[ModeRecords], spent: [Option<MeasureId>; 3]) -> Value {
    let of_mode = |records: &ModeRecords| spent.map(|id| Spend::of(study, records.rows(Class::Normal), id?));
    let spends: Vec<[Option<Spend>; 3]> = modes.iter().map(of_mode).collect();
    let has_any = spends.iter().flatten().any(Option::is_some);
    each(modes.iter().zip(&spends).filter(|_| has_any), |(records, spends)| {
        let mut written = object! { "mode": study.shown(records.mode) };
        for (measure, spend) in SPENT.iter().zip(spends) {
            written[&*measure.name] =
                spend.map(|it| object! { "records": it.records, "total": json!(it.total.normalize()) }).into();
        }
        written
    })
}
