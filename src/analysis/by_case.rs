//! Each case's time in each mode.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::Selection;
use crate::stats::Percentile;
use crate::study::{Class, Run, Study, Text};

/// A longer table would not be read, and `report records --case` gives the rest.
const MOST_CASES: usize = 50;

#[derive(Debug, Clone)]
pub struct ByCase {
    /// The first normal cases of the run, each with a figure for every mode of the run.
    pub cases: Vec<(String, Vec<Option<CaseFigure>>)>,
    pub has_more: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct CaseFigure {
    pub records: usize,
    /// The nearest-rank median time to a full answer.
    pub median: f64,
}

impl ByCase {
    /// `None` where the records name no cases.
    pub(super) fn of(study: &Study, run: &Run) -> Option<Self> {
        let table = &study.table;
        let mut times = IndexMap::<Text, Vec<Vec<f64>>, FixedState>::default();
        let mut has_more = false;
        for (place, records) in run.modes.iter().enumerate() {
            for row in records.rows(Class::Normal) {
                let Some((case, time)) = table.case(*row).zip(Selection::NORMAL.time(table, *row)) else { continue };
                if times.len() < MOST_CASES {
                    times.entry(case).or_insert_with(|| vec![Vec::new(); run.modes.len()]);
                }
                match times.get_mut(&case) {
                    Some(by_mode) => by_mode[place].push(time),
                    None => has_more = true,
                }
            }
        }
        let figures =
            |(case, by_mode): (Text, Vec<_>)| (study.shown(case).to_owned(), by_mode.into_iter().map(figure).collect());
        (!times.is_empty()).then(|| Self { cases: times.into_iter().map(figures).collect(), has_more })
    }
}

fn figure(mut times: Vec<f64>) -> Option<CaseFigure> {
    let records = times.len();
    (records > 0).then(|| CaseFigure {
        records,
        median: *times.select_nth_unstable_by(Percentile::P50.rank(records) - 1, f64::total_cmp).1,
    })
}
