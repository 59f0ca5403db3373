//! k6's `--out json`: of its many metrics, each point of `http_req_duration` is a request.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::outcomes::{is_http_success, message, request};
use crate::ingest::source::{Content, Format, Source};
use crate::study::{Batch, Record, TimeUnit};

pub const FORMAT: Format =
    Format { name: "k6", recognises: |head, _| head.has_keys(&["type", "metric", "data"]), read };

fn read(source: &mut Source) -> Result<Content> {
    let mode = source.context.stem;
    source.each_row(|line, batch| {
        if line.require("metric")?.text()? == "http_req_duration" && line.require("type")?.text()? == "Point" {
            read_point(&line.require("data")?.object()?, mode, batch)?;
        }
        Ok(())
    })?;
    Ok(Content::one_mode())
}

fn read_point(point: &Fields, mode: &str, batch: &mut Batch) -> Result<()> {
    let tags = point.read("tags", Field::object)?.unwrap_or(Fields { line: point.line, all: Vec::new() });
    let (status, error) = (tags.read("status", Field::whole)?, tags.read("error", Field::text)?);
    // A script may expect a 404, or turn the tag off.
    let is_expected = tags.read("expected_response", Field::flag)?;
    let is_expected = is_expected.unwrap_or(error.is_none() && status.is_none_or(is_http_success));
    let failure = (!is_expected).then(|| message([status.map(|status| format!("status {status}").into()), error]));
    let mut record = Record::new(point.line, request(mode, TimeUnit::Milliseconds, failure.as_deref(), batch));
    let elapsed_ms = point.require("value")?.time_ms(TimeUnit::Milliseconds)?;
    record.elapsed_ms = Some(elapsed_ms);
    // A point is stamped when its request ends.
    record.started_ns = point.read("time", Field::instant_ns)?.map(|end| end.saturating_sub((elapsed_ms * 1e6) as i64));
    record.case = tags.get("name").or(tags.get("url")).map(Field::text).transpose()?.map(|name| batch.text(&name));
    batch.push(record);
    Ok(())
}
