//! The export of `agentcore obs show --output`: traces by their id, with each span's children inside it.

use super::flat_spans::span_of;
use crate::Result;
use crate::ingest::fields::Fields;
use crate::ingest::reader::Format;
use crate::ingest::spans::{self, Span};
use crate::study::Config;

pub const FORMAT: Format = Format {
    name: "AgentCore traces",
    recognises: |head, _| head.has_key("traces") && head.mentions("\"root_spans\""),
    read: |source| spans::read(source, spans_of),
};

fn spans_of(export: &Fields, config: &Config) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    for trace in export.require("traces")?.object()?.all {
        let mut unread = trace.object()?.list("root_spans")?;
        while let Some(span) = unread.pop() {
            let span = span.object()?;
            spans.extend(span_of(&span, config)?);
            unread.extend(span.list("children")?);
        }
    }
    Ok(spans)
}
