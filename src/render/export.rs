//! Records as JSON Lines, CSV or Parquet, in a form that reads back to the same figures.

use std::io::Write;

use crate::study::{Row, Run, Study};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    JsonLines,
    Csv,
    Parquet,
}

/// Encodes the records, in the order given.
pub fn write(_study: &Study, _records: &[(&Run, Row)], _format: Format, _out: &mut dyn Write) -> Result<()> {
    Err(Error::new("records cannot be exported yet"))
}
