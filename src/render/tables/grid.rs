//! A table whose rows are selections of records, built column by column.

use std::collections::HashMap;

use indexmap::IndexSet;
use rayon::prelude::*;

use crate::analysis::{Figure, FigureValue, Lack, Outcome, Selection, Statistic};
use crate::phrase::{self, capitalised, count, counted, decimals_for, list_if_any, paragraph, percent};
use crate::render::caveat::Subject;
use crate::render::document::{Cell, Table};
use crate::render::figures::NOT_RECORDED;
use crate::render::notation::{FAILED, Notation};
use crate::render::view::View;
use crate::stats::{Level, Percentile};
use crate::study::{Class, LabelId, MeasureId, RunId, Unit};

pub struct FigureGrid<'v> {
    view: &'v View<'v>,
    pub rows: Vec<Selection>,
    columns: Vec<(String, Vec<Cell>)>,
    /// How many of the columns hold names. They come first.
    names: usize,
    /// The column of modes, which takes the notes that are on all their figures.
    modes: Option<usize>,
    /// So that the columns of one measure have one unit.
    notations: HashMap<(MeasureId, Unit), Notation>,
    /// The percentiles that have an interval without an upper end.
    open_ends: IndexSet<Percentile>,
    falls_on_failure: bool,
    /// The measures that have a column of figures.
    measures: IndexSet<MeasureId>,
    /// Sentences on what its terms mean.
    pub legend: Vec<Option<String>>,
}

impl<'v> FigureGrid<'v> {
    pub fn new(view: &'v View<'v>, rows: Vec<Selection>) -> Self {
        Self {
            view,
            rows,
            columns: Vec::new(),
            names: 0,
            modes: None,
            notations: HashMap::new(),
            open_ends: IndexSet::new(),
            falls_on_failure: false,
            measures: IndexSet::new(),
            legend: Vec::new(),
        }
    }

    /// Starts with the columns that name each row's group and mode.
    pub fn of_modes(view: &'v View<'v>, rows: Vec<Selection>, labels: &[LabelId]) -> Self {
        let mut grid = Self::new(view, rows);
        grid.add_labels(labels);
        grid.add_modes();
        grid
    }

    pub fn add_names(&mut self, title: &str, cells: Vec<Cell>) {
        self.columns.insert(self.names, (title.to_owned(), cells));
        self.names += 1;
    }

    pub fn add_cells(&mut self, title: &str, cells: Vec<Cell>) {
        self.columns.push((title.to_owned(), cells));
    }

    /// A column for each label, with the value that each row is narrowed to.
    pub fn add_labels(&mut self, labels: &[LabelId]) {
        for label in labels {
            let value = |row: &Selection| {
                let condition = row.conditions.iter().rfind(|condition| condition.label == *label);
                Cell::new(self.view.group_values(condition.cloned().as_slice()))
            };
            self.add_names(&self.view.label_name(*label), self.rows.iter().map(value).collect());
        }
    }

    pub fn add_runs(&mut self) {
        self.add_names("Run", self.rows.iter().map(|row| Cell::new(self.view.run_name(row.runs[0]))).collect());
    }

    pub fn add_modes(&mut self) {
        let cell = |row: &Selection| {
            let runs = row.runs.iter().filter_map(|run| self.view.study.records(*run, row.mode));
            let detail = match runs.map(|records| records.fixtures_left_out).sum() {
                _ if self.view.evaluator.counts(row).is_some_and(|it| it.fixtures_only) => "with a fixture".to_owned(),
                left_out @ 1_usize.. if row.class == Class::Normal => {
                    format!("{} left out", counted(left_out, "fixture"))
                }
                _ => String::new(),
            };
            self.view.mode_cell(row.mode).detail(detail)
        };
        self.modes = Some(self.names);
        self.add_names("Mode", self.rows.iter().map(cell).collect());
    }

    fn sizes(&self) -> Vec<u64> {
        self.rows.iter().map(|row| self.view.evaluator.counts(row).map_or(0, |counts| counts.records)).collect()
    }

    pub fn add_records(&mut self) {
        self.add_cells("Records", self.sizes().into_iter().map(|size| Cell::new(count(size))).collect());
    }

    /// How many records hold the measure, of those that `vary` picks for each row.
    pub fn held(&self, measure: MeasureId, vary: impl Fn(&Selection) -> Selection) -> Vec<u64> {
        let median = |row| self.view.evaluator.figure(&Figure { measure, statistic: Statistic::P50, of: vary(row) });
        self.rows.iter().map(|row| median(row).map_or(0, |median| median.n)).collect()
    }

    /// A column of the sizes if they differ, and else the sentence that gives the one size.
    pub fn add_records_unless_equal(&mut self) -> Option<String> {
        let sizes = self.sizes();
        let fewest = |measure: &MeasureId| {
            let statistic = self.view.evaluator.usual(*measure);
            let figure = |row: &Selection| Figure { measure: *measure, statistic, of: row.clone() };
            let held = self.rows.iter().map(|row| self.view.evaluator.figure(&figure(row)));
            let held = held.zip(&sizes).filter_map(|(held, size)| Some((held?.n, *size)));
            let (fewest, size) = held.filter(|(held, size)| held < size).min()?;
            let of_row =
                if sizes.iter().all(|it| *it == size) { String::new() } else { format!(" of a row's {}", count(size)) };
            let is_grade = self.view.evaluator.study.measure(*measure).is_right_or_wrong();
            let title = if is_grade { "share right".into() } else { self.view.measure_title(*measure) };
            Some(format!("the {title} on as few as {}{of_row}", counted(fewest, "record")))
        };
        let fewer = list_if_any(self.measures.iter().filter_map(fewest), usize::MAX);
        if sizes.iter().any(|size| *size != sizes[0]) {
            self.add_records();
            return fewer.map(|fewer| format!("Some figures rest on fewer: {fewer}."));
        }
        let row = if sizes.len() > 1 { "Each row rests" } else { "This rests" };
        let but = fewer.map(|fewer| format!(", but {fewer}")).unwrap_or_default();
        Some(format!("{row} on {}{but}.", counted(sizes.first()?, "record")))
    }

    pub fn title(&self, measure: MeasureId, statistic: Statistic) -> String {
        let title = self.view.figure_title(measure, statistic);
        match statistic {
            // "p95" keeps its case, and says enough of the main measure.
            Statistic::Percentile(it) if it != Percentile::P50 => {
                if measure == self.view.study.main_measure() {
                    it.to_string()
                } else {
                    title
                }
            }
            _ if statistic.is_pass() => title,
            _ => capitalised(&title),
        }
    }

    /// A figure of each row, under its own title.
    pub fn add_figure(&mut self, measure: MeasureId, statistic: Statistic) {
        self.measures.extend(statistic.is_of_measure().then_some(measure));
        self.add_figure_of(&self.title(measure, statistic), measure, statistic, Selection::clone);
    }

    /// The median or the mean of each measure.
    pub fn add_usual(&mut self, measures: &[MeasureId]) {
        for measure in measures {
            self.add_figure(*measure, self.view.evaluator.usual(*measure));
            self.add_score_of_answers(*measure);
        }
    }

    /// Where failures change a mean, the mean without them.
    fn add_score_of_answers(&mut self, measure: MeasureId) {
        let (view, statistic) = (self.view, self.view.evaluator.usual(measure));
        let mean = |of| view.evaluator.point(&Figure { measure, statistic, of }, view.study.config.quantile);
        let differs = |row: &Selection| view.has_failures(row) && mean(row.clone()) != mean(row.answered());
        let of = view.study.measure(measure);
        if of.ranks_failures_worst() && !of.is_pace() && statistic == Statistic::Mean && self.rows.iter().any(differs) {
            self.add_figure_of(
                &format!("{}, answered only", self.title(measure, statistic)),
                measure,
                statistic,
                Selection::answered,
            );
        }
    }

    /// The usual figure of a measure and, where single values have a tail, their p95.
    pub fn add_spread(&mut self, measure: MeasureId) {
        self.add_usual(&[measure]);
        if self.view.has_tail(measure) {
            self.add_figure(measure, Statistic::P95);
        }
    }

    /// A figure of the records that `vary` picks for each row.
    pub fn add_figure_of(
        &mut self,
        title: &str,
        measure: MeasureId,
        statistic: Statistic,
        vary: impl Fn(&Selection) -> Selection + Sync,
    ) {
        let view = self.view;
        let evaluated = |row: &Selection| {
            let figure = Figure { measure, statistic, of: vary(row) };
            (view.evaluator.figure(&figure), figure)
        };
        let found: Vec<(Option<FigureValue>, Figure)> = self.rows.par_iter().map(evaluated).collect();
        let Some((_, first)) = found.iter().find(|(evaluated, _)| evaluated.is_some()) else { return };
        let estimates = found.iter().filter_map(|(evaluated, _)| Some((*evaluated)?.estimate));
        let unit = Notation::unit_of(view.study, first);
        let fresh = Notation::new(unit, estimates.clone().map(|it| it.value));
        let notation = *self.notations.entry((measure, unit)).or_insert(fresh);
        self.falls_on_failure |= estimates.clone().any(|it| it.value.is_infinite());
        if let Statistic::Percentile(percentile) = statistic
            && estimates.clone().any(|it| it.value.is_finite() && it.hi.is_none())
        {
            self.open_ends.insert(percentile);
        }
        let cell = |(evaluated, figure): &(Option<FigureValue>, Figure)| match evaluated {
            None if view.evaluator.counts(&figure.of).is_none() => Cell::default(),
            None if statistic.joins_runs()
                && view.evaluator.figure(&Figure { statistic: Statistic::Mean, ..figure.clone() }).is_some() =>
            {
                Cell::new(if statistic.is_pass() { "too few tries" } else { "none" })
            }
            None => Cell::new(if figure.of.answered_only { "none answered" } else { NOT_RECORDED }),
            Some(FigureValue { lack: Some(Lack::BatchMeans), .. }) => Cell::new("unknown").detail("means of batches"),
            Some(FigureValue { lack: Some(Lack::FailureUnknown), .. }) => Cell::new(NOT_RECORDED),
            Some(FigureValue { runs: runs @ 2.., failed_runs: failed @ 1.., .. }) => {
                let cell = Cell::new(FAILED).detail(format!("in {} runs", phrase::of(failed, runs)));
                view.sourced(cell, &figure.of, subject(view, figure))
            }
            Some(evaluated) => view.sourced(notation.estimate(evaluated.estimate), &figure.of, subject(view, figure)),
        };
        self.add_cells(title, found.iter().map(cell).collect());
    }

    /// A column if any failed, and else the sentence that says so.
    pub fn add_failed(&mut self) -> Option<String> {
        let counts: Vec<_> = self.rows.iter().map(|row| self.view.evaluator.counts(row)).collect();
        if counts.iter().flatten().all(|counts| counts.failed == 0) {
            let is_unknown = counts.iter().flatten().any(|counts| counts.assumes_answers);
            return Some(
                if is_unknown { "The records do not say whether any failed." } else { "None failed." }.to_owned(),
            );
        }
        let cells = counts.iter().zip(&self.rows).map(|(counts, row)| match counts {
            None => Cell::default(),
            Some(counts) if counts.failed == 0 => Cell::new(if counts.assumes_answers { NOT_RECORDED } else { "none" }),
            Some(counts) => {
                let share = counts.failed as f64 / counts.records as f64;
                let cell = Cell::new(phrase::of(counts.failed, counts.records));
                let cell = cell.detail(percent(share, decimals_for(share * 100.0, 2)));
                self.view.sourced(cell, row, Subject::Success).only(Outcome::Failed)
            }
        });
        self.add_cells("Failed", cells.collect());
        None
    }

    /// The footnote has `remarks`. The legend also explains what is unusual among the figures.
    pub fn finish(self, what: String, remarks: impl IntoIterator<Item = Option<String>>) -> Option<Table> {
        let runs: Vec<RunId> = self.rows.iter().flat_map(|row| row.runs.iter().copied()).collect();
        let needs = |it: &Percentile| {
            let name = if *it == Percentile::P50 { "median".to_owned() } else { it.to_string() };
            format!("a {name} needs {}", count(it.records_to_close(Level::STANDARD)))
        };
        let pooled = self.view.label_names(&self.view.pooled_labels(self.rows.first()?), 3);
        let open_ends = list_if_any(self.open_ends.iter().map(needs), 4);
        let explained = [
            self.falls_on_failure.then(|| {
                format!("A failure counts as the worst value, so a figure reads “{FAILED}” where too many of them did.")
            }),
            open_ends.map(|needs| format!("For an interval with both ends, {needs} records in a run.")),
        ];
        let titles: Vec<&str> = self.columns.iter().map(|(title, _)| &**title).collect();
        let rows = (0..self.rows.len()).map(|row| {
            let mut cells = Vec::from_iter(self.columns.iter().map(|(_, cells)| cells[row].clone()));
            self.modes.into_iter().for_each(|mode| gather_notes(&mut cells, mode));
            cells
        });
        let pooled = (!pooled.is_empty()).then(|| format!("Each figure covers all values of {pooled}."));
        let footnote = paragraph(remarks.into_iter().chain([pooled]));
        let table = Table::new(self.view.caption(what, &runs), &titles, self.names, rows.collect(), footnote)?;
        Some(Table { legend: paragraph(self.legend.iter().cloned().chain(explained)), ..table })
    }
}

/// A note on several figures of a row is said once, beside its name.
fn gather_notes(row: &mut [Cell], name: usize) {
    let mut all: Vec<char> = row.iter().flat_map(|cell| cell.notes.iter().copied()).collect();
    all.sort_unstable();
    let repeated: Vec<char> =
        all.chunk_by(|a, b| a == b).filter(|alike| alike.len() > 1).map(|alike| alike[0]).collect();
    row.iter_mut().for_each(|cell| cell.notes.retain(|note| !repeated.contains(note)));
    row[name].notes = repeated;
}

fn subject(view: &View, figure: &Figure) -> Subject {
    match (figure.statistic, figure.of.class) {
        (Statistic::Success | Statistic::Failed | Statistic::Answered, _) => Subject::Success,
        (Statistic::Agreement, _) => Subject::Agreement,
        _ if figure.statistic.is_of_measure() && !view.study.measure(figure.measure).is_pace() => Subject::Success,
        (Statistic::P95, Class::All) => Subject::RecordedP95,
        (_, Class::Normal) => Subject::NormalLatency,
        _ => Subject::RecordedP50,
    }
}
