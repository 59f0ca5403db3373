//! Finds the runs that were saved twice, by the fingerprints of their records.

use std::ops::Range;

use indexmap::IndexMap;

use super::naming::{Origin, RunKey};
use super::runs::Part;
use crate::study::{Batch, Row};

/// For each part, the part that it is a copy of, or itself.
pub fn originals(parts: &[Part], batch: &Batch) -> Vec<usize> {
    let mut by_preference: Vec<usize> = (0..parts.len()).collect();
    // Copies are named by adding to a name, and exports name their own runs.
    by_preference.sort_by_key(|index| {
        let Part { source, key, .. } = &parts[*index];
        let rank = (!matches!(key.origin, Origin::Configured(..)), matches!(key.origin, Origin::Recorded(..)));
        (rank, source.file.relative.len())
    });
    let mut first_with = foldhash::HashMap::default();
    let mut originals: Vec<usize> = (0..parts.len()).collect();
    // Two files of one request each may well hold the same whole time by chance.
    let may_be_chance = |rows: &Range<Row>| {
        let row = rows.start as usize;
        rows.len() == 1
            && batch.started_ns.get(row).is_none()
            && batch.elapsed_ms.get(row).is_none_or(|time| time.fract() == 0.0)
    };
    for index in by_preference.into_iter().filter(|index| !may_be_chance(&parts[*index].source.rows)) {
        let first = *first_with.entry(parts[index].fingerprint).or_insert(index);
        if parts[first].source.rows != parts[index].source.rows {
            originals[index] = first;
        }
    }
    mark_exports_of_whole_runs(parts, &mut originals);
    originals
}

/// An export holds in one file a run that may lie in many.
fn mark_exports_of_whole_runs(parts: &[Part], originals: &mut [usize]) {
    let is_recorded = |part: &Part| matches!(part.key.origin, Origin::Recorded(..));
    let mut runs = IndexMap::<&RunKey, (u64, usize)>::new();
    for (index, part) in
        parts.iter().enumerate().filter(|(index, part)| originals[*index] == *index && !is_recorded(part))
    {
        let (sum, _) = runs.entry(&part.key).or_insert((0, index));
        *sum = sum.wrapping_add(part.exported_fingerprint);
    }
    let first_part_of: foldhash::HashMap<u64, usize> = runs.into_values().collect();
    for (part, original) in parts.iter().zip(originals).filter(|(part, _)| is_recorded(part)) {
        let found = first_part_of
            .get(&part.exported_fingerprint)
            .filter(|first| parts[**first].source.rows != part.source.rows);
        *original = found.copied().unwrap_or(*original);
    }
}
