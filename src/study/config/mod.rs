//! `report.toml`.

mod file;
mod mapping;
mod prices;

pub use file::{ClaimConfig, Config, RunConfig, share_of};
pub use mapping::{DecimalMark, KnownColumn, TableMapping};
pub use prices::Tokens;
