//! AgentCore's span export: spans with plain attributes, under `spans`, in an array or a line each.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::head::Head;
use crate::ingest::source::Format;
use crate::ingest::spans::{self, Attributes, Span};
use crate::study::Config;

pub const FORMAT: Format = Format { name: "flat spans", recognises, read: |source| spans::read(source, spans_of) };

const STARTS: [&str; 2] = ["start_time", "startTimeUnixNano"];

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

/// `None` for a log event, which CloudWatch lists among the spans that it belongs to.
fn span_of(span: &Fields, config: &Config) -> Result<Option<Span>> {
    if span.has("body") && !STARTS.iter().any(|key| span.has(key)) {
        return Ok(None);
    }
    let resource = span.read("resource", |resource| attributes(&resource.object()?))?.unwrap_or_default();
    Span::read(span, &attributes(span)?, &resource, config).map(Some)
}

fn attributes<'a>(owner: &Fields<'a>) -> Result<Attributes<'a>> {
    Ok(owner.read("attributes", Field::object)?.map(|attributes| attributes.all).unwrap_or_default())
}
