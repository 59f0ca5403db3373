//! `report records`.

use std::io::{BufWriter, IsTerminal, Write};

use super::console;
use super::study::StudyArgs;
use crate::analysis::Filter;
use crate::export::{self, ExportFormat};
use crate::render::{input_caveats, terminal};
use crate::study::Class;
use crate::{Error, Result};

/// Here `--failed` is a filter too, so its condition is optional.
fn as_flag(failed: clap::Arg) -> clap::Arg {
    let help = "Records that failed in whole or in part, or that did not do what their case expects. With =CONDITION \
                it says instead which records failed, as on other commands";
    failed.num_args(0..=1).require_equals(true).default_missing_value("").help(help).help_heading(None)
}

/// List or export the records behind a figure, as they were recorded
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report records results/ --failed
  report records results/ --mode cached --where region=eu --slowest 5
  report records llm.csv --slowest 5 --measure ttft_ms
  report records results/ --format parquet > records.parquet

Filters of different kinds must all match. Nothing is redacted here.")]
#[command(mut_arg("failed", as_flag))]
pub struct RecordsArgs {
    #[command(flatten)]
    study: StudyArgs,
    /// Only this run; may be repeated, as may the next four
    #[arg(long, value_name = "NAME")]
    run: Vec<String>,
    /// Only the runs of this environment, such as hosted, local or unlabelled
    #[arg(long, visible_alias = "environment", value_name = "ENVIRONMENT")]
    env: Vec<String>,
    /// Only this mode
    #[arg(long, value_name = "NAME")]
    mode: Vec<String>,
    /// Only normal, fault_injection or invalid_input records
    #[arg(long)]
    class: Vec<Class>,
    /// Only this case
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
    /// Records with an answer on which two sources disagree
    #[arg(long)]
    disagreed: bool,
    /// Records with an answer that should have been compared, and was not
    #[arg(long)]
    unverified: bool,
    /// Only the N slowest, slowest first; with --measure, the N worst in that
    #[arg(long, visible_alias = "worst", value_name = "N")]
    slowest: Option<usize>,
    /// The measure that --slowest goes by, and that the table shows first [default: the time]
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
    /// A table to read, or an export that `report build` reads back
    #[arg(long, value_enum, default_value_t = RecordsFormat::Table)]
    format: RecordsFormat,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum RecordsFormat {
    Table,
    Jsonl,
    Csv,
    Parquet,
}

impl RecordsArgs {
    pub fn run(self) -> Result<u8> {
        if self.format == RecordsFormat::Parquet && std::io::stdout().is_terminal() {
            return Err(Error::new("Parquet is binary: send it to a file, as in `> records.parquet`"));
        }
        let study = self.study.with_study(Ok)?;
        let measure = self.measure.as_ref().map_or(Ok(study.main_measure()), |name| study.measure_named(name))?;
        let filter = Filter {
            runs: self.run,
            environments: self.env,
            modes: self.mode,
            classes: self.class,
            cases: self.case,
            disagreed: self.disagreed,
            unverified: self.unverified,
            failed: self.study.options.failed.iter().any(String::is_empty),
            worst: self.slowest.map(|most| (most, measure)),
        };
        let mut selected = filter.select(&study)?;
        input_caveats(&study).iter().for_each(|caveat| console::complain("note", &caveat.message));
        if !study.filters.is_empty() {
            console::complain("note", &format!("only the records where {}", study.config.filters.join(" and ")));
        }
        if selected.is_empty() {
            console::complain("note", "no record matches");
        }
        let format = match self.format {
            RecordsFormat::Table => return terminal::records(&study, &selected, measure, console::print).map(|()| 0),
            RecordsFormat::Jsonl => ExportFormat::JsonLines,
            RecordsFormat::Csv => ExportFormat::Csv,
            RecordsFormat::Parquet => ExportFormat::Parquet,
        };
        if self.slowest.is_none() {
            // Listed run by run, modes that were measured one after the other would seem to have taken turns.
            selected.sort_by_key(|(_, row)| *row);
        }
        let mut out = BufWriter::new(console::Quiet(std::io::stdout().lock()));
        export::write(&study, &selected, format, &mut out)?;
        out.flush().map(|()| 0).map_err(|cause| Error::new(cause).in_file("standard output"))
    }
}
