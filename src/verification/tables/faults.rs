//! Injected faults, and failures by leg.

use crate::analysis::Selection;
use crate::phrase::{count, list};
use crate::render::figures::class_name;
use crate::render::{Cell, Subject, Table, Tone, View};
use crate::study::{Class, RunId, Text};
use crate::verification::faults::{FailureCount, FaultResponse, Response};

/// For runs that all did the same.
pub fn responses(view: &View, responses: &[FaultResponse], runs: &[RunId]) -> Option<Table> {
    let modes: Vec<Text> = view.study.runs[*runs.first()?].modes.iter().map(|records| records.mode).collect();
    let cell = |of_fault: &[FaultResponse], mode: Text| {
        let own = of_fault.iter().filter(|it| it.mode == mode);
        let words = Vec::from_iter(own.clone().map(|it| format!("{} {}", count(it.records), it.response)));
        let tone = match own.map(|it| it.response).max() {
            Some(Response::Missed | Response::NoAnswer) => Tone::Unsure,
            Some(Response::Recovered | Response::Caught) => Tone::Settled,
            _ => Tone::Plain,
        };
        let selection = Selection { class: Class::FaultInjection, ..Selection::new(mode, runs) };
        let cell = view.sourced(Cell::new(words.join(", ")), &selection, Subject::Success);
        Cell { tone, ..cell.mentioning(&format!("injected {}", view.study.publishable(&of_fault[0].fault))) }
    };
    let row = |of_fault: &[FaultResponse]| {
        let name = Cell::new(view.study.publishable(&of_fault[0].fault));
        [name].into_iter().chain(modes.iter().map(|mode| cell(of_fault, *mode))).collect()
    };
    let titles: Vec<&str> = ["Fault"].into_iter().chain(modes.iter().map(|mode| view.study.shown(*mode))).collect();
    let each = if runs.len() > 1 { "each of " } else { "" };
    let names = list(runs.iter().map(|run| view.run_name(*run)), 3);
    let has_legs = view.study.runs[runs[0]].modes.iter().any(|records| records.verifies);
    let footnote = if has_legs {
        "Recovered: a leg failed and there was still an answer. Caught: the answer came with a warning. Missed: it \
         came without one. A mode with one source has nothing to compare, so it cannot catch a disagreement."
    } else {
        ""
    };
    Table::new(
        view.caption(format_args!("What each mode did with injected faults, in {each}{names}"), runs),
        &titles,
        titles.len(),
        responses.chunk_by(|a, b| a.fault == b.fault).map(row).collect(),
        footnote,
    )
}

/// `None` where no failure names a leg.
pub fn failures(view: &View, failures: &[FailureCount], run: RunId) -> Option<Table> {
    failures.iter().find(|failure| failure.leg.is_some())?;
    let has_classes = view.has_classes(&[run]);
    let row = |failure: &FailureCount| {
        vec![
            view.mode_cell(failure.mode),
            Cell::new(if has_classes { class_name(failure.class) } else { "" }),
            Cell::new(view.study.publishable(failure.leg.as_deref().unwrap_or_default())),
            Cell::new(failure.kind),
            Cell::new(count(failure.count)),
        ]
    };
    Table::new(
        view.caption(format_args!("Failures in {}, by leg and kind", view.run_name(run)), &[run]),
        &["Mode", "Class", "Leg", "Kind", "Failures"],
        4,
        failures.iter().map(row).collect(),
        "",
    )
}
