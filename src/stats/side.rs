//! The figure of one side, with its interval.

use super::cases::Cases;
use super::estimate::{Estimate, Estimated, Interval};
use super::level::Level;
use super::method::{Aggregate, MIN_RECORDS, Method, Series};
use super::moments::{dot, mean, skewed_interval, standard_error};
use super::order::Order;
use super::percentile::{Percentile, Rule};
use super::ranks::Ranks;
use super::rate::exact_ends;
use super::spells::{self, Suspicion};

/// The fewest values whose mean gets an interval.
const MIN_FOR_MEAN: usize = MIN_RECORDS / 2;

/// The figure of `series` with its interval, or `None` if it is empty.
pub fn estimate(series: Series, method: Method) -> Option<Estimated> {
    let cases = series.cases.map(|ids| Cases::numbered([ids]));
    Some(SideValues::new(series.values, cases.as_ref().map(|[cases]| cases), method)?.estimated())
}

/// The figure alone, or `None` if there are no values.
pub fn point(values: &[f64], aggregate: Aggregate, rule: Rule) -> Option<f64> {
    Some(match (values, aggregate) {
        ([], _) => return None,
        ([only], _) => only + 0.0,
        (_, Aggregate::Percentile(percentile)) => Order::new(values).percentile(percentile, rule),
        (_, Aggregate::Mean) => mean(values),
        (_, Aggregate::Share) => values.iter().sum::<f64>() / values.len() as f64,
    })
}

/// Whether each value is above `centre`, less the share that are. Where none is, those that reach it count instead.
fn pulls_on_rank(values: &[f64], centre: f64) -> Vec<f64> {
    let above = |bar: f64| values.iter().filter(|value| **value > bar).count();
    let (bar, count) = match above(centre) {
        0 => (centre.next_down(), above(centre.next_down())),
        count => (centre, count),
    };
    let share = count as f64 / values.len() as f64;
    values.iter().map(|value| f64::from(*value > bar) - share).collect()
}

/// One or more values, to be read in time order, by rank and by case.
pub(super) struct SideValues<'a> {
    pub values: &'a [f64],
    pub cases: Option<&'a Cases>,
    pub method: Method,
    /// The figure, by nearest rank if it is a percentile.
    pub centre: f64,
    /// How far each value pulls the figure up. They sum to 0. For a percentile, only its side of the figure counts.
    pub pulls: Vec<f64>,
    /// The factor for spells that show plainly in this side alone.
    pub stretch: Option<f64>,
    /// The sum of the pulls in each case, where the cases are the units of evidence.
    pub case_pulls: Vec<f64>,
    /// Empty unless the figure is a percentile.
    order: Order,
}

impl<'a> SideValues<'a> {
    pub fn new(values: &'a [f64], cases: Option<&'a Cases>, method: Method) -> Option<Self> {
        let (order, centre, pulls) = match method.aggregate {
            Aggregate::Percentile(percentile) if !values.is_empty() => {
                let mut order = Order::around(values, percentile);
                let centre = order.percentile(percentile, Rule::NearestRank);
                (order, centre, pulls_on_rank(values, centre))
            }
            aggregate => {
                let centre = point(values, aggregate, method.rule)?;
                (Order::new(&[]), centre, values.iter().map(|value| value - centre).collect())
            }
        };
        let mut side = Self { values, cases, method, centre, pulls, stretch: None, case_pulls: Vec::new(), order };
        side.case_pulls = side.units().map(|cases| cases.sums(&side.pulls)).unwrap_or_default();
        if side.len() >= spells::LONG {
            side.stretch = match side.units() {
                Some(cases) => spells::stretch(&cases.centred(&side.pulls, &side.case_pulls), Suspicion::PROOF),
                None => side.stretch_in(&side.pulls, Suspicion::PROOF),
            };
        }
        Some(side)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The value at a rank, which is kept within the records.
    pub fn at(&mut self, rank: usize) -> f64 {
        self.order.at(rank.clamp(1, self.values.len()))
    }

    /// The figure, between the least and the greatest value.
    pub fn range(&self) -> Interval {
        self.values.iter().fold(Interval::around(self.centre, 0.0, 0.0), |range, value| range.holding(*value))
    }

    /// The figure as it is shown, with all that widens its interval.
    pub fn estimated(&mut self) -> Estimated {
        let stretch = self.stretch;
        let mut estimate = self.interval(self.method.level, stretch.unwrap_or(1.0));
        if let Aggregate::Percentile(percentile) = self.method.aggregate {
            estimate.value = self.order.percentile(percentile, self.method.rule);
        }
        let step = self.method.rounding();
        Estimated { estimate: if step > 0.0 { estimate.no_finer_than(step) } else { estimate }, stretch }
    }

    /// The interval for independent units, with both arms `stretch` times as long.
    pub fn interval(&mut self, level: Level, stretch: f64) -> Estimate {
        match self.method.aggregate {
            Aggregate::Percentile(percentile) => self.ranked_interval(percentile, level, stretch),
            Aggregate::Mean if self.len() < MIN_FOR_MEAN || self.centre.is_infinite() => Estimate::open(self.centre),
            Aggregate::Mean => {
                let mut interval = skewed_interval(self.centre, &self.parts(), level).stretched(stretch);
                if self.centre > 0.0 && self.values.iter().all(|value| *value >= 0.0) {
                    // Taken on logarithms, the lower arm stays above 0.
                    interval.lo = self.centre * (-interval.down() / self.centre).exp();
                }
                interval.into()
            }
            Aggregate::Share => {
                // Korn and Graubard (1998): the exact interval of as many independent records as these are worth.
                let units = self.units().map_or(self.len(), Cases::count) as f64;
                let worth = (self.len() as f64 / self.clustering(level).powi(2)).max(units) / stretch.powi(2);
                let (lo, hi) = exact_ends(self.centre * worth, worth, level);
                Interval::new(lo, self.centre, hi).into()
            }
        }
    }

    /// The cases, where they and not the records are the units of evidence.
    pub fn units(&self) -> Option<&'a Cases> {
        self.cases.filter(|cases| cases.are_many() && cases.are_repeated())
    }

    /// How many times wider the interval is for the repeats of a case being alike.
    pub fn clustering(&self, level: Level) -> f64 {
        let Some(cases) = self.units() else { return 1.0 };
        let independent = dot(&self.pulls, &self.pulls).sqrt();
        if independent == 0.0 {
            // Values that are all equal cannot show that a repeat adds anything.
            return (self.len() as f64 / cases.count() as f64).sqrt();
        }
        let factor = standard_error(&self.case_pulls) / independent;
        (factor * level.t((cases.count() - 1) as f64) / level.z()).max(1.0)
    }

    /// The stretch for the spells in `trace`, which has a number for each value. Cases are no spells.
    pub fn stretch_in(&self, trace: &[f64], suspicion: Suspicion) -> Option<f64> {
        match self.cases.filter(|cases| cases.are_repeated()) {
            Some(cases) => spells::stretch(&cases.centred(trace, &cases.sums(trace)), suspicion),
            None => spells::stretch(trace, suspicion),
        }
    }

    /// What each independent unit adds to the error of a mean.
    fn parts(&self) -> Vec<f64> {
        let pulls = if self.units().is_some() { &self.case_pulls } else { &self.pulls };
        pulls.iter().map(|pull| pull / self.len() as f64).collect()
    }

    fn ranked_interval(&mut self, percentile: Percentile, level: Level, stretch: f64) -> Estimate {
        let n = self.len();
        let ranks = Ranks::new(percentile, n, level).stretched(percentile.rank(n), stretch * self.clustering(level), n);
        Estimate { value: self.centre, lo: ranks.lo.map(|rank| self.at(rank)), hi: ranks.hi.map(|rank| self.at(rank)) }
    }
}
