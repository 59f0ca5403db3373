//! The sentences of a report, shared by its pages and the terminal.

pub mod answers;
pub mod findings;
pub mod question;

use crate::analysis::{RunSummary, Summary};
use crate::phrase::{count, counted, list};

/// "the local run warm", or "3 local runs".
fn runs_named(runs: &[&RunSummary]) -> String {
    let simulated = if runs.iter().any(|run| run.simulated) { "simulated " } else { "" };
    match runs {
        [run] => format!("the {simulated}{} run {}", run.environment, run.name),
        _ => format!("{} {simulated}{} runs", count(runs.len()), runs[0].environment),
    }
}

/// How many records there are, and in which runs.
pub fn scope(summary: &Summary) -> String {
    let runs = summary
        .environments()
        .map(|environment| counted(summary.runs_in(environment).count(), &format!("{environment} run")));
    format!("{} in {}.", counted(summary.listing.total, "record"), list(runs, 3))
}

/// Empty where no data is simulated.
pub fn simulated(summary: &Summary) -> String {
    let runs: Vec<&String> = summary.runs.iter().filter(|run| run.simulated).map(|run| &run.name).collect();
    match runs.len() {
        0 => String::new(),
        all if all == summary.runs.len() => {
            "Simulated data: no figure here is a measurement of a real system.".to_owned()
        }
        _ => format!("Simulated data: the figures of {} are no measurements of a real system.", list(runs, 6)),
    }
}
