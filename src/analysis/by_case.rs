//! Each case's figure in each mode.

use indexmap::IndexMap;

use super::evaluator::Evaluator;
use super::figure::Figure;
use crate::stats;
use crate::study::{RunId, Text};

/// A longer table would not be read, and `report records --case` gives the rest.
const MOST_CASES: usize = 50;

#[derive(Debug, Clone)]
pub struct ByCase {
    /// The first cases of the run, each with a value for every figure that was asked for.
    pub cases: Vec<(Text, Vec<Option<CaseFigure>>)>,
    pub has_more: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct CaseFigure {
    pub records: usize,
    pub value: f64,
}

impl ByCase {
    /// `None` where the records name fewer than two cases.
    pub fn of(evaluator: &Evaluator, figures: &[Figure], run: RunId) -> Option<Self> {
        let study = evaluator.study;
        let mut values = IndexMap::<Text, Vec<Vec<f64>>, foldhash::fast::FixedState>::default();
        let mut has_more = false;
        for (place, figure) in figures.iter().enumerate() {
            let sample = evaluator.sample(figure, run);
            for (row, value) in sample.rows.iter().zip(&sample.values) {
                match study.table.case(*row) {
                    Some(case) if values.len() < MOST_CASES || values.contains_key(&case) => {
                        values.entry(case).or_insert_with(|| vec![Vec::new(); figures.len()])[place].push(*value);
                    }
                    case => has_more |= case.is_some(),
                }
            }
        }
        let of_case = |(case, by_figure): (Text, Vec<Vec<f64>>)| {
            let one = |(values, figure): (&Vec<f64>, &Figure)| {
                let aggregate = figure.statistic.aggregate(study.measure(figure.measure));
                Some(CaseFigure {
                    records: values.len(),
                    value: stats::point(values, aggregate, study.config.quantile)?,
                })
            };
            (case, by_figure.iter().zip(figures).map(one).collect())
        };
        (values.len() > 1).then(|| Self { cases: values.into_iter().map(of_case).collect(), has_more })
    }
}
