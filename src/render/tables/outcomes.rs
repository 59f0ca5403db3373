//! A run's success, answers, agreement and failures.

use super::caption;
use crate::analysis::{self, FailureCount, RunSummary, Subject};
use crate::phrase::{self, count, percent};
use crate::render::document::{Cell, Table};
use crate::render::figures::{class_name, rate};
use crate::render::view::View;
use crate::study::Class;

/// Class by class. `all` is left out where it would only repeat the one class that there is.
fn cells(run: &RunSummary) -> (Vec<&analysis::Cell>, bool) {
    let repeats_normal = |all: &analysis::Cell| {
        run.cell(&all.mode, Class::Normal).is_some_and(|it| it.counts.records == all.counts.records)
    };
    let is_split = !run.cells_of(Class::All).all(repeats_normal);
    let classes = if is_split { Class::ALL } else { &[Class::Normal] };
    (classes.iter().flat_map(|class| run.cells_of(*class)).collect(), is_split)
}

fn class_cell(class: Class, is_split: bool) -> Cell {
    Cell::new(if is_split { class_name(class) } else { "" })
}

pub fn success(view: &View, run: &RunSummary) -> Option<Table> {
    let (cells, is_split) = cells(run);
    let row = |cell: &&analysis::Cell| {
        let figure = |figure| view.sourced(rate(figure), run, &[&cell.mode], cell.class, Subject::Success);
        vec![
            class_cell(cell.class, is_split),
            view.mode_cell(&cell.mode),
            figure(cell.counts.success),
            figure(cell.counts.answered),
        ]
    };
    let meaning = if is_split {
        "Success means that a record behaved as its case expects, which includes rejecting bad input \
         and naming a failure."
    } else {
        "Success is an answer with no failure."
    };
    Table::new(
        caption(format_args!("Success and answers in {}, with 95% intervals", run.name), [run]),
        &["Class", "Mode", "Success", "Answered"],
        2,
        cells.iter().map(row).collect(),
        format!("{meaning} Answered means that it holds at least one result."),
    )
}

pub fn agreement(view: &View, run: &RunSummary) -> Option<Table> {
    let (cells, is_split) = cells(run);
    let row = |cell: &&analysis::Cell| {
        let agreement = cell.counts.agreement?;
        let share = agreement.share().map(|share| percent(share, 2)).unwrap_or_default();
        let agreed = Cell::new(phrase::of(agreement.agreed, agreement.compared)).detail(share);
        let mut agreed = view.sourced(agreed, run, &[&cell.mode], cell.class, Subject::Agreement);
        agreed.notes.retain(|_| matches!(cell.class, Class::Normal | Class::All));
        let by_record = agreement.records.map(rate).unwrap_or_default();
        Some(vec![
            class_cell(cell.class, is_split),
            view.mode_cell(&cell.mode),
            agreed,
            Cell::new(count(agreement.unverified)),
            by_record,
        ])
    };
    Table::new(
        caption(format_args!("Agreement in {}", run.name), [run]),
        &["Class", "Mode", "Quotes agreed", "Unverified", "Records that wholly agree"],
        2,
        cells.iter().filter_map(row).collect(),
        "Unverified quotes were never compared, and are not in the denominator. Quotes of one record are not \
         independent, so the 95% interval is for the records in which every compared quote agrees.",
    )
}

pub fn failures(view: &View, run: &RunSummary) -> Option<Table> {
    let (_, is_split) = cells(run);
    let row = |failure: &FailureCount| {
        let leg = Cell::new(failure.leg.as_deref().unwrap_or_default());
        vec![
            view.mode_cell(&failure.mode),
            class_cell(failure.class, is_split),
            leg,
            Cell::new(failure.kind),
            Cell::new(count(failure.count)),
        ]
    };
    Table::new(
        caption(format_args!("Failures in {}, by leg and kind", run.name), [run]),
        &["Mode", "Class", "Leg", "Kind", "Failures"],
        4,
        run.failures.iter().map(row).collect(),
        "",
    )
}
