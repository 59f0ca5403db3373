//! A finding in words, and the figures that it qualifies.

use crate::study::{Row, RunId, Text};

/// A kind of figure that a finding qualifies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    NormalLatency,
    RecordedP50,
    RecordedP95,
    Comparison,
    Success,
    Agreement,
}

#[derive(Debug, Clone)]
pub struct Caveat {
    pub code: &'static str,
    /// What every finding of this code means.
    pub meaning: &'static str,
    pub message: String,
    /// What the author can do about it. Only the terminal shows it.
    pub advice: Option<String>,
    /// `None` for a file that is part of no run.
    pub run: Option<RunId>,
    pub subjects: &'static [Subject],
    /// The modes whose figures it qualifies. Empty for all.
    pub modes: Vec<Text>,
    /// How many records are behind it.
    pub records: u64,
    pub first_rows: Vec<Row>,
    /// The file and line that it is about, where that is no record.
    pub place: Option<(Text, u32)>,
}

impl Caveat {
    /// Whether it bears on this kind of figure, for any of these modes of its run. No modes stand for all.
    pub fn qualifies(&self, modes: &[Text], subject: Subject) -> bool {
        self.subjects.contains(&subject)
            && (modes.is_empty() || self.modes.is_empty() || modes.iter().any(|mode| self.modes.contains(mode)))
    }
}
