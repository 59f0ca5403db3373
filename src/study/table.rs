//! The one table of records, in polars columns.

use polars::prelude::{ChunkedArray, Float64Type, PolarsDataType, PolarsNumericType, UInt32Type};
use rust_decimal::Decimal;

use super::batch::{Batch, NO_START, NO_TEXT, traits_at, unique_value};
use super::inputs::Traits;
use super::label::LabelId;
use super::measure::MeasureId;
use super::split::distinct;
use super::status::Status;
use super::texts::{Text, Texts};
use super::words::Row;

type Values<T> = <T as PolarsDataType>::Array;

/// Its columns are typed arrays. A `DataFrame` would link polars' code for every type, a third of the program's size.
#[derive(Debug)]
pub struct RecordTable {
    // A column is empty where no row has a value.
    pub(super) labels: Vec<Values<UInt32Type>>,
    measures: Vec<Values<Float64Type>>,
    /// Every label's values are numbers below this.
    pub(super) text_count: u64,
    /// What each label is where its column is empty, as it is if all rows have one value.
    constants: Vec<u32>,
    uniques: Vec<(String, Vec<usize>)>,
    exact: Vec<Vec<(Row, Decimal)>>,
    statuses: Vec<Status>,
    status: Vec<u32>,
    line: Vec<u32>,
    started_ns: Vec<i64>,
    all_have_starts: bool,
    traits: Vec<(Row, Traits)>,
}

impl RecordTable {
    pub(super) fn new(batch: Batch) -> (Self, Texts) {
        fn column<T: PolarsNumericType>(mut values: Vec<T::Native>, gap: T::Native, height: usize) -> Values<T> {
            values.resize(if values.is_empty() { 0 } else { height }, gap);
            ChunkedArray::<T>::from_vec("".into(), values).downcast_as_array().clone()
        }
        let height = batch.len();
        let (mut labels, mut uniques, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for label in batch.labels.into_values() {
            let first = label.texts.first().copied().unwrap_or(label.constant);
            let is_constant = (first == NO_TEXT || label.texts.len() == height)
                && label.texts.get(1..).is_none_or(|rest| label.texts.starts_with(rest));
            let texts = if is_constant { Vec::new() } else { label.texts };
            labels.push(column::<UInt32Type>(texts, NO_TEXT, height));
            constants.push(first);
            uniques.push((label.joined, label.ends));
        }
        let (mut measures, mut exact) = (Vec::new(), Vec::new());
        for measure in batch.measures.into_values() {
            let values = if measure.values.iter().all(|value| value.is_nan()) { Vec::new() } else { measure.values };
            measures.push(column::<Float64Type>(values, f64::NAN, height));
            exact.push(measure.exact);
        }
        let Batch { texts, statuses, status, line, started_ns, traits, .. } = batch;
        let all_have_starts = started_ns.len() == height && !started_ns.contains(&NO_START);
        let (text_count, statuses) = (texts.iter().len() as u64, statuses.into_iter().collect());
        (
            Self {
                text_count,
                labels,
                measures,
                constants,
                uniques,
                exact,
                statuses,
                status,
                line,
                started_ns,
                all_have_starts,
                traits,
            },
            texts,
        )
    }

    /// Sorts by start time if every row has one. Otherwise the order of the files must do.
    pub fn sort_by_time(&self, rows: &mut [Row]) {
        let start = |row: &Row| self.started_ns[*row as usize];
        if self.have_starts(rows) && !rows.is_sorted_by_key(start) {
            rows.sort_by_cached_key(start);
        }
    }

    /// By row. Only for rows that [`Self::have_starts`].
    pub fn starts(&self) -> &[i64] {
        &self.started_ns
    }

    pub fn have_starts(&self, rows: &[Row]) -> bool {
        self.all_have_starts || rows.iter().all(|row| self.started_ns(*row).is_some())
    }

    /// Whether any two records differ in this label. Never true of a unique one.
    pub fn varies(&self, label: LabelId) -> bool {
        !self.labels[label.0].values().is_empty()
    }

    /// Gives each row's value as a number, without a look-up of the column.
    #[inline]
    pub fn column(&self, label: LabelId) -> impl Fn(Row) -> u32 {
        let (texts, constant) = (&self.labels[label.0].values()[..], self.constants[label.0]);
        move |row| texts.get(row as usize).copied().unwrap_or(constant)
    }

    /// The values that any record has, or `None` if there are more than `most`.
    pub(super) fn distinct(&self, label: LabelId, most: usize) -> Option<foldhash::HashSet<Text>> {
        distinct(
            if self.varies(label) { self.labels[label.0].values() } else { &self.constants[label.0..=label.0] },
            most,
        )
    }

    /// `None` also for a unique label, whose values only [`Self::unique`] gives.
    #[inline]
    pub fn label(&self, label: LabelId, row: Row) -> Option<Text> {
        Some(self.column(label)(row)).filter(|text| *text != NO_TEXT).map(Text)
    }

    /// As it was recorded, and so not fit to publish.
    pub(super) fn unique(&self, label: LabelId, row: Row) -> Option<&str> {
        let (joined, ends) = &self.uniques[label.0];
        unique_value(joined, ends, row)
    }

    #[inline]
    pub fn case(&self, row: Row) -> Option<Text> {
        self.label(LabelId::CASE, row)
    }

    #[inline]
    pub fn value(&self, measure: MeasureId, row: Row) -> Option<f64> {
        self.measures[measure.0].values().get(row as usize).copied().filter(|value| !value.is_nan())
    }

    /// As [`Self::value`] for many rows, with NaN for a gap.
    pub fn values_of(&self, measure: MeasureId, rows: &[Row]) -> Vec<f64> {
        let values = &self.measures[measure.0].values()[..];
        rows.iter().map(|row| values.get(*row as usize).copied().unwrap_or(f64::NAN)).collect()
    }

    /// A row's case as a small number, which is 0 where it has none.
    pub fn case_id(&self, row: Row) -> u32 {
        self.column(LabelId::CASE)(row).wrapping_add(1)
    }

    pub fn case_ids(&self, rows: &[Row]) -> Vec<u32> {
        let case = self.column(LabelId::CASE);
        rows.iter().map(|row| case(*row).wrapping_add(1)).collect()
    }

    /// A value with the digits that it was recorded in, for sums of money.
    pub fn amount(&self, measure: MeasureId, row: Row) -> Option<Decimal> {
        let exact = &self.exact[measure.0];
        match exact.binary_search_by_key(&row, |(row, _)| *row) {
            Ok(place) => Some(exact[place].1),
            Err(_) => self.value(measure, row)?.to_string().parse().ok(),
        }
    }

    /// Whether some amount has more digits than its value.
    pub fn has_long_amounts(&self, measure: MeasureId) -> bool {
        !self.exact[measure.0].is_empty()
    }

    /// Whether any record holds this measure.
    pub fn holds(&self, measure: MeasureId) -> bool {
        !self.measures[measure.0].values().is_empty()
    }

    #[inline]
    pub fn status(&self, row: Row) -> &Status {
        &self.statuses[self.status[row as usize] as usize]
    }

    /// The places of the rows whose status passes.
    pub fn places_where(&self, rows: &[Row], passes: impl Fn(&Status) -> bool) -> Vec<usize> {
        let (mut places, mut last, mut has_passed) = (Vec::new(), None, false);
        for (place, id) in rows.iter().map(|row| self.status[*row as usize]).enumerate() {
            if last.replace(id) != Some(id) {
                has_passed = passes(&self.statuses[id as usize]);
            }
            if has_passed {
                places.push(place);
            }
        }
        places
    }

    pub fn has_status(&self, rows: &[Row], passes: impl Fn(&Status) -> bool) -> bool {
        // Most studies have no such status at all, and need no look at their rows.
        (rows.len() < self.statuses.len() || self.statuses.iter().any(&passes))
            && rows.iter().any(|row| passes(self.status(*row)))
    }

    /// Every distinct status.
    pub fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    /// Each distinct status of these rows and how often it occurs, in order of first appearance.
    pub fn tally(&self, rows: &[Row]) -> Vec<(&Status, u64)> {
        let mut counts = indexmap::IndexMap::<u32, u64, foldhash::fast::FixedState>::default();
        let (mut last, mut alike) = (None, 0);
        for id in rows.iter().map(|row| Some(self.status[*row as usize])).chain([None]) {
            if id != last {
                last.into_iter().for_each(|last| *counts.entry(last).or_default() += alike);
                (last, alike) = (id, 0);
            }
            alike += 1;
        }
        counts.into_iter().map(|(id, count)| (&self.statuses[id as usize], count)).collect()
    }

    pub fn line(&self, row: Row) -> u32 {
        self.line[row as usize]
    }

    #[inline]
    pub fn started_ns(&self, row: Row) -> Option<i64> {
        self.started_ns.get(row as usize).copied().filter(|start| *start != NO_START)
    }

    pub fn traits(&self, row: Row) -> Traits {
        traits_at(&self.traits, row)
    }

    /// The stretches of rows, up to `end`, that were each recorded in one way.
    pub(super) fn spans_of(&self, end: Row) -> impl Iterator<Item = (std::ops::Range<Row>, Traits)> {
        let ends = self.traits.iter().skip(1).map(|(first, _)| *first).chain([end]);
        self.traits.iter().zip(ends).map(|((first, traits), end)| (*first..end, *traits))
    }

    /// The distinct ways in which these rows were recorded.
    pub fn traits_of(&self, rows: &[Row]) -> Vec<Traits> {
        if let ([(0, only)], [_, ..]) = (&self.traits[..], rows) {
            return vec![*only];
        }
        let (mut found, mut span) = (indexmap::IndexSet::<Traits, foldhash::fast::FixedState>::default(), 0..0);
        for row in rows {
            if !span.contains(row) {
                let next = self.traits.partition_point(|(first, _)| first <= row);
                let first = self.traits[..next].last().map_or(0, |(first, _)| *first);
                span = first..self.traits.get(next).map_or(Row::MAX, |(first, _)| *first);
                found.insert(self.traits(*row));
            }
        }
        found.into_iter().collect()
    }
}
