//! The main measure run by run: as it is compared, as it was recorded, by class and by case.

use super::grid::FigureGrid;
use super::rows::rows_by;
use crate::analysis::{ByCase, CaseFigure, Scope, Selection, Statistic};
use crate::phrase::{capitalised, count, counted, of, paragraph};
use crate::render::caveat::Subject;
use crate::render::document::{Cell, Table};
use crate::render::figures::class_name;
use crate::render::notation::Notation;
use crate::render::view::View;
use crate::study::{Class, Condition, LabelId, MeasureId, RunId, Text};

const MOST_ROWS: usize = 120;
/// More modes than this do not fit side by side.
const MOST_ABREAST: usize = 8;

/// The median and, where there is a tail, the p95 of other records than the normal ones.
fn add_percentiles(
    grid: &mut FigureGrid,
    view: &View,
    measure: MeasureId,
    how: &str,
    vary: impl Fn(&Selection) -> Selection + Sync,
) {
    grid.add_figure_of(&format!("Median{how}"), measure, Statistic::P50, &vary);
    if view.has_tail(measure) {
        grid.add_figure_of(&format!("p95{how}"), measure, Statistic::P95, &vary);
    }
}

/// Adds the figures over every record as it stands, if they differ, and says what they are.
fn add_as_recorded(grid: &mut FigureGrid, view: &View, measure: MeasureId) -> Option<String> {
    let differs = |row: &Selection| view.has_classes(&row.runs) || view.has_failures(row);
    if !view.study.measure(measure).is_pace() || !grid.rows.iter().any(differs) {
        return None;
    }
    let every = |row: &Selection| Selection { class: Class::All, ..row.clone() };
    add_percentiles(grid, view, measure, " as recorded", every);
    let mut sizes = grid.held(measure, every);
    sizes.dedup();
    let size = if let [size] = sizes[..] { format!(" ({} a row)", count(size)) } else { String::new() };
    let has_classes = grid.rows.iter().any(|row| view.has_classes(&row.runs));
    let of_any_case = if has_classes { ", whatever its case" } else { "" };
    Some(format!("As recorded is over every timed record{size}{of_any_case}, with a failure at the time that it took."))
}

/// The figures that are compared, with those as recorded beside them where they differ.
pub fn headline(view: &View, scope: &Scope, measure: MeasureId, labels: &[LabelId]) -> Option<Table> {
    let (rows, rest) = rows_by(view, scope, labels, MOST_ROWS);
    let grid = FigureGrid::of_modes(view, rows, labels);
    with_figures(grid, view, measure, format!("The figures{}", view.in_runs(&scope.runs)), rest)
}

/// The newest runs, each by itself.
pub fn by_run(view: &View, runs: &[RunId], measure: MeasureId, labels: &[LabelId]) -> Option<Table> {
    let (mut rows, mut no_room) = (Vec::<Vec<Selection>>::new(), None);
    let room = (MOST_ROWS / runs.len()).max(MOST_ROWS / 4);
    for run in runs.iter().rev() {
        let (of_run, rest) = rows_by(view, &Scope::of(&[*run]), labels, room);
        if rows.iter().map(Vec::len).sum::<usize>() + of_run.len() > MOST_ROWS {
            break;
        }
        no_room = no_room.or(rest.map(|_| format!("There is room for the first {room} rows of each run only.")));
        rows.insert(0, of_run);
    }
    let older = (rows.len() < runs.len())
        .then(|| format!("These are the last {} runs; summary.json has all.", of(rows.len(), runs.len())));
    // In a long table, the runs of one thing belong together.
    let is_long = rows.iter().any(|of_run| of_run.len() > MOST_ABREAST);
    let mut rows = rows.concat();
    if is_long {
        let mut alike = indexmap::IndexMap::<(Vec<Condition>, Text), Vec<Selection>>::new();
        rows.into_iter().for_each(|row| alike.entry((row.conditions.clone(), row.mode)).or_default().push(row));
        rows = alike.into_values().flatten().collect();
    }
    let mut grid = FigureGrid::new(view, rows);
    if !is_long {
        grid.add_runs();
    }
    grid.add_labels(labels);
    grid.add_modes();
    if is_long {
        grid.add_runs();
    }
    with_figures(grid, view, measure, "Each run by itself".to_owned(), Some(paragraph([older, no_room])))
}

fn with_figures(
    mut grid: FigureGrid,
    view: &View,
    measure: MeasureId,
    what: String,
    rest: Option<String>,
) -> Option<Table> {
    let has_classes = grid.rows.iter().any(|row| view.has_classes(&row.runs));
    grid.add_spread(measure);
    let none_failed = grid.add_failed();
    let recorded = add_as_recorded(&mut grid, view, measure);
    let sized = grid.add_records_unless_equal();
    let normal = has_classes.then(|| "The first figures are of normal cases.".to_owned());
    grid.finish(format!("{what}, with 95% intervals"), [normal, sized, none_failed, recorded, rest])
}

/// The figures that other tools print, where those differ from the ranking's.
pub fn recorded(view: &View, scope: &Scope, measure: MeasureId, labels: &[LabelId]) -> Option<Table> {
    let (rows, rest) = rows_by(view, scope, labels, MOST_ROWS);
    let mut grid = FigureGrid::of_modes(view, rows, labels);
    let meaning = add_as_recorded(&mut grid, view, measure)?;
    let what = format!("The {} as recorded{}", view.measure_title(measure), view.in_runs(&scope.runs));
    grid.finish(what, [Some(meaning), rest])
}

/// Of every mode, where some record failed.
pub fn answered(view: &View, scope: &Scope, measure: MeasureId, labels: &[LabelId]) -> Option<Table> {
    let (rows, rest) = rows_by(view, scope, labels, MOST_ROWS);
    rows.iter().find(|row| view.has_failures(row))?;
    answered_rows(view, scope, measure, labels, (rows, rest))
}

/// Only of the modes that left some record unanswered, since a page has the figures of the others already.
pub fn answered_by_the_failing(view: &View, scope: &Scope, measure: MeasureId, labels: &[LabelId]) -> Option<Table> {
    let (mut rows, rest) = rows_by(view, scope, labels, MOST_ROWS);
    rows.retain(|row| view.evaluator.counts(row).is_some_and(|it| (1..it.records).contains(&it.answered.k)));
    answered_rows(view, scope, measure, labels, (rows, rest))
}

fn answered_rows(
    view: &View,
    scope: &Scope,
    measure: MeasureId,
    labels: &[LabelId],
    (rows, rest): (Vec<Selection>, Option<String>),
) -> Option<Table> {
    let answered = |row: &Selection| view.evaluator.counts(row).map(|it| Cell::new(of(it.answered.k, it.records)));
    let mut grid = FigureGrid::of_modes(view, rows, labels);
    grid.add_cells("Answered", grid.rows.iter().map(|row| answered(row).unwrap_or_default()).collect());
    add_percentiles(&mut grid, view, measure, "", Selection::answered);
    let what =
        format!("The {} of the answered records alone{}", view.measure_title(measure), view.in_runs(&scope.runs));
    let warning = "Leaving failures out flatters whatever fails, so no verdict rests on these.";
    grid.finish(what, [Some(warning.to_owned()), rest]).filter(|_| view.study.measure(measure).is_pace())
}

pub fn other_classes(view: &View, run: RunId, measure: MeasureId) -> Option<Table> {
    let of_class = |class| {
        let modes = view.study.runs[run].modes.iter().filter(move |records| !records.rows(class).is_empty());
        modes.map(move |records| Selection { class, ..Selection::new(records.mode, &[run]) })
    };
    let rows = [Class::FaultInjection, Class::InvalidInput].into_iter().flat_map(of_class).take(MOST_ROWS);
    let mut grid = FigureGrid::new(view, rows.collect());
    grid.add_names("Case", grid.rows.iter().map(|row| Cell::new(class_name(row.class))).collect());
    grid.add_modes();
    grid.add_spread(measure);
    let timed = grid.held(measure, Selection::clone);
    grid.add_cells("Timed", timed.into_iter().map(|records| Cell::new(count(records))).collect());
    let what = format!("Injected faults and invalid input{}, as recorded", view.in_runs(&[run]));
    grid.finish(what, [Some("Rejected inputs have no time.".to_owned())]).map(Table::without_notes)
}

/// The scope is of one run.
pub fn by_case(view: &View, scope: &Scope, measure: MeasureId) -> Option<Table> {
    let run = scope.runs[0];
    let all = view.evaluator.modes(scope);
    let modes = &all[..all.len().min(MOST_ABREAST)];
    let statistic = view.evaluator.usual(measure);
    let figures: Vec<_> = modes.iter().map(|mode| scope.figure(*mode, measure, statistic)).collect();
    let by_case = ByCase::of(view.evaluator, &figures, run)?;
    let values = by_case.cases.iter().flat_map(|(_, figures)| figures).flatten();
    let notation = Notation::of(view.study, &figures[0], values.map(|figure| figure.value));
    let row = |(case, figures): &(Text, Vec<Option<CaseFigure>>)| {
        let cell = |(figure, mode): (&Option<CaseFigure>, &Text)| {
            let Some(figure) = figure else { return Cell::default() };
            let mut of = scope.selection(*mode);
            of.conditions.push(Condition::is(LabelId::CASE, Some(view.study.raw(*case))));
            let repeats = if figure.records > 1 { counted(figure.records, "record") } else { String::new() };
            view.sourced(Cell::new(notation.written(figure.value)).detail(repeats), &of, Subject::NormalLatency)
        };
        [Cell::new(view.study.shown(*case))].into_iter().chain(figures.iter().zip(modes).map(cell)).collect()
    };
    let titles = [vec!["Case".to_owned()], view.short_names(modes)].concat();
    let rest = [
        by_case.has_more.then(|| format!("These are the first {} cases.", count(by_case.cases.len()))),
        (all.len() > modes.len()).then(|| format!("There is room for {} modes.", of(modes.len(), all.len()))),
    ];
    let what = format!("{} by case{}", capitalised(&view.figure_title(measure, statistic)), view.in_runs(&[run]));
    let rows = by_case.cases.iter().map(row).collect();
    Table::new(view.caption(what, &[run]), &titles, 1, rows, paragraph(rest)).map(Table::without_notes)
}
