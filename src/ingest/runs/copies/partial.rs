//! Finds the files that hold some of another's records, as the pieces of a joined table do.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::identity::{Identity, coincidence};
use super::search::Search;
use crate::ingest::runs::part::RunPart;
use crate::study::{MeasureId, Row};

/// So many of a part's records are looked for in the others.
const PROBES: usize = 8;

impl Search<'_, '_> {
    /// For each part, the earlier one that holds the most of its probes.
    fn suspects(&self, identity: Identity) -> Vec<(usize, usize)> {
        let probes = |part: &RunPart| {
            let is_timed = part.rows.iter().any(|row| self.batch.value(MeasureId::ELAPSED, *row).is_some());
            let is_known =
                identity == Identity::Whole || (is_timed && coincidence(self.batch, &part.rows)[0] < self.limit());
            let rows = part.rows.iter().step_by(part.rows.len() / PROBES + 1).filter(|_| is_known);
            Vec::from_iter(rows.map(|row| identity.of(self.batch, *row)))
        };
        let probes: Vec<Vec<u64>> = self.parts.par_iter().map(probes).collect();
        let wanted: HashSet<u64> = probes.iter().flatten().copied().collect();
        let held = |part: &RunPart| {
            HashSet::from_iter(
                part.rows.iter().map(|row| identity.of(self.batch, *row)).filter(|it| wanted.contains(it)),
            )
        };
        let mut first_with = HashMap::default();
        for (place, held) in self.parts.par_iter().map(held).collect::<Vec<_>>().into_iter().enumerate() {
            held.into_iter().for_each(|probe| _ = first_with.entry(probe).or_insert(place));
        }
        let suspect = |(place, probes): (usize, &Vec<u64>)| {
            let mut holders: Vec<usize> = probes.iter().map(|probe| first_with[probe]).collect();
            holders.sort_unstable();
            let most = holders.chunk_by(|a, b| a == b).find(|votes| 2 * votes.len() >= holders.len())?;
            self.are_apart(most[0], place).then_some((most[0], place))
        };
        let mut suspects: Vec<_> = probes.iter().enumerate().filter_map(suspect).collect();
        suspects.sort_unstable();
        suspects
    }

    /// Those of these parts that were joined, one below another, to make up all of `whole`.
    fn pieces_of(&self, whole: usize, mut unused: Vec<usize>, identity: Identity) -> Option<Vec<usize>> {
        let (batch, mut rest, mut pieces) = (self.batch, &self.parts[whole].rows[..], Vec::new());
        while !rest.is_empty() {
            let comes_next = |part: &usize| {
                let rows = &self.parts[*part].rows;
                rows.len() <= rest.len()
                    && rows.iter().zip(rest).all(|(a, b)| identity.of(batch, *a) == identity.of(batch, *b))
            };
            let piece = unused.remove(unused.iter().position(comes_next)?);
            rest = &rest[self.parts[piece].rows.len()..];
            pieces.push(piece);
        }
        let in_order: f64 = pieces.iter().map(|piece| coincidence(batch, &self.parts[*piece].rows)[1]).sum();
        (pieces.len() > 1 && in_order < self.limit()).then_some(pieces)
    }

    /// Whether these parts have more modes than `whole`, or failures or a measure where it has none.
    fn know_more(&self, parts: &[usize], whole: usize) -> bool {
        let batch = self.batch;
        let add = |has: &dyn Fn(Row) -> bool| self.rows_of(parts).any(has) && !self.rows_of(&[whole]).any(has);
        self.modes_of(parts).len() > self.modes_of(&[whole]).len()
            || add(&|row| !batch.status(row).is_answered())
            || batch.measure_ids().any(|measure| add(&|row| batch.value(measure, row).is_some()))
    }

    /// The pieces tell the runs apart, so they stay unless the whole has a column that one of them lacks.
    fn keep_whole_or_pieces(&mut self, whole: usize, pieces: Vec<usize>) {
        let (batch, modes) = (self.batch, self.modes_of(&[whole]));
        let rows = || self.parts[whole].rows.iter().copied().zip(self.rows_of(&pieces));
        let adds = |has: &dyn Fn(Row) -> bool| rows().any(|(own, piece)| has(own) && !has(piece));
        let names_modes = modes.len() > 1 && modes != self.modes_of(&pieces);
        if names_modes
            || batch.label_ids().any(|label| adds(&|row| batch.label(label, row).is_some()))
            || batch.measure_ids().any(|measure| adds(&|row| batch.value(measure, row).is_some()))
        {
            pieces.into_iter().for_each(|piece| self.note(piece, whole, Vec::new()));
        } else {
            self.note(whole, pieces[0], Vec::new());
        }
    }

    pub(super) fn partial_copies(&mut self, identity: Identity) {
        let (batch, limit) = (self.batch, self.limit());
        for suspects in self.suspects(identity).chunk_by(|a, b| a.0 == b.0) {
            let whole = suspects[0].0;
            let pieces = self.pieces_of(whole, suspects.iter().map(|(_, copy)| *copy).collect(), identity);
            let is_piece = |copy: &usize| pieces.as_ref().is_some_and(|pieces| pieces.contains(copy));
            let (original, mut held) = (&self.parts[whole].rows, HashMap::<u64, u32>::default());
            original.iter().for_each(|row| *held.entry(identity.of(batch, *row)).or_default() += 1);
            // Good and Turing's estimate of the chance that a fresh record equals one of these.
            let chance = (original.len() - held.values().filter(|count| **count == 1).count() + 1) as f64
                / (original.len() + 1) as f64;
            let mut copies = Vec::new();
            for copy in suspects.iter().map(|(_, copy)| *copy).filter(|copy| !is_piece(copy)) {
                let rows = &self.parts[copy].rows;
                let (shared, own): (Vec<Row>, Vec<Row>) =
                    rows.iter().partition(|row| held.contains_key(&identity.of(batch, **row)));
                let is_timed =
                    |row: &&Row| batch.status(**row).is_answered() && batch.value(MeasureId::ELAPSED, **row).is_some();
                let proofs =
                    shared.iter().filter(is_timed).map(|row| identity.of(batch, *row)).collect::<HashSet<_>>().len();
                let have_starts =
                    identity == Identity::Whole && shared.iter().all(|row| batch.started_ns(*row).is_some());
                // Without start times only the last record may differ, as when the copy was cut inside it.
                let is_within =
                    if have_starts { shared.len() > own.len() } else { own.iter().all(|row| Some(row) == rows.last()) };
                if is_within && proofs as f64 * chance.ln() + (own.len() as f64) < limit {
                    copies.push((copy, if have_starts { own } else { Vec::new() }));
                }
            }
            let all = Vec::from_iter(copies.iter().map(|(copy, _)| *copy).chain(pieces.iter().flatten().copied()));
            // A table for a chart may hold every time, and nothing else that the files say.
            if identity == Identity::Time && self.know_more(&all, whole) {
                let theirs = HashSet::from_iter(self.rows_of(&all).map(|row| identity.of(batch, row)));
                // If it holds more, either may be the source, so neither is cut.
                if self.rows_of(&[whole]).all(|row| theirs.contains(&identity.of(batch, row))) {
                    self.note(whole, all[0], Vec::new());
                }
                continue;
            }
            copies.into_iter().for_each(|(copy, own)| self.note(copy, whole, own));
            pieces.into_iter().for_each(|pieces| self.keep_whole_or_pieces(whole, pieces));
        }
    }
}
