//! How much larger an experiment must be to find a difference of a given size.

use super::level::Level;

/// The point of the standard normal distribution with 80% below it: the power aimed at.
const Z_POWER: f64 = 0.841_621_233_572_914_3;

/// The half-width at which an interval leaves out 0 four times in five, if the true difference is `effect`.
pub fn half_width_to_find(effect: f64, level: Level) -> f64 {
    effect / (1.0 + Z_POWER / level.z())
}

/// The units that bring `half_width`, from `units` of them, down to `wanted`. `None` if no number would.
pub fn units_needed(units: usize, half_width: f64, wanted: f64) -> Option<u64> {
    let needed = (units as f64 * (half_width / wanted).powi(2)).ceil();
    (wanted > 0.0 && needed < u64::MAX as f64).then_some(needed as u64)
}

/// As [`units_needed`], for an interval from Student's t over so few runs that its quantile shrinks with them too.
pub fn runs_needed(runs: usize, half_width: f64, wanted: f64, level: Level) -> Option<u64> {
    // Two more make up for the quantile at the new number (Guenther, 1981).
    Some(units_needed(runs, half_width * level.z() / level.t((runs - 1) as f64), wanted)?.saturating_add(2))
}
