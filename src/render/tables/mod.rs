//! The tables of a report. Each is `None` where the records have nothing for it.

pub mod comparisons;
pub mod latency;
pub mod outcomes;
pub mod records;
pub mod usage;
pub mod verification;

use crate::analysis::RunSummary;

/// A caption says "simulated" itself, because tables are copied out of their page.
fn caption<'r>(what: impl std::fmt::Display, runs: impl IntoIterator<Item = &'r RunSummary>) -> String {
    let label = if runs.into_iter().any(|run| run.simulated) { " (simulated data)" } else { "" };
    format!("{what}{label}")
}
