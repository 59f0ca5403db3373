//! Sets one label on many records, without looking up its name or a value that repeats.

use crate::study::{LabelId, LabelKind, NewRecord, Text};

/// For one batch. A label that never gets a value leaves no trace in it.
pub struct Labeller<'n> {
    name: &'n str,
    kind: LabelKind,
    last: Option<(LabelId, Text)>,
}

impl<'n> Labeller<'n> {
    pub fn new(name: &'n str, kind: LabelKind) -> Self {
        Self { name, kind, last: None }
    }

    /// An empty value is none.
    #[inline]
    pub fn set(&mut self, record: &mut NewRecord, value: Option<&str>) {
        let Some(value) = value.filter(|value| !value.is_empty()) else { return };
        let batch = &mut *record.batch;
        let (label, text) = match self.last {
            Some((label, text)) if batch.texts.get(text) == value => (label, text),
            Some((label, _)) => (label, batch.text(value)),
            None => (batch.label_id(self.name, self.kind), batch.text(value)),
        };
        self.last = Some((label, text));
        record.set_label(label, text);
    }
}
