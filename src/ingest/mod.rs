//! From paths to a study: finds the files, tells their formats, and sorts their records into runs.

pub mod fields;
pub mod files;
mod formats;
pub mod json;
mod loader;
pub mod reader;
mod runs;
mod spans;
pub mod tabular;
mod usage;

pub use files::{Progress, read_text};
pub use formats::{http_status, verdict_in};
pub use loader::{Request, load};
