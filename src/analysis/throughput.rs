//! Counts the answers a second, in equal spans of time whose spread gives the interval.

use super::figure::Selection;
use super::row_set::RowSet;
use super::sitting::end_of;
use crate::stats::{MIN_RECORDS, finite_extremes};
use crate::study::{Class, LabelKind, Row, Study};

const SPANS: usize = 10;
const NS_A_SECOND: i64 = 1_000_000_000;
/// A mode that waits for another for one part in so many of its time has no throughput of its own.
const IDLE_ONE_IN: i64 = 10;
/// Among random arrivals, one gap in 30,000 is this many times the median.
const LONG_PAUSE: i64 = 15;

pub(super) struct Spans {
    pub rates: Vec<f64>,
    pub length_s: f64,
    /// Whether much of the time was another mode's turn.
    pub stood_idle: bool,
}

/// A long time in which nothing was under way.
struct Pause {
    /// The place of the record that ended it.
    next: usize,
    /// In ns, by the records' own clock.
    from: i64,
    to: i64,
}

impl Spans {
    /// `None` unless every record has a start on a real clock.
    pub fn of(study: &Study, selection: &Selection, rows: &RowSet) -> Option<Self> {
        let table = &study.table;
        if rows.is_empty() || !table.have_starts(rows) || rows.traits.iter().any(|traits| traits.starts_only_order) {
            return None;
        }
        let mut pauses = pauses(study, rows);
        let rests = take_rests(study, rows, &mut pauses);
        let (mut ends, mut before_s) = (Vec::with_capacity(rows.len()), 0.0);
        for last in rests.into_iter().chain([rows.len()]) {
            let first = ends.len();
            ends.extend(ends_in(study, &rows[first..last]).into_iter().map(|end_s| before_s + end_s));
            before_s = finite_extremes(&ends[first..])?[1];
        }
        let length_s = Some(before_s / SPANS as f64).filter(|length_s| *length_s > 0.0)?;
        let (mut answers, span_of) = ([0_u32; SPANS], |end_s: f64| ((end_s / length_s) as usize).min(SPANS - 1));
        ends.iter().for_each(|end_s| answers[span_of(*end_s)] += 1);
        let unanswered = rows.failed.iter().filter(|place| !table.status(rows[**place]).is_answered());
        unanswered.for_each(|place| answers[span_of(ends[*place])] -= 1);

        pauses.retain(|pause| selection.mode != study.every_mode && is_filled(study, selection, pause));
        let idle: i64 = pauses.iter().map(|pause| pause.to - pause.from).sum();
        // A mode that sends short bursts keeps a pace of its own.
        let stood_idle = idle > (before_s * 1e9) as i64 / IDLE_ONE_IN && rows.len() >= (pauses.len() + 1) * MIN_RECORDS;
        Some(Self { rates: answers.map(|count| f64::from(count) / length_s).into(), length_s, stood_idle })
    }
}

/// When each record ended, in seconds from the first start. A tool notes either its start or its end.
fn ends_in(study: &Study, rows: &[Row]) -> Vec<f64> {
    let (start, end) = (|row: &Row| study.table.starts()[*row as usize], |row: &Row| end_of(study, *row));
    let between = |from: i64, to: i64| to.saturating_sub(from) as f64 / 1e9;
    if let Some(starts) = spread_over_seconds(rows.iter().map(start)) {
        return starts.into_iter().zip(rows).map(|(start_s, row)| start_s + between(start(row), end(row))).collect();
    }
    match spread_over_seconds(rows.iter().map(end)) {
        Some(ends) => ends.into_iter().map(|end_s| end_s + between(start(&rows[0]), end(&rows[0]))).collect(),
        None => rows.iter().map(|row| between(start(&rows[0]), end(row))).collect(),
    }
}

/// In seconds from the first, where the clock has only whole ones. The moments of each second are spread over it.
///
/// The first and the last second count as far as they are filled, going by the one beside them.
fn spread_over_seconds(moments: impl Iterator<Item = i64>) -> Option<Vec<f64>> {
    /// A start that was worked out from the end is this many ns off at most.
    const ROUNDING: i64 = 1000;
    let whole = |ns: i64| {
        let ns = ns.saturating_add(ROUNDING);
        (ns.rem_euclid(NS_A_SECOND) <= 2 * ROUNDING).then(|| ns.div_euclid(NS_A_SECOND))
    };
    let mut moments: Vec<(i64, usize)> =
        moments.zip(0..).map(|(ns, place)| Some((whole(ns)?, place))).collect::<Option<_>>()?;
    moments.sort();
    let seconds = Vec::from_iter(moments.chunk_by(|a, b| a.0 == b.0));
    let filled = |nth: usize| match seconds[..] {
        [_] => 0.0,
        [first, next, ..] if nth == 0 => (first.len() as f64 / next.len() as f64).min(1.0),
        [.., before, last] if nth == seconds.len() - 1 => (last.len() as f64 / before.len() as f64).min(1.0),
        _ => 1.0,
    };
    let mut spread = vec![0.0; moments.len()];
    for (nth, own) in seconds.iter().enumerate() {
        let opening = if nth == 0 { 0.0 } else { (own[0].0 - moments[0].0 - 1) as f64 + filled(0) };
        let step = filled(nth) / own.len() as f64;
        own.iter().zip(0..).for_each(|((_, place), before)| spread[*place] = opening + f64::from(before) * step);
    }
    Some(spread)
}

fn pauses(study: &Study, rows: &[Row]) -> Vec<Pause> {
    let start = |row: &Row| study.table.starts()[*row as usize];
    let mut gaps = Vec::from_iter(rows.windows(2).map(|two| start(&two[1]).saturating_sub(start(&two[0]))));
    let (middle, whole) = (gaps.len() / 2, start(&rows[rows.len() - 1]).saturating_sub(start(&rows[0])));
    let median = if gaps.is_empty() { 0 } else { *gaps.select_nth_unstable(middle).1 };
    // Under a coarse clock most gaps are 0.
    let usual = if median > 0 { median } else { whole / rows.len() as i64 };
    let (mut busy_until, mut found) = (start(&rows[0]), Vec::new());
    for (next, row) in rows.iter().enumerate() {
        if start(row).saturating_sub(busy_until) > usual.saturating_mul(LONG_PAUSE) {
            found.push(Pause { next, from: busy_until, to: start(row) });
        }
        busy_until = busy_until.max(end_of(study, *row));
    }
    found
}

/// Takes out the pauses between tests, and gives the places where they end. A label such as `trial` changes only there.
fn take_rests(study: &Study, rows: &[Row], pauses: &mut Vec<Pause>) -> Vec<usize> {
    let labels = study.labels().filter(|(id, label)| label.kind != LabelKind::Unique && study.table.varies(*id));
    let whole = end_of(study, rows[rows.len() - 1]).saturating_sub(study.table.starts()[rows[0] as usize]);
    let of_label = |(label, _)| {
        let value = study.table.column(label);
        let changes = (1..rows.len()).filter(|place| value(rows[*place]) != value(rows[place - 1]));
        let at_pause = |place| pauses.binary_search_by_key(&place, |pause| pause.next).ok().map(|it| &pauses[it]);
        let rests: Vec<&Pause> = changes.map(at_pause).collect::<Option<_>>()?;
        let idle: i64 = rests.iter().map(|rest| rest.to - rest.from).sum();
        // The bursts of one test are short beside its pauses.
        let are_tests = rows.len() >= (rests.len() + 1) * MIN_RECORDS && whole - idle > whole / IDLE_ONE_IN;
        are_tests.then(|| Vec::from_iter(rests.iter().map(|rest| rest.next)))
    };
    let mut rests = Vec::from_iter(labels.take_while(|_| !pauses.is_empty()).filter_map(of_label).flatten());
    rests.sort_unstable();
    rests.dedup();
    pauses.retain(|pause| rests.binary_search(&pause.next).is_err());
    rests
}

/// Whether the other modes were at work for most of it.
fn is_filled(study: &Study, selection: &Selection, Pause { from, to, .. }: &Pause) -> bool {
    let start = |row: &Row| study.table.started_ns(*row).unwrap_or(i64::MIN);
    let busy = |rows: &[Row]| {
        let [first, after] = [from, to].map(|moment| rows.partition_point(|row| start(row) < *moment));
        if first < after { end_of(study, rows[after - 1]).saturating_sub(start(&rows[first])) } else { 0 }
    };
    let modes = selection.runs.iter().flat_map(|run| &study.runs[*run].modes);
    let others = modes.filter(|it| it.mode != selection.mode).map(|it| busy(it.rows(Class::Normal)));
    others.fold(0, i64::saturating_add) > (to - from) / 2
}
