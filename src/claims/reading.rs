//! What the evaluator gives for a figure of the claim language.

use super::quantity::freshly_written;
use super::syntax::{Basis, Expression, FigurePart, Form};
use super::term::Term;
use super::unit::Dimension;
use crate::analysis::{Agreement, Comparison, Contrast, Evaluator, Figure, FigureValue, Lack, Statistic};
use crate::phrase::{NO_ANSWER, OPEN, UNBOUNDED};
use crate::stats::{Estimate, Level};
use crate::study::{Direction, RunId, Study};

#[derive(Debug, Clone)]
pub struct Reading {
    pub dimension: Dimension,
    /// A part of a figure is exact: its interval is the value itself. `None` is an open end.
    pub estimate: Option<Estimate>,
    pub k: Option<u64>,
    pub n: u64,
    /// Set for agreement, whose interval is of the records in which every compared answer agrees.
    pub agreement: Option<Agreement>,
    /// Why it can settle nothing.
    pub lack: Option<Lack>,
    /// Where the figure is of two terms. Its verdict is that of this figure.
    pub comparison: Option<Box<Comparison>>,
}

fn plus_one(Estimate { value, lo, hi }: Estimate) -> Estimate {
    Estimate { value: value + 1.0, lo: lo.map(|lo| lo + 1.0), hi: hi.map(|hi| hi + 1.0) }
}

/// `from - estimate`.
fn taken_from(from: f64, Estimate { value, lo, hi }: Estimate) -> Estimate {
    Estimate { value: from - value, lo: hi.map(|hi| from - hi), hi: lo.map(|lo| from - lo) }
}

impl Reading {
    /// In these runs of each term. `None` where no record is selected.
    pub fn of(evaluator: &Evaluator, expression: &Expression, runs: &[Vec<RunId>; 2]) -> Option<Self> {
        let study = evaluator.study;
        let mut whole = match &expression.against {
            Some((form, other)) if expression.term.definition.statistic.is_descriptive() => {
                let figures = [expression.term.figure(&runs[0]), other.figure(&runs[1])];
                let [a, b] = figures.map(|it| Figure { statistic: evaluator.usual(it.measure), ..it });
                let comparison = evaluator.verdict(&Contrast { a, b, level: Level::STANDARD });
                // A mode that skipped some of the suite would gain by it.
                comparison.is_of_the_same_cells().then_some(())?;
                let (ours, theirs) =
                    (Self::single(evaluator, &expression.term, &runs[0])?, Self::single(evaluator, other, &runs[1])?);
                let [a, b] = [&ours, &theirs].map(|it| it.value().filter(|value| value.is_finite()));
                let value = Some(form.of(a?, b?)).filter(|it| it.is_finite())?;
                let estimate = Some(Estimate { value, lo: None, hi: None });
                Self { dimension: expression.dimension(study), estimate, lack: ours.lack.or(theirs.lack), ..ours }
            }
            Some((_, other)) => {
                let (a, b) = (expression.term.figure(&runs[0]), other.figure(&runs[1]));
                Self::compared(study, expression, &evaluator.comparison(&Contrast { a, b, level: Level::STANDARD }))?
            }
            None => Self::single(evaluator, &expression.term, &runs[0])?,
        };
        if let Some(estimate) = &mut whole.estimate
            && expression.term.definition.rule != study.config.quantile
        {
            let a = expression.term.point(evaluator, &runs[0])?;
            estimate.value = match &expression.against {
                Some((form, other)) => form.of(a, other.point(evaluator, &runs[1])?),
                None => a,
            };
        }
        whole.part(study, expression)
    }

    fn single(evaluator: &Evaluator, term: &Term, runs: &[RunId]) -> Option<Self> {
        let (figure, dimension) = (term.figure(runs), term.definition.dimension(evaluator.study));
        let FigureValue { estimate, n, k, lack, .. } = evaluator.figure(&figure)?;
        let is_agreement = figure.statistic == Statistic::Agreement;
        let agreement = is_agreement.then(|| evaluator.counts(&figure.of)?.agreement).flatten();
        Some(Self { dimension, estimate: Some(estimate), k, n, agreement, lack, comparison: None })
    }

    /// The whole figure of two terms, from their comparison.
    pub fn compared(study: &Study, expression: &Expression, comparison: &Comparison) -> Option<Self> {
        let (found, is_pooled) = (comparison.like_for_like.as_ref(), expression.basis == Basis::Pooled);
        let difference = if is_pooled { comparison.difference? } else { found?.difference };
        let n = if is_pooled { comparison.sizes[0].min(comparison.sizes[1]) } else { found?.won.of } as u64;
        let dimension = expression.dimension(study);
        let plain = |estimate| Self {
            dimension,
            estimate: Some(estimate),
            k: None,
            n,
            agreement: None,
            lack: None,
            comparison: None,
        };
        if expression.basis == Basis::Wins {
            let is_higher_better = study.measure(expression.term.definition.measure).better == Direction::Higher;
            let k = if is_higher_better { found?.won.b } else { found?.won.a } as u64;
            let lack = comparison.lack.filter(|lack| *lack == Lack::Fixtures);
            return Some(Self { k: Some(k), lack, ..plain(Estimate::exactly(k as f64 / n as f64)) });
        }
        // Beside a failure a ratio is unbounded, and beside a figure of 0 or less there is none.
        let relative = difference.relative.or_else(|| {
            let Estimate { value, lo, hi } = difference.estimate;
            let limit = |end: f64| if end < 0.0 { -1.0 } else { f64::INFINITY };
            let is_sure = |end: &f64| end.is_infinite();
            let ends =
                Estimate { value: limit(value), lo: lo.filter(is_sure).map(limit), hi: hi.filter(is_sure).map(limit) };
            (value.is_infinite() && difference.figures.iter().all(|figure| *figure > 0.0)).then_some(ends)
        });
        let estimate = match expression.form()? {
            Form::Difference => difference.estimate,
            Form::Change => relative?,
            Form::Saving => taken_from(0.0, relative?),
            Form::Ratio => plus_one(relative?),
        };
        // Only a pooled figure gives way to the groups of unlike work.
        let split = comparison.split.clone().filter(|_| is_pooled);
        let verdict = if is_pooled { comparison.pooled_verdict() } else { comparison.verdict };
        let comparison = Comparison { verdict, split, ..comparison.clone() };
        Some(Self { lack: comparison.lack, comparison: Some(Box::new(comparison)), ..plain(estimate) })
    }

    fn part(self, study: &Study, expression: &Expression) -> Option<Self> {
        let value = match expression.part {
            None => return Some(self),
            Some(FigurePart::Lo) => self.estimate?.lo,
            Some(FigurePart::Hi) => self.estimate?.hi,
            Some(FigurePart::K) => Some(self.k? as f64),
            Some(FigurePart::N) => Some(self.n as f64),
        };
        Some(Self {
            dimension: expression.dimension(study),
            estimate: value.map(Estimate::exactly),
            k: None,
            n: self.n,
            agreement: None,
            lack: self.lack.filter(|_| expression.part != Some(FigurePart::N)),
            comparison: None,
        })
    }

    /// `None` for an open end, and where the records have no value that could be written down.
    pub fn value(&self) -> Option<f64> {
        let has_none = matches!(self.lack, Some(Lack::FailureUnknown | Lack::NoAnswers | Lack::SharedCases));
        self.estimate.map(|estimate| estimate.value).filter(|_| !has_none)
    }

    /// Its value or an end, as a marker would hold it.
    pub fn written(&self, value: Option<f64>) -> String {
        match value {
            None => OPEN.to_owned(),
            Some(value) if value.is_finite() => freshly_written(value, self.dimension),
            Some(_) if self.comparison.is_some() => UNBOUNDED.to_owned(),
            Some(_) => NO_ANSWER.to_owned(),
        }
    }
}
