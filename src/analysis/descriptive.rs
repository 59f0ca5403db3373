//! The statistics that describe some records and estimate nothing, and so have no interval.

use statrs::statistics::Statistics;

use super::figure::{Evaluated, Figure, Lack};
use super::sampler::Sampler;
use super::statistic::Statistic;
use crate::stats::Estimate;

/// Over the records of all the runs. `None` where it has no value.
pub(super) fn evaluate(sampler: &Sampler, figure: &Figure) -> Option<Evaluated> {
    let samples = sampler.samples(figure);
    let values = Vec::from_iter(samples.iter().flat_map(|(_, sample)| sample.values.iter().copied()));
    let value = match figure.statistic {
        Statistic::Min => Statistics::min(&values),
        Statistic::Max => Statistics::max(&values),
        Statistic::Deviation => (&values).std_dev(),
        _ => values.iter().sum(),
    };
    let are_fixtures = samples.iter().all(|(_, sample)| sampler.bar(figure, sample) == Some(Lack::Fixtures));
    (!values.is_empty() && !value.is_nan()).then_some(Evaluated {
        estimate: Estimate::exactly(value),
        n: values.len() as u64,
        k: None,
        runs: samples.len(),
        stretch: None,
        lack: are_fixtures.then_some(Lack::Fixtures),
    })
}
