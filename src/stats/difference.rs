//! The outcome of a comparison.

use serde::{Deserialize, Serialize};

use super::estimate::Estimate;
use super::gap::{Gap, conclude};
use super::moments::count_over;

/// What the interval of `a - b` says of `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval is below 0.
    Lower,
    /// The whole interval is above 0.
    Higher,
    /// The interval includes 0. This is no evidence that the two are the same.
    Inconclusive,
    /// The records give no interval.
    InsufficientData,
}

/// In how many pairs or cases each side is the lower. The rest are ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Lead {
    /// How many there are.
    pub of: usize,
    /// In how many `a` is the lower.
    pub a: usize,
    /// In how many `b` is the lower.
    pub b: usize,
}

/// The outcome of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// Those of `a` and of `b`.
    pub figures: [f64; 2],
    /// `a - b`. Both ends are open with insufficient data, and closed otherwise.
    pub estimate: Estimate,
    /// `a / b - 1`, with an interval of its own that agrees with the verdict. `None` unless `b` is positive and both
    /// are finite. The upper end is infinite where `b` may be 0.
    pub relative: Option<Estimate>,
    /// Which side of 0 the interval is on.
    pub verdict: Verdict,
}

impl Verdict {
    /// The way that a difference points, unless it is 0.
    pub fn of_sign(difference: f64) -> Option<Self> {
        (difference < 0.0).then_some(Self::Lower).or((difference > 0.0).then_some(Self::Higher))
    }

    /// Whether it names a side.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Lower | Self::Higher)
    }

    /// What it says of `b`.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Lower => Self::Higher,
            Self::Higher => Self::Lower,
            neither => neither,
        }
    }
}

impl Lead {
    pub fn count(a: &[f64], b: &[f64]) -> Self {
        Self { of: a.len().min(b.len()), a: count_over(a, b, |a, b| a < b), b: count_over(a, b, |a, b| b < a) }
    }
}

impl Difference {
    /// Two figures with no interval between them.
    pub fn unjudged(figures: [f64; 2]) -> Self {
        conclude(figures, None)
    }

    /// With no bound on either side, and so no winner.
    pub fn unbounded(figures: [f64; 2]) -> Self {
        conclude(figures, Some(Gap::new(figures, |_| (f64::NEG_INFINITY, f64::INFINITY))))
    }

    /// With its intervals grown to hold 0, and so no winner.
    pub fn undecided(self) -> Self {
        let grown = |estimate: Estimate| estimate.holding(Estimate::exactly(0.0));
        Self {
            estimate: grown(self.estimate),
            relative: self.relative.map(grown),
            verdict: Verdict::Inconclusive,
            ..self
        }
    }
}
