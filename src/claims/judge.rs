//! Gives each claim its verdict.

use rayon::prelude::*;

use super::measure::{Measure, runs_with};
use super::parse;
use super::quantity::{Dimension, Quantity};
use super::syntax::{Figure, Relation, Term, Test};
use crate::stats::Estimate;
use crate::study::ClaimVerdict::{self, Contradicted, Inconclusive, InsufficientData, Supported};
use crate::study::{ClaimConfig, Run, Study};
use crate::{Error, Result};

/// A claim with its verdict. Its strings are the ones that may be shown.
#[derive(Debug, Clone)]
pub struct Judged {
    pub id: String,
    pub says: Option<String>,
    pub test: String,
    pub verdict: ClaimVerdict,
    pub expected: ClaimVerdict,
    /// Its line in `report.toml`, if it is from there.
    pub line: Option<u32>,
    pub runs: Vec<RunVerdict>,
}

#[derive(Debug, Clone)]
pub struct RunVerdict {
    pub run: String,
    pub simulated: bool,
    pub verdict: ClaimVerdict,
    /// The figures that the verdict rests on.
    pub evidence: String,
}

impl Judged {
    pub fn is_as_expected(&self) -> bool {
        self.verdict == self.expected
    }
}

/// The claims of `report.toml`, in order.
pub fn judge_configured(study: &Study) -> Result<Vec<Judged>> {
    let judged = |claim: &ClaimConfig| {
        let typed =
            judge_typed(study, claim.test.get_ref()).map_err(|error| study.config.locate(&claim.test, error))?;
        Ok(Judged {
            id: study.publishable(claim.id.get_ref()),
            says: claim.says.as_deref().map(|says| study.publishable(says)),
            expected: claim.expect.unwrap_or(Supported),
            line: Some(study.config.line_of(&claim.test)),
            ..typed
        })
    };
    // Collected whole first, so that the error reported is the first in the file on any number of threads.
    study.config.claims.par_iter().map(judged).collect::<Vec<_>>().into_iter().collect()
}

/// A claim from the command line, which is its own id and is expected to hold.
pub fn judge_typed(study: &Study, text: &str) -> Result<Judged> {
    let test = parse::test(text, study)?;
    let runs = runs_with(study, &test.terms()).map_err(|error| Error::new(format!("{}\n    {text}", error.message)))?;
    let in_run = |run: &&Run| {
        let (verdict, evidence) =
            judge(&test, study, run).unwrap_or((InsufficientData, "the records have no such figure".to_owned()));
        RunVerdict { run: study.shown(run.name).to_owned(), simulated: run.simulated, verdict, evidence }
    };
    let runs: Vec<RunVerdict> = runs.iter().map(in_run).collect();
    let all = |verdict| runs.iter().all(|run| run.verdict == verdict);
    let verdict = match () {
        _ if all(InsufficientData) => InsufficientData,
        _ if all(Supported) => Supported,
        _ if runs.iter().any(|run| run.verdict == Contradicted) => Contradicted,
        _ => Inconclusive,
    };
    let test = study.publishable(text.trim());
    Ok(Judged { id: test.clone(), says: None, test, verdict, expected: Supported, line: None, runs })
}

fn judge(test: &Test, study: &Study, run: &Run) -> Option<(ClaimVerdict, String)> {
    let difference = |a: &Term, b: &Term| Figure::whole(a.clone(), Some(b.clone())).measure(study, run);
    Some(match test {
        Test::Equals(figure, quantity) => equals(&figure.measure(study, run)?, quantity),
        Test::Bounded(figure, relation, bound) => {
            let measure = figure.measure(study, run)?;
            (bounded(&measure, *relation, bound.value()), measure.text())
        }
        Test::Ordered(a, relation, b) if a.statistic.dimension() == Dimension::Share => {
            let (a, b) = (a.measure(study, run)?, b.measure(study, run)?);
            let (x, y) = (a.estimate?, b.estimate?);
            (ordered(x.lo? - y.hi?, x.hi? - y.lo?, *relation), format!("{} against {}", a.text(), b.text()))
        }
        Test::Ordered(a, relation, b) => {
            let measure = difference(a, b)?;
            let verdict = ends(measure.estimate).map_or(InsufficientData, |(lo, hi)| ordered(lo, hi, *relation));
            (verdict, format!("the difference is {}", measure.text()))
        }
        Test::Alike(a, b, margin) => {
            let measure = difference(a, b)?;
            (alike(&measure, margin), format!("the difference is {}", measure.text()))
        }
    })
}

fn ends(estimate: Option<Estimate>) -> Option<(f64, f64)> {
    estimate.and_then(|estimate| estimate.lo.zip(estimate.hi))
}

fn equals(measure: &Measure, quantity: &Quantity) -> (ClaimVerdict, String) {
    let Some(Estimate { value, .. }) = measure.estimate else {
        return (InsufficientData, "that end is open".to_owned());
    };
    let verdict = if quantity.matches(value) { Supported } else { Contradicted };
    let counts = measure.counts().map(|counts| format!(" ({counts})")).unwrap_or_default();
    (verdict, format!("the records give {}{counts}", quantity.restated(value).unwrap_or_else(|| measure.value_text())))
}

fn bounded(measure: &Measure, relation: Relation, bound: f64) -> ClaimVerdict {
    let Some(Estimate { lo, hi, .. }) = measure.estimate.filter(|_| measure.lack.is_none()) else {
        return InsufficientData;
    };
    let holds = |end: f64| if end == bound { relation.or_equal } else { (end < bound) == relation.is_below };
    let (far, near) = if relation.is_below { (hi, lo) } else { (lo, hi) };
    match (far.map(holds), near.map(holds)) {
        (Some(true), _) => Supported,
        (_, Some(false)) => Contradicted,
        (Some(false), Some(true)) => Inconclusive,
        _ => InsufficientData,
    }
}

/// From the interval of `a - b`. One that touches 0 decides nothing, as in a comparison.
fn ordered(lo: f64, hi: f64, relation: Relation) -> ClaimVerdict {
    match (hi < 0.0, lo > 0.0) {
        (false, false) => Inconclusive,
        (is_below, _) if is_below == relation.is_below => Supported,
        _ => Contradicted,
    }
}

fn alike(measure: &Measure, margin: &Quantity) -> ClaimVerdict {
    if measure.lack.is_some() {
        return InsufficientData;
    }
    let is_relative = margin.dimension() == Dimension::Share;
    let estimate = if is_relative { measure.gap.and_then(|gap| gap.relative()) } else { measure.estimate };
    match (ends(estimate), margin.value()) {
        (Some((lo, hi)), margin) if -margin <= lo && hi <= margin => Supported,
        (Some((lo, hi)), margin) if lo > margin || hi < -margin => Contradicted,
        _ => Inconclusive,
    }
}
