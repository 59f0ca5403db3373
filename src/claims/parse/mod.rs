//! Reads claims and markers. A mistake is pointed at, with the nearest valid name.

mod claim;
mod cursor;
mod marker;
mod options;

pub use claim::test;
pub use marker::directive;
