//! What is asked of the statistics: of which values, measured how, summed up how.

use super::level::Level;
use super::percentile::{Percentile, Rule};

/// The fewest records a side that can earn a verdict, unless the gap is far beyond the range of either.
pub const MIN_RECORDS: usize = 10;

/// How values are summed up in one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    /// A percentile.
    Percentile(Percentile),
    /// The arithmetic mean.
    Mean,
    /// The mean of values that are all 0 or 1.
    Share,
}

impl Aggregate {
    /// Whether it is the middle of some measured values.
    pub fn is_central(self) -> bool {
        matches!(self, Self::Mean | Self::Percentile(Percentile::P50))
    }

    /// The fewest records a side that a verdict ordinarily takes.
    pub fn fewest_records(self) -> usize {
        match self {
            Self::Percentile(percentile) => MIN_RECORDS.max(percentile.records_to_close(Level::STANDARD)),
            Self::Mean | Self::Share => MIN_RECORDS,
        }
    }
}

/// How to get a figure and its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    /// The figure.
    pub aggregate: Aggregate,
    /// How a percentile's point value is read.
    pub rule: Rule,
    /// How sure the interval must be.
    pub level: Level,
    /// What the values were rounded to, or 0. A share ignores it.
    pub step: f64,
}

impl Method {
    pub(super) fn rounding(self) -> f64 {
        if self.aggregate == Aggregate::Share { 0.0 } else { self.step }
    }
}

/// How two sides were measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    /// In turns: `a[i]` beside `b[i]`. Sides of unequal length count as mixed.
    Rounds,
    /// Interleaved, but not in rounds.
    Mixed,
    /// One stretch after the other, in one sitting.
    Stretches,
    /// In separate sittings.
    Sittings {
        /// The share by which two sittings of one program may differ: 0.1 for 10%.
        gap: f64,
    },
}
