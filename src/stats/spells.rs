//! Detects values that come in spells, and says how far to stretch an interval for them.

use std::f64::consts::PI;

use super::level::Level;
use super::moments::dot;

/// From this many records on, spells show in one side alone.
pub(super) const LONG: usize = 200;

const BATCHES: usize = 128;

/// The factor for the arms of an interval, if `series` comes in spells. It is in time order, and sums to 0.
pub(super) fn stretch(series: &[f64], level: Level) -> Option<f64> {
    let n = series.len();
    let total = dot(series, series);
    if n < 10 || !(total > 1e-18 && total.is_finite()) {
        return None;
    }
    let count = n.min(BATCHES);
    let sums: Vec<f64> = (0..count).map(|i| series[i * n / count..(i + 1) * n / count].iter().sum()).collect();
    let wave = |j: usize| {
        let sum: f64 =
            sums.iter().zip(0..).map(|(x, i)| x * (PI * j as f64 * (f64::from(i) + 0.5) / count as f64).cos()).sum();
        2.0 * sum * sum / total
    };
    let waves: Vec<f64> = (1..=(n / 6).clamp(3, 16)).map(wave).collect();
    let mean = |q: usize| waves[..q].iter().sum::<f64>() / q as f64;
    let neighbours = dot(series, &series[1..]) / total + 1.0 / n as f64;
    let fires = neighbours * (n as f64).sqrt() > if n < LONG { 1.64 } else { 3.09 } || mean(3) > 4.2;
    let q = waves.len();
    let factor = |q: usize| mean(q).sqrt() * level.t(q as f64) / level.z();
    fires.then(|| {
        factor(q).max(if mean(3) > 2.0 * mean(q) { factor(3) } else { 1.0 }).max((1.0 + 2.0 * neighbours).sqrt())
    })
}
