//! OTLP JSON: spans grouped by resource and scope.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::source::Format;
use crate::ingest::spans::{self, Attributes, Span};
use crate::study::Config;

pub const FORMAT: Format = Format {
    name: "OTLP traces",
    recognises: |head, _| head.has_key("resourceSpans") || head.has_key("resource_spans"),
    read: |source| spans::read(source, spans_of),
};

fn spans_of(export: &Fields, config: &Config) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    for group in export.list("resourceSpans")? {
        let group = group.object()?;
        let resource = group.read("resource", |resource| attributes(&resource.object()?))?.unwrap_or_default();
        // The second is the name from before OTLP 1.0.
        for scope in [group.list("scopeSpans")?, group.list("instrumentationLibrarySpans")?].concat() {
            for span in scope.object()?.list("spans")? {
                let span = span.object()?;
                spans.push(Span::read(&span, &attributes(&span)?, &resource, config)?);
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
