//! The independent units of a comparison, and the one interval that each kind of unit has.

use std::ops::Range;
use std::sync::Arc;

use super::autocorrelation;
use super::cases::Cases;
use super::estimate::Interval;
use super::groups::{ENOUGH, differ_at};
use super::level::{Level, t_leaving};
use super::method::{Aggregate, Method};
use super::moments::{extremes, finite_extremes, mean, variance};
use super::percentile::Rule;
use super::scale::Scaling;
use super::series::{Series, point};
use super::signed_ranks;

/// A side that may have drifted is cut into this many blocks, in time order.
pub(super) const BLOCKS: usize = 5;
/// Sides that advanced together are cut into this many, which pair as rounds do.
const INTERLEAVED_BLOCKS: usize = 10;
/// More rounds are taken in this many batches, which also absorbs a slow stretch of one side.
const MOST_ROUNDS: usize = 200;
/// The unmeasured gap follows Student's t with so many degrees of freedom, for the long tail of real forks.
const GAP_DEGREES: f64 = 2.0;

/// Units that do not overlap differ by at least the distance between them, less an unmeasured gap of this share.
const SEPARATION: f64 = 0.1;
/// A few runs in a row lie apart by drift far more often than blocks do, so their gap is so many times as wide.
const UNORDERED_SEPARATIONS: f64 = 3.0;

/// What varies independently in an experiment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    /// Each record, of a measure that does not drift.
    Records,
    /// Shuffled rounds: `a[i]` was measured beside `b[i]`.
    Rounds,
    /// The rounds that a plan would take, which owe nothing to the slow stretches of these records.
    PlannedRounds,
    /// Stretches of time in which both sides were measured, in no fixed order.
    Interleaved,
    /// Runs that each hold both sides.
    PairedRuns,
    /// Runs of one side each, which are known to be independent.
    Runs,
    /// Runs of one side each, in an order that nothing shows. They may have drifted, as blocks do.
    UnorderedRuns,
    /// Blocks of each side, the nth of one measured just before the nth of the other.
    PairedBlocks,
    /// Blocks of each side, measured at different times.
    Blocks,
}

/// How two sides were measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    pub units: Units,
    /// The share by which identical sides may differ, nine times in ten, in a way that the records cannot show.
    pub unmeasured: f64,
}

impl Units {
    pub fn are_runs(self) -> bool {
        matches!(self, Self::PairedRuns | Self::Runs | Self::UnorderedRuns)
    }

    pub fn are_blocks(self) -> bool {
        matches!(self, Self::PairedBlocks | Self::Blocks)
    }

    /// Whether their error is common to all cells, so that more cells do not shrink it.
    pub(super) fn are_shared(self) -> bool {
        self.are_runs() || self.are_blocks()
    }
}

impl From<Units> for Design {
    fn from(units: Units) -> Self {
        Self { units, unmeasured: 0.0 }
    }
}

impl Design {
    /// The ends of `scale(a) - scale(b)`, from one figure a unit. `None` where nothing shows how far units vary.
    pub(super) fn ends(self, sides: [&Series; 2], method: Method, scale: Scaling) -> Option<(f64, f64)> {
        let (level, fewest) = (method.level, sides[0].len().min(sides[1].len()));
        let size = scale.size_of(sides.map(|side| side.figure(method)));
        if let Some(gaps) = self.paired_gaps(sides, method, scale) {
            let (lo, hi) = signed_ranks::interval(&gaps, level).or_else(|| student(gaps.clone(), level))?;
            let centre = if (hi - lo).is_finite() { lo.midpoint(hi) } else { 0_f64.clamp(lo, hi) };
            let factor = if self.units == Units::PlannedRounds { 1.0 } else { self.stretch(&gaps, size, level) };
            let Interval { lo, hi, .. } = Interval::new(lo, centre, hi).stretched(factor);
            return Some((lo, hi));
        }
        let answered = |side: &Series| side.len() - side.failures();
        let count = match self.units {
            Units::PairedBlocks => BLOCKS.min(answered(sides[0])).min(answered(sides[1])),
            _ => BLOCKS,
        };
        let [a, b] = sides.map(|side| {
            let figures = match self.units {
                units if units.are_runs() => side.by_run(method),
                units if units.are_blocks() => side.by_block(count, method),
                _ => side[..].into(),
            };
            Vec::from_iter(figures.iter().map(|figure| scale.of(*figure)))
        });
        // One unit that lies far out inflates the variance, but must not cost a clear gap its verdict.
        let is_separable = self.units.are_shared() && fewest >= BLOCKS;
        let ([a_least, a_most], [b_least, b_most]) = (extremes(&a), extremes(&b));
        let times = if self.units == Units::UnorderedRuns { UNORDERED_SEPARATIONS } else { 1.0 };
        let margin = if is_separable { times * size * self.separation(level) } else { f64::INFINITY };
        let [a, b] = [capped(a)?, capped(b)?];
        let (centre, reach) = (mean(&a) - mean(&b), self.half_width(&a, &b, size, level)?);
        Some(((centre - reach).max(a_least - b_most - margin), (centre + reach).min(a_most - b_least + margin)))
    }

    /// How much less than the distance between them two sides may differ whose units do not overlap.
    fn separation(self, level: Level) -> f64 {
        Self { unmeasured: self.unmeasured.max(SEPARATION), ..self }.gap(level)
    }

    /// A search does not widen this margin, since the two sides of a round share their sitting.
    fn stretch(self, gaps: &[f64], size: f64, level: Level) -> f64 {
        autocorrelation::of_gaps(gaps, size * self.separation(Level::STANDARD), level)
    }

    /// Half the width that the unmeasured gap has by itself, on logarithms.
    pub(super) fn gap(self, level: Level) -> f64 {
        self.unmeasured.ln_1p() * level.of_outliers().t(GAP_DEGREES) / t_leaving(0.05, GAP_DEGREES)
    }

    /// The gap in each round, where the design has rounds.
    fn paired_gaps(self, [a, b]: [&Series; 2], method: Method, scale: Scaling) -> Option<Vec<f64>> {
        let rounds = a.len().min(b.len());
        let gaps = |a: &[f64], b: &[f64]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| scale.between([*a, *b])));
        match self.units {
            Units::Rounds | Units::PlannedRounds if rounds <= MOST_ROUNDS => Some(gaps(a, b)),
            Units::Rounds | Units::PlannedRounds => {
                let batch = |place: usize| place * rounds / MOST_ROUNDS..(place + 1) * rounds / MOST_ROUNDS;
                Some((0..MOST_ROUNDS).map(|place| scale.median_gap(&a[batch(place)], &b[batch(place)])).collect())
            }
            Units::Interleaved => {
                let [a, b] = [a, b].map(|side| side.by_block(INTERLEAVED_BLOCKS.min(rounds), method));
                Some(gaps(&a, &b)).filter(|gaps| !gaps.is_empty())
            }
            _ => None,
        }
    }

    /// From the finite figures of each side's units. `size` turns a share into a distance on their scale.
    pub(super) fn half_width(self, a: &[f64], b: &[f64], size: f64, level: Level) -> Option<f64> {
        let [(a_variance, a_count), (b_variance, b_count)] =
            [a, b].map(|units| (if units.len() > 1 { variance(units) } else { 0.0 }, units.len() as f64));
        let of_gaps = || variance(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b)));
        let (of_a, of_b) = (a_variance / a_count, b_variance / b_count);
        let (variance, degrees) = match self.units {
            // Drift does not average out, so its variance is not divided by the number of blocks.
            Units::Blocks | Units::UnorderedRuns => (a_variance + b_variance, a_count + b_count - 2.0),
            Units::PairedBlocks => (of_gaps(), a_count - 1.0),
            Units::PairedRuns => (of_gaps() / a_count, a_count - 1.0),
            _ => {
                (of_a + of_b, (of_a + of_b).powi(2) / (of_a.powi(2) / (a_count - 1.0) + of_b.powi(2) / (b_count - 1.0)))
            }
        };
        let gap = size * self.gap(level);
        match () {
            _ if a.len().max(b.len()) < 2 => (gap > 0.0).then_some(gap),
            _ if variance == 0.0 => Some(gap),
            _ => (degrees >= 1.0).then(|| gap.hypot(level.t(degrees) * variance.sqrt())),
        }
    }
}

/// Whether the gap between two sides in rounds moves from run to run, beyond chance.
pub fn gap_moves([a, b]: [&Series; 2], method: Method) -> bool {
    let scale = Scaling::suiting(method, a.least().min(b.least()));
    let gaps = |(ours, theirs): (Range<usize>, Range<usize>)| {
        let step = ours.len().div_ceil(MOST_ROUNDS).max(1);
        Vec::from_iter(a[ours].iter().zip(&b[theirs]).step_by(step).map(|(a, b)| scale.between([*a, *b])))
    };
    differ_at(0.01, &Vec::from_iter(a.runs().zip(b.runs()).map(gaps)))
}

/// Whether the gaps of the rounds lean to one side, as when one mode alone has a second hump. Their typical size is
/// then not the gap between the medians.
///
/// Symmetric gaps have signs like the tosses of a coin, from the furthest inwards (Butler, 1969).
pub(super) fn gaps_are_skewed([a, b]: [&Series; 2], scale: Scaling) -> bool {
    const DEVIATIONS: f64 = 3.0;
    let rounds = a.iter().zip(&b[..]).step_by(a.len().div_ceil(ENOUGH));
    let mut gaps = Vec::from_iter(rounds.map(|(a, b)| scale.between([*a, *b])).filter(|gap| gap.is_finite()));
    let centre = point(&gaps, Aggregate::MEDIAN, Rule::Linear).unwrap_or(0.0);
    gaps.iter_mut().for_each(|gap| *gap -= centre);
    gaps.sort_unstable_by(|a, b| b.abs().total_cmp(&a.abs()));
    let (mut count, mut lead) = (0.0, 0.0);
    gaps.chunk_by(|a, b| a.abs() == b.abs()).filter(|alike| alike[0] != 0.0).any(|alike| {
        count += alike.len() as f64;
        lead += alike.iter().map(|gap| gap.signum()).sum::<f64>();
        lead.abs() >= DEVIATIONS * f64::sqrt(count)
    })
}

/// How far the slow stretches of one side widen an interval that takes each round, or each case that was timed once, as a unit.
pub(super) fn widening([a, b]: [&Series; 2], design: Design, method: Method, scale: Scaling) -> f64 {
    let is_once_each = |(ours, theirs): (&Arc<Cases>, &Arc<Cases>)| !ours.are_repeated() && ours.of == theirs.of;
    let gaps = || Vec::from_iter(a.iter().zip(&b[..]).take(ENOUGH).map(|(a, b)| scale.between([*a, *b])));
    let are_paired = matches!(design.units, Units::Rounds | Units::PairedBlocks)
        && a.cases().zip(b.cases()).is_none_or(is_once_each);
    if are_paired {
        design.stretch(&gaps(), scale.size_of([a, b].map(|it| it.figure(method))), method.level)
    } else {
        1.0
    }
}

/// Each infinite figure replaced by the nearest finite one, or `None` if there is none.
fn capped(mut figures: Vec<f64>) -> Option<Vec<f64>> {
    let [least, most] = finite_extremes(&figures)?;
    figures.iter_mut().for_each(|figure| *figure = figure.clamp(least, most));
    Some(figures)
}

/// Student's interval of the mean gap, for rounds that are too few for their ranks to reach the level.
fn student(gaps: Vec<f64>, level: Level) -> Option<(f64, f64)> {
    let ([least, most], count) = (extremes(&gaps), gaps.len() as f64);
    let Some(gaps) = capped(gaps) else { return Some((least, most)) };
    let reach = (count > 1.0).then(|| level.t(count - 1.0) * (variance(&gaps) / count).sqrt())?;
    Some((mean(&gaps) - reach, mean(&gaps) + reach))
}
