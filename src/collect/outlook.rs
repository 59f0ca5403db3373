//! What the records so far say: who leads, and how well the differences are known.

use crate::Result;
use crate::analysis::{Comparison, Diff, Evaluator, Gate, History, Place, Scope};
use crate::stats::{Estimate, Level, MIN_RECORDS};

#[derive(Debug, Clone, Default)]
pub struct Outlook {
    /// Half the width of the widest interval of a ratio, as a share. `None` while any has no bounds.
    pub precision: Option<f64>,
    pub leading: Option<Leading>,
    /// Every mode fails most of the time.
    pub all_fail: bool,
    /// A gate needs no more rounds.
    pub is_settled: bool,
}

/// Shares a gate's chance of a false alarm among its looks, so that it may stop as soon as one settles it.
///
/// The nth look gets `1 / (2n(n + 1))` of it, which adds up to a half. The rest is for an end by any other limit.
#[derive(Debug, Clone, Copy, Default)]
pub struct Looks {
    taken: usize,
    has_settled: bool,
}

impl Looks {
    /// The level of the gate's answer.
    pub fn level(self) -> Level {
        Level::STANDARD.shared_among(match self.taken {
            0 => 1,
            taken if self.has_settled => 2 * taken * (taken + 1),
            _ => 2,
        })
    }

    /// What a gate makes of the records so far. Only if it `may_settle` does the look cost anything.
    pub fn at(&mut self, evaluator: &Evaluator, gate: Gate, rounds: u64, may_settle: bool) -> Result<Outlook> {
        let counts = may_settle && rounds >= MIN_RECORDS as u64;
        let taken = self.taken + usize::from(counts);
        let diff = Diff::of(evaluator, &Gate { level: Self { taken, has_settled: true }.level(), ..gate })?;
        *self = Self { taken, has_settled: counts && diff.is_settled() };
        let answered = || diff.rows.iter().filter(|row| row.values.iter().flatten().any(|value| value.is_finite()));
        let worst = answered().filter_map(|row| Some((row, row.comparison.as_ref()?.relative()?.value)));
        let leading = worst.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, gap)| {
            let [first, second] = row.modes.map(|mode| evaluator.study.shown(mode).to_owned());
            Leading { first, second, gap }
        });
        let precision = widest(answered().flat_map(|row| &row.comparison));
        Ok(Outlook { precision, leading, all_fail: answered().next().is_none(), is_settled: self.has_settled })
    }
}

/// The two best modes, by the names that may be shown.
#[derive(Debug, Clone)]
pub struct Leading {
    pub first: String,
    pub second: String,
    /// `second / first - 1`.
    pub gap: f64,
}

impl Outlook {
    /// Each mode is held against the best, and each commit against the one before. A lone mode is held to its figure.
    pub fn of(evaluator: &Evaluator) -> Self {
        if let Some(history) = History::of(evaluator) {
            return Self { precision: widest(history.steps().map(|step| &step.comparison)), ..Self::default() };
        }
        let study = evaluator.study;
        let scope = Scope::of(&Vec::from_iter(0..study.runs.len()));
        let mut places = evaluator.ranking(&scope, study.main_measure()).places;
        // More rounds cannot narrow the time of a mode that surely has none.
        places.retain(|place| !place.figure.estimate.lo.is_some_and(f64::is_infinite));
        let against_best = |place: &Place| place.against_best.as_ref()?.relative();
        let precision = match &places[..] {
            [] => None,
            [only] => half_width(only.figure.estimate, 0.0),
            [_, rest @ ..] => widest(rest.iter().flat_map(|place| &place.against_best)),
        };
        let leading = places.get(1).and_then(|second| {
            let name = |place: &Place| study.shown(place.mode).to_owned();
            Some(Leading { first: name(&places[0]), second: name(second), gap: against_best(second)?.value })
        });
        Self { precision, leading, all_fail: places.is_empty(), is_settled: false }
    }
}

fn widest<'c>(mut comparisons: impl Iterator<Item = &'c Comparison>) -> Option<f64> {
    comparisons.try_fold(0.0, |widest, it| Some(half_width(it.relative()?, 1.0)?.max(widest)))
}

/// On the scale of ratios, so that it is the same whichever mode is called the first.
fn half_width(estimate: Estimate, offset: f64) -> Option<f64> {
    let ratio = (estimate.hi? + offset) / (estimate.lo? + offset);
    Some(ratio.sqrt() - 1.0).filter(|width| width.is_finite())
}
