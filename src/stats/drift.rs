//! How far a side differs from itself over its stretch.

use super::estimate::Interval;
use super::gap::Scale;
use super::method::Aggregate;
use super::moments::variance;
use super::order::Order;
use super::percentile::{Percentile, Rule};
use super::side::{Side, point};

const BATCHES: usize = 5;

/// Where the figure of `side` might have been, had it been measured in the stretch of `other`.
pub(super) fn doubt(side: &Side, other: &Side, scale: Scale) -> Interval {
    let aggregate = match side.method.aggregate {
        Aggregate::Percentile(_) => Aggregate::Percentile(Percentile::P50),
        aggregate => aggregate,
    };
    let values: Vec<f64> = in_time_order(side, other, scale).into_iter().filter(|value| value.is_finite()).collect();
    let n = values.len();
    if n < BATCHES {
        return scale.around(side.centre, 0.0);
    }
    let figure = |values: &[f64]| point(values, aggregate, Rule::Linear).unwrap_or(0.0);
    let batches: [f64; BATCHES] = std::array::from_fn(|i| figure(&values[i * n / BATCHES..(i + 1) * n / BATCHES]));
    let error = if aggregate == Aggregate::Mean { variance(&values) / n as f64 } else { median_error(&values).powi(2) };
    let size = if scale == Scale::Log { figure(&values).powi(2) } else { 1.0 };
    let excess = (variance(&batches) - 2.5 * error).max(0.0) / size;
    scale.around(side.centre, side.method.level.t((BATCHES - 1) as f64) * excess.sqrt())
}

fn median_error(values: &[f64]) -> f64 {
    let n = values.len();
    let reach = n.isqrt().min((n - 1) / 2);
    let mut order = Order::new(values);
    let (lo, hi) = (n.div_ceil(2) - reach, n / 2 + 1 + reach);
    (order.at(hi) - order.at(lo)) / (hi - lo) as f64 * (n as f64).sqrt() / 2.0
}

/// The values, without what their cases account for.
fn in_time_order(side: &Side, other: &Side, scale: Scale) -> Vec<f64> {
    let (Some(cases), Some(other_cases)) = (side.cases, other.cases) else { return side.values.to_vec() };
    let median = |values: &[f64]| Order::new(values).percentile(Percentile::P50, Rule::Linear);
    let is_own = !cases.are_many() && side.len() >= BATCHES * cases.count();
    let usual = if is_own { cases.figures(side.values, median) } else { other_cases.figures(other.values, median) };
    let residual = |(value, &case): (&f64, &u32)| match scale {
        Scale::Plain => value - usual[case as usize],
        Scale::Log => value / usual[case as usize],
    };
    let residuals = side.values.iter().zip(&cases.of).map(residual);
    if !is_own {
        return residuals.collect();
    }
    let mut batches = [const { Vec::new() }; BATCHES];
    residuals.zip(cases.progress()).for_each(|(value, share)| batches[(share * BATCHES as f64) as usize].push(value));
    batches.concat()
}
