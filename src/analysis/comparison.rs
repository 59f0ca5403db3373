//! What the records say of a contrast.

use super::figure::{Lack, Side};
use super::schedule::Measured;
use crate::stats::{Difference, Estimate, Verdict};
use crate::study::{Condition, Direction, LabelId, Measure, RunId, Text};

#[derive(Debug, Clone)]
pub struct Judgement {
    /// The one answer of all the runs.
    pub overall: Comparison,
    /// Each run that holds both sides, by itself.
    pub runs: Vec<(RunId, Comparison)>,
    /// Runs that play no part in the answer: they hold only one side, or fixtures, or too few records.
    pub set_aside: Vec<RunId>,
}

#[derive(Debug, Clone)]
pub struct Comparison {
    /// Of `a`. Where work is unlike, this is what the groups share, and may differ from that of the difference.
    pub verdict: Verdict,
    /// `None` where a side has no records.
    pub difference: Option<Difference>,
    pub lack: Option<Lack>,
    /// The records that count, of `a` and of `b`, and how many of those have no full answer.
    pub sizes: [usize; 2],
    pub failed: [usize; 2],
    /// Some are from a file that cannot say that a record failed.
    pub assumes_answers: bool,
    pub measured: Measured,
    /// The runs behind each side.
    pub runs: [usize; 2],
    pub left_out: [LeftOut; 2],
    pub split: Option<Split>,
}

/// One side's records of cases that the other lacks.
#[derive(Debug, Clone, Default)]
pub struct LeftOut {
    pub records: usize,
    pub cases: Vec<Text>,
}

/// The groups of unlike work that a verdict rests on.
///
/// The pooled difference keeps its value, which may point the wrong way, and its interval spans those of the groups.
#[derive(Debug, Clone)]
pub struct Split {
    pub labels: Vec<LabelId>,
    pub cause: SplitCause,
    /// Those that both sides have, in natural order.
    pub groups: Vec<(Vec<Condition>, Comparison)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SplitCause {
    /// One side had more of some work than the other.
    MixDiffers,
    /// The winner of one group loses another.
    Reverses,
    /// The groups lie so far apart that pooling hides the winner that they all share.
    FarApart,
}

impl Comparison {
    /// `a - b`.
    pub fn estimate(&self) -> Option<Estimate> {
        Some(self.difference?.estimate)
    }

    /// `a / b - 1`.
    pub fn relative(&self) -> Option<Estimate> {
        self.difference?.relative
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.verdict, Verdict::Lower | Verdict::Higher)
    }

    /// Whether some group of unlike work has a winner, and the whole has none.
    pub fn depends(&self) -> bool {
        let mut groups = self.split.iter().flat_map(|split| &split.groups);
        self.verdict == Verdict::Inconclusive && self.lack.is_none() && groups.any(|(_, it)| it.is_settled())
    }

    /// `None` without a verdict, or for a measure with no direction.
    pub fn winner(&self, measure: &Measure) -> Option<Side> {
        let a_wins = (self.verdict == Verdict::Lower) == (measure.better == Direction::Lower);
        (self.is_settled() && measure.better != Direction::Unknown).then_some(if a_wins { Side::A } else { Side::B })
    }

    /// Changes the difference, and takes the verdict from its new interval.
    pub(super) fn revise(&mut self, change: impl FnOnce(&mut Difference)) {
        let Some(difference) = &mut self.difference else { return };
        change(difference);
        difference.verdict = match (difference.estimate.lo, difference.estimate.hi) {
            (Some(_), Some(hi)) if hi < 0.0 => Verdict::Lower,
            (Some(lo), Some(_)) if lo > 0.0 => Verdict::Higher,
            (Some(_), Some(_)) => Verdict::Inconclusive,
            _ => Verdict::InsufficientData,
        };
        self.verdict = difference.verdict;
    }

    /// Gives the difference these ends, in its own unit and as a share.
    pub(super) fn set_ends(&mut self, lo: Option<f64>, hi: Option<f64>) {
        self.revise(|difference| {
            difference.estimate = Estimate { lo, hi, ..difference.estimate };
            difference.relative = difference.relative.map(|it| Estimate { lo: lo.map(|lo| lo.max(-1.0)), hi, ..it });
        });
    }
}
