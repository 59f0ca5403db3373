//! The values behind a figure in one run.

use std::sync::Arc;

use super::roster::Roster;
use crate::stats::{Series, without};
use crate::study::{RecordTable, Row};

#[derive(Debug)]
pub struct Sample {
    pub rows: Arc<Roster>,
    /// One for each row, but for throughput. A time or speed without a full answer is infinitely bad.
    pub values: Series,
    /// For throughput, how long each value was counted over.
    pub(super) span_s: Option<f64>,
}

impl Sample {
    pub fn new(rows: Arc<Roster>, values: Vec<f64>) -> Arc<Self> {
        let cases = rows.cases.clone().filter(|_| rows.len() == values.len());
        Arc::new(Self { rows, values: Series::new(values, cases), span_s: None })
    }

    /// There is a value for each row, and NaN is a gap.
    pub(super) fn without_gaps(table: &RecordTable, rows: Arc<Roster>, values: Vec<f64>) -> Arc<Self> {
        if !values.iter().fold(false, |any, value| any | value.is_nan()) {
            return Self::new(rows, values);
        }
        let gaps = Vec::from_iter((0..values.len()).filter(|place| values[*place].is_nan()));
        Self::new(rows.without(table, &gaps), without(&values, &gaps))
    }

    pub(super) fn keeping(self: &Arc<Self>, table: &RecordTable, is_kept: impl Fn(Row) -> bool) -> Arc<Self> {
        match Vec::from_iter((0..self.rows.len()).filter(|place| !is_kept(self.rows[*place]))) {
            // Throughput has no value for each row.
            gone if gone.is_empty() || self.span_s.is_some() => Arc::clone(self),
            gone => Self::new(self.rows.without(table, &gone), without(&self.values, &gone)),
        }
    }

    /// Several samples, one after another.
    pub(super) fn joined<'v>(table: &RecordTable, samples: impl IntoIterator<Item = &'v Arc<Self>>) -> Arc<Self> {
        let samples = Vec::from_iter(samples);
        if let [only] = samples[..] {
            return Arc::clone(only);
        }
        let rows = Vec::from_iter(samples.iter().map(|sample| &sample.rows[..])).concat();
        Self::new(Roster::new(table, rows), Vec::from_iter(samples.iter().map(|sample| &sample.values[..])).concat())
    }

    /// Each row with its value.
    pub fn each(&self) -> impl Iterator<Item = (Row, f64)> {
        self.rows.iter().copied().zip(self.values.iter().copied())
    }
}
