//! What a reader should know of a figure that reproduces.

use std::collections::BTreeSet;

use super::figures::Formula;
use crate::analysis::{Evaluator, Statistic};
use crate::claims::term::Term;
use crate::stats::Rule;
use crate::study::Class;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FigureRemark {
    /// One record gives it, which may be the author's own summary.
    OfOneRow,
    IncludesFixtures,
    /// The percentile falls on a record that failed.
    OfFailure,
    /// The times of failed records count as they were recorded.
    IncludesFailures,
    LeavesOutFailures,
    /// A throughput counts the requests that failed.
    CountsFailures,
    /// A deviation divides by n, and not by n - 1.
    OfPopulation,
    /// A percentile is one rank off, or runs were pooled.
    ByAnotherRule,
    /// It holds a factor that was fitted to its column.
    Fitted,
    OpenInterval,
    /// Records count as a success that hold no answer.
    SuccessWithoutAnswer,
    IncludesInjectedFaults,
    LeavesOutUnverified,
    /// It is 0% or 100% only by rounding.
    RoundedToWhole,
    /// Rounding would give a higher last digit.
    CutOff,
    /// It is arithmetic on the article's own rounded numbers, and their figures give other digits.
    OfRounded,
}

/// `value` is that of the whole formula.
pub fn remarks(evaluator: &Evaluator, formula: &Formula, value: f64) -> Vec<FigureRemark> {
    let of_leaf = |leaf: &Formula| match leaf {
        Formula::Figure(expression, _) if !expression.is_count() => of_term(evaluator, &expression.term),
        Formula::Fitted(_) => vec![FigureRemark::Fitted],
        _ => Vec::new(),
    };
    let all = formula.leaves().into_iter().flat_map(of_leaf).chain(custom(evaluator, formula, value));
    Vec::from_iter(BTreeSet::from_iter(all))
}

/// What sets a value apart from the one that a claim of the same figure has.
pub fn custom(evaluator: &Evaluator, formula: &Formula, value: f64) -> Option<FigureRemark> {
    let term = formula.term()?;
    let remark = match term.definition.statistic {
        Statistic::Throughput => FigureRemark::CountsFailures,
        Statistic::Deviation => FigureRemark::OfPopulation,
        Statistic::Percentile(_) | Statistic::Mean => FigureRemark::ByAnotherRule,
        _ => return None,
    };
    ((term.point(evaluator, &term.runs(evaluator.study))? - value).abs() > 1e-9 * value.abs()).then_some(remark)
}

fn of_term(evaluator: &Evaluator, term: &Term) -> Vec<FigureRemark> {
    let (study, definition, runs) = (evaluator.study, term.definition, term.runs(evaluator.study));
    let figure = term.figure(&runs);
    let (Some(counts), Some(evaluated)) = (evaluator.counts(&figure.of), evaluator.figure(&figure)) else {
        return Vec::new();
    };
    let is_of_measure = figure.statistic.is_of_measure();
    let is_as_recorded = is_of_measure
        && study.measure(figure.measure).is_pace()
        && definition.class != Class::Normal
        && !definition.answered_only;
    let falls_on_failure = || {
        let (sample, value) = (evaluator.sample(&figure, runs[0]), evaluator.point(&figure, Rule::NearestRank));
        let mut rows = sample.each().filter(|(_, it)| Some(*it) == value);
        runs.len() == 1 && rows.all(|(row, _)| study.table.status(row).has_failed())
    };
    let is_of_failure = is_as_recorded && definition.statistic.is_percentile() && falls_on_failure();
    let is_open = counts.records > 1 && (evaluated.estimate.lo.is_none() || evaluated.estimate.hi.is_none());
    let has_faults = || {
        runs.iter()
            .filter_map(|run| study.records(*run, term.mode))
            .any(|it| !it.rows(Class::FaultInjection).is_empty())
    };
    let is_agreement = figure.statistic == Statistic::Agreement;
    let all = [
        (FigureRemark::OfOneRow, is_of_measure && counts.records == 1),
        (FigureRemark::IncludesFixtures, is_of_measure && counts.fixtures > 0),
        (FigureRemark::OfFailure, is_of_failure),
        (FigureRemark::IncludesFailures, is_as_recorded && counts.failed > 0 && !is_of_failure),
        (FigureRemark::LeavesOutFailures, definition.answered_only && counts.answered.k < counts.records),
        (FigureRemark::OpenInterval, is_open && !definition.statistic.is_descriptive()),
        (
            FigureRemark::SuccessWithoutAnswer,
            figure.statistic == Statistic::Success && counts.success.k > counts.answered.k,
        ),
        (FigureRemark::IncludesInjectedFaults, is_agreement && definition.class == Class::All && has_faults()),
        (FigureRemark::LeavesOutUnverified, is_agreement && counts.agreement.is_some_and(|it| it.unverified > 0)),
    ];
    all.into_iter().filter(|(_, holds)| *holds).map(|(remark, _)| remark).collect()
}
