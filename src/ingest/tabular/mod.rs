//! Tables: from CSV or Parquet to rows, and what the names of columns say.

mod delimited;
mod header;
mod meaning;
mod parquet;
mod time_name;
mod unquoted;

pub use delimited::Delimited;
pub use header::Header;
pub use meaning::{NameMeaning, is_score, meaning_of};
pub use parquet::{DecodedRows, Parquet};
pub use time_name::{TimeName, TimeRank, split_time_option, unit_named};
