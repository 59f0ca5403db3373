//! The two ways in which k6 writes a point.

use std::sync::Mutex;

use super::points::{Metric, Points, Totals};
use super::tags::Tags;
use crate::Result;
use crate::ingest::fields::{Cells, Field, Fields, Value, is_same_name, words_of};
use crate::ingest::files::last_line_end;
use crate::ingest::json::{Flattener, Treatment, Treats, each_line};
use crate::ingest::reader::{Content, Format, Source};
use crate::study::Batch;
use crate::threads::lock;

pub const JSON: Format =
    Format { name: "k6", recognises: |head, _| head.has_keys(&["type", "metric", "data"]), read: read_json };

pub const CSV: Format = Format {
    name: "k6",
    recognises: |head, _| ["metric_name", "metric_value", "extra_tags"].iter().all(|name| head.has_column(name)),
    read: read_csv,
};

const NO_TAGS: [&str; 4] = ["metric_name", "timestamp", "metric_value", "metadata"];

const JSON_KEYS: [&str; 5] = ["metric", "type", "data.value", "data.time", "data.tags"];
const TREATS: Treats = &|path| if path == "data" { Treatment::Opened } else { Treatment::Cell };

fn read_json(source: &mut Source) -> Result<Content> {
    let totals = Mutex::new(Totals::default());
    let parse = |text: &[u8], batch: &mut Batch| {
        let (mut points, mut flattener) = (Points::default(), Flattener::new(&JSON_KEYS, TREATS));
        let tally = each_line(text, |line| read_point(&flattener.cells(line)?, &mut points, batch))?;
        *lock(&totals) += points.totals;
        Ok(tally)
    };
    if source.head.is_json_lines() {
        source.each_block(&before_last_request, parse)?;
    } else {
        let mut points = Points::default();
        source.each_json_in_order(|point, batch| {
            read_point(&Flattener::new(&JSON_KEYS, TREATS).cells(point)?, &mut points, batch)
        })?;
        *lock(&totals) += points.totals;
    }
    Ok(lock(&totals).finish(source))
}

/// The points that follow a request's duration belong to it, so a block ends before one.
fn before_last_request(text: &[u8]) -> Option<usize> {
    let last_request = memchr::memmem::rfind(text, b"\"http_req_duration\"");
    last_request.and_then(|place| last_line_end(&text[..place])).or_else(|| last_line_end(text))
}

#[inline]
fn read_point(line: &Cells, points: &mut Points, batch: &mut Batch) -> Result<()> {
    let [metric, kind, value, time, tags] = [0, 1, 2, 3, 4];
    let Some(metric) = Metric::named(&line.require(metric)?.text()?) else { return Ok(()) };
    if line.require(kind)?.text()? != "Point" {
        return Ok(());
    }
    if metric != Metric::Duration {
        return points.add(metric, &line.require(value)?, batch);
    }
    let written = if let Some(Value::Json(bytes)) = line.values[tags] { bytes } else { &[] };
    points.add_request(&line.require(value)?, line.get(time).as_ref(), written, batch, || {
        let all = line.read(tags, Field::object)?.map(|tags| tags.all).unwrap_or_default();
        Tags::read(&Fields { line: line.line, all }, "")
    })
}

fn read_csv(source: &mut Source) -> Result<Content> {
    let mut points = Points::default();
    source.each_row_in_order(|row, batch| {
        let Some(metric) = Metric::named(&row.require("metric_name")?.trimmed()?) else { return Ok(()) };
        if metric != Metric::Duration {
            return points.add(metric, row.require("metric_value")?, batch);
        }
        let is_tag = |cell: &&Field| !NO_TAGS.iter().any(|name| is_same_name(&cell.name, name));
        let written = Vec::from_iter(row.all.iter().filter(is_tag).map(Field::written)).join("\0");
        let read_tags = || {
            let tags = Fields { line: row.line, all: row.all.iter().filter(is_tag).map(in_snake_case).collect() };
            Tags::read(&tags, &row.read("extra_tags", Field::trimmed)?.unwrap_or_default())
        };
        points.add_request(row.require("metric_value")?, row.get("timestamp"), written.as_bytes(), batch, read_tags)
    })?;
    Ok(points.totals.finish(source))
}

/// As k6 wrote it, before a spreadsheet had the header.
fn in_snake_case<'a>(cell: &Field<'a>) -> Field<'a> {
    Field { name: words_of(&cell.name).join("_").into(), ..cell.clone() }
}
