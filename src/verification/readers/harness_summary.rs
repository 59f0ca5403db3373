//! A harness's own summary of a run: figures to reconcile with the records.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::harness;
use crate::Result;
use crate::ingest::json::JsonItem;
use crate::ingest::reader::{Content, Format, Source};

pub const FORMAT: Format =
    Format { name: "harness summary", recognises: |head, _| head.has_keys(&["modes", "total_records"]), read };

#[derive(Deserialize)]
pub struct HarnessSummary {
    pub total_records: Option<f64>,
    pub modes: BTreeMap<String, SummedUpMode>,
}

#[derive(Deserialize)]
pub struct SummedUpMode {
    pub records: Option<f64>,
    pub records_with_failures: Option<f64>,
    pub success_rate: Option<f64>,
    pub agreement_rate: Option<f64>,
    pub median_latency_ms: Option<f64>,
    pub p95_latency_ms: Option<f64>,
}

impl HarnessSummary {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        JsonItem { bytes, line: 1 }.parse()
    }
}

/// `summary-<run>.json` sums up the file `<run>.*` in its folder.
fn read(source: &mut Source) -> Result<Content> {
    let content = source.text()?.to_vec();
    HarnessSummary::parse(&content)?;
    let stem = source.context.stem.strip_prefix("summary-").unwrap_or_default().to_owned();
    Ok(Content::About { stem, format: harness::FORMAT.name, content })
}
