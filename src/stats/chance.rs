//! What chance alone leaves open between two sides, before any allowance for how they were measured.

use std::borrow::Cow;
use std::f64::consts::PI;
use std::sync::LazyLock;

use super::estimate::{Estimate, Interval, minus};
use super::gap::{Gap, Scale};
use super::level::Level;
use super::method::Aggregate;
use super::moments::{correlation, skewed_interval, standard_error};
use super::percentile::Percentile;
use super::side::Side;

/// What ties the two sides together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    /// Nothing.
    Apart,
    /// Each record has a partner.
    Pairs,
    /// Each of many cases has some records on both sides.
    Cases,
}

/// The gap between two sides that have the records for a verdict. `None` for a mean that is infinite.
pub(super) fn gap(a: &mut Side, b: &mut Side, link: Link) -> Option<Gap> {
    let (asked, fewest) = (a.method.level, a.len().min(b.len()));
    // Past the most that the ranks of these records can show, the arms grow as those of Student's t do.
    let level = match a.method.aggregate {
        Aggregate::Percentile(percentile) => percentile.surest_level(fewest, asked),
        Aggregate::Mean | Aggregate::Share => asked,
    };
    let beyond = if level == asked { 1.0 } else { asked.t((fewest - 1) as f64) / level.t((fewest - 1) as f64) };
    let closed = |Estimate { value, lo, hi }| Some(Interval::new(lo?, value, hi?));
    let own = [closed(a.interval(level, 1.0))?, closed(b.interval(level, 1.0))?];
    let gap = match a.method.aggregate {
        _ if !(own[0].is_finite() && own[1].is_finite()) => Gap::of_extremes(own[0], own[1]),
        _ if link == Link::Apart => Gap::of_independent(own[0], own[1]),
        Aggregate::Percentile(percentile) => linked_percentiles(a, b, link, percentile, level),
        Aggregate::Mean | Aggregate::Share => linked_means([a, b], link, level),
    };
    Some(gap.stretched(beyond))
}

/// The number that `series` holds for each record of `b`, beside its partner in `a`.
pub(super) fn beside<'s>(a: &Side, b: &Side, series: &'s [f64]) -> Cow<'s, [f64]> {
    match a.cases.zip(b.cases).filter(|(ours, theirs)| ours.of != theirs.of) {
        Some((ours, theirs)) => ours.aligned(theirs, series).into(),
        None => series.into(),
    }
}

/// How far each pair or case pulls the figure of either side.
fn unit_pulls<'s>([a, b]: [&'s Side; 2], link: Link) -> [Cow<'s, [f64]>; 2] {
    match a.cases.zip(b.cases).filter(|_| link == Link::Cases) {
        Some((ours, theirs)) => [ours.sums(&a.pulls).into(), theirs.sums(&b.pulls).into()],
        None => [a.pulls[..].into(), beside(a, b, &b.pulls)],
    }
}

fn linked_means([a, b]: [&Side; 2], link: Link, level: Level) -> Gap {
    let [a_pulls, b_pulls] = unit_pulls([a, b], link);
    Gap::new([a.centre, b.centre], |scale| {
        let [a_weight, b_weight] =
            [a, b].map(|side| (side.len() as f64 * if scale == Scale::Log { side.centre } else { 1.0 }).recip());
        let parts: Vec<f64> = a_pulls.iter().zip(&*b_pulls).map(|(a, b)| a * a_weight - b * b_weight).collect();
        let centre = scale.between([a.centre, b.centre]);
        if a.method.aggregate == Aggregate::Mean {
            let interval = skewed_interval(centre, &parts, level);
            return (interval.lo, interval.hi);
        }
        // As in Bonett and Price (2012), each side is granted one more win, so that agreement is never certain.
        let error = standard_error(&parts).hypot(a_weight.hypot(b_weight));
        let records = a.len().min(b.len()) as f64;
        let (middle, arm) = (centre * records / (records + 2.0), level.t((parts.len() - 1) as f64) * error);
        let limit = if scale == Scale::Plain { 1.0 } else { f64::INFINITY };
        ((middle - arm).max(-limit), (middle + arm).min(limit))
    })
}

/// Points spread evenly over the unit disc, as the seeds of a sunflower are.
static DISC: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    const POINTS: u32 = 1_000;
    let golden_angle = PI * (3.0 - 5_f64.sqrt());
    let point = |i: u32| {
        let (radius, angle) = (((f64::from(i) + 0.5) / f64::from(POINTS)).sqrt(), golden_angle * f64::from(i));
        (radius * angle.cos(), radius * angle.sin())
    };
    (0..POINTS).map(point).collect()
});

/// The bootstrap of whole pairs or cases, without drawing any.
///
/// Resampling moves the rank of each side's percentile by a nearly normal amount, and the two amounts are correlated
/// as the units' pulls are. So a weighted grid over that normal distribution stands in for the resamples.
fn linked_percentiles(a: &mut Side, b: &mut Side, link: Link, percentile: Percentile, level: Level) -> Gap {
    let shared = {
        let [a_pulls, b_pulls] = unit_pulls([a, b], link);
        correlation(&a_pulls, &b_pulls)
    };
    let (together, apart) = (((1.0 + shared) / 2.0).sqrt(), ((1.0 - shared) / 2.0).sqrt());
    let reach = level.z() + 2.0;
    let ladders = [Ladder::new(a, percentile, level, reach), Ladder::new(b, percentile, level, reach)];
    let weights: Vec<f64> = DISC.iter().map(|(x, y)| (-reach * reach * (x * x + y * y) / 2.0).exp()).collect();
    let in_tail = level.tail() * weights.iter().sum::<f64>();
    Gap::new([a.centre, b.centre], |scale| {
        let [a, b] = ladders.each_ref().map(|ladder| ladder.0.map(|value| scale.of(value)));
        let gap = |(x, y): &(f64, f64)| {
            minus(a[Ladder::rung(together * x + apart * y)], b[Ladder::rung(together * x - apart * y)])
        };
        let mut gaps: Vec<(f64, f64)> = DISC.iter().map(gap).zip(weights.iter().copied()).collect();
        gaps.sort_unstable_by(|x, y| x.0.total_cmp(&y.0));
        (end(gaps.iter(), in_tail), end(gaps.iter().rev(), in_tail))
    })
}

/// The first gap at which the weights pass `in_tail`.
fn end<'g>(mut gaps: impl Iterator<Item = &'g (f64, f64)>, mut in_tail: f64) -> f64 {
    let passes = |(_, weight): &&(f64, f64)| {
        in_tail -= weight;
        in_tail < 0.0
    };
    gaps.find(passes).map_or(f64::NAN, |(gap, _)| *gap)
}

/// The values that a side's percentile takes as its rank moves in equal steps.
struct Ladder([f64; Ladder::RUNGS]);

impl Ladder {
    const RUNGS: usize = 127;

    /// Its ends are `reach` standard deviations of the rank from the middle.
    fn new(side: &mut Side, percentile: Percentile, level: Level, reach: f64) -> Self {
        let (n, p) = (side.len(), percentile.fraction());
        let span = reach * (n as f64 * p * (1.0 - p)).sqrt() * side.clustering(level);
        let middle = Self::RUNGS / 2;
        let rank =
            |rung: usize| (percentile.rank(n) as f64 + span * (rung as f64 / middle as f64 - 1.0)).round() as usize;
        // The ends first and then ever finer steps, so that each search is within a short span.
        let mut rungs = [0.0; Self::RUNGS];
        let mut order: [usize; Self::RUNGS] = std::array::from_fn(|rung| rung);
        order.sort_by_key(|rung| (rung % (Self::RUNGS - 1) != 0, std::cmp::Reverse((rung + 1).trailing_zeros())));
        order.into_iter().for_each(|rung| rungs[rung] = side.at(rank(rung)));
        Self(rungs)
    }

    /// The rung nearest to a position from -1 to 1.
    fn rung(position: f64) -> usize {
        ((position + 1.0) * (Self::RUNGS / 2) as f64 + 0.5) as usize
    }
}
