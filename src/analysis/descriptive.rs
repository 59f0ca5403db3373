//! The statistics that describe some records and estimate nothing, and so have no interval.

use std::cell::LazyCell;

use statrs::statistics::Statistics;

use super::figure::{Figure, FigureValue, Lack};
use super::sampler::Sampler;
use super::statistic::Statistic;
use crate::stats::{Aggregate, Estimate, Rule};

/// Over the records of all the runs. `None` where it has no value.
pub(super) fn evaluate(sampler: &Sampler, figure: &Figure) -> Option<FigureValue> {
    let sittings = sampler.sittings(figure);
    let whole = sampler.joined(figure, &Vec::from_iter(sittings.iter()));
    let (values, rule) = (&whole.values[..], sampler.study.config.quantile);
    let medians = LazyCell::new(|| {
        let (labels, median) = (sampler.cell_labels([&whole]), Aggregate::MEDIAN);
        sampler.with_cells([&whole], &labels, |[by_cell]| by_cell.by_case(median, rule)).unwrap_or_default()
    });
    let (value, n) = match figure.statistic {
        Statistic::Min => (Statistics::min(values), values.len()),
        Statistic::Max => (Statistics::max(values), values.len()),
        Statistic::Deviation => (values.std_dev(), values.len()),
        Statistic::Geomean | Statistic::SuiteTotal if lacks_a_cell(sampler, figure, medians.len()) => {
            (f64::INFINITY, medians.len())
        }
        Statistic::Geomean if medians.contains(&f64::NEG_INFINITY) => (f64::NEG_INFINITY, medians.len()),
        Statistic::Geomean => (medians.iter().geometric_mean(), medians.len()),
        Statistic::SuiteTotal => (medians.iter().sum(), medians.len()),
        _ => (values.iter().sum(), values.len()),
    };
    let are_fixtures = sittings.iter().all(|sitting| sampler.bar(figure, &sitting.sample) == Some(Lack::Fixtures));
    (!values.is_empty() && !value.is_nan()).then_some(FigureValue {
        estimate: Estimate::exactly(value),
        n: n as u64,
        k: None,
        runs: sittings.len(),
        failed_runs: 0,
        stretch: None,
        lack: are_fixtures.then_some(Lack::Fixtures),
    })
}

/// Whether a cell has no value because all its records failed. A sum without it would be a gain.
fn lacks_a_cell(sampler: &Sampler, figure: &Figure, measured: usize) -> bool {
    let none_failed = || sampler.counts(&figure.of).is_none_or(|it| it.full_answers == it.records);
    if !figure.of.is_headline() || none_failed() {
        return false;
    }
    let answers = Figure { statistic: Statistic::Answered, ..figure.clone() };
    let all = sampler.joined(&answers, &Vec::from_iter(sampler.sittings(&answers).iter()));
    let labels = sampler.cell_labels([&all]);
    let shares = sampler.with_cells([&all], &labels, |[by_cell]| by_cell.by_case(Aggregate::Share, Rule::default()));
    shares.is_some_and(|shares| shares.len() > measured && shares.contains(&0.0))
}
