//! Explains the numbers of sentences, and finds what sentences assert.

mod assertions;
mod figures;
mod gap;
mod lists;
mod rivalry;
mod statement;
mod superlative;

pub use assertions::Asserter;
pub use figures::Placer;
pub use statement::Statement;
