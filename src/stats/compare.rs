//! The difference between the same figure of two sides, and the verdict that it earns.

use super::contest::Contest;
use super::difference::{Difference, Lead, Obstacle};
use super::gap::{Gap, conclude};
use super::method::{Aggregate, Method, Schedule};
use super::percentile::Percentile;
use super::scale::Scaling;
use super::series::Series;
use super::spells::LONG;
use super::{chance, drift, traces};

/// Compares the figure of `a` with that of `b`, or gives `None` if a side is empty.
///
/// Cases count only if both sides have the same ones. `compare(b, a)` is the exact mirror of `compare(a, b)`.
pub fn compare(a: &Series, b: &Series, schedule: Schedule, method: Method) -> Option<Difference> {
    let cases = [a, b].map(Series::cases);
    if cases[0].map(|cases| cases.ids()) != cases[1].map(|cases| cases.ids()) {
        return compare(&without_cases(a), &without_cases(b), schedule, method);
    }
    // The sides play slightly different parts. Casting them by their content gives both orders one result.
    let is_swapped = (&a[..], cases[0].map(|cases| &cases.of)) > (&b[..], cases[1].map(|cases| &cases.of));
    let contest = Contest::new(if is_swapped { [b, a] } else { [a, b] }, schedule == Schedule::Rounds, method)?;

    let [a, b] = [contest.a.estimated().estimate, contest.b.estimated().estimate];
    let judged = judge(&contest, [a.value, b.value], schedule);
    let gap = judged.map(|judged| judged.gap);
    let facing = |lead: Lead| if is_swapped { Lead { a: lead.b, b: lead.a, ..lead } } else { lead };
    Some(Difference {
        stretch: judged.and_then(|judged| judged.stretch),
        noise: judged.and_then(|judged| judged.noise),
        obstacle: judged.map_or_else(|| shortage(&contest), |judged| judged.obstacle),
        pairs: contest.pairs_won().map(facing),
        cases: contest.cases_won().map(facing),
        ..if is_swapped { conclude(b, a, gap.map(Gap::mirrored)) } else { conclude(a, b, gap) }
    })
}

fn without_cases(values: &[f64]) -> Series {
    Series::new(values.to_vec(), None)
}

#[derive(Clone, Copy)]
struct Judged {
    gap: Gap,
    stretch: Option<f64>,
    noise: Option<f64>,
    obstacle: Option<Obstacle>,
}

/// Widens the interval for one doubt after another, and notes which of them took the winner away.
fn judge(contest: &Contest, figures: [f64; 2], schedule: Schedule) -> Option<Judged> {
    let Method { aggregate, .. } = contest.method;
    let is_short = shortage(contest).is_some();
    // A change in the machine can fall on one side alone. It is taken to leave a share as it is.
    let drifts = matches!(schedule, Schedule::Stretches | Schedule::Sittings { .. }) && aggregate != Aggregate::Share;

    let by_chance = if is_short { chance::wide_gap(contest) } else { chance::gap(contest) }?;
    let by_chance = Gap { by_ratio: contest.scale == Scaling::Log, ..by_chance };
    // Spells that move the middle are in the allowance for drift, and a wide gap has room for both.
    let stretch = if is_short || drifts && aggregate.is_central() { None } else { traces::stretch(contest) };
    let by_spells = by_chance.stretched(stretch.unwrap_or(1.0));
    let by_drift = if drifts && !is_short { drift::allow_for(by_spells, contest) } else { by_spells };
    let by_drift =
        if drifts || stretch.is_some() { by_drift.within_reason(by_chance, contest.range()) } else { by_drift };
    let by_sittings = if let Schedule::Sittings { gap } = schedule { by_drift.off_by(gap) } else { by_drift };

    let shown = |gap: Gap| gap.shown_as(figures, contest.method.rounding());
    let (mut gap, has_leader) = (shown(by_sittings), shown(by_chance).has_winner());
    if is_short && !has_leader {
        return None;
    }
    let obstacle = if few_cases_disagree(contest, figures) || has_leader && leads_by_repeats(contest, shown(by_chance))
    {
        gap = gap.holding_zero();
        Some(Obstacle::CasesDisagree)
    } else if gap.has_winner() || !has_leader {
        None
    } else if shown(by_drift).has_winner() {
        Some(Obstacle::SittingGap)
    } else {
        drifts.then_some(Obstacle::Drift)
    };
    // The stretch of a short run is too rough to plan on.
    let planned = if drifts || contest.fewest() < LONG { by_chance } else { by_spells }.difference;
    let noise = (!is_short && planned.is_finite()).then(|| planned.down().midpoint(planned.up()));
    Some(Judged { gap, stretch, noise, obstacle })
}

fn shortage(contest: &Contest) -> Option<Obstacle> {
    let fewest = contest.method.aggregate.fewest_records();
    (contest.fewest() < fewest).then_some(Obstacle::Records(fewest))
}

/// Whether there are only a few cases, and the side with the lower figure is not the lower in each.
fn few_cases_disagree(contest: &Contest, [a, b]: [f64; 2]) -> bool {
    let is_split =
        |lead: Lead| if a == b { lead.a + lead.b > 0 } else { lead.of != if a < b { lead.a } else { lead.b } };
    contest.has_few_cases() && contest.cases_won().is_some_and(is_split)
}

/// Whether the lead in `gap` is gone once each of many cases counts once: a side may have run the easy ones more often.
fn leads_by_repeats(contest: &Contest, gap: Gap) -> bool {
    let (Some([ours, theirs]), Some([a, b])) = (contest.cases(), &contest.by_case) else { return false };
    let is_one_mix = ours.sizes.iter().zip(&theirs.sizes).all(|(a, b)| a * contest.b.len() == b * contest.a.len());
    if is_one_mix || !ours.are_many() {
        return false;
    }
    let aggregate = match contest.method.aggregate {
        Aggregate::Percentile(_) => Aggregate::Percentile(Percentile::P50),
        Aggregate::Mean | Aggregate::Share => Aggregate::Mean,
    };
    let [a, b] = [a, b].map(|figures| without_cases(figures));
    let once_each = Contest::new([&a, &b], true, Method { aggregate, ..contest.method });
    once_each.and_then(|once_each| chance::gap(&once_each)).is_none_or(|it| it.verdict() != gap.verdict())
}
