//! Records as they are gathered, a column for each label and measure, before they become the table.

use std::collections::BTreeSet;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use rust_decimal::Decimal;

use super::inputs::Traits;
use super::label::{LabelId, LabelKind};
use super::measure::{Measure, MeasureId};
use super::status::{Status, StatusId};
use super::texts::{Text, Texts};
use super::words::{Class, Row};

// A gap in a column. Each column also ends with its last value, so that a rare one costs little.
pub(super) const NO_TEXT: u32 = u32::MAX;
pub(super) const NO_START: i64 = i64::MIN;

#[derive(Debug)]
pub(super) struct LabelColumn {
    pub kind: LabelKind,
    pub texts: Vec<u32>,
    /// What every row has where `texts` is empty.
    pub constant: u32,
    /// The values that are not worth a look-up, one after another, and where each row's ends.
    pub joined: String,
    pub ends: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct MeasureColumn {
    pub measure: Measure,
    /// NaN is a gap.
    pub values: Vec<f64>,
    /// By rising row, the few amounts of money that a float cannot hold.
    pub exact: Vec<(Row, Decimal)>,
}

/// Readers push records into a batch, which also stores their strings.
#[derive(Debug)]
pub struct Batch {
    /// The names of the labels that say what work was done.
    pub tasks: BTreeSet<String>,
    /// The names of the other settings that change with the mode.
    pub confounders: BTreeSet<String>,
    pub texts: Texts,
    pub(super) labels: IndexMap<String, LabelColumn, FixedState>,
    pub(super) measures: IndexMap<String, MeasureColumn, FixedState>,
    pub(super) statuses: IndexSet<Status, FixedState>,
    pub(super) status: Vec<u32>,
    pub(super) line: Vec<u32>,
    pub(super) started_ns: Vec<i64>,
    /// Each holds from its row until the next.
    pub(super) traits: Vec<(Row, Traits)>,
}

/// The record that was just pushed, to be given its labels and measures.
pub struct NewRecord<'b> {
    pub batch: &'b mut Batch,
    row: Row,
}

#[inline]
fn set<T: Copy>(column: &mut Vec<T>, row: Row, value: T, gap: T) {
    if column.len() == row as usize {
        return column.push(value);
    }
    if column.len() < row as usize {
        column.resize(row as usize + 1, gap);
    }
    column[row as usize] = value;
}

fn extend<T: Copy>(column: &mut Vec<T>, from: Row, values: impl ExactSizeIterator<Item = T>, gap: T) {
    if values.len() > 0 {
        column.resize(from as usize, gap);
        column.extend(values);
    }
}

pub(super) fn unique_value<'c>(joined: &'c str, ends: &[usize], row: Row) -> Option<&'c str> {
    let end = *ends.get(row as usize)?;
    Some(&joined[row.checked_sub(1).map_or(0, |above| ends[above as usize])..end]).filter(|value| !value.is_empty())
}

pub(super) fn traits_at(traits: &[(Row, Traits)], row: Row) -> Traits {
    traits[..traits.partition_point(|(first, _)| *first <= row)].last().map(|(_, traits)| *traits).unwrap_or_default()
}

impl Default for Batch {
    fn default() -> Self {
        let mut batch = Self {
            tasks: BTreeSet::new(),
            confounders: BTreeSet::new(),
            texts: Texts::default(),
            labels: IndexMap::default(),
            measures: IndexMap::default(),
            statuses: IndexSet::from_iter([Status::ANSWERED]),
            status: Vec::new(),
            line: Vec::new(),
            started_ns: Vec::new(),
            traits: Vec::new(),
        };
        for name in LabelId::NAMES {
            batch.label_id(name, LabelKind::Work);
        }
        batch.measure_id(&Measure::ELAPSED);
        batch
    }
}

impl Batch {
    pub fn len(&self) -> usize {
        self.line.len()
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_empty()
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> Text {
        self.texts.intern(text)
    }

    pub fn label_id(&mut self, name: &str, kind: LabelKind) -> LabelId {
        let place = self.labels.get_index_of(name).unwrap_or_else(|| {
            let column =
                LabelColumn { kind, texts: Vec::new(), constant: NO_TEXT, joined: String::new(), ends: Vec::new() };
            self.labels.insert_full(name.to_owned(), column).0
        });
        self.labels[place].kind = self.labels[place].kind.max(kind);
        LabelId(place)
    }

    /// Measures of one name are one measure.
    pub fn measure_id(&mut self, measure: &Measure) -> MeasureId {
        let place = self.measures.get_index_of(&*measure.name).unwrap_or_else(|| {
            let column = MeasureColumn { measure: measure.clone(), values: Vec::new(), exact: Vec::new() };
            self.measures.insert_full(measure.name.to_string(), column).0
        });
        let known = &mut self.measures[place].measure;
        known.is_batch_mean |= measure.is_batch_mean;
        for column in &measure.columns {
            if !known.columns.contains(column) {
                known.columns.push(column.clone());
            }
        }
        MeasureId(place)
    }

    pub fn status_id(&mut self, status: Status) -> StatusId {
        StatusId(self.statuses.insert_full(status).0 as u32)
    }

    /// Adds a record that answered, or else failed with this message.
    #[inline]
    pub fn push(&mut self, line: u32, failure: Option<&str>) -> NewRecord<'_> {
        let failed = failure.map(|message| Status::failed(self.text(message)));
        let status = failed.map_or(StatusId(0), |status| self.status_id(status));
        self.push_with(line, status)
    }

    #[inline]
    pub fn push_with(&mut self, line: u32, status: StatusId) -> NewRecord<'_> {
        self.status.push(status.0);
        self.line.push(line);
        NewRecord { row: self.len() as Row - 1, batch: self }
    }

    /// Says how the records from `first` on were recorded. Calls come by rising row.
    pub fn describe_from(&mut self, first: Row, traits: Traits) {
        if self.traits.last().is_none_or(|(_, last)| *last != traits) {
            self.traits.push((first, traits));
        }
    }

    pub fn traits(&self, row: Row) -> Traits {
        traits_at(&self.traits, row)
    }

    pub fn status(&self, row: Row) -> &Status {
        &self.statuses[self.status[row as usize] as usize]
    }

    pub fn line(&self, row: Row) -> u32 {
        self.line[row as usize]
    }

    #[inline]
    pub fn label(&self, label: LabelId, row: Row) -> Option<Text> {
        let column = &self.labels[label.0];
        Some(*column.texts.get(row as usize).unwrap_or(&column.constant)).filter(|text| *text != NO_TEXT).map(Text)
    }

    #[inline]
    pub fn value(&self, measure: MeasureId, row: Row) -> Option<f64> {
        self.measures[measure.0].values.get(row as usize).copied().filter(|value| !value.is_nan())
    }

    #[inline]
    pub fn started_ns(&self, row: Row) -> Option<i64> {
        self.started_ns.get(row as usize).copied().filter(|start| *start != NO_START)
    }

    pub fn label_ids(&self) -> impl Iterator<Item = LabelId> + use<> {
        (0..self.labels.len()).map(LabelId)
    }

    pub fn measure_ids(&self) -> impl Iterator<Item = MeasureId> + use<> {
        (0..self.measures.len()).map(MeasureId)
    }

    /// Opens an earlier record again.
    pub fn record(&mut self, row: Row) -> NewRecord<'_> {
        NewRecord { batch: self, row }
    }

    /// Adds the records of a batch that was read from further down a file, after `lines_before` lines.
    pub fn append(&mut self, other: Batch, lines_before: u32) {
        let first = self.len() as Row;
        self.tasks.extend(other.tasks);
        self.confounders.extend(other.confounders);
        let texts: Vec<u32> = other.texts.iter().map(|(_, text)| self.texts.intern(text).0).collect();
        let moved = |text: u32| texts.get(text as usize).copied().unwrap_or(NO_TEXT);
        let statuses = other.statuses.into_iter().map(|status| status.map_texts(|text| Text(moved(text.0))));
        let statuses: Vec<u32> = statuses.map(|status| self.status_id(status).0).collect();
        self.status.extend(other.status.iter().map(|id| statuses[*id as usize]));
        self.line.extend(other.line.iter().map(|line| line.saturating_add(lines_before)));
        extend(&mut self.started_ns, first, other.started_ns.into_iter(), NO_START);
        for (name, added) in other.labels {
            let label = self.label_id(&name, added.kind);
            let column = &mut self.labels[label.0];
            extend(&mut column.texts, first, added.texts.into_iter().map(moved), NO_TEXT);
            let before = column.joined.len();
            extend(&mut column.ends, first, added.ends.into_iter().map(|end| before + end), before);
            column.joined += &added.joined;
        }
        for added in other.measures.into_values() {
            let measure = self.measure_id(&added.measure);
            let column = &mut self.measures[measure.0];
            extend(&mut column.values, first, added.values.into_iter(), f64::NAN);
            column.exact.extend(added.exact.into_iter().map(|(row, amount)| (first + row, amount)));
        }
        other.traits.into_iter().for_each(|(row, traits)| self.describe_from(first + row, traits));
    }
}

impl NewRecord<'_> {
    #[inline]
    pub fn set_label(&mut self, label: LabelId, text: Text) -> &mut Self {
        set(&mut self.batch.labels[label.0].texts, self.row, text.0, NO_TEXT);
        self
    }

    /// Only once for a record, and only for the last.
    pub fn set_unique(&mut self, label: LabelId, value: &str) -> &mut Self {
        let column = &mut self.batch.labels[label.0];
        let before = column.joined.len();
        column.joined += value;
        set(&mut column.ends, self.row, column.joined.len(), before);
        self
    }

    /// A value that is not finite is a gap.
    #[inline]
    pub fn set_value(&mut self, measure: MeasureId, value: f64) -> &mut Self {
        // Adding 0 turns -0 into 0, which sorts and prints as expected.
        let value = if value.is_finite() { value + 0.0 } else { f64::NAN };
        set(&mut self.batch.measures[measure.0].values, self.row, value, f64::NAN);
        self
    }

    /// Since the Unix epoch.
    #[inline]
    pub fn started(&mut self, ns: impl Into<Option<i64>>) -> &mut Self {
        if let Some(ns) = ns.into() {
            set(&mut self.batch.started_ns, self.row, ns, NO_START);
        }
        self
    }

    /// Sets a label that may stand for unlike work, or one of those with a meaning, by its name.
    pub fn label<'v>(&mut self, name: &str, value: impl Into<Option<&'v str>>) -> &mut Self {
        self.label_of_kind(name, LabelKind::Work, value)
    }

    pub fn label_of_kind<'v>(&mut self, name: &str, kind: LabelKind, value: impl Into<Option<&'v str>>) -> &mut Self {
        let Some(value) = value.into() else { return self };
        let label = self.batch.label_id(name, kind);
        if kind == LabelKind::Unique {
            return self.set_unique(label, value);
        }
        let text = self.batch.text(value);
        self.set_label(label, text)
    }

    pub fn mode(&mut self, name: &str) -> &mut Self {
        let text = self.batch.text(name);
        self.set_label(LabelId::MODE, text)
    }

    /// A record without one is normal.
    pub fn class(&mut self, class: Class) -> &mut Self {
        self.label("class", class.as_str())
    }

    #[inline]
    pub fn elapsed_ms(&mut self, ms: impl Into<Option<f64>>) -> &mut Self {
        self.set_value(MeasureId::ELAPSED, ms.into().unwrap_or(f64::NAN))
    }

    pub fn measure(&mut self, measure: &Measure, value: impl Into<Option<f64>>) -> &mut Self {
        let Some(value) = value.into() else { return self };
        let measure = self.batch.measure_id(measure);
        self.set_value(measure, value)
    }

    /// A measure whose sums must be exact, as those of money. Only for the last record.
    pub fn amount(&mut self, measure: &Measure, amount: impl Into<Option<Decimal>>) -> &mut Self {
        let Some(amount) = amount.into() else { return self };
        let measure = self.batch.measure_id(measure);
        // A float holds any 15 digits, and parsing rounds them rightly where dividing would not.
        if amount.normalize().mantissa().abs() >= 10_i128.pow(15) {
            self.batch.measures[measure.0].exact.push((self.row, amount));
        }
        self.set_value(measure, amount.to_string().parse().unwrap_or(f64::NAN))
    }
}
