//! The series in which slow spells would show, for a comparison. Spells that partners share cancel.

use std::ops::Range;

use super::cases::Cases;
use super::contest::Contest;
use super::method::Aggregate;
use super::moments::centred;
use super::order::mid_ranks;
use super::side::SideValues;
use super::spells::{self, LONG, Suspicion};

/// Below this many records, ranks show spells that pulls are too coarse or too skewed to show.
const RANKED_BELOW: usize = 500;

/// The factor by which slow spells widen the interval of the gap, if they do.
pub(super) fn stretch(contest: &Contest) -> Option<f64> {
    // The state of the machine seldom moves a share, so there a hint is not enough.
    let suspicion = |usual| if contest.method.aggregate == Aggregate::Share { Suspicion::PROOF } else { usual };
    if contest.partners.is_some() {
        return of_pairs(contest, suspicion(Suspicion::OF_PAIRS));
    }
    [&contest.a, &contest.b]
        .into_iter()
        .filter_map(|side| of_side(side, suspicion(Suspicion::OF_RECORDS)))
        .reduce(f64::max)
}

fn of_pairs(contest: &Contest, suspicion: Suspicion) -> Option<f64> {
    let (Contest { a, b, scale, .. }, partners) = (contest, contest.partners.as_deref()?);
    let mut stretches = Vec::new();
    // Where the repeats of a case come together, a long spell shows only from one case to the next.
    let between_cases = |sums: &[f64]| {
        let blocks = a.units().filter(|cases| cases.come_together)?;
        let sums = Vec::from_iter(blocks.listed(sums).map(|(.., sum)| sum));
        spells::stretch(sums.len(), |span| sums[span].iter().copied(), suspicion)
    };
    if a.len() < RANKED_BELOW {
        let gaps: Vec<f64> = a.values.iter().zip(partners).map(|(a, b)| scale.between([*a, *b])).collect();
        let (within, sums) = of_ranks(&gaps, a.cases, suspicion);
        stretches.extend([within, between_cases(&sums)]);
    }
    if a.len() >= LONG {
        let (ours, theirs) = (a.pulls.pull, b.pulls.pull);
        let gaps = |span: Range<usize>| {
            ours.of_each(&a.values[span.clone()]).zip(theirs.of_each(&partners[span])).map(|(a, b)| a - b)
        };
        let sums = Vec::from_iter(a.pulls.by_case.iter().zip(&b.pulls.by_case).map(|(a, b)| a - b));
        let within = spells::within_cases(a.len(), gaps, a.cases.map(|cases| (cases, &sums[..])), suspicion);
        stretches.extend([within, between_cases(&sums)]);
    }
    stretches.into_iter().flatten().reduce(f64::max)
}

fn of_side(side: &SideValues, suspicion: Suspicion) -> Option<f64> {
    let by_ranks = (side.len() < RANKED_BELOW).then(|| of_ranks(side.values, side.cases, suspicion).0);
    by_ranks.flatten().into_iter().chain(side.pulls.stretch).reduce(f64::max)
}

/// The stretch that the values' ranks show within their cases, and each case's sum of centred ranks.
fn of_ranks(values: &[f64], cases: Option<&Cases>, suspicion: Suspicion) -> (Option<f64>, Vec<f64>) {
    let ranks = centred(mid_ranks(values));
    let sums = cases.map(|cases| cases.sums(ranks.iter().copied())).unwrap_or_default();
    let cases = cases.map(|cases| (cases, &sums[..]));
    (spells::within_cases(ranks.len(), |span| ranks[span].iter().copied(), cases, suspicion), sums)
}
