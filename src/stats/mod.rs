//! Pure statistics on slices of times and on counts. `docs/method.md` explains the methods.
//!
//! Times are non-negative, and infinite where there was no answer. Every interval is at 95%.
//! Nothing here depends on the clock or on threads, so the same input gives the same result.

mod binomial;
mod compare;
mod estimate;
mod order;
mod percentile;
mod plan;
mod quantile;
mod ranks;
mod rate;
mod resample;
mod serial;

pub use compare::{Design, Difference, MIN_RECORDS, Verdict, compare};
pub use estimate::Estimate;
pub use percentile::{Percentile, Rule};
pub use plan::{Plan, records_needed};
pub use quantile::{Quantile, nearest_ranks, quantiles};
pub use ranks::Ranks;
pub use rate::Rate;
pub use resample::{RESAMPLES, resampled_medians};

/// The chance that a 95% interval misses on one given side.
const TAIL: f64 = 0.025;

/// The point of the standard normal distribution that leaves [`TAIL`] above it.
const Z: f64 = 1.959_963_984_540_054;
