//! How many records it would take to find a difference of a given size.

use serde::Serialize;

use super::difference::Difference;
use super::estimate::Estimate;
use super::method::Method;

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

impl Difference {
    /// About how many records a side, in shuffled rounds, would find a true difference of `effect` 80% of the time.
    ///
    /// `effect` is a share of the figure of `b`: 0.05 for 5%. `sizes` are those of the sides compared. The result is
    /// `None` where the data cannot say: there is no finite interval, or the effect is within the step of rounding.
    pub fn records_needed(&self, sizes: [usize; 2], method: Method, effect: f64) -> Option<Plan> {
        // Rounding widens the interval by a step however many records there are.
        let target = (effect * self.b.value).abs() - method.rounding();
        let noise = self.noise.filter(|noise| noise.is_finite() && target.is_finite() && target > 0.0)?;
        // Each side adds to the noise in proportion to its own arms, and those shrink with the root of its size.
        let [a_weight, b_weight] = [self.a, self.b].map(|side| width(side).map_or(1.0, |width| width * width));
        let a_share = Some(a_weight / (a_weight + b_weight)).filter(|share| share.is_finite()).unwrap_or(0.5);
        let size = a_share * sizes[0] as f64 + (1.0 - a_share) * sizes[1] as f64;
        let records = size * (noise / target * (1.0 + Z_POWER / method.level.z())).powi(2);
        (records < u64::MAX as f64).then(|| Plan {
            records: (records.ceil() as u64).max(method.aggregate.fewest_records() as u64),
            rough: sizes[0].min(sizes[1]) < ROUGH_BELOW,
        })
    }
}

fn width(estimate: Estimate) -> Option<f64> {
    Some(estimate.hi? - estimate.lo?)
}
