//! The tables of quotes, legs and faults.

pub mod cost;
mod exhibit;
pub mod faults;
pub mod quotes;

pub use exhibit::{TABLES, table};
