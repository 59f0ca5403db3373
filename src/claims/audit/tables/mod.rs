//! Explains a table column by column and row by row.

mod accuse;
mod derived;
mod explain;
mod fit;
mod frame;
mod slots;

pub use explain::explain;
