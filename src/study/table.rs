//! The one table of records, in polars columns, and its split into cells.

use polars::prelude::*;

use super::batch::{Batch, Sparse};
use super::{Detail, Outcome, Text, Texts};
use crate::Result;

/// A record's place in the table. Rows follow the order of the files and their lines.
pub type Row = u32;

type Array<T> = <T as PolarsDataType>::Array;

const CELL: &str = "cell";

#[derive(Debug)]
pub struct Table {
    frame: DataFrame,
    // The frame's own buffers, typed once so that reading a row needs no look-up.
    outcome: Array<UInt32Type>,
    line: Array<UInt32Type>,
    case: Array<UInt32Type>,
    elapsed_ms: Array<Float64Type>,
    started_ns: Array<Int64Type>,
    outcomes: Vec<Outcome>,
    details: Vec<(Row, Detail)>,
    /// The place of each row among the details, up to the last row that has any.
    detail_of_row: Vec<Option<u32>>,
    trace_ids: Texts,
}

fn dense(name: &str, values: Vec<u32>) -> Column {
    UInt32Chunked::from_vec(name.into(), values).into_column()
}

fn sparse<T: PolarsNumericType>(name: &str, column: Sparse<T::Native>) -> ChunkedArray<T> {
    let validity = column.present.contains(&false).then(|| column.present.into());
    ChunkedArray::from_vec_validity(name.into(), column.values, validity)
}

impl Table {
    /// `cell_of_row` numbers the cell that each record of the batch belongs to.
    pub(crate) fn new(batch: Batch, cell_of_row: Vec<u32>) -> Result<(Self, Texts)> {
        let frame = DataFrame::new_infer_height(vec![
            dense(CELL, cell_of_row),
            dense("outcome", batch.outcome),
            dense("line", batch.line),
            sparse::<UInt32Type>("case", batch.case).into_column(),
            sparse::<Float64Type>("elapsed_ms", batch.elapsed_ms).into_column(),
            sparse::<Int64Type>("started_ns", batch.started_ns).into_column(),
        ])?;
        let mut detail_of_row = vec![None; batch.details.last().map_or(0, |(row, _)| *row as usize + 1)];
        for (place, (row, _)) in batch.details.iter().enumerate() {
            detail_of_row[*row as usize] = Some(place as u32);
        }
        let table = Self {
            outcome: frame.column("outcome")?.u32()?.downcast_as_array().clone(),
            line: frame.column("line")?.u32()?.downcast_as_array().clone(),
            case: frame.column("case")?.u32()?.downcast_as_array().clone(),
            elapsed_ms: frame.column("elapsed_ms")?.f64()?.downcast_as_array().clone(),
            started_ns: frame.column("started_ns")?.i64()?.downcast_as_array().clone(),
            frame,
            outcomes: batch.outcomes.into_iter().collect(),
            details: batch.details,
            detail_of_row,
            trace_ids: batch.trace_ids,
        };
        Ok((table, batch.texts))
    }

    /// Each cell's number and its rows, in the order of the files.
    pub(crate) fn cells(&self) -> Result<Vec<(u32, Vec<Row>)>> {
        let cell_of_row = self.frame.column(CELL)?.u32()?.downcast_as_array();
        let groups = self.frame.group_by_stable([CELL])?.into_groups();
        let cells = groups.iter().map(|group| {
            let rows: Vec<Row> = match group {
                GroupsIndicator::Idx((_, rows)) => rows.to_vec(),
                GroupsIndicator::Slice([first, length]) => (first..first + length).collect(),
            };
            (cell_of_row.value(rows[0] as usize), rows)
        });
        Ok(cells.collect())
    }

    /// Whether these rows, and so any part of them, would stay as they are if sorted by time.
    pub(crate) fn is_in_time_order(&self, rows: &[Row]) -> bool {
        rows.iter().filter_map(|row| self.started_ns(*row)).is_sorted()
    }

    /// Sorts by start time if every row has one. Otherwise the order of the files must do.
    pub(crate) fn sort_by_time(&self, rows: &mut [Row]) {
        if rows.iter().all(|row| self.started_ns(*row).is_some()) {
            let started = self.started_ns.values();
            rows.sort_by_key(|row| started[*row as usize]);
        }
    }

    #[inline]
    pub fn outcome(&self, row: Row) -> &Outcome {
        &self.outcomes[self.outcome_id(row)]
    }

    /// The place of the row's outcome in [`Self::outcomes`].
    #[inline]
    pub fn outcome_id(&self, row: Row) -> usize {
        self.outcome.value(row as usize) as usize
    }

    /// Every distinct outcome.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    pub fn line(&self, row: Row) -> u32 {
        self.line.value(row as usize)
    }

    #[inline]
    pub fn case(&self, row: Row) -> Option<Text> {
        self.case.get(row as usize).map(Text)
    }

    #[inline]
    pub fn elapsed_ms(&self, row: Row) -> Option<f64> {
        self.elapsed_ms.get(row as usize)
    }

    #[inline]
    pub fn started_ns(&self, row: Row) -> Option<i64> {
        self.started_ns.get(row as usize)
    }

    pub fn detail(&self, row: Row) -> Option<&Detail> {
        let place = (*self.detail_of_row.get(row as usize)?)?;
        Some(&self.details[place as usize].1)
    }

    pub fn trace_id(&self, row: Row) -> Option<&str> {
        Some(self.trace_ids.get(self.detail(row)?.trace_id?.0))
    }

    /// Whether any record holds tokens, cost, amounts or leg times.
    pub fn has_details(&self) -> bool {
        !self.details.is_empty()
    }
}
