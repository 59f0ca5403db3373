//! Selects and groups the table's rows by their labels.

use super::batch::NO_TEXT;
use super::label::{Condition, LabelId};
use super::split::split;
use super::table::RecordTable;
use super::texts::{Text, Texts};
use super::words::Row;

/// Some rows, split by the values that they have for some labels. Each part keeps the order of its rows.
pub type Partition = Vec<(Vec<Option<Text>>, Vec<Row>)>;

impl RecordTable {
    /// Splits `rows` by these labels, in order of first appearance.
    pub fn partition(&self, rows: &[Row], labels: &[LabelId]) -> Partition {
        let mut parts = Vec::from_iter((!rows.is_empty()).then(|| rows.to_vec()));
        let keys = labels.iter().filter(|label| self.varies(**label));
        for column in keys.clone().map(|label| self.column(*label)) {
            parts = parts.into_iter().flat_map(|part| split(part, usize::MAX, &column).unwrap_or_default()).collect();
        }
        if keys.count() > 1 {
            let mut places = foldhash::HashMap::from_iter(parts.iter().map(|part| (part[0], 0)));
            rows.iter()
                .enumerate()
                .for_each(|(place, row)| places.get_mut(row).into_iter().for_each(|first| *first = place));
            parts.sort_by_key(|part| places[&part[0]]);
        }
        parts.into_iter().map(|rows| (labels.iter().map(|label| self.label(*label, rows[0])).collect(), rows)).collect()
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
        let (column, wanted) =
            (self.column(*label), value.as_ref().map_or(Some(NO_TEXT), |value| Some(texts.find(value)?.0)));
        rows.iter().copied().filter(|row| (Some(column(*row)) == wanted) != *is_negated).collect()
    }
}
