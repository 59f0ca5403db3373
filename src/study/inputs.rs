//! Where a study came from: the files that were read, and what was left out.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::{Row, Text};

#[derive(Debug)]
pub struct Input {
    /// Relative to the study's folder, with `/` between its parts.
    pub path: Text,
    pub format: &'static str,
    pub sha256: String,
    /// Empty for a file that holds no records, such as the case list.
    pub rows: Range<Row>,
}

/// A file or line that was left out.
#[derive(Debug)]
pub struct Skipped {
    pub path: Text,
    pub line: Option<u32>,
    /// Completes "was left out: ...".
    pub reason: Text,
}

/// A harness's own summary of a run, to be reconciled with the records.
#[derive(Debug)]
pub struct RecordedSummary {
    pub path: Text,
    /// The rows of the file that it sums up.
    pub rows: Range<Row>,
    pub figures: RecordedFigures,
}

#[derive(Debug, Deserialize)]
pub struct RecordedFigures {
    pub total_records: Option<f64>,
    pub modes: BTreeMap<String, RecordedMode>,
}

#[derive(Debug, Deserialize)]
pub struct RecordedMode {
    pub records: Option<f64>,
    pub records_with_failures: Option<f64>,
    pub success_rate: Option<f64>,
    pub agreement_rate: Option<f64>,
    pub median_latency_ms: Option<f64>,
    pub p95_latency_ms: Option<f64>,
}
