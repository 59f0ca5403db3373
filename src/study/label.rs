//! Labels: the text that says what a record measured.

use std::sync::Arc;

/// A table for each of more values than this would not be read.
pub const MOST_GROUPS: usize = 10_000;

/// Keeps the modes that `--mode-from` replaces, so that they are not pooled in silence.
pub(super) const RECORDED_MODE: &str = "recorded_mode";

/// A label's place in its batch or study. Those with a meaning have the same place in all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelId(pub(super) usize);

impl LabelId {
    pub const RUN: Self = Self(0);
    pub const ENVIRONMENT: Self = Self(1);
    pub const PHASE: Self = Self(2);
    pub const MODE: Self = Self(3);
    pub const CLASS: Self = Self(4);
    pub const CASE: Self = Self(5);

    pub(super) const NAMES: [&str; 6] = ["run", "environment", "phase", "mode", "class", "case"];

    /// Whether it is one of the six above.
    pub fn has_meaning(self) -> bool {
        self.0 < Self::NAMES.len()
    }
}

/// From the most telling to the least. Where files disagree on a label, the least holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKind {
    /// The benchmark's author set its values against each other, as scenarios or parameters. It is always a group.
    Setting,
    /// It may stand for unlike work, as a column `concurrency` or a URL does, so every comparison looks at it.
    Work,
    /// It selects, and groups when asked to: a count of repeats, a status code, a thread's name.
    Detail,
    /// Nearly every record has a value of its own. It selects, and is never a group.
    Unique,
}

impl LabelKind {
    pub fn may_be_unlike_work(self) -> bool {
        self <= Self::Work
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    /// As it was recorded. Show it through `Study::publishable`.
    pub name: String,
    pub kind: LabelKind,
}

/// Selects the records whose label has, or has not, one value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Condition {
    pub label: LabelId,
    /// As it was recorded. `None` stands for the records without the label. Every question about a group copies it.
    pub value: Option<Arc<str>>,
    pub is_negated: bool,
}

impl Condition {
    pub fn is(label: LabelId, value: Option<&str>) -> Self {
        Self { label, value: value.map(Arc::from), is_negated: false }
    }
}
