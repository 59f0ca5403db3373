//! Compares two samples, on the cases that both have, with the interval that their schedule calls for.

use std::borrow::Cow;

use super::comparison::{Comparison, LeftOut};
use super::figure::{Contrast, Lack, Statistic};
use super::sample::{Sample, Sampler};
use super::schedule::Measured;
use super::single::records_to_bound;
use crate::stats::{self, Aggregate, Schedule, Series, Verdict};

/// Two samples without the cases that only one of them has.
pub(super) struct Matched<'v> {
    pub samples: [Cow<'v, Sample>; 2],
    pub cases: Option<[Vec<u32>; 2]>,
    pub left_out: [LeftOut; 2],
}

impl<'v> Matched<'v> {
    pub fn of(sampler: &Sampler, samples: [&'v Sample; 2]) -> Self {
        let cases = sampler.cases(samples[0]).zip(sampler.cases(samples[1])).map(<[_; 2]>::from);
        let mut matched = Self { samples: samples.map(Cow::Borrowed), cases, left_out: Default::default() };
        let Some(cases) = matched.cases.as_mut().filter(|[a, b]| a != b) else { return matched };
        let held = cases.each_ref().map(|cases| distinct(cases));
        for side in (0..2).filter(|side| !held[*side].is_subset(&held[1 - side])) {
            let (mut kept, mut lacking) = (Sample::default(), indexmap::IndexSet::new());
            for ((row, value), case) in samples[side].rows.iter().zip(&samples[side].values).zip(&cases[side]) {
                if held[1 - side].contains(case) {
                    kept.rows.push(*row);
                    kept.values.push(*value);
                } else {
                    lacking.extend(sampler.study.table.case(*row));
                }
            }
            cases[side].retain(|case| held[1 - side].contains(case));
            let records = samples[side].rows.len() - kept.rows.len();
            matched.left_out[side] = LeftOut { records, cases: lacking.into_iter().collect() };
            matched.samples[side] = Cow::Owned(kept);
        }
        matched
    }

    pub fn series(&self, side: usize) -> Series<'_> {
        Series { values: &self.samples[side].values, cases: self.cases.as_ref().map(|cases| &cases[side][..]) }
    }

    /// All that can be said of the two without any statistics.
    pub fn described(&self, sampler: &Sampler, contrast: &Contrast, in_one_run: bool) -> Comparison {
        let (table, [a, b]) = (&sampler.study.table, &self.samples);
        let sides = [&a.rows[..], &b.rows[..]];
        let unshared = sides[0].is_empty() && self.left_out[0].records > 0;
        let measured = Measured::of(sampler.study, sides, in_one_run);
        let shares_a_pace = contrast.a.statistic == Statistic::Throughput && measured.is_in_rounds();
        let bar = sampler.bar(&contrast.a, a).or_else(|| sampler.bar(&contrast.b, b));
        Comparison {
            verdict: Verdict::InsufficientData,
            difference: None,
            lack: bar.or(unshared.then_some(Lack::SharedCases)).or(shares_a_pace.then_some(Lack::TookTurns)),
            sizes: sides.map(<[_]>::len),
            failed: sides.map(|rows| rows.iter().filter(|row| !table.status(**row).is_full_answer()).count()),
            assumes_answers: sides.iter().flat_map(|rows| table.traits_of(rows)).any(|it| it.assumes_answers),
            measured,
            runs: [1, 1],
            left_out: self.left_out.clone(),
            split: None,
        }
    }
}

/// Most records repeat a case that was just seen, and a short list tells that faster than the set does.
fn distinct(cases: &[u32]) -> foldhash::HashSet<u32> {
    let mut recent = [None; 256];
    cases.iter().copied().filter(|case| recent[*case as usize % 256].replace(*case) != Some(*case)).collect()
}

pub(super) fn compare(sampler: &Sampler, contrast: &Contrast, samples: [&Sample; 2], in_one_run: bool) -> Comparison {
    let matched = Matched::of(sampler, samples);
    let mut comparison = matched.described(sampler, contrast, in_one_run);
    let schedule = match comparison.measured {
        measured if measured.is_in_rounds() => Schedule::Rounds,
        Measured::Sittings { .. } if sampler.is_pace(&contrast.a) => {
            Schedule::Sittings { gap: sampler.study.config.between_runs }
        }
        Measured::Stretches { .. } | Measured::Sittings { .. } if sampler.may_drift(&contrast.a) => Schedule::Stretches,
        _ => Schedule::Mixed,
    };
    let method = sampler.method(&contrast.a, contrast.level, matched.samples.iter().map(|it| &**it));
    comparison.difference = stats::compare(matched.series(0), matched.series(1), schedule, method);
    conclude(&mut comparison, method.aggregate);
    comparison
}

/// Takes the verdict from the difference, unless something rules one out.
pub(super) fn conclude(comparison: &mut Comparison, aggregate: Aggregate) {
    let infinite = comparison.difference.map_or([false; 2], |it| [it.a.value, it.b.value].map(f64::is_infinite));
    comparison.verdict = comparison.difference.map_or(Verdict::InsufficientData, |it| it.verdict);
    let needed = records_to_bound(aggregate);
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
