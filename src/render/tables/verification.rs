//! What verification costs and buys.

use super::caption;
use crate::analysis::{FaultResponse, Gap, Response, RunSummary, Subject};
use crate::phrase::{self, count};
use crate::render::document::{Cell, Table, Tone};
use crate::render::figures::{Times, decimal_percent, verdict};
use crate::render::view::View;
use crate::study::Class;

pub fn time_cost(view: &View, runs: &[&RunSummary]) -> Option<Table> {
    let gaps = |run: &RunSummary| {
        let verification = run.verification.as_ref()?;
        Some((verification.triples, [("sum", verification.against_sum?), ("maximum", verification.against_max?)]))
    };
    let all: Vec<Gap> =
        runs.iter().filter_map(|run| gaps(run)).flat_map(|(_, gaps)| gaps.map(|(_, gap)| gap)).collect();
    let times = Times::of_gaps(&all);
    let rows = |run: &&RunSummary| {
        let (cases, gaps) = gaps(run)?;
        Some(gaps.map(|(against, gap)| {
            let difference = view.sourced(times.gap(&gap), run, &[], Class::Normal, Subject::Comparison);
            vec![Cell::new(&run.name), Cell::new(against), verdict(&gap), difference, Cell::new(count(cases))]
        }))
    };
    Table::new(
        caption(
            format_args!("The p50 of verified minus that of the other two modes together, in {}", times.symbol()),
            runs.iter().copied(),
        ),
        &["Run", "Against their", "Verdict", "Difference", "n"],
        3,
        runs.iter().filter_map(rows).flatten().collect(),
        "Case by case, the sum is the time of calling mcp_only and then a2a_only. The maximum is that of the slower \
         of the two, which is what running both at once should take.",
    )
}

pub fn disagreements(runs: &[&RunSummary]) -> Option<Table> {
    let row = |run: &&RunSummary| {
        run.cells.iter().find(|cell| cell.counts.agreement.is_some_and(|agreement| agreement.compared > 0))?;
        let counts = run.verification.as_ref()?.disagreements;
        let figures = [counts.injected_and_caught, counts.injected_and_missed, counts.unprovoked].map(count);
        Some([run.name.clone()].into_iter().chain(figures).map(Cell::new).collect())
    };
    Table::new(
        caption("Disagreements, in quotes", runs.iter().copied()),
        &["Run", "Injected and caught", "Injected and missed", "Unprovoked"],
        1,
        runs.iter().filter_map(row).collect(),
        "",
    )
}

/// For runs that all did the same, as the first of them did.
pub fn faults(view: &View, runs: &[&RunSummary]) -> Option<Table> {
    let run = runs.first()?;
    let row = |of_fault: &[FaultResponse]| {
        let cell = |mode: &String| {
            let responses: Vec<&FaultResponse> = of_fault.iter().filter(|response| response.mode == *mode).collect();
            let words =
                responses.iter().map(|response| format!("{} {}", count(response.records), response.response.as_str()));
            let tone = match responses.iter().map(|response| response.response).max() {
                Some(Response::Missed | Response::NoAnswer) => Tone::Unsure,
                Some(Response::Recovered | Response::Caught) => Tone::Settled,
                _ => Tone::Plain,
            };
            let mut cell = view.sourced(
                Cell::new(words.collect::<Vec<_>>().join(", ")),
                run,
                &[mode],
                Class::FaultInjection,
                Subject::Success,
            );
            cell.link.take_if(|_| runs.len() > 1);
            Cell { tone, ..cell }
        };
        [Cell::new(&of_fault[0].fault)].into_iter().chain(run.modes.iter().map(cell)).collect()
    };
    let titles: Vec<&str> = ["Fault"].into_iter().chain(run.modes.iter().map(|mode| &**mode)).collect();
    let each = if runs.len() > 1 { "each of " } else { "" };
    let names = phrase::list(runs.iter().map(|run| &run.name), 3);
    Table::new(
        caption(format_args!("What each mode did with injected faults, in {each}{names}"), runs.iter().copied()),
        &titles,
        titles.len(),
        run.faults.chunk_by(|a, b| a.fault == b.fault).map(row).collect(),
        "Recovered: a leg failed and there was still an answer. Caught: the answer came with a warning. Missed: it \
         came without one. A mode with one source has nothing to compare, so it cannot catch a disagreement.",
    )
}

pub fn closeness(view: &View, run: &RunSummary) -> Option<Table> {
    let closeness = run.verification.as_ref()?.closeness.as_ref()?;
    let row = |(tolerance, agreed): &(_, usize)| {
        let in_use = if *tolerance == view.summary.tolerance { "in use" } else { "" };
        let share = phrase::percent(*agreed as f64 / closeness.quotes as f64, 1);
        vec![
            Cell::new(decimal_percent(Some(*tolerance))).detail(in_use),
            Cell::new(phrase::of(agreed, closeness.quotes)),
            Cell::new(share),
        ]
    };
    Table::new(
        caption(format_args!("How agreement in {} would move with the tolerance", run.name), [run]),
        &["Tolerance", "Normal quotes that would agree", "Share"],
        1,
        closeness.agreed_within.iter().map(row).collect(),
        format!(
            "The two sources differ by {} at the median, and by {} at most.",
            decimal_percent(closeness.median),
            decimal_percent(closeness.largest)
        ),
    )
}
