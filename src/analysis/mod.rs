//! From a study to its summary: cells, comparisons and findings.

mod by_case;
mod cell;
mod comparison;
mod failures;
mod filter;
mod findings;
mod legs;
mod listing;
mod pairing;
mod question;
mod scale;
mod shape;
mod summary;
mod timed;
mod usage;
mod verification;

pub use by_case::{ByCase, CaseFigure};
pub use cell::{Agreement, Cell, Counts, Latency};
pub use comparison::{Comparison, Gap, Lack, Sides, Wins};
pub use failures::{FailureCount, FaultResponse, Response};
pub use filter::Filter;
pub use findings::{Code, Finding, Subject, skipped_inputs};
pub use legs::LegTimes;
pub use listing::{Listed, Listing};
pub use pairing::{LeftOut, Order};
pub use question::Question;
pub use scale::Scale;
pub use shape::{Course, ModeShape, Scatter, Shapes, Spread};
pub use summary::{InputSummary, Options, RunSummary, Summary, summarise};
pub use timed::{Selection, Timed};
pub use usage::{Extra, ModeUsage, Spend, Usage};
pub use verification::{Closeness, Disagreements, Verification};
