//! Records as they are gathered, a column a field, before they become the table.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Detail, Failure, Fault, Mode, ModeKind, Outcome, Record, Text, Texts, TraceId};

/// A column that may have gaps, laid out as polars takes it over without a copy.
#[derive(Debug, Default)]
pub(crate) struct Sparse<T> {
    pub values: Vec<T>,
    pub present: Vec<bool>,
}

impl<T: Copy + Default> Sparse<T> {
    fn push(&mut self, value: Option<T>) {
        self.values.push(value.unwrap_or_default());
        self.present.push(value.is_some());
    }

    fn append(&mut self, other: &Self, map: impl Fn(T) -> T) {
        self.values.extend(other.values.iter().map(|value| map(*value)));
        self.present.extend_from_slice(&other.present);
    }

    pub fn get(&self, row: usize) -> Option<T> {
        self.present[row].then(|| self.values[row])
    }
}

/// Readers push records into a batch, which also stores their strings.
#[derive(Debug, Default)]
pub struct Batch {
    pub(crate) texts: Texts,
    pub(crate) trace_ids: Texts,
    pub(crate) outcomes: IndexSet<Outcome, FixedState>,
    pub(crate) outcome: Vec<u32>,
    pub(crate) line: Vec<u32>,
    pub(crate) case: Sparse<u32>,
    pub(crate) elapsed_ms: Sparse<f64>,
    pub(crate) started_ns: Sparse<i64>,
    /// By rising row, for the records that have any.
    pub(crate) details: Vec<(u32, Detail)>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.line.len()
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_empty()
    }

    pub fn text(&mut self, text: &str) -> Text {
        self.texts.intern(text)
    }

    pub fn trace_id(&mut self, id: &str) -> TraceId {
        TraceId(self.trace_ids.intern(id))
    }

    pub fn mode(&mut self, name: &str) -> Mode {
        Mode { name: self.text(name), kind: ModeKind::of_name(name) }
    }

    pub fn fault(&mut self, name: &str) -> Fault {
        Fault { name: self.text(name), is_disagreement: name == "disagreement" }
    }

    pub fn failure(&mut self, leg: Option<&str>, message: &str) -> Failure {
        Failure { leg: leg.map(|leg| self.text(leg)), message: self.text(message) }
    }

    /// The distinct warnings among these, in order.
    pub fn warnings<'a>(&mut self, warnings: impl IntoIterator<Item = &'a str>) -> Vec<Text> {
        let mut distinct = Vec::new();
        for warning in warnings {
            let warning = self.text(warning);
            if !distinct.contains(&warning) {
                distinct.push(warning);
            }
        }
        distinct
    }

    pub fn push(&mut self, record: Record) {
        let Record { line, case, elapsed_ms, started_ns, outcome, detail } = record;
        let outcome = self.outcomes.insert_full(outcome).0 as u32;
        self.push_known(Record { line, case, elapsed_ms, started_ns, outcome, detail });
    }

    /// Adds a record whose outcome an earlier one of this batch had.
    #[inline]
    pub(crate) fn push_known(&mut self, record: Record<u32>) {
        if record.detail != Detail::default() {
            self.details.push((self.len() as u32, record.detail));
        }
        self.outcome.push(record.outcome);
        self.line.push(record.line);
        self.case.push(record.case.map(|case| case.0));
        self.elapsed_ms.push(record.elapsed_ms);
        self.started_ns.push(record.started_ns);
    }

    /// Adds the records of a batch that was read from further down a file, after `lines_before` lines.
    pub(crate) fn append(&mut self, other: Batch, lines_before: u32) {
        let rows_before = self.len() as u32;
        let texts: Vec<Text> = other.texts.iter().map(|(_, text)| self.texts.intern(text)).collect();
        let moved = |text: Text| texts[text.index()];
        let outcomes: Vec<u32> = (other.outcomes.into_iter())
            .map(|outcome| self.outcomes.insert_full(outcome.map_texts(moved)).0 as u32)
            .collect();
        self.outcome.extend(other.outcome.iter().map(|id| outcomes[*id as usize]));
        self.line.extend(other.line.iter().map(|line| line.saturating_add(lines_before)));
        // A gap holds 0, and the mode of its record ensures that there is a text 0.
        self.case.append(&other.case, |case| moved(Text(case)).0);
        self.elapsed_ms.append(&other.elapsed_ms, |time| time);
        self.started_ns.append(&other.started_ns, |time| time);
        for (row, detail) in other.details {
            let trace_id = detail.trace_id.map(|id| self.trace_id(other.trace_ids.get(id.0)));
            self.details.push((row + rows_before, Detail { trace_id, ..detail }));
        }
    }
}
