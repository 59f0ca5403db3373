//! Means, their errors, and the interval of a mean of skewed values.

use super::estimate::Interval;
use super::level::Level;

/// The mean of one or more values. One failure makes it infinite.
pub(super) fn mean(values: &[f64]) -> f64 {
    // Summing departures from the first keeps the mean of equal values exact.
    let (first, n) = (values[0], values.len() as f64);
    let mean = first + sum_over(values, values, |value, _| value - first) / n;
    if mean.is_finite() {
        return mean;
    }
    values
        .iter()
        .copied()
        .find(|value| value.is_infinite())
        .unwrap_or_else(|| values.iter().map(|value| value / n).sum())
}

/// Each value less the mean.
pub(super) fn centred(mut values: Vec<f64>) -> Vec<f64> {
    let mean = mean(&values);
    values.iter_mut().for_each(|value| *value -= mean);
    values
}

/// The sample variance of two or more values.
pub(super) fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    sum_over(values, values, |value, _| (value - mean).powi(2)) / (values.len() - 1) as f64
}

pub(super) fn sum(values: &[f64]) -> f64 {
    sum_over(values, values, |value, _| value)
}

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    sum_over(x, y, |x, y| x * y)
}

/// Keeps several running sums, so that no addition waits for the one before.
fn sum_over(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    const LANES: usize = 8;
    let length = x.len().min(y.len());
    let ((x, x_rest), (y, y_rest)) = (x[..length].as_chunks::<LANES>(), y[..length].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (x, y) in x.iter().zip(y) {
        for lane in 0..LANES {
            sums[lane] += term(x[lane], y[lane]);
        }
    }
    x_rest.iter().zip(y_rest).map(|(x, y)| term(*x, *y)).chain(sums).sum()
}

/// The correlation of two centred series, or 0 if one of them is flat.
pub(super) fn correlation(x: &[f64], y: &[f64]) -> f64 {
    let correlation = dot(x, y) / (dot(x, x) * dot(y, y)).sqrt();
    if correlation.is_finite() { correlation.clamp(-1.0, 1.0) } else { 0.0 }
}

/// The standard error of a figure, from what each independent unit adds to its error. The `parts` sum to 0.
pub(super) fn standard_error(parts: &[f64]) -> f64 {
    let units = parts.len() as f64;
    (dot(parts, parts) * units / (units - 1.0)).sqrt()
}

/// The interval of a mean, given what each of two or more independent units adds to its error.
///
/// Student's t misses too often on the side of a long tail. That arm comes from Hall's transformation (1992).
pub(super) fn skewed_interval(value: f64, parts: &[f64], level: Level) -> Interval {
    let (error, units) = (standard_error(parts), parts.len() as f64);
    let t = level.t(units - 1.0);
    // The skewness of the mean itself: that of the units over the root of their number.
    let skew: f64 = parts.iter().map(|part| (part / error).powi(3)).sum();
    let lean = skew.abs();
    let long = if lean > 1e-6 { t.max(3.0 / lean * (1.0 - (1.0 - lean * (t + lean / 6.0)).cbrt())) } else { t };
    let (down, up) = if skew > 0.0 { (t, long) } else { (long, t) };
    Interval::around(value, down * error, up * error)
}
