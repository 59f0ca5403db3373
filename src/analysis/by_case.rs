//! Each case's time in each mode.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::Timed;
use crate::stats::{Percentile, nearest_ranks};
use crate::study::{Study, Text};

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
    pub(super) fn of(study: &Study, normal: &[Timed]) -> Option<Self> {
        let mut times = IndexMap::<Text, Vec<Vec<f64>>, FixedState>::default();
        let mut has_more = false;
        for (place, timed) in normal.iter().enumerate() {
            for (case, time) in timed.cases.iter().zip(&timed.times).filter_map(|(case, time)| Some(((*case)?, *time)))
            {
                let has_room = times.len() < MOST_CASES;
                match times.entry(case) {
                    Entry::Occupied(known) => known.into_mut()[place].push(time),
                    Entry::Vacant(new) if has_room => new.insert(vec![Vec::new(); normal.len()])[place].push(time),
                    Entry::Vacant(_) => has_more = true,
                }
            }
        }
        let figures =
            |(case, by_mode): (Text, Vec<_>)| (study.shown(case).to_owned(), by_mode.into_iter().map(figure).collect());
        (!times.is_empty()).then(|| Self { cases: times.into_iter().map(figures).collect(), has_more })
    }
}

fn figure(times: Vec<f64>) -> Option<CaseFigure> {
    (!times.is_empty())
        .then(|| CaseFigure { records: times.len(), median: nearest_ranks(&times, [Percentile::P50])[0] })
}
