//! Lays a report out for a reader with two minutes: results, findings, each environment, records, method.

mod environment;
mod method;
mod pictures;
mod report;
mod runs;

pub use report::{Contents, report};
