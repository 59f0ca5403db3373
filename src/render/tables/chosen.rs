//! A table with the columns that an author chose.

use super::grid::FigureGrid;
use super::rows::rows_by;
use crate::analysis::{Selection, Statistic};
use crate::claims::{Exhibit, ExhibitColumn};
use crate::render::document::Table;
use crate::render::figures::class_name;
use crate::render::view::View;
use crate::study::{Class, MeasureId};

const MOST_ROWS: usize = 500;

/// A row for each of `rows`, which are those of every mode and group unless given.
pub fn table(view: &View, exhibit: &Exhibit, measure: MeasureId, rows: Option<Vec<Selection>>) -> Option<Table> {
    let (rows, rest) = rows.map_or_else(|| rows_by(view, &exhibit.scope, &exhibit.by, MOST_ROWS), |rows| (rows, None));
    let rows = rows.into_iter().map(|row| Selection { class: exhibit.class, ..row }).collect();
    let mut grid = FigureGrid::of_modes(view, rows, &exhibit.by);
    if exhibit.columns.is_empty() {
        grid.add_spread(measure);
    }
    for column in &exhibit.columns {
        match *column {
            ExhibitColumn::Records => grid.add_records(),
            ExhibitColumn::Figure(statistic @ Statistic::Percentile(_), measure) if exhibit.name == "answered" => {
                let title = format!("{}, answered only", grid.title(measure, statistic));
                grid.add_figure_of(&title, measure, statistic, Selection::answered);
            }
            ExhibitColumn::Figure(statistic, measure) => grid.add_figure(measure, statistic),
        }
    }
    let by = view.label_names(&exhibit.by, 4);
    let by = if by.is_empty() { by } else { format!(" by {by}") };
    let class = view.has_classes(&exhibit.scope.runs) || exhibit.class != Class::Normal;
    let class = class.then(|| format!("Cases: {}.", class_name(exhibit.class)));
    grid.finish(format!("The figures{by}{}, with 95% intervals", view.in_runs(&exhibit.scope.runs)), [class, rest])
}
