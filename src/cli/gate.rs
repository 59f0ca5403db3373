//! What `report diff` and `report run --max-regression` share: their options, their output and their exit status.

use super::{console, status, viewing};
use crate::Result;
use crate::analysis::{Diff, DiffOutcome, Evaluator, Gate};
use crate::render::diff;
use crate::study::{Direction, Study, share_of};

pub const STATUSES: &str = "\
A gate exits with 0 if nothing is shown to be worse; 1 if a regression or a rise in failures is shown;
2 for bad usage or input; 3 if it could not judge, as when work is missing or failed.";

#[derive(clap::Args)]
pub struct GateOptions {
    /// What the gate prints [default: text]
    #[arg(long, value_enum)]
    format: Option<GateFormat>,
    /// Judge this measure; may be repeated [default: the time and the scores]
    #[arg(long, value_name = "NAME")]
    measure: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum GateFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

/// Any other bare number could be a share or a per cent.
pub fn allowance(text: &str) -> Result<f64> {
    if text.trim() == "0" { Ok(0.0) } else { share_of(text) }
}

impl GateOptions {
    pub fn are_given(&self) -> bool {
        self.format.is_some() || !self.measure.is_empty()
    }

    pub fn gate(&self, study: &Study, allowed: f64, better: Option<Direction>) -> Result<Gate> {
        Ok(Gate {
            measures: self.measure.iter().map(|name| study.measure_named(name)).collect::<Result<_>>()?,
            better,
            allowed,
            ..Gate::default()
        })
    }

    /// What to print, and the exit status.
    pub fn answer(&self, evaluator: &Evaluator, gate: &Gate) -> Result<(String, u8)> {
        let (found, view) = (Diff::of(evaluator, gate)?, viewing::view(evaluator));
        let printed = match self.format.unwrap_or(GateFormat::Text) {
            GateFormat::Text => diff::text(&view, &found),
            GateFormat::Markdown => diff::markdown(&view, &found)?,
            GateFormat::Json => diff::json(&view, &found),
        };
        console::explain_names(evaluator.study);
        let status = match found.outcome() {
            DiffOutcome::Passed => 0,
            DiffOutcome::Failed => status::REFUTED,
            DiffOutcome::Incomplete => status::UNSETTLED,
        };
        Ok((printed, status))
    }
}
