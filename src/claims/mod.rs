//! The claim language: figures, tests on them, their verdicts, and the markers that tie a write-up to them.

mod aliases;
mod audit;
mod block;
mod judge;
mod markers;
mod number_marker;
mod parse;
mod pattern;
mod quantity;
mod reading;
mod syntax;
mod term;
mod unit;
mod variants;
mod verdict;
mod writeup;

pub use audit::{Audit, AuditedComparison, AuditedNumber, FigureRemark, Grounds, Marked, NumberStatus};
pub use judge::{Evidence, Judged, RunVerdict, judge_configured, judge_typed};
pub use number_marker::Staleness;
pub use reading::Reading;
pub use syntax::{Exhibit, ExhibitColumn, ExhibitKind, Expression, FigurePart, Form};
pub use term::Term;
pub use unit::Dimension;
pub use writeup::{Review, Stale, review};
