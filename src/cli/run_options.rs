//! The arguments of `report run`, and the experiment that they ask for.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::gate::{GateOptions, STATUSES, allowance};
use crate::collect::{Case, Experiment, Hooks, Limits, NamedCommand, Output, Param, Repository, Work};
use crate::ingest::read_text;
use crate::study::Direction;
use crate::{Error, Result};

const USUAL_PRECISION: f64 = 0.02;
/// A range has many intervals that must hold together, and is searched for steps that are plain to see.
const PRECISION_OF_RANGE: f64 = 0.05;

const EXAMPLES: &str = "\
Examples:
  report run fast='gzip -1 -c data' best='gzip -9 -c data' --measure-output
  report run old='./old {case}' new='./new {case}' --cases queries.txt --same-output -o results/today.jsonl
  report run xz='xz -T{threads} -c data' zstd='zstd -T{threads} -c data' --param threads=1,2,4
  report run api='curl -s -o /dev/null -w %{json} localhost:8080' --prints-record --rounds 200
  report run --rev main --rev HEAD --setup 'cargo build --release' parse='target/release/x parse' --max-regression 5%

It stops at the first of --rounds, --precision and --max-time. With none of them, it stops at a precision of 2% or
after 5 minutes, but not before 30 rounds. A gate stops once its outcome is shown. Ctrl-C stops it too, and loses nothing.";

/// Measure commands in shuffled rounds, keep every record, and compare them
#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{STATUSES}"))]
pub struct RunArgs {
    /// The modes to compare, each with its name; with --rev, the cases
    #[arg(required = true, value_name = "NAME=COMMAND")]
    commands: Vec<String>,
    /// The file or folder for the records; nothing is overwritten [default: run-DATE-TIME.jsonl]
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// One case a line, for {case}; or a .csv or .jsonl file, each of whose fields fills its {field}
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Measure each of these values in place of {NAME}, and record it as a label; may be repeated
    #[arg(long, value_name = "NAME=A,B,C")]
    param: Vec<Param>,
    /// Run this many commands of a mode at once, and record it as a label; a list measures each
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: Vec<u16>,
    /// Run this with sh once for each mode, before anything is timed
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// Run this with sh before each command, untimed
    #[arg(long, value_name = "COMMAND")]
    prepare: Option<String>,
    /// Run this with sh at the end, after Ctrl-C too
    #[arg(long, value_name = "COMMAND")]
    cleanup: Option<String>,
    /// Record the size of each command's standard output
    #[arg(long)]
    measure_output: bool,
    /// Fail a record whose standard output differs from the first mode's for that case
    #[arg(long, conflicts_with = "prints_record")]
    same_output: bool,
    /// Measure this git revision in a checkout of its own, as a mode; may be repeated, or be one range A..B
    #[arg(long, value_name = "REVISION")]
    pub(super) rev: Vec<String>,
    /// Rounds to record first, and leave out of the figures
    #[arg(long, value_name = "N", default_value_t = 0)]
    warmup: u64,
    /// Stop after this many rounds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
    /// Stop once each difference is known to within this, from 30 rounds on [default: 2%, or 5% for a range]
    #[arg(long, value_name = "PERCENT", value_parser = super::compare::positive_share)]
    precision: Option<f64>,
    /// Stop after this long, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = time_span)]
    max_time: Option<Duration>,
    /// End a command, with its children, after this long, and record a failure
    #[arg(long, value_name = "TIME", value_parser = time_span)]
    timeout: Option<Duration>,
    /// Run each command with sh, for pipes and variables
    #[arg(long)]
    shell: bool,
    /// Each command prints a JSON object with its own time, status and measures
    #[arg(long)]
    prints_record: bool,
    /// Show what the commands print, to see why one fails
    #[arg(long)]
    pub(super) show_output: bool,
    /// The environment to record, such as local or hosted
    #[arg(long, value_name = "NAME", alias = "environment")]
    pub(super) env: Option<String>,
    /// Repeat the order of an earlier run [default: a random one]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u32>,
    /// Be a gate: fail if a later mode is shown to be worse than the first by more than this
    #[arg(long, value_name = "PERCENT", value_parser = allowance)]
    pub(super) max_regression: Option<f64>,
    #[command(flatten)]
    pub(super) gate: GateOptions,
    /// Which values are better, lower or higher, for a measure that does not say
    #[arg(long, value_name = "WAY", requires = "measure")]
    pub(super) better: Option<Direction>,
}

/// A bare number is seconds, as it is for `sleep` and `timeout`.
fn time_span(text: &str) -> Result<Duration> {
    let (number, unit) = text.trim().split_at(text.trim().trim_end_matches(char::is_alphabetic).len());
    let units = [("ms", 1e-3), ("", 1.0), ("s", 1.0), ("sec", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let seconds = units.iter().find(|(name, _)| *name == unit).zip(number.trim().parse::<f64>().ok());
    let span = seconds.and_then(|((_, each), number)| Duration::try_from_secs_f64(number * each).ok());
    span.filter(|span| !span.is_zero()).ok_or_else(|| Error::new("write a positive time, such as 500ms, 30s or 10m"))
}

impl RunArgs {
    pub(super) fn experiment(&self, repository: Option<&Repository>) -> Result<Experiment> {
        let read = |path: &PathBuf| Case::all_in(path, &read_text(path)?).map_err(|it| it.in_file(path.display()));
        let cases = self.cases.as_ref().map(read).transpose()?.unwrap_or_default();
        let work = Work::new(cases, self.param.clone(), &self.concurrency)?;
        let (revisions, is_range) = repository.map(|it| it.revisions(&self.rev)).transpose()?.unwrap_or_default();
        let usual = match self.max_regression {
            // Records can show that a change is within a limit, but never that there is none.
            Some(allowed) => (allowed == 0.0).then_some(USUAL_PRECISION),
            None => Some(if is_range { PRECISION_OF_RANGE } else { USUAL_PRECISION }),
        };
        let experiment = Experiment {
            commands: NamedCommand::parse_all(&self.commands, self.shell, &work)?,
            hooks: Hooks::parse([&self.setup, &self.prepare, &self.cleanup].map(Option::as_deref), &work)?,
            revisions,
            is_range,
            work,
            warmup: self.warmup,
            timeout: self.timeout,
            prints_record: self.prints_record,
            limits: Limits { rounds: self.rounds, precision: self.precision, max_time: self.max_time }
                .or_precision(usual),
        };
        self.refusal(&experiment).map_or(Ok(experiment), |message| Err(Error::new(message)))
    }

    fn refusal(&self, experiment: &Experiment) -> Option<&'static str> {
        let ending = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        Some(match self.max_regression {
            _ if self.output.as_deref() == Some(Path::new("-")) => {
                "the records are read back while they are collected, so -o needs a file"
            }
            _ if ["csv", "tsv", "parquet", "gz", "zst"].iter().any(|other| ending.eq_ignore_ascii_case(other)) => {
                "the records are written as plain JSON Lines, so let the name end in .jsonl"
            }
            None if self.gate.are_given() => "--format and --measure are for a gate; add --max-regression",
            Some(_) if experiment.modes().len() < 2 => {
                "--max-regression sets each later mode against the first, so give two commands or two of --rev"
            }
            _ => return None,
        })
    }

    pub(super) fn wanted_output(&self) -> Output {
        Output {
            text: self.prints_record,
            size: self.measure_output,
            digest: self.same_output,
            is_shown: self.show_output,
        }
    }
}
