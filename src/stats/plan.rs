//! How many records it would take to find a difference of a given size.

use serde::Serialize;

use super::{Design, Difference, Estimate, MIN_RECORDS, Z, compare};

/// The point of the standard normal distribution with 80% below it: the power aimed at.
const Z_POWER: f64 = 0.841_621_233_572_914_3;

/// Below this many records, the width of an interval is itself too uncertain to plan on.
const ROUGH_BELOW: usize = 72;

/// The size of a run that would settle a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Plan {
    /// Pairs, or records a side where they do not pair.
    pub records: u64,
    /// Whether the number comes from fewer than 72 records a side.
    pub rough: bool,
}

/// About how many records would find a true difference of `effect` 80% of the time.
///
/// `effect` is a share of the percentile of `b`: 0.05 for 5%. The result is `None` where the data
/// cannot say: the comparison has no finite interval, or the effect is within the resolution.
pub fn records_needed(a: &[f64], b: &[f64], design: Design, effect: f64) -> Option<Plan> {
    compare(a, b, design)?.records_needed([a.len(), b.len()], design, effect)
}

impl Difference {
    /// [`records_needed`] for a comparison already made, of sides with these `sizes`.
    pub fn records_needed(&self, sizes: [usize; 2], design: Design, effect: f64) -> Option<Plan> {
        // Rounding widens the interval by a unit however many records there are.
        let target = effect.abs() * self.b.estimate.value - design.resolution;
        let arm = mean_arm(self.estimate)? - design.resolution;
        if !(arm.is_finite() && target.is_finite() && target > 0.0) {
            return None;
        }
        // An arm shrinks with the root of the number of records.
        let records_at = |arm: f64, n: usize| n as f64 * (arm / target * (Z + Z_POWER) / Z).powi(2);
        let [a_size, b_size] = sizes;
        let records = if design.paired && a_size == b_size {
            records_at(arm, a_size)
        } else {
            records_at(mean_arm(self.a.estimate)?, a_size) + records_at(mean_arm(self.b.estimate)?, b_size)
        };
        let fewest = MIN_RECORDS.max(design.percentile.records_to_close());
        (records < u64::MAX as f64).then(|| Plan {
            records: (records.ceil() as u64).max(fewest as u64),
            rough: a_size.min(b_size) < ROUGH_BELOW,
        })
    }
}

fn mean_arm(estimate: Estimate) -> Option<f64> {
    Some((estimate.hi? - estimate.lo?) / 2.0)
}
