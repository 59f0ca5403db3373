//! What the records say of a contrast.

use super::figure::{Lack, Side};
use super::schedule::Measured;
use crate::stats::{Design, Difference, Estimate, Lead, Level, MIN_CASES, Verdict};
use crate::study::{Condition, Direction, LabelId, Measure, RunId, Text};

#[derive(Debug, Clone)]
pub struct Comparison {
    /// Of `a`: like for like where there is such a comparison, and else that of the difference.
    pub verdict: Verdict,
    /// Of the two pooled figures. `None` where a side has no records.
    pub difference: Option<Difference>,
    /// For the figure that sums a measure up, and for rates.
    pub like_for_like: Option<LikeForLike>,
    pub lack: Option<Lack>,
    pub obstacle: Option<Obstacle>,
    /// The records that count, of `a` and of `b`, and how many of those have no full answer.
    pub sizes: [usize; 2],
    pub failed: [usize; 2],
    /// Some are from a file that cannot say that a record failed.
    pub assumes_answers: bool,
    pub measured: Measured,
    /// The last digit that the times or speeds are recorded to, or else 0.
    pub step: f64,
    /// The runs behind each side, in order.
    pub runs: [Vec<RunId>; 2],
    pub left_out: [LeftOut; 2],
    /// The records of those runs that do not count, since the other side was not being measured then.
    pub from_other_times: usize,
    /// In how many pairs of records or runs each side is the lower, and in how many cases.
    pub pairs: Option<Lead>,
    pub cases: Option<Lead>,
    pub split: Option<Split>,
}

/// The comparison over the cells that both sides have.
#[derive(Debug, Clone)]
pub struct LikeForLike {
    /// Of the means of the cells' figures, which are geometric ones for medians.
    pub difference: Difference,
    /// The labels that tell the cells apart, and those whose mix differs between the sides.
    pub labels: Vec<LabelId>,
    pub uneven: Vec<LabelId>,
    /// The cells, and in how many each side's figure is the lower.
    pub won: Lead,
    /// The cells in which each side's figure is a failure.
    pub failed: [usize; 2],
    /// Each of a few cells with its own verdict. Of many, those at either extreme, without one.
    pub named: Vec<(Vec<Condition>, Difference)>,
    pub design: Design,
    /// The records of both sides that lie in no cell that counts.
    pub left_out: usize,
}

/// Why there is no winner, where that is more than chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// There would be one, had the sides advanced together.
    Drift,
    /// There would be one but for the unmeasured gap between sittings.
    SittingGap,
    /// There would be one but for the unmeasured effect of a fixed order.
    FixedOrder,
    /// The leader is shown to lose a cell.
    CasesDisagree,
    /// The leader is shown to lose a run.
    RunsDisagree,
}

/// One side's records of cases that the other lacks.
#[derive(Debug, Clone, Default)]
pub struct LeftOut {
    pub records: usize,
    pub cases: Vec<Text>,
}

/// The groups of unlike work, where a pooled figure would mislead.
#[derive(Debug, Clone)]
pub struct Split {
    pub labels: Vec<LabelId>,
    pub cause: SplitCause,
    /// Of each group.
    pub level: Level,
    /// Those that both sides have, in natural order.
    pub groups: Vec<(Vec<Condition>, Comparison)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SplitCause {
    /// One side had more of some work than the other.
    MixDiffers,
    /// The winner of one group loses another.
    Reverses,
}

impl Comparison {
    /// The difference that the verdict is of.
    pub fn headline(&self) -> Option<Difference> {
        self.like_for_like.as_ref().map(|found| found.difference).or(self.difference)
    }

    /// `a - b` of the pooled figures. Two failures have none.
    pub fn estimate(&self) -> Option<Estimate> {
        Some(self.difference.filter(|_| !self.have_both_failed())?.estimate)
    }

    pub fn have_both_failed(&self) -> bool {
        self.difference.is_some_and(|it| it.figures.iter().all(|figure| figure.is_infinite()))
    }

    /// `a / b - 1` of the headline.
    pub fn relative(&self) -> Option<Estimate> {
        self.headline()?.relative
    }

    /// What may be said of the two pooled figures.
    pub fn pooled_verdict(&self) -> Verdict {
        self.difference.map_or(Verdict::InsufficientData, |difference| difference.verdict)
    }

    /// The like-for-like comparison, where it says more than the pooled figures do.
    pub fn over_cells(&self) -> Option<&LikeForLike> {
        self.like_for_like.as_ref().filter(|found| !found.labels.is_empty())
    }

    pub fn is_of_the_same_cells(&self) -> bool {
        self.left_out.iter().all(|it| it.records == 0) && self.like_for_like.as_ref().is_some_and(|it| it.left_out == 0)
    }

    pub fn is_settled(&self) -> bool {
        self.verdict.is_settled()
    }

    /// Whether there is no winner because the cells name different ones.
    pub fn depends(&self) -> bool {
        self.obstacle == Some(Obstacle::CasesDisagree)
    }

    /// `None` without a verdict, or for a measure with no direction.
    pub fn winner(&self, measure: &Measure) -> Option<Side> {
        let a_wins = (self.verdict == Verdict::Lower) == (measure.better == Direction::Lower);
        (self.is_settled() && measure.better != Direction::Unknown).then_some(if a_wins { Side::A } else { Side::B })
    }
}

impl LikeForLike {
    /// Whether each side is shown to be the lower somewhere: in a cell, or over all of them.
    pub(super) fn depends(&self) -> bool {
        let is_shown =
            |verdict| self.difference.verdict == verdict || self.named.iter().any(|(_, it)| it.verdict == verdict);
        is_shown(Verdict::Lower) && is_shown(Verdict::Higher)
    }

    /// Whether the interval comes from the spread of the cells.
    pub(super) fn is_sampled(&self) -> bool {
        self.won.of >= MIN_CASES || self.named.iter().any(|(_, cell)| cell.verdict == Verdict::InsufficientData)
    }

    /// Whether this verdict names a side, and no cell leans the other way.
    pub(super) fn is_unanimous(&self, verdict: Verdict) -> bool {
        (verdict == Verdict::Lower && self.won.b == 0) || (verdict == Verdict::Higher && self.won.a == 0)
    }

    pub(super) fn forget_verdicts(&mut self) {
        for difference in std::iter::once(&mut self.difference).chain(self.named.iter_mut().map(|(_, it)| it)) {
            *difference = Difference::unjudged(difference.figures);
        }
    }
}
