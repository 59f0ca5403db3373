//! Percentiles of one sample, with their intervals.

use super::estimate::minus;
use super::order::Order;
use super::{Estimate, Percentile, Ranks, Rule, serial};

/// A percentile of some times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantile {
    /// Its value and interval.
    pub estimate: Estimate,
    /// The factor by which serial dependence widened the interval, if it did.
    pub stretch: Option<f64>,
}

/// The given percentiles of `times`, or `None` if there are no times.
///
/// `times` are in time order and non-negative, with infinity for no full answer.
pub fn quantiles<const N: usize>(times: &[f64], percentiles: [Percentile; N], rule: Rule) -> Option<[Quantile; N]> {
    let mut sample = Sample::new(times)?;
    Some(percentiles.map(|percentile| sample.quantile(percentile, Ranks::new(percentile, times.len()), rule)))
}

/// The nearest-rank values alone, without intervals. `times` must not be empty.
pub fn nearest_ranks<const N: usize>(times: &[f64], percentiles: [Percentile; N]) -> [f64; N] {
    let mut order = Order::new(times);
    percentiles.map(|percentile| order.at(percentile.rank(times.len())))
}

/// One or more times, to be read both in time order and by rank.
pub(super) struct Sample<'a> {
    pub times: &'a [f64],
    pub order: Order,
}

impl<'a> Sample<'a> {
    pub fn new(times: &'a [f64]) -> Option<Self> {
        (!times.is_empty()).then(|| Self { times, order: Order::new(times) })
    }

    /// The percentile, whose interval would be `ranks` if the times were independent.
    pub fn quantile(&mut self, percentile: Percentile, ranks: Ranks, rule: Rule) -> Quantile {
        let n = self.times.len();
        let mut estimate = self.between(ranks, percentile);
        let stretch = serial::stretch(self.times, estimate.value);
        if let Some(factor) = stretch {
            estimate = self.between(ranks.stretched(percentile.rank(n), factor, n), percentile);
        }
        if rule == Rule::Linear {
            estimate.value = self.interpolated(percentile);
        }
        Quantile { estimate, stretch }
    }

    /// The nearest-rank value, with the interval that `ranks` bound.
    pub fn between(&mut self, ranks: Ranks, percentile: Percentile) -> Estimate {
        // With the ends settled first, the value is a search among the few records between them.
        let lo = ranks.lo.map(|rank| self.order.at(rank));
        let hi = ranks.hi.map(|rank| self.order.at(rank));
        let value = self.order.at(percentile.rank(self.times.len()));
        Estimate { value, lo, hi }
    }

    fn interpolated(&mut self, percentile: Percentile) -> f64 {
        let (rank, onward) = percentile.linear_rank(self.times.len());
        let below = self.order.at(rank);
        if onward == 0.0 {
            return below;
        }
        below + onward * minus(self.order.at(rank + 1), below)
    }
}
