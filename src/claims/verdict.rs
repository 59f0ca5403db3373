//! What a figure's interval says of a test.

use super::reading::Reading;
use super::syntax::{Demand, Form, Relation, Test};
use crate::analysis::Lack;
use crate::stats::{Estimate, Verdict};
use crate::study::ClaimVerdict::{self, Contradicted, Inconclusive, InsufficientData, Supported};
use crate::study::Study;

pub fn verdict(study: &Study, test: &Test, reading: &Reading) -> ClaimVerdict {
    let dimension = reading.dimension;
    match (&test.demand, reading.value()) {
        (_, None) => InsufficientData,
        _ if reading.lack == Some(Lack::MeanOfFailures) => InsufficientData,
        (Demand::Equals(quantity), Some(value)) if quantity.matches(value, dimension) => Supported,
        (Demand::Equals(_), _) => Contradicted,
        (Demand::Ordered(relation), _) => ordered(reading, *relation),
        (Demand::Bounded(relation, bound), _) => {
            in_each_group(study, test, reading, &|estimate| bounded(estimate, *relation, bound.value(dimension)))
        }
        (Demand::Alike(margin), _) => in_each_group(study, test, reading, &|it| alike(it, margin.value(dimension))),
    }
}

/// The verdict that all of these share, if they do.
pub fn shared(verdicts: &[ClaimVerdict]) -> ClaimVerdict {
    match verdicts.split_first() {
        Some((first, rest)) if rest.iter().any(|other| other != first) => Inconclusive,
        Some((first, _)) => *first,
        None => InsufficientData,
    }
}

fn ordered(reading: &Reading, relation: Relation) -> ClaimVerdict {
    match reading.comparison.as_ref().map(|comparison| comparison.verdict) {
        Some(Verdict::Inconclusive) => Inconclusive,
        None | Some(Verdict::InsufficientData) => InsufficientData,
        Some(found) if (found == Verdict::Lower) == relation.is_below => Supported,
        Some(_) => Contradicted,
    }
}

/// Unlike work is not pooled: a bound or a margin must hold in each of its groups.
fn in_each_group(
    study: &Study,
    test: &Test,
    reading: &Reading,
    rule: &dyn Fn(Estimate) -> ClaimVerdict,
) -> ClaimVerdict {
    let comparison = reading.comparison.as_deref();
    if let Some(split) = comparison.and_then(|comparison| comparison.split.as_ref()) {
        let groups = split.groups.iter().map(|(_, group)| Reading::compared(study, &test.expression, group));
        let verdicts = groups.map(|group| group.map_or(InsufficientData, |it| in_each_group(study, test, &it, rule)));
        return shared(&Vec::from_iter(verdicts));
    }
    let Some(estimate) = reading.estimate.filter(|_| reading.lack.is_none()) else { return InsufficientData };
    match comparison.map(|comparison| comparison.verdict) {
        Some(Verdict::InsufficientData) => InsufficientData,
        // No bound may name a winner that the comparison itself does not.
        Some(Verdict::Inconclusive) => {
            let even = test.expression.form().map_or(0.0, Form::even);
            rule(Estimate {
                lo: estimate.lo.map(|lo| lo.min(even)),
                hi: estimate.hi.map(|hi| hi.max(even)),
                ..estimate
            })
        }
        _ => rule(estimate),
    }
}

fn bounded(Estimate { lo, hi, .. }: Estimate, relation: Relation, bound: f64) -> ClaimVerdict {
    let holds = |end: f64| if end == bound { relation.or_equal } else { (end < bound) == relation.is_below };
    let (far, near) = if relation.is_below { (hi, lo) } else { (lo, hi) };
    match (far.map(holds), near.map(holds)) {
        (Some(true), _) => Supported,
        (_, Some(false)) => Contradicted,
        (Some(false), Some(true)) => Inconclusive,
        _ => InsufficientData,
    }
}

fn alike(estimate: Estimate, margin: f64) -> ClaimVerdict {
    match estimate.lo.zip(estimate.hi) {
        Some((lo, hi)) if -margin <= lo && hi <= margin => Supported,
        Some((lo, hi)) if lo > margin || hi < -margin => Contradicted,
        _ => Inconclusive,
    }
}
