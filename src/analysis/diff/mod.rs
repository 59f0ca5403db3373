//! The same work before and after a change: which records face each other, and whether any got worse.

mod flaws;
mod gate;
mod history;
mod matching;
mod parts;
mod row;

pub use gate::{Diff, DiffOutcome, Gate};
pub use history::{History, Series, Step};
pub use matching::Circumstance;
pub use row::{Change, DiffRow, Doubt, Failures};
