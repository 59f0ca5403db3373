//! Sets one label on many records, without looking up its name.

use crate::study::{LabelId, LabelKind, NewRecord};

/// For one batch. A label that never gets a value leaves no trace in it.
pub struct Labeller<'n> {
    name: &'n str,
    kind: LabelKind,
    id: Option<LabelId>,
}

impl<'n> Labeller<'n> {
    pub fn new(name: &'n str, kind: LabelKind) -> Self {
        Self { name, kind, id: None }
    }

    /// An empty value is none.
    #[inline]
    pub fn set(&mut self, record: &mut NewRecord, value: Option<&str>) {
        let Some(value) = value.filter(|value| !value.is_empty()) else { return };
        let label = *self.id.get_or_insert_with(|| record.batch.label_id(self.name, self.kind));
        let text = record.batch.text(value);
        record.set_label(label, text);
    }
}
