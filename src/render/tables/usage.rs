//! Tokens and cost.

use super::ranking::MOST_RANKED;
use crate::analysis::{Scope, Spend};
use crate::phrase::{self, capitalised, counted, paragraph};
use crate::render::document::{Cell, Table};
use crate::render::figures::{NOT_RECORDED, decimal};
use crate::render::view::View;
use crate::study::{Measure, MeasureId, Row, Study, Text, Unit};

/// The tokens and cost that the study records.
pub fn measures(study: &Study) -> Vec<MeasureId> {
    let held = |known: Measure| study.measures().find(|(_, it)| it.name == known.name).map(|(id, _)| id);
    [Measure::INPUT_TOKENS, Measure::OUTPUT_TOKENS, Measure::COST].into_iter().filter_map(held).collect()
}

/// The mean of each but those that are `shown` elsewhere, and the total cost.
pub fn tokens_and_cost(view: &View, scope: &Scope, shown: &[MeasureId]) -> Option<Table> {
    let (study, measures, modes) = (view.study, measures(view.study), view.evaluator.modes(scope));
    measures.first()?;
    let is_cost = |measure: &MeasureId| study.measure(*measure).unit == Unit::Usd;
    let (cost, mut is_recorded) = (measures.iter().copied().find(is_cost), false);
    let means: Vec<MeasureId> = measures.into_iter().filter(|measure| !shown.contains(measure)).collect();
    let row = |mode: &Text| {
        let of = scope.selection(*mode);
        let rows: Vec<Row> = scope.runs.iter().flat_map(|run| view.evaluator.rows(&of, *run).to_vec()).collect();
        let mut cell = |measure: MeasureId, is_total: bool| {
            let Some(spend) = Spend::of(study, &rows, measure) else { return Cell::new(NOT_RECORDED) };
            is_recorded = true;
            let amount = if is_total { decimal(spend.total, 4) } else { decimal(spend.mean(), 3) };
            let cell = Cell::new(format!("{}{amount}", if is_cost(&measure) { "$" } else { "" }));
            match spend.records {
                some if some < rows.len() => cell.detail(format!("recorded in {}", phrase::of(some, rows.len()))),
                all if is_total => cell.detail(format!("for {}", counted(all, "record"))),
                _ => cell,
            }
        };
        let figures = means.iter().map(|it| (*it, false)).chain(cost.map(|cost| (cost, true)));
        [view.mode_cell(*mode)].into_iter().chain(figures.map(|(it, is_total)| cell(it, is_total))).collect()
    };
    let rows = modes.iter().take(MOST_RANKED).map(row).collect();
    let mut titles = vec!["Mode".to_owned()];
    titles.extend(means.iter().map(|measure| capitalised(&view.measure_title(*measure))));
    titles.extend(cost.map(|_| "Total cost".to_owned()));
    let remarks = [
        means.first().map(|_| "The mean for one record, whether or not it failed.".to_owned()),
        (modes.len() > MOST_RANKED).then(|| format!("There is room for {}.", phrase::of(MOST_RANKED, modes.len()))),
    ];
    let what = match cost {
        None => "Tokens",
        Some(_) if means.iter().all(is_cost) => "Cost",
        Some(_) => "Tokens and cost",
    };
    let caption = view.caption(format_args!("{what}{}", view.in_runs(&scope.runs)), &scope.runs);
    Table::new(caption, &titles, 1, rows, paragraph(remarks)).filter(|_| is_recorded)
}
