//! The modes of one environment, best first, and their other measures.

use rayon::prelude::*;

use super::grid::{Grid, rows_by};
use crate::analysis::{Place, Statistic};
use crate::phrase::{count, counted, list};
use crate::render::document::{Cell, Table};
use crate::render::figures::ratio;
use crate::render::standing::Standing;
use crate::render::view::View;
use crate::study::{Direction, MeasureId, Unit};

pub const MOST_RANKED: usize = 24;
const MOST_MEASURES: usize = 8;

pub fn ranking(view: &View, standing: &Standing) -> Option<Table> {
    let (all, scope) = (&standing.ranking.places, &standing.scope);
    let places = &all[..all.len().min(MOST_RANKED)];
    let is_race = places.len() > 1 && standing.has_verdicts();
    let mut grid = Grid::new(view, places.iter().map(|place| scope.selection(place.mode)).collect());
    let is_shared = |place: &Place| all.iter().take(MOST_RANKED + 1).filter(|it| it.rank == place.rank).count() > 1;
    if is_race {
        let rank = |place: &Place| Cell::new(format!("{}{}", place.rank, if is_shared(place) { "=" } else { "" }));
        grid.names("Rank", places.iter().map(rank).collect());
    }
    grid.modes();
    grid.figure(standing.measure, standing.ranking.statistic);
    if is_race && view.study.measure(standing.measure).unit != Unit::Flag {
        grid.cells("Ratio to first", places.par_iter().map(|place| against_first(view, standing, place)).collect());
    }
    if view.has_tail(standing.measure) {
        grid.figure(standing.measure, Statistic::P95);
    }
    let none_failed = grid.failed();
    for measure in standing.other_measures(view) {
        grid.figure(measure, view.evaluator.usual(measure));
    }
    let sized = grid.records_unless_equal();
    let labels = list(standing.labels.iter().map(|label| view.label_name(*label)), 3);
    let remarks = [
        sized,
        none_failed,
        Some(definitions(view, standing)),
        (is_race && places.iter().any(is_shared))
            .then(|| "Those that cannot be told apart share a rank (=).".to_owned()),
        (!labels.is_empty()).then(|| format!("Every {labels} is counted together here, and shown apart below.")),
        (all.len() > places.len())
            .then(|| format!("These are the first {MOST_RANKED} of {}; summary.json has all.", count(all.len()))),
    ];
    let order = match view.study.measure(standing.measure) {
        _ if !is_race => "The figures",
        measure if measure.is_pace() => "Fastest first",
        measure if measure.better == Direction::Unknown => "Lowest first",
        _ => "Best first",
    };
    let runs = if scope.runs.len() > 1 {
        format!(", over {}", view.runs_named(&scope.runs))
    } else {
        view.in_runs(&scope.runs)
    };
    grid.finish(format!("{order}{runs}"), remarks)
}

/// The terms that a reader meets first in an opening table.
pub fn definitions(view: &View, standing: &Standing) -> String {
    let runs = &standing.scope.runs;
    let has_p95 = view.has_tail(standing.measure) && !standing.is_unlike;
    let sentences = [
        Some("Beside each figure is its 95% interval.".to_owned()),
        has_p95.then(|| "One record in 20 is slower than the p95.".to_owned()),
        view.study
            .measure(standing.measure)
            .is_batch_mean
            .then(|| "A record is the mean of a batch of operations.".to_owned()),
        view.has_classes(runs)
            .then(|| "Only normal cases count: real work, with no injected fault or invalid input.".to_owned()),
        (standing.ranking.places.iter().any(|place| place.figure.runs > 1))
            .then(|| "Each figure is an average of the runs' own.".to_owned()),
    ];
    crate::phrase::paragraph(sentences)
}

fn against_first(view: &View, standing: &Standing, place: &Place) -> Cell {
    if place.against_best.is_none() {
        return Cell::default();
    }
    let judgement = view.evaluator.judge(&standing.contrast(place.mode, standing.ranking.places[0].mode));
    let cell = ratio(&judgement.overall);
    if cell.text.is_empty() { cell } else { Cell { text: format!("{}×", cell.text), ..cell } }
}

/// The measures that neither the ranking nor the table of tokens and cost has.
pub fn other_measures(view: &View, standing: &Standing, shown: &[MeasureId]) -> Option<Table> {
    let rest: Vec<MeasureId> = view.study.measures().map(|(id, _)| id).filter(|id| !shown.contains(id)).collect();
    rest.first()?;
    let labels = standing.apart();
    let (rows, no_room) = rows_by(view, &standing.scope, labels, 2 * MOST_RANKED);
    let mut grid = Grid::new(view, rows);
    grid.labels(labels);
    grid.modes();
    rest.iter().take(MOST_MEASURES).for_each(|measure| grid.figure(*measure, view.evaluator.usual(*measure)));
    let more = (rest.len() > MOST_MEASURES)
        .then(|| format!("summary.json has {}.", counted(rest.len() - MOST_MEASURES, "more measure")));
    let table = grid.finish(format!("Other measures{}", view.in_runs(&standing.scope.runs)), [no_room, more]);
    table.filter(|table| table.columns.iter().any(|column| column.numeric))
}
