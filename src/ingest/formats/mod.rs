//! One file a format. Each has a `FORMAT`, and one line in the list below.

use super::head::Head;
use super::source::Format;
use crate::study::Config;

macro_rules! formats {
    ($($module:ident,)+) => {
        $(mod $module;)+
        const FORMATS: &[Format] = &[$($module::FORMAT),+];
    };
}

// The first that recognises a file reads it, so the most general come last.
formats! {
    earlier_report,
    export,
    execution,
    harness,
    harness_summary,
    smoke,
    otlp,
    flat_spans,
    llmperf,
    hyperfine,
    k6,
    vegeta,
    jmeter,
    table,
}

pub fn recognise(head: &Head, config: &Config) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(head, config))
}
