//! Two sides, and what ties them together: partners, and cases.

use std::borrow::Cow;
use std::sync::Arc;

use super::cases::Cases;
use super::difference::Lead;
use super::estimate::Interval;
use super::method::{Aggregate, Method};
use super::scale::Scaling;
use super::series::Series;
use super::side::SideValues;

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
    /// Beside each value of `a`, that of its partner in `b`: in its round, or as the same repeat of its case.
    pub partners: Option<Cow<'a, [f64]>>,
    /// Each side's figure in each case.
    pub by_case: Option<[Arc<Vec<f64>>; 2]>,
}

impl<'a> Contest<'a> {
    /// Both sides have the same cases, or none. `None` if a side is empty.
    pub fn new([a, b]: [&'a Series; 2], in_rounds: bool, method: Method) -> Option<Self> {
        let in_rounds = in_rounds && a.len() == b.len();
        let by_case = |side: &Series| side.by_case(method.aggregate, method.rule);
        let partners = match a.cases().zip(b.cases()) {
            None => in_rounds.then_some(Cow::Borrowed(&b[..])),
            Some((ours, theirs)) => (ours.sizes == theirs.sizes && (in_rounds || ours.count() > 1))
                .then(|| if ours.of == theirs.of { b[..].into() } else { ours.aligned(theirs, b).into() }),
        };
        Some(Self {
            a: SideValues::new(a, method)?,
            b: SideValues::new(b, method)?,
            method,
            scale: match Scaling::suiting(a.extremes()) {
                Scaling::Log if method.aggregate != Aggregate::Share => Scaling::suiting(b.extremes()),
                _ => Scaling::Plain,
            },
            partners,
            by_case: by_case(a).zip(by_case(b)).map(Into::into),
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
            None if self.partners.is_some() => Linkage::Pairs,
            None => Linkage::Apart,
        }
    }

    /// How far each pair or case pulls the figure of either side.
    pub fn unit_pulls(&self) -> [Cow<'_, [f64]>; 2] {
        let Self { a, b, .. } = self;
        match self.partners.as_ref().filter(|_| self.link() == Linkage::Pairs) {
            Some(partners) => [a.pulls.pull.of_each(a.values).collect(), b.pulls.pull.of_each(partners).collect()],
            None => [a, b].map(|side| side.pulls.by_case[..].into()),
        }
    }

    /// Both sides as they would be if all cases were of one size. `None` if a case's figure is infinite.
    pub fn levelled(&self) -> Option<[Series; 2]> {
        let [a, b] = self.by_case.as_ref()?;
        let middle = |a: f64, b: f64| self.scale.of(a).midpoint(self.scale.of(b));
        let shifts: Vec<f64> =
            a.iter().zip(&**b).map(|(a, b)| middle(self.a.centre, self.b.centre) - middle(*a, *b)).collect();
        let level = |SideValues { values, .. }: &SideValues| {
            let cases = values.cases()?;
            let shifted = |(value, shift): (&f64, f64)| self.scale.shifted(*value, shift);
            let values = values.iter().zip(cases.spread(&shifts, 0..values.len())).map(shifted);
            Some(Series::new(values.collect(), Some(Arc::clone(cases))))
        };
        shifts.iter().all(|shift| shift.is_finite()).then(|| Some([level(&self.a)?, level(&self.b)?]))?
    }

    pub fn pairs_won(&self) -> Option<Lead> {
        self.partners.as_ref().map(|partners| Lead::count(self.a.values, partners))
    }

    pub fn cases_won(&self) -> Option<Lead> {
        self.by_case.as_ref().map(|[a, b]| Lead::count(a, b))
    }
}
