//! The sentences of a report, shared by its pages and the terminal.

pub mod answers;
pub mod findings;
pub mod scrutiny;
pub mod verdict;

use crate::analysis::{Comparison, Question, RunSummary, Summary};
use crate::phrase::{count, counted, list, list_if_any};

/// Beyond this many runs or modes a sentence counts the rest, and a table has them.
const MOST_NAMED: usize = 4;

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

/// What `say` has for each run, with the run named where there are several. `None` if it has nothing.
fn per_run(question: &Question, say: impl Fn(&RunSummary, &Comparison) -> Option<String>) -> Option<String> {
    let placed = |(run, comparison): &(&RunSummary, &Comparison)| {
        say(run, comparison).map(|said| if question.runs.len() > 1 { format!("{said} in {}", run.name) } else { said })
    };
    list_if_any(question.runs.iter().filter_map(placed), MOST_NAMED)
}
