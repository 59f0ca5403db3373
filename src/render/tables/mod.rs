//! The tables of a report. Each is `None` where the records have nothing for it.

pub mod chosen;
pub mod comparisons;
pub mod evals;
mod grid;
pub mod groups;
pub mod latency;
pub mod outcomes;
pub mod ranking;
mod rows;
pub mod usage;
