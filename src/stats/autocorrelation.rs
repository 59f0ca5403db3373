//! Detects autocorrelation in a long series, and says how far to widen the interval of one figure for it.

use std::f64::consts::PI;
use std::ops::Range;

use super::cases::Cases;
use super::moments::{centred, dot, sum};

/// From this many records on, autocorrelation shows plainly.
pub(super) const FEWEST: usize = 200;

/// The series is summed up in this many batches.
const BATCHES: usize = 64;

/// The point of the standard normal distribution with 0.5% above it.
const Z_BATCHES: f64 = 2.576;

/// The same with 0.1% above it, for the correlation of neighbours.
const Z_NEIGHBOURS: f64 = 3.09;

/// As [`stretch`], for what is left of a series once each case's mean is taken off, since a slow case is no slow stretch.
///
/// The cases come with the series' sum in each.
pub(super) fn within_cases<Values: Iterator<Item = f64>>(
    n: usize,
    series: impl Fn(Range<usize>) -> Values,
    cases: Option<(&Cases, &[f64])>,
) -> Option<f64> {
    let Some((cases, sums)) = cases.filter(|(cases, _)| cases.are_repeated()) else {
        return stretch(n, series);
    };
    let means = cases.means(sums);
    let left = |span: Range<usize>| series(span.clone()).zip(cases.spread(&means, span)).map(|(it, mean)| it - mean);
    stretch(n, left)
}

/// The factor for the width of an interval, if a series of `n` values is autocorrelated.
///
/// It is in time order, and sums to 0. It is asked for a span at a time, which then stays in the processor's cache.
fn stretch<Values: Iterator<Item = f64>>(n: usize, series: impl Fn(Range<usize>) -> Values) -> Option<f64> {
    const VALUES_AT_ONCE: usize = 2048;
    let count = BATCHES;
    let (mut batches, mut total, mut with_next, mut some) = (Vec::with_capacity(count), 0.0, 0.0, Vec::new());
    let batches_at_once = (VALUES_AT_ONCE * count / n.max(1)).max(1);
    for first in (0..count).step_by(batches_at_once) {
        let (start, last) = (first * n / count, count.min(first + batches_at_once));
        let before = some.last().copied().unwrap_or(0.0);
        some.clear();
        some.extend(series(start..last * n / count));
        total += dot(&some, &some);
        with_next += before * some[0] + dot(&some, &some[1..]);
        let batch = |i: usize| &some[i * n / count - start..(i + 1) * n / count - start];
        batches.extend((first..last).map(batch).map(|batch| sum(batch) / (batch.len() as f64).sqrt()));
    }
    // What is left of equal values, once their mean is taken off, is the rounding of floats.
    if !(total > 1e-18 && total.is_finite()) {
        return None;
    }
    let batches = centred(batches);
    // The variance of the batches over what independence predicts. Its cube root is close to normal.
    let degrees = (count - 1) as f64;
    let inflation = dot(&batches, &batches) / degrees / (total / (n - 1) as f64);
    let is_inflated = (inflation.cbrt() - 1.0) * (4.5 * degrees).sqrt() > Z_BATCHES;

    let alike = neighbours(with_next, total, n);
    let batches_alike = neighbours(dot(&batches, &batches[1..]), dot(&batches, &batches), count);
    let fires =
        alike * (n as f64).sqrt() > Z_NEIGHBOURS || is_inflated || batches_alike * (count as f64).sqrt() > Z_BATCHES;
    fires.then(|| (inflation * persistence(&batches)).max(1.0 + 2.0 * alike.max(0.0)).sqrt())
}

/// The correlation of each value with the next, raised by what centring takes off it.
fn neighbours(with_next: f64, with_itself: f64, n: usize) -> f64 {
    with_next / with_itself + (n as f64).recip()
}

/// The variance of the mean of `series` over what independence predicts.
///
/// A short series cannot say how far its correlation reaches. So this is a mean over models, each weighed by how
/// well it explains the series' cosine waves (Whittle's likelihood). Independence gets half of the prior weight.
fn persistence(series: &[f64]) -> f64 {
    let n = series.len() as f64;
    let angles: Vec<f64> = (1..series.len()).map(|wave| PI * wave as f64 / n).collect();
    let power = |angle: &f64| {
        series.iter().zip(0..).map(|(x, i)| x * (angle * (f64::from(i) + 0.5)).cos()).sum::<f64>().powi(2)
    };
    let powers: Vec<f64> = angles.iter().map(power).collect();
    let all = sum(&powers);
    let cosines: Vec<f64> = angles.iter().map(|angle| angle.cos()).collect();

    // A model is a first-order autoregression that makes up a share of the variance. The rest is independent.
    let weigh = |correlation: f64, share: f64| {
        let spectrum = |cosine: &f64| {
            1.0 - share + share * (1.0 - correlation.powi(2)) / (1.0 - 2.0 * correlation * cosine + correlation.powi(2))
        };
        let scale = powers.iter().zip(&cosines).map(|(power, cosine)| power / spectrum(cosine)).sum::<f64>() / all;
        let ln_spread: f64 = cosines.iter().map(|cosine| spectrum(cosine).ln()).sum();
        let lags: f64 = (1..series.len() as i32).map(|lag| (1.0 - f64::from(lag) / n) * correlation.powi(lag)).sum();
        ((-(ln_spread + (n - 1.0) * scale.ln()) / 2.0).exp(), scale * (1.0 + 2.0 * share * lags))
    };
    let cycles = std::iter::successors(Some(1.5), |cycles| Some(2.0 * cycles)).take_while(|it| *it < 0.75 * n);
    let models: Vec<(f64, f64)> =
        cycles.flat_map(|cycles| [0.25, 0.5, 1.0].map(|share| weigh(1.0 - cycles / n, share))).collect();
    let none = models.len() as f64;
    let (weights, inflations) =
        models.iter().fold((none, none), |(all, sum), (weight, it)| (all + weight, sum + weight * it));
    inflations / weights
}
