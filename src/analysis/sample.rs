//! The values behind a figure, in one sitting or in several.

use std::sync::Arc;

use super::row_set::RowSet;
use crate::cache::Cache;
use crate::stats::{Series, without};
use crate::study::{LabelId, RecordTable, Row};

pub struct Sample {
    pub rows: Arc<RowSet>,
    /// One for each row, but for throughput. A time or speed without a full answer is infinitely bad.
    pub values: Series,
    /// The sitting of each run of the values.
    pub(super) sittings: Vec<usize>,
    /// For throughput, how long each value was counted over.
    pub(super) span_s: Option<f64>,
    /// For throughput, whether much of that time was another mode's turn.
    pub(super) stood_idle: bool,
    /// Each value is of a whole case, and its row only names that case.
    pub(super) is_of_cases: bool,
    /// The values with the cells of some labels as their cases, and single cells by their number.
    pub(super) by_cell: Cache<Vec<LabelId>, Arc<Series>>,
    pub(super) cells: Cache<(Vec<LabelId>, usize), Arc<Sample>>,
}

impl Sample {
    pub(super) fn of(rows: Arc<RowSet>, values: Vec<f64>, sitting: usize) -> Self {
        let cases = rows.cases.clone().filter(|_| rows.len() == values.len());
        let values = Series::new(values, cases);
        Self {
            rows,
            values,
            sittings: vec![sitting],
            span_s: None,
            stood_idle: false,
            is_of_cases: false,
            by_cell: Cache::default(),
            cells: Cache::default(),
        }
    }

    /// Of throughput, with a value for each span of time.
    pub(super) fn of_spans(rows: Arc<RowSet>, values: Vec<f64>, sitting: usize, span_s: f64) -> Self {
        Self { values: Series::new(values, None), span_s: Some(span_s), ..Self::of(rows, Vec::new(), sitting) }
    }

    /// Other records of the same sitting, with a value for each.
    pub fn beside(&self, rows: Arc<RowSet>, values: Vec<f64>) -> Arc<Self> {
        Arc::new(Self::of(rows, values, self.sittings[0]))
    }

    /// There is a value for each row, and NaN is a gap.
    pub(super) fn without_gaps(table: &RecordTable, rows: Arc<RowSet>, values: Vec<f64>, sitting: usize) -> Self {
        if !values.iter().fold(false, |any, value| any | value.is_nan()) {
            return Self::of(rows, values, sitting);
        }
        let gaps = Vec::from_iter((0..values.len()).filter(|place| values[*place].is_nan()));
        Self::of(rows.without(table, &gaps), without(&values, &gaps), sitting)
    }

    /// Of the records whose place passes. Throughput has no value for each, and stays whole.
    pub(super) fn keeping(self: &Arc<Self>, table: &RecordTable, is_kept: impl Fn(usize) -> bool) -> Arc<Self> {
        if self.span_s.is_some() {
            return Arc::clone(self);
        }
        let (mut places, mut runs) = (Vec::new(), Vec::new());
        for (run, sitting) in self.values.runs().zip(&self.sittings) {
            let before = places.len();
            places.extend(run.filter(|place| is_kept(*place)));
            runs.extend((places.len() > before).then_some((*sitting, places.len())));
        }
        let rows = RowSet::new(table, Vec::from_iter(places.iter().map(|place| self.rows[*place])));
        let kept = Self::in_runs(rows, places.iter().map(|place| self.values[*place]).collect(), runs, None);
        Arc::new(Self { is_of_cases: self.is_of_cases, ..kept })
    }

    /// The samples of several sittings, one after another.
    pub(super) fn joined<'v>(table: &RecordTable, samples: impl IntoIterator<Item = &'v Arc<Self>>) -> Arc<Self> {
        let samples = Vec::from_iter(samples);
        if let [only] = samples[..] {
            return Arc::clone(only);
        }
        let (mut rows, mut values, mut runs) = (Vec::new(), Vec::new(), Vec::new());
        for sample in &samples {
            rows.extend_from_slice(&sample.rows);
            values.extend_from_slice(&sample.values);
            runs.push((sample.sittings[0], values.len()));
        }
        let span_s = samples.iter().filter_map(|it| it.span_s).reduce(f64::min);
        let stood_idle = samples.iter().any(|it| it.stood_idle);
        Arc::new(Self { stood_idle, ..Self::in_runs(RowSet::new(table, rows), values, runs, span_s) })
    }

    /// Each run is a sitting, and the place where its values end.
    fn in_runs(rows: Arc<RowSet>, values: Vec<f64>, runs: Vec<(usize, usize)>, span_s: Option<f64>) -> Self {
        let (whole, (sittings, ends)) = (Self::of(rows, values, 0), runs.into_iter().unzip());
        Self { values: whole.values.in_runs(ends), sittings, span_s, ..whole }
    }

    /// Each row with its value.
    pub fn each(&self) -> impl Iterator<Item = (Row, f64)> {
        self.rows.iter().copied().zip(self.values.iter().copied())
    }
}
