//! The commands, run as a user runs them.

mod audit;
mod audit_context;
mod audit_figures;
mod audit_prose;
mod cells;
mod claim_forms;
mod claims;
mod compare;
mod escaping;
mod evals;
mod example;
mod findings;
mod free_text;
mod habits;
mod labels;
#[cfg(unix)]
mod manual;
mod opening;
mod output;
mod pages;
mod records;
mod redaction;
mod shop;
mod slips;
mod stored;
mod suites;
mod summary;
#[path = "../support/mod.rs"]
mod support;
mod throughput;
mod units;
mod verdicts;
mod writeups;

use support::{Folder, records};

/// Times of `start`, `start + step` and so on.
fn ramp(start: f64, step: f64, count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |place| start + step * place as f64)
}

/// `in/run.jsonl`, with 21 cases. `fast` takes 100.5 to 120.5 ms, and `slow` 1,000.5 to 1,200.5.
/// `twin` has the times of `slow` in reverse, so their medians are both 1,100.5.
fn three_modes() -> Folder {
    let folder = Folder::new();
    let modes = [("fast", 100.5, 1.0), ("slow", 1000.5, 10.0), ("twin", 1200.5, -10.0)];
    folder.write_lines(
        "in/run.jsonl",
        modes.into_iter().flat_map(|(mode, start, step)| records(mode, ramp(start, step, 21))),
    );
    folder
}

/// Builds one run of these records.
fn built(records: impl IntoIterator<Item = serde_json::Value>) -> (Folder, serde_json::Value) {
    let folder = Folder::new();
    let summary = folder.write_lines("in/run.jsonl", records).build("in");
    (folder, summary)
}
