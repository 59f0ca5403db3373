//! The values of one side. Many figures and comparisons ask the same of them, so each answer is kept.

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use super::cases::Cases;
use super::method::Aggregate;
use super::moments::{extremes, mean, sum};
use super::order::Band;
use super::percentile::{Percentile, Rule};
use super::pulls::Pulls;
use super::step::{STEPS, are_multiples, coarsest};
use crate::threads::lock;

/// Values in time order. An infinite one is a failure, ranked worst.
#[derive(Debug, Default)]
pub struct Series {
    values: Vec<f64>,
    cases: Option<Arc<Cases>>,
    extremes: OnceLock<[f64; 2]>,
    fits_step: [OnceLock<bool>; STEPS.len()],
    bands: Answers<Percentile, Mutex<Band>>,
    pulls: Answers<Aggregate, Pulls>,
    by_case: Answers<(Aggregate, Rule), Vec<f64>>,
}

/// A thread that asks what another is working out waits for it.
#[derive(Debug)]
struct Answers<Question, Answer>(Mutex<Vec<(Question, Slot<Answer>)>>);

type Slot<Answer> = Arc<OnceLock<Arc<Answer>>>;

impl<Question, Answer> Default for Answers<Question, Answer> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Question: PartialEq, Answer> Answers<Question, Answer> {
    fn get(&self, question: Question, work_out: impl FnOnce() -> Answer) -> Arc<Answer> {
        let mut known = lock(&self.0);
        let answer = match known.iter().find(|(asked, _)| *asked == question) {
            Some((_, answer)) => Arc::clone(answer),
            None => Arc::clone(&known.push_mut((question, Arc::default())).1),
        };
        drop(known);
        Arc::clone(answer.get_or_init(|| Arc::new(work_out())))
    }
}

/// The figure alone, or `None` if there are no values.
pub fn point(values: &[f64], aggregate: Aggregate, rule: Rule) -> Option<f64> {
    Some(match (values, aggregate) {
        ([], _) => return None,
        ([only], _) => only + 0.0,
        (_, Aggregate::Percentile(percentile)) => Band::of(values, percentile).percentile(values, percentile, rule),
        (_, Aggregate::Mean) => mean(values),
        (_, Aggregate::Share) => sum(values) / values.len() as f64,
    })
}

/// The largest power of ten that every finite value of all these sides is a multiple of, or 0 if there is none.
pub fn recorded_step(sides: &[&Series]) -> f64 {
    let Some(coarsest) = coarsest(sides.iter().flat_map(|side| side.iter().copied())) else { return 0.0 };
    let fits = |place: &usize| STEPS[*place] <= coarsest && sides.iter().all(|side| side.fits_step(*place));
    (0..STEPS.len()).find(fits).map_or(0.0, |place| STEPS[place])
}

impl Series {
    /// With `cases` only where one case means the same work.
    pub fn new(values: Vec<f64>, cases: Option<Arc<Cases>>) -> Self {
        Self { values, cases, ..Self::default() }
    }

    pub fn cases(&self) -> Option<&Arc<Cases>> {
        self.cases.as_ref()
    }

    /// As [`point`].
    pub fn point(&self, aggregate: Aggregate, rule: Rule) -> Option<f64> {
        match aggregate {
            Aggregate::Percentile(it) if self.len() > 1 => Some(lock(&self.band(it)).percentile(self, it, rule)),
            _ => point(self, aggregate, rule),
        }
    }

    /// The figure of each case, by its number.
    pub fn by_case(&self, aggregate: Aggregate, rule: Rule) -> Option<Arc<Vec<f64>>> {
        let (cases, figure) = (self.cases()?, |values: &[f64]| point(values, aggregate, rule).unwrap_or(0.0));
        Some(self.by_case.get((aggregate, rule), || cases.figures(self, figure)))
    }

    /// The least value and the greatest.
    pub(super) fn extremes(&self) -> [f64; 2] {
        *self.extremes.get_or_init(|| extremes(self))
    }

    /// Whether every finite value is a multiple of the step at this place in [`STEPS`].
    fn fits_step(&self, place: usize) -> bool {
        *self.fits_step[place].get_or_init(|| self.chunks(256).all(|some| are_multiples(some, STEPS[place])))
    }

    /// The values at some rising ranks, from 1. Those near `percentile` come fastest.
    pub(super) fn at_ranks<const N: usize>(&self, percentile: Percentile, ranks: [usize; N]) -> [f64; N] {
        let (band, mut found) = (self.band(percentile), [0.0; N]);
        lock(&band).at_each(self, &ranks, &mut found);
        found
    }

    fn band(&self, percentile: Percentile) -> Arc<Mutex<Band>> {
        self.bands.get(percentile, || Mutex::new(Band::wide(self, percentile)))
    }

    /// `None` if there are no values.
    pub(super) fn pulls(&self, aggregate: Aggregate) -> Option<Arc<Pulls>> {
        let centre = || self.point(aggregate, Rule::NearestRank).unwrap_or(0.0);
        let pulls = || Pulls::new(self, self.cases.as_deref(), aggregate, centre());
        (!self.is_empty()).then(|| self.pulls.get(aggregate, pulls))
    }
}

impl Deref for Series {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}
