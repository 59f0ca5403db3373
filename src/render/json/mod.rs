//! `summary.json`, and the `--json` of the commands. Scripts rely on these names: add to them, and change none.

mod cells;
mod compare;
mod comparisons;
mod environments;
mod evals;
mod findings;
mod summary;
mod text;
mod values;

pub use compare::compare;
pub use comparisons::{gap, like_for_like};
pub use findings::finding;
pub use summary::summary;
pub use text::{SCHEMA_VERSION, each, escape_controls, joined, pretty};
pub use values::{computed, estimate, filters, labels, lack, verdict};
