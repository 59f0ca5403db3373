//! `report` turns raw benchmark records into figures that can be published and defended.
//!
//! Data flows one way: [`ingest`] reads a [`study`], [`analysis`] sums it up with [`stats`], [`claims`]
//! judges what is said of it, and [`render`] writes it out. `docs/architecture.md` is the map.
//!
//! The command line is the stable interface. This library's is not.

pub mod analysis;
pub mod claims;
pub mod cli;
mod error;
mod hash;
pub mod ingest;
mod phrase;
pub mod render;
pub mod stats;
pub mod study;

pub use error::{Error, Result};
