//! One evaluator of figures and comparisons, for pages, claims, diff and audit alike. It speaks no English.

mod across_runs;
mod by_case;
mod comparison;
mod counts;
mod diff;
mod direct;
mod evaluator;
mod extent;
mod figure;
mod filter;
mod findings;
mod grouping;
mod memo;
mod ranking;
mod sample;
mod schedule;
mod single;
mod unlike_work;
mod usage;

pub use by_case::{ByCase, CaseFigure};
pub use comparison::{Comparison, Judgement, LeftOut, Split, SplitCause};
pub use counts::{Agreement, Counts};
pub use diff::{Change, Circumstance, Diff, DiffOutcome, DiffRow, Failures, Gate};
pub use evaluator::Evaluator;
pub use extent::Extent;
pub use figure::{Contrast, Evaluated, Figure, Lack, Scope, Selection, Side, Statistic};
pub use filter::Filter;
pub use findings::{Fact, Finding, Order, Witnesses, findings, input_findings};
pub use ranking::{Place, Ranking};
pub use sample::Sample;
pub use schedule::Measured;
pub use usage::Spend;
