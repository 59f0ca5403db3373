//! The series in which slow spells would show, for a comparison. Spells that partners share cancel.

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
    if contest.has_partners {
        return of_pairs(contest, suspicion(Suspicion::OF_PAIRS));
    }
    [&contest.a, &contest.b]
        .into_iter()
        .filter_map(|side| of_side(side, suspicion(Suspicion::OF_RECORDS)))
        .reduce(f64::max)
}

fn of_pairs(contest: &Contest, suspicion: Suspicion) -> Option<f64> {
    let Contest { a, b, scale, .. } = contest;
    let mut traces = Vec::new();
    if a.len() < RANKED_BELOW {
        let partners = contest.beside(b.values);
        let gaps: Vec<f64> = a.values.iter().zip(&*partners).map(|(a, b)| scale.between([*a, *b])).collect();
        traces.push(centred(mid_ranks(&gaps)));
    }
    if a.len() >= LONG {
        traces.push(a.pulls.iter().zip(&*contest.beside(&b.pulls)).map(|(a, b)| a - b).collect());
    }
    // Where the repeats of a case come together, a long spell shows only from one case to the next.
    let blocks = a.units().filter(|cases| cases.come_together());
    let between = |trace: &[f64]| spells::stretch(&blocks?.sums(trace), suspicion);
    traces.iter().flat_map(|trace| [a.stretch_in(trace, suspicion), between(trace)]).flatten().reduce(f64::max)
}

fn of_side(side: &SideValues, suspicion: Suspicion) -> Option<f64> {
    let ranks = (side.len() < RANKED_BELOW).then(|| centred(mid_ranks(side.values)));
    ranks.and_then(|ranks| side.stretch_in(&ranks, suspicion)).into_iter().chain(side.stretch).reduce(f64::max)
}
