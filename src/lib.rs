//! `report` turns raw benchmark records into figures that can be published and defended.
//!
//! `docs/architecture.md` is the map. The command line is the stable interface. This library's is not.

pub mod analysis;

pub mod cli;

pub mod claims;

#[cfg(unix)]
pub mod collect;

mod error;

pub mod export;

mod hash;

pub mod ingest;

mod phrase;

pub mod render;

mod short;

pub mod stats;

pub mod study;

pub mod verification;

mod vocabulary;

pub use error::{Error, Result};
