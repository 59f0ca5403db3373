//! k6 times each hop of a redirect apart, and says nowhere which hops belong together.

use std::collections::BTreeSet;

use super::tags::KnownTags;

/// How soon after one hop the next has begun, on a generator that is not overloaded.
const NEXT_HOP_NS: i64 = 20_000_000;
/// A start is worked out from several clock readings, so it may seem to come a little early.
const EARLY_NS: i64 = 10_000;
const SECOND_NS: i64 = 1_000_000_000;

/// One point of `http_req_duration`, with the points that follow it.
pub struct Hop {
    pub line: u32,
    /// A place among the [`KnownTags`].
    pub tags: usize,
    pub ended_ns: Option<i64>,
    pub duration_ms: f64,
    /// Before the request was sent, as for a connection.
    pub blocked_ms: f64,
    pub waiting_ms: Option<f64>,
}

impl Hop {
    pub fn sent_ns(&self) -> Option<i64> {
        Some(self.ended_ns?.saturating_sub((self.duration_ms * 1e6) as i64))
    }

    fn began_ns(&self) -> Option<i64> {
        Some(self.sent_ns()?.saturating_sub((self.blocked_ms * 1e6) as i64))
    }
}

/// The places of the hops of each request that was redirected, from its first to its answer.
///
/// A redirect leads to the request of its scenario and group that began next. Hops that lead to no answer stay apart,
/// as those of a script with `redirects: 0` do.
pub fn chains(hops: &[Hop], known: &KnownTags) -> Vec<Vec<usize>> {
    if !known.0.values().any(|tags| tags.is_redirect()) {
        return Vec::new();
    }
    let tags = |place: usize| &known.0[hops[place].tags];
    // The CSV's stamps are whole seconds unless it is told otherwise. Then the order of the rows decides.
    let is_coarse = hops.iter().filter_map(|hop| hop.ended_ns).all(|end| end % SECOND_NS == 0);
    let key = |place: usize| Some((&tags(place).origin, if is_coarse { 0 } else { hops[place].began_ns()? }, place));
    let mut unclaimed: BTreeSet<_> = (0..hops.len()).filter_map(key).collect();
    let (mut next, mut is_first) = (vec![None; hops.len()], vec![true; hops.len()]);
    for place in (0..hops.len()).filter(|place| tags(*place).is_redirect()) {
        let (origin, Some(end)) = (&tags(place).origin, hops[place].ended_ns) else { continue };
        key(place).map(|own| unclaimed.remove(&own));
        let from = if is_coarse { (origin, 0, place) } else { (origin, end.saturating_sub(EARLY_NS), 0) };
        let latest = end.saturating_add(if is_coarse { SECOND_NS } else { NEXT_HOP_NS });
        let Some(found) = unclaimed.range(from..).next().copied() else { continue };
        if found.0 == origin && hops[found.2].began_ns().is_some_and(|began| began <= latest) {
            unclaimed.remove(&found);
            (next[place], is_first[found.2]) = (Some(found.2), false);
        }
    }
    let firsts = (0..hops.len()).filter(|place| is_first[*place] && next[*place].is_some());
    let chains = firsts.map(|first| Vec::from_iter(std::iter::successors(Some(first), |place| next[*place])));
    chains.filter(|chain| chain.last().is_some_and(|last| !tags(*last).is_redirect())).collect()
}
