//! Tells whether one file's records are another's with their times rounded, as a CSV saved beside a log is.

use foldhash::HashMap;

use crate::stats::{Series, recorded_step};
use crate::study::{Batch, FIRST_DATE_NS, LabelId, MeasureId, Row};

/// The first so many times show what a file was rounded to.
const TELLING: usize = 32;

/// What the times of these rows were rounded to, or 0.
pub fn step(batch: &Batch, rows: &[Row]) -> f64 {
    let times = rows.iter().take(TELLING).filter_map(|row| batch.value(MeasureId::ELAPSED, *row));
    recorded_step(&[&Series::new(times.collect(), None)])
}

/// A copy may lack the start, or have it only to the second.
pub fn starts_agree(batch: &Batch, copy: Row, original: Row) -> bool {
    batch.started_ns(copy).zip(batch.started_ns(original)).is_none_or(|(a, b)| a.abs_diff(b) < 1_000_000_000)
}

/// The logarithm of the chance that a fresh run would agree with `original` as `copy` does. `None` if they disagree.
pub fn agreement(batch: &Batch, copy: &[Row], original: &[Row], step: f64) -> Option<f64> {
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
