//! What describes some records and estimates nothing, and so has no interval.

use statrs::statistics::Statistics;

use super::evaluator::Evaluator;
use super::figure::{Figure, Selection, Statistic};
use crate::study::MeasureId;
use crate::vocabulary::vocabulary;

vocabulary! {
    Extent, "figure" { Min = "min", Max = "max", Deviation = "sd", Total = "total" }
}

impl Extent {
    /// Its value over the records of all the runs, and their number. `None` where it has no value.
    pub fn of(self, evaluator: &Evaluator, measure: MeasureId, of: &Selection) -> Option<(f64, usize)> {
        let figure = Figure { measure, statistic: Statistic::Mean, of: of.in_runs(&[]) };
        let values: Vec<f64> = of.runs.iter().flat_map(|run| evaluator.sample(&figure, *run).values.to_vec()).collect();
        let value = match self {
            Self::Min => Statistics::min(&values),
            Self::Max => Statistics::max(&values),
            Self::Deviation => (&values).std_dev(),
            Self::Total => values.iter().sum(),
        };
        (!values.is_empty() && !value.is_nan()).then_some((value, values.len()))
    }
}
