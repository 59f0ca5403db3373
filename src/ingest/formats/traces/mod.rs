//! Traces. Each reader finds the spans in its own layout, and `spans` makes a record of each trace.

mod agentcore;
mod flat_spans;
mod jaeger;
mod otlp;

use crate::ingest::reader::Format;

pub const FORMATS: &[Format] =
    &[otlp::FORMAT, otlp::TEMPO, jaeger::FORMAT, agentcore::FORMAT, flat_spans::CONSOLE, flat_spans::FORMAT];
