//! Puts modes in order, best first. Two modes differ in rank only if the records tell them apart.

use std::sync::Arc;

use rayon::prelude::*;

use super::comparison::Judgement;
use super::evaluator::Evaluator;
use super::figure::{Contrast, Evaluated, Scope};
use super::statistic::Statistic;
use crate::stats::{Level, Verdict};
use crate::study::{Direction, MeasureId, Text};

/// A new rank starts only where each of so many modes above beats each of so many below.
const NEIGHBOURS: usize = 4;

#[derive(Debug, Clone)]
pub struct Ranking {
    pub statistic: Statistic,
    /// Corrected for every pair, since the records chose which to compare.
    pub level: Level,
    pub places: Vec<Place>,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub mode: Text,
    pub rank: usize,
    pub figure: Evaluated,
    /// With this mode as `a`. `None` for the first.
    pub against_best: Option<Arc<Judgement>>,
}

impl Evaluator<'_> {
    /// Of the modes that hold the measure. One with no direction is ranked from the lowest.
    pub fn ranking(&self, scope: &Scope, measure: MeasureId) -> Ranking {
        let statistic = self.usual(measure);
        let of = |mode: Text| scope.of_mode(self.study, mode).figure(mode, measure, statistic);
        let figure = |mode: Text| Some((mode, self.figure(&of(mode))?));
        let mut modes: Vec<(Text, Evaluated)> = self.modes(scope).into_par_iter().filter_map(figure).collect();
        let is_reversed = self.study.measure(measure).better == Direction::Higher;
        let (sign, worse, better) =
            if is_reversed { (-1.0, Verdict::Lower, Verdict::Higher) } else { (1.0, Verdict::Higher, Verdict::Lower) };
        modes.sort_by(|(_, a), (_, b)| (sign * a.estimate.value).total_cmp(&(sign * b.estimate.value)));

        let level = Level::STANDARD.shared_among(modes.len() * modes.len().saturating_sub(1) / 2);
        let judge = |a: Text, b: Text| self.judge(&Contrast { a: of(a), b: of(b), level });
        // Pooled figures of unlike work can put a mode above one that beats it in every group.
        let neighbours: Vec<Verdict> =
            modes.par_windows(2).map(|two| judge(two[1].0, two[0].0).overall.verdict).collect();
        for start in (1..modes.len()).filter(|_| neighbours.contains(&better)) {
            for place in (start.saturating_sub(NEIGHBOURS).max(1)..=start).rev() {
                if judge(modes[place].0, modes[place - 1].0).overall.verdict != better {
                    break;
                }
                modes.swap(place, place - 1);
            }
        }
        let starts_rank = |place: usize| {
            let (above, below) = modes.split_at(place);
            let beats =
                |upper: Text| below.iter().take(NEIGHBOURS).all(|(it, _)| judge(*it, upper).overall.verdict == worse);
            above.iter().rev().take(NEIGHBOURS).all(|(upper, _)| beats(*upper))
        };
        let judged = modes.par_iter().enumerate().map(|(place, (mode, figure))| {
            let against_best = (place > 0).then(|| judge(*mode, modes[0].0));
            (starts_rank(place), Place { mode: *mode, rank: place + 1, figure: *figure, against_best })
        });
        let mut places: Vec<Place> = Vec::new();
        for (starts_rank, place) in judged.collect::<Vec<_>>() {
            let rank = places.last().filter(|_| !starts_rank).map_or(place.rank, |above| above.rank);
            places.push(Place { rank, ..place });
        }
        Ranking { statistic, level, places }
    }
}
