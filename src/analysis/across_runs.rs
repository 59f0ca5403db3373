//! The one rule that joins runs. Their records are never pooled into a percentile.
//!
//! From three runs a side, each gives one figure, and their spread gives the interval. Fewer must all agree.
//! A winner that every run names by itself always stands.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::comparison::{Comparison, LeftOut};
use super::direct::{self, Matched, conclude};
use super::figure::{Contrast, Lack};
use super::sample::Sample;
use super::sampler::Sampler;
use super::schedule::Measured;
use super::single::{are_units, holding, is_central, set_small_aside, spanning};
use crate::stats::{
    self, Aggregate, Cases, Difference, Estimate, Lead, MIN_CASES, MIN_RECORDS, Method, Obstacle, Schedule, Series,
    Verdict,
};
use crate::study::RunId;

/// A comparison, and the runs that it rests on.
#[derive(Clone)]
pub(super) struct Joined {
    pub comparison: Comparison,
    pub used: [Vec<RunId>; 2],
}

type Sampled = (RunId, Arc<Sample>);

pub(super) fn compare(sampler: &Sampler, contrast: &Contrast) -> Joined {
    let [a, mut b] = contrast.sides().map(|figure| IndexMap::<RunId, _>::from_iter(sampler.samples(figure)));
    if a.keys().any(|run| b.contains_key(run)) {
        let shared = a.into_iter().filter_map(|(run, a)| Some((run, [a, b.swap_remove(&run)?])));
        return within_runs(sampler, contrast, shared.collect());
    }
    between_runs(sampler, contrast, [a, b].map(Vec::from_iter))
}

fn aggregate(sampler: &Sampler, contrast: &Contrast) -> Aggregate {
    contrast.a.statistic.aggregate(sampler.study.measure(contrast.a.measure))
}

/// Keeps the runs that nothing bars from a verdict, if there are any.
fn drop_barred<Run>(runs: &mut Vec<Run>, is_barred: impl Fn(&Run) -> bool) {
    if !runs.iter().all(&is_barred) {
        runs.retain(|run| !is_barred(run));
    }
}

/// Each run holds both sides.
fn within_runs(sampler: &Sampler, contrast: &Contrast, runs: Vec<(RunId, [Arc<Sample>; 2])>) -> Joined {
    let matched = runs.iter().map(|(run, samples)| (*run, Matched::of(sampler, contrast, samples.each_ref(), true)));
    let (mut runs, aggregate) = (Vec::from_iter(matched), aggregate(sampler, contrast));
    if let [(run, only)] = &runs[..] {
        return Joined { comparison: only.compared(sampler, contrast), used: [vec![*run], vec![*run]] };
    }
    let size = |(_, it): &(RunId, Matched)| it.described.sizes[0].min(it.described.sizes[1]);
    drop_barred(&mut runs, |(_, it)| it.described.lack.is_some());
    set_small_aside(&mut runs, size, aggregate);
    let total = added_up(runs.iter().map(|(_, it)| &it.described));
    let singles = runs.iter().map(|(_, it)| it.compared(sampler, contrast));
    let comparison = if are_units(runs.iter().map(size), aggregate) {
        let samples = [0, 1].map(|side| Vec::from_iter(runs.iter().map(|(_, it)| &it.samples[side])));
        // Runs that only share a number, as forks do, have nothing in common that pairing could cancel.
        let paired = !matches!(total.measured, Measured::Sittings { .. }) && overlap(sampler, &samples);
        unless_unanimous(by_spread(sampler, contrast, total, samples, paired), singles)
    } else {
        by_agreement(total, &Vec::from_iter(singles), aggregate)
    };
    let used: Vec<RunId> = runs.iter().map(|(run, ..)| *run).collect();
    Joined { comparison, used: [used.clone(), used] }
}

/// False where all the runs of one side began before any of the other.
fn overlap(sampler: &Sampler, sides: &[Vec<&Arc<Sample>>; 2]) -> bool {
    let [a, b] = sides.each_ref().map(|runs| {
        let firsts = runs.iter().filter_map(|sample| sample.rows.first());
        let moments = firsts.map(|row| (sampler.study.table.started_ns(*row), *row));
        (moments.clone().min(), moments.max())
    });
    a.0 < b.1 && b.0 < a.1
}

/// No run holds both sides.
fn between_runs(sampler: &Sampler, contrast: &Contrast, mut sides: [Vec<Sampled>; 2]) -> Joined {
    let (aggregate, size) = (aggregate(sampler, contrast), |(_, sample): &Sampled| sample.rows.len());
    for (runs, figure) in sides.iter_mut().zip(contrast.sides()) {
        drop_barred(runs, |(_, sample)| sampler.bar(figure, sample).is_some());
        set_small_aside(runs, size, aggregate);
    }
    let table = &sampler.study.table;
    let used = sides.each_ref().map(|runs| Vec::from_iter(runs.iter().map(|(run, _)| *run)));
    let whole = sides.each_ref().map(|runs| Sample::joined(table, runs.iter().map(|(_, sample)| sample)));
    let described = Matched::of(sampler, contrast, whole.each_ref(), false).described;
    let total = Comparison { runs: used.each_ref().map(Vec::len), ..described };
    let lacking = total.left_out.each_ref().map(|side| foldhash::HashSet::from_iter(side.cases.iter().copied()));
    let on_shared_cases = [0, 1].map(|side| {
        let is_shared = |row| table.case(row).is_none_or(|case| !lacking[side].contains(&case));
        let kept = sides[side].iter().map(|(_, sample)| sample.keeping(table, is_shared));
        Vec::from_iter(kept.filter(|sample| !sample.rows.is_empty()))
    });
    let [a, b] = &on_shared_cases;
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| [a, b]));
    let singles = pairs.map(|samples| direct::compare(sampler, contrast, samples, false));
    // Many runs a side need no help from single pairs, and there would be too many of those.
    let has_few = a.len().min(b.len()) < MIN_RECORDS;
    let comparison = if [a, b].iter().all(|runs| are_units(runs.iter().map(|it| it.rows.len()), aggregate)) {
        unless_unanimous(
            by_spread(sampler, contrast, total, [a, b].map(Vec::from_iter), false),
            singles.take_while(|_| has_few),
        )
    } else {
        by_agreement(total, &Vec::from_iter(singles.take(if has_few { usize::MAX } else { 1 })), aggregate)
    };
    Joined { comparison, used }
}

/// The counts of several runs' comparisons together. There is at least one.
fn added_up<'c>(mut singles: impl Iterator<Item = &'c Comparison>) -> Comparison {
    let mut total = singles.next().expect("a run holds both sides").clone();
    for single in singles {
        total.measured = total.measured.with(single.measured);
        total.assumes_answers |= single.assumes_answers;
        for side in 0..2 {
            total.sizes[side] += single.sizes[side];
            total.failed[side] += single.failed[side];
            total.runs[side] += 1;
            total.left_out[side].records += single.left_out[side].records;
            total.left_out[side].cases.extend(&single.left_out[side].cases);
        }
    }
    for LeftOut { cases, .. } in &mut total.left_out {
        *cases = IndexSet::<_>::from_iter(cases.drain(..)).into_iter().collect();
    }
    total
}

/// The interval spans those of the single comparisons, so there is a winner only if all name it.
fn by_agreement(mut total: Comparison, singles: &[Comparison], aggregate: Aggregate) -> Comparison {
    let differences: Vec<Difference> = singles.iter().filter_map(|single| single.difference).collect();
    let span = |part: fn(&Difference) -> Estimate| spanning(differences.iter().map(part));
    total.lack = total.lack.filter(|lack| !matches!(lack, Lack::Records(_) | Lack::NoAnswers));
    total.difference = differences.first().copied();
    if differences.len() > 1 {
        let relatives: Option<Vec<Estimate>> = differences.iter().map(|it| it.relative).collect();
        total.revise(|difference| {
            (difference.a, difference.b) = (span(|it| it.a), span(|it| it.b));
            difference.estimate = span(|it| it.estimate);
            difference.relative = relatives.map(|relatives| spanning(relatives.into_iter()));
            difference.pairs = (differences.iter().map(|it| it.pairs))
                .reduce(|x, y| x.zip(y).map(|(x, y)| Lead { of: x.of + y.of, a: x.a + y.a, b: x.b + y.b }))
                .flatten();
            difference.obstacle = differences.iter().find_map(|it| it.obstacle);
            difference.stretch = differences.iter().filter_map(|it| it.stretch).reduce(f64::max);
        });
    }
    conclude(&mut total, aggregate);
    total
}

/// A few runs give a wide interval, and a third that agrees must not take away what two would settle.
fn unless_unanimous(mut joined: Comparison, singles: impl Iterator<Item = Comparison>) -> Comparison {
    let is_open = joined.verdict == Verdict::Inconclusive && joined.lack.is_none();
    let Some(Difference { estimate, .. }) = joined.difference.filter(|_| is_open) else { return joined };
    let leader = if estimate.value < 0.0 { Verdict::Lower } else { Verdict::Higher };
    let agreeing: Option<Vec<Difference>> = singles.map(|it| it.difference.filter(|_| it.verdict == leader)).collect();
    if let Some(agreeing) = agreeing.filter(|agreeing| !agreeing.is_empty()) {
        joined.revise(|difference| {
            difference.estimate =
                agreeing.iter().map(|it| it.estimate).fold(Estimate::exactly(estimate.value), holding);
            let relatives = agreeing.iter().filter_map(|it| it.relative);
            difference.relative = difference.relative.map(|it| relatives.fold(Estimate::exactly(it.value), holding));
            difference.obstacle = None;
        });
    }
    joined
}

fn by_spread(
    sampler: &Sampler,
    contrast: &Contrast,
    mut total: Comparison,
    samples: [Vec<&Arc<Sample>>; 2],
    paired: bool,
) -> Comparison {
    let method = sampler.method(&contrast.a, contrast.level, samples.iter().flatten().copied());
    let figure = |sample: &&Arc<Sample>| sample.values.point(method.aggregate, method.rule);
    let [a, b] = samples.each_ref().map(|runs| Vec::from_iter(runs.iter().filter_map(figure)));
    total.difference = stats::compare_runs(&a, &b, paired, method);
    conclude(&mut total, method.aggregate);
    if total.lack.is_some() {
        return total;
    }
    // Runs repeat the same cases, and a few runs may happen to agree. Neither makes up for too few cases or counts.
    let second_opinion = if method.aggregate == Aggregate::Share {
        let whole = samples.each_ref().map(|runs| Sample::joined(&sampler.study.table, runs.iter().copied()));
        direct::compare(sampler, contrast, whole.each_ref(), false).difference
    } else {
        by_cases(&samples, method)
    };
    if let Some(second) = second_opinion {
        total.revise(|difference| heed(difference, second, method.aggregate));
    }
    total
}

/// The comparison of each case's figure, averaged over the runs.
fn by_cases(samples: &[Vec<&Arc<Sample>>; 2], method: Method) -> Option<Difference> {
    let aggregate = if is_central(method.aggregate) { method.aggregate } else { return None };
    let mut figures = IndexMap::<u32, [Vec<f64>; 2], foldhash::fast::FixedState>::default();
    for (side, sample) in samples.iter().enumerate().flat_map(|(side, runs)| runs.iter().map(move |it| (side, it))) {
        let by_case = sample.values.by_case(aggregate, method.rule)?;
        for (case, _, figure) in sample.values.cases()?.listed(&by_case) {
            figures.entry(case).or_default()[side].push(figure);
        }
    }
    figures.retain(|_, sides| sides.iter().all(|runs| !runs.is_empty()));
    let cases = Arc::new(Cases::new(figures.keys().copied().collect()));
    let over_runs = |runs: &[f64]| {
        // One failed repeat must not make its case infinitely slow.
        let has_failure = runs.iter().any(|figure| figure.is_infinite());
        stats::point(runs, if has_failure { aggregate } else { Aggregate::Mean }, method.rule)
    };
    let [a, b] = [0, 1].map(|side| Vec::from_iter(figures.values().filter_map(|sides| over_runs(&sides[side]))));
    let series = |values| Series::new(values, Some(Arc::clone(&cases)));
    stats::compare(&series(a), &series(b), Schedule::Mixed, method)
}

/// Widens the interval until it claims no more than the second opinion does.
fn heed(difference: &mut Difference, second: Difference, aggregate: Aggregate) {
    let leader = difference.verdict;
    difference.cases = second.cases;
    let few_cases = second.cases.filter(|cases| cases.of < MIN_CASES && aggregate != Aggregate::Share);
    let (estimate, relative) = match few_cases {
        Some(cases) if leader == Verdict::Lower && cases.a < cases.of => {
            (Estimate::exactly(0.0), Some(Estimate::exactly(0.0)))
        }
        Some(cases) if leader == Verdict::Higher && cases.b < cases.of => {
            (Estimate::exactly(0.0), Some(Estimate::exactly(0.0)))
        }
        Some(_) => return,
        None => (second.estimate, second.relative),
    };
    difference.estimate = holding(difference.estimate, estimate);
    difference.relative = difference.relative.zip(relative).map(|(ours, theirs)| holding(ours, theirs));
    let was_settled = matches!(leader, Verdict::Lower | Verdict::Higher);
    if was_settled && second.cases.is_some() && (few_cases.is_some() || second.verdict != leader) {
        difference.obstacle = Some(Obstacle::CasesDisagree);
    }
}
