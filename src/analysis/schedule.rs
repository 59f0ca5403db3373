//! Tells from the records how two sides were measured: by start times, else by the files and the order of the rows.

use std::collections::BTreeSet;

use super::figure::Side;
use super::roster::Roster;
use crate::study::{Row, Study};

/// Sides count as interleaved while neither is ever further than this share of its records ahead of the other.
const MOST_AHEAD: f64 = 0.2;
/// In a random order one side is further ahead than this, times the root of `1/n + 1/m`, once in a hundred.
const AHEAD_BY_CHANCE: f64 = 1.63;
/// Rounds count as shuffled if each side went first in at least one in so many.
const SWAPPED_ONE_IN: usize = 8;
/// A pause ends a sitting if it is longer than this many seconds, and than this many times either stretch.
const LONGEST_PAUSE: (f64, f64) = (300.0, 3.0);
/// The year 2000. An earlier start counts from the start of its own file, or of its machine.
const FIRST_DATE_NS: i64 = 946_684_800_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measured {
    /// In turns, and each side sometimes went first.
    Shuffled,
    /// In turns, always in the same order.
    FixedOrder { later: Side, straight_after: bool },
    /// Interleaved, but not in rounds.
    Mixed,
    /// One stretch after the other, in one sitting.
    Stretches { later: Side },
    /// Where the start times are dates, they say which sitting was the later, and how long after.
    Sittings { later: Option<Side>, seconds_apart: Option<f64> },
}

impl Measured {
    /// The rows are in time order. Sides from different runs never shared a sitting.
    pub(super) fn of(study: &Study, [a, b]: [&Roster; 2], in_one_run: bool) -> Self {
        let table = &study.table;
        let traits = [&a.traits[..], &b.traits].concat();
        let has_starts = table.have_starts(a) && table.have_starts(b);
        let starts = if has_starts { table.starts() } else { &[] };
        let moment = move |row: Row| (starts.get(row as usize).copied().unwrap_or(0), row);
        let (Some(a_span), Some(b_span)) = (span(a), span(b)) else { return Self::Mixed };
        let [a_span, b_span] = [a_span, b_span].map(|span| span.map(moment));
        let has_clock = has_starts && !traits.iter().any(|traits| traits.starts_only_order);
        let has_dates = has_clock
            && !traits.iter().any(|traits| traits.starts_are_relative)
            && a_span[0].0.min(b_span[0].0) > FIRST_DATE_NS;

        let later = if a_span[0] > b_span[0] { Side::A } else { Side::B };
        let seconds = |from: (i64, Row), to: (i64, Row)| to.0.saturating_sub(from.0) as f64 / 1e9;
        let pause = seconds(later.other().of([a_span, b_span])[1], later.of([a_span, b_span])[0]);
        let sittings = Self::Sittings {
            later: (has_dates && pause > 0.0).then_some(later),
            seconds_apart: (has_dates && pause > 0.0).then_some(pause),
        };
        let files = [a, b].map(|rows| files_of(study, rows));
        let in_own_files = files[0].is_disjoint(&files[1]);
        if !in_one_run || traits.iter().any(|traits| traits.modes_run_apart) || (in_own_files && !has_dates) {
            return sittings;
        }
        // Two tools that ran side by side took no turns, however their clocks fall.
        if let Some(turns) = in_rounds(a, b, moment).filter(|_| !in_own_files || files[0].len() > 1) {
            return turns;
        }
        let longest = seconds(a_span[0], a_span[1]).max(seconds(b_span[0], b_span[1]));
        match () {
            _ if are_interleaved(a, b, moment) => Self::Mixed,
            _ if in_own_files || (has_clock && pause > LONGEST_PAUSE.0.max(LONGEST_PAUSE.1 * longest)) => sittings,
            _ => Self::Stretches { later },
        }
    }

    pub(super) fn is_in_rounds(self) -> bool {
        matches!(self, Self::Shuffled | Self::FixedOrder { .. })
    }

    /// What can be said of two runs together: the weaker way of measuring.
    pub(super) fn with(self, other: Self) -> Self {
        let weakness = |measured| match measured {
            Self::Shuffled => 0,
            Self::Mixed => 1,
            Self::FixedOrder { .. } => 2,
            Self::Stretches { .. } => 3,
            Self::Sittings { .. } => 4,
        };
        match (self, other) {
            _ if self == other => self,
            (Self::Sittings { later: ours, .. }, Self::Sittings { later: theirs, .. }) => {
                Self::Sittings { later: ours.filter(|_| ours == theirs), seconds_apart: None }
            }
            (Self::FixedOrder { later, .. }, Self::FixedOrder { later: theirs, .. }) if later == theirs => {
                Self::FixedOrder { later, straight_after: false }
            }
            _ => std::cmp::max_by_key(other, self, |measured| weakness(*measured)),
        }
    }
}

fn span(rows: &[Row]) -> Option<[Row; 2]> {
    Some([*rows.first()?, *rows.last()?])
}

/// The files that these rows were first recorded in.
fn files_of(study: &Study, rows: &[Row]) -> BTreeSet<(Row, u32)> {
    let (mut files, mut rest) = (BTreeSet::new(), rows);
    while let Some(first) = rest.first() {
        let input = &study.input_of(*first).rows;
        let (own, after) = rest.split_at(rest.iter().take_while(|row| input.contains(row)).count());
        files.extend(study.table.traits_of(own).iter().map(|traits| (input.start, traits.sitting)));
        rest = after;
    }
    files
}

/// Whether both sides finished each round before either began the next. A run may have been stopped within its last.
fn in_rounds(a: &[Row], b: &[Row], moment: impl Fn(Row) -> (i64, Row)) -> Option<Measured> {
    let rounds = || a.iter().zip(b).map(|(a, b)| (moment(*a), moment(*b)));
    if a.len().abs_diff(b.len()) > 1 || a.len().min(b.len()) < 2 {
        return None;
    }
    let (mut last_of_round, mut a_later) = (i128::MIN, 0);
    // As one number each, which compares without a branch.
    for [a, b] in rounds().map(|(a, b)| [a, b].map(|(start, row)| i128::from(start) << 64 | i128::from(row))) {
        if std::mem::replace(&mut last_of_round, a.max(b)) >= a.min(b) {
            return None;
        }
        a_later += usize::from(a > b);
    }
    let later = match a_later {
        0 => Side::B,
        all if all == rounds().len() => Side::A,
        // A round or two out of order do not take the order's effect away.
        some if some.min(rounds().len() - some) < rounds().len() / SWAPPED_ONE_IN => return None,
        _ => return Some(Measured::Shuffled),
    };
    Some(Measured::FixedOrder { later, straight_after: a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) == 1) })
}

/// Whether the sides advanced together: in many short blocks, or as a random order would have them.
fn are_interleaved(a: &[Row], b: &[Row], moment: impl Fn(Row) -> (i64, Row)) -> bool {
    let (n, m) = (a.len() as f64, b.len() as f64);
    let (mut done, mut blocks, mut last, mut ahead) = ([0, 0], 0.0, None, 0.0_f64);
    while done[0] < a.len() || done[1] < b.len() {
        let side = usize::from(a.get(done[0]).is_none_or(|a| b.get(done[1]).is_some_and(|b| moment(*b) < moment(*a))));
        done[side] += 1;
        blocks += f64::from(last.replace(side) != Some(side));
        ahead = ahead.max((done[0] as f64 / n - done[1] as f64 / m).abs());
    }
    let blocks_by_chance = 1.0 + 2.0 * n * m / (n + m);
    let looks_random =
        blocks >= (blocks_by_chance / 2.0).max(4.0) && ahead <= AHEAD_BY_CHANCE * (1.0 / n + 1.0 / m).sqrt();
    ahead <= MOST_AHEAD || looks_random
}
