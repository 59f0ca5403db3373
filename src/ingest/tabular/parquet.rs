//! Parquet. It has no lines, so a row's number stands for one.

use std::io::Cursor;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use polars::prelude::*;

use crate::ingest::fields::{Cells, NumberStyle, Value};
use crate::{Error, Result};

/// Polars sets memory aside for the rows that a file claims, and running out of it cannot be caught.
const MAX_ROWS: usize = 100_000_000;
const ROWS_AT_ONCE: usize = 512;
/// Decoded text takes several times the room that its records do, so no more rows than this are decoded together.
const MOST_ROWS_A_PART: usize = 1 << 17;

pub struct Parquet {
    file: Vec<u8>,
    footer: FileMetadata,
    /// The footer without its row groups. Polars is told of one at a time, or it would go through all before that.
    outline: FileMetadata,
    /// The rows of each group.
    groups: Vec<Range<usize>>,
    pub names: Vec<String>,
}

impl Parquet {
    pub const MAGIC: &[u8] = b"PAR1";

    pub fn open(file: Vec<u8>) -> Result<Self> {
        let mut outline =
            contained(|| Ok(FileMetadata::clone(ParquetReader::new(Cursor::new(&file)).get_metadata()?)))?;
        let footer = FileMetadata { row_groups: std::mem::take(&mut outline.row_groups), ..outline.clone() };
        let (mut groups, mut rows) = (Vec::new(), 0_usize);
        for group in &footer.row_groups {
            groups.push(rows..rows.saturating_add(group.num_rows()));
            rows = rows.saturating_add(group.num_rows());
        }
        if rows.max(outline.num_rows) > MAX_ROWS {
            return Err(Error::new(format!("the file claims more than the limit of {MAX_ROWS} rows")));
        }
        if outline.num_rows > rows {
            return Err(Error::new("the Parquet file is damaged or incomplete (rows are missing)"));
        }
        let names = decode(&file, outline.clone(), 0..0)?.iter().map(|column| column.name().to_string()).collect();
        Ok(Self { file, footer, outline, groups, names })
    }

    pub fn rows(&self) -> usize {
        self.groups.last().map_or(0, |rows| rows.end)
    }

    /// The spans of rows that are best decoded together.
    pub fn parts(&self) -> Vec<Range<usize>> {
        let parts = |rows: &Range<usize>| {
            let (end, size) = (rows.end, rows.len().div_ceil(rows.len().div_ceil(MOST_ROWS_A_PART).max(1)).max(1));
            rows.clone().step_by(size).map(move |first| first..end.min(first + size))
        };
        self.groups.iter().flat_map(parts).collect()
    }

    /// `rows` may reach past the end of the file.
    pub fn each_row(&self, rows: Range<usize>, mut read: impl FnMut(&Cells) -> Result<()>) -> Result<()> {
        let groups = self.groups.iter().zip(&self.footer.row_groups);
        let groups = groups.skip(self.groups.partition_point(|held| held.end <= rows.start));
        for (held, group) in groups.take_while(|(held, _)| held.start < rows.end) {
            let footer = FileMetadata { row_groups: vec![group.clone()], ..self.outline.clone() };
            let (start, end) = (rows.start.max(held.start), rows.end.min(held.end));
            let columns = decode(&self.file, footer, start - held.start..end - held.start)?;
            for first in (start..end).step_by(ROWS_AT_ONCE) {
                let height = ROWS_AT_ONCE.min(end - first);
                let some = Vec::from_iter(columns.iter().map(|column| column.slice((first - start) as i64, height)));
                self.read_rows(&some, first..first + height, &mut read)?;
            }
        }
        Ok(())
    }

    fn read_rows(
        &self,
        columns: &[Series],
        rows: Range<usize>,
        read: &mut impl FnMut(&Cells) -> Result<()>,
    ) -> Result<()> {
        let width = self.names.len().max(1);
        let mut values = vec![None; rows.len() * width];
        for (place, column) in columns.iter().take(width).enumerate() {
            fill(column, values.chunks_exact_mut(width).map(|row| &mut row[place]))?;
        }
        values.chunks_exact(width).zip(rows.start as u32 + 1..).try_for_each(|(values, line)| {
            read(&Cells { line, names: &self.names, values, object: &[], layout: None })
                .map_err(|error| error.at_line(line))
        })
    }
}

/// On the caller's own thread, which then has the memory for its next job.
fn decode(file: &[u8], footer: FileMetadata, rows: Range<usize>) -> Result<Vec<Series>> {
    contained(|| {
        let mut reader = ParquetReader::new(Cursor::new(file)).read_parallel(ParallelStrategy::None);
        reader.set_metadata(Arc::new(footer));
        let (frame, mut columns) = (reader.with_slice(Some((rows.start, rows.len()))).finish()?, Vec::new());
        frame.materialized_column_iter().try_for_each(|column| simplify(column.clone(), &mut columns))?;
        polars_ensure!(columns.iter().all(|it| it.len() == rows.len()), ComputeError: "rows are missing");
        Ok(columns)
    })
}

/// Adds a column as one of the few types that [`fill`] knows.
fn simplify(column: Series, columns: &mut Vec<Series>) -> PolarsResult<()> {
    let name = column.name().clone();
    let simple = match column.dtype() {
        DataType::Struct(_) => {
            return column.struct_()?.fields_as_series().into_iter().try_for_each(|field| {
                let path = format!("{name}.{}", field.name());
                simplify(field.with_name(path.into()), columns)
            });
        }
        DataType::Boolean | DataType::Float64 | DataType::Datetime(..) | DataType::Duration(_) | DataType::List(_) => {
            column
        }
        DataType::UInt64 => column.strict_cast(&DataType::Int64).or_else(|_| column.cast(&DataType::String))?,
        whole if whole.is_integer() => column.cast(&DataType::Int64)?,
        DataType::Binary => column.strict_cast(&DataType::String).or_else(|_| in_hex(&column))?,
        // A short float goes by its digits, so that 1.1 does not become 1.100000023.
        _ => column
            .cast(&DataType::String)
            .unwrap_or_else(|_| Series::full_null(name.clone(), column.len(), &DataType::String)),
    };
    columns.push(simple.with_name(name));
    Ok(())
}

fn in_hex(column: &Series) -> PolarsResult<Series> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    Ok(column.binary()?.iter().map(|bytes| bytes.map(hex)).collect::<StringChunked>().into_series())
}

fn fill<'s, 'c: 's>(column: &'c Series, slots: impl Iterator<Item = &'s mut Option<Value<'c>>>) -> Result<()> {
    fn put<'s, 'c: 's, T: PolarsDataType>(
        mut slots: impl Iterator<Item = &'s mut Option<Value<'c>>>,
        column: &'c ChunkedArray<T>,
        value: impl Fn(T::Physical<'c>) -> Value<'c>,
    ) {
        for chunk in column.downcast_iter() {
            match column.has_nulls() {
                false => chunk.values_iter().zip(&mut slots).for_each(|(cell, slot)| *slot = Some(value(cell))),
                true => {
                    chunk.iter().zip(&mut slots).for_each(|(cell, slot)| *slot = Some(cell.map_or(Value::Null, &value)))
                }
            }
        }
    }
    let text = |text| Value::Cell(text, NumberStyle::Plain);
    let in_ns = |count: i64, unit: &TimeUnit| match unit {
        TimeUnit::Nanoseconds => count,
        TimeUnit::Microseconds => count.saturating_mul(1_000),
        TimeUnit::Milliseconds => count.saturating_mul(1_000_000),
    };
    match column.dtype() {
        DataType::Float64 => put(slots, column.f64()?, Value::Number),
        DataType::Int64 => put(slots, column.i64()?, Value::Integer),
        DataType::Boolean => put(slots, column.bool()?, |is| text(if is { "true" } else { "false" })),
        DataType::Datetime(unit, _) => put(slots, column.datetime()?.physical(), |it| Value::Instant(in_ns(it, unit))),
        DataType::Duration(unit) => put(slots, column.duration()?.physical(), |it| Value::Duration(in_ns(it, unit))),
        // Of a list it only matters whether it is empty, as one of errors may be.
        DataType::List(_) => {
            put(slots, column.list()?, |list| Value::Json(if list.is_empty() { b"[]" } else { br#"["..."]"# }))
        }
        _ => put(slots, column.str()?, text),
    }
    Ok(())
}

/// Polars panics on some damaged files. Here that is an error like any other, and prints nothing of its own.
fn contained<T>(decode: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    static DECODING: AtomicUsize = AtomicUsize::new(0);
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |cause| {
            if DECODING.load(Ordering::SeqCst) == 0 {
                usual(cause);
            }
        }));
    });
    DECODING.fetch_add(1, Ordering::SeqCst);
    let decoded = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.fetch_sub(1, Ordering::SeqCst);
    match decoded {
        Ok(decoded) => {
            decoded.map_err(|cause| Error::new(format!("the Parquet file is damaged or incomplete ({cause})")))
        }
        Err(_) => Err(Error::new("the Parquet file is damaged, or uses a type that is not supported")),
    }
}
