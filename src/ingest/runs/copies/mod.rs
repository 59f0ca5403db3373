//! Finds the records that were saved in two files. Coarse times are alike by chance, so each kind needs its own proof.

mod identity;
mod partial;
mod rounded;
mod search;
mod whole;

use std::cmp::Reverse;

use self::identity::Identity;
pub use self::search::Repeated;
use self::search::Search;
use super::naming::RunOrigin;
use super::part::RunPart;
use crate::study::Batch;

/// Takes the copies out of their parts. The sides are not compared with each other.
pub fn leave_out<'f>(parts: &mut [RunPart<'f>], batch: &Batch) -> Vec<Repeated<'f>> {
    let mut found = Vec::new();
    for parts in parts.chunk_by_mut(|a, b| a.key.side == b.key.side) {
        if parts.iter().all(|part| std::ptr::eq(part.source, parts[0].source)) {
            continue;
        }
        // The first is the original. Copies are named by adding to a name.
        parts.sort_by_key(|RunPart { source, key, rows }| {
            let is_unnamed = !matches!(key.origin, RunOrigin::Configured(..));
            (source.recording.is_export, Reverse(rows.len()), is_unnamed, source.file.relative.len())
        });
        let mut search = Search { parts, batch, found: &mut found };
        search.whole_copies();
        search.rounded_copies();
        search.near_copies();
        search.partial_copies(Identity::Whole);
        search.partial_copies(Identity::Time);
        search.exports();
    }
    // A file of several runs gets one notice.
    found.sort_by_key(|copy| (&copy.file.relative, &copy.original.relative));
    found.dedup_by(|later, first| {
        std::ptr::eq(later.file, first.file) && {
            first.records += later.records;
            first.is_renamed |= later.is_renamed;
            true
        }
    });
    found
}
