//! Encodes records, a batch at a time.

use std::borrow::Cow;
use std::io::Write;

use indexmap::IndexSet;
use polars::prelude::{Column, CsvWriter, DataFrame, ParquetWriter, PolarsResult, SerWriter};
use rayon::prelude::*;
use serde_json::Value;

use super::columns::{Exported, Filling, columns};
use super::guard::guard_cell;
use crate::render::json::escape_controls;
use crate::study::{Row, RunId, Study};
use crate::verification::Ledger;
use crate::{Error, Result};

/// Bounds the memory that encoding takes. It is also the size of a Parquet row group.
const RECORDS_AT_ONCE: usize = 1 << 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    JsonLines,
    Csv,
    Parquet,
}

/// Encodes the records, in the order given. Where they have no start times, that order is all that tells
/// a later reader which came first.
pub fn write(study: &Study, records: &[(RunId, Row)], format: ExportFormat, out: &mut dyn Write) -> Result<()> {
    let (ledger, columns, mut sittings) = (Ledger::new(study), columns(study), IndexSet::new());
    let mut batches = records.chunks(RECORDS_AT_ONCE).map(|batch| {
        let sitting = |row: Row| (study.input_of(row).rows.start, study.table.traits(row).sitting);
        let numbers = Vec::from_iter(batch.iter().map(|(_, row)| sittings.insert_full(sitting(*row)).0));
        let exported = |(&(run, row), sitting): (&(RunId, Row), usize)| {
            let (outcome, traits) = (ledger.outcome(row), study.table.traits(row));
            Exported { ledger: &ledger, run: &study.runs[run], row, outcome, traits, sitting }
        };
        batch.par_iter().zip(numbers).map(exported).collect::<Vec<_>>()
    });
    let no_rows = frame(&columns, &[], format)?;
    match format {
        ExportFormat::JsonLines => {
            let keys = Vec::from_iter(columns.iter().map(|(name, _)| Value::from(&**name).to_string()));
            batches.try_for_each(|batch| {
                let lines: String = batch.par_iter().map(|record| json_line(&keys, &columns, record)).collect();
                out.write_all(lines.as_bytes()).map_err(Error::new)
            })
        }
        ExportFormat::Csv => {
            let mut writer = CsvWriter::new(out).batched(no_rows.schema())?;
            batches.try_for_each(|batch| writer.write_batch(&frame(&columns, &batch, format)?))?;
            Ok(writer.finish()?)
        }
        ExportFormat::Parquet => {
            let mut writer = ParquetWriter::new(out).batched(no_rows.schema())?;
            batches.try_for_each(|batch| writer.write_batch(&frame(&columns, &batch, format)?))?;
            writer.finish()?;
            Ok(())
        }
    }
}

fn json_line(keys: &[String], columns: &[(String, Filling)], record: &Exported) -> String {
    let mut line = String::new();
    for (key, (_, filling)) in keys.iter().zip(columns) {
        let value: Cow<str> = match filling {
            Filling::Text(of) => Value::from(of(record)).to_string().into(),
            Filling::Count(of) => Value::from(of(record)).to_string().into(),
            Filling::Number(of) => Value::from(of(record)).to_string().into(),
            Filling::Flag(of) => Value::from(of(record)).to_string().into(),
            Filling::List(of) => Value::from(of(record)).to_string().into(),
            Filling::Constant(json) => json.into(),
        };
        line.extend([if line.is_empty() { "{" } else { "," }, key, ":", &value]);
    }
    escape_controls(line) + "}\n"
}

fn frame(columns: &[(String, Filling)], records: &[Exported], format: ExportFormat) -> PolarsResult<DataFrame> {
    let guarded =
        |text: Cow<str>| if format == ExportFormat::Csv { guard_cell(&text).into_owned() } else { text.into_owned() };
    let listed = |list: Vec<_>| (!list.is_empty()).then(|| escape_controls(Value::Array(list).to_string()));
    let columns = columns.par_iter().map(|(name, filling)| {
        let (name, records) = (name.into(), records.iter());
        match filling {
            Filling::Text(of) => Column::new(name, Vec::from_iter(records.map(|record| of(record).map(guarded)))),
            Filling::Count(of) => Column::new(name, Vec::from_iter(records.map(of))),
            Filling::Number(of) => Column::new(name, Vec::from_iter(records.map(of))),
            Filling::Flag(of) => Column::new(name, Vec::from_iter(records.map(of))),
            Filling::List(of) => Column::new(name, Vec::from_iter(records.map(|record| listed(of(record))))),
            Filling::Constant(json) => Column::new(name, vec![&*escape_controls(json.clone()); records.len()]),
        }
    });
    DataFrame::new_infer_height(columns.collect())
}
