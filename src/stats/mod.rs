//! Mathematics on slices of values and on counts, at any confidence level. `docs/method.md` explains the methods.
//!
//! Values have any sign, and are infinite where a failure ranks worst. None is NaN.
//! Nothing here is random or depends on threads, so the same input gives the same result.

mod autocorrelation;
mod binomial;
mod bootstrap;
mod cases;
mod cells;
mod compare;
mod design;
mod difference;
mod estimate;
mod gap;
mod groups;
mod influence;
mod level;
mod method;
mod moments;
mod order;
mod pair;
mod percentile;
mod plan;
mod ranks;
mod rate;
pub mod runs;
mod scale;
mod series;
mod signed_ranks;
mod single;
mod step;
mod tries;

pub use cases::{Cases, MIN_CASES, without};
pub use cells::{Cell, noise_within_cells, over_fixed_cells, over_sampled_cells};
pub use compare::{compare, compare_pooled};
pub use design::{Design, Units, gap_moves};
pub use difference::{Difference, Lead, Verdict};
pub use estimate::{Estimate, WidenedEstimate};
pub use groups::{mixes_differ, sets_apart};
pub use level::Level;
pub use method::{Aggregate, MIN_RECORDS, MIN_UNITS, Method};
pub use moments::finite_extremes;
pub use order::nearest_rank;
pub use pair::partners;
pub use percentile::{Percentile, Rule};
pub use plan::{half_width_to_find, runs_needed, units_needed};
pub use ranks::Ranks;
pub use rate::{Rate, at_least, count_rose};
pub use series::{Series, point, recorded_step};
pub use single::{estimate, estimate_in_cells};
pub use tries::{linearised_ratio, pass_all, pass_any};
