//! The difference between the same percentile of two samples, and the verdict that it earns.

use serde::{Deserialize, Serialize};

use super::estimate::minus;
use super::quantile::Sample;
use super::{Estimate, Percentile, Quantile, RESAMPLES, Ranks, Rule, TAIL, resample, serial};

/// The fewest records a side that can earn a verdict.
pub const MIN_RECORDS: usize = 10;

/// What the interval of `a - b` says of `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval is below 0.
    Faster,
    /// The whole interval is above 0.
    Slower,
    /// The interval includes 0. This is no evidence that the two are the same.
    Inconclusive,
    /// There are too few records for an interval.
    InsufficientData,
}

/// What to compare, and how the times were taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// The percentile to compare.
    pub percentile: Percentile,
    /// How its point values are read.
    pub rule: Rule,
    /// Whether `a[i]` pairs with `b[i]`. Sides of unequal length never pair.
    pub paired: bool,
    /// The whole unit that times were recorded in, or 0 if there is none.
    pub resolution: f64,
}

/// The outcome of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The percentile of `a`.
    pub a: Quantile,
    /// The percentile of `b`.
    pub b: Quantile,
    /// `a - b`. Both ends are open with insufficient data, and closed otherwise.
    pub estimate: Estimate,
    /// Which side of 0 the interval is on.
    pub verdict: Verdict,
    /// The factor by which serial dependence widened the interval, if it did. Where each side was
    /// widened by itself, this is the larger factor.
    pub stretch: Option<f64>,
}

/// Compares a percentile of `a` with that of `b`, or gives `None` if a side is empty.
///
/// Times are in time order. `compare(b, a)` is the exact mirror of `compare(a, b)`.
pub fn compare(a: &[f64], b: &[f64], design: Design) -> Option<Difference> {
    let (mut a, mut b) = (Side::new(a, design)?, Side::new(b, design)?);
    let value = minus(a.quantile.estimate.value, b.quantile.estimate.value);
    let interval = interval(&mut a, &mut b, design);
    // An interpolated value can lie outside the interval, which then grows to hold it.
    let lo = interval.map(|interval| interval.lo.min(value) - design.resolution);
    let hi = interval.map(|interval| interval.hi.max(value) + design.resolution);
    let verdict = match lo.zip(hi) {
        None => Verdict::InsufficientData,
        Some((_, hi)) if hi < 0.0 => Verdict::Faster,
        Some((lo, _)) if lo > 0.0 => Verdict::Slower,
        Some(_) => Verdict::Inconclusive,
    };
    Some(Difference {
        a: a.quantile,
        b: b.quantile,
        estimate: Estimate { value, lo, hi },
        verdict,
        stretch: interval.and_then(|interval| interval.stretch),
    })
}

struct Side<'a> {
    sample: Sample<'a>,
    quantile: Quantile,
    /// The nearest-rank value, with the interval that independent records would have.
    unstretched: Estimate,
}

impl<'a> Side<'a> {
    fn new(times: &'a [f64], design: Design) -> Option<Self> {
        let mut sample = Sample::new(times)?;
        let ranks = Ranks::new(design.percentile, times.len());
        Some(Self {
            quantile: sample.quantile(design.percentile, ranks, design.rule),
            unstretched: sample.between(ranks, design.percentile),
            sample,
        })
    }

    /// The ends of the side's own interval, if it has the records for a verdict.
    fn ends(&self) -> Option<(f64, f64)> {
        let Estimate { lo, hi, .. } = self.quantile.estimate;
        lo.zip(hi).filter(|_| self.sample.times.len() >= MIN_RECORDS)
    }

    /// The side's own interval around the nearest-rank value, so that no rule can move its arms.
    fn stretched(&self) -> Estimate {
        Estimate { value: self.unstretched.value, ..self.quantile.estimate }
    }
}

#[derive(Clone, Copy)]
struct Interval {
    lo: f64,
    hi: f64,
    stretch: Option<f64>,
}

fn interval(a: &mut Side, b: &mut Side, design: Design) -> Option<Interval> {
    let ((a_lo, a_hi), (b_lo, b_hi)) = (a.ends()?, b.ends()?);
    let (lo, hi) = if a_hi.is_infinite() || b_hi.is_infinite() {
        // This range leaves out 0 just when the two intervals are disjoint.
        (minus(a_lo, b_hi), minus(a_hi, b_lo))
    } else if design.paired && a.sample.times.len() == b.sample.times.len() {
        return paired_interval(a, b, design.percentile);
    } else {
        combined_ends(a.stretched(), b.stretched())?
    };
    let stretches = [a.quantile.stretch, b.quantile.stretch];
    let stretch = stretches.into_iter().flatten().reduce(f64::max);
    Some(Interval { lo, hi, stretch })
}

fn paired_interval(a: &mut Side, b: &mut Side, percentile: Percentile) -> Option<Interval> {
    let (mut lo, mut hi) = if percentile == Percentile::P50 {
        resampled_ends(&mut a.sample, &mut b.sample)?
    } else {
        combined_ends(a.unstretched, b.unstretched)?
    };
    let (a_value, b_value) = (a.unstretched.value, b.unstretched.value);
    let stretch = serial::paired_stretch(a.sample.times, a_value, b.sample.times, b_value);
    if let Some(factor) = stretch {
        let centre = a_value - b_value;
        lo = centre - factor * (centre - lo).max(0.0);
        hi = centre + factor * (hi - centre).max(0.0);
    }
    Some(Interval { lo, hi, stretch })
}

/// Each arm is the root sum of squares of the two arms that push the difference that way.
fn combined_ends(a: Estimate, b: Estimate) -> Option<(f64, f64)> {
    // `hypot` need not be symmetric in its last bit, so its arguments get a fixed order.
    let combine = |x: f64, y: f64| x.max(y).hypot(x.min(y));
    let down = combine(a.value - a.lo?, b.hi? - b.value);
    let up = combine(a.hi? - a.value, b.value - b.lo?);
    let centre = a.value - b.value;
    Some((centre - down, centre + up))
}

/// The middle 95% of the resampled differences of medians.
fn resampled_ends(a: &mut Sample, b: &mut Sample) -> Option<(f64, f64)> {
    let mut differences: Vec<f64> = resample::medians(a, b)?.into_iter().map(|(a, b)| minus(a, b)).collect();
    let in_tail = (TAIL * RESAMPLES as f64).round() as usize;
    let mut at = |index| *differences.select_nth_unstable_by(index, f64::total_cmp).1;
    Some((at(in_tail - 1), at(RESAMPLES - in_tail)))
}
