//! The two ways in which k6 writes a point.

use super::points::{Metric, Points};
use super::tags::Tags;
use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::reader::{Content, Format, Source};

pub const JSON: Format =
    Format { name: "k6", recognises: |head, _| head.has_keys(&["type", "metric", "data"]), read: read_json };

pub const CSV: Format = Format {
    name: "k6",
    recognises: |head, _| POINT_COLUMNS.iter().all(|name| head.has_column(name)) && head.has_column("extra_tags"),
    read: read_csv,
};

/// Every other column is a tag.
const POINT_COLUMNS: [&str; 3] = ["metric_name", "timestamp", "metric_value"];

fn read_json(source: &mut Source) -> Result<Content> {
    let mut points = Points::default();
    source.each_row_in_order(|line, _| {
        let Some(metric) = Metric::named(&line.require("metric")?.text()?) else { return Ok(()) };
        if line.require("type")?.text()? != "Point" {
            return Ok(());
        }
        let point = line.require("data")?.object()?;
        points.add(metric, point.require("value")?, point.get("time"), |known| {
            let written = point.get("tags").map(Field::written).unwrap_or_default();
            known.place_of(&written, || {
                let tags = point.read("tags", Field::object)?.map(|tags| tags.all).unwrap_or_default();
                Tags::read(&Fields { line: point.line, all: tags }, "")
            })
        })
    })?;
    Ok(points.into_records(source))
}

fn read_csv(source: &mut Source) -> Result<Content> {
    let mut points = Points::default();
    source.each_row_in_order(|row, _| {
        let Some(metric) = Metric::named(&row.require("metric_name")?.trimmed()?) else { return Ok(()) };
        points.add(metric, row.require("metric_value")?, row.get("timestamp"), |known| {
            let is_tag = |cell: &&Field| !POINT_COLUMNS.contains(&&*cell.name) && cell.name != "metadata";
            let tags = Fields { line: row.line, all: row.all.iter().filter(is_tag).cloned().collect() };
            let written: Vec<_> = tags.all.iter().map(Field::written).collect();
            let extra = row.read("extra_tags", Field::trimmed)?.unwrap_or_default();
            known.place_of(&written.join("\0"), || Tags::read(&tags, &extra))
        })
    })?;
    Ok(points.into_records(source))
}
