//! The outcome of a comparison.

use serde::{Deserialize, Serialize};

use super::estimate::Estimate;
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

/// What stands in the way of a verdict, where that is more than chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It takes this many records a side.
    Records(usize),
    /// There would be a winner but for the allowance for drift.
    Drift,
    /// There would be a winner but for the gap between sittings.
    SittingGap,
    /// The leader does not lead in each of a few cases, or leads only through how often each case was repeated.
    CasesDisagree,
}

/// The outcome of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The figure of `a`.
    pub a: Estimate,
    /// The figure of `b`.
    pub b: Estimate,
    /// `a - b`. Both ends are open with insufficient data, and closed otherwise.
    pub estimate: Estimate,
    /// `a / b - 1`, with an interval of its own that agrees with the verdict. `None` unless `b` is positive and both
    /// are finite. The upper end is infinite where `b` may be 0.
    pub relative: Option<Estimate>,
    /// Which side of 0 the interval is on.
    pub verdict: Verdict,
    /// The factor by which slow spells widened the interval, if they did.
    pub stretch: Option<f64>,
    /// The pairs won, where records or runs pair.
    pub pairs: Option<Lead>,
    /// The distinct cases, and in how many each side's figure is the lower.
    pub cases: Option<Lead>,
    /// What stands in the way of a verdict.
    pub obstacle: Option<Obstacle>,
    /// Half the width that the interval would have in shuffled rounds: what more records would shrink.
    pub noise: Option<f64>,
}

impl Lead {
    pub(super) fn count(a: &[f64], b: &[f64]) -> Self {
        Self { of: a.len().min(b.len()), a: count_over(a, b, |a, b| a < b), b: count_over(a, b, |a, b| b < a) }
    }
}

impl Difference {
    /// Whether one side leads in every case, and yet the other has the lead over all the records.
    pub fn is_reversed_by_case(&self) -> bool {
        let (a, b) = (self.a.value, self.b.value);
        self.cases.is_some_and(|cases| a < b && cases.b == cases.of || b < a && cases.a == cases.of)
    }
}
