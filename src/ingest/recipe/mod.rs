//! Follows a recipe: reshapes a table, and turns its columns into labels, measures and failures.

mod amounts;
mod builtin;
mod collected;
mod doubt;
mod expected;
mod failure;
mod log;
mod pattern;
mod records;
mod stack;
mod start;
mod sum;
mod time;
mod worked;

pub use amounts::{unit_columns, unit_in_cells};
pub use builtin::Builtin;
pub use collected::roles_of_run;
pub use doubt::{Doubt, Likelihood};
pub use failure::{as_condition, judge, meeting, wanted_rows};
pub use log::{first_of_records, log_lines, log_text, unfold_log};
pub use pattern::Pattern;
pub use records::{fill, label_name, price, without_mode};
pub use stack::{stack, word_spans};
pub use start::epoch_unit;
pub use sum::{add_sum, stages};
pub use time::{MONTH_MS, Time, UnitIs, fixed_unit, has_units, split_time_option, unit_of, with_unit};
pub use worked::{Use, Worked};
