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
    /// `a / b - 1`, with an interval of its own. `None` where `b` is 0, or either is infinite.
    pub relative: Option<Estimate>,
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
    let basis = Basis::new(&mut a, &mut b, design);
    let interval = basis.as_ref().and_then(|basis| basis.ends(|time| time));
    // An interpolated value can lie outside the interval, which then grows to hold it.
    let lo = interval.map(|(lo, _)| lo.min(value) - design.resolution);
    let hi = interval.map(|(_, hi)| hi.max(value) + design.resolution);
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
        relative: relative([a.quantile, b.quantile].map(|it| it.estimate.value), basis.as_ref(), verdict, design),
        verdict,
        stretch: basis.and_then(|basis| basis.stretch),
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

/// A percentile of logarithms is the logarithm of the percentile, so the same method gives the ratio's interval.
fn relative([a, b]: [f64; 2], basis: Option<&Basis>, verdict: Verdict, design: Design) -> Option<Estimate> {
    let value = Some(a / b - 1.0).filter(|value| value.is_finite() && b.is_finite())?;
    let ends =
        basis.filter(|basis| basis.sides.iter().all(|side| side.value > 0.0)).and_then(|basis| basis.ends(f64::ln));
    // It must not seem to settle what the difference leaves open.
    let held = if verdict == Verdict::Inconclusive { 0.0 } else { value };
    let lo = ends.map(|(lo, _)| (lo.exp_m1().min(value).min(held) - design.resolution / b).max(-1.0));
    let hi = ends.map(|(_, hi)| hi.exp_m1().max(value).max(held) + design.resolution / b);
    Some(Estimate { value, lo, hi })
}

/// What the interval of a difference is made from.
struct Basis {
    /// The nearest-rank values, with their intervals.
    sides: [Estimate; 2],
    /// For the p50 of pairs.
    resampled_medians: Option<Vec<(f64, f64)>>,
    stretch: Option<f64>,
    /// The stretch is yet to be applied, to the difference's arms. Otherwise the sides have it already.
    stretches_difference: bool,
}

impl Basis {
    /// `None` where there are too few records.
    fn new(a: &mut Side, b: &mut Side, design: Design) -> Option<Self> {
        let is_bounded = a.ends()?.1.is_finite() & b.ends()?.1.is_finite();
        if !(is_bounded && design.paired && a.sample.times.len() == b.sample.times.len()) {
            let stretch = [a.quantile.stretch, b.quantile.stretch].into_iter().flatten().reduce(f64::max);
            return Some(Self {
                sides: [a.stretched(), b.stretched()],
                resampled_medians: None,
                stretch,
                stretches_difference: false,
            });
        }
        let is_median = design.percentile == Percentile::P50;
        Some(Self {
            sides: [a.unstretched, b.unstretched],
            resampled_medians: if is_median { Some(resample::medians(&mut a.sample, &mut b.sample)?) } else { None },
            stretch: serial::paired_stretch(a.sample.times, a.unstretched.value, b.sample.times, b.unstretched.value),
            stretches_difference: true,
        })
    }

    /// The ends of `scale(a) - scale(b)`.
    fn ends(&self, scale: fn(f64) -> f64) -> Option<(f64, f64)> {
        let [a, b] = self.sides.map(|side| Estimate {
            value: scale(side.value),
            lo: side.lo.map(scale),
            hi: side.hi.map(scale),
        });
        if a.hi?.is_infinite() || b.hi?.is_infinite() {
            // This range leaves out 0 just when the two intervals are disjoint.
            return Some((minus(a.lo?, b.hi?), minus(a.hi?, b.lo?)));
        }
        let (lo, hi) = match &self.resampled_medians {
            Some(medians) => middle(medians.iter().map(|(a, b)| minus(scale(*a), scale(*b))).collect()),
            None => combined_ends(a, b)?,
        };
        let centre = a.value - b.value;
        Some(match self.stretch.filter(|_| self.stretches_difference) {
            Some(factor) => (centre - factor * (centre - lo).max(0.0), centre + factor * (hi - centre).max(0.0)),
            None => (lo, hi),
        })
    }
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

/// The ends of the middle 95% of the resampled differences.
fn middle(mut differences: Vec<f64>) -> (f64, f64) {
    let in_tail = (TAIL * RESAMPLES as f64).round() as usize;
    let mut at = |index| *differences.select_nth_unstable_by(index, f64::total_cmp).1;
    (at(in_tail - 1), at(RESAMPLES - in_tail))
}
