//! How far a side differs from itself over its stretch.

use std::borrow::Cow;
use std::f64::consts::FRAC_1_SQRT_2;

use super::cases::Cases;
use super::contest::Contest;
use super::estimate::Interval;
use super::gap::Gap;
use super::method::{Aggregate, Method};
use super::moments::{mean, variance};
use super::order::{Band, Order};
use super::percentile::{Percentile, Rule};
use super::scale::Scaling;
use super::side::SideValues;

const BATCHES: usize = 5;

/// Half of what the batches' figures vary by in independent records. Drift is seldom absent, so the rest counts as it.
const CHANCE_CREDITED: f64 = BATCHES as f64 / 2.0;

/// Widens `gap` until the sides must differ by more than each differs from itself.
pub(super) fn allow_for(gap: Gap, Contest { a, b, scale, .. }: &Contest) -> Gap {
    gap.with_doubts(doubt(a, b, *scale), doubt(b, a, *scale))
}

/// Where the figure of `side` might have been, had it been measured in the stretch of `other`.
fn doubt(side: &SideValues, other: &SideValues, scale: Scaling) -> Interval {
    let mut values = in_time_order(side, other, scale);
    values.retain(|value| value.is_finite());
    if values.len() < BATCHES {
        return scale.around(side.centre, 0.0);
    }
    scale.around(side.centre, correction(side, other) * arm(&values, side.method, scale))
}

/// How far, on `scale`, drift may have moved the mean of five or more finite values, or else their median.
pub(super) fn arm(values: &[f64], method: Method, scale: Scaling) -> f64 {
    let (n, is_mean) = (values.len(), method.aggregate == Aggregate::Mean);
    let (whole, error) =
        if is_mean { (mean(values), (variance(values) / n as f64).sqrt()) } else { median_and_error(values) };
    // A steady trend spreads the values as chance would, but leaves neighbours close. The bound is about twice the
    // error of independent records, so it binds only then.
    let step = values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>() / (n - 1) as f64;
    let error = error.min(2.0 * step / (n as f64).sqrt()) / if scale == Scaling::Log { whole } else { 1.0 };

    let values: Cow<[f64]> = if is_mean || n >= 3 * BATCHES { values.into() } else { fenced(values).into() };
    let figure = |batch: &[f64]| scale.of(if is_mean { mean(batch) } else { median(batch) });
    let batches: [f64; BATCHES] = std::array::from_fn(|i| figure(&values[i * n / BATCHES..(i + 1) * n / BATCHES]));
    // Drift does not average out, so its variance is not divided by the number of batches.
    method.level.t((BATCHES - 1) as f64) * (variance(&batches) - CHANCE_CREDITED * error * error).max(0.0).sqrt()
}

/// The median of a batch of two would follow one cold start, so no value may lie further out than the rest are wide.
fn fenced(values: &[f64]) -> Vec<f64> {
    let mut order = Order::new(values);
    let (low, high) = (order.at(2), order.at(values.len() - 1));
    values.iter().map(|value| value.max(low - (high - low)).min(high + (high - low))).collect()
}

fn median(values: &[f64]) -> f64 {
    Band::of(values, Percentile::P50).percentile(values, Percentile::P50, Rule::Linear)
}

/// The standard error is that of the median's rank, times the slope of the values around it.
fn median_and_error(values: &[f64]) -> (f64, f64) {
    let n = values.len();
    let reach = n.isqrt().min((n - 1) / 2);
    let mut band = Band::of(values, Percentile::P50);
    let (lo, hi) = (n.div_ceil(2) - reach, n / 2 + 1 + reach);
    let slope = (band.at(values, hi) - band.at(values, lo)) / (hi - lo) as f64;
    (band.percentile(values, Percentile::P50, Rule::Linear), slope * (n as f64).sqrt() / 2.0)
}

/// Whether a value is held against its own side's median for the case. Few repeats would hide drift in that median,
/// so otherwise it is held against the other side's.
fn is_own_yardstick(cases: &Cases) -> bool {
    !cases.are_many() && cases.of.len() >= BATCHES * cases.count()
}

/// The side's own drift over the drift that its batches show, where the cases were gone through once, in order.
fn correction(side: &SideValues, other: &SideValues) -> f64 {
    match side.cases.zip(other.cases).filter(|(ours, _)| !ours.are_repeated() || ours.come_together) {
        // Each case is then a stretch of its own, and a batch averages over them.
        Some((ours, _)) if is_own_yardstick(ours) => (ours.count() as f64).sqrt(),
        // The yardsticks then drift too, so the batches show the drift of both sides.
        Some((ours, theirs)) if ours.of == theirs.of => FRAC_1_SQRT_2,
        _ => 1.0,
    }
}

/// The values, without what their cases account for.
fn in_time_order(side: &SideValues, other: &SideValues, scale: Scaling) -> Vec<f64> {
    let is_own = side.cases.is_some_and(is_own_yardstick);
    let usual = if is_own { side } else { other }.values.by_case(Aggregate::Percentile(Percentile::P50), Rule::Linear);
    let (Some(cases), Some(usual)) = (side.cases, usual) else { return side.values.to_vec() };
    let residual = |(value, &case): (&f64, &u32)| match scale {
        Scaling::Plain => value - usual[case as usize],
        Scaling::Log => value / usual[case as usize],
    };
    let residuals = side.values.iter().zip(&cases.of).map(residual);
    if !is_own {
        return residuals.collect();
    }
    // Each batch takes its share of every case, in whatever order the cases were run.
    let mut batches = [const { Vec::new() }; BATCHES];
    residuals.zip(cases.progress()).for_each(|(value, share)| batches[(share * BATCHES as f64) as usize].push(value));
    batches.concat()
}
