//! Detects times that come in spells, and says how far to stretch an interval for them.

use super::Z;

const MIN_RECORDS: usize = 200;
const BATCHES: usize = 20;
/// The 99% point of chi-square with `BATCHES - 1` degrees of freedom.
const CHI_SQUARE: f64 = 36.190_869_129_270_05;
/// The 97.5% point of Student's t with `BATCHES - 1` degrees of freedom.
const T: f64 = 2.093_024_054_408_263;

/// The stretch for the interval of the percentile whose value is `level`.
pub(super) fn stretch(times: &[f64], level: f64) -> Option<f64> {
    stretch_of(times.iter().map(|&time| i8::from(time <= level)).collect())
}

/// The stretch for a difference of paired percentiles. Spells that both sides share cancel.
pub(super) fn paired_stretch(a: &[f64], a_level: f64, b: &[f64], b_level: f64) -> Option<f64> {
    let differ = |(&a, &b): (&f64, &f64)| i8::from(a <= a_level) - i8::from(b <= b_level);
    stretch_of(a.iter().zip(b).map(differ).collect())
}

fn stretch_of(series: Vec<i8>) -> Option<f64> {
    let n = series.len();
    if n < MIN_RECORDS {
        return None;
    }
    let sum = |s: &[i8]| s.iter().map(|&x| i64::from(x)).sum::<i64>() as f64;
    let mean = sum(&series) / n as f64;
    let variance = series.iter().filter(|&&x| x != 0).count() as f64 / n as f64 - mean * mean;
    let spread: f64 = (0..BATCHES)
        .map(|i| &series[i * n / BATCHES..(i + 1) * n / BATCHES])
        .map(|batch| (sum(batch) - mean * batch.len() as f64).powi(2) / batch.len() as f64)
        .sum();
    (variance > 0.0 && spread / variance > CHI_SQUARE)
        .then(|| (spread / variance / (BATCHES - 1) as f64).sqrt() * T / Z)
}
