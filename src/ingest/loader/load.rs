//! The steps from paths to a study.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::join::JoinedFiles;
use super::paths::name_after_paths;
use super::read::Readers;
use super::settings::relabel_settings;
use crate::ingest::fields::is_same_name;
use crate::ingest::files::{self, Progress, read_text};
use crate::ingest::reader::{Format, Neighbours};
use crate::ingest::runs;
use crate::ingest::tabular::split_time_option;
use crate::study::{Config, Gathered, MeasureId, Study};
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

pub fn load(request: &Request, progress: &Progress) -> Result<Study> {
    let found = files::find(request.sides, request.config)?;
    progress.total.store(found.files.iter().map(|file| file.size).sum(), Ordering::Relaxed);
    let mut config = match &found.config {
        Some(path) => Config::parse(&path.display().to_string(), read_text(path)?)?,
        None => Config::default(),
    };
    (request.overrides)(&mut config);
    let mut joined = JoinedFiles::default();
    for (side, paths) in request.sides.iter().enumerate() {
        let neighbours = Neighbours::under(&found.side_folders[side]);
        let readers = Readers { config: &config, formats: request.formats, progress, neighbours };
        let mut yields = readers.read_all(&Vec::from_iter(found.files.iter().filter(|file| file.side == side)))?;
        name_after_paths(&mut yields, &found);
        joined.add_side(yields, readers.neighbours, &found.folder, paths)?;
    }
    let JoinedFiles { mut batch, files, inputs, mut notices, attachments } = joined;
    refuse_unused_time(&config, &batch.measure(MeasureId::ELAPSED).columns)?;
    relabel_settings(&mut batch, files.iter().flat_map(|file| &file.recording.unsure), &config);
    let (runs, run_of_row) = runs::plan(&files, &mut batch, &config, &found, &mut notices)?;
    notices.sort_by_cached_key(|notice| batch.texts.get(notice.path).to_owned());
    let leading_modes = request.leading_modes;
    Gathered { batch, runs, run_of_row, leading_modes, inputs, notices, attachments }.into_study(config)
}

/// A table that lacks the chosen column takes its own time, so a misspelt choice would otherwise go unnoticed.
fn refuse_unused_time(config: &Config, used: &[String]) -> Result<()> {
    let names = || used.iter().map(String::as_str).chain(["elapsed_ms"]);
    let Some(option) = &config.time else { return Ok(()) };
    let column = split_time_option(option).0;
    if names().any(|name| is_same_name(name, column)) {
        return Ok(());
    }
    Err(Error::new(format!(
        "the time is to be `{column}`, but no table has such a column. Write COLUMN or COLUMN:UNIT, where UNIT is ns, us, ms or s."
    )))
}
