//! What charts show of many values: the points while they can be told apart, and a summary beyond.

use rayon::prelude::*;

use super::evaluator::Evaluator;
use super::figure::{Contrast, Scope};
use super::scale::Scale;
use super::statistic::Statistic;
use crate::stats::{Percentile, finite_extremes, nearest_rank};
use crate::study::{Class, Direction, MeasureId, Row, RunId, Study, Text};

/// More points than this would smear.
const MOST_POINTS: usize = 300;
const BINS: usize = 64;
const WINDOWS: usize = 50;
const GRID_SIDE: usize = 40;

/// The values of some modes in one run, on one axis.
#[derive(Debug, Clone)]
pub struct Shapes {
    pub scale: Scale,
    pub modes: Vec<ModeShape>,
}

#[derive(Debug, Clone)]
pub struct ModeShape {
    pub mode: Text,
    pub records: usize,
    /// Failed records, which have no place on the axis.
    pub failed: usize,
    /// The least and the greatest value of the others.
    pub span: Option<[f64; 2]>,
    pub spread: Spread,
    pub course: Course,
}

#[derive(Debug, Clone)]
pub enum Spread {
    Points(Vec<f64>),
    /// Counts in equal stretches of the axis.
    Bins(Vec<u32>),
}

/// Values in run order. They are infinite where a record failed.
#[derive(Debug, Clone)]
pub enum Course {
    Points(Vec<f64>),
    /// For equal stretches of the run, the median and the value that the worst 5% lie beyond.
    Windows(Vec<[f64; 2]>),
}

/// The values of pairs, `a` against `b`, on one axis.
#[derive(Debug, Clone)]
pub struct Scatter {
    pub scale: Scale,
    /// Places on the axis for `a` and `b`, and how many pairs lie there.
    pub marks: Vec<(f64, f64, u32)>,
    /// The side of a square of the grid, as a share of the axis, where pairs are counted rather than drawn.
    pub grid: Option<f64>,
    /// Pairs in which a record failed.
    pub failed: usize,
}

impl Shapes {
    /// Of those of `modes` that hold the measure in the scope's first run.
    pub fn of(evaluator: &Evaluator, scope: &Scope, modes: &[Text], measure: MeasureId) -> Option<Self> {
        let run = *scope.runs.first()?;
        let sample = |mode: &Text| (*mode, evaluator.sample(&scope.figure(*mode, measure, Statistic::P50), run));
        let samples: Vec<_> = modes.par_iter().map(sample).filter(|(_, sample)| !sample.values.is_empty()).collect();
        let scale = Scale::of(samples.iter().flat_map(|(_, sample)| finite_extremes(&sample.values)).flatten())?;
        let better = evaluator.study.measure(measure).better;
        let modes = samples.par_iter().map(|(mode, sample)| ModeShape::of(*mode, &sample.values, scale, better));
        Some(Self { scale, modes: modes.collect() })
    }
}

impl ModeShape {
    fn of(mode: Text, values: &[f64], scale: Scale, better: Direction) -> Self {
        let records = values.len();
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let (failed, span) = (records - finite().count(), finite_extremes(values));
        if records <= MOST_POINTS {
            let spread = Spread::Points(finite().collect());
            return Self { mode, records, failed, span, spread, course: Course::Points(values.to_vec()) };
        }
        let (mut bins, bin_of) = (vec![0; BINS], scale.binner(BINS as u32));
        finite().for_each(|value| bins[bin_of(value)] += 1);
        let sign = if better == Direction::Higher { -1.0 } else { 1.0 };
        let window = |index| {
            let window = &values[index * records / WINDOWS..(index + 1) * records / WINDOWS];
            let worst_last = Vec::from_iter(window.iter().map(|value| sign * value));
            [Percentile::P50, Percentile::P95].map(|percentile| sign * nearest_rank(&worst_last, percentile))
        };
        let course = Course::Windows((0..WINDOWS).map(window).collect());
        Self { mode, records, failed, span, spread: Spread::Bins(bins), course }
    }
}

impl Scatter {
    /// The nth record of a case in `a` pairs with the nth in `b`.
    pub fn of(evaluator: &Evaluator, contrast: &Contrast, run: RunId) -> Option<Self> {
        let [a, b] = contrast.sides().map(|figure| evaluator.sample(figure, run));
        let partners = a.rows.partners_in(&b.rows, &evaluator.study.table);
        let pairs = partners.iter().map(|[ours, theirs]| [a.values[*ours as usize], b.values[*theirs as usize]]);
        let pairs = pairs.filter(|[a, b]| a.is_finite() && b.is_finite());
        let (scale, drawn) = (Scale::of(pairs.clone().flatten())?, pairs.clone().count());
        let failed = partners.len() - drawn;
        if drawn <= MOST_POINTS {
            let marks = pairs.map(|[a, b]| (scale.position(a), scale.position(b), 1)).collect();
            return Some(Self { scale, marks, grid: None, failed });
        }
        let (mut counts, bin_of) = (vec![0; GRID_SIDE * GRID_SIDE], scale.binner(GRID_SIDE as u32));
        pairs.for_each(|[a, b]| counts[bin_of(a) * GRID_SIDE + bin_of(b)] += 1);
        let centre = |bin: usize| (bin as f64 + 0.5) / GRID_SIDE as f64;
        let filled = counts.into_iter().enumerate().filter(|(_, count)| *count > 0);
        let marks = filled.map(|(square, count)| (centre(square / GRID_SIDE), centre(square % GRID_SIDE), count));
        Some(Self { scale, marks: marks.collect(), grid: Some(1.0 / GRID_SIDE as f64), failed })
    }
}

/// The runs from the oldest to the newest. `None` unless each has a start on the same clock.
pub fn in_time_order(study: &Study, runs: &[RunId]) -> Option<Vec<RunId>> {
    let start = |row: &Row| {
        let traits = study.table.traits(*row);
        study.table.started_ns(*row).filter(|_| !traits.starts_only_order && !traits.starts_are_relative)
    };
    let first = |run: &RunId| {
        let starts = study.runs[*run].modes.iter().filter_map(|mode| start(mode.rows(Class::All).first()?));
        Some((starts.min()?, *run))
    };
    let mut started = runs.iter().map(first).collect::<Option<Vec<_>>>()?;
    started.sort_unstable();
    Some(started.into_iter().map(|(_, run)| run).collect())
}
