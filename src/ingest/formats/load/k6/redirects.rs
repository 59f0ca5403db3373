//! k6 times each hop of a redirect apart, and says nowhere which hops belong together.

use std::collections::BTreeSet;

use crate::ingest::reader::Source;
use crate::study::{Batch, Direction, Measure, MeasureId, Row, Text, Unit};

pub const WAITING: Measure = Measure::new("waiting_ms", "waiting time", Unit::Time, Direction::Lower);
/// Before a request was sent, as for a connection. It is kept only until the hops are joined.
pub const BLOCKED: Measure = Measure::new("blocked_ms", "", Unit::Time, Direction::Lower);

/// The statuses that k6 follows.
const REDIRECTS: [&str; 5] = ["301", "302", "303", "307", "308"];
/// How soon after one hop the next has begun, on a generator that is not overloaded.
const NEXT_HOP_NS: i64 = 20_000_000;
/// A start is worked out from several clock readings, so it may seem to come a little early.
const EARLY_NS: i64 = 10_000;
/// Stamps in whole ms or seconds cannot tell which of several users made the next request.
const COARSE_NS: i64 = 1_000_000;

/// One point of `http_req_duration`.
struct Hop {
    /// The scenario and the group, which a redirect does not leave.
    origin: [Option<Text>; 2],
    is_redirect: bool,
    began_ns: Option<i64>,
    ended_ns: Option<i64>,
}

/// Makes each request that was redirected count once.
pub fn settle(source: &mut Source) {
    let hops = hops(source.batch);
    if hops.iter().filter_map(|hop| hop.ended_ns).any(|end| end % COARSE_NS != 0) {
        let joined = join(&chains(&hops), source.batch);
        if joined > 0 {
            let sentence = format!(
                "{joined} of the requests were redirected. Each counts once here, with the time of all its hops and \
                 the status of the last, where k6 counts every hop."
            );
            source.finding("redirects_joined", joined, sentence);
        }
    } else if hops.iter().any(|hop| !hop.is_redirect && hop.ended_ns.is_some()) {
        let rows: Vec<Row> = (0..).zip(&hops).filter(|(_, hop)| hop.is_redirect).map(|(row, _)| row).collect();
        let sentence = format!(
            "Redirects are left out ({} of them), because the file's clock is too coarse to tell where each led. Such a \
             request has only the name and the time of its last hop. `--out json` keeps them whole.",
            rows.len()
        );
        source.finding("redirects_left_out", rows.len(), sentence);
        source.batch.remove(&rows);
    }
    source.batch.remove_measure(&BLOCKED.name);
}

/// Makes one record of each chain, and counts them.
fn join(chains: &[Vec<usize>], batch: &mut Batch) -> usize {
    let (status, waiting) = (batch.label_called("status"), batch.measure_called(&WAITING.name));
    let mut later = Vec::new();
    for chain in chains {
        let (first, last) = (chain[0] as Row, chain[chain.len() - 1] as Row);
        for measure in waiting.into_iter().chain([MeasureId::ELAPSED]) {
            let sum = chain.iter().map(|hop| batch.value(measure, *hop as Row)).sum::<Option<f64>>();
            batch.record(first).set_value(measure, sum.unwrap_or(f64::NAN));
        }
        if let Some((label, text)) = status.and_then(|status| Some((status, batch.label(status, last)?))) {
            batch.record(first).set_label(label, text);
        }
        batch.copy_status(last, first);
        later.extend(chain[1..].iter().map(|hop| *hop as Row));
    }
    later.sort_unstable();
    batch.remove(&later);
    chains.len()
}

/// Empty where there is no redirect.
fn hops(batch: &Batch) -> Vec<Hop> {
    let redirects: Vec<Text> = REDIRECTS.iter().filter_map(|status| batch.texts.find(status)).collect();
    let [status, scenario, group] = ["status", "scenario", "group"].map(|name| batch.label_called(name));
    let blocked = batch.measure_called(&BLOCKED.name);
    let hop = |row: Row| {
        let ns =
            |measure: Option<MeasureId>| measure.and_then(|it| batch.value(it, row)).map_or(0, |ms| (ms * 1e6) as i64);
        let [status, origin @ ..] = [status, scenario, group].map(|label| batch.label(label?, row));
        Hop {
            origin,
            is_redirect: status.is_some_and(|status| redirects.contains(&status)),
            began_ns: batch.started_ns(row).map(|sent| sent.saturating_sub(ns(blocked))),
            ended_ns: batch.started_ns(row).map(|sent| sent.saturating_add(ns(Some(MeasureId::ELAPSED)))),
        }
    };
    let hops: Vec<Hop> = (0..batch.len() as Row).take_while(|_| !redirects.is_empty()).map(hop).collect();
    // The number may also be the value of another label.
    if hops.iter().any(|hop| hop.is_redirect) { hops } else { Vec::new() }
}

/// The places of the hops of each request that was redirected, from its first to its answer.
///
/// A redirect leads to the request of its scenario and group that began next. Hops that lead to no answer stay apart,
/// as those of a script with `redirects: 0` do.
fn chains(hops: &[Hop]) -> Vec<Vec<usize>> {
    let key = |place: usize| Some((&hops[place].origin, hops[place].began_ns?, place));
    let mut unclaimed: BTreeSet<_> = (0..hops.len()).filter_map(key).collect();
    let (mut next, mut is_first) = (vec![None; hops.len()], vec![true; hops.len()]);
    for place in (0..hops.len()).filter(|place| hops[*place].is_redirect) {
        let (origin, Some(end)) = (&hops[place].origin, hops[place].ended_ns) else { continue };
        key(place).map(|own| unclaimed.remove(&own));
        let from = (origin, end.saturating_sub(EARLY_NS), 0);
        let latest = end.saturating_add(NEXT_HOP_NS);
        let Some(found) = unclaimed.range(from..).next().copied() else { continue };
        if found.0 == origin && hops[found.2].began_ns.is_some_and(|began| began <= latest) {
            unclaimed.remove(&found);
            (next[place], is_first[found.2]) = (Some(found.2), false);
        }
    }
    let firsts = (0..hops.len()).filter(|place| is_first[*place] && next[*place].is_some());
    let chains = firsts.map(|first| Vec::from_iter(std::iter::successors(Some(first), |place| next[*place])));
    chains.filter(|chain| chain.last().is_some_and(|last| !hops[*last].is_redirect)).collect()
}
