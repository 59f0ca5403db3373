//! Compares two samples, on the cases that both have, with the interval that their schedule calls for.

use std::sync::Arc;

use indexmap::IndexSet;

use super::comparison::{Comparison, LeftOut};
use super::figure::{Contrast, Lack};
use super::sample::Sample;
use super::sampler::Sampler;
use super::schedule::Measured;
use super::statistic::Statistic;
use crate::stats::{self, Aggregate, Schedule, Verdict};
use crate::study::RecordTable;

/// Two samples without the cases that only one of them has.
pub(super) struct Matched {
    pub samples: [Arc<Sample>; 2],
    /// All that can be said of the two without any statistics.
    pub described: Comparison,
}

impl Matched {
    pub fn of(sampler: &Sampler, contrast: &Contrast, [a, b]: [&Arc<Sample>; 2], in_one_run: bool) -> Self {
        let table = &sampler.study.table;
        let [(a, only_a), (b, only_b)] = [on_cases_of(b, a, table), on_cases_of(a, b, table)];
        let sides = [&*a.rows, &*b.rows];
        let unshared = a.rows.is_empty() && only_a.records > 0;
        let measured = sampler.schedule(sides, in_one_run);
        let shares_a_pace = contrast.a.statistic == Statistic::Throughput && measured.is_in_rounds();
        let bar = sampler.bar(&contrast.a, &a).or_else(|| sampler.bar(&contrast.b, &b));
        let described = Comparison {
            verdict: Verdict::InsufficientData,
            difference: None,
            lack: bar.or(unshared.then_some(Lack::SharedCases)).or(shares_a_pace.then_some(Lack::TookTurns)),
            sizes: sides.map(|rows| rows.len()),
            failed: sides.map(|rows| rows.failed.len()),
            assumes_answers: sides.iter().any(|rows| rows.assumes_answers()),
            measured,
            runs: [1, 1],
            left_out: [only_a, only_b],
            split: None,
        };
        Self { samples: [a, b], described }
    }

    pub fn compared(&self, sampler: &Sampler, contrast: &Contrast) -> Comparison {
        let schedule = match self.described.measured {
            measured if measured.is_in_rounds() => Schedule::Rounds,
            Measured::Sittings { .. } if sampler.is_pace(&contrast.a) => {
                Schedule::Sittings { gap: sampler.study.config.between_runs }
            }
            Measured::Stretches { .. } | Measured::Sittings { .. } if sampler.may_drift(&contrast.a) => {
                Schedule::Stretches
            }
            _ => Schedule::Mixed,
        };
        let (method, [a, b]) = (sampler.method(&contrast.a, contrast.level, &self.samples), &self.samples);
        let difference = stats::compare(&a.values, &b.values, schedule, method);
        let mut comparison = Comparison { difference, ..self.described.clone() };
        conclude(&mut comparison, method.aggregate);
        comparison
    }
}

/// What is left of `sample` on the cases that `other` has too, and what is not.
fn on_cases_of(other: &Sample, sample: &Arc<Sample>, table: &RecordTable) -> (Arc<Sample>, LeftOut) {
    let lacking = sample.values.cases().zip(other.values.cases()).filter(|(ours, theirs)| ours.ids() != theirs.ids());
    let Some((_, theirs)) = lacking else { return (Arc::clone(sample), LeftOut::default()) };
    let shared = foldhash::HashSet::from_iter(theirs.ids());
    let is_shared = |row| shared.contains(&table.case_id(row));
    let kept = sample.keeping(table, is_shared);
    let cases: IndexSet<_> =
        sample.rows.iter().filter(|row| !is_shared(**row)).flat_map(|row| table.case(*row)).collect();
    let records = sample.rows.len() - kept.rows.len();
    (kept, LeftOut { records, cases: cases.into_iter().collect() })
}

pub(super) fn compare(
    sampler: &Sampler,
    contrast: &Contrast,
    sides: [&Arc<Sample>; 2],
    in_one_run: bool,
) -> Comparison {
    Matched::of(sampler, contrast, sides, in_one_run).compared(sampler, contrast)
}

/// Takes the verdict from the difference, unless something rules one out.
pub(super) fn conclude(comparison: &mut Comparison, aggregate: Aggregate) {
    let infinite = comparison.difference.map_or([false; 2], |it| [it.a.value, it.b.value].map(f64::is_infinite));
    comparison.verdict = comparison.difference.map_or(Verdict::InsufficientData, |it| it.verdict);
    let needed = aggregate.fewest_records();
    let is_open = comparison.verdict == Verdict::InsufficientData;
    if comparison.lack.is_some() {
        comparison.set_ends(None, None);
    } else if aggregate == Aggregate::Mean && infinite.contains(&true) {
        comparison.lack = Some(Lack::MeanOfFailures);
        comparison.set_ends(None, None);
    } else if is_open || (infinite == [true; 2] && comparison.sizes.iter().any(|size| *size < needed)) {
        comparison.lack = Some(Lack::Records(needed));
        comparison.set_ends(None, None);
    } else if infinite == [true; 2] {
        // Two failures differ by 0, which must not pass for "alike".
        comparison.lack = Some(Lack::NoAnswers);
        comparison.set_ends(Some(f64::NEG_INFINITY), Some(f64::INFINITY));
    }
}
