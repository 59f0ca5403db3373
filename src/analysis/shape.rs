//! What charts show of many times: the points while they can be told apart, and a summary beyond.

use rayon::prelude::*;

use super::{Scale, Timed};
use crate::stats::{Percentile, nearest_ranks};
use crate::study::Study;

/// More points than this would smear.
const MOST_POINTS: usize = 300;
const BINS: usize = 64;
const WINDOWS: usize = 50;
const GRID_SIDE: usize = 40;

/// The normal times of a run's modes, on one axis.
#[derive(Debug, Clone)]
pub struct Shapes {
    pub scale: Scale,
    pub modes: Vec<ModeShape>,
}

#[derive(Debug, Clone)]
pub struct ModeShape {
    pub mode: String,
    pub records: usize,
    /// Records without a full answer, which have no place on the axis.
    pub unanswered: usize,
    /// The least and the greatest time of the others.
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

/// Times in run order. They are infinite where there was no full answer.
#[derive(Debug, Clone)]
pub enum Course {
    Points(Vec<f64>),
    /// The p50 and p95 of equal stretches of the run.
    Windows(Vec<[f64; 2]>),
}

/// The times of pairs, `a` against `b`, on one axis.
#[derive(Debug, Clone)]
pub struct Scatter {
    pub scale: Scale,
    /// Places on the axis for `a` and `b`, and how many pairs lie there.
    pub marks: Vec<(f64, f64, u32)>,
    /// The side of a square of the grid, as a share of the axis, where pairs are counted rather than drawn.
    pub grid: Option<f64>,
    /// Pairs in which a mode gave no full answer.
    pub unanswered: usize,
}

impl Shapes {
    pub(super) fn of(study: &Study, normal: &[Timed]) -> Option<Self> {
        let scale = Scale::of(normal.iter().filter_map(|timed| timed.span).flatten())?;
        let with_times = normal.par_iter().filter(|timed| !timed.times.is_empty());
        let modes = with_times
            .map(|timed| ModeShape::of(study.shown(timed.records.mode.name), &timed.times, timed.span, scale));
        Some(Self { scale, modes: modes.collect() })
    }
}

impl ModeShape {
    fn of(mode: &str, times: &[f64], span: Option<[f64; 2]>, scale: Scale) -> Self {
        let records = times.len();
        let finite = || times.iter().copied().filter(|time| time.is_finite());
        let unanswered = records - finite().count();
        let (spread, course) = if records <= MOST_POINTS {
            (Spread::Points(finite().collect()), Course::Points(times.to_vec()))
        } else {
            let (mut bins, bin_of) = (vec![0; BINS], scale.binner(BINS as u32));
            finite().for_each(|time| bins[bin_of(time)] += 1);
            let window = |index| {
                let window = &times[index * records / WINDOWS..(index + 1) * records / WINDOWS];
                nearest_ranks(window, [Percentile::P50, Percentile::P95])
            };
            (Spread::Bins(bins), Course::Windows((0..WINDOWS).map(window).collect()))
        };
        Self { mode: mode.to_owned(), records, unanswered, span, spread, course }
    }
}

impl Scatter {
    pub(super) fn of(a: &[f64], b: &[f64], scale: Scale) -> Option<Self> {
        let answered = || a.iter().zip(b).filter(|(a, b)| a.is_finite() & b.is_finite()).map(|(a, b)| (*a, *b));
        let unanswered = Some(a.len() - answered().count()).filter(|unanswered| *unanswered < a.len())?;
        if a.len() <= MOST_POINTS {
            let marks = answered().map(|(a, b)| (scale.position(a), scale.position(b), 1)).collect();
            return Some(Self { scale, marks, grid: None, unanswered });
        }
        let (mut counts, bin_of) = (vec![0; GRID_SIDE * GRID_SIDE], scale.binner(GRID_SIDE as u32));
        answered().for_each(|(a, b)| counts[bin_of(a) * GRID_SIDE + bin_of(b)] += 1);
        let centre = |bin: usize| (bin as f64 + 0.5) / GRID_SIDE as f64;
        let filled = counts.into_iter().enumerate().filter(|(_, count)| *count > 0);
        let marks = filled.map(|(square, count)| (centre(square / GRID_SIDE), centre(square % GRID_SIDE), count));
        Some(Self { scale, marks: marks.collect(), grid: Some(1.0 / GRID_SIDE as f64), unanswered })
    }
}
