//! Decides which run each record belongs to.

use std::cmp::Ordering;
use std::path::Path;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::configured::match_runs;
use super::copies::{self, Repeated};
use super::naming::{self, RunKey, RunOrigin};
use super::part::{RecordFile, RunPart};
use crate::ingest::files::{File, StudyFiles};
use crate::ingest::reader::RunIs;
use crate::study::{self, Batch, Config, Gathered, HOSTED, LOCAL, LabelId, Row, Run, RunConfig, UNLABELLED};
use crate::{Error, Result};

const MOST_RUNS: usize = 50_000;

pub struct Plan {
    pub runs: Vec<Run>,
    /// Each record's place among them.
    pub run_of_row: Vec<u32>,
    /// The files that repeat records of others.
    pub copies: Vec<LeftCopy>,
}

#[derive(Clone)]
pub struct LeftCopy {
    pub path: String,
    pub message: String,
    pub records: usize,
    /// All of it was left out, and it had passed for a mode of its own.
    pub has_misled: bool,
}

pub fn plan(files: &[RecordFile], batch: &mut Batch, config: &Config, found: &StudyFiles) -> Result<Plan> {
    let mut parts = Vec::new();
    for (source, configured) in files.iter().zip(match_runs(files, config, found)?) {
        parts.extend(split(source, configured, batch, config).map_err(|error| error.in_file(&source.file.typed))?);
    }
    let repeated = copies::leave_out(&mut parts, batch);
    parts.retain(|part| !part.rows.is_empty());
    let kept = foldhash::HashSet::from_iter(parts.iter().map(|part| &part.source.file.relative));
    let left_out = |copy: Repeated| {
        let (whose, others) = match copy.extent {
            Ordering::Less => ("some", ""),
            Ordering::Equal => ("the", ""),
            Ordering::Greater => ("the", " and of other files"),
        };
        let (path, original) = (copy.file.relative.clone(), &copy.original.relative);
        let message = format!("it repeats {whose} records of {original}{others}, which count once");
        LeftCopy { has_misled: copy.is_renamed && !kept.contains(&path), path, message, records: copy.records }
    };
    let copies = repeated.into_iter().map(left_out).collect();
    let names = naming::name_runs(parts.iter().map(|part| &part.key), &found.folder);
    if names.len() > MOST_RUNS {
        return Err(too_many_runs());
    }
    let run = |(key, name): (&&RunKey, &String)| Run {
        environment: key.environment.as_ref().map(|name| batch.text(name)),
        phase: key.phase.as_ref().map(|name| batch.text(name)),
        simulated: config.simulated,
        side: key.side,
        ..Run::new(batch.text(name))
    };
    let (mut runs, mut run_of_row): (Vec<Run>, _) =
        (names.iter().map(run).collect(), vec![Gathered::LEFT_OUT; batch.len()]);
    let some_are_simulated = batch.has_simulated();
    for part in &parts {
        let run = names.get_index_of(&&part.key).unwrap_or_default();
        part.rows.iter().for_each(|row| run_of_row[*row as usize] = run as u32);
        runs[run].simulated |= some_are_simulated && part.rows.iter().any(|row| batch.traits(*row).simulated);
    }
    Ok(Plan { runs, run_of_row, copies })
}

fn too_many_runs() -> Error {
    Error::new(format!(
        "there are more runs than the limit of {MOST_RUNS}. If `run` only counts repeats, rename that column, or join \
         the files with a [[run]] in report.toml."
    ))
}

fn split<'f>(
    source: &'f RecordFile<'f>,
    configured: Option<usize>,
    batch: &Batch,
    config: &Config,
) -> Result<Vec<RunPart<'f>>> {
    let labels = [LabelId::RUN, LabelId::ENVIRONMENT, LabelId::PHASE];
    // What a `[[run]]` says takes the place of a label, however many values that has.
    let run = configured.map(|index| &config.runs[index]);
    let is_said = run.map_or([false; 3], |run| [&run.name, &run.environment, &run.phase].map(Option::is_some));
    let own = |row: Row| -> [_; 3] {
        std::array::from_fn(|place| batch.label(labels[place], row).filter(|_| !is_said[place]))
    };
    let alike = match labels.iter().any(|label| batch.has_label_among(*label, source.rows.clone())) {
        true => study::split(source.rows.clone(), MOST_RUNS, own).ok_or_else(too_many_runs)?,
        false => vec![source.rows.clone().collect()],
    };
    let mut parts = IndexMap::<RunKey, Vec<Row>>::new();
    for rows in alike {
        let key = key(source, configured, config, own(rows[0]).map(|text| Some(batch.texts.get(text?))));
        match parts.entry(key) {
            Entry::Vacant(part) => _ = part.insert(rows),
            Entry::Occupied(mut part) => part.get_mut().extend(rows),
        }
    }
    parts.values_mut().for_each(|rows| rows.sort());
    Ok(parts.into_iter().map(|(key, rows)| RunPart { source, key, rows }).collect())
}

/// The parts of a Parquet table lie in folders such as `mode=fast`, below the table's own.
fn folder_of(file: &File) -> &Path {
    let is_parquet = file.absolute.extension().is_some_and(|extension| extension == "parquet");
    let is_partition =
        |folder: &&Path| is_parquet && folder.file_name().is_some_and(|name| name.to_string_lossy().contains('='));
    file.folder().ancestors().find(|folder| !is_partition(folder)).unwrap_or(file.folder())
}

fn key<'f>(
    source: &RecordFile<'f>,
    configured: Option<usize>,
    config: &Config,
    [own, environment, phase]: [Option<&str>; 3],
) -> RunKey<'f> {
    let file = source.file;
    let folder = match source.recording.run_is {
        RunIs::File => None,
        RunIs::Folder => Some(folder_of(file)),
        RunIs::Above(levels) => file.folder().ancestors().take(levels + 1).last(),
    };
    let run: Option<&RunConfig> = configured.map(|index| &config.runs[index]);
    let origin = match (configured.zip(run), own) {
        (Some((_, RunConfig { name: Some(name), .. })), _) => {
            let first_so_named = config.runs.iter().position(|run| run.name.as_ref() == Some(name));
            RunOrigin::Configured(first_so_named.unwrap_or_default(), name.clone())
        }
        (_, Some(name)) => RunOrigin::Recorded(folder.unwrap_or(&file.absolute), name.to_owned()),
        (Some((index, run)), _) if !file.absolute.ends_with(run.file.get_ref()) => {
            RunOrigin::Configured(index, naming::name_of_glob(run.file.get_ref(), file.folder()))
        }
        _ => folder.map_or(RunOrigin::File(&file.absolute), RunOrigin::Folder),
    };
    let usual = |name: &str| {
        [HOSTED, LOCAL, UNLABELLED, "cold", "warm"]
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(name))
            .unwrap_or(name)
            .to_owned()
    };
    let environment = run
        .and_then(|run| run.environment.as_deref())
        .or(environment)
        .or(file.environment)
        .or(source.recording.environment);
    let phase = run.and_then(|run| run.phase.as_deref()).or(phase);
    RunKey {
        side: file.side,
        origin,
        environment: environment.map(usual).filter(|name| name != UNLABELLED),
        phase: phase.map(usual),
    }
}
