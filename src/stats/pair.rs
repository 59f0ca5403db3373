//! Two pooled samples, and the sampling error of the gap between their figures.

use std::borrow::Cow;

use super::bootstrap;
use super::gap::Gap;
use super::level::Level;
use super::method::{Aggregate, MIN_RECORDS, Method};
use super::moments::{count_over, skewed_interval, standard_error};
use super::percentile::Rule;
use super::scale::Scaling;
use super::series::Series;
use super::single::Single;

/// With fewer pairs or cases beyond a percentile, how the two sides move together is not known.
const MIN_IN_TAIL: f64 = 5.0;

pub(super) struct Pair<'a> {
    pub a: Single<'a>,
    pub b: Single<'a>,
    /// Beside each value of `a`, that of its partner in `b`.
    pub partners: Option<Cow<'a, [f64]>>,
}

/// Beside each value of `a`, that of `b` in the same round, or in the same repeat of its case. `None` if they do not pair.
pub fn partners<'a>([a, b]: [&'a Series; 2], in_rounds: bool, method: Method) -> Option<Cow<'a, [f64]>> {
    match a.cases().zip(b.cases()) {
        None => (method.drifts && in_rounds && a.len() == b.len()).then_some(Cow::Borrowed(&b[..])),
        Some((ours, theirs)) => {
            // Repeats pair by their order, which means something only where values drift.
            let repeats_pair = method.drifts && (in_rounds || ours.count() > 1);
            (ours.ids == theirs.ids && ours.sizes == theirs.sizes && (repeats_pair || !ours.are_repeated()))
                .then(|| if ours.of == theirs.of { b[..].into() } else { ours.aligned(theirs, b).into() })
        }
    }
}

impl<'a> Pair<'a> {
    /// `None` if a side is empty.
    pub fn new([a, b]: [&'a Series; 2], in_rounds: bool, method: Method) -> Option<Self> {
        Some(Self {
            a: Single::new(a, method)?,
            b: Single::new(b, method)?,
            partners: partners([a, b], in_rounds, method),
        })
    }

    /// The number of cases, where both sides repeat the same many.
    fn shared_cases(&self) -> Option<usize> {
        let (ours, theirs) = self.a.cases.zip(self.b.cases)?;
        (ours.ids == theirs.ids && self.a.units().or(self.b.units()).is_some()).then(|| ours.count())
    }

    /// How far each case, or else each pair, moves the figure of either side.
    pub fn unit_influences(&self) -> [Cow<'_, [f64]>; 2] {
        let Self { a, b, .. } = self;
        match self.partners.as_ref().filter(|_| self.shared_cases().is_none()) {
            Some(partners) => {
                [(a, &a.values[..]), (b, partners)].map(|(it, values)| it.influence.function.of_each(values).collect())
            }
            None => [a, b].map(|side| side.influence.by_case[..].into()),
        }
    }

    /// From whole cases or pairs where there are enough, and else from each side's own interval. `None` if that is open.
    pub fn gap(&self) -> Option<Gap> {
        let (a, b, Method { aggregate, level, .. }) = (self.a.closed()?, self.b.closed()?, self.a.method);
        let units = self.shared_cases().or(self.partners.as_ref().map(|partners| partners.len())).unwrap_or(0);
        Some(match aggregate {
            _ if !(a.is_finite() && b.is_finite()) => Gap::of_extremes(a, b),
            _ if units < MIN_RECORDS => Gap::of_independent(a, b),
            Aggregate::Percentile(it) if it.thinner_side() * (units as f64) < MIN_IN_TAIL => Gap::of_independent(a, b),
            Aggregate::Percentile(percentile) => bootstrap::gap(self, percentile, level),
            Aggregate::Mean | Aggregate::Share => self.of_means(level),
        })
    }

    fn of_means(&self, level: Level) -> Gap {
        let (Self { a, b, .. }, [ours, theirs]) = (self, self.unit_influences());
        Gap::new([a.centre, b.centre], |scale| {
            let [a_weight, b_weight] =
                [a, b].map(|side| (side.len() as f64 * if scale == Scaling::Log { side.centre } else { 1.0 }).recip());
            let parts: Vec<f64> = ours.iter().zip(&*theirs).map(|(a, b)| a * a_weight - b * b_weight).collect();
            let centre = scale.between([a.centre, b.centre]);
            if a.method.aggregate == Aggregate::Share {
                let (lo, hi) = ends_of_shares(centre, &parts, a_weight.hypot(b_weight), [a.values, b.values], level);
                return if scale == Scaling::Plain { (lo.max(-1.0), hi.min(1.0)) } else { (lo, hi) };
            }
            let interval = skewed_interval(centre, &parts, level);
            (interval.lo, interval.hi)
        })
    }
}

/// As in Bonett and Price (2012), each side is granted one more win, so that agreement is never certain.
///
/// `parts` are what each unit adds to the error of `centre`, and `of_wins` is what those two wins add.
pub(super) fn ends_of_shares(
    centre: f64,
    parts: &[f64],
    of_wins: f64,
    sides: [&Series; 2],
    level: Level,
) -> (f64, f64) {
    let records = sides[0].len().min(sides[1].len());
    let middle = centre * records as f64 / (records + 2) as f64;
    // A case whose repeats all agree is worth one record. As far as the cases are such, the wins are of whole cases.
    let [a, b] = sides.map(|side| {
        let shares = side.by_case(Aggregate::Share, Rule::default()).filter(|shares| shares.len() < side.len());
        shares.map_or(0.0, |it| count_over(&it, &it, |share, _| share == 0.0 || share == 1.0) as f64 / it.len() as f64)
    });
    let repeats = a.min(b) * records as f64 / parts.len() as f64;
    let (error, t) = (standard_error(parts).hypot(of_wins), level.t((parts.len() - 1) as f64));
    // That bounds how alike two sides are shown to be. It takes no winner away, since such cases lean neither way.
    let reach = |lead: f64| t * if lead > t * error { error } else { error.max(of_wins * repeats) };
    (middle - reach(middle), middle + reach(-middle))
}
