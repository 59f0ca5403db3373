//! `report run`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::console;
use super::viewing::{compare_screen, view};
use super::watching::{Watcher, with_records};
use crate::collect::{Collected, Experiment, Journal, Limits, Mode, Processes, Sitting, Stop, cases_in, this_machine};
use crate::ingest::read_text;
use crate::phrase::{counted, plain};
use crate::render::{Question, USUAL_EFFECT, terminal};
use crate::{Error, Result};

/// Measure commands in shuffled rounds, keep every record, and compare them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report run fast='gzip -1 -c data' best='gzip -9 -c data'
  report run old='./old {case}' new='./new {case}' --cases queries.txt -o results/today.jsonl
  report run api='curl -s -o /dev/null -w %{json} localhost:8080' --prints-record --rounds 200

It stops at the first of --rounds, --precision and --max-time. With none of them, it stops at a precision of 2% or
after 5 minutes, but not before 30 rounds. Ctrl-C stops it too, and loses nothing.")]
pub struct RunArgs {
    /// The modes to compare, each with its name
    #[arg(required = true, value_name = "NAME=COMMAND")]
    commands: Vec<String>,
    /// The file or folder for the records; nothing is overwritten [default: run-DATE-TIME.jsonl]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// One case a line; each takes the place of {case} in every round
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Rounds to record first, and leave out of the figures
    #[arg(long, value_name = "N", default_value_t = 0)]
    warmup: u64,
    /// Stop after this many rounds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
    /// Stop once each difference is known to within this, from 30 rounds on [default: 2%, unless --rounds is given]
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
    show_output: bool,
    /// The environment to record, such as local or hosted
    #[arg(long, value_name = "NAME", alias = "environment")]
    env: Option<String>,
    /// Repeat the order of an earlier run [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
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
    pub fn run(self) -> Result<u8> {
        let experiment = self.experiment()?;
        let (path, collected) = self.collect(&experiment)?;
        let status = if let Stop::Interrupted(signal) = collected.stop { 128 + signal as u8 } else { 0 };
        if collected.records == 0 {
            let message = "it stopped before any command was done, so there are no records";
            if status == 0 {
                return Err(Error::new(message));
            }
            return console::print(&format!("{message}\n")).map(|()| status);
        }
        let ending = plain(&ending(&experiment.limits, &collected, &path));
        // Said first, so that the file is named even if reading it back fails.
        console::print(&format!("{ending}\n\n"))?;
        if collected.records > collected.warmup_records {
            console::print(&screen(&experiment.modes, &path)?)?;
        }
        Ok(status)
    }

    fn experiment(&self) -> Result<Experiment> {
        let read = |path: &PathBuf| cases_in(&read_text(path)?).map_err(|error| error.in_file(path.display()));
        let cases = self.cases.as_ref().map(read).transpose()?.unwrap_or_default();
        let modes = Mode::parse_all(&self.commands, self.shell, &cases)?;
        if self.output.as_deref() == Some(Path::new("-")) {
            return Err(Error::new("the records are read back while they are collected, so -o needs a file"));
        }
        let ending = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        if ["csv", "tsv", "parquet", "gz", "zst"].iter().any(|other| ending.eq_ignore_ascii_case(other)) {
            return Err(Error::new("the records are written as plain JSON Lines, so let the name end in .jsonl"));
        }
        for Mode { name, command } in &modes {
            if let Some(operator) = command.idle_operator() {
                let warning = format!("without --shell, `{operator}` is only an argument to the command of `{name}`");
                console::complain("warning", &warning);
            }
            if !cases.is_empty() && !command.takes_case {
                let warning = format!("the command of `{name}` has no {{case}}; it can only read $REPORT_CASE");
                console::complain("warning", &warning);
            }
        }
        let limits = Limits { rounds: self.rounds, precision: self.precision, max_time: self.max_time };
        Ok(Experiment {
            modes,
            cases,
            warmup: self.warmup,
            timeout: self.timeout,
            prints_record: self.prints_record,
            limits,
        })
    }

    fn collect(&self, experiment: &Experiment) -> Result<(PathBuf, Collected)> {
        let sitting = Sitting {
            environment: self.env.as_deref().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned),
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u32),
            machine: this_machine(),
            began: SystemTime::now().into(),
        };
        let mut processes = Processes::new(self.prints_record, self.show_output).map_err(Error::new)?;
        experiment.check(&processes)?;
        let mut journal = Journal::create(self.output.as_deref(), sitting)?;
        let mut watcher = Watcher::new(!self.show_output);
        match experiment.collect(&mut processes, &mut journal, &mut watcher) {
            Ok(collected) => Ok((journal.path, collected)),
            Err(mut error) if journal.path.exists() => {
                error.message += &format!("\nThe records so far are in {}.", journal.path.display());
                Err(error)
            }
            Err(error) => Err(error),
        }
    }
}

fn ending(limits: &Limits, collected: &Collected, path: &Path) -> String {
    let rounds = counted(collected.rounds, "round");
    let precision = limits.wanted_precision().map(|share| format!("{}%", (share * 1e8).round() / 1e6));
    let why = match (collected.stop, precision) {
        (Stop::Precision, Some(precision)) => format!("Known to within {precision} after {rounds}."),
        (Stop::Rounds | Stop::Precision, _) => format!("Ran {rounds}."),
        (Stop::Time, Some(precision)) => format!("Time ran out after {rounds}, before a precision of {precision}."),
        (Stop::Time, None) => format!("Time ran out after {rounds}."),
        (Stop::Stalled, _) => format!("Stopped after {rounds}, as more no longer narrow the interval."),
        (Stop::Failures, _) => {
            format!("Gave up after {rounds}: every command mostly fails, and --show-output may tell why.")
        }
        (Stop::Interrupted(_), _) => format!("Interrupted after {rounds}."),
    };
    format!("{why} Wrote {} to {}", counted(collected.records, "record"), path.display())
}

/// `compare`'s screen for two modes, and else the ranking.
fn screen(modes: &[Mode], path: &Path) -> Result<String> {
    with_records(path, |evaluator| {
        let (study, view) = (evaluator.study, view(evaluator));
        let recorded = Vec::from_iter(modes.iter().map(|mode| study.mode_named(&mode.name).ok()));
        let [Some(a), Some(b)] = recorded[..] else { return terminal::ranking(&view) };
        let runs = Vec::from_iter(0..study.runs.len());
        let question = Question { a, b, measure: study.main_measure(), statistic: None, runs, effect: USUAL_EFFECT };
        compare_screen(&view, &question)
    })
}
