//! The sentences of a report, shared by its pages and the terminal.

mod answers;
pub mod basis;
pub mod causes;
pub mod cells;
pub mod depends;
pub mod effect;
pub mod facts;
pub mod findings;
pub mod frontier;
mod notices;
pub mod opening;
pub mod recorded;
pub mod scrutiny;
pub mod study;
pub mod terms;
pub mod verdict;
