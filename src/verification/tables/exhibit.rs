//! The tables that a write-up can hold.

use super::{cost, faults, quotes};
use crate::render::{Table, View};
use crate::study::RunId;
use crate::verification::ledger::Ledger;

pub const TABLES: [&str; 3] = ["agreement", "faults", "verification"];

/// One of [`TABLES`]. Only `verification` shows more than the first of the runs.
pub fn table(view: &View, name: &str, runs: &[RunId]) -> Option<Table> {
    let (ledger, run) = (Ledger::new(view.study), *runs.first()?);
    match name {
        "agreement" => quotes::agreement(view, run),
        "faults" => faults::responses(view, &ledger.fault_responses(run), &[run]),
        _ => cost::time_cost(view, &ledger.time_costs(view.evaluator, runs), runs),
    }
}
