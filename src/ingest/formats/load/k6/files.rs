//! The two ways in which k6 writes a point.

use super::points::{Metric, Points, Totals};
use super::tags::Tags;
use crate::Result;
use crate::ingest::fields::{Cells, Field, Fields, Value, is_same_name, words_of};
use crate::ingest::json::Treatment;
use crate::ingest::reader::{Content, Format, RowRules, Source};
use crate::study::Batch;

pub const JSON: Format =
    Format { name: "k6", recognises: |head, _| head.has_keys(&["type", "metric", "data"]), read: read_json };

pub const CSV: Format = Format {
    name: "k6",
    recognises: |head, _| ["metric_name", "metric_value", "extra_tags"].iter().all(|name| head.has_column(name)),
    read: read_csv,
};

const NO_TAGS: [&str; 4] = ["metric_name", "timestamp", "metric_value", "metadata"];

const JSON_RULES: RowRules = RowRules {
    keys: &["metric", "type", "data.value", "data.time", "data.tags"],
    treats: &|path| if path == "data" { Treatment::Opened } else { Treatment::Cell },
};

fn read_json(source: &mut Source) -> Result<Content> {
    let totals = Totals::default();
    source.each_cells(JSON_RULES, || {
        let mut points = Points::new(&totals);
        move |line: &Cells, batch: &mut Batch| read_point(line, &mut points, batch)
    })?;
    Ok(totals.finish(source))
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
    let totals = Totals::default();
    source.each_named(NO_TAGS, || {
        let (mut points, mut written) = (Points::new(&totals), Vec::new());
        move |row: &Cells, no_tags @ [metric, time, value, _]: [usize; 4], batch: &mut Batch| {
            let Some(metric) = Metric::named(&row.require(metric)?.trimmed()?) else { return Ok(()) };
            if metric != Metric::Duration {
                return points.add(metric, &row.require(value)?, batch);
            }
            written.clear();
            for (_, tag) in row.values.iter().enumerate().filter(|(place, _)| !no_tags.contains(place)) {
                written.extend(tag.map(Value::written).unwrap_or_default().bytes().chain([0]));
            }
            let read_tags = || {
                let is_tag = |cell: &&Field| !NO_TAGS.iter().any(|name| is_same_name(&cell.name, name));
                let row = row.fields();
                let tags = Fields { line: row.line, all: row.all.iter().filter(is_tag).map(in_snake_case).collect() };
                Tags::read(&tags, &row.read("extra_tags", Field::trimmed)?.unwrap_or_default())
            };
            points.add_request(&row.require(value)?, row.get(time).as_ref(), &written, batch, read_tags)
        }
    })?;
    Ok(totals.finish(source))
}

/// As k6 wrote it, before a spreadsheet had the header.
fn in_snake_case<'a>(cell: &Field<'a>) -> Field<'a> {
    Field { name: words_of(&cell.name).join("_").into(), ..cell.clone() }
}
