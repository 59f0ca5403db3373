//! Every figure that an article might hold, by its value.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::chance::Digits;
use crate::analysis::{Evaluator, Scope, Statistic};
use crate::claims::syntax::{Expression, FigurePart};
use crate::claims::term::{Recipe, Term, in_run};
use crate::claims::unit::{Dimension, WrittenUnit};
use crate::claims::variants::variants;
use crate::stats::{MIN_CASES, Percentile};
use crate::study::{Class, Condition, LabelId, RunId, Study, Text, Unit};

const MOST_MEASURES: usize = 24;
/// The latest runs, which are looked in one by one, beside those that the article names.
const MOST_RUNS: usize = 32;
/// Groups are added, label by label, up to this many slices and this much work.
const MOST_SLICES: usize = 256;
const MOST_VALUES_READ: usize = 400_000_000;

/// One way to get a number from some records.
#[derive(Debug, Clone, Copy)]
pub struct Probe {
    pub recipe: Recipe,
    pub part: Option<FigurePart>,
    pub dimension: Dimension,
}

/// The records that the words name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Named {
    pub mode: Text,
    pub conditions: Vec<Condition>,
}

/// A probe, with the unit that the number is taken to be in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Way {
    pub probe: usize,
    pub unit: WrittenUnit,
}

/// The figures of some named records, in every slice.
pub struct Sheet {
    /// Slice after slice. NaN where there is none.
    values: Vec<f64>,
    /// The places of the finite ones, by size.
    sorted: Vec<usize>,
    /// How many slices hold any of the records: of the ungrouped ones, and of all.
    pub choices: [usize; 2],
}

pub struct Catalogue<'e> {
    pub evaluator: &'e Evaluator<'e>,
    pub study: &'e Study,
    /// The plainest first.
    pub probes: Vec<Probe>,
    /// What only the numbers can tell: an environment or a run, and perhaps a group. The widest first.
    pub slices: Vec<Vec<Condition>>,
    /// So many slices come before the first that is of a group.
    pub ungrouped: usize,
    sheets: RefCell<foldhash::HashMap<Named, Rc<Sheet>>>,
}

fn probes(study: &Study, named: &IndexSet<Percentile>) -> Vec<Probe> {
    let tails = ["p95", "p99", "p90"].iter().filter_map(|name| name.parse().ok()).chain(named.iter().copied());
    let central = [Statistic::P50, Statistic::Mean].into_iter();
    // The p99 of a few records is their maximum, and a heading that meant p99 would say so.
    let extents = [Statistic::Min, Statistic::Max, Statistic::Deviation, Statistic::Total];
    let statistics: IndexSet<Statistic> = central.chain(extents).chain(tails.map(Statistic::Percentile)).collect();
    let mut measures = Vec::from_iter(study.measures());
    measures.sort_by_key(|(id, _)| *id != study.main_measure());
    let [success, answered, agreement, throughput] =
        [Statistic::Success, Statistic::Answered, Statistic::Agreement, Statistic::Throughput];
    let rates = [success, Statistic::Failed, answered, agreement].map(|statistic| Recipe::plain(study, statistic));
    let mut wanted = Vec::from(rates.map(|rate| (rate, None)));
    wanted.push((Recipe::plain(study, throughput), None));
    wanted.extend([success, agreement].map(|statistic| (Recipe::plain(study, statistic), Some(FigurePart::N))));
    wanted.extend(rates.map(|rate| (rate, Some(FigurePart::K))));
    for (measure, about) in measures.into_iter().take(MOST_MEASURES) {
        let suits_flags = |statistic| matches!(statistic, Statistic::Mean | Statistic::Total);
        let suitable = statistics.iter().filter(|statistic| about.unit != Unit::Flag || suits_flags(**statistic));
        wanted.extend(suitable.map(|statistic| (Recipe { measure, ..Recipe::plain(study, *statistic) }, None)));
    }
    let in_each_variant = |(recipe, part): (Recipe, Option<FigurePart>)| {
        let dimension = part.map_or(recipe.dimension(study), |_| Dimension::Count);
        variants(study, recipe).into_iter().map(move |recipe| Probe { recipe, part, dimension })
    };
    wanted.into_iter().flat_map(in_each_variant).collect()
}

impl<'e> Catalogue<'e> {
    /// It also holds the percentiles and the runs that the article names.
    pub fn new(evaluator: &'e Evaluator<'e>, percentiles: &IndexSet<Percentile>, named_runs: &IndexSet<RunId>) -> Self {
        let (study, environments) = (evaluator.study, evaluator.study.environments());
        let probes = probes(study, percentiles);
        let of_environment = |(name, runs): &(Option<Text>, Vec<RunId>)| {
            let condition = Condition::is(LabelId::ENVIRONMENT, name.map(|name| study.raw(name)));
            (Vec::from_iter((environments.len() > 1).then_some(condition)), runs.clone())
        };
        let latest = study.runs.len().saturating_sub(MOST_RUNS)..study.runs.len();
        let runs: IndexSet<RunId> =
            latest.chain(named_runs.iter().copied().take(MOST_RUNS)).filter(|_| study.runs.len() > 1).collect();
        let of_run = |run: RunId| (vec![in_run(study, run)], vec![run]);
        let wholes = Vec::from_iter(environments.iter().map(of_environment).chain(runs.into_iter().map(of_run)));
        let mut slices: Vec<Vec<Condition>> = wholes.iter().map(|(conditions, _)| conditions.clone()).collect();

        let work = evaluator.labels_of_work();
        let mut groupings: IndexSet<Vec<LabelId>> = work.iter().map(|label| vec![*label]).collect();
        groupings.extend([evaluator.grouping(&wholes[0].1).to_vec(), work.to_vec(), vec![LabelId::CASE]]);
        let passes = MOST_VALUES_READ / (probes.len() * study.rows().count()).max(1);
        groupings.retain(|labels| !labels.is_empty() && labels.iter().all(|label| study.table.varies(*label)));
        for labels in groupings.iter().take(passes) {
            // A figure for each of many cases would match anything.
            let most =
                if labels[..] == [LabelId::CASE] && !work.contains(&LabelId::CASE) { MIN_CASES } else { MOST_SLICES };
            for (conditions, runs) in &wholes {
                let groups = evaluator.groups(&Scope::of(runs), labels);
                if groups.len() <= most && slices.len() + groups.len() <= MOST_SLICES {
                    let nameable = groups.iter().filter(|group| group.conditions.iter().all(|it| it.value.is_some()));
                    slices.extend(nameable.map(|group| [&conditions[..], &group.conditions].concat()));
                }
            }
        }
        Self { evaluator, study, probes, slices, ungrouped: wholes.len(), sheets: RefCell::default() }
    }

    pub fn sheet(&self, named: &Named) -> Rc<Sheet> {
        if let Some(sheet) = self.sheets.borrow().get(named) {
            return sheet.clone();
        }
        let (evaluator, probes) = (self.evaluator, &self.probes);
        let of_slice = |slice: &Vec<Condition>| {
            let mut term = Term::new(probes[0].recipe, named.mode, [&slice[..], &named.conditions].concat());
            let is_fixed_twice = slice.iter().any(|ours| named.conditions.iter().any(|it| it.label == ours.label));
            let runs = if is_fixed_twice { Vec::new() } else { term.runs(evaluator.study) };
            term.recipe.class = Class::All;
            let has_records = evaluator.counts(&term.figure(&runs).of).is_some();
            let value = |probe: &Probe| {
                let term = has_records.then(|| Term { recipe: probe.recipe, ..term.clone() });
                term.and_then(|term| value(evaluator, &term, probe.part, &runs)).unwrap_or(f64::NAN)
            };
            (has_records, probes.par_iter().with_min_len(probes.len() / 16 + 1).map(value).collect())
        };
        let (held, values): (Vec<bool>, Vec<Vec<f64>>) = self.slices.iter().map(of_slice).unzip();
        let values = values.concat();
        let mut sorted = Vec::from_iter((0..values.len()).filter(|place| values[*place].is_finite()));
        sorted.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
        let choices = [&held[..self.ungrouped], &held].map(|held| held.iter().filter(|it| **it).count());
        let sheet = Rc::new(Sheet { values, sorted, choices });
        self.sheets.borrow_mut().insert(named.clone(), sheet.clone());
        sheet
    }

    pub fn value(&self, sheet: &Sheet, slice: usize, probe: usize) -> Option<f64> {
        Some(sheet.values[slice * self.probes.len() + probe]).filter(|value| !value.is_nan())
    }

    /// Each slice and way whose figure would be written between these two numbers, with its value.
    pub fn between(&self, sheet: &Sheet, digits: &Digits, [lo, hi]: [f64; 2]) -> Vec<(usize, Way, f64)> {
        let mut found = Vec::new();
        for (unit, size, dimensions) in digits.readings() {
            let below = |bound: f64| sheet.sorted.partition_point(|place| sheet.values[*place] < bound);
            for place in sheet.sorted[below(lo * size)..].iter().take_while(|place| sheet.values[**place] <= hi * size)
            {
                let (slice, probe) = (place / self.probes.len(), place % self.probes.len());
                if dimensions.contains(&self.probes[probe].dimension) {
                    found.push((slice, Way { probe, unit: *unit }, sheet.values[*place]));
                }
            }
        }
        found
    }

    pub fn expression(&self, named: &Named, slice: usize, probe: usize) -> Expression {
        let Probe { recipe, part, .. } = self.probes[probe];
        let mut term = Term::new(recipe, named.mode, [&self.slices[slice][..], &named.conditions].concat());
        term.conditions.sort_by_key(|condition| condition.label);
        let mut expression = Expression { part, ..Expression::of(term) };
        expression.term.joins_runs = expression.is_of_each_run() && expression.term.runs(self.study).len() > 1;
        expression
    }

    /// The slice of one whole run.
    pub fn slice_of(&self, run: RunId) -> Option<usize> {
        let condition = in_run(self.study, run);
        self.slices[..self.ungrouped].iter().position(|slice| slice.contains(&condition))
    }
}

fn value(evaluator: &Evaluator, term: &Term, part: Option<FigurePart>, runs: &[RunId]) -> Option<f64> {
    let figure = term.figure(runs);
    if figure.statistic.is_of_measure() || figure.statistic == Statistic::Throughput {
        return term.point(evaluator, runs);
    }
    let counts = evaluator.counts(&figure.of)?;
    let (k, n) = match (term.recipe.statistic, figure.statistic) {
        (_, Statistic::Agreement) => counts.agreement.map(|it| (it.agreed, it.compared))?,
        _ if counts.assumes_answers && part != Some(FigurePart::N) => return None,
        (Statistic::Failed, _) => (counts.records - counts.success.k, counts.records),
        (_, Statistic::Success) => (counts.success.k, counts.records),
        _ => (counts.answered.k, counts.records),
    };
    Some(match part {
        Some(FigurePart::N) => n as f64,
        Some(_) => k as f64,
        None => k as f64 / n as f64,
    })
}
