//! `report records`.

use std::io::{BufWriter, IsTerminal, Write};

use super::{StudyArgs, console};
use crate::analysis::{Filter, Listed, skipped_inputs};
use crate::render::{export, terminal};
use crate::study::{Class, Environment};
use crate::{Error, Result};

/// List or export the records behind a figure, as they were recorded
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report records results/ --disagreed
  report records results/ --mode verified --class normal --slowest 5
  report records results/ --format parquet > records.parquet

Filters of different kinds must all match. Nothing is redacted here.")]
pub struct Records {
    #[command(flatten)]
    study: StudyArgs,
    /// Only this run; may be repeated, as may the next four
    #[arg(long, value_name = "NAME")]
    run: Vec<String>,
    /// Only hosted, local or unlabelled runs
    #[arg(long, visible_alias = "environment", value_name = "ENVIRONMENT")]
    env: Vec<Environment>,
    /// Only this mode
    #[arg(long, value_name = "NAME")]
    mode: Vec<String>,
    /// Only normal, fault_injection or invalid_input records
    #[arg(long)]
    class: Vec<Class>,
    /// Only this case
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
    /// Records with a quote on which the two sources disagree
    #[arg(long)]
    disagreed: bool,
    /// Records with a quote that was never compared
    #[arg(long)]
    unverified: bool,
    /// Records in which a leg failed, or that did not do what their case expects
    #[arg(long)]
    failed: bool,
    /// Only the N slowest, slowest first
    #[arg(long, value_name = "N")]
    slowest: Option<usize>,
    /// A table to read, or an export that `report build` reads back
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Jsonl,
    Csv,
    Parquet,
}

impl Records {
    pub fn run(self) -> Result<u8> {
        if self.format == Format::Parquet && std::io::stdout().is_terminal() {
            return Err(Error::new("Parquet is binary: send it to a file, as in `> records.parquet`"));
        }
        let Self {
            run: runs,
            env: environments,
            mode: modes,
            class: classes,
            case: cases,
            disagreed,
            unverified,
            failed,
            slowest,
            ..
        } = self;
        let filter = Filter { runs, environments, modes, classes, cases, disagreed, unverified, failed, slowest };
        let study = self.study.with_study(Ok)?;
        let selected = filter.select(&study)?;
        for finding in skipped_inputs(&study) {
            console::complain("note", &finding.message);
        }
        if selected.is_empty() {
            console::complain("note", "no record matches");
        }
        let format = match self.format {
            Format::Jsonl => export::Format::JsonLines,
            Format::Csv => export::Format::Csv,
            Format::Parquet => export::Format::Parquet,
            Format::Table => {
                let listed: Vec<Listed> = selected.iter().map(|(run, row)| Listed::of(&study, run, *row)).collect();
                return console::print(&terminal::records(&listed, selected.iter().any(|(run, _)| run.simulated)))
                    .map(|()| 0);
            }
        };
        let mut out = BufWriter::new(console::Quiet(std::io::stdout().lock()));
        export::write(&study, &selected, format, &mut out)?;
        out.flush().map(|()| 0).map_err(|cause| Error::new(cause).in_file("standard output"))
    }
}
