//! oha's `--output-format csv`.

use super::responses::ResponseColumns;
use crate::ingest::reader::Format;
use crate::study::{Direction, Measure, Unit};

pub const FORMAT: Format = Format {
    name: "oha",
    recognises: |head, _| head.has_column(COLUMNS.time) && head.has_column("DNS+dialup"),
    read: |source| COLUMNS.read(source),
};

const FIRST_BYTE: Measure = Measure::new("first_byte_ms", "time to first byte", Unit::Time, Direction::Lower);

const COLUMNS: ResponseColumns = ResponseColumns {
    tool: "oha",
    time: "request-duration",
    status: "status",
    start: "request-start",
    other_times: &[("Response-delay", FIRST_BYTE)],
};
