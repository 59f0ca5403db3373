//! What it would take to settle a comparison: more records, more cases or more runs, and perhaps a shuffle.

use serde::Serialize;

use super::comparer::Comparer;
use super::evaluator::Evaluator;
use super::figure::Contrast;
use super::schedule::Measured;
use super::sides::Sides;
use crate::stats::{self, Aggregate, Design, Difference, MIN_CASES, MIN_RECORDS, Method, Units, Verdict};

/// Below this many records, the width of an interval is itself too uncertain to plan on.
const ROUGH_BELOW: usize = 72;

/// An experiment that would find a difference of a given size four times in five.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Plan {
    /// What is short, and how many of those each side needs in all.
    pub short: Shortage,
    pub count: u64,
    /// The records of each side that this comes to.
    pub records: u64,
    /// Whether the sides must change to shuffled rounds.
    pub shuffle: bool,
    pub rough: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    Records,
    Cases,
    Runs,
}

/// Half the width of the interval, as a share of the figure of `b`.
fn half_width(Difference { figures: [_, b], estimate, relative, .. }: Difference, method: Method) -> Option<f64> {
    let width = match relative.filter(|_| matches!(method.aggregate, Aggregate::Percentile(_))) {
        Some(relative) => relative.hi?.ln_1p() - relative.lo?.ln_1p(),
        None => (estimate.hi? - estimate.lo?) / b.abs(),
    };
    Some(width / 2.0).filter(|half| half.is_finite())
}

impl Evaluator<'_> {
    /// For a true difference of `effect`, as a share. `None` where there is a winner, or no larger experiment would help.
    pub fn plan(&self, contrast: &Contrast, effect: f64) -> Option<Plan> {
        let comparison = self.comparison(contrast);
        let is_open = comparison.verdict == Verdict::Inconclusive && !comparison.depends();
        let found = comparison.like_for_like.as_ref().filter(|_| is_open)?;
        let is_within = |end: Option<f64>| end.is_some_and(|end| end.abs() <= effect);
        if found.difference.relative.is_some_and(|share| is_within(share.lo) && is_within(share.hi)) {
            return None;
        }
        let sides = Sides::of(&self.sampler, contrast);
        let comparer = Comparer::new(&self.sampler, &contrast.a, contrast.level, &sides);
        let (method, records) = (comparer.method, comparison.sizes[0].min(comparison.sizes[1]));
        // Rounding widens the interval by a step however many records there are.
        let rounding = method.step / found.difference.figures[1].abs();
        let wanted = stats::half_width_to_find(effect.ln_1p() - rounding, method.level);
        let width_under = |redesign: fn(Design) -> Design| {
            let comparer = Comparer { method: Method { step: 0.0, ..method }, redesign, ..comparer };
            half_width(comparer.verdict(&sides).headline()?, method)
        };
        let noise =
            width_under(if method.drifts { |_| Units::PlannedRounds.into() } else { |_| Units::Records.into() })?;
        let own = width_under(std::convert::identity).unwrap_or(f64::INFINITY);
        let runs = comparison.runs[0].len().min(comparison.runs[1].len());
        let (short, now, count) = match found.design.units {
            Units::PairedRuns | Units::Runs if own > noise => {
                (Shortage::Runs, runs, stats::runs_needed(runs, own, wanted, method.level)?)
            }
            _ if found.is_sampled() => {
                let samples = sides.samples.each_ref().map(|side| &**side);
                let within = self
                    .sampler
                    .with_cells(samples, &found.labels, |by_cell| stats::noise_within_cells(by_cell, method));
                // More repeats shrink only the noise within the cells, and leave what they truly differ by.
                let left = wanted.powi(2) - (noise.powi(2) - within.powi(2)).max(0.0);
                match left > wanted.powi(2) / 2.0 && within > wanted {
                    true => (Shortage::Records, records, stats::units_needed(records, within, left.sqrt())?),
                    false => {
                        let cases =
                            comparison.cases.map(|it| it.of).filter(|it| *it >= MIN_CASES).unwrap_or(found.won.of);
                        (Shortage::Cases, cases, stats::units_needed(cases, noise, wanted)?)
                    }
                }
            }
            _ => (Shortage::Records, records, stats::units_needed(records, noise, wanted)?),
        };
        let shuffle = method.drifts
            && short != Shortage::Runs
            && !matches!(comparison.measured, Measured::Shuffled | Measured::Mixed);
        // As many again, measured in the same way, would be no advice.
        let (short, count) = match count <= now as u64 {
            true if shuffle => (Shortage::Records, records.max(MIN_RECORDS) as u64),
            true => (short, 2 * now as u64),
            false => (short, count),
        };
        let each = if short == Shortage::Records { 1 } else { records.div_ceil(now) as u64 };
        Some(Plan { short, count, records: count.saturating_mul(each), shuffle, rough: records < ROUGH_BELOW })
    }
}
