//! The steps from paths to a study.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::explain::Reading;
use super::join::JoinedFiles;
use super::read::{Readers, TABLE};
use super::tables;
use crate::ingest::fields::is_same_name;
use crate::ingest::files::{self, Progress, StudyFiles, read_text};
use crate::ingest::formats::name_benchmarks;
use crate::ingest::reader::{Content, Format, Neighbours};
use crate::ingest::recipe::split_time_option;
use crate::ingest::runs::{self, LeftCopy, Plan};
use crate::study::{Batch, Config, Gathered, MeasureId, Notice, NoticeKind, Study};
use crate::{Error, Result};

pub struct Request<'a> {
    /// Sets of paths that are read apart: their runs never join, and are no copies of each other. `-` is standard input.
    pub sides: &'a [&'a [PathBuf]],
    /// In place of the study's own `report.toml`.
    pub config: Option<&'a Path>,
    /// Applies the command line's options.
    pub overrides: &'a dyn Fn(&mut Config),
    /// They are tried before all others.
    pub formats: &'a [&'a Format],
    /// Modes that are listed first, in this order.
    pub leading_modes: &'static [&'static str],
}

pub struct Explained {
    pub study: Study,
    pub readings: Vec<Reading>,
    /// Where the study's `report.toml` belongs.
    pub config_path: PathBuf,
}

pub fn load(request: &Request, progress: &Progress) -> Result<Study> {
    read(request, progress, false).map(|explained| explained.study)
}

/// As [`load`], and says what each column of the tables was taken for.
pub fn explain(request: &Request, progress: &Progress) -> Result<Explained> {
    read(request, progress, true)
}

fn read(request: &Request, progress: &Progress, explains: bool) -> Result<Explained> {
    read_without(request, progress, explains, files::find(request.sides, request.config)?, Vec::new())
}

/// `left_out` are the copies that a first reading took out of `found`.
fn read_without(
    request: &Request,
    progress: &Progress,
    explains: bool,
    mut found: StudyFiles,
    left_out: Vec<LeftCopy>,
) -> Result<Explained> {
    progress.total.store(found.files.iter().map(|file| file.size).sum(), Ordering::Relaxed);
    let mut config = match &found.config {
        Some(path) => Config::parse(&path.display().to_string(), read_text(path)?)?,
        None => Config::default(),
    };
    (request.overrides)(&mut config);
    config.typed.paths = request.sides.iter().copied().flatten().map(|path| path.display().to_string()).collect();
    if config.typed.words.is_empty() {
        config.typed.words = [&["build".to_owned()], &config.typed.paths[..]].concat();
    }
    let (mut yields, mut all_neighbours) = (Vec::new(), Vec::new());
    for side in 0..request.sides.len() {
        let neighbours = Neighbours::under(&found.side_folders[side]);
        let readers = Readers { config: &config, formats: request.formats, progress, neighbours };
        yields.extend(readers.read_all(&Vec::from_iter(found.files.iter().filter(|file| file.side == side)))?);
        all_neighbours.push(readers.neighbours);
    }
    if let Some(given) = yields.iter().find(|it| matches!(it.content, Content::Records(_)) && it.format != TABLE)
        && let Some(option) = ["--time", "--records", "--columns", "--lines", "--stack", "--failed"]
            .into_iter()
            .find(|it| config.typed.has(it))
    {
        let message = format!("`{option}` is for tables, and this file is read as that of {}", given.format);
        return Err(Error::new(message).in_file(&given.file.typed));
    }
    name_benchmarks(Vec::from_iter(yields.iter_mut().filter_map(|given| match &mut given.content {
        Content::Records(recording) => {
            Some((std::mem::take(&mut recording.benchmarks), &mut given.batch, given.file.side))
        }
        _ => None,
    })));
    let readings = tables::settle(&mut yields, &found, &config, explains)?;
    let mut joined = JoinedFiles::default();
    for (side, neighbours) in all_neighbours.into_iter().enumerate() {
        let mut own = Vec::from_iter(yields.extract_if(.., |given| given.file.side == side));
        super::read::tidy_all(&mut own);
        joined.add_side(own, neighbours, &found.folder, request.sides[side])?;
    }
    let JoinedFiles { mut batch, files, inputs, mut notices, attachments } = joined;
    refuse_unused_time(&config, &batch)?;
    let Plan { runs, run_of_row, copies } = runs::plan(&files, &mut batch, &config, &found)?;
    // Such a copy swayed what the names and columns were taken for. The files are read once more, unless one is a pipe.
    let misleading = Vec::from_iter(copies.iter().filter(|copy| copy.has_misled).cloned());
    if left_out.is_empty() && !misleading.is_empty() && found.files.iter().all(|file| file.absolute.is_file()) {
        drop((batch, files, yields));
        let paths = foldhash::HashSet::from_iter(misleading.iter().map(|copy| &copy.path));
        found.files.retain(|file| !paths.contains(&file.relative));
        return read_without(request, progress, explains, found, misleading);
    }
    for LeftCopy { path, message, records, .. } in left_out.into_iter().chain(copies) {
        let (path, message) = (batch.text(&path), batch.text(&message));
        notices.push(Notice { kind: NoticeKind::LeftOut, path, line: None, records, message });
    }
    notices.sort_by_cached_key(|notice| batch.texts.get(notice.path).to_owned());
    let leading_modes = request.leading_modes;
    let study = Gathered { batch, runs, run_of_row, leading_modes, inputs, notices, attachments }.into_study(config)?;
    Ok(Explained { study, readings, config_path: found.config_place })
}

/// The key `time` is for the tables that have its column, so a misspelt one would otherwise go unnoticed.
fn refuse_unused_time(config: &Config, batch: &Batch) -> Result<()> {
    let Some((column, _)) = config.time.as_deref().filter(|time| *time != "none").map(split_time_option) else {
        return Ok(());
    };
    let used = batch.measure(MeasureId::ELAPSED).columns.iter().map(String::as_str);
    match used.chain(["elapsed_ms"]).any(|name| is_same_name(name, column)) {
        true => Ok(()),
        false => Err(Error::new(format!("the time is to be `{column}`, but no table has such a column"))),
    }
}
