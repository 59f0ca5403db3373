//! Selects and groups the table's rows by their labels.

use polars::prelude::*;

use super::batch::NO_TEXT;
use super::label::{Condition, LabelId};
use super::split::split;
use super::table::{FITS, RecordTable, column_name};
use super::texts::{Text, Texts};
use super::words::Row;

/// To hand fewer rows than this to polars takes longer than to group them, and a study may have thousands of such cells.
const FEW_ROWS: usize = 1024;

/// Some rows, split by the values that they have for some labels. Each part keeps the order of its rows.
pub type Partition = Vec<(Vec<Option<Text>>, Vec<Row>)>;

/// Polars has threads of its own. One of ours that waited on them would steal job after job, until its stack ran out.
fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|cause| std::panic::resume_unwind(cause))
}

impl RecordTable {
    /// The columns of these labels, for these rows only.
    fn taken(&self, rows: &[Row], labels: &[LabelId]) -> DataFrame {
        let columns = self.frame.select(labels.iter().map(|label| column_name(*label))).expect(FITS);
        if rows.len() == self.frame.height() && rows.is_sorted() {
            return columns;
        }
        columns.take(&IdxCa::from_slice("".into(), rows)).expect(FITS)
    }

    /// Splits `rows` by these labels, in order of first appearance.
    pub fn partition(&self, rows: &[Row], labels: &[LabelId]) -> Partition {
        let part = |rows: Vec<Row>| (labels.iter().map(|label| self.label(*label, rows[0])).collect(), rows);
        let mut keys: Vec<LabelId> = labels.iter().copied().filter(|label| self.varies(*label)).collect();
        keys.sort_unstable();
        keys.dedup();
        if keys.is_empty() {
            return Vec::from_iter((!rows.is_empty()).then(|| part(rows.to_vec())));
        }
        if rows.len() < FEW_ROWS {
            let values = |row: Row| Vec::from_iter(keys.iter().map(|label| self.label(*label, row)));
            return split(rows.iter().copied(), usize::MAX, values).into_iter().flatten().map(part).collect();
        }
        let groups = apart(|| {
            let frame = self.taken(rows, &keys);
            frame.group_by_stable(keys.iter().copied().map(column_name)).expect(FITS).into_groups()
        });
        let parts = groups.iter().map(|group| match group {
            GroupsIndicator::Idx((_, places)) => part(places.iter().map(|place| rows[*place as usize]).collect()),
            GroupsIndicator::Slice([first, length]) => part(rows[first as usize..][..length as usize].to_vec()),
        });
        parts.collect()
    }

    /// Those of `rows` that meet the condition, in their order.
    pub(super) fn select(&self, rows: &[Row], condition: &Condition, texts: &Texts) -> Vec<Row> {
        let Condition { label, value, is_negated } = condition;
        if !self.varies(*label) {
            let constant = self.label(*label, 0).map(|text| texts.get(text));
            let meets =
                |row: &&Row| (constant.or_else(|| self.unique(*label, **row)) == value.as_deref()) != *is_negated;
            return rows.iter().filter(meets).copied().collect();
        }
        let Some(wanted) = value.as_ref().map_or(Some(NO_TEXT), |value| Some(texts.find(value)?.0)) else {
            return if *is_negated { rows.to_vec() } else { Vec::new() };
        };
        apart(|| {
            let frame = self.taken(rows, &[*label]);
            let column = frame.columns()[0].u32().expect(FITS);
            let mask = if *is_negated { column.not_equal(wanted) } else { column.equal(wanted) };
            IdxCa::from_slice("".into(), rows).filter(&mask).expect(FITS).into_no_null_iter().collect()
        })
    }
}
