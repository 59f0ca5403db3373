//! Changes to a batch that can only be decided once all the rows of a file are in it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::quality::FixedState;

use super::batch::{Batch, NO_START, NO_TEXT, unique_value};
use super::inputs::Traits;
use super::label::{LabelId, LabelKind};
use super::measure::{Measure, MeasureId};
use super::status::{Status, StatusId};
use super::texts::Text;
use super::words::Row;

/// A text or none, in the room of one.
#[derive(Clone, Copy)]
pub struct MaybeText(u32);

impl From<Option<Text>> for MaybeText {
    fn from(text: Option<Text>) -> Self {
        Self(text.map_or(NO_TEXT, |text| text.0))
    }
}

fn without<T>(column: &mut Vec<T>, rows: &[Row]) {
    let (mut rows, mut row) = (rows.iter().peekable(), 0..);
    column.retain(|_| {
        let row = row.next();
        rows.next_if(|gone| Some(**gone) == row).is_none()
    });
}

impl Batch {
    pub fn label_called(&self, name: &str) -> Option<LabelId> {
        self.labels.get_index_of(name).map(LabelId)
    }

    pub fn measure_called(&self, name: &str) -> Option<MeasureId> {
        self.measures.get_index_of(name).map(MeasureId)
    }

    pub fn label_name(&self, label: LabelId) -> &str {
        self.labels.get_index(label.0).map_or("", |(name, _)| name)
    }

    pub fn kind(&self, label: LabelId) -> LabelKind {
        self.labels[label.0].kind
    }

    /// However the value is stored.
    #[inline]
    pub fn label_text(&self, label: LabelId, row: Row) -> Option<&str> {
        let column = &self.labels[label.0];
        self.label(label, row)
            .map(|text| self.texts.get(text))
            .or_else(|| unique_value(&column.joined, &column.ends, row))
    }

    pub fn measure(&self, measure: MeasureId) -> &Measure {
        &self.measures[measure.0].measure
    }

    /// Each record's value, in order, without the gaps.
    pub fn label_values(&self, label: LabelId) -> impl Iterator<Item = Text> + Clone {
        self.labels[label.0].texts.iter().filter(|text| **text != NO_TEXT).map(|text| Text(*text))
    }

    pub fn has_label_among(&self, label: LabelId, rows: Range<Row>) -> bool {
        let texts = self.labels[label.0].texts.iter().take(rows.end as usize);
        texts.skip(rows.start as usize).any(|text| *text != NO_TEXT)
    }

    /// Gives each record without the label this value.
    pub fn fill_label(&mut self, label: LabelId, value: &str) {
        if self.label_values(label).count() < self.len() {
            let (text, height) = (self.text(value).0, self.len());
            let texts = &mut self.labels[label.0].texts;
            texts.iter_mut().filter(|old| **old == NO_TEXT).for_each(|old| *old = text);
            texts.resize(height, text);
        }
    }

    /// Makes room for so many records in all, in the columns that the last record has.
    pub fn reserve(&mut self, records: usize) {
        let height = self.len();
        fn room<T>(column: &mut Vec<T>, height: usize, records: usize) {
            if height > 0 && column.len() == height {
                column.reserve_exact(records.saturating_sub(height));
            }
        }
        room(&mut self.status, height, records);
        room(&mut self.line, height, records);
        room(&mut self.started_ns, height, records);
        self.labels.values_mut().for_each(|column| room(&mut column.texts, height, records));
        self.measures.values_mut().for_each(|column| room(&mut column.values, height, records));
    }

    pub fn copy_status(&mut self, from: Row, to: Row) {
        self.status[to as usize] = self.status[from as usize];
    }

    /// The measures after it move up.
    pub fn remove_measure(&mut self, name: &str) {
        self.measures.shift_remove(name);
    }

    /// The labels after it move up. One with a meaning only loses its values.
    pub fn remove_label(&mut self, label: LabelId) {
        if label.has_meaning() {
            self.labels[label.0].texts = Vec::new();
        } else {
            self.labels.shift_remove_index(label.0);
        }
    }

    /// Fills an empty batch with a record for each line.
    pub fn push_all(&mut self, lines: &[u32], statuses: impl Iterator<Item = StatusId>) {
        (self.line, self.status) = (lines.to_vec(), statuses.map(|status| status.0).collect());
    }

    pub fn set_status(&mut self, row: Row, status: Status) {
        self.status[row as usize] = self.status_id(status).0;
    }

    /// Gives every record its value.
    pub fn set_labels(&mut self, label: LabelId, texts: Vec<MaybeText>) {
        self.labels[label.0].texts = texts.into_iter().map(|text| text.0).collect();
    }

    /// Gives every record its value, with NaN for a gap.
    pub fn set_values(&mut self, measure: &Measure, values: Vec<f64>) {
        let measure = self.measure_id(measure);
        self.measures[measure.0].values = values;
    }

    /// Takes the measures and start times that were made apart for these records.
    pub fn take_numbers(&mut self, other: Self) {
        self.started_ns = other.started_ns;
        self.measures.extend(other.measures.into_iter().filter(|(_, column)| !column.values.is_empty()));
    }

    pub fn set_starts(&mut self, starts: impl Iterator<Item = Option<i64>>) {
        self.started_ns = starts.map(|start| start.unwrap_or(NO_START)).collect();
    }

    /// Removes some records, given by rising row. The others move up.
    pub fn remove(&mut self, rows: &[Row]) {
        if rows.is_empty() {
            return;
        }
        let moved = |row: Row| row - rows.partition_point(|gone| *gone < row) as Row;
        without(&mut self.status, rows);
        without(&mut self.line, rows);
        without(&mut self.started_ns, rows);
        for column in self.labels.values_mut() {
            without(&mut column.texts, rows);
            let (joined, ends) = (std::mem::take(&mut column.joined), std::mem::take(&mut column.ends));
            for row in (0..ends.len() as Row).filter(|row| rows.binary_search(row).is_err()) {
                column.joined += unique_value(&joined, &ends, row).unwrap_or_default();
                column.ends.push(column.joined.len());
            }
        }
        for column in self.measures.values_mut() {
            without(&mut column.values, rows);
            column.exact.retain(|(row, _)| rows.binary_search(row).is_err());
            column.exact.iter_mut().for_each(|(row, _)| *row = moved(*row));
        }
        self.traits.iter_mut().for_each(|(row, _)| *row = moved(*row));
    }

    pub fn has_simulated(&self) -> bool {
        self.traits.iter().any(|(_, traits)| traits.simulated)
    }

    /// Adds what holds for all the records to what each says of itself.
    pub fn describe_all(&mut self, all: Traits) {
        let (height, usual) = (self.len() as Row, Traits::default());
        self.traits.retain(|(row, _)| *row < height);
        if self.traits.first().is_none_or(|(row, _)| *row > 0) {
            self.traits.insert(0, (0, usual));
        }
        for (_, own) in &mut self.traits {
            *own = Traits {
                cases_pair: own.cases_pair | all.cases_pair,
                assumes_answers: own.assumes_answers | all.assumes_answers,
                time_unit: if own.time_unit == usual.time_unit { all.time_unit } else { own.time_unit },
                starts_only_order: own.starts_only_order | all.starts_only_order,
                starts_are_relative: own.starts_are_relative | all.starts_are_relative,
                modes_run_apart: own.modes_run_apart | all.modes_run_apart,
                one_sitting: own.one_sitting | all.one_sitting,
                modes_are_commands: own.modes_are_commands | all.modes_are_commands,
                classed_by_category: own.classed_by_category | all.classed_by_category,
                simulated: own.simulated | all.simulated,
                sitting: own.sitting.max(all.sitting),
            };
        }
    }

    /// Of all that a record holds, but for its line.
    pub fn hash_of(&self, row: Row) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        (self.status[row as usize], self.started_ns(row)).hash(&mut hasher);
        for column in self.labels.values() {
            let text = column.texts.get(row as usize).unwrap_or(&NO_TEXT);
            (text, unique_value(&column.joined, &column.ends, row)).hash(&mut hasher);
        }
        self.measure_ids().for_each(|measure| self.value(measure, row).map(f64::to_bits).hash(&mut hasher));
        hasher.finish()
    }
}
