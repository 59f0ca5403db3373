//! What the records so far say: who leads, and how well the differences are known.

use crate::analysis::{Evaluator, Place, Scope};
use crate::stats::Estimate;

#[derive(Debug, Clone, Default)]
pub struct Outlook {
    /// Half the width of the widest interval of a ratio, as a share. `None` while any has no bounds.
    pub precision: Option<f64>,
    pub leading: Option<Leading>,
    /// Every mode fails most of the time.
    pub all_fail: bool,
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
    /// Each mode is held against the best. A lone mode is held to its own figure.
    pub fn of(evaluator: &Evaluator) -> Self {
        let study = evaluator.study;
        let scope = Scope::of(&Vec::from_iter(0..study.runs.len()));
        let mut places = evaluator.ranking(&scope, study.main_measure()).places;
        // More rounds cannot narrow the time of a mode that surely has none.
        places.retain(|place| !place.figure.estimate.lo.is_some_and(f64::is_infinite));
        let against_best = |place: &Place| place.against_best.as_ref()?.relative();
        let precision = match &places[..] {
            [] => None,
            [only] => half_width(only.figure.estimate, 0.0),
            [_, rest @ ..] => {
                rest.iter().try_fold(0.0, |widest, place| Some(half_width(against_best(place)?, 1.0)?.max(widest)))
            }
        };
        let leading = places.get(1).and_then(|second| {
            let name = |place: &Place| study.shown(place.mode).to_owned();
            Some(Leading { first: name(&places[0]), second: name(second), gap: against_best(second)?.value })
        });
        Self { precision, leading, all_fail: places.is_empty() }
    }
}

/// On the scale of ratios, so that it is the same whichever mode is called the first.
fn half_width(estimate: Estimate, offset: f64) -> Option<f64> {
    let ratio = (estimate.hi? + offset) / (estimate.lo? + offset);
    Some(ratio.sqrt() - 1.0).filter(|width| width.is_finite())
}
