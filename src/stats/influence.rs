//! Influence values: how far each value moves a figure. They sum to 0, and their spread gives the figure's error.

use super::autocorrelation;
use super::cases::Cases;
use super::method::Aggregate;
use super::moments::{count_over, sum_of};

#[derive(Clone, Copy, Debug)]
pub(super) enum InfluenceFunction {
    /// On a percentile only a value's side of the `bar` counts. `share` of the values lie above it.
    Side {
        bar: f64,
        share: f64,
    },
    Distance {
        centre: f64,
    },
}

impl InfluenceFunction {
    /// Where no value is above the percentile, those that reach it count instead.
    fn on_rank(values: &[f64], centre: f64) -> Self {
        let above = |bar: f64| count_over(values, values, |value, _| value > bar);
        let (bar, count) = match above(centre) {
            0 => (centre.next_down(), above(centre.next_down())),
            count => (centre, count),
        };
        Self::Side { bar, share: count as f64 / values.len() as f64 }
    }

    #[inline]
    pub fn of(self, value: f64) -> f64 {
        match self {
            // A mask, since a branch on the side of a median would be guessed wrong half of the time.
            Self::Side { bar, share } => f64::from_bits(1_f64.to_bits() * u64::from(value > bar)) - share,
            Self::Distance { centre } => value - centre,
        }
    }

    #[inline]
    pub fn of_each(self, values: &[f64]) -> impl Iterator<Item = f64> {
        values.iter().map(move |value| self.of(*value))
    }
}

/// What the influence values of one figure come to.
#[derive(Debug)]
pub(super) struct Influence {
    /// The figure, by nearest rank if it is a percentile.
    pub centre: f64,
    pub function: InfluenceFunction,
    /// The sum of their squares.
    pub squares: f64,
    /// Their sum in each case.
    pub by_case: Vec<f64>,
    /// The factor by which autocorrelation widens the interval, where it shows.
    pub stretch: Option<f64>,
}

impl Influence {
    pub fn new(values: &[f64], cases: Option<&Cases>, aggregate: Aggregate, centre: f64, drifts: bool) -> Self {
        let function = match aggregate {
            Aggregate::Percentile(_) => InfluenceFunction::on_rank(values, centre),
            // A mean with a failure in it gets no interval.
            _ if centre.is_infinite() => {
                return Self {
                    centre,
                    function: InfluenceFunction::Distance { centre },
                    squares: 0.0,
                    by_case: vec![],
                    stretch: None,
                };
            }
            _ => InfluenceFunction::Distance { centre },
        };
        let squares = match function {
            InfluenceFunction::Side { share, .. } => values.len() as f64 * share * (1.0 - share),
            InfluenceFunction::Distance { centre } => sum_of(values, |value| (value - centre).powi(2)),
        };
        let by_case = cases.map(|cases| cases.sums(function.of_each(values))).unwrap_or_default();
        let stretch = (drifts && values.len() >= autocorrelation::FEWEST).then(|| {
            let cases = cases.map(|cases| (cases, &by_case[..]));
            autocorrelation::within_cases(values.len(), |span| function.of_each(&values[span]), cases)
        });
        Self { centre, function, squares, stretch: stretch.flatten(), by_case }
    }
}
