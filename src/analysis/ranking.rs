//! Puts modes in order, best first. A mode's rank is 1 plus the number of modes that are shown to beat it.

use rayon::prelude::*;

use super::comparison::Comparison;
use super::evaluator::Evaluator;
use super::figure::{Contrast, FigureValue, Scope};
use super::schedule::Measured;
use super::statistic::Statistic;
use crate::stats::{Level, Verdict};
use crate::study::{Direction, MeasureId, Text};

/// Among more modes, whoever stands above one that beats a mode is taken to beat it too, which spares most pairs.
const MOST_COMPARED_FULLY: usize = u32::BITS as usize;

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
    pub figure: FigureValue,
    /// With this mode as `a`. `None` for the first.
    pub against_best: Option<Comparison>,
}

impl Ranking {
    /// None for a mode that is unbeaten only because it, unlike others, cannot be compared with the first.
    pub fn earned_rank(&self, place: &Place) -> Option<usize> {
        let is_tested = |it: &Place| it.against_best.as_ref().map(|it| it.verdict != Verdict::InsufficientData);
        let is_untested = is_tested(place) == Some(false) && self.places.iter().any(|it| is_tested(it) == Some(true));
        (place.rank > 1 || !is_untested).then_some(place.rank)
    }
}

impl Evaluator<'_> {
    /// Of the modes that hold the measure. One with no direction is ranked from the lowest.
    pub fn ranking(&self, scope: &Scope, measure: MeasureId) -> Ranking {
        let statistic = self.usual(measure);
        let of = |mode: Text| scope.of_mode(self.study, mode).figure(mode, measure, statistic);
        let figure = |mode: Text| Some((mode, self.figure(&of(mode))?));
        let mut modes: Vec<(Text, FigureValue)> = self.modes(scope).into_par_iter().filter_map(figure).collect();
        let is_reversed = self.study.measure(measure).better == Direction::Higher;
        let (sign, better) = if is_reversed { (-1.0, Verdict::Higher) } else { (1.0, Verdict::Lower) };
        let level = Level::of_every_pair(modes.len());
        let compare = |a: Text, b: Text| self.verdict(&Contrast { a: of(a), b: of(b), level });

        // The like-for-like gaps to a yardstick give the order, and the pooled figures break ties.
        modes.sort_by(|(_, a), (_, b)| (sign * a.estimate.value).total_cmp(&(sign * b.estimate.value)));
        let against = |yardstick: Text| -> Vec<Option<Comparison>> {
            modes.par_iter().map(|(mode, _)| (*mode != yardstick).then(|| compare(*mode, yardstick))).collect()
        };
        let mut gaps = modes.first().map_or(Vec::new(), |(first, _)| against(*first));
        // A first that did only some of the work would order the others by that part alone.
        // Then one that did that part and the most beyond it takes its place.
        let most_shared = gaps.iter().filter_map(|it| Some(it.as_ref()?.like_for_like.as_ref()?.won.of)).max();
        let beyond = |it: &Comparison| {
            let found = it.like_for_like.as_ref().filter(|found| Some(found.won.of) == most_shared)?;
            it.left_out[1].cases.is_empty().then_some((it.left_out[0].cases.len(), found.left_out))
        };
        let widest = gaps.iter().zip(&modes).filter(|(_, (_, it))| it.estimate.value.is_finite());
        let widest = widest.filter_map(|(gap, (mode, _))| Some((beyond(gap.as_ref()?)?, *mode)));
        if let Some((_, mode)) = widest.rev().max_by_key(|(beyond, _)| *beyond).filter(|(it, _)| *it > (0, 0)) {
            gaps = against(mode);
        }
        let gap = |it: &Option<Comparison>| match it.as_ref().map(Comparison::headline) {
            None => 0.0,
            Some(Some(gap)) => sign * gap.relative.unwrap_or(gap.estimate).value + 0.0,
            Some(None) => f64::INFINITY,
        };
        let mut order = Vec::from_iter(gaps.iter().map(gap).zip(0..modes.len()));
        order.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let modes = Vec::from_iter(order.into_iter().map(|(_, place)| modes[place]));

        // A figure that is a failure stands below every one that is not.
        let verdict = |upper: usize, lower: usize| match [upper, lower].map(|it| modes[it].1.estimate.value.is_finite())
        {
            [true, false] => (better, true),
            [false, true] => (better.mirrored(), true),
            _ => {
                let found = compare(modes[lower].0, modes[upper].0);
                (found.verdict.mirrored(), !matches!(found.measured, Measured::Sittings { .. }))
            }
        };
        let ranked = match modes.len() {
            count @ ..=MOST_COMPARED_FULLY => by_every_pair(count, better, verdict),
            count => by_bisection(count, |upper, lower| verdict(upper, lower).0 == better),
        };
        let place = |(position, (place, rank)): (usize, &(usize, usize))| {
            let (mode, figure) = modes[*place];
            Place {
                mode,
                rank: *rank,
                figure,
                against_best: (position > 0).then(|| compare(mode, modes[ranked[0].0].0)),
            }
        };
        Ranking { statistic, level, places: ranked.par_iter().enumerate().map(place).collect() }
    }
}

/// Each place with its rank. Whoever beats a mode's beater beats that mode too, so the beaten always ranks and stands lower.
///
/// A verdict comes with whether its modes shared a sitting. One across sittings gives way where the others reverse it.
fn by_every_pair(
    count: usize,
    better: Verdict,
    verdict: impl Fn(usize, usize) -> (Verdict, bool) + Sync,
) -> Vec<(usize, usize)> {
    let pairs = Vec::from_iter((0..count).flat_map(|lower| (0..lower).map(move |upper| (upper, lower))));
    let mut verdicts: Vec<_> =
        pairs.into_par_iter().map(|(upper, lower)| ([upper, lower], verdict(upper, lower))).collect();
    verdicts.retain(|(_, (verdict, _))| verdict.is_settled());
    verdicts.sort_by_key(|(_, (_, is_shared))| !is_shared);
    let mut beaten_by = vec![0_u32; count];
    for ([upper, lower], (verdict, is_shared)) in verdicts {
        let (winner, loser) = if verdict == better { (upper, lower) } else { (lower, upper) };
        let above = beaten_by[winner] | 1 << winner;
        if is_shared || above >> loser & 1 == 0 {
            let below =
                beaten_by.iter_mut().enumerate().filter(|(it, beaters)| *it == loser || **beaters >> loser & 1 == 1);
            below.for_each(|(_, beaters)| *beaters |= above);
        }
    }
    let (mut ranked, mut waiting) = (Vec::new(), Vec::from_iter(0..count));
    while !waiting.is_empty() {
        let is_free = |place: &usize| waiting.iter().all(|other| beaten_by[*place] >> other & 1 == 0);
        let place = waiting.remove(waiting.iter().position(is_free).unwrap_or(0));
        ranked.push((place, 1 + (beaten_by[place] & !(1 << place)).count_ones() as usize));
    }
    ranked
}

fn by_bisection(count: usize, beats: impl Fn(usize, usize) -> bool + Sync) -> Vec<(usize, usize)> {
    let places = Vec::from_iter(0..count);
    places
        .par_iter()
        .map(|place| (*place, 1 + places[..*place].partition_point(|upper| beats(*upper, *place))))
        .collect()
}
