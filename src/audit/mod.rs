//! Holds an unmarked article against its records. `docs/audit.md` explains the search.

mod article;
mod described;
mod digits;
mod figures;
mod mark;
mod number;
mod outcome;
mod prose;
mod remarks;
mod search;
mod tables;
mod verdicts;

pub use described::AuditedNumber;
pub use figures::{Custom, Formula, Operation};
pub use mark::Marked;
pub use number::NumberStatus;
pub use outcome::{Audit, Doubted};
pub use remarks::FigureRemark;
pub use verdicts::{AuditedComparison, Grounds};
