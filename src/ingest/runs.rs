//! Decides which run each record belongs to.

use std::hash::BuildHasher;
use std::ops::Range;
use std::path::Path;

use foldhash::quality::FixedState;
use globset::GlobBuilder;
use indexmap::IndexSet;

use super::copies::originals;
use super::discover::{self, File, Found};
use super::naming::{self, Origin, RunKey};
use super::source::Traits;
use crate::study::{Batch, Class, Config, Environment, Mode, Outcome, Phase, Row, RunConfig};
use crate::{Error, Result};

pub struct RecordFile<'f> {
    pub file: &'f File,
    pub rows: Range<Row>,
    pub traits: Traits,
}

pub struct PlannedRun {
    pub name: String,
    pub environment: Environment,
    pub phase: Option<Phase>,
    pub simulated: bool,
    pub classed_by_category: bool,
    pub assumes_answers: bool,
}

/// A file's share of a cell. Several files may add to one cell.
pub struct Piece {
    /// `None` for a piece of a second copy.
    pub run: Option<usize>,
    pub mode: Mode,
    pub class: Class,
}

pub struct Copy<'f> {
    pub file: &'f File,
    pub reason: String,
}

pub struct Plan<'f> {
    pub runs: Vec<PlannedRun>,
    pub pieces: Vec<Piece>,
    pub piece_of_row: Vec<u32>,
    pub copies: Vec<Copy<'f>>,
}

/// A file's share of a run.
pub struct Part<'r, 'f> {
    pub source: &'r RecordFile<'f>,
    pub key: RunKey<'f>,
    simulated: bool,
    pub fingerprint: u64,
    /// Also of modes that are file names. A renamed copy loses those, but an export keeps them.
    pub exported_fingerprint: u64,
}

pub fn plan<'f>(files: &[RecordFile<'f>], batch: &Batch, config: &Config, found: &Found) -> Result<Plan<'f>> {
    let configured = match_runs(files, config, &found.folder)?;
    let mut sorter = Sorter {
        batch,
        config,
        parts: Vec::new(),
        pieces: IndexSet::new(),
        piece_of_row: Vec::with_capacity(batch.len()),
    };
    for (source, configured) in files.iter().zip(configured) {
        sorter.add(source, configured, files.len() > 1);
    }
    let Sorter { parts, pieces, piece_of_row, .. } = sorter;
    let originals = originals(&parts, batch);
    let kept = || parts.iter().enumerate().filter(|(index, _)| originals[*index] == *index).map(|(_, part)| part);
    let names = naming::name_runs(kept().map(|part| &part.key), &found.folder);
    let planned = |(key, name): (&RunKey, &String)| {
        let mut own = kept().filter(|part| part.key == *key);
        PlannedRun {
            name: name.clone(),
            environment: key.environment,
            phase: key.phase,
            simulated: config.simulated || own.clone().any(|part| part.simulated),
            assumes_answers: own.clone().any(|part| part.source.traits.assumes_answers),
            classed_by_category: own.any(|part| part.source.traits.classed_by_category),
        }
    };
    let piece = |&(part, mode, class): &(usize, Mode, Class)| Piece {
        run: names.get_index_of(&parts[part].key).filter(|_| originals[part] == part),
        mode,
        class,
    };
    let copies = parts.iter().zip(&originals).enumerate().filter(|(index, (_, original))| index != *original);
    let copies = copies.map(|(_, (part, original))| {
        let original = &parts[*original].source.file.relative;
        Copy { file: part.source.file, reason: format!("it repeats the records of {original}, which count once") }
    });
    Ok(Plan {
        runs: names.iter().map(planned).collect(),
        pieces: pieces.iter().map(piece).collect(),
        piece_of_row,
        copies: copies.collect(),
    })
}

/// For each file, the place of the first `[[run]]` that matches it.
fn match_runs(files: &[RecordFile], config: &Config, folder: &Path) -> Result<Vec<Option<usize>>> {
    let mut configured = vec![None; files.len()];
    for (index, run) in config.runs.iter().enumerate().rev() {
        let pattern = run.file.get_ref().trim_start_matches("./").trim_end_matches('/');
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob.map_err(|cause| config.locate(&run.file, Error::new(cause)))?.compile_matcher();
        let matches = |path: &str| path == pattern || glob.is_match(path) || Path::new(path).starts_with(pattern);
        let mut is_used = false;
        for (source, slot) in files.iter().zip(&mut configured) {
            if matches(&source.file.relative) {
                (*slot, is_used) = (Some(index), true);
            }
        }
        // The user may have asked for some of the study's files only.
        let on_disk = || {
            discover::data_files(folder)
                .unwrap_or_default()
                .iter()
                .any(|path| matches(&discover::relative_to(folder, path)))
        };
        if !is_used && !on_disk() {
            let error = Error::unknown("file that matches", pattern, files.iter().map(|source| &*source.file.relative));
            return Err(config.locate(&run.file, error));
        }
    }
    Ok(configured)
}

struct Sorter<'r, 'f> {
    batch: &'r Batch,
    config: &'r Config,
    parts: Vec<Part<'r, 'f>>,
    pieces: IndexSet<(usize, Mode, Class)>,
    piece_of_row: Vec<u32>,
}

impl<'r, 'f> Sorter<'r, 'f> {
    fn add(&mut self, source: &'r RecordFile<'f>, configured: Option<usize>, may_be_a_copy: bool) {
        let first_part = self.parts.len();
        let mut placed = foldhash::HashMap::<u32, (usize, u32, u64, bool)>::default();
        for row in source.rows.clone().map(|row| row as usize) {
            let id = self.batch.outcome[row];
            let (part, piece, outcome_hash, mode_is_file_name) = *placed.entry(id).or_insert_with(|| {
                let outcome = &self.batch.outcomes[id as usize];
                let part = self.part_of(source, configured, outcome, first_part);
                let piece = self.pieces.insert_full((part, outcome.mode, outcome.class)).0;
                let mode_is_file_name =
                    source.traits.run_is_folder && self.batch.texts.get(outcome.mode.name) == source.file.stem;
                (part, piece as u32, outcome_hash(outcome), mode_is_file_name)
            });
            self.piece_of_row.push(piece);
            if may_be_a_copy {
                let batch = self.batch;
                let times = (batch.elapsed_ms.get(row).map(f64::to_bits), batch.started_ns.get(row));
                // A sum, because an export may list the same records in another order.
                let hash = FixedState::default().hash_one((outcome_hash, batch.case.get(row), times));
                let with_mode = FixedState::default().hash_one((hash, batch.outcomes[id as usize].mode));
                let part = &mut self.parts[part];
                part.fingerprint = part.fingerprint.wrapping_add(if mode_is_file_name { hash } else { with_mode });
                part.exported_fingerprint = part.exported_fingerprint.wrapping_add(with_mode);
            }
        }
    }

    fn part_of(
        &mut self,
        source: &'r RecordFile<'f>,
        configured: Option<usize>,
        outcome: &Outcome,
        first_part: usize,
    ) -> usize {
        let key = self.key(source, configured, outcome);
        let known = self.parts[first_part..].iter().position(|part| part.key == key);
        let part = known.map_or(self.parts.len(), |place| first_part + place);
        if known.is_none() {
            self.parts.push(Part { source, key, simulated: false, fingerprint: 0, exported_fingerprint: 0 });
        }
        self.parts[part].simulated |= outcome.simulated;
        part
    }

    fn key(&self, source: &RecordFile<'f>, configured: Option<usize>, outcome: &Outcome) -> RunKey<'f> {
        let file = source.file;
        let run: Option<&RunConfig> = configured.map(|index| &self.config.runs[index]);
        let origin = match (configured.zip(run), outcome.run) {
            (Some((_, RunConfig { name: Some(name), .. })), _) => {
                let first_so_named = self.config.runs.iter().position(|run| run.name.as_ref() == Some(name));
                Origin::Configured(first_so_named.unwrap_or_default(), name.clone())
            }
            (_, Some(name)) => Origin::Recorded(self.batch.texts.get(name).to_owned(), &file.absolute),
            (Some((index, run)), _) if *run.file.get_ref() != file.relative => {
                Origin::Configured(index, naming::name_of_glob(run.file.get_ref(), file.folder()))
            }
            _ if source.traits.run_is_folder => Origin::Folder(file.folder()),
            _ => Origin::File(&file.absolute),
        };
        let environment = (run.and_then(|run| run.environment))
            .or(outcome.environment)
            .or(file.environment)
            .or(source.traits.environment);
        let phase = run.and_then(|run| run.phase).or(outcome.phase);
        RunKey { origin, environment: environment.unwrap_or(Environment::Unlabelled), phase }
    }
}

/// What a copy of a record keeps, under another file name or in another format.
fn outcome_hash(outcome: &Outcome) -> u64 {
    let counts = (outcome.results, outcome.agreed, outcome.disagreed, outcome.misjudged);
    FixedState::default().hash_one((counts, &outcome.failures, &outcome.warnings, outcome.recorded_success))
}
