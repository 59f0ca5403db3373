//! Records as JSON Lines, CSV or Parquet, in a form that reads back to the same figures.

mod columns;

use std::borrow::Cow;
use std::io::Write;

use columns::{COLUMNS, Cell, Exported};
use polars::prelude::*;
use rayon::prelude::*;

use crate::study::stored::{escape_controls, guard_cell};
use crate::study::{Row, Run, Study};
use crate::{Error, Result};

/// Bounds the memory that encoding takes. It is also the size of a Parquet row group.
const RECORDS_AT_ONCE: usize = 1 << 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    JsonLines,
    Csv,
    Parquet,
}

/// Encodes the records, in the order given. Where they have no start times, that order is all that tells
/// a later reader which came first.
pub fn write(study: &Study, records: &[(&Run, Row)], format: Format, out: &mut dyn Write) -> Result<()> {
    let mut batches = (records.chunks(RECORDS_AT_ONCE))
        .map(|batch| batch.iter().map(|(run, row)| Exported::new(study, run, *row)).collect::<Vec<_>>());
    let no_rows = frame(&[], format)?;
    match format {
        Format::JsonLines => batches.try_for_each(|batch| {
            let lines: String = batch.par_iter().map(json_line).collect();
            out.write_all(lines.as_bytes()).map_err(Error::new)
        }),
        Format::Csv => {
            let mut writer = CsvWriter::new(out).batched(no_rows.schema())?;
            batches.try_for_each(|batch| writer.write_batch(&frame(&batch, format)?))?;
            Ok(writer.finish()?)
        }
        Format::Parquet => {
            let mut writer = ParquetWriter::new(out).batched(no_rows.schema())?;
            batches.try_for_each(|batch| writer.write_batch(&frame(&batch, format)?))?;
            writer.finish()?;
            Ok(())
        }
    }
}

fn json_line(record: &Exported) -> String {
    let mut line = String::new();
    for (name, cell) in COLUMNS {
        let value = match cell {
            Cell::Text(of) => serde_json::Value::from(of(record)).to_string(),
            Cell::Count(of) => serde_json::Value::from(of(record)).to_string(),
            Cell::Time(of) => serde_json::Value::from(of(record)).to_string(),
            Cell::Flag(of) => serde_json::Value::from(of(record)).to_string(),
            Cell::List(of) => serde_json::Value::from(of(record)).to_string(),
        };
        line.extend([if line.is_empty() { "{\"" } else { ",\"" }, name, "\":", &value]);
    }
    escape_controls(line) + "}\n"
}

fn frame(records: &[Exported], format: Format) -> PolarsResult<DataFrame> {
    let guarded =
        |text: Cow<str>| if format == Format::Csv { guard_cell(&text).into_owned() } else { text.into_owned() };
    let listed = |list: Vec<_>| (!list.is_empty()).then(|| escape_controls(serde_json::Value::Array(list).to_string()));
    let columns = COLUMNS.par_iter().map(|(name, cell)| {
        let (name, records) = ((*name).into(), records.iter());
        match cell {
            Cell::Text(of) => Column::new(name, records.map(|record| of(record).map(guarded)).collect::<Vec<_>>()),
            Cell::Count(of) => Column::new(name, records.map(of).collect::<Vec<_>>()),
            Cell::Time(of) => Column::new(name, records.map(of).collect::<Vec<_>>()),
            Cell::Flag(of) => Column::new(name, records.map(of).collect::<Vec<_>>()),
            Cell::List(of) => Column::new(name, records.map(|record| listed(of(record))).collect::<Vec<_>>()),
        }
    });
    DataFrame::new_infer_height(columns.collect())
}
