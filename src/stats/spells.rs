//! Detects values that come in spells, and says how far to stretch an interval for them.

use std::f64::consts::PI;

use super::moments::{centred, dot, sum};

/// From this many records on, spells show plainly.
pub(super) const LONG: usize = 200;

/// A longer series is summed up in this many batches.
const BATCHES: usize = 64;

/// The point of the standard normal distribution with 0.5% above it.
const Z_BATCHES: f64 = 2.576;

/// Spells that were only suspected are more often underrated than not. Set by simulation.
const CAUTION: f64 = 1.3;

/// How readily neighbours that are alike count as spells: so many standard errors of their correlation.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Suspicion(f64);

impl Suspicion {
    /// One independent series in a thousand sets it off.
    pub const PROOF: Self = Self(3.09);
    /// For the differences of a few pairs: one in fifteen.
    pub const OF_PAIRS: Self = Self(1.5);
    /// For a few records, whose own spread hides spells: one in ten.
    pub const OF_RECORDS: Self = Self(1.28);
}

/// The factor for the arms of an interval, if `series` comes in spells. It is in time order, and sums to 0.
pub(super) fn stretch(series: &[f64], suspicion: Suspicion) -> Option<f64> {
    let (n, total) = (series.len(), dot(series, series));
    // What is left of equal values, once their mean is taken off, is the rounding of floats.
    if !(total > 1e-18 && total.is_finite()) {
        return None;
    }
    let count = n.min(BATCHES);
    let batch = |i: usize| &series[i * n / count..(i + 1) * n / count];
    let batches = centred((0..count).map(|i| sum(batch(i)) / (batch(i).len() as f64).sqrt()).collect());
    // The variance of the batches over what independence predicts. Its cube root is close to normal.
    let degrees = (count - 1) as f64;
    let inflation = dot(&batches, &batches) / degrees / (total / (n - 1) as f64);
    let is_inflated = (inflation.cbrt() - 1.0) * (4.5 * degrees).sqrt() > Z_BATCHES;

    let suspicion = if n < LONG { suspicion } else { Suspicion::PROOF };
    let alike = neighbours(series);
    let fires = alike * (n as f64).sqrt() > suspicion.0
        || n > count && (is_inflated || neighbours(&batches) * (count as f64).sqrt() > Z_BATCHES);
    let caution = if suspicion == Suspicion::PROOF { 1.0 } else { CAUTION };
    fires.then(|| caution * (inflation * persistence(&batches)).max(1.0 + 2.0 * alike.max(0.0)).sqrt())
}

/// The correlation of each value with the next, raised by what centring takes off it.
fn neighbours(series: &[f64]) -> f64 {
    dot(series, &series[1..]) / dot(series, series) + (series.len() as f64).recip()
}

/// The variance of the mean of `series` over what independence predicts.
///
/// A short series cannot say how long its spells last. So this is a mean over kinds of spells, each weighed by how
/// well it explains the series' cosine waves (Whittle's likelihood). No spells at all get half of the prior weight.
fn persistence(series: &[f64]) -> f64 {
    let n = series.len() as f64;
    let angles: Vec<f64> = (1..series.len()).map(|wave| PI * wave as f64 / n).collect();
    let power = |angle: &f64| {
        series.iter().zip(0..).map(|(x, i)| x * (angle * (f64::from(i) + 0.5)).cos()).sum::<f64>().powi(2)
    };
    let powers: Vec<f64> = angles.iter().map(power).collect();
    let all = sum(&powers);
    let cosines: Vec<f64> = angles.iter().map(|angle| angle.cos()).collect();

    // A kind is a first-order autoregression that makes up a share of the variance. The rest is independent.
    let weigh = |correlation: f64, share: f64| {
        let spectrum = |cosine: &f64| {
            1.0 - share + share * (1.0 - correlation.powi(2)) / (1.0 - 2.0 * correlation * cosine + correlation.powi(2))
        };
        let scale = powers.iter().zip(&cosines).map(|(power, cosine)| power / spectrum(cosine)).sum::<f64>() / all;
        let ln_spread: f64 = cosines.iter().map(|cosine| spectrum(cosine).ln()).sum();
        let lags: f64 = (1..series.len() as i32).map(|lag| (1.0 - f64::from(lag) / n) * correlation.powi(lag)).sum();
        ((-(ln_spread + (n - 1.0) * scale.ln()) / 2.0).exp(), scale * (1.0 + 2.0 * share * lags))
    };
    let spells_in_series =
        std::iter::successors(Some(1.5), |spells| Some(2.0 * spells)).take_while(|it| *it < 0.75 * n);
    let kinds: Vec<(f64, f64)> =
        spells_in_series.flat_map(|spells| [0.25, 0.5, 1.0].map(|share| weigh(1.0 - spells / n, share))).collect();
    let none = kinds.len() as f64;
    let (weights, inflations) =
        kinds.iter().fold((none, none), |(all, sum), (weight, it)| (all + weight, sum + weight * it));
    inflations / weights
}
