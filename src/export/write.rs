//! Encodes records, a batch at a time.

use std::io::Write;

use indexmap::IndexSet;
use polars_arrow::array::{ArrayRef, BooleanArray, MutablePlString, PrimitiveArray, Utf8ViewArray};
use polars_parquet::write::CompressionOptions;
use rayon::prelude::*;
use serde_json::Value;

use super::columns::{Exported, Filling, columns};
use super::guard::guard_cell;
use super::parquet::write_parquet;
use crate::render::json::escape_controls;
use crate::study::{Row, RunId, Study};
use crate::verification::Ledger;
use crate::{Error, Result};

/// These bound the memory that encoding takes. A line of text is large, since each has the legend.
const LINES_AT_ONCE: usize = 1 << 12;
const ROWS_A_GROUP: usize = 1 << 15;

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
    let at_once = if format == ExportFormat::Parquet { ROWS_A_GROUP } else { LINES_AT_ONCE };
    let mut batches = records.chunks(at_once).map(|batch| {
        let numbers = Vec::from_iter(batch.iter().map(|(_, row)| sittings.insert_full(study.first_file_of(*row)).0));
        let exported = |(&(run, row), sitting): (&(RunId, Row), usize)| {
            let (outcome, traits) = (ledger.outcome(row), study.table.traits(row));
            Exported { ledger: &ledger, run: &study.runs[run], row, outcome, traits, sitting }
        };
        batch.par_iter().zip(numbers).map(exported).collect::<Vec<_>>()
    });
    let names = Vec::from_iter(columns.iter().map(|(name, _)| &**name));
    let fillings = Vec::from_iter(columns.iter().map(|(_, filling)| filling));
    let mut write_lines = |out: &mut dyn Write, encode: &(dyn Fn(&[Exported]) -> Result<Vec<u8>> + Sync)| {
        batches.try_for_each(|batch| {
            let blocks: Vec<_> = batch.par_chunks(LINES_AT_ONCE / 16).map(encode).collect();
            blocks.into_iter().try_for_each(|block| out.write_all(&block?).map_err(Error::new))
        })
    };
    match format {
        ExportFormat::JsonLines => {
            let keys = Vec::from_iter(names.iter().map(|name| Value::from(*name).to_string()));
            write_lines(out, &|records| json_lines(&keys, &fillings, records))
        }
        ExportFormat::Csv => {
            let mut header = csv::Writer::from_writer(&mut *out);
            header.write_record(&names).map_err(Error::new)?;
            header.into_inner().map_err(Error::new)?;
            write_lines(out, &|records| csv_lines(&fillings, records))
        }
        ExportFormat::Parquet => {
            let groups = batches.chain(records.is_empty().then(Vec::new));
            let groups = groups.map(|batch| fillings.par_iter().map(|filling| array(filling, &batch)).collect());
            Ok(write_parquet(&names, groups, CompressionOptions::Zstd(None), out)?)
        }
    }
}

fn push_json(filling: &Filling, record: &Exported, json: &mut Vec<u8>) -> Result<()> {
    match filling {
        Filling::Text(of) => serde_json::to_writer(json, &of(record)),
        Filling::Count(of) => serde_json::to_writer(json, &of(record)),
        Filling::Number(of) => serde_json::to_writer(json, &of(record)),
        Filling::Flag(of) => serde_json::to_writer(json, &of(record)),
        Filling::List(of) => serde_json::to_writer(json, &of(record)),
        Filling::Constant(constant) => return json.write_all(constant.as_bytes()).map_err(Error::new),
    }
    .map_err(Error::new)
}

fn json_lines(keys: &[String], fillings: &[&Filling], records: &[Exported]) -> Result<Vec<u8>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for record in records {
        for (key, filling) in keys.iter().zip(fillings) {
            line.push(if line.is_empty() { b'{' } else { b',' });
            line.extend(key.as_bytes());
            line.push(b':');
            push_json(filling, record, &mut line)?;
        }
        line = escape_controls(String::from_utf8(line).map_err(Error::new)?).into_bytes();
        lines.append(&mut line);
        lines.extend(b"}\n");
    }
    Ok(lines)
}

fn listed(list: Vec<Value>) -> Option<String> {
    (!list.is_empty()).then(|| escape_controls(Value::Array(list).to_string()))
}

fn csv_lines(fillings: &[&Filling], records: &[Exported]) -> Result<Vec<u8>> {
    let (mut lines, mut cell) = (csv::Writer::from_writer(Vec::new()), Vec::new());
    for record in records {
        for filling in fillings {
            cell.clear();
            match filling {
                Filling::Text(of) => of(record).iter().for_each(|text| cell.extend(guard_cell(text).as_bytes())),
                Filling::List(of) => listed(of(record)).iter().for_each(|json| cell.extend(json.as_bytes())),
                _ => push_json(filling, record, &mut cell)?,
            }
            let is_null = cell == b"null" && !matches!(filling, Filling::Text(_));
            lines.write_field(if is_null { &[] } else { &cell[..] }).map_err(Error::new)?;
        }
        lines.write_record(None::<&[u8]>).map_err(Error::new)?;
    }
    lines.into_inner().map_err(Error::new)
}

fn array(filling: &Filling, records: &[Exported]) -> ArrayRef {
    let texts = |texts: MutablePlString| Utf8ViewArray::from(texts).boxed();
    match filling {
        Filling::Text(of) => texts(MutablePlString::from_iterator(records.iter().map(of))),
        Filling::Count(of) => PrimitiveArray::from_iter(records.iter().map(of)).boxed(),
        Filling::Number(of) => PrimitiveArray::from_iter(records.iter().map(of)).boxed(),
        Filling::Flag(of) => BooleanArray::from_iter(records.iter().map(of)).boxed(),
        Filling::List(of) => texts(MutablePlString::from_iterator(records.iter().map(|record| listed(of(record))))),
        Filling::Constant(json) => {
            let mut column = MutablePlString::new();
            column.extend_constant(records.len(), Some(json));
            texts(column)
        }
    }
}
