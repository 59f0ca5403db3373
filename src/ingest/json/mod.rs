//! JSON: its lines, its objects as rows, and types for serde to read it into.

mod flatten;
mod layouts;
mod lines;
mod types;

pub use flatten::{Flattener, Treatment, Treats};
pub use lines::each_line;
pub use types::{Count, Entries, Str};

pub use super::fields::{JsonItem, items};
