//! Finds the records that were saved in two files. Coarse times are alike by chance, so each kind needs its own proof.

use std::cmp::{Ordering, Reverse};
use std::hash::BuildHasher;
use std::ops::Add;
use std::path::Path;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::naming::RunOrigin;
use super::part::RunPart;
use super::rounded;
use crate::ingest::files::File;
use crate::stats::MIN_UNITS;
use crate::study::{Batch, LabelId, MeasureId, Row, Text};

/// So many of a part's records are looked for in the others.
const PROBES: usize = 8;
/// How often, in a whole study, chance may pass for a partial copy.
const BY_CHANCE: f64 = 1e-4;
/// Digits beyond this share of a time are the noise of floats, and no ticks of a clock.
const FINEST: f64 = 1e-6;

pub struct Repeated<'f> {
    pub file: &'f File,
    pub original: &'f File,
    pub records: usize,
    /// How many records it holds, against the original.
    pub extent: Ordering,
    /// Its records are of another mode than the original's.
    pub is_renamed: bool,
}

fn bits(batch: &Batch, measure: MeasureId, row: Row) -> Option<u64> {
    batch.value(measure, row).map(f64::to_bits)
}

/// A record without its mode: what a copy keeps, under another file name or in another format.
fn nameless(batch: &Batch, row: Row) -> u64 {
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

fn named(batch: &Batch, row: Row) -> u64 {
    FixedState::default().hash_one((nameless(batch, row), batch.label(LabelId::MODE, row)))
}

/// What a record is known by in another file.
#[derive(Clone, Copy, PartialEq)]
enum Identity {
    Whole,
    /// A table that joins files often gains a mode from their names, and another format may lack the starts.
    Time,
}

impl Identity {
    fn of(self, batch: &Batch, row: Row) -> u64 {
        match self {
            Self::Whole => named(batch, row),
            Self::Time => bits(batch, MeasureId::ELAPSED, row).unwrap_or(u64::MAX),
        }
    }
}

/// The logarithm of the chance that a fresh run has the times of these rows: in any order, and in theirs.
fn coincidence(batch: &Batch, rows: &[Row]) -> [f64; 2] {
    const TELLING: usize = 256;
    /// Repeats of the same work are taken to spread over this share of its time.
    const SPREAD: f64 = 0.05;
    let mut times = Vec::from_iter(rows.iter().take(TELLING).filter_map(|row| batch.value(MeasureId::ELAPSED, *row)));
    if times.is_empty() && rows.len() > 1 {
        return [f64::NEG_INFINITY; 2];
    }
    times.sort_unstable_by(f64::total_cmp);
    let step = rounded::step(batch, rows);
    times.chunk_by(|a, b| a == b).fold([0.0; 2], |[any_order, in_order], alike| {
        let share = (alike.len() as f64 / times.len() as f64).ln();
        let digits = ((step / alike[0]).max(FINEST) / SPREAD).ln();
        [any_order + share.min(digits), in_order + (share * alike.len() as f64).min(digits)]
    })
}

/// Without its format, and without what a file manager or a browser adds to the name of a copy.
fn original_name(file: &File) -> String {
    let name = Path::new(&file.relative).with_extension("").to_string_lossy().to_lowercase();
    let end = [" - copy", " copy", " (1)"].iter().filter_map(|added| name.rfind(added)).min();
    name[..end.filter(|end| !name[*end..].contains('/')).unwrap_or(name.len())].to_owned()
}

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

struct Search<'s, 'f> {
    parts: &'s mut [RunPart<'f>],
    batch: &'s Batch,
    found: &'s mut Vec<Repeated<'f>>,
}

impl Search<'_, '_> {
    /// Leaves the copy only these rows, which join the original's run.
    fn note(&mut self, copy: usize, original: usize, own_rows: Vec<Row>) {
        let (key, whole) = (self.parts[original].key.clone(), self.parts[original].rows.len());
        let is_renamed = self.modes_of(&[copy]).is_disjoint(&self.modes_of(&[original]));
        if is_renamed && self.differ_in_a_measure([copy, original]) {
            return;
        }
        let original = self.parts[original].source.file;
        let part = &mut self.parts[copy];
        let records = part.rows.len() - own_rows.len();
        self.found.push(Repeated {
            file: part.source.file,
            original,
            records,
            is_renamed,
            extent: if own_rows.is_empty() { records.cmp(&whole) } else { Ordering::Less },
        });
        if (&part.key.environment, &part.key.phase) == (&key.environment, &key.phase) {
            part.key = key;
        }
        part.rows = own_rows;
    }

    /// As the same replies do under two graders: in a total, which rounding moves by less, or in a whole grade of one.
    fn differ_in_a_measure(&self, parts: [usize; 2]) -> bool {
        let (batch, sides @ [ours, theirs]) = (self.batch, parts.map(|part| &self.parts[part].rows));
        let differs = |measure| {
            let [own, mut other] = sides.map(|rows| {
                let pair = |row: &Row| Some((Identity::Time.of(batch, *row), batch.value(measure, *row)?));
                Vec::from_iter(rows.iter().filter_map(pair))
            });
            other.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let room = own.iter().chain(&other).map(|(_, value)| value.abs() / 2.0).fold(0.0, f64::max);
            let is_flipped = |(time, value): &(u64, f64)| {
                let alike = &other[other.partition_point(|it| it.0 < *time)..other.partition_point(|it| it.0 <= *time)];
                let nearest = alike.get(alike.partition_point(|it| it.1 < value - room));
                !alike.is_empty() && nearest.is_none_or(|it| it.1 > value + room)
            };
            let [a, b] = [&own, &other].map(|pairs| pairs.iter().map(|(_, value)| *value).reduce(f64::add));
            let totals = a.zip(b).filter(|_| ours.len() == theirs.len());
            totals.is_some_and(|(a, b)| (a - b).abs() > 0.01 * a.abs()) || own.iter().any(is_flipped)
        };
        // A grader may skip a few.
        10 * ours.len().abs_diff(theirs.len()) < theirs.len()
            && batch.measure_ids().filter(|it| *it != MeasureId::ELAPSED).any(differs)
    }

    fn are_apart(&self, one: usize, other: usize) -> bool {
        !std::ptr::eq(self.parts[one].source, self.parts[other].source)
    }

    fn limit(&self) -> f64 {
        (BY_CHANCE / self.parts.len() as f64).ln()
    }

    fn whole_copies(&mut self) {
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

    fn rounded_copies(&mut self) {
        let (batch, limit) = (self.batch, self.limit());
        let of_part = |(place, part): (usize, &RunPart)| (part.rows.len(), rounded::step(batch, &part.rows), place);
        let mut parts = Vec::from_iter(self.parts.iter().enumerate().map(of_part).filter(|it| it.0 >= MIN_UNITS));
        parts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for alike in parts.chunk_by(|a, b| a.0 == b.0) {
            for (_, step, copy) in alike.iter().copied() {
                let is_original = |original: &usize| {
                    let [ours, theirs] = [copy, *original].map(|place| &self.parts[place].rows);
                    self.are_apart(copy, *original)
                        && !theirs.is_empty()
                        && rounded::agreement(batch, ours, theirs, step).is_some_and(|chance| chance < limit)
                };
                if let Some(original) = alike.iter().take_while(|it| it.1 < step).map(|it| it.2).find(is_original) {
                    self.note(copy, original, Vec::new());
                }
            }
        }
    }

    /// Those that lost only noise: in a workbook, in single precision, or to the ten decimals that pandas gives JSON.
    fn near_copies(&mut self) {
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
                && rounded::starts_agree(batch, *a, *b)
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

    fn rows_of<'p>(&'p self, parts: &'p [usize]) -> impl Iterator<Item = Row> + Clone {
        parts.iter().flat_map(|part| self.parts[*part].rows.iter().copied())
    }

    fn modes_of(&self, parts: &[usize]) -> HashSet<Option<Text>> {
        self.rows_of(parts).map(|row| self.batch.label(LabelId::MODE, row)).collect()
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

    fn partial_copies(&mut self, identity: Identity) {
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

    /// An export may hold a few records only, or those of many files.
    fn exports(&mut self) {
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
