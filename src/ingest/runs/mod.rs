//! Which run each record belongs to, what the runs are called, and which records are only copies.

mod configured;
mod copies;
mod naming;
mod part;
mod plan;

pub use part::RecordFile;
pub use plan::{LeftCopy, Plan, plan};
