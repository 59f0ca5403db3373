//! OTLP JSON: spans grouped by resource and scope. Tempo gives the same under other keys.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::reader::Format;
use crate::ingest::spans::{self, Attributes, Span, SpanParts};
use crate::study::Config;

/// A collector's file holds metrics and logs too, on lines of their own.
const SIGNALS: [&str; 4] = ["resourceSpans", "resource_spans", "resourceMetrics", "resourceLogs"];

pub const FORMAT: Format = Format {
    name: "OTLP traces",
    recognises: |head, _| SIGNALS.iter().any(|key| head.has_key(key)),
    read: |source| spans::read(source, spans_of),
};

pub const TEMPO: Format = Format {
    name: "Tempo traces",
    recognises: |head, _| {
        ["batches", "trace", "result"].iter().any(|key| head.has_key(key))
            && ["\"scopeSpans\"", "\"instrumentationLibrarySpans\""].iter().any(|key| head.mentions(key))
    },
    read: |source| spans::read(source, spans_of),
};

fn spans_of(export: &Fields, config: &Config) -> Result<Vec<Span>> {
    // Version 2 of Tempo's API wraps the export in `trace`, and version 3 of Jaeger's in `result`.
    let wrapped = ["trace", "result"].iter().find_map(|key| export.at(&[key, "resourceSpans"]));
    let groups = export.get("resourceSpans").or(export.get("batches")).or(wrapped.as_ref());
    let mut spans = Vec::new();
    for group in groups.map(Field::list).transpose()?.unwrap_or_default() {
        let group = group.object()?;
        let resource = group.read("resource", |resource| attributes(&resource.object()?))?.unwrap_or_default();
        // The second is the name from before OTLP 1.0.
        for scope in [group.list("scopeSpans")?, group.list("instrumentationLibrarySpans")?].concat() {
            for span in scope.object()?.list("spans")? {
                let span = span.object()?;
                spans.push(Span::new(SpanParts::read(&span)?, &attributes(&span)?, &resource, config)?);
            }
        }
    }
    Ok(spans)
}

/// Each is written `{"key": "k", "value": {"intValue": "1"}}`, whatever its type.
fn attributes<'a>(owner: &Fields<'a>) -> Result<Attributes<'a>> {
    let mut attributes = Vec::new();
    for pair in owner.list("attributes")? {
        let pair = pair.object()?;
        let mut typed = pair.read("value", Field::object)?.into_iter().flat_map(|typed| typed.all);
        if let Some(value) = typed.find(|value| value.name.ends_with("Value") || value.name.ends_with("_value")) {
            attributes.push(Field { name: pair.require("key")?.text()?, ..value });
        }
    }
    Ok(attributes)
}
