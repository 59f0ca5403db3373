//! Mathematics on slices of values and on counts, at any confidence level. `docs/method.md` explains the methods.
//!
//! Values have any sign, and are infinite where a failure ranks worst. None is NaN.
//! Nothing here is random or depends on threads, so the same input gives the same result.

mod binomial;
mod bootstrap;
mod cases;
mod chance;
mod compare;
mod contest;
mod difference;
mod drift;
mod estimate;
mod gap;
mod groups;
mod level;
mod method;
mod moments;
mod order;
mod percentile;
mod plan;
mod pulls;
mod ranks;
mod rate;
mod recent;
mod runs;
mod scale;
mod series;
mod side;
mod spells;
mod step;
mod traces;

pub use cases::{Cases, MIN_CASES, without};
pub use compare::compare;
pub use difference::{Difference, Lead, Obstacle, Verdict};
pub use estimate::{Estimate, Estimated};
pub use groups::{mixes_differ, sets_apart};
pub use level::Level;
pub use method::{Aggregate, MIN_RECORDS, Method, Schedule};
pub use moments::finite_extremes;
pub use order::nearest_rank;
pub use percentile::{Percentile, Rule};
pub use plan::Plan;
pub use ranks::Ranks;
pub use rate::{Rate, count_rose};
pub use runs::{MIN_RUNS, compare_runs, estimate_runs};
pub use series::{Series, point, recorded_step};
pub use side::estimate;
