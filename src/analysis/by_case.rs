//! Each case's time in each mode.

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
        const ABSENT: u8 = u8::MAX;
        let last_text = normal.iter().flat_map(|timed| &timed.cases).flatten().max()?;
        let mut place_of_text = vec![ABSENT; last_text.index() + 1];
        let (mut times, mut has_more) = (Vec::<(Text, Vec<Vec<f64>>)>::new(), false);
        for (mode, timed) in normal.iter().enumerate() {
            for (case, time) in timed.cases.iter().zip(&timed.times).filter_map(|(case, time)| Some(((*case)?, *time)))
            {
                let place = &mut place_of_text[case.index()];
                if *place == ABSENT && times.len() < MOST_CASES {
                    *place = times.len() as u8;
                    times.push((case, vec![Vec::new(); normal.len()]));
                }
                match times.get_mut(usize::from(*place)) {
                    Some((_, by_mode)) => by_mode[mode].push(time),
                    None => has_more = true,
                }
            }
        }
        let figures =
            |(case, by_mode): (Text, Vec<_>)| (study.shown(case).to_owned(), by_mode.into_iter().map(figure).collect());
        Some(Self { cases: times.into_iter().map(figures).collect(), has_more })
    }
}

fn figure(times: Vec<f64>) -> Option<CaseFigure> {
    (!times.is_empty())
        .then(|| CaseFigure { records: times.len(), median: nearest_ranks(&times, [Percentile::P50])[0] })
}
