//! What a record is known by in another file, and how likely chance is to give the same.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::stats::{Series, recorded_step};
use crate::study::{Batch, LabelId, MeasureId, Row};

/// Digits beyond this share of a time are the noise of floats, and no ticks of a clock.
pub(super) const FINEST: f64 = 1e-6;

pub(super) fn bits(batch: &Batch, measure: MeasureId, row: Row) -> Option<u64> {
    batch.value(measure, row).map(f64::to_bits)
}

/// A record without its mode: what a copy keeps, under another file name or in another format.
pub(super) fn nameless(batch: &Batch, row: Row) -> u64 {
    let (hasher, time) = (FixedState::default(), bits(batch, MeasureId::ELAPSED, row));
    let others = || {
        batch
            .measure_ids()
            .filter_map(|measure| bits(batch, measure, row))
            .fold(0, |sum, value| hasher.hash_one((sum, value)))
    };
    hasher.hash_one((
        time.unwrap_or_else(others),
        batch.started_ns(row),
        batch.label(LabelId::CASE, row),
        batch.status(row).is_answered(),
    ))
}

pub(super) fn named(batch: &Batch, row: Row) -> u64 {
    FixedState::default().hash_one((nameless(batch, row), batch.label(LabelId::MODE, row)))
}

/// What a record is known by in another file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identity {
    Whole,
    /// A table that joins files often gains a mode from their names, and another format may lack the starts.
    Time,
}

impl Identity {
    pub fn of(self, batch: &Batch, row: Row) -> u64 {
        match self {
            Self::Whole => named(batch, row),
            Self::Time => bits(batch, MeasureId::ELAPSED, row).unwrap_or(u64::MAX),
        }
    }
}

/// The logarithm of the chance that a fresh run has the times of these rows: in any order, and in theirs.
pub(super) fn coincidence(batch: &Batch, rows: &[Row]) -> [f64; 2] {
    const TELLING: usize = 256;
    /// Repeats of the same work are taken to spread over this share of its time.
    const SPREAD: f64 = 0.05;
    let mut times = Vec::from_iter(rows.iter().take(TELLING).filter_map(|row| batch.value(MeasureId::ELAPSED, *row)));
    if times.is_empty() && rows.len() > 1 {
        return [f64::NEG_INFINITY; 2];
    }
    times.sort_unstable_by(f64::total_cmp);
    let step = step(batch, rows);
    times.chunk_by(|a, b| a == b).fold([0.0; 2], |[any_order, in_order], alike| {
        let share = (alike.len() as f64 / times.len() as f64).ln();
        let digits = ((step / alike[0]).max(FINEST) / SPREAD).ln();
        [any_order + share.min(digits), in_order + (share * alike.len() as f64).min(digits)]
    })
}

/// What the times of these rows were rounded to, or 0. The first few show it.
pub(super) fn step(batch: &Batch, rows: &[Row]) -> f64 {
    const TELLING: usize = 32;
    let times = rows.iter().take(TELLING).filter_map(|row| batch.value(MeasureId::ELAPSED, *row));
    recorded_step(&[&Series::new(times.collect(), None)])
}
