//! Fills in what a recipe leaves unsaid: from the data first, and from the names where the data cannot tell.
//!
//! The shape and the time are settled for each table. All else is settled once, on all the tables as one.

mod cases;
mod labels;
mod levels;
mod lists;
mod long;
mod mode;
mod paths;
mod siblings;
mod signs;
mod time;
mod totals;

pub use labels::{Design, design};
pub use lists::{Listed, records_in, rows_are_records};
pub use long::Long;
pub use paths::{Part, PathNames};
pub use siblings::stack_pattern;
pub use signs::signs;
pub use time::{Timing, columns_listed, is_twin, refuse_clock, time_of};
pub use totals::totals;
