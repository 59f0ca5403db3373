//! Two sides, and what ties them together: partners, and cases.

use std::borrow::Cow;

use super::cases::Cases;
use super::difference::Lead;
use super::estimate::Interval;
use super::method::{Aggregate, Method};
use super::scale::Scaling;
use super::side::{SideValues, point};

/// What ties the two sides together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Linkage {
    /// Nothing.
    Apart,
    /// Each record has a partner.
    Pairs,
    /// Each of many cases has some records on both sides.
    Cases,
}

pub(super) struct Contest<'a> {
    pub a: SideValues<'a>,
    pub b: SideValues<'a>,
    pub method: Method,
    /// The scale on which the values vary.
    pub scale: Scaling,
    /// Whether each record has a partner: in its round, or as the same repeat of its case.
    pub has_partners: bool,
    /// Each side's figure in each case.
    pub by_case: Option<[Vec<f64>; 2]>,
}

impl<'a> Contest<'a> {
    /// `None` if a side is empty.
    pub fn new([a, b]: [&'a [f64]; 2], cases: Option<[&'a Cases; 2]>, in_rounds: bool, method: Method) -> Option<Self> {
        let in_rounds = in_rounds && a.len() == b.len();
        let figure = |values: &[f64]| point(values, method.aggregate, method.rule).unwrap_or(0.0);
        Some(Self {
            a: SideValues::new(a, cases.map(|[ours, _]| ours), method)?,
            b: SideValues::new(b, cases.map(|[_, theirs]| theirs), method)?,
            method,
            scale: match Scaling::suiting(a) {
                Scaling::Log if method.aggregate != Aggregate::Share => Scaling::suiting(b),
                _ => Scaling::Plain,
            },
            has_partners: cases.map_or(in_rounds, |[a, b]| a.sizes == b.sizes && (in_rounds || a.count() > 1)),
            by_case: cases.map(|[ours, theirs]| [ours.figures(a, figure), theirs.figures(b, figure)]),
        })
    }

    /// The records of the shorter side.
    pub fn fewest(&self) -> usize {
        self.a.len().min(self.b.len())
    }

    /// From the least value of either side to the greatest.
    pub fn range(&self) -> Interval {
        let theirs = self.b.range();
        self.a.range().holding(theirs.lo).holding(theirs.hi)
    }

    pub fn cases(&self) -> Option<[&'a Cases; 2]> {
        Some([self.a.cases?, self.b.cases?])
    }

    /// Whether there are several cases, but too few for them to be the units of evidence.
    pub fn has_few_cases(&self) -> bool {
        self.cases().is_some_and(|[cases, _]| cases.count() > 1 && !cases.are_many())
    }

    pub fn link(&self) -> Linkage {
        match self.a.units().or(self.b.units()) {
            Some(_) => Linkage::Cases,
            None if self.has_partners => Linkage::Pairs,
            None => Linkage::Apart,
        }
    }

    /// The number that `series` holds for each record of `b`, beside its partner in `a`.
    pub fn beside<'s>(&self, series: &'s [f64]) -> Cow<'s, [f64]> {
        match self.cases().filter(|[ours, theirs]| ours.of != theirs.of) {
            Some([ours, theirs]) => ours.aligned(theirs, series).into(),
            None => series.into(),
        }
    }

    /// How far each pair or case pulls the figure of either side.
    pub fn unit_pulls(&self) -> [Cow<'_, [f64]>; 2] {
        match self.cases().filter(|_| self.link() == Linkage::Cases) {
            Some([ours, theirs]) => [ours.sums(&self.a.pulls).into(), theirs.sums(&self.b.pulls).into()],
            None => [self.a.pulls[..].into(), self.beside(&self.b.pulls)],
        }
    }

    /// The values of both sides as they would be if all cases were of one size. `None` if a case's figure is infinite.
    pub fn levelled(&self) -> Option<[Vec<f64>; 2]> {
        let ([ours, theirs], [a, b]) = (self.cases()?, self.by_case.as_ref()?);
        let middle = |a: f64, b: f64| self.scale.of(a).midpoint(self.scale.of(b));
        let shifts: Vec<f64> =
            a.iter().zip(b).map(|(a, b)| middle(self.a.centre, self.b.centre) - middle(*a, *b)).collect();
        let level = |side: &SideValues, cases: &Cases| {
            let shifted = |(value, &case): (&f64, &u32)| self.scale.shifted(*value, shifts[case as usize]);
            side.values.iter().zip(&cases.of).map(shifted).collect()
        };
        shifts.iter().all(|shift| shift.is_finite()).then(|| [level(&self.a, ours), level(&self.b, theirs)])
    }

    pub fn pairs_won(&self) -> Option<Lead> {
        self.has_partners.then(|| Lead::count(self.a.values, &self.beside(self.b.values)))
    }

    pub fn cases_won(&self) -> Option<Lead> {
        self.by_case.as_ref().map(|[a, b]| Lead::count(a, b))
    }
}
