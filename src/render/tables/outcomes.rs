//! How the records of some runs ended.

use super::grid::FigureGrid;
use super::rows::rows_by;
use crate::analysis::{Counts, Outcome, Scope, Selection};
use crate::phrase::{count, counted, shortened};
use crate::render::caveat::Subject;
use crate::render::document::{Cell, Table};
use crate::render::figures::{NOT_RECORDED, class_name, rate};
use crate::render::prose::causes::causes;
use crate::render::records::LONGEST_CAUSE;
use crate::render::view::View;
use crate::stats::Rate;
use crate::study::{Class, LabelId, Text};

const MOST_ROWS: usize = 60;

/// Class by class, where there are several.
pub fn success(view: &View, scope: &Scope, labels: &[LabelId]) -> Option<Table> {
    let (rows, rest) = rows_by(view, scope, labels, MOST_ROWS);
    let has_classes = view.has_classes(&scope.runs);
    let classes = if has_classes { Class::ALL } else { &[Class::Normal] };
    let rows = classes.iter().flat_map(|class| rows.iter().map(|row| Selection { class: *class, ..row.clone() }));
    let (rows, counts): (Vec<Selection>, Vec<Counts>) =
        rows.filter_map(|row| view.evaluator.counts(&row).map(|counts| (row, counts))).unzip();
    let mut grid = FigureGrid::new(view, rows);
    if has_classes {
        grid.add_names("Cases", grid.rows.iter().map(|row| Cell::new(class_name(row.class))).collect());
    }
    grid.add_labels(labels);
    grid.add_modes();
    let mut column = |title, part: fn(&Counts) -> Rate| {
        let cell = |(row, counts): (&Selection, &Counts)| match counts.assumes_answers {
            true => Cell::new(NOT_RECORDED),
            false => {
                let are_failures = counts.failed > 0 && part(counts).k + counts.failed == counts.records;
                view.sourced(rate(part(counts)), row, Subject::Success).or_only(are_failures, Outcome::Failed)
            }
        };
        let cells = grid.rows.iter().zip(&counts).map(cell).collect();
        grid.add_cells(title, cells);
    };
    column("Success", |counts| counts.success);
    let differs = counts.iter().any(|counts| counts.success != counts.answered);
    if differs {
        column("Answered", |counts| counts.answered);
    }
    let meaning = if has_classes {
        "Success means that a record behaved as its case expects, which includes rejecting bad input and naming a \
         failure."
    } else {
        "Success is an answer with no failure."
    };
    let answered = differs.then(|| "Answered means that it holds at least one result.".to_owned());
    let what = format!("Success{}, with 95% intervals", view.in_runs(&scope.runs));
    grid.finish(what, [Some(meaning.to_owned()), answered, rest])
}

/// What the failed records of real work say of themselves, the commonest first.
pub fn failures(view: &View, scope: &Scope) -> Option<Table> {
    const MOST_CAUSES: usize = 12;
    let of_mode = |mode: Text| {
        let causes = causes(view, &scope.of_mode(view.study, mode).selection(mode));
        causes.into_iter().map(move |(cause, failed)| (mode, cause, failed))
    };
    let mut all: Vec<(Text, String, u64)> = view.evaluator.modes(scope).into_iter().flat_map(of_mode).collect();
    all.sort_by_key(|(.., failed)| std::cmp::Reverse(*failed));
    let row = |(mode, cause, failed): &(Text, String, u64)| {
        let cause = if cause.is_empty() { "none given".to_owned() } else { shortened(cause, LONGEST_CAUSE) };
        vec![view.mode_cell(*mode), Cell::new(cause), Cell::new(count(failed))]
    };
    let rest = all.len().saturating_sub(MOST_CAUSES);
    Table::new(
        view.caption(format_args!("Why records failed{}", view.in_runs(&scope.runs)), &scope.runs),
        &["Mode", "Cause", "Records"],
        2,
        all.iter().take(MOST_CAUSES).map(row).collect(),
        if rest > 0 { format!("This leaves out {}.", counted(rest, "rarer cause")) } else { String::new() },
    )
}
