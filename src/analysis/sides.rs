//! Which runs and records a figure or a comparison rests on.

use std::sync::Arc;

use indexmap::IndexSet;

use super::comparison::LeftOut;
use super::figure::{Contrast, Figure};
use super::sample::Sample;
use super::sampler::{Sampler, Sitting};
use super::sitting::are_dated;
use super::statistic::Statistic;
use crate::stats::MIN_RECORDS;
use crate::study::{RecordTable, Row, RunId, Study};

/// Two samples without the cases that only one of them has.
pub(super) struct Sides {
    pub samples: [Arc<Sample>; 2],
    pub left_out: [LeftOut; 2],
    /// The runs behind each.
    pub runs: [Vec<RunId>; 2],
    pub from_other_times: usize,
}

fn records<'s>(sittings: impl IntoIterator<Item = &'s &'s Sitting>) -> usize {
    sittings.into_iter().map(|sitting| sitting.sample.rows.len()).sum()
}

/// Without those that something bars from a verdict, and those too small to stand beside the rest, as a smoke test is.
pub(super) fn usable<'s>(sampler: &Sampler, figure: &Figure, all: &'s [Sitting]) -> Vec<&'s Sitting> {
    let mut kept = Vec::from_iter(all.iter().filter(|sitting| sampler.bar(figure, &sitting.sample).is_none()));
    if kept.is_empty() {
        kept.extend(all);
    }
    let size = |it: &Sitting| it.sample.rows.len();
    if let Some(largest) = kept.iter().map(|it| size(it)).max().filter(|largest| *largest >= MIN_RECORDS) {
        kept.retain(|it| size(it) >= MIN_RECORDS || 2 * size(it) >= largest);
    }
    kept
}

impl Sides {
    /// Where most records of either side lie in sittings that hold both, only those count.
    pub fn of(sampler: &Sampler, contrast: &Contrast) -> Self {
        let all = contrast.sides().map(|figure| sampler.sittings(figure));
        let mut kept = [0, 1].map(|side| usable(sampler, contrast.sides()[side], &all[side]));
        let ids = kept.each_ref().map(|side| foldhash::HashSet::from_iter(side.iter().map(|it| it.id)));
        let shared =
            [0, 1].map(|side| Vec::from_iter(kept[side].iter().copied().filter(|it| ids[1 - side].contains(&it.id))));
        let is_mostly_shared = |side: usize| 2 * records(&shared[side]) >= records(&kept[side]);
        if shared.iter().all(|side| records(side) >= MIN_RECORDS) && (0..2).any(is_mostly_shared) {
            kept = shared;
        }
        let mut runs = kept.each_ref().map(|side| Vec::from_iter(side.iter().flat_map(|it| it.runs.iter().copied())));
        runs.iter_mut().for_each(|runs| runs.sort_unstable());
        let mut samples = [0, 1].map(|side| sampler.joined(contrast.sides()[side], &kept[side]));
        let size = |samples: &[Arc<Sample>; 2]| samples[0].rows.len() + samples[1].rows.len();
        let whole = size(&samples);
        if sampler.is_pace(&contrast.a) && samples[0].sittings.len() == 1 && samples[0].sittings == samples[1].sittings
        {
            samples = [0, 1].map(|side| beside(&samples[1 - side], &samples[side], sampler.study));
        }
        let from_other_times = whole - size(&samples);
        let mut sides = Self { runs, from_other_times, ..Self::matched(&sampler.study.table, samples.each_ref()) };
        for side in (0..2).filter(|side| sides.left_out[*side].records > 0) {
            // Each of its values depends on all the records, and some are gone.
            if let figure @ Figure { statistic: Statistic::Per(_), .. } = contrast.sides()[side] {
                sides.samples[side] = Arc::new(sampler.sample_of(figure, Arc::clone(&sides.samples[side].rows), 0));
            }
        }
        sides
    }

    pub fn matched(table: &RecordTable, [a, b]: [&Arc<Sample>; 2]) -> Self {
        let [(a, only_a), (b, only_b)] = [on_cases_of(b, a, table), on_cases_of(a, b, table)];
        Self { samples: [a, b], left_out: [only_a, only_b], runs: Default::default(), from_other_times: 0 }
    }
}

/// The stretch of `sample` in which `other` ran too. A file that grows for weeks may have a mode only on its last day.
///
/// A pause ends the stretch if it is longer than all of `other` took, and than an hour.
fn beside(other: &Sample, sample: &Arc<Sample>, study: &Study) -> Arc<Sample> {
    const LEAST_PAUSE_NS: i64 = 3_600_000_000_000;
    let (rows, start) = (&sample.rows, |row: &Row| study.table.starts()[*row as usize]);
    if rows.len().min(other.rows.len()) < MIN_RECORDS || !are_dated(study, rows) || !are_dated(study, &other.rows) {
        return Arc::clone(sample);
    }
    let [first, last] = [0, other.rows.len() - 1].map(|place| start(&other.rows[place]));
    let (from, to) = (rows.partition_point(|it| start(it) < first), rows.partition_point(|it| start(it) <= last));
    let is_apart = |next: &usize| start(&rows[*next]) - start(&rows[next - 1]) > (last - first).max(LEAST_PAUSE_NS);
    let stretch = (1..=from.min(rows.len() - 1)).rfind(is_apart).unwrap_or(0)
        ..(to.max(1)..rows.len()).find(is_apart).unwrap_or(rows.len());
    match from < to && (MIN_RECORDS..rows.len()).contains(&stretch.len()) {
        true => sample.keeping(&study.table, |place| stretch.contains(&place)),
        false => Arc::clone(sample),
    }
}

/// What is left of `sample` on the cases that `other` has too, and what is not.
fn on_cases_of(other: &Sample, sample: &Arc<Sample>, table: &RecordTable) -> (Arc<Sample>, LeftOut) {
    let lacking = sample.values.cases().zip(other.values.cases()).filter(|(ours, theirs)| ours.ids() != theirs.ids());
    let Some((_, theirs)) = lacking else { return (Arc::clone(sample), LeftOut::default()) };
    let shared = foldhash::HashSet::from_iter(theirs.ids());
    let is_shared = |row| shared.contains(&table.case_id(row));
    let kept = sample.keeping(table, |place| is_shared(sample.rows[place]));
    let cases: IndexSet<_> =
        sample.rows.iter().filter(|row| !is_shared(**row)).flat_map(|row| table.case(*row)).collect();
    let records = sample.rows.len() - kept.rows.len();
    (kept, LeftOut { records, cases: cases.into_iter().collect() })
}
