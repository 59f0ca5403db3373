//! vegeta's results, after `vegeta encode --to json`.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::outcomes::{is_http_success, request};
use crate::ingest::source::{Content, Format, Source};
use crate::study::{Batch, Record, TimeUnit};

pub const FORMAT: Format =
    Format { name: "vegeta", recognises: |head, _| head.has_keys(&["code", "latency", "timestamp", "bytes_in"]), read };

fn read(source: &mut Source) -> Result<Content> {
    let mode = source.context.stem;
    source.each_row(|result, batch| read_result(result, mode, batch))?;
    Ok(Content::one_mode())
}

fn read_result(result: &Fields, mode: &str, batch: &mut Batch) -> Result<()> {
    let code = result.require("code")?.whole()?;
    let error = result.read("error", Field::text)?.filter(|error| !error.is_empty());
    let failure = error.or_else(|| (!is_http_success(code)).then(|| format!("status {code}").into()));
    let mut record = Record::new(result.line, request(mode, TimeUnit::Nanoseconds, failure.as_deref(), batch));
    record.elapsed_ms = Some(result.require("latency")?.time_ms(TimeUnit::Nanoseconds)?);
    record.started_ns = result.read("timestamp", Field::instant_ns)?;
    record.case = result.read("url", Field::text)?.map(|url| batch.text(&url));
    batch.push(record);
    Ok(())
}
