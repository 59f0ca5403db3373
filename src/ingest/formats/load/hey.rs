//! hey's `-o csv`.

use super::responses::ResponseColumns;
use crate::ingest::reader::Format;
use crate::study::{Direction, Measure, Unit};

pub const FORMAT: Format = Format {
    name: "hey",
    recognises: |head, _| head.has_column(COLUMNS.time) && head.has_column("DNS+dialup"),
    read: |source| COLUMNS.read(source),
};

const COLUMNS: ResponseColumns = ResponseColumns {
    tool: "hey",
    time: "response-time",
    status: "status-code",
    start: "offset",
    other_times: &[("Response-delay", Measure::new("waiting_ms", "waiting time", Unit::Time, Direction::Lower))],
};
