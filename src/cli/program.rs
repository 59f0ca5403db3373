//! The commands, and the exit status of each.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::{audit, build, check, compare, console, diff, init, records, status, sync};

const EXAMPLES: &str = "\
Examples:
  report build results/                       write reports/index.html, report.md and summary.json
  report init results/                        show how each column is read, and write that down
  report compare verified a2a_only results/   is one mode faster than another?
  report check results/ --writeup post.md     fail if a claim or a marked number no longer holds
  report run a='./old' b='./new'              measure commands in shuffled rounds, and compare them
  report diff old/ new/                       fail if a mode got slower
  report audit README.md results/             hold anyone's article against its records
  report records results/ --disagreed         list the records behind a figure

Exit status: 0 done; 1 a claim is contradicted or a number is stale; 2 bad usage or input;
3 a claim misses its expected verdict in another way, or a gate could not judge.";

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
    Init(init::InitArgs),
    Compare(compare::CompareArgs),
    Check(check::CheckArgs),
    Sync(sync::SyncArgs),
    Audit(audit::AuditArgs),
    Records(records::RecordsArgs),
    #[cfg(unix)]
    Run(Box<super::run_options::RunArgs>),
    Diff(diff::DiffArgs),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  report completions bash > ~/.local/share/bash-completion/completions/report")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Build(build) => build.run(),
        Command::Init(init) => init.run(),
        Command::Compare(compare) => compare.run(),
        Command::Check(check) => check.run(),
        Command::Sync(sync) => sync.run(),
        Command::Audit(audit) => audit.run(),
        Command::Records(records) => records.run(),
        #[cfg(unix)]
        Command::Run(run) => run.run(),
        Command::Diff(diff) => diff.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "report", &mut script);
            console::print_exactly(&String::from_utf8_lossy(&script)).map(|()| 0)
        }
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        console::complain("error", &error.to_string());
        status::BAD_INPUT
    }))
}
