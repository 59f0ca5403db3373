//! The difference between the same figure of two sides, and the verdict that it earns.

use super::cases::Cases;
use super::chance::{self, Link, beside};
use super::difference::{Difference, Lead, Obstacle, Verdict};
use super::estimate::Interval;
use super::gap::{Gap, Scale, conclude};
use super::level::Level;
use super::method::{Aggregate, MIN_RECORDS, Method, Schedule, Series};
use super::percentile::Percentile;
use super::side::{Side, point};
use super::{drift, spells};

/// The fewest records a side from which a very wide gap earns a verdict.
const MIN_FOR_WIDE_GAP: usize = MIN_RECORDS / 2;

/// How many times its own range each side must then be clear of the other.
const RANGES_CLEAR: f64 = 2.0;

/// Compares the figure of `a` with that of `b`, or gives `None` if a side is empty.
///
/// Cases count only if both sides have the same ones. `compare(b, a)` is the exact mirror of `compare(a, b)`.
pub fn compare(a: Series, b: Series, schedule: Schedule, method: Method) -> Option<Difference> {
    // The sides play slightly different parts. Casting them by their content gives both orders one result.
    let is_swapped = (a.values, a.cases) > (b.values, b.cases);
    let (a, b) = if is_swapped { (b, a) } else { (a, b) };
    let cases = a.cases.zip(b.cases).map(|(a, b)| Cases::numbered([a, b]));
    let cases = cases.filter(|sides| sides.iter().all(|cases| !cases.sizes.contains(&0)));
    let a = Side::new(a.values, cases.as_ref().map(|[a, _]| a), method)?;
    let b = Side::new(b.values, cases.as_ref().map(|[_, b]| b), method)?;
    let mut contest = Contest::new(a, b, schedule);

    let shown = [contest.a.estimated().estimate, contest.b.estimated().estimate];
    let judged = contest.judge(shown.map(|side| side.value));
    let gap = judged.as_ref().map(|judged| judged.gap);
    let outcome = if is_swapped {
        conclude(shown[1], shown[0], gap.map(Gap::mirrored))
    } else {
        conclude(shown[0], shown[1], gap)
    };
    let facing = |lead: Lead| if is_swapped { Lead { a: lead.b, b: lead.a, ..lead } } else { lead };
    Some(Difference {
        stretch: judged.as_ref().and_then(|judged| judged.stretch),
        noise: judged.as_ref().and_then(|judged| judged.noise),
        obstacle: judged.map_or_else(|| contest.shortage(), |judged| judged.obstacle),
        pairs: contest.pairs_won().map(facing),
        cases: contest.cases_won().map(facing),
        ..outcome
    })
}

struct Contest<'a> {
    a: Side<'a>,
    b: Side<'a>,
    schedule: Schedule,
    method: Method,
    /// The scale on which the values vary.
    scale: Scale,
    /// Whether each record has a partner: in its round, or as the same repeat of its case.
    has_partners: bool,
    /// Each side's figure in each case.
    by_case: Option<[Vec<f64>; 2]>,
}

struct Judged {
    gap: Gap,
    stretch: Option<f64>,
    noise: Option<f64>,
    obstacle: Option<Obstacle>,
}

impl<'a> Contest<'a> {
    fn new(a: Side<'a>, b: Side<'a>, schedule: Schedule) -> Self {
        let method = a.method;
        let in_rounds = schedule == Schedule::Rounds && a.len() == b.len();
        let cases = a.cases.zip(b.cases);
        let figure = |values: &[f64]| point(values, method.aggregate, method.rule).unwrap_or(0.0);
        Self {
            has_partners: cases.map_or(in_rounds, |(a, b)| a.sizes == b.sizes && (in_rounds || a.count() > 1)),
            by_case: cases.map(|(ours, theirs)| [ours.figures(a.values, figure), theirs.figures(b.values, figure)]),
            scale: match Scale::suiting(a.values) {
                Scale::Log if method.aggregate != Aggregate::Share => Scale::suiting(b.values),
                _ => Scale::Plain,
            },
            a,
            b,
            schedule,
            method,
        }
    }

    fn link(&self) -> Link {
        match self.a.units().or(self.b.units()) {
            Some(_) => Link::Cases,
            None if self.has_partners => Link::Pairs,
            None => Link::Apart,
        }
    }

    /// Widens the interval for one doubt after another, and notes which of them took the winner away.
    fn judge(&mut self, figures: [f64; 2]) -> Option<Judged> {
        let is_short = self.shortage().is_some();
        let link = self.link();
        let by_chance = if is_short { self.wide_gap()? } else { chance::gap(&mut self.a, &mut self.b, link)? };
        let stretch = if is_short { None } else { self.stretch() };
        let by_ratio = self.scale == Scale::Log;
        let by_spells = Gap { by_ratio, ..by_chance.stretched(stretch.unwrap_or(1.0)) };
        let by_drift = if self.drifts() && !is_short {
            by_spells
                .with_doubts(drift::doubt(&self.a, &self.b, self.scale), drift::doubt(&self.b, &self.a, self.scale))
        } else {
            by_spells
        };
        let by_sittings = match self.schedule {
            Schedule::Sittings { gap } => by_drift.off_by(gap),
            _ => by_drift,
        };
        let shown = |gap: Gap| gap.shown_as(figures, self.method.rounding());
        let (mut gap, leader) = (shown(by_sittings), shown(Gap { by_ratio, ..by_chance }).verdict());
        let obstacle = if leader == Verdict::Inconclusive {
            None
        } else if !self.cases_bear_out(leader) {
            gap = gap.holding_zero();
            Some(Obstacle::CasesDisagree)
        } else if gap.has_winner() {
            None
        } else if shown(by_drift).has_winner() {
            Some(Obstacle::SittingGap)
        } else {
            self.drifts().then_some(Obstacle::Drift)
        };
        // The stretch of a short run is too rough to plan on.
        let planned =
            if self.drifts() || self.a.len().min(self.b.len()) < spells::LONG { by_chance } else { by_spells };
        let noise = (!is_short).then(|| planned.difference.down().midpoint(planned.difference.up()));
        (!is_short || leader != Verdict::Inconclusive).then_some(Judged { gap, stretch, noise, obstacle })
    }

    fn shortage(&self) -> Option<Obstacle> {
        let fewest = self.method.aggregate.fewest_records();
        (self.a.len().min(self.b.len()) < fewest).then_some(Obstacle::Records(fewest))
    }

    /// The gap between a few records, if they can have one: each side's whole range, and well beyond.
    fn wide_gap(&self) -> Option<Gap> {
        let is_central = matches!(self.method.aggregate, Aggregate::Mean | Aggregate::Percentile(Percentile::P50));
        let fewest = self.a.len().min(self.b.len());
        if !is_central || fewest < MIN_FOR_WIDE_GAP {
            return None;
        }
        let [a, b] = [&self.a, &self.b].map(|side| {
            let whole = Interval::around(side.centre, 0.0, 0.0);
            side.values.iter().fold(whole, |range, value| range.holding(*value))
        });
        let degrees = (fewest - 1) as f64;
        let clear = RANGES_CLEAR * self.method.level.t(degrees) / Level::STANDARD.t(degrees);
        let widened = |range: Interval| {
            let margin = clear * self.scale.between([range.hi, range.lo]);
            Interval::new(self.scale.around(range.lo, margin).lo, range.value, self.scale.around(range.hi, margin).hi)
        };
        (a.is_finite() && b.is_finite()).then(|| Gap::of_extremes(widened(a), widened(b)))
    }

    /// Whether a change in the machine could fall on one side alone. It is taken to leave a share as it is.
    fn drifts(&self) -> bool {
        matches!(self.schedule, Schedule::Stretches | Schedule::Sittings { .. })
            && self.method.aggregate != Aggregate::Share
    }

    /// The stretch for slow spells. Those that partners share cancel.
    fn stretch(&self) -> Option<f64> {
        let (a, b, level) = (&self.a, &self.b, self.method.level);
        if self.drifts() && matches!(self.method.aggregate, Aggregate::Mean | Aggregate::Percentile(Percentile::P50)) {
            // Spells that move the middle are in the allowance for drift.
            return None;
        }
        let apart = |ours: &[f64], theirs: &[f64]| Vec::from_iter(ours.iter().zip(theirs).map(|(a, b)| a - b));
        let mut traces = if self.has_partners {
            vec![a.within_cases(apart(&a.trace(), &beside(a, b, &b.trace())))]
        } else {
            vec![a.within_cases(a.trace()), b.within_cases(b.trace())]
        };
        if let (Some(cases), true) = (a.units(), self.has_partners) {
            // Where the repeats of a case come together, a spell shows from one case to the next.
            traces.push(cases.sums(&apart(&a.trace(), &beside(a, b, &b.trace()))));
        }
        traces.iter().filter_map(|trace| spells::stretch(trace, level)).reduce(f64::max)
    }

    /// Whether the cases, taken one by one, agree with the `leader` of all the records.
    fn cases_bear_out(&self, leader: Verdict) -> bool {
        let (Some(ours), Some(theirs), Some([a, b])) = (self.a.cases, self.b.cases, &self.by_case) else { return true };
        if !ours.are_many() {
            return a.iter().zip(b).all(|(a, b)| if leader == Verdict::Lower { a < b } else { a > b });
        }
        if ours.sizes.iter().zip(&theirs.sizes).all(|(a, b)| a * self.b.len() == b * self.a.len()) {
            return true;
        }
        // A side must not win by having run the easy cases more often, so each case now counts once.
        let aggregate = match self.method.aggregate {
            Aggregate::Percentile(_) => Aggregate::Percentile(Percentile::P50),
            Aggregate::Mean | Aggregate::Share => Aggregate::Mean,
        };
        let method = Method { aggregate, step: 0.0, ..self.method };
        let sides = Side::new(a, None, method).zip(Side::new(b, None, method));
        sides
            .and_then(|(mut a, mut b)| chance::gap(&mut a, &mut b, Link::Pairs))
            .is_some_and(|gap| gap.verdict() == leader)
    }

    fn pairs_won(&self) -> Option<Lead> {
        let partners = self.has_partners.then(|| beside(&self.a, &self.b, self.b.values))?;
        Some(Lead::count(self.a.values.iter().copied().zip(partners.iter().copied())))
    }

    fn cases_won(&self) -> Option<Lead> {
        self.by_case.as_ref().map(|[a, b]| Lead::count(a.iter().copied().zip(b.iter().copied())))
    }
}
