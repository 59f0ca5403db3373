//! The value of one figure, in one run or across several.

use std::sync::Arc;

use super::descriptive;
use super::figure::{Evaluated, Figure, Lack};
use super::sample::Sample;
use super::sampler::Sampler;
use super::statistic::Statistic;
use crate::stats::{self, Aggregate, Estimate, Level, MIN_RECORDS, MIN_RUNS, Method, Rule};

/// The fewest records from which a run's median or mean stands for that run.
const MIN_IN_RUN: usize = 3;

pub(super) fn is_central(aggregate: Aggregate) -> bool {
    aggregate.is_central() || aggregate == Aggregate::Share
}

/// Takes out the runs that are too small to stand beside the others, such as a smoke test. Their results play no part.
pub(super) fn set_small_aside<Run>(
    runs: &mut Vec<Run>,
    size: impl Fn(&Run) -> usize,
    aggregate: Aggregate,
) -> Vec<Run> {
    let (needed, largest) = (aggregate.fewest_records(), runs.iter().map(&size).max().unwrap_or(0));
    let mut aside: Vec<Run> = runs.extract_if(.., |run| size(run) < needed && size(run) * 2 < largest).collect();
    if largest >= needed && !are_units(runs.iter().map(&size), aggregate) {
        aside.extend(runs.extract_if(.., |run| size(run) < needed));
    }
    aside
}

/// Whether runs of these sizes can each give one figure, whose spread gives the interval.
pub(super) fn are_units(sizes: impl ExactSizeIterator<Item = usize>, aggregate: Aggregate) -> bool {
    let runs = sizes.len();
    let needed = match is_central(aggregate) {
        true if runs >= MIN_RECORDS => 1,
        true => MIN_IN_RUN,
        false => aggregate.fewest_records(),
    };
    runs >= MIN_RUNS && sizes.into_iter().all(|size| size >= needed)
}

/// The mean of the values, within an interval that holds all of theirs.
pub(super) fn spanning(estimates: impl Iterator<Item = Estimate> + Clone) -> Estimate {
    let mean = estimates.clone().map(|it| it.value).sum::<f64>() / estimates.clone().count() as f64;
    // Infinities of both signs have no mean.
    let value = if mean.is_nan() { 0.0 } else { mean };
    estimates.fold(Estimate::exactly(value), holding)
}

/// `estimate`, with its interval grown to hold that of `other`.
pub(super) fn holding(estimate: Estimate, other: Estimate) -> Estimate {
    let end = |ours: Option<f64>, theirs: Option<f64>, outer: fn(f64, f64) -> f64| Some(outer(ours?, theirs?));
    Estimate { lo: end(estimate.lo, other.lo, f64::min), hi: end(estimate.hi, other.hi, f64::max), ..estimate }
}

/// The samples that the figure rests on. Fixtures are never joined with live runs.
fn usable_samples(sampler: &Sampler, figure: &Figure) -> Vec<Arc<Sample>> {
    let mut samples: Vec<Arc<Sample>> = sampler.samples(figure).into_iter().map(|(_, sample)| sample).collect();
    let aggregate = figure.statistic.aggregate(sampler.study.measure(figure.measure));
    if samples.len() > 1 && aggregate != Aggregate::Share {
        let is_live = |sample: &Arc<Sample>| sampler.bar(figure, sample) != Some(Lack::Fixtures);
        if samples.iter().any(is_live) {
            samples.retain(is_live);
        }
        set_small_aside(&mut samples, |sample| sample.rows.len(), aggregate);
    }
    samples
}

pub(super) fn evaluate(sampler: &Sampler, figure: &Figure) -> Option<Evaluated> {
    if figure.statistic.is_descriptive() {
        return descriptive::evaluate(sampler, figure);
    }
    let samples = usable_samples(sampler, figure);
    let method = sampler.method(figure, Level::STANDARD, &samples);
    let singles: Vec<_> = samples.iter().filter_map(|sample| stats::estimate(&sample.values, method)).collect();
    let mut estimate = match &singles[..] {
        [] => return None,
        [only] => only.estimate,
        _ => across(Vec::from_iter(singles.iter().map(|it| it.estimate)), &samples, method),
    };
    let mut n = samples.iter().map(|sample| sample.rows.len() as u64).sum();
    let ones = || samples.iter().flat_map(|sample| sample.values.iter()).sum::<f64>() as u64;
    let mut k = (method.aggregate == Aggregate::Share).then(ones);
    if k.is_some() && samples.len() > 1 {
        // Counts add up. Runs that all score 100% have no spread, and still prove no more than their count does.
        let whole = Sample::joined(&sampler.study.table, &samples);
        estimate = holding(stats::estimate(&whole.values, method)?.estimate, estimate);
    }
    if figure.statistic == Statistic::Agreement {
        let agreement = sampler.counts(&figure.of)?.agreement?;
        (estimate.value, k, n) = (agreement.share()?, Some(agreement.agreed), agreement.compared);
    }
    let mean_of_failures = method.aggregate == Aggregate::Mean && estimate.value.is_infinite();
    let lack = samples.iter().find_map(|sample| sampler.bar(figure, sample));
    Some(Evaluated {
        estimate,
        n,
        k,
        runs: samples.len(),
        stretch: singles.iter().filter_map(|it| it.stretch).reduce(f64::max),
        lack: lack.or(mean_of_failures.then_some(Lack::MeanOfFailures)),
    })
}

fn across(singles: Vec<Estimate>, samples: &[Arc<Sample>], method: Method) -> Estimate {
    let figures: Vec<f64> = singles.iter().map(|single| single.value).collect();
    let spanned = spanning(singles.into_iter());
    match stats::estimate_runs(&figures, method) {
        Some(joined) if are_units(samples.iter().map(|it| it.rows.len()), method.aggregate) => joined,
        Some(joined) => Estimate { value: joined.value, ..spanned },
        None => spanned,
    }
}

/// The value that [`evaluate`] gives under this rule, without the work of an interval.
pub(super) fn point(sampler: &Sampler, figure: &Figure, rule: Rule) -> Option<f64> {
    if figure.statistic.is_descriptive() {
        return Some(descriptive::evaluate(sampler, figure)?.estimate.value);
    }
    if figure.statistic == Statistic::Agreement {
        return sampler.counts(&figure.of)?.agreement?.share();
    }
    let samples = usable_samples(sampler, figure);
    let method = Method { rule, ..sampler.method(figure, Level::STANDARD, []) };
    if method.aggregate == Aggregate::Share {
        let values = Vec::from_iter(samples.iter().map(|sample| &sample.values[..])).concat();
        return stats::point(&values, method.aggregate, rule);
    }
    let figures: Vec<f64> = samples.iter().filter_map(|it| it.values.point(method.aggregate, rule)).collect();
    stats::estimate_runs(&figures, method).map(|it| it.value).or_else(|| stats::point(&figures, Aggregate::Mean, rule))
}
