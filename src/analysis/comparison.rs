//! The difference between two modes in one run.

use std::borrow::Cow;

use super::pairing::{LeftOut, Order, Pairing, can_pair};
use super::{Scale, Scatter, Timed};
use crate::stats::{self, Design, Difference, Estimate, MIN_RECORDS, Percentile, Plan, Rule, Verdict};
use crate::study::{Study, Table};

/// `a` against `b` on the normal cases of one run.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub paired: bool,
    /// The records that count, of `a` and of `b`.
    pub sizes: [usize; 2],
    pub p50: Gap,
    pub p95: Gap,
    pub wins: Option<Wins>,
    pub left_out: [LeftOut; 2],
    /// Set when there are enough pairs for it to be no chance.
    pub fixed_order: Option<Order>,
    /// Without them, nothing shows the order.
    pub has_start_times: bool,
    /// How many records would settle a p50 difference of the size that was asked about.
    pub plan: Option<Plan>,
    pub scatter: Option<Scatter>,
}

/// The difference `a - b` at one percentile.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    pub percentile: Percentile,
    /// `None` where a side has no records.
    pub difference: Option<Difference>,
    /// Why there is no verdict.
    pub lack: Option<Lack>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    /// The times are those of stand-ins.
    Fixtures,
    /// Both modes have records, but of no case in common.
    SharedCases,
    /// A verdict needs this many records a side.
    Records(usize),
}

/// The pairs in which each mode was the faster.
#[derive(Debug, Clone, Copy)]
pub struct Wins {
    pub a: usize,
    pub b: usize,
}

/// The two lists of times that a comparison is of.
pub struct Sides<'t> {
    pairing: Pairing,
    a: Cow<'t, [f64]>,
    b: Cow<'t, [f64]>,
    resolution: f64,
    rule: Rule,
    /// What rules out a verdict, however many records there are.
    bar: Option<Lack>,
}

impl Gap {
    pub fn verdict(&self) -> Verdict {
        self.difference.map_or(Verdict::InsufficientData, |difference| difference.verdict)
    }

    pub fn estimate(&self) -> Option<Estimate> {
        self.difference.map(|difference| difference.estimate)
    }

    /// Both percentiles are infinite. Their difference of 0 is then no sign that the modes are alike.
    pub fn neither_answers(&self) -> bool {
        self.difference.is_some_and(|it| it.a.estimate.value.is_infinite() && it.b.estimate.value.is_infinite())
    }

    /// The difference as a share of `b`'s percentile. There is no ratio to 0 or to an infinite time.
    pub fn relative(&self) -> Option<Estimate> {
        self.difference?.relative
    }
}

impl<'t> Sides<'t> {
    pub fn new(study: &Study, a: &'t Timed, b: &'t Timed) -> Self {
        let table = &study.table;
        let pairing = Pairing::of(table, [&a.rows, &b.rows], [&a.cases, &b.cases]);
        let (a_times, b_times) = (pairing.pick(0, &a.times), pairing.pick(1, &b.times));
        let unshared = (pairing.is_paired() && a_times.is_empty()).then_some(Lack::SharedCases);
        Self {
            a: a_times,
            b: b_times,
            pairing,
            resolution: resolution(table, a).max(resolution(table, b)),
            rule: study.config.quantile,
            bar: (a.has_fixtures || b.has_fixtures).then_some(Lack::Fixtures).or(unshared),
        }
    }

    /// `a` against each of these blends of the times of two other modes, on the cases that all three have.
    pub(super) fn against_both<const N: usize>(
        study: &Study,
        a: &'t Timed,
        others: [&Timed; 2],
        blends: [fn(f64, f64) -> f64; N],
    ) -> Option<[Self; N]> {
        let (table, both) = (&study.table, Sides::new(study, others[0], others[1]));
        if !(both.pairing.is_paired() && can_pair(table, &a.rows)) {
            return None;
        }
        let pairing = Pairing::by_case(&a.cases, &both.pairing.pick(0, &others[0].cases));
        let (first, second) = (pairing.pick(1, &both.a), pairing.pick(1, &both.b));
        let blended = |blend: fn(f64, f64) -> f64| Self {
            pairing: Pairing::InStep(first.len()),
            a: pairing.pick(0, &a.times),
            b: first.iter().zip(second.iter()).map(|(first, second)| blend(*first, *second)).collect(),
            resolution: resolution(table, a).max(blend(both.resolution, both.resolution)),
            rule: both.rule,
            bar: a.has_fixtures.then_some(Lack::Fixtures).or(both.bar),
        };
        (!first.is_empty()).then(|| blends.map(blended))
    }

    /// The pairs, or the records of the smaller side.
    pub fn size(&self) -> usize {
        self.a.len().min(self.b.len())
    }

    fn design(&self, percentile: Percentile) -> Design {
        Design { percentile, rule: self.rule, paired: self.pairing.is_paired(), resolution: self.resolution }
    }

    pub fn gap(&self, percentile: Percentile) -> Gap {
        let mut gap =
            Gap { percentile, difference: stats::compare(&self.a, &self.b, self.design(percentile)), lack: None };
        if self.bar.is_some() {
            gap.lack = self.bar;
            let open = |estimate| Estimate { lo: None, hi: None, ..estimate };
            gap.difference = gap.difference.map(|difference| Difference {
                estimate: open(difference.estimate),
                relative: difference.relative.map(open),
                verdict: Verdict::InsufficientData,
                stretch: None,
                ..difference
            });
        } else if gap.verdict() == Verdict::InsufficientData {
            gap.lack = Some(Lack::Records(MIN_RECORDS.max(percentile.records_to_close())));
        }
        gap
    }

    fn wins(&self) -> Wins {
        let pairs = || self.a.iter().zip(self.b.iter());
        Wins { a: pairs().filter(|(a, b)| a < b).count(), b: pairs().filter(|(a, b)| b < a).count() }
    }
}

/// The unit, in ms, that these times are whole numbers of, or 0 if they are finer.
fn resolution(table: &Table, timed: &Timed) -> f64 {
    let Some(first) = timed.rows.first() else { return 0.0 };
    let is_whole_in = |unit: &f64| {
        let is_whole = |count: f64| (count - count.round()).abs() <= count * 4.0 * f64::EPSILON;
        timed.times.iter().filter(|time| time.is_finite()).all(|time| is_whole(time / unit))
    };
    // Seconds with three decimals are whole ms, and as coarse as those.
    let recorded_unit = table.outcome(*first).time_unit.to_ms(1.0);
    [recorded_unit, 1.0].into_iter().filter(is_whole_in).fold(0.0, f64::max)
}

impl Comparison {
    /// `effect` is the relative difference to plan for.
    pub(super) fn of(study: &Study, a: &Timed, b: &Timed, effect: f64, with_scatter: bool) -> Self {
        let sides = Sides::new(study, a, b);
        let paired = sides.pairing.is_paired();
        let sizes = [sides.a.len(), sides.b.len()];
        let p50 = sides.gap(Percentile::P50);
        let plan = |difference: Difference| difference.records_needed(sizes, sides.design(Percentile::P50), effect);
        Self {
            a: study.shown(a.records.mode.name).to_owned(),
            b: study.shown(b.records.mode.name).to_owned(),
            paired,
            sizes,
            p50,
            p95: sides.gap(Percentile::P95),
            wins: (paired && sides.size() > 0).then(|| sides.wins()),
            left_out: sides.pairing.left_out(study, [a, b]),
            fixed_order: sides.pairing.fixed_order(&study.table, [a, b]).filter(|_| sides.size() >= MIN_RECORDS),
            has_start_times: [a, b]
                .iter()
                .all(|side| side.rows.first().is_some_and(|row| study.table.started_ns(*row).is_some())),
            plan: p50.difference.and_then(plan),
            scatter: (paired && with_scatter && sides.size() >= MIN_RECORDS)
                .then(|| Scatter::of(&sides.a, &sides.b, Scale::of(a.span.into_iter().chain(b.span).flatten())?))
                .flatten(),
        }
    }

    /// `None` where the records do not pair.
    pub fn pairs(&self) -> Option<usize> {
        self.paired.then_some(self.sizes[0])
    }

    pub fn gaps(&self) -> [&Gap; 2] {
        [&self.p50, &self.p95]
    }
}
