//! All that knows of legs, quotes, amounts and the failure policy. `docs/verification.md` explains them.

mod amounts;
mod failure_kind;
mod legs;
mod outcome;
mod readers;

pub use amounts::Amounts;
pub use legs::{LEADING_MODES, Leg};
pub use outcome::{LegFailure, Outcome};
pub use readers::FORMATS;
