//! Means, their errors, and the interval of a mean of skewed values.

use multiversion::multiversion;

use super::estimate::Interval;
use super::level::Level;

/// So many running results are kept, so that no step waits for the one before. The order of the sums is
/// thus fixed, and wider instructions give the same result.
const LANES: usize = 8;

/// The mean of one or more values. One failure makes it infinite.
pub(super) fn mean(values: &[f64]) -> f64 {
    // Summing departures from the first keeps the mean of equal values exact.
    let (first, n) = (values[0], values.len() as f64);
    let mean = first + sum_of(values, |value| value - first) / n;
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
    sum_of(values, |value| (value - mean).powi(2)) / (values.len() - 1) as f64
}

pub(super) fn sum(values: &[f64]) -> f64 {
    sum_of(values, |value| value)
}

pub(super) fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sum_over(values, values, |value, _| term(value))
}

/// The least value and the greatest.
pub(super) fn extremes(values: &[f64]) -> [f64; 2] {
    extremes_of(values, |value| value)
}

/// The least and the greatest of the finite values.
pub fn finite_extremes(values: &[f64]) -> Option<[f64; 2]> {
    // An infinite value times 0 is NaN, which is neither lower nor higher than anything.
    Some(extremes_of(values, |value| value + value * 0.0)).filter(|[least, most]| least <= most)
}

#[multiversion(targets("x86_64+avx2"))]
fn extremes_of(values: &[f64], term: impl Fn(f64) -> f64) -> [f64; 2] {
    // Not `min` and `max`, whose care for NaN makes them several times slower.
    let (lower, higher) = (|x: f64, y: f64| if y < x { y } else { x }, |x: f64, y: f64| if y > x { y } else { x });
    let (mut least, mut most) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let (chunks, rest) = values.as_chunks::<LANES>();
    for chunk in chunks {
        least = std::array::from_fn(|lane| lower(least[lane], term(chunk[lane])));
        most = std::array::from_fn(|lane| higher(most[lane], term(chunk[lane])));
    }
    let rest = || rest.iter().map(|value| term(*value));
    [rest().chain(least).fold(f64::INFINITY, lower), rest().chain(most).fold(f64::NEG_INFINITY, higher)]
}

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    sum_over(x, y, |x, y| x * y)
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn sum_over(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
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

/// How many pairs pass a test that has no branch.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn count_over(x: &[f64], y: &[f64], passes: impl Fn(f64, f64) -> bool) -> usize {
    x.iter().zip(y).map(|(x, y)| usize::from(passes(*x, *y))).sum()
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
/// Student's t misses too often on the side of a long tail. That end comes from Hall's transformation (1992).
pub(super) fn skewed_interval(value: f64, parts: &[f64], level: Level) -> Interval {
    let (error, units) = (standard_error(parts), parts.len() as f64);
    let t = level.t(units - 1.0);
    // The skewness of the mean itself: that of the units over the root of their number.
    let skew = sum_of(parts, |part| (part / error).powi(3));
    let lean = skew.abs();
    let long = if lean > 1e-6 { t.max(3.0 / lean * (1.0 - (1.0 - lean * (t + lean / 6.0)).cbrt())) } else { t };
    let (down, up) = if skew > 0.0 { (t, long) } else { (long, t) };
    Interval::around(value, down * error, up * error)
}
