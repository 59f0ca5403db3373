//! The interval between two figures, as a difference and as a ratio, from first doubt to verdict.

use super::difference::{Difference, Verdict};
use super::estimate::{Estimate, Interval, minus};
use super::scale::Scaling;

/// Figures that differ by less than this share differ by the rounding of floats.
const FLOAT_NOISE: f64 = 1e-12;

/// How far apart two figures are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub figures: [f64; 2],
    /// `a - b`.
    pub difference: Interval,
    /// `ln(a / b)`, where both are positive and finite.
    pub log_ratio: Option<Interval>,
    /// Whether the ratio has the last word where the two disagree. It suits values that vary by factors.
    pub by_ratio: bool,
}

impl Gap {
    /// `ends` is given each scale in turn, and finds the ends of `scale(a) - scale(b)`.
    pub fn new(figures: [f64; 2], mut ends: impl FnMut(Scaling) -> (f64, f64)) -> Self {
        let mut on = |scale: Scaling| {
            let (lo, hi) = ends(scale);
            Interval::new(lo, scale.between(figures), hi)
        };
        let has_ratio = figures.iter().all(|figure| *figure > 0.0 && figure.is_finite());
        Self {
            figures,
            difference: on(Scaling::Plain),
            log_ratio: has_ratio.then(|| on(Scaling::Log)),
            by_ratio: false,
        }
    }

    /// Of two sides whose errors have nothing to do with each other.
    pub fn of_independent(a: Interval, b: Interval) -> Self {
        Self::new([a.value, b.value], |scale| {
            let centre = scale.between([a.value, b.value]);
            (centre, centre)
        })
        .with_doubts(a, b)
    }

    /// From the least to the most that two intervals allow. It leaves out 0 only if they are disjoint.
    pub fn of_extremes(a: Interval, b: Interval) -> Self {
        Self::new([a.value, b.value], |scale| (scale.between([a.lo, b.hi]), scale.between([a.hi, b.lo])))
    }

    /// Adds a doubt about each side. An arm is the root sum of squares of the arms that push it that way.
    pub fn with_doubts(self, a: Interval, b: Interval) -> Self {
        self.map(|gap, scale| {
            let [a, b] = [a, b].map(|side| side.map(|value| scale.of(value)));
            let both = Interval::around(0.0, a.down(), a.up()).with_doubt(b.up(), b.down());
            gap.with_doubt(both.down(), both.up())
        })
    }

    pub fn stretched(self, factor: f64) -> Self {
        self.map(|gap, _| gap.stretched(factor))
    }

    /// Makes the interval `factor` times as wide, by adding as much to either end.
    pub fn padded(self, factor: f64) -> Self {
        self.map(|gap, _| match (factor - 1.0) * gap.down().midpoint(gap.up()) {
            pad if pad.is_finite() => Interval::new(gap.lo - pad, gap.value, gap.hi + pad),
            _ => gap.stretched(factor),
        })
    }

    /// Cuts off what an allowance has added to `before` beyond the whole `range` of the values, either way.
    pub fn within_reason(self, before: Self, range: Interval) -> Self {
        self.map(|gap, scale| {
            let Some(before) = (if scale == Scaling::Log { before.log_ratio } else { Some(before.difference) }) else {
                return gap;
            };
            let most = scale.between([range.hi, range.lo]);
            Interval::new(gap.lo.max(before.lo.min(-most)), gap.value, gap.hi.min(before.hi.max(most)))
        })
    }

    /// Allows for either side being off by the factor `1 + share`.
    pub fn off_by(self, share: f64) -> Self {
        let [a, b] = self.figures.map(|figure| if figure.is_finite() { figure.abs() } else { 0.0 });
        let push = |rising: f64, falling: f64| share * rising.max(falling / (1.0 + share));
        self.map(|gap, scale| match scale {
            Scaling::Plain => Interval::new(gap.lo - push(b, a), gap.value, gap.hi + push(a, b)),
            Scaling::Log => Interval::new(gap.lo - share.ln_1p(), gap.value, gap.hi + share.ln_1p()),
        })
    }

    /// Moves to the figures as they are shown, and allows for each being half of `step` from the truth.
    pub fn shown_as(self, figures: [f64; 2], step: f64) -> Self {
        let ([a, b], half) = (figures, step / 2.0);
        let moved = Self::new(figures, |scale| {
            // An interpolated figure can lie outside the interval, which then grows to hold it.
            let centre = scale.between(figures);
            match (scale, self.log_ratio) {
                (Scaling::Plain, _) => (self.difference.lo.min(centre) - step, self.difference.hi.max(centre) + step),
                (Scaling::Log, Some(gap)) => (
                    gap.lo.min(centre) + (scale.between([a - half, b + half]) - centre),
                    gap.hi.max(centre) + (scale.between([a + half, b - half]) - centre),
                ),
                (Scaling::Log, None) => (f64::NEG_INFINITY, f64::INFINITY),
            }
        });
        Self { by_ratio: self.by_ratio, ..moved }
    }

    pub fn holding_zero(self) -> Self {
        self.map(|gap, _| gap.holding(0.0))
    }

    /// The gap between `b` and `a`.
    pub fn mirrored(self) -> Self {
        Self { figures: [self.figures[1], self.figures[0]], ..self.map(|gap, _| gap.negated()) }
    }

    pub fn verdict(self) -> Verdict {
        let size = self.figures[0].abs().min(self.figures[1].abs());
        let (gap, noise) = match self.log_ratio.filter(|_| self.by_ratio) {
            Some(gap) => (gap, FLOAT_NOISE),
            None => (self.difference, if size.is_finite() { FLOAT_NOISE * size } else { 0.0 }),
        };
        if gap.hi < -noise {
            Verdict::Lower
        } else if gap.lo > noise {
            Verdict::Higher
        } else {
            Verdict::Inconclusive
        }
    }

    pub fn has_winner(self) -> bool {
        self.verdict() != Verdict::Inconclusive
    }

    fn map(self, change: impl Fn(Interval, Scaling) -> Interval) -> Self {
        let log_ratio = self.log_ratio.map(|gap| change(gap, Scaling::Log));
        Self { difference: change(self.difference, Scaling::Plain), log_ratio, ..self }
    }

    /// Makes both scales tell the verdict: an end on the wrong side of 0 is taken from the other scale.
    fn agreed(self) -> Self {
        match (self.verdict(), self.log_ratio) {
            (Verdict::Lower, _) => self.mirrored().agreed().mirrored(),
            (Verdict::Higher, Some(mut log_ratio)) => {
                let (mut difference, b) = (self.difference, self.figures[1]);
                if difference.lo <= 0.0 {
                    difference.lo = (b * log_ratio.lo.exp_m1()).min(difference.value);
                } else if log_ratio.lo <= 0.0 {
                    log_ratio.lo = (difference.lo / b).ln_1p().min(log_ratio.value);
                }
                Self { difference, log_ratio: Some(log_ratio), ..self }
            }
            (Verdict::Higher, None) => self,
            _ => self.holding_zero(),
        }
    }

    /// The ends of `a / b - 1`, where `b` is positive.
    fn relative_ends(self, b: Estimate) -> (f64, f64) {
        if let Some(gap) = self.log_ratio {
            return (gap.lo.exp_m1(), gap.hi.exp_m1());
        }
        // With no logarithm of `a`, each end of the difference is divided by the end of `b` that moves it out.
        let divisors = [b.lo.unwrap_or(0.0).max(0.0), b.hi.filter(|hi| hi.is_finite()).unwrap_or(b.value)];
        let shares = |end: f64| divisors.map(|divisor| if end == 0.0 { 0.0 } else { end / divisor });
        let ([lo, other_lo], [hi, other_hi]) = (shares(self.difference.lo), shares(self.difference.hi));
        let floor = if self.figures[0] == 0.0 { -1.0 } else { f64::NEG_INFINITY };
        (lo.min(other_lo).max(floor), hi.max(other_hi))
    }
}

/// The outcome for two figures and the gap between them, if the records give one.
pub(super) fn conclude(a: Estimate, b: Estimate, gap: Option<Gap>) -> Difference {
    let agreed = gap.map(Gap::agreed);
    let relative =
        Some(a.value / b.value - 1.0).filter(|value| value.is_finite() && b.value > 0.0 && b.value.is_finite());
    let with_ends = |value: f64| {
        let ends = agreed.map(|gap| gap.relative_ends(b));
        ends.map_or(Estimate::open(value), |(lo, hi)| Interval::new(lo, value, hi).into())
    };
    Difference {
        a,
        b,
        estimate: agreed.map_or(Estimate::open(minus(a.value, b.value)), |gap| gap.difference.into()),
        relative: relative.map(with_ends),
        verdict: gap.map_or(Verdict::InsufficientData, Gap::verdict),
        stretch: None,
        pairs: None,
        cases: None,
        obstacle: None,
        noise: None,
    }
}
