//! Tells whether one file's records are another's with their times rounded, as a CSV saved beside a log is.

use foldhash::HashMap;

use super::identity::{FINEST, coincidence, step};
use super::search::Search;
use crate::ingest::runs::part::RunPart;
use crate::stats::MIN_UNITS;
use crate::study::{Batch, FIRST_DATE_NS, LabelId, MeasureId, Row};

impl Search<'_, '_> {
    pub(super) fn rounded_copies(&mut self) {
        let (batch, limit) = (self.batch, self.limit());
        let of_part = |(place, part): (usize, &RunPart)| (part.rows.len(), step(batch, &part.rows), place);
        let mut parts = Vec::from_iter(self.parts.iter().enumerate().map(of_part).filter(|it| it.0 >= MIN_UNITS));
        parts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for alike in parts.chunk_by(|a, b| a.0 == b.0) {
            for (_, step, copy) in alike.iter().copied() {
                let is_original = |original: &usize| {
                    let [ours, theirs] = [copy, *original].map(|place| &self.parts[place].rows);
                    self.are_apart(copy, *original)
                        && !theirs.is_empty()
                        && agreement(batch, ours, theirs, step).is_some_and(|chance| chance < limit)
                };
                if let Some(original) = alike.iter().take_while(|it| it.1 < step).map(|it| it.2).find(is_original) {
                    self.note(copy, original, Vec::new());
                }
            }
        }
    }

    /// Those that lost only noise: in a workbook, in single precision, or to the ten decimals that pandas gives JSON.
    pub(super) fn near_copies(&mut self) {
        let batch = self.batch;
        let time = |row: &Row| batch.value(MeasureId::ELAPSED, *row);
        let of_part =
            |(place, part): (usize, &RunPart)| Some((part.rows.len(), part.rows.iter().find_map(time)?, place));
        let mut parts =
            Vec::from_iter(self.parts.iter().enumerate().filter_map(of_part).filter(|it| it.0 >= MIN_UNITS));
        parts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let agree = |(a, b): (&Row, &Row)| {
            let is_near = |measure| {
                let values = batch.value(measure, *a).zip(batch.value(measure, *b));
                values.is_none_or(|(a, b)| (a - b).abs() <= FINEST * a.abs().max(1e-3))
            };
            batch.label(LabelId::MODE, *a) == batch.label(LabelId::MODE, *b)
                && starts_agree(batch, *a, *b)
                && time(a).is_some() == time(b).is_some()
                && batch.measure_ids().all(is_near)
        };
        // Tests of a set length are as near as that every time.
        let vary = |rows: &[Row]| {
            let times = rows.iter().filter_map(time);
            times.clone().fold(0.0, f64::max) > (1.0 + 1000.0 * FINEST) * times.fold(f64::MAX, f64::min)
        };
        for pair in parts.windows(2) {
            let (original, copy) = (pair[0].2.min(pair[1].2), pair[0].2.max(pair[1].2));
            let [theirs, ours] = [original, copy].map(|place| &self.parts[place].rows);
            if self.are_apart(original, copy)
                && !ours.is_empty()
                && ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(agree)
                && vary(ours)
                && coincidence(batch, ours)[1] < 2.0 * self.limit()
            {
                self.note(copy, original, Vec::new());
            }
        }
    }
}

/// A copy may lack the start, or have it only to the second.
fn starts_agree(batch: &Batch, copy: Row, original: Row) -> bool {
    batch.started_ns(copy).zip(batch.started_ns(original)).is_none_or(|(a, b)| a.abs_diff(b) < 1_000_000_000)
}

/// The logarithm of the chance that a fresh run would agree with `original` as `copy` does. `None` if they disagree.
fn agreement(batch: &Batch, copy: &[Row], original: &[Row], step: f64) -> Option<f64> {
    let work = |row: Row| (batch.label(LabelId::MODE, row), batch.label(LabelId::CASE, row));
    let time = |row: Row| batch.value(MeasureId::ELAPSED, row);
    let agree = |(copy, original): (&Row, &Row)| {
        // Rounded to the nearest, or cut off.
        let is_near = |(coarse, fine): (f64, f64)| (-0.501..1.0).contains(&((fine - coarse) / step));
        work(*copy) == work(*original)
            && starts_agree(batch, *copy, *original)
            && time(*copy).zip(time(*original)).map_or(time(*copy) == time(*original), is_near)
    };
    if !copy.iter().zip(original).all(agree) {
        return None;
    }
    // A time agrees by chance about as often as two repeats of its work are alike. Work done once proves nothing.
    let mut repeats: HashMap<_, Vec<f64>> = HashMap::default();
    copy.iter().for_each(|row| repeats.entry(work(*row)).or_default().extend(time(*row)));
    let by_chance = |mut times: Vec<f64>| {
        times.sort_unstable_by(f64::total_cmp);
        let near = |time: &f64| {
            times.partition_point(|it| *it < time + 1.5 * step) - times.partition_point(|it| *it < time - 0.5 * step)
        };
        times.iter().map(|time| (near(time) as f64 / times.len() as f64).ln()).sum::<f64>()
    };
    // Two runs cannot have started each record at the same date and second.
    let mut dates = Vec::from_iter(copy.iter().zip(original).filter_map(|(copy, original)| {
        batch.started_ns(*copy).and(batch.started_ns(*original)).filter(|start| *start > FIRST_DATE_NS)
    }));
    dates.dedup();
    Some(if dates.len() == copy.len() { f64::NEG_INFINITY } else { repeats.into_values().map(by_chance).sum() })
}
