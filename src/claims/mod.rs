//! The claim language: figures, tests on them, their verdicts, and the markers that tie a write-up to them.

mod judge;
mod markers;
mod measure;
mod parse;
mod quantity;
mod syntax;
mod writeup;

pub use judge::{Judged, RunVerdict, judge_configured, judge_typed};
pub use syntax::{Exhibit, ExhibitKind};
pub use writeup::{Review, Stale, review};
