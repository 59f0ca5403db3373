//! Runs as the unit: each gives one figure, and their spread gives the interval.

use super::difference::{Difference, Lead, Obstacle};
use super::drift;
use super::estimate::{Estimate, Interval};
use super::gap::{Gap, conclude};
use super::method::{Aggregate, MIN_RECORDS, Method};
use super::moments::{extremes, mean, variance};
use super::order::nearest_rank;
use super::percentile::Percentile;
use super::scale::Scaling;

/// The fewest runs whose spread gives an interval.
pub const MIN_RUNS: usize = 3;

/// Fewer runs in a row than this often show only half of their spread.
const MIN_FOR_SPREAD: usize = 5;

/// One estimate from the figures of several runs, or `None` for fewer than [`MIN_RUNS`].
///
/// Positive percentiles are joined by their geometric mean, and anything else by the arithmetic one.
pub fn estimate_runs(figures: &[f64], method: Method) -> Option<Estimate> {
    Some(Runs::new(figures, method)?.estimate())
}

/// Compares two sides by one figure a run, or gives `None` if a side has fewer than [`MIN_RUNS`].
///
/// They are `paired` where `a[i]` and `b[i]` were measured together. Otherwise one side's runs may all have come
/// before the other's, so the interval allows for drift. Figures are in time order.
pub fn compare_runs(a: &[f64], b: &[f64], paired: bool, method: Method) -> Option<Difference> {
    let paired = paired && a.len() == b.len();
    let pairs = paired.then(|| Lead::count(a, b));
    let (a, b) = (Runs::new(a, method)?, Runs::new(b, method)?);
    let drifts = !paired && method.aggregate != Aggregate::Share;
    let [by_chance, gap] = [false, drifts].map(|drifts| gap(&a, &b, paired, drifts));
    let obstacle = (by_chance.has_winner() && !gap.has_winner()).then_some(Obstacle::Drift);
    Some(Difference { pairs, obstacle, ..conclude(a.estimate(), b.estimate(), Some(gap)) })
}

fn gap(a: &Runs, b: &Runs, paired: bool, drifts: bool) -> Gap {
    let (figures, method) = ([a.centre, b.centre], a.method);
    let gap = if a.has_failure() || b.has_failure() {
        Gap::of_extremes(a.interval(), b.interval())
    } else {
        Gap::new(figures, |scale| {
            let (a, b) = (a.on(scale), b.on(scale));
            let (error, degrees) = if paired { paired_error(&a, &b) } else { welch_error(&a, &b) };
            let by_chance = if error == 0.0 { 0.0 } else { method.level.t(degrees) * error };
            let arm = if drifts { with_drift(by_chance, &a, &b, method) } else { by_chance };
            (scale.between(figures) - arm, scale.between(figures) + arm)
        })
    };
    Gap { by_ratio: a.scale == Scaling::Log && b.scale == Scaling::Log, ..gap }.shown_as(figures, method.rounding())
}

/// Many runs in a row drift as records do. A few cannot show it, so the sides must differ by more than single runs do.
fn with_drift(arm: f64, a: &[f64], b: &[f64], method: Method) -> f64 {
    let fewest = a.len().min(b.len());
    if fewest < MIN_RECORDS {
        let spreads = method.level.z() * if fewest < MIN_FOR_SPREAD { 2.0 } else { 1.0 };
        return arm.max(spreads * variance(a).midpoint(variance(b)).sqrt());
    }
    let [a, b] =
        [a, b].map(|figures| drift::arm(figures, Method { aggregate: Aggregate::Mean, ..method }, Scaling::Plain));
    (arm * arm + (a * a + b * b)).sqrt()
}

/// The standard error of the mean difference, and its degrees of freedom.
fn paired_error(a: &[f64], b: &[f64]) -> (f64, f64) {
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
    let n = differences.len() as f64;
    ((variance(&differences) / n).sqrt(), n - 1.0)
}

/// The standard error of a difference of means, and Welch's degrees of freedom.
fn welch_error(a: &[f64], b: &[f64]) -> (f64, f64) {
    let [a, b] = [a, b].map(|side| (variance(side) / side.len() as f64, (side.len() - 1) as f64));
    let total = a.0 + b.0;
    (total.sqrt(), ((a.0 / total).powi(2) / a.1 + (b.0 / total).powi(2) / b.1).recip())
}

struct Runs<'a> {
    figures: &'a [f64],
    method: Method,
    scale: Scaling,
    is_geometric: bool,
    centre: f64,
}

impl<'a> Runs<'a> {
    fn new(figures: &'a [f64], method: Method) -> Option<Self> {
        if figures.len() < MIN_RUNS {
            return None;
        }
        let scale =
            if method.aggregate == Aggregate::Share { Scaling::Plain } else { Scaling::suiting(extremes(figures)) };
        let is_percentile = matches!(method.aggregate, Aggregate::Percentile(_));
        let is_geometric = is_percentile && scale == Scaling::Log;
        let centre = match mean(figures) {
            centre if is_percentile && centre.is_infinite() => nearest_rank(figures, Percentile::P50),
            centre if is_geometric => centre * mean(&Vec::from_iter(figures.iter().map(|it| (it / centre).ln()))).exp(),
            centre => centre,
        };
        Some(Self { figures, method, scale, is_geometric, centre })
    }

    fn has_failure(&self) -> bool {
        self.figures.iter().any(|figure| figure.is_infinite())
    }

    /// Numbers whose mean varies as the centre does on `scale`.
    fn on(&self, scale: Scaling) -> Vec<f64> {
        let of = |figure: &f64| match (scale, self.is_geometric) {
            (Scaling::Plain, false) => *figure,
            (Scaling::Plain, true) => self.centre * (figure / self.centre).ln(),
            (Scaling::Log, false) => figure / self.centre,
            (Scaling::Log, true) => figure.ln(),
        };
        self.figures.iter().map(of).collect()
    }

    fn interval(&self) -> Interval {
        if self.has_failure() {
            // A run that failed has no distance from the others. Only if all did is anything known.
            let is_unanimous = self.figures.iter().all(|figure| *figure == self.centre);
            let floor = if self.scale == Scaling::Log { 0.0 } else { f64::NEG_INFINITY };
            let (lo, hi) = if is_unanimous { (self.centre, self.centre) } else { (floor, f64::INFINITY) };
            return Interval::new(lo, self.centre, hi);
        }
        let n = self.figures.len() as f64;
        let arm = self.method.level.t(n - 1.0) * (variance(&self.on(self.scale)) / n).sqrt();
        let interval = self.scale.around(self.centre, arm);
        if self.method.aggregate == Aggregate::Share { interval.map(|share| share.clamp(0.0, 1.0)) } else { interval }
    }

    fn estimate(&self) -> Estimate {
        Estimate::from(self.interval()).no_finer_than(self.method.rounding())
    }
}
