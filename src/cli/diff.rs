//! `report diff`.

use std::path::PathBuf;

use super::study::StudyOptions;
use super::{console, status};
use crate::analysis::{Diff, DiffOutcome, Evaluator, Gate};
use crate::render::{Subject, View, diff};
use crate::study::share_of;
use crate::verification::all_caveats;
use crate::{Error, Result};

/// Compare the same modes before and after a change, and fail if one got worse
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report diff old.txt new.txt
  report diff base/ head/ --max-regression 5% --format markdown >> \"$GITHUB_STEP_SUMMARY\"

Exit status: 0 nothing is shown to be worse; 1 a regression or a rise in failures is shown;
2 bad usage or input; 3 a mode of OLD is missing from NEW.")]
pub struct DiffArgs {
    /// The records from before: a file, or a folder whose runs are repeats
    old: PathBuf,
    /// The records from after
    new: PathBuf,
    /// Fail only for a regression that is shown to be larger than this
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = allowance)]
    max_regression: f64,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: DiffFormat,
    /// Compare this measure; may be repeated [default: the time]
    #[arg(long, value_name = "NAME")]
    measure: Vec<String>,
    #[command(flatten)]
    options: StudyOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

/// Any other bare number could be a share or a per cent.
fn allowance(text: &str) -> Result<f64> {
    if text.trim() == "0" { Ok(0.0) } else { share_of(text) }
}

/// Without the findings on figures that a diff does not show, such as one mode against another.
fn view<'s>(evaluator: &'s Evaluator<'s>) -> View<'s> {
    let mut caveats = all_caveats(evaluator);
    let is_shown = |subject: &Subject| matches!(subject, Subject::NormalLatency | Subject::Success);
    caveats.retain(|caveat| caveat.subjects.is_empty() || caveat.subjects.iter().any(is_shown));
    View::new(evaluator, caveats)
}

impl DiffArgs {
    pub fn run(self) -> Result<u8> {
        if self.old.as_os_str() == "-" && self.new.as_os_str() == "-" {
            return Err(Error::new("only one side can be standard input"));
        }
        let sides = [&self.old, &self.new].map(std::slice::from_ref);
        let (printed, outcome) = self.options.with_sides(&sides, |study| {
            let study = study.redacted();
            let gate = Gate {
                measures: self.measure.iter().map(|name| study.measure_named(name)).collect::<Result<_>>()?,
                better: self.options.direction(),
                allowed: self.max_regression,
            };
            let evaluator = Evaluator::new(&study)?;
            let (found, view) = (Diff::of(&evaluator, &gate)?, view(&evaluator));
            let printed = match self.format {
                DiffFormat::Text => diff::text(&view, &found),
                DiffFormat::Markdown => diff::markdown(&view, &found)?,
                DiffFormat::Json => diff::json(&view, &found),
            };
            console::explain_names(&study);
            Ok((printed, found.outcome()))
        })?;
        console::print(&printed)?;
        Ok(match outcome {
            DiffOutcome::Passed => 0,
            DiffOutcome::Failed => status::REFUTED,
            DiffOutcome::Incomplete => status::UNSETTLED,
        })
    }
}
