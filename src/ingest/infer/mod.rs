//! Fills in what a recipe leaves unsaid: from the data first, and from the names where the data cannot tell.
//!
//! The shape and the time are settled for each table. All else is settled once, on all the tables as one.

mod cases;
mod clocks;
mod clues;
mod design;
mod document;
mod labels;
mod levels;
mod lines;
mod lists;
mod long;
mod mode;
mod parts;
mod paths;
mod siblings;
mod signs;
mod sweeps;
mod time;
mod timing;
mod totals;
mod untimed;

pub use clocks::{is_ticking, refuse_clock};
pub use design::design;
pub use document::{Listed, records_in, rows_are_records};
pub use levels::comes_in_stretches;
pub use lines::{log_advice, repeats_a_timed_line};
pub use long::Long;
pub use mode::{Design, has_own_modes, names_modes, offer_of, offer_of_part};
pub use parts::find_work_of_tools;
pub use paths::{Part, PathNames};
pub use siblings::stack_pattern;
pub use signs::{may_be_grade, signs};
pub use time::{has_repeats, is_twin, refuse_odd_unit, set_in_each, time_of};
pub use timing::{Timing, columns_listed, stack_as_modes};
pub use totals::{is_summary_of, totals};
pub use untimed::refuse_mixed_values;
