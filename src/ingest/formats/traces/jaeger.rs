//! Jaeger's JSON, as its page downloads it and its API serves it. Times are in µs, and all else is a tag.

use foldhash::HashMap;

use crate::Result;
use crate::ingest::fields::{Field, Fields, flag, is_same_name, message};
use crate::ingest::reader::Format;
use crate::ingest::spans::{self, Attributes, Span, SpanParts, attribute};
use crate::study::Config;

pub const FORMAT: Format = Format {
    name: "Jaeger traces",
    recognises: |head, _| {
        (head.has_key("data") || head.has_key("spans"))
            && ["\"operationName\"", "\"spanID\""].iter().all(|key| head.mentions(key))
    },
    read: |source| spans::read(source, spans_of),
};

fn spans_of(value: &Fields, config: &Config) -> Result<Vec<Span>> {
    if !value.has("data") {
        return spans_of_trace(value, config);
    }
    let mut spans = Vec::new();
    for trace in value.list("data")? {
        spans.extend(spans_of_trace(&trace.object()?, config)?);
    }
    Ok(spans)
}

fn spans_of_trace(trace: &Fields, config: &Config) -> Result<Vec<Span>> {
    let mut processes = HashMap::default();
    for process in trace.read("processes", Field::object)?.iter().flat_map(|processes| &processes.all) {
        let fields = process.object()?;
        let mut resource = tags(&fields)?;
        resource.extend(fields.get("serviceName").map(|name| Field { name: "service.name".into(), ..name.clone() }));
        processes.insert(process.name.to_string(), resource);
    }
    let read = |span: &Field| {
        let span = span.object()?;
        let (own, unknown) = (tags(&span)?, Vec::new());
        let resource = span.read("processID", Field::text)?.and_then(|id| processes.get(&*id));
        Span::new(parts(&span, &own)?, &own, resource.unwrap_or(&unknown), config)
    };
    trace.list("spans")?.iter().map(read).collect()
}

fn parts<'a>(span: &Fields<'a>, tags: &Attributes<'a>) -> Result<SpanParts<'a>> {
    let trace_id = span.require("traceID")?.clone();
    let references = span.list("references")?.iter().map(Field::object).collect::<Result<Vec<_>>>()?;
    // A reference to another trace is a link, and no parent.
    let is_own = |it: &&Fields| it.get("traceID").is_none_or(|id| id.written() == trace_id.written());
    let follows = |it: &&Fields| it.get("refType").is_some_and(|kind| kind.written().contains("FOLLOWS_FROM"));
    let parent = references.iter().filter(is_own).min_by_key(follows).and_then(|parent| parent.get("spanID"));
    let in_ns = |name| {
        let field = span.require(name)?;
        field.whole::<i64>()?.checked_mul(1000).ok_or_else(|| field.refuse("a number of µs"))
    };
    let tag = |key| tags.iter().find(|tag| is_same_name(&tag.name, key)).and_then(|tag| tag.trimmed().ok());
    let has_failed =
        tag("error").and_then(|it| flag(&it)) == Some(true) || tag("otel.status_code").as_deref() == Some("ERROR");
    Ok(SpanParts {
        line: span.line,
        id: span.require("spanID")?.clone(),
        parent: parent.or(span.get("parentSpanID")).cloned(),
        name: span.get("operationName").cloned(),
        kind: attribute(tags, "span.kind").cloned(),
        start_ns: in_ns("startTime")?,
        end_ns: in_ns("startTime")?.saturating_add(in_ns("duration")?),
        error: has_failed.then(|| message([tag("otel.status_description")])),
        trace_id,
    })
}

/// Each is written `{"key": "k", "type": "int64", "value": 1}`.
fn tags<'a>(owner: &Fields<'a>) -> Result<Attributes<'a>> {
    let mut tags = Vec::new();
    for tag in owner.list("tags")? {
        let tag = tag.object()?;
        let name = tag.require("key")?.text()?;
        tags.extend(tag.get("value").map(|value| Field { name, ..value.clone() }));
    }
    Ok(tags)
}
