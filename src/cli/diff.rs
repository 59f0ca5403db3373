//! `report diff`.

use std::path::PathBuf;

use super::console;
use super::gate::{GateOptions, STATUSES, allowance};
use super::study::StudyOptions;
use crate::analysis::Evaluator;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  report diff old.txt new.txt
  report diff base/ head/ --max-regression 5% --format markdown >> \"$GITHUB_STEP_SUMMARY\"";

/// Compare the same modes before and after a change, and fail if one got worse
#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{STATUSES}"))]
pub struct DiffArgs {
    /// The records from before: a file, or a folder whose runs are repeats
    old: PathBuf,
    /// The records from after
    new: PathBuf,
    /// Fail only for a regression that is shown to be larger than this
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = allowance)]
    max_regression: f64,
    #[command(flatten)]
    gate: GateOptions,
    #[command(flatten)]
    options: StudyOptions,
}

impl DiffArgs {
    pub fn run(self) -> Result<u8> {
        if self.old.as_os_str() == "-" && self.new.as_os_str() == "-" {
            return Err(Error::new("only one side can be standard input"));
        }
        let sides = [&self.old, &self.new].map(std::slice::from_ref);
        let (printed, status) = self.options.with_sides(&sides, |study| {
            let study = study.redacted();
            self.gate.answer(
                &Evaluator::new(&study)?,
                &self.gate.gate(&study, self.max_regression, self.options.direction())?,
            )
        })?;
        console::print(&printed).map(|()| status)
    }
}
