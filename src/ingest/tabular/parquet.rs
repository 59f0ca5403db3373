//! Parquet. It has no lines, so a row's number stands for one.

use std::cell::RefCell;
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
const ROWS_AT_ONCE: usize = 1024;
/// A large file is decoded in so many parts, since its text takes several times the room that its records do.
const PARTS: usize = 4;
const LEAST_ROWS_A_PART: usize = 100_000;

pub struct Parquet {
    file: Vec<u8>,
    pub rows: usize,
    /// Taken by the first to go through the parts.
    first: RefCell<Option<DecodedRows>>,
}

/// Some rows that follow each other.
pub struct DecodedRows {
    pub names: Vec<String>,
    pub rows: usize,
    rows_before: usize,
    columns: Vec<Series>,
}

impl Parquet {
    pub const MAGIC: &[u8] = b"PAR1";

    pub fn open(file: Vec<u8>) -> Result<Self> {
        let rows = contained(|| {
            let mut reader = ParquetReader::new(Cursor::new(&file));
            let stored = reader.get_metadata()?;
            Ok(stored
                .row_groups
                .iter()
                .map(|group| group.num_rows())
                .fold(0, usize::saturating_add)
                .max(stored.num_rows))
        })?;
        if rows > MAX_ROWS {
            return Err(Error::new(format!("the file claims more than the limit of {MAX_ROWS} rows")));
        }
        let table = Self { file, rows, first: RefCell::default() };
        table.first.replace(Some(table.decode(0)?));
        Ok(table)
    }

    /// Looks at the first part, if it is still to be read.
    pub fn with_first<T>(&self, look: impl FnOnce(&DecodedRows) -> T) -> Option<T> {
        self.first.borrow().as_ref().map(look)
    }

    pub fn parts(&self) -> impl Iterator<Item = Result<DecodedRows>> {
        (0..self.rows).step_by(self.rows_a_part()).map(|start| self.first.take().map_or_else(|| self.decode(start), Ok))
    }

    fn rows_a_part(&self) -> usize {
        self.rows.div_ceil(PARTS).max(LEAST_ROWS_A_PART)
    }

    fn decode(&self, rows_before: usize) -> Result<DecodedRows> {
        let rows = self.rows_a_part().min(self.rows - rows_before);
        contained(|| {
            let frame = ParquetReader::new(Cursor::new(&self.file)).with_slice(Some((rows_before, rows))).finish()?;
            let mut columns = Vec::new();
            frame.materialized_column_iter().try_for_each(|column| simplify(column.clone(), &mut columns))?;
            polars_ensure!(frame.height() == rows && columns.iter().all(|it| it.len() == rows), ComputeError: "rows are missing");
            let names = columns.iter().map(|column| column.name().to_string()).collect();
            Ok(DecodedRows { names, rows, rows_before, columns })
        })
    }
}

impl DecodedRows {
    pub fn each_row(&self, rows: Range<usize>, mut read: impl FnMut(&Cells) -> Result<()>) -> Result<()> {
        let width = self.columns.len().max(1);
        for first in rows.clone().step_by(ROWS_AT_ONCE) {
            let height = ROWS_AT_ONCE.min(rows.end - first);
            let columns: Vec<Series> = self.columns.iter().map(|column| column.slice(first as i64, height)).collect();
            let mut values = vec![None; height * width];
            for (place, column) in columns.iter().enumerate() {
                fill(column, values[place..].iter_mut().step_by(width))?;
            }
            for (values, line) in values.chunks(width).zip((self.rows_before + first) as u32 + 1..) {
                read(&Cells { line, names: &self.names, values, object: &[] }).map_err(|error| error.at_line(line))?;
            }
        }
        Ok(())
    }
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
    fn put<'s, 'c: 's, T>(
        slots: impl Iterator<Item = &'s mut Option<Value<'c>>>,
        cells: impl Iterator<Item = Option<T>>,
        value: impl Fn(T) -> Value<'c>,
    ) {
        slots.zip(cells).for_each(|(slot, cell)| *slot = Some(cell.map_or(Value::Null, &value)));
    }
    let text = |text| Value::Cell(text, NumberStyle::Plain);
    let in_ns = |count: i64, unit: &TimeUnit| match unit {
        TimeUnit::Nanoseconds => count,
        TimeUnit::Microseconds => count.saturating_mul(1_000),
        TimeUnit::Milliseconds => count.saturating_mul(1_000_000),
    };
    match column.dtype() {
        DataType::Float64 => put(slots, column.f64()?.iter(), Value::Number),
        DataType::Int64 => put(slots, column.i64()?.iter(), Value::Integer),
        DataType::Boolean => put(slots, column.bool()?.iter(), |is| text(if is { "true" } else { "false" })),
        DataType::Datetime(unit, _) => put(slots, column.datetime()?.phys.iter(), |it| Value::Instant(in_ns(it, unit))),
        DataType::Duration(unit) => put(slots, column.duration()?.phys.iter(), |it| Value::Duration(in_ns(it, unit))),
        // Of a list it only matters whether it is empty, as one of errors may be.
        DataType::List(_) => {
            put(slots, column.list()?.iter(), |list| Value::Json(if list.is_empty() { b"[]" } else { br#"["..."]"# }))
        }
        _ => put(slots, column.str()?.iter(), text),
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
