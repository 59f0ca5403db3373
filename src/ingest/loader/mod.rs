//! Reads each file by its format, and joins what they gave into one study.

mod agree;
mod doubts;
mod explain;
mod finish;
mod join;
mod json;
mod kinds;
mod load;
mod member;
mod open;
mod prepare;
mod read;
mod refusal;
mod tables;
mod tool_offers;
mod weak;
mod zeros;

pub use explain::{ColumnReading, Reading};
pub use load::{Explained, Request, explain, load};
