//! Single records, a line each.

use super::screen::Screen;
use crate::analysis::Listed;
use crate::phrase::shortened;
use crate::render::document::{Cell, Table, Tone};
use crate::render::records::{cause, outcome, source, values};
use crate::study::{Class, LabelId, MeasureId, Row, RunId, Study};

/// Of labels, and of measures. An export has them all.
const MOST_COLUMNS: usize = 8;
const LONGEST_VALUE: usize = 60;

/// Nothing but the head and the records. `first` is the measure that leads the others.
pub fn records(study: &Study, selected: &[(RunId, Row)], first: MeasureId) -> String {
    let listed = Vec::from_iter(selected.iter().map(|(run, row)| Listed::of(study, *run, *row)));
    let of_each = |cell: &dyn Fn(&Listed) -> String| Vec::from_iter(listed.iter().map(|it| Cell::new(cell(it))));
    let of_label = |label: LabelId| of_each(&|it| study.raw_label(label, it.row).unwrap_or_default().to_owned());
    let is_simulated = listed.iter().any(|record| study.runs[record.run].simulated);
    let mut columns = vec![
        ("Source".to_owned(), of_each(&|it| source(study, it.row))),
        ((if is_simulated { "Run (simulated data)" } else { "Run" }).to_owned(), of_label(LabelId::RUN)),
        ("Mode".to_owned(), of_label(LabelId::MODE)),
        ("Class".to_owned(), of_label(LabelId::CLASS)),
        ("Case".to_owned(), of_label(LabelId::CASE)),
    ];
    let of_work = study.labels().filter(|(id, label)| label.kind.may_be_unlike_work() && study.table.varies(*id));
    let labels = indexmap::IndexSet::<LabelId>::from_iter(study.by.iter().copied().chain(of_work.map(|(id, _)| id)));
    let is_the_mode = |label: LabelId| study.config.mode_from.as_ref() == Some(&study.label(label).name);
    for label in labels.into_iter().filter(|label| !label.has_meaning() && !is_the_mode(*label)).take(MOST_COLUMNS) {
        let value = |it: &Listed| shortened(study.raw_label(label, it.row).unwrap_or_default(), LONGEST_VALUE);
        columns.push((study.label(label).name.clone(), of_each(&value)));
    }
    let (first_figure, others) = (columns.len(), study.measures().map(|(id, _)| id).filter(|id| *id != first));
    for id in [first].into_iter().chain(others).take(MOST_COLUMNS) {
        let (cells, unit) = values(study, &listed, id);
        let name = if id == MeasureId::ELAPSED { "Time" } else { &study.measure(id).name };
        let title = if unit.is_empty() || name.ends_with(&format!("_{}", unit.to_lowercase())) {
            name.to_owned()
        } else {
            format!("{name}, {unit}")
        };
        columns.push((title, cells.into_iter().map(Cell::new).collect()));
    }
    let figures = Vec::from_iter(columns[first_figure..].iter().map(|(title, _)| title.clone()));
    let judged = |record: &Listed| {
        let is_bad = record.class == Some(Class::Normal) && study.table.status(record.row).has_failed();
        Cell { tone: if is_bad { Tone::Against } else { Tone::Plain }, ..Cell::new(outcome(record)) }
    };
    columns.push(("Outcome".to_owned(), listed.iter().map(judged).collect()));
    columns.push(("Cause".to_owned(), of_each(&|it| cause(study, it))));

    let (titles, mut cells): (Vec<String>, Vec<_>) =
        columns.into_iter().map(|(it, cells)| (it, cells.into_iter())).unzip();
    let rows = listed.iter().map(|_| cells.iter_mut().filter_map(Iterator::next).collect()).collect();
    let mut table = Table::new(String::new(), &titles, titles.len(), rows, "");
    for column in table.iter_mut().flat_map(|table| &mut table.columns) {
        column.numeric = figures.contains(&column.title);
    }
    let mut screen = Screen::default();
    screen.table(table);
    screen.finish()
}
