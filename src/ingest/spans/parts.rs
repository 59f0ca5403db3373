//! What every span has, under the names that OTLP and the formats derived from it use.

use crate::Result;
use crate::ingest::fields::{Field, Fields, is_one_of, message};

pub struct SpanParts<'a> {
    pub line: u32,
    pub trace_id: Field<'a>,
    pub id: Field<'a>,
    pub parent: Option<Field<'a>>,
    pub name: Option<Field<'a>>,
    pub kind: Option<Field<'a>>,
    pub start_ns: i64,
    pub end_ns: i64,
    pub error: Option<String>,
}

impl<'a> SpanParts<'a> {
    pub fn read(span: &Fields<'a>) -> Result<Self> {
        let id = |name| span.at(&["context", name]).map_or_else(|| span.require(name).cloned(), Ok);
        let either = |name, other| span.get(name).or(span.get(other)).cloned();
        let instant =
            |in_ns, in_any_form| span.get(in_any_form).map_or_else(|| span.require(in_ns)?.whole(), Field::instant_ns);
        Ok(Self {
            line: span.line,
            trace_id: id("traceId")?,
            id: id("spanId")?,
            parent: either("parentSpanId", "parent_id"),
            name: either("name", "span_name"),
            kind: span.get("kind").cloned(),
            start_ns: instant("startTimeUnixNano", "start_time")?,
            end_ns: instant("endTimeUnixNano", "end_time")?,
            error: error_of(span)?,
        })
    }
}

/// The status is an object, a word, or two fields of the span itself.
fn error_of(span: &Fields) -> Result<Option<String>> {
    let first = |paths: &[&[&str]]| {
        let found = paths.iter().filter_map(|path| span.at(path)).find(|field| !field.is_object());
        found.map(|field| field.text()).transpose()
    };
    let code = first(&[&["status", "code"], &["status", "status_code"], &["status_code"], &["status"]])?;
    if !code.is_some_and(|code| is_one_of(&code, &["2", "ERROR", "STATUS_CODE_ERROR", "StatusCode.ERROR"])) {
        return Ok(None);
    }
    Ok(Some(message([first(&[&["status", "message"], &["status", "description"], &["status_message"]])?])))
}
