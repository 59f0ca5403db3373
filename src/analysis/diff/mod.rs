//! The same modes, before and after a change: which records face each other, and whether any got worse.

mod gate;
mod matching;

pub use gate::{Change, Diff, DiffOutcome, DiffRow, Failures, Gate};
pub use matching::Circumstance;
