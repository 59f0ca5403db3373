//! `report.toml`.

mod file;
mod mapping;
mod prices;

pub use file::{ClaimConfig, Config, RunConfig, share_of};
pub use mapping::*;
pub use prices::*;
