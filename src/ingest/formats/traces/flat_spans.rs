//! Spans with plain attributes, under `spans`, in an array or one after another: what AgentCore exports through
//! CloudWatch, and what OpenTelemetry's console exporter for Python prints.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::reader::{Format, Head};
use crate::ingest::spans::{self, Attributes, Span, SpanParts};
use crate::study::Config;

pub const FORMAT: Format = Format { name: "flat spans", recognises, read: |source| spans::read(source, spans_of) };

pub const CONSOLE: Format = Format {
    name: "OpenTelemetry console",
    recognises: |head, _| head.has_keys(&["context", "parent_id", "start_time"]),
    read: |source| spans::read(source, spans_of),
};

const STARTS: [&str; 3] = ["start_time", "startTimeUnixNano", "start_time_unix_nano"];

fn recognises(head: &Head, _: &Config) -> bool {
    let is_span = (head.has_key("span_id") || head.has_key("spanId")) && STARTS.iter().any(|key| head.has_column(key));
    is_span || (head.has_key("spans") && STARTS.iter().any(|key| head.mentions(key)))
}

fn spans_of(value: &Fields, config: &Config) -> Result<Vec<Span>> {
    if !value.has("spans") {
        return Ok(span_of(value, config)?.into_iter().collect());
    }
    let spans = value.list("spans")?;
    spans.iter().filter_map(|span| span.object().and_then(|span| span_of(&span, config)).transpose()).collect()
}

/// `None` for a log event or a batch of metrics, which are written among the spans.
pub fn span_of(span: &Fields, config: &Config) -> Result<Option<Span>> {
    if (span.has("body") || span.has("resource_metrics")) && !STARTS.iter().any(|key| span.has(key)) {
        return Ok(None);
    }
    let resource = span.at(&["resource", "attributes"]).or(span.at(&["resource_attributes"]));
    let (own, resource) = (attributes(span.get("attributes"))?, attributes(resource.as_ref())?);
    Span::new(SpanParts::read(span)?, &own, &resource, config).map(Some)
}

fn attributes<'a>(object: Option<&Field<'a>>) -> Result<Attributes<'a>> {
    Ok(object.map(Field::object).transpose()?.map(|attributes| attributes.all).unwrap_or_default())
}
