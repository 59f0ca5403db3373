//! The command line: one file a command.

mod build;
mod check;
mod compare;
mod console;
mod output;
mod progress;
mod records;
mod sync;
mod writeup;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::Result;
use crate::ingest::{self, Progress};
use crate::study::Study;

const EXAMPLES: &str = "\
Examples:
  report build results/                       write reports/index.html, report.md and summary.json
  report compare verified a2a_only results/   is one mode faster than another?
  report check results/ --writeup post.md     fail if a claim or a marked number no longer holds
  report records results/ --disagreed         list the records behind a figure

Exit status: 0 done; 1 a claim is contradicted or a number is stale; 2 bad usage or input;
3 a claim misses its expected verdict in another way.";

/// Turns raw benchmark records into figures that can be published and defended
#[derive(Parser)]
#[command(name = "report", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Build),
    Compare(compare::Compare),
    Check(check::Check),
    Sync(sync::Sync),
    Records(records::Records),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  report completions bash > ~/.local/share/bash-completion/completions/report")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Where a study is.
#[derive(Args)]
struct StudyArgs {
    /// Files or folders of records; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The configuration [default: report.toml in the study's folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl StudyArgs {
    /// Reads the study and does `work` on it, with a progress bar if that takes long.
    fn with_study<T>(&self, work: impl FnOnce(Study) -> Result<T>) -> Result<T> {
        let progress = Progress::default();
        progress::shown_while(&progress, || work(ingest::load(&self.paths, self.config.as_deref(), &progress)?))
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Build(build) => build.run(),
        Command::Compare(compare) => compare.run(),
        Command::Check(check) => check.run(),
        Command::Sync(sync) => sync.run(),
        Command::Records(records) => records.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "report", &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(|()| 0)
        }
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        console::complain("error", &error.to_string());
        2
    }))
}
