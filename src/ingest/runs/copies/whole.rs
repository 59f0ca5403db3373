//! Finds the files that hold just the records of another, and the exports of records that were read already.

use std::hash::BuildHasher;
use std::path::Path;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::identity::{bits, coincidence, named, nameless};
use super::search::{BY_CHANCE, Search};
use crate::ingest::files::File;
use crate::ingest::runs::part::RunPart;
use crate::study::{LabelId, MeasureId, Row};

/// Without its format, and without what a file manager or a browser adds to the name of a copy.
fn original_name(file: &File) -> String {
    let name = Path::new(&file.relative).with_extension("").to_string_lossy().to_lowercase();
    let end = [" - copy", " copy", " (1)"].iter().filter_map(|added| name.rfind(added)).min();
    name[..end.filter(|end| !name[*end..].contains('/')).unwrap_or(name.len())].to_owned()
}

impl Search<'_, '_> {
    pub(super) fn whole_copies(&mut self) {
        // Any two of the files that are set against each other may be alike by chance.
        let among = |files: usize| (BY_CHANCE / (files * (files - 1) / 2).max(1) as f64).ln();
        let (batch, limit, hasher) = (self.batch, among(self.parts.len()), FixedState::default());
        let without_folder = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
        let mut namesakes = HashMap::<String, usize>::default();
        for part in self.parts.iter() {
            *namesakes.entry(without_folder(&original_name(part.source.file))).or_default() += 1;
        }
        let fingerprints = |RunPart { source, rows, .. }: &RunPart| {
            let has_start = batch.started_ns(rows[0]).is_some();
            // What the records do not prove, the names must: that of the file, and else that of its folder too.
            let name = |chance: f64| {
                let path = (!has_start && chance >= limit).then(|| original_name(source.file))?;
                Some(Some(without_folder(&path)).filter(|own| chance < among(namesakes[own])).unwrap_or(path))
            };
            let chances = coincidence(batch, rows);
            let [for_any_order, for_order] = chances.map(|chance| hasher.hash_one(name(chance)));
            let in_any_order = rows.iter().fold(for_any_order, |sum, row| sum.wrapping_add(named(batch, *row)));
            // A renamed copy of a file that is one mode has another mode.
            let is_one_mode =
                batch.label(LabelId::MODE, rows[0]).is_some_and(|mode| batch.texts.get(mode) == source.file.stem);
            let time = |row: &Row| bits(batch, MeasureId::ELAPSED, *row);
            let are_varied = rows.iter().any(|row| time(row) != time(&rows[0]));
            let mode = |row: &Row| batch.label(LabelId::MODE, *row).filter(|_| !(is_one_mode && are_varied));
            // A copy in another format may lack the starts and the cases.
            let rest = |row: &Row| (chances[1] >= limit || !are_varied).then(|| nameless(batch, *row));
            [
                in_any_order,
                rows.iter().fold(for_order, |sum, row| hasher.hash_one((sum, time(row), mode(row), rest(row)))),
            ]
        };
        let fingerprints: Vec<[u64; 2]> = self.parts.par_iter().map(fingerprints).collect();
        let mut first_with = HashMap::default();
        for (place, own) in fingerprints.iter().enumerate() {
            match own.iter().filter_map(|it| first_with.get(it).copied()).find(|first| self.are_apart(*first, place)) {
                Some(first) => self.note(place, first, Vec::new()),
                None => own.iter().for_each(|it| _ = first_with.entry(*it).or_insert(place)),
            }
        }
    }

    /// An export may hold a few records only, or those of many files.
    pub(super) fn exports(&mut self) {
        if !self.parts.iter().any(|part| part.source.recording.is_export && !part.rows.is_empty()) {
            return;
        }
        let mut first_with = HashMap::default();
        for place in 0..self.parts.len() {
            let part = &self.parts[place];
            let own: Vec<u64> = part.rows.iter().map(|row| named(self.batch, *row)).collect();
            let holder = |record: &u64| first_with.get(record).copied().filter(|first| self.are_apart(*first, place));
            match own
                .first()
                .and_then(holder)
                .filter(|_| part.source.recording.is_export && own.iter().all(|it| holder(it).is_some()))
            {
                Some(first) => self.note(place, first, Vec::new()),
                None => own.into_iter().for_each(|record| _ = first_with.entry(record).or_insert(place)),
            }
        }
    }
}
