//! From paths to a study: finds the files, tells their formats, and sorts their records into runs.

pub mod fields;
pub mod files;
mod formats;
mod infer;
pub mod json;
mod loader;
pub mod names;
pub mod reader;
mod recipe;
mod runs;
mod spans;
pub mod tabular;
mod unfold;
mod usage;

pub use files::{Progress, read_text};
pub use loader::{ColumnReading, Explained, Reading, Request, explain, load};
