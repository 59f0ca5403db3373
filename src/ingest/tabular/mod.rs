//! What the table formats share: from CSV or Parquet to rows, and from column names to their meaning.

pub mod delimited;
mod failure;
mod frame;
mod header;
mod layout;
pub mod parquet;
mod thrift;

pub use failure::failure_of;
pub use header::Header;
pub use layout::Layout;

/// How a file holds its rows.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Also any text in which no header was found.
    Json,
    Delimited(Header),
    Parquet,
}
