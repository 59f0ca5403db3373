//! From a polars frame to rows.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use polars::prelude::*;

use crate::ingest::fields::{Field, Fields, Value};
use crate::ingest::numbers::Notation;
use crate::{Error, Result};

/// Bounds the memory that a table takes as text.
pub const ROWS_AT_ONCE: usize = 1 << 15;

/// Hands out each row with its cells as text, so that one column may mix `7` and `3.5` and keep `007`.
pub fn each_row(
    frame: &DataFrame,
    columns: &[(&str, Notation)],
    lines: impl Iterator<Item = u32>,
    read: &mut impl FnMut(&Fields) -> Result<()>,
) -> Result<()> {
    let texts: Vec<Column> =
        contained(|| frame.columns().iter().map(|column| column.cast(&DataType::String)).collect())?;
    let mut cells = texts.iter().map(|column| Ok(column.str()?.iter())).collect::<Result<Vec<_>>>()?;
    let mut row = Fields { line: 0, all: Vec::new() };
    for line in lines.take(frame.height()) {
        row.line = line;
        row.all.clear();
        row.all.extend(cells.iter_mut().zip(columns).map(|(cells, (name, notation))| {
            // In CSV, a spreadsheet may put quotes around a cell that holds nothing.
            let value = cells
                .next()
                .flatten()
                .filter(|text| !text.is_empty() || *notation == Notation::Plain)
                .map_or(Value::Null, |text| Value::Cell(text, *notation));
            Field { name: (*name).into(), line, value }
        }));
        read(&row).map_err(|error| error.at_line(line))?;
    }
    Ok(())
}

/// Polars panics on some damaged files. Here that is an error like any other, and prints nothing of its own.
pub fn contained<T>(decode: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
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
        Ok(decoded) => decoded.map_err(|cause| Error::new(format!("the table cannot be decoded: {cause}"))),
        Err(_) => Err(Error::new("the table cannot be decoded: it is damaged, or uses a type that is not supported")),
    }
}
