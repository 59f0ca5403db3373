//! Which modes no other beats on both of two measures.

use rayon::prelude::*;

use super::evaluator::Evaluator;
use super::figure::{Contrast, Scope, Side};
use crate::stats::Level;
use crate::study::{Direction, MeasureId, Text, Unit};

/// Among more modes, the pairs would take long and the list would not be read.
const MOST_MODES: usize = 32;

#[derive(Debug, Clone)]
pub struct Frontier {
    /// What is paid, and what it buys.
    pub measures: [MeasureId; 2],
    /// The modes that no other matches on both and betters on one, the cheapest first.
    pub modes: Vec<Text>,
    /// The others, each with the modes that are shown to beat it on both, which may be none.
    pub behind: Vec<(Text, Vec<Text>)>,
}

impl Evaluator<'_> {
    /// The first time and the first cost, each with the first score.
    pub fn tradeoffs(&self) -> Vec<[MeasureId; 2]> {
        let measures = || self.study.measures().filter(|(_, it)| it.better != Direction::Unknown);
        let score = measures().find(|(_, it)| it.is_score());
        let with_score = |unit| Some([measures().find(|(_, it)| it.unit == unit)?.0, score?.0]);
        [Unit::Time, Unit::Usd].into_iter().filter_map(with_score).collect()
    }

    /// `None` unless both measures have a direction, and two modes have both.
    pub fn frontier(&self, scope: &Scope, measures: [MeasureId; 2]) -> Option<Frontier> {
        let sign = |measure| match self.study.measure(measure).better {
            Direction::Unknown => None,
            better => Some(if better == Direction::Lower { 1.0 } else { -1.0 }),
        };
        let signs = [sign(measures[0])?, sign(measures[1])?];
        let all = Some(self.modes(scope)).filter(|modes| modes.len() <= MOST_MODES)?;
        let figure = |mode, measure| scope.of_mode(self.study, mode).figure(mode, measure, self.usual(measure));
        // Lower is better in both.
        let point = |mode: Text| {
            let [x, y] = [0, 1].map(|it| Some(signs[it] * self.figure(&figure(mode, measures[it]))?.estimate.value));
            Some((mode, [x?, y?]))
        };
        let mut points = Some(Vec::from_iter(all.into_iter().filter_map(point))).filter(|points| points.len() > 1)?;
        points.sort_by(|(_, a), (_, b)| a[0].total_cmp(&b[0]));
        let level = Level::of_every_pair(points.len());
        let compared = |other: Text, mode: Text, measure: MeasureId| {
            self.verdict(&Contrast { a: figure(mode, measure), b: figure(other, measure), level })
        };
        let beats = |other: Text, mode: Text| {
            measures.iter().all(|it| compared(other, mode, *it).winner(self.study.measure(*it)) == Some(Side::B))
        };
        let place = |(mode, own): &(Text, [f64; 2])| {
            let is_ahead = |(other, theirs): &&(Text, [f64; 2])| {
                // Like for like, so that a mode gains nothing by the cases that it lacks.
                let gap = |it: usize| compared(*other, *mode, measures[it]).headline().map(|gap| gap.estimate.value);
                let is_finite = |it: usize| own[it].is_finite() && theirs[it].is_finite();
                let leads = [0, 1].map(|it| match gap(it).filter(|_| is_finite(it)) {
                    Some(gap) => signs[it] * gap,
                    None => own[it] - theirs[it],
                });
                leads.iter().all(|lead| *lead >= 0.0) && leads.iter().any(|lead| *lead > 0.0)
            };
            let ahead = Vec::from_iter(points.iter().filter(|it| it.0 != *mode).filter(is_ahead).map(|it| it.0));
            let beaters = Vec::from_iter(ahead.iter().copied().filter(|other| beats(*other, *mode)));
            // A figure that is a failure has no place on a frontier.
            (*mode, (!ahead.is_empty() || own.contains(&f64::INFINITY)).then_some(beaters))
        };
        let places: Vec<(Text, Option<Vec<Text>>)> = points.par_iter().map(place).collect();
        let modes = Vec::from_iter(places.iter().filter(|(_, beaters)| beaters.is_none()).map(|(mode, _)| *mode));
        let behind = places.into_iter().filter_map(|(mode, beaters)| Some((mode, beaters?))).collect();
        (!modes.is_empty()).then_some(Frontier { measures, modes, behind })
    }
}
