//! Detects times that come in spells, and says how far to stretch an interval for them.
//!
//! The series looked at is the indicator "at or below the percentile", in time order. The variance
//! of its sum is what sets the width of the interval in ranks.

use super::Z;

/// Shorter series cannot tell spells from chance.
const MIN_RECORDS: usize = 200;
const BATCHES: usize = 20;
/// The 99% point of chi-square with `BATCHES - 1` degrees of freedom.
const CHI_SQUARE: f64 = 36.190_869_129_270_05;
/// The 99.9% point of the standard normal distribution.
const Z_NEIGHBOURS: f64 = 3.090_232_306_167_813;
/// The 97.5% point of Student's t with `BATCHES - 1` degrees of freedom.
const T: f64 = 2.093_024_054_408_263;

/// The stretch for the interval of the percentile whose value is `level`.
pub(super) fn stretch(times: &[f64], level: f64) -> Option<f64> {
    let indicators: Vec<i8> = times.iter().map(|&time| i8::from(time <= level)).collect();
    stretch_of(&indicators)
}

/// The stretch for a difference of paired percentiles. Spells that both sides share cancel.
pub(super) fn paired_stretch(a: &[f64], a_level: f64, b: &[f64], b_level: f64) -> Option<f64> {
    let differ = |(&a, &b): (&f64, &f64)| i8::from(a <= a_level) - i8::from(b <= b_level);
    let differences: Vec<i8> = a.iter().zip(b).map(differ).collect();
    stretch_of(&differences)
}

/// `series` holds only -1, 0 and 1.
fn stretch_of(series: &[i8]) -> Option<f64> {
    let n = series.len();
    if n < MIN_RECORDS {
        return None;
    }
    let mean = sum(series) / n as f64;
    let variance = sum_of_products(series, series) / n as f64 - mean * mean;
    if variance <= 0.0 {
        return None;
    }
    // Under independence these are close to standard normal.
    let scores: [f64; BATCHES] = std::array::from_fn(|i| {
        let batch = &series[i * n / BATCHES..(i + 1) * n / BATCHES];
        let size = batch.len() as f64;
        (sum(batch) - mean * size) / (variance * size).sqrt()
    });
    let chi_square: f64 = scores.iter().map(|score| score * score).sum();
    let neighbours = sum_of_products(series, &series[1..]) / (n - 1) as f64;
    let record_correlation = (neighbours - mean * mean) / variance;
    // Batches show long spells best, and neighbouring records short ones.
    if chi_square <= CHI_SQUARE && record_correlation * (n as f64).sqrt() <= Z_NEIGHBOURS {
        return None;
    }
    let inflation = batch_inflation(&scores, chi_square).max(1.0 + 2.0 * record_correlation);
    Some(inflation.sqrt() * T / Z)
}

/// The variance of the series' sum over what independence predicts, as the batches show it.
fn batch_inflation(scores: &[f64; BATCHES], chi_square: f64) -> f64 {
    // Spells that outlast a batch make the batches alike, and their spread alone too small. The
    // correction is that of a first-order autoregression. A correlation of 0/0 counts as none.
    let neighbours: f64 = scores.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let correlation = (neighbours / chi_square).max(0.0);
    chi_square / (BATCHES - 1) as f64 * (1.0 + correlation) / (1.0 - correlation)
}

/// Sums of this many terms fit 16 bits, of which a vector register holds many.
const CHUNK: usize = i16::MAX as usize;

fn sum(series: &[i8]) -> f64 {
    let of_chunk = |chunk: &[i8]| chunk.iter().map(|&x| i16::from(x)).sum::<i16>();
    series.chunks(CHUNK).map(of_chunk).map(f64::from).sum()
}

fn sum_of_products(x: &[i8], y: &[i8]) -> f64 {
    let product = |(&x, &y): (&i8, &i8)| i16::from(x) * i16::from(y);
    let of_chunks = |(x, y): (&[i8], &[i8])| x.iter().zip(y).map(product).sum::<i16>();
    let chunks = x.chunks(CHUNK).zip(y.chunks(CHUNK));
    chunks.map(of_chunks).map(f64::from).sum()
}
