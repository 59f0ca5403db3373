//! The modes of one environment, best first, and their other measures.

use rayon::prelude::*;

use super::grid::FigureGrid;
use super::rows::rows_by;
use crate::analysis::{Place, Statistic};
use crate::phrase::{count, counted, paragraph};
use crate::render::document::{Cell, Link, Table};
use crate::render::figures::multiple;
use crate::render::prose::cells::counted_cells;
use crate::render::standing::Standing;
use crate::render::view::View;
use crate::study::{Direction, MeasureId, Unit};

pub const MOST_RANKED: usize = 24;
pub const RANK_MEANS: &str = "A rank is 1 plus the number that are shown to be better.";
const UNRANKED_MEANS: &str = "A row with no rank has too few records that can be compared with the first row's.";
const UNEVEN_RUNS: &str =
    "A figure is of its own mode's runs, but a ratio leaves out those that have too little of either mode.";
const OTHER_TIMES: &str =
    "A figure is of all its mode's records, but a ratio leaves out those from times when the other mode did not run.";
pub const P95_MEANS: &str = "One record in 20 is slower than the p95.";
/// With fewer records the p95 is only the slowest of them.
const FEWEST_FOR_P95: u64 = 20;
const MOST_MEASURES: usize = 8;

pub fn ranking(view: &View, standing: &Standing) -> Option<Table> {
    let (all, scope) = (&standing.ranking.places, &standing.scope);
    let places = &all[..all.len().min(MOST_RANKED)];
    let is_race = places.len() > 1 && standing.has_verdicts();
    let mut grid = FigureGrid::new(view, places.iter().map(|place| scope.selection(place.mode)).collect());
    let earned = |place: &Place| standing.ranking.earned_rank(place);
    let holders = |rank: usize| all.iter().take(MOST_RANKED + 1).filter(|it| earned(it) == Some(rank)).count();
    let is_shared = |place: &Place| earned(place).is_some_and(|rank| holders(rank) > 1);
    if is_race {
        let mark = |place: &Place| if is_shared(place) { "=" } else { "" };
        let rank = |place: &Place| Cell::new(earned(place).map_or(String::new(), |it| format!("{it}{}", mark(place))));
        grid.add_names("Rank", places.iter().map(rank).collect());
    }
    grid.add_modes();
    let is_joint = standing.versions.is_none();
    let has_p95 = is_joint && view.has_tail(standing.measure) && places.iter().any(|it| it.figure.n >= FEWEST_FOR_P95);
    if is_joint {
        grid.add_usual(&[standing.measure]);
    } else {
        for run in &scope.runs {
            let title =
                format!("{} in {}", grid.title(standing.measure, standing.ranking.statistic), view.run_name(*run));
            grid.add_figure_of(&title, standing.measure, standing.ranking.statistic, |row| row.in_runs(&[*run]));
        }
    }
    let has_ratio = is_race && is_joint && view.study.measure(standing.measure).unit != Unit::Flag;
    let cells = places.iter().find_map(|place| place.against_best.as_ref()?.over_cells()).filter(|_| is_race);
    if has_ratio {
        grid.add_cells(
            if cells.is_some() { "Ratio to first, like for like" } else { "Ratio to first" },
            places.par_iter().map(|place| against_first(view, standing, place)).collect(),
        );
    }
    let none_failed = grid.add_failed();
    if has_p95 {
        grid.add_figure(standing.measure, Statistic::P95);
    }
    if is_joint {
        grid.add_usual(&standing.others);
    }
    let sized = grid.add_records_unless_equal();
    grid.legend = vec![
        has_p95.then(|| P95_MEANS.to_owned()),
        Some(definitions(view, standing)),
        cells.map(|found| {
            let what = if has_ratio { "The order and the ratios come" } else { "The order comes" };
            let cells = match found.won.of {
                1 => "on the work that they share".to_owned(),
                _ => format!("within each of the {}", counted_cells(view, found)),
            };
            format!("{what} from comparing the modes {cells}, not from their overall figures.")
        }),
        (is_race && places.iter().any(is_shared)).then(|| RANK_MEANS.to_owned()),
        (is_race && places.iter().any(|it| earned(it).is_none())).then(|| UNRANKED_MEANS.to_owned()),
        (has_ratio && places.len() > 2 && places.iter().any(is_shared)).then(|| {
            "Ranks allow for the number of pairs, so they ask more than one ratio's interval does.".to_owned()
        }),
    ];
    let rest = (all.len() > places.len())
        .then(|| format!("These are the first {MOST_RANKED} of {}; summary.json has all.", count(all.len())));
    let order = match view.study.measure(standing.measure) {
        _ if !is_race => "The figures",
        measure if measure.is_pace() => "Fastest first",
        measure if measure.better == Direction::Unknown => "Lowest first",
        _ => "Best first",
    };
    let runs = if scope.runs.len() > 1 {
        format!(" over {}", view.runs_named(&scope.runs))
    } else {
        view.in_runs(&scope.runs)
    };
    let is_on_fewer = |place: &Place| {
        let used = place.against_best.as_ref().map(|it| [it.runs[0].len(), it.runs[1].len()]);
        used.is_some_and(|[own, first]| own < place.figure.runs || first < places[0].figure.runs)
    };
    let uneven = (has_ratio && places.iter().any(is_on_fewer)).then(|| UNEVEN_RUNS.to_owned());
    let is_on_a_stretch = |place: &Place| place.against_best.as_ref().is_some_and(|it| it.from_other_times > 0);
    let uneven = uneven.or_else(|| places.iter().any(is_on_a_stretch).then(|| OTHER_TIMES.to_owned()));
    grid.finish(format!("{order}{runs}, with 95% intervals"), [sized, none_failed, uneven, rest])
}

/// What a reader must know of the figures in an opening table.
pub fn definitions(view: &View, standing: &Standing) -> String {
    let is_batch_mean = view.study.measure(standing.measure).is_batch_mean;
    let sentences = [
        (is_batch_mean, "A record is the mean of a batch of operations."),
        (
            view.has_classes(&standing.scope.runs),
            "Only normal cases count: real work, with no injected fault or invalid input.",
        ),
        (
            standing.versions.is_none() && standing.ranking.places.iter().any(|place| place.figure.runs > 1),
            "Each figure is an average of the runs' own.",
        ),
    ];
    paragraph(sentences.map(|(applies, sentence)| applies.then(|| sentence.to_owned())))
}

fn against_first(view: &View, standing: &Standing, place: &Place) -> Cell {
    let contrast = standing.contrast(place.mode, standing.ranking.places[0].mode);
    if place.against_best.is_none() {
        return Cell::new("1×");
    }
    let ratio = multiple(&view.evaluator.verdict(&contrast));
    Cell { link: (!ratio.text.is_empty()).then(|| Link::to(view.study, &contrast.a.of)), ..ratio }
        .and_mode(view.study, contrast.b.of.mode)
}

/// The measures that neither the ranking nor the table of tokens and cost has.
pub fn other_measures(view: &View, standing: &Standing, shown: &[MeasureId]) -> Option<Table> {
    let rest: Vec<MeasureId> = view.study.measures().map(|(id, _)| id).filter(|id| !shown.contains(id)).collect();
    rest.first()?;
    let labels = standing.apart();
    let (rows, no_room) = rows_by(view, &standing.scope, labels, 2 * MOST_RANKED);
    let mut grid = FigureGrid::of_modes(view, rows, labels);
    grid.add_usual(&rest[..rest.len().min(MOST_MEASURES)]);
    let more = (rest.len() > MOST_MEASURES)
        .then(|| format!("summary.json has {}.", counted(rest.len() - MOST_MEASURES, "more measure")));
    let table = grid.finish(format!("Other measures{}", view.in_runs(&standing.scope.runs)), [no_room, more]);
    table.filter(|table| table.columns.iter().any(|column| column.numeric))
}
