//! The arguments of every command that reads records.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, FromArgMatches};

use super::progress;
use crate::analysis::Evaluator;
use crate::error::Advice;
use crate::ingest::{self, Explained, Progress, Request};
use crate::study::{Config, Direction, Study, TimeUnit, replaces};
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

#[derive(Args, Clone, Default)]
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
    /// Keep only the records that meet this, such as region=eu, region!=test or size<=100
    #[arg(long = "where", value_name = "CONDITION", help_heading = HEADING)]
    pub filters: Vec<String>,
    /// Take the mode from this label
    #[arg(long, value_name = "LABEL", help_heading = HEADING)]
    pub mode_from: Option<String>,
    /// Take the case from this label
    #[arg(long, value_name = "LABEL", help_heading = HEADING)]
    pub case_from: Option<String>,
    /// Which values are better, lower or higher, for a measure that does not say
    #[arg(long, value_name = "[MEASURE=]WAY", value_parser = direction, help_heading = HEADING)]
    pub better: Vec<String>,
    /// Take labels from the end of each file's path, as in '{mode}_c{concurrency}_r{run}'
    #[arg(long = "path", value_name = "PATTERN", help_heading = HEADING)]
    pub path_pattern: Option<String>,
    /// Take a table's time from this column, from END-START or from A+B; `none` if it has no time
    #[arg(long, value_name = "COLUMN[:UNIT]", help_heading = TABLES)]
    pub time: Option<String>,
    /// The unit of times that name none: ns, us, ms or s
    #[arg(long, help_heading = TABLES)]
    pub unit: Option<TimeUnit>,
    /// Take the records from under this key of a JSON document
    #[arg(long, value_name = "KEY", help_heading = TABLES)]
    pub records: Option<String>,
    /// Names for the columns of a file without a header, or of rows that are arrays
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = TABLES)]
    pub columns: Vec<String>,
    /// Let a row of a CSV file lack its last cells, or have spare ones
    #[arg(long, help_heading = TABLES)]
    pub ragged: bool,
    /// Read the lines of a log that match, as in '{mode} took {elapsed_ms} ms'; earlier ones match its headings
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true, help_heading = TABLES)]
    pub lines: Vec<String>,
    /// Make rows of the columns that match, as in 'Run{repeat}_Time' or 'Wait_{mode}'
    #[arg(long, value_name = "PATTERN", help_heading = TABLES)]
    pub stack: Option<String>,
    /// The records that meet this failed, whatever was inferred; `none` if none did
    #[arg(long, value_name = "CONDITION", help_heading = TABLES)]
    pub failed: Vec<String>,
    #[arg(skip)]
    pub broken: BTreeMap<String, String>,
}

fn direction(text: &str) -> Result<String> {
    match text.rsplit('=').next() {
        Some("lower" | "higher") => Ok(text.to_owned()),
        _ => Err(crate::Error::new("write lower or higher, or MEASURE=lower or MEASURE=higher")),
    }
}

const TABLES: &str = "Reading tables";
const HEADING: &str = "Reading the records";

impl StudyArgs {
    /// Reads the study and does `work` on it, with a progress bar if that takes long.
    pub fn with_study<T>(&self, work: impl FnOnce(Study) -> Result<T>) -> Result<T> {
        self.options.with_sides(&[&self.paths], work)
    }

    /// As [`Self::with_study`], for work whose output may be published.
    pub fn with_evaluator<T>(&self, work: impl FnOnce(&Evaluator) -> Result<T>) -> Result<T> {
        self.options.with_evaluator(&self.paths, work)
    }
}

impl StudyOptions {
    pub fn with_evaluator<T>(&self, paths: &[PathBuf], work: impl FnOnce(&Evaluator) -> Result<T>) -> Result<T> {
        self.with_sides(&[paths], |study| work(&Evaluator::new(&study.redacted())?))
    }

    /// As [`StudyArgs::with_study`], for sets of paths whose runs are kept apart.
    pub fn with_sides<T>(&self, sides: &[&[PathBuf]], work: impl FnOnce(Study) -> Result<T>) -> Result<T> {
        let progress = Progress::default();
        progress::shown_while(&progress, || work(self.load(sides, &progress)?))
    }

    pub fn load(&self, sides: &[&[PathBuf]], progress: &Progress) -> Result<Study> {
        self.with_request(sides, |request| ingest::load(request, progress))
    }

    pub fn explain(&self, paths: &[PathBuf], progress: &Progress) -> Result<Explained> {
        self.with_request(&[paths], |request| ingest::explain(request, progress))
    }

    /// As a later command would read them, with this text as their `report.toml` and no options.
    pub fn load_under(text: &str, paths: &[PathBuf]) -> Result<Study> {
        let config = RefCell::new(Config::parse("report.toml", text.to_owned())?);
        let (overrides, formats) = (&|own: &mut Config| *own = config.take(), &export::formats());
        let request = Request { sides: &[paths], config: None, overrides, formats, leading_modes: LEADING_MODES };
        ingest::load(&request, &Progress::default())
    }

    fn with_request<T>(&self, sides: &[&[PathBuf]], read: impl FnOnce(&Request) -> T) -> T {
        let (config, formats) = (self.config.as_deref(), &export::formats());
        let overrides = &|config: &mut Config| self.apply(config);
        read(&Request { sides, config, overrides, formats, leading_modes: LEADING_MODES })
    }

    /// What `--better` says without naming a measure.
    pub fn direction(&self) -> Option<Direction> {
        self.better.iter().rev().find_map(|better| better.parse().ok())
    }

    /// The conditions of `--failed`. Without one, that is a flag of `report records`.
    fn failures(&self) -> Vec<String> {
        self.failed.iter().filter(|condition| !condition.is_empty()).cloned().collect()
    }

    /// The options that bear on the figures, as they were given.
    pub fn typed(&self) -> Vec<(&'static str, String)> {
        let (unit, columns) =
            (self.unit.map(|unit| unit.to_string()), self.columns.first().map(|_| self.columns.join(",")));
        let options = [
            ("--by", &self.by[..]),
            ("--pool", &self.pool),
            ("--where", &self.filters),
            ("--mode-from", self.mode_from.as_slice()),
            ("--time", self.time.as_slice()),
            ("--records", self.records.as_slice()),
            ("--case-from", self.case_from.as_slice()),
            ("--better", &self.better),
            ("--path", self.path_pattern.as_slice()),
            ("--unit", unit.as_slice()),
            ("--columns", columns.as_slice()),
            ("--ragged", &Vec::from_iter(self.ragged.then(String::new))),
            ("--lines", &self.lines),
            ("--stack", self.stack.as_slice()),
            ("--failed", &self.failures()),
        ];
        options.into_iter().flat_map(|(option, values)| values.iter().map(move |it| (option, it.clone()))).collect()
    }

    /// The same with the advised options too. `None` if they do not parse.
    pub fn following(&self, advice: &Advice) -> Option<Self> {
        let kept = self.typed().into_iter().filter(|(option, _)| !replaces(advice, option));
        let word = |(option, value): (&str, String)| {
            if value.is_empty() { option.to_owned() } else { format!("{option}={value}") }
        };
        let parser = Self::augment_args(clap::Command::new("report").no_binary_name(true));
        let matches = parser.try_get_matches_from(kept.chain(advice.iter().cloned()).map(word)).ok()?;
        Some(Self {
            config: self.config.clone(),
            broken: self.broken.clone(),
            ..Self::from_arg_matches(&matches).ok()?
        })
    }

    /// An option takes the place of its key in `report.toml`. Conditions add to the file's.
    fn apply(&self, config: &mut Config) {
        config.by.retain(|label| self.by.is_empty() && !self.pool.contains(label));
        config.by.extend_from_slice(&self.by);
        config.pool.retain(|label| self.pool.is_empty() && !self.by.contains(label));
        config.pool.extend_from_slice(&self.pool);
        config.filters.extend_from_slice(&self.filters);
        config.better.extend_from_slice(&self.better);
        config.unit = self.unit.or(config.unit);
        config.ragged |= self.ragged;
        config.broken.clone_from(&self.broken);
        for (key, option) in [
            (&mut config.mode_from, &self.mode_from),
            (&mut config.case_from, &self.case_from),
            (&mut config.path, &self.path_pattern),
            (&mut config.time, &self.time),
            (&mut config.records, &self.records),
            (&mut config.stack, &self.stack),
        ] {
            *key = option.clone().or(key.take());
        }
        for (key, option) in [
            (&mut config.columns, self.columns.clone()),
            (&mut config.lines, self.lines.clone()),
            (&mut config.failed, self.failures()),
        ] {
            if !option.is_empty() {
                *key = option;
            }
        }
        config.typed.words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        config.typed.options = self.typed().into_iter().map(|(option, _)| option).collect();
    }
}
