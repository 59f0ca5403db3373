//! What chance alone leaves open between two sides, before any allowance for how they were measured.

use super::bootstrap;
use super::contest::{Contest, Linkage};
use super::estimate::{Estimate, Interval};
use super::gap::Gap;
use super::level::Level;
use super::method::{Aggregate, MIN_RECORDS};
use super::moments::{skewed_interval, standard_error};
use super::percentile::Percentile;
use super::scale::Scaling;

/// With fewer pairs or cases beyond a percentile, how the two sides move together is not known.
const MIN_IN_TAIL: f64 = 5.0;

/// The fewest records a side from which a very wide gap earns a verdict.
const MIN_FOR_WIDE_GAP: usize = MIN_RECORDS / 2;

/// The gap between two sides that have the records for a verdict. `None` for a mean that is infinite.
pub(super) fn gap(contest: &Contest) -> Option<Gap> {
    // The median of a few unlike cases leaps from one to the next as their mix varies, but their mix is fixed.
    let may_leap = contest.has_few_cases() && contest.method.aggregate == Aggregate::Percentile(Percentile::P50);
    match may_leap.then(|| contest.levelled()).flatten() {
        Some([a, b]) => unlevelled_gap(&Contest::new([&a, &b], true, contest.method)?),
        None => unlevelled_gap(contest),
    }
}

/// The gap between a few records, if they can have one: each side's whole range, and a margin on either end.
pub(super) fn wide_gap(contest: &Contest) -> Option<Gap> {
    let Contest { a, b, method, scale, .. } = contest;
    if !method.aggregate.is_central() || contest.fewest() < MIN_FOR_WIDE_GAP {
        return None;
    }
    // The margin is one range at five records. The range of more records leaves less out.
    let n = contest.fewest() as f64;
    let ranges = (MIN_FOR_WIDE_GAP as f64 / n).powi(2) * beyond(Level::STANDARD, method.level, n - 1.0);
    let [a, b] = [a, b].map(|side| {
        let range = side.range();
        let margin = ranges * scale.between([range.hi, range.lo]);
        Interval::new(scale.shifted(range.lo, -margin), range.value, scale.shifted(range.hi, margin))
    });
    (a.is_finite() && b.is_finite()).then(|| Gap::of_extremes(a, b))
}

fn unlevelled_gap(contest: &Contest) -> Option<Gap> {
    let (aggregate, asked, link) = (contest.method.aggregate, contest.method.level, contest.link());
    let units = contest.cases().filter(|_| link == Linkage::Cases).map_or(contest.fewest(), |[cases, _]| cases.count());
    let level = match aggregate {
        Aggregate::Percentile(percentile) => percentile.surest_level(units, asked),
        Aggregate::Mean | Aggregate::Share => asked,
    };
    let closed = |Estimate { value, lo, hi }| Some(Interval::new(lo?, value, hi?));
    let (a, b) = (closed(contest.a.interval(level, 1.0))?, closed(contest.b.interval(level, 1.0))?);
    let gap = match aggregate {
        _ if !(a.is_finite() && b.is_finite()) => Gap::of_extremes(a, b),
        _ if link == Linkage::Apart => Gap::of_independent(a, b),
        Aggregate::Percentile(it) if it.thinner_side() * (units as f64) < MIN_IN_TAIL => Gap::of_independent(a, b),
        Aggregate::Percentile(percentile) => bootstrap::gap(contest, percentile, level),
        Aggregate::Mean | Aggregate::Share => linked_means(contest),
    };
    // Past the most that ranks can show, the interval grows as that of a long-tailed Student's t does.
    let gap = gap.padded(beyond(level, asked, units as f64 / 2.0));
    // The error of a ratio of skewed means is underrated, so the ratio cannot settle what the difference leaves open.
    Some(if aggregate == Aggregate::Mean && !gap.has_winner() { gap.holding_zero() } else { gap })
}

/// How many times longer an arm is at the level `asked` than at the one `reached`.
fn beyond(reached: Level, asked: Level, degrees: f64) -> f64 {
    if reached == asked { 1.0 } else { asked.t(degrees) / reached.t(degrees) }
}

fn linked_means(contest: &Contest) -> Gap {
    let (Contest { a, b, .. }, level) = (contest, contest.method.level);
    let [a_pulls, b_pulls] = contest.unit_pulls();
    Gap::new([a.centre, b.centre], |scale| {
        let [a_weight, b_weight] =
            [a, b].map(|side| (side.len() as f64 * if scale == Scaling::Log { side.centre } else { 1.0 }).recip());
        let parts: Vec<f64> = a_pulls.iter().zip(&*b_pulls).map(|(a, b)| a * a_weight - b * b_weight).collect();
        let centre = scale.between([a.centre, b.centre]);
        if a.method.aggregate == Aggregate::Mean {
            let interval = skewed_interval(centre, &parts, level);
            return (interval.lo, interval.hi);
        }
        // As in Bonett and Price (2012), each side is granted one more win, so that agreement is never certain.
        let error = standard_error(&parts).hypot(a_weight.hypot(b_weight));
        let records = contest.fewest() as f64;
        let (middle, arm) = (centre * records / (records + 2.0), level.t((parts.len() - 1) as f64) * error);
        let limit = if scale == Scaling::Plain { 1.0 } else { f64::INFINITY };
        ((middle - arm).max(-limit), (middle + arm).min(limit))
    })
}
