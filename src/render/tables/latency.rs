//! A run's times: the headline, the answered records, the other classes, the legs and the cases.

use super::caption;
use crate::analysis::{self, CaseFigure, Latency, RunSummary, Subject};
use crate::phrase::{count, counted, of};
use crate::render::document::{Cell, Link, Table};
use crate::render::figures::{NOT_RECORDED, Times, class_name, rule_name};
use crate::render::view::View;
use crate::stats::{Estimate, Quantile};
use crate::study::Class;

fn unit_of(latencies: impl Iterator<Item = Latency>) -> Times {
    Times::holding(latencies.flat_map(|latency| [latency.p50.estimate.value, latency.p95.estimate.value]))
}

/// The n, p50 and p95 of a cell.
fn figures(view: &View, run: &RunSummary, cell: &analysis::Cell, latency: Option<Latency>, times: Times) -> [Cell; 3] {
    let Some(latency) = latency else { return [Cell::new(0), Cell::new(NOT_RECORDED), Cell::new(NOT_RECORDED)] };
    let figure = |quantile: Quantile, as_recorded| {
        let subject = if cell.class == Class::Normal { Subject::NormalLatency } else { as_recorded };
        view.sourced(times.estimate(quantile.estimate), run, &[&cell.mode], cell.class, subject)
    };
    [Cell::new(count(latency.n)), figure(latency.p50, Subject::RecordedP50), figure(latency.p95, Subject::RecordedP95)]
}

/// Says how many records would close the open ends in a table, if it has any.
fn open_ends(latencies: impl Iterator<Item = Latency>) -> String {
    let open =
        latencies.flat_map(|latency| latency.percentiles()).filter(|(_, quantile)| quantile.estimate.hi.is_none());
    let open: std::collections::BTreeSet<_> = open.map(|(percentile, _)| percentile).collect();
    let needs: Vec<String> = open.iter().map(|it| format!("a {it} needs {} records", it.records_to_close())).collect();
    if needs.is_empty() { String::new() } else { format!(" An open end cannot be bounded: {}.", needs.join(", and ")) }
}

fn fixture_label(cell: &analysis::Cell) -> String {
    match cell.fixtures_left_out {
        _ if cell.counts.fixtures_only => "fixtures only".to_owned(),
        0 => String::new(),
        left_out => format!("{} left out", counted(left_out, "fixture")),
    }
}

/// Normal cases, with the figures as recorded beside them where those differ.
pub fn headline(view: &View, run: &RunSummary) -> Option<Table> {
    let latency = |mode: &str, class| run.cell(mode, class).and_then(|cell| cell.latency);
    let differs = run.modes.iter().any(|mode| latency(mode, Class::Normal) != latency(mode, Class::All));
    let all = || run.modes.iter().flat_map(|mode| [latency(mode, Class::Normal), latency(mode, Class::All)]).flatten();
    let times = unit_of(all());
    let row = |mode: &String| {
        let of_class = |class| run.cell(mode, class).map(|cell| figures(view, run, cell, cell.latency, times));
        let label = run.cell(mode, Class::Normal).map_or("no normal cases".to_owned(), fixture_label);
        let [n, p50, p95] = of_class(Class::Normal).unwrap_or_default();
        let [all_n, all_p50, all_p95] = of_class(Class::All).filter(|_| differs).unwrap_or_default();
        let sizes = match (&*n.text, &*all_n.text) {
            (n, "") => format!("n = {n}"),
            ("", all) => format!("{all} as recorded"),
            (n, all) => format!("n = {n}; {all} as recorded"),
        };
        let detail = if label.is_empty() { sizes } else { format!("{sizes}; {label}") };
        vec![view.mode_cell(mode).detail(detail), p50, p95, all_p50, all_p95]
    };
    let as_recorded = if differs { " As recorded is every timed record of any class, answered or not." } else { "" };
    Table::new(
        caption(format_args!("Latency in {}, in {}, with 95% intervals", run.name, times.symbol()), [run]),
        &["Mode", "Normal p50", "Normal p95", "As recorded p50", "As recorded p95"],
        1,
        run.modes.iter().map(row).collect(),
        format!("Normal is the time to a full answer on normal cases.{as_recorded}{}", open_ends(all())),
    )
}

/// The normal cases of several runs of one environment, for the terminal.
pub fn overview(view: &View, runs: &[&RunSummary]) -> Option<Table> {
    let cells = || runs.iter().flat_map(|run| run.cells_of(Class::Normal).map(move |cell| (*run, cell)));
    let times = unit_of(cells().filter_map(|(_, cell)| cell.latency));
    let row = |(run, cell): (&RunSummary, &analysis::Cell)| {
        let [_, p50, p95] = figures(view, run, cell, cell.latency, times);
        let agreed = cell.counts.agreement.map(|agreement| {
            let unverified = if agreement.unverified > 0 {
                format!("{} unverified", count(agreement.unverified))
            } else {
                String::new()
            };
            Cell::new(of(agreement.agreed, agreement.compared)).detail(unverified)
        });
        let success = Cell::new(of(cell.counts.success.k, cell.counts.records));
        vec![
            Cell::new(&run.name),
            Cell::new(&cell.mode).detail(fixture_label(cell)),
            success,
            p50,
            p95,
            agreed.unwrap_or_default(),
        ]
    };
    let what = format!(
        "Normal cases: time to a full answer in {}, by {}, with 95% intervals",
        times.symbol(),
        rule_name(view.summary.rule)
    );
    Table::new(
        caption(what, runs.iter().copied()),
        &["Run", "Mode", "Success", "p50", "p95", "Agreed"],
        2,
        cells().map(row).collect(),
        "",
    )
}

/// Shown where it says something that neither half of the headline does.
pub fn answered(view: &View, run: &RunSummary) -> Option<Table> {
    let cells = || run.cells_of(Class::Normal);
    cells().find(|cell| cell.latency != cell.latency_answered)?;
    cells().find(|cell| run.cell(&cell.mode, Class::All).is_some_and(|all| all.latency != cell.latency_answered))?;
    let times = unit_of(cells().filter_map(|cell| cell.latency_answered));
    let row = |cell: &analysis::Cell| {
        let [_, p50, p95] = match cell.latency_answered {
            None if cell.counts.answered.k == 0 => ["", "none answered", "none answered"].map(Cell::new),
            latency => figures(view, run, cell, latency, times),
        };
        vec![view.mode_cell(&cell.mode), Cell::new(of(cell.counts.answered.k, cell.counts.records)), p50, p95]
    };
    Table::new(
        caption(format_args!("Latency of the answered normal records in {}, in {}", run.name, times.symbol()), [run]),
        &["Mode", "Answered", "p50", "p95"],
        1,
        cells().map(row).collect(),
        "These are times as recorded, of the records that hold any result. They flatter a mode that fails, so no \
         verdict rests on them.",
    )
}

pub fn other_classes(view: &View, run: &RunSummary) -> Option<Table> {
    let cells = || [Class::FaultInjection, Class::InvalidInput].into_iter().flat_map(|class| run.cells_of(class));
    let latencies = || cells().filter_map(|cell| cell.latency);
    let times = unit_of(latencies());
    let row = |cell: &analysis::Cell| {
        let names = [Cell::new(class_name(cell.class)), view.mode_cell(&cell.mode).detail(fixture_label(cell))];
        let unqualified =
            figures(view, run, cell, cell.latency, times).map(|figure| Cell { notes: Vec::new(), ..figure });
        names.into_iter().chain(unqualified).collect()
    };
    Table::new(
        caption(format_args!("Times of the other classes in {}, as recorded, in {}", run.name, times.symbol()), [run]),
        &["Class", "Mode", "Timed", "p50", "p95"],
        2,
        cells().map(row).collect(),
        format!("Rejected inputs have no time.{}", open_ends(latencies())),
    )
}

pub fn legs(view: &View, run: &RunSummary) -> Option<Table> {
    let parts = |legs: &analysis::LegTimes| [legs.mcp, legs.a2a, legs.overhead];
    let times = Times::holding(run.legs.iter().flat_map(parts).flatten().map(|estimate| estimate.value));
    let row = |legs: &analysis::LegTimes| {
        let figure = |estimate: Option<Estimate>| {
            let cell = estimate.map(|estimate| times.estimate(estimate)).unwrap_or_default();
            view.sourced(cell, run, &[&legs.mode], Class::Normal, Subject::NormalLatency)
        };
        [view.mode_cell(&legs.mode).detail(format!("n = {}", count(legs.records)))]
            .into_iter()
            .chain(parts(legs).map(figure))
            .collect()
    };
    Table::new(
        caption(format_args!("Each leg's own median time in {}, in {}", run.name, times.symbol()), [run]),
        &["Mode", "MCP leg", "A2A leg", "Overhead"],
        1,
        run.legs.iter().map(row).collect(),
        "Of normal records with a full answer. Overhead is a record's time less that of its slower \
         leg: the coordinator's own.",
    )
}

pub fn by_case(run: &RunSummary) -> Option<Table> {
    let by_case = run.by_case.as_ref()?;
    let times =
        Times::holding(by_case.cases.iter().flat_map(|(_, figures)| figures).flatten().map(|figure| figure.median));
    let row = |(case, figures): &(String, Vec<Option<CaseFigure>>)| {
        let cell = |(figure, mode): (&Option<CaseFigure>, &String)| {
            let Some(figure) = figure else { return Cell::default() };
            let link = Link { case: case.clone(), ..Link::new(&run.name, &[mode], Class::Normal) };
            let repeats = if figure.records > 1 { format!("n = {}", count(figure.records)) } else { String::new() };
            Cell { link: Some(link), ..Cell::new(times.time(figure.median)).detail(repeats) }
        };
        [Cell::new(case)].into_iter().chain(figures.iter().zip(&run.modes).map(cell)).collect()
    };
    let titles: Vec<&str> = ["Case"].into_iter().chain(run.modes.iter().map(|mode| &**mode)).collect();
    let rest = if by_case.has_more { " These are the first cases; report records --case lists any other." } else { "" };
    Table::new(
        caption(format_args!("Time to a full answer by normal case in {}, in {}", run.name, times.symbol()), [run]),
        &titles,
        1,
        by_case.cases.iter().map(row).collect(),
        format!("A case that was repeated shows its median.{rest}"),
    )
}
