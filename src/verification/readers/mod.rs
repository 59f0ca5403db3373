//! The formats that a coordinator and its harness write.

mod cases;
mod execution;
mod harness;
pub(super) mod harness_summary;
mod quotes;
mod request;
mod smoke;

pub use execution::is_execution;
pub(crate) use quotes::class_of_record;

use crate::ingest::reader::Format;

pub const FORMATS: &[&Format] =
    &[&cases::FORMAT, &harness::FORMAT, &harness_summary::FORMAT, &execution::FORMAT, &smoke::FORMAT];
