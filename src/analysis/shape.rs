//! What charts show of many times: the points while they can be told apart, and a summary beyond.

use rayon::prelude::*;

use super::Timed;
use crate::stats::{Percentile, nearest_ranks};
use crate::study::Study;

/// More points than this would smear.
const MOST_POINTS: usize = 300;
const BINS: usize = 64;
const WINDOWS: usize = 50;
const GRID_SIDE: usize = 40;
/// Times that span more than this factor get a logarithmic axis.
const LOG_FROM_RATIO: f64 = 12.0;

/// An axis that holds some times. It is never empty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub lo: f64,
    pub hi: f64,
    pub is_log: bool,
}

fn extremes(times: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = times.into_iter().filter(|time| time.is_finite());
    let [lo, hi] = finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[lo, hi], time| [time.min(lo), time.max(hi)]);
    (lo <= hi).then_some([lo, hi])
}

impl Scale {
    /// Infinite times are passed over. `None` if there are no others.
    pub fn of(times: impl IntoIterator<Item = f64>) -> Option<Self> {
        let [lo, hi] = extremes(times)?;
        if lo > 0.0 && hi / lo > LOG_FROM_RATIO {
            let margin = (hi.ln() - lo.ln()) * 0.04;
            return Some(Self { lo: (lo / margin.exp()).max(f64::MIN_POSITIVE), hi: hi * margin.exp(), is_log: true });
        }
        let margin = match (hi - lo).max(hi.abs() * 0.01) {
            span if span > 1e-9 => span * 0.05,
            _ => 1.0,
        };
        Some(Self { lo: if lo >= 0.0 { (lo - margin).max(0.0) } else { lo - margin }, hi: hi + margin, is_log: false })
    }

    /// Where a time lies, from 0 at the low end to 1 at the high end.
    pub fn position(&self, time: f64) -> f64 {
        self.locator()(time)
    }

    fn locator(&self) -> impl Fn(f64) -> f64 + use<> {
        let is_log = self.is_log;
        let stretch = move |time: f64| if is_log { time.ln() } else { time };
        let (start, end) = (stretch(self.lo), stretch(self.hi));
        move |time| ((stretch(time) - start) / (end - start)).clamp(0.0, 1.0)
    }

    /// Sorts times into `bins` equal stretches of the axis.
    fn binner(&self, bins: usize) -> impl Fn(f64) -> usize + use<> {
        let locate = self.locator();
        move |time| ((locate(time) * bins as f64) as usize).min(bins - 1)
    }
}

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
        let spans: Vec<Option<[f64; 2]>> = normal.iter().map(|timed| extremes(timed.times.iter().copied())).collect();
        let scale = Scale::of(spans.iter().flatten().flatten().copied())?;
        let with_times = normal.par_iter().zip(spans).filter(|(timed, _)| !timed.times.is_empty());
        let modes = with_times
            .map(|(timed, span)| ModeShape::of(study.shown(timed.records.mode.name), &timed.times, span, scale));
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
            let (mut bins, bin_of) = (vec![0; BINS], scale.binner(BINS));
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
    pub(super) fn of(a: &[f64], b: &[f64]) -> Option<Self> {
        let answered = || a.iter().zip(b).filter(|(a, b)| a.is_finite() && b.is_finite()).map(|(a, b)| (*a, *b));
        let scale = Scale::of(answered().flat_map(|(a, b)| [a, b]))?;
        let unanswered = a.len() - answered().count();
        if a.len() <= MOST_POINTS {
            let marks = answered().map(|(a, b)| (scale.position(a), scale.position(b), 1)).collect();
            return Some(Self { scale, marks, grid: None, unanswered });
        }
        let (mut counts, bin_of) = (vec![0; GRID_SIDE * GRID_SIDE], scale.binner(GRID_SIDE));
        answered().for_each(|(a, b)| counts[bin_of(a) * GRID_SIDE + bin_of(b)] += 1);
        let centre = |bin: usize| (bin as f64 + 0.5) / GRID_SIDE as f64;
        let filled = counts.into_iter().enumerate().filter(|(_, count)| *count > 0);
        let marks = filled.map(|(square, count)| (centre(square / GRID_SIDE), centre(square % GRID_SIDE), count));
        Some(Self { scale, marks: marks.collect(), grid: Some(1.0 / GRID_SIDE as f64), unanswered })
    }
}
