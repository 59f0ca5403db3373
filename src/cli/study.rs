//! The arguments of every command that reads records.

use std::path::PathBuf;

use clap::Args;

use super::progress;
use crate::analysis::Evaluator;
use crate::ingest::{self, Progress, Request};
use crate::study::{Config, Study};
use crate::verification::LEADING_MODES;
use crate::{Result, export};

/// Where a study is, and how to read it.
#[derive(Args)]
pub struct StudyArgs {
    /// Files or folders of records; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: StudyOptions,
}

#[derive(Args, Default)]
pub struct StudyOptions {
    /// The configuration [default: report.toml in the study's folder]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub config: Option<PathBuf>,
    /// Give a table and a verdict for each value of this label
    #[arg(long, value_name = "LABEL", value_delimiter = ',', help_heading = HEADING)]
    pub by: Vec<String>,
    /// Treat this label's mix as part of what is measured, as a cache's hits are
    #[arg(long, value_name = "LABEL", value_delimiter = ',', help_heading = HEADING)]
    pub pool: Vec<String>,
    /// Keep only the records with LABEL=VALUE, or with LABEL!=VALUE
    #[arg(long = "where", value_name = "LABEL=VALUE", help_heading = HEADING)]
    pub filters: Vec<String>,
    /// Take the mode from this label
    #[arg(long, value_name = "LABEL", help_heading = HEADING)]
    pub mode_from: Option<String>,
    /// Take a table's time from this column; UNIT is ns, us, ms or s
    #[arg(long, value_name = "COLUMN[:UNIT]", help_heading = HEADING)]
    pub time: Option<String>,
    /// Take the records from under this key of a JSON document
    #[arg(long, value_name = "KEY", help_heading = HEADING)]
    pub records: Option<String>,
}

const HEADING: &str = "Reading the records";

impl StudyArgs {
    /// Reads the study and does `work` on it, with a progress bar if that takes long.
    pub fn with_study<T>(&self, work: impl FnOnce(Study) -> Result<T>) -> Result<T> {
        self.options.with_sides(&[&self.paths], work)
    }

    /// As [`Self::with_study`], for work whose output may be published.
    pub fn with_evaluator<T>(&self, work: impl FnOnce(&Evaluator) -> Result<T>) -> Result<T> {
        self.with_study(|study| work(&Evaluator::new(&study.redacted())?))
    }
}

impl StudyOptions {
    /// As [`StudyArgs::with_study`], for sets of paths whose runs are kept apart.
    pub fn with_sides<T>(&self, sides: &[&[PathBuf]], work: impl FnOnce(Study) -> Result<T>) -> Result<T> {
        let progress = Progress::default();
        progress::shown_while(&progress, || work(self.load(sides, &progress)?))
    }

    pub fn load(&self, sides: &[&[PathBuf]], progress: &Progress) -> Result<Study> {
        let (config, formats) = (self.config.as_deref(), &export::formats());
        let overrides = &|config: &mut Config| self.apply(config);
        ingest::load(&Request { sides, config, overrides, formats, leading_modes: LEADING_MODES }, progress)
    }

    /// The options that bear on the figures, as they were given.
    pub fn typed(&self) -> Vec<(&'static str, String)> {
        let options = [
            ("--by", &self.by[..]),
            ("--pool", &self.pool),
            ("--where", &self.filters),
            ("--mode-from", self.mode_from.as_slice()),
            ("--time", self.time.as_slice()),
            ("--records", self.records.as_slice()),
        ];
        options.into_iter().flat_map(|(option, values)| values.iter().map(move |it| (option, it.clone()))).collect()
    }

    /// An option takes the place of its key in `report.toml`. Conditions add to the file's.
    fn apply(&self, config: &mut Config) {
        config.by.retain(|label| self.by.is_empty() && !self.pool.contains(label));
        config.by.extend_from_slice(&self.by);
        config.pool.retain(|label| self.pool.is_empty() && !self.by.contains(label));
        config.pool.extend_from_slice(&self.pool);
        config.filters.extend_from_slice(&self.filters);
        config.mode_from = self.mode_from.clone().or(config.mode_from.take());
        config.time = self.time.clone().or(config.time.take());
        config.records = self.records.clone().or(config.records.take());
    }
}
