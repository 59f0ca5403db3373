//! Any table with a row a record, under the names that people give their columns.

mod cases;
mod cell;
mod columns;
mod document;
mod expected;
mod failure;
mod finish;
mod layout;
mod lists;
mod read;
mod rows;
mod sample;
mod settle;
mod shortcut;
mod start;
mod time;
mod totals;

pub use failure::{http_status, verdict_in};
pub use read::FORMAT;
