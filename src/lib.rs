//! `report` turns raw benchmark records into figures that can be published and defended.
//!
//! Data flows one way: [`ingest`] makes a [`study::Study`], and `analysis` sums it up with [`stats`].

mod error;
pub mod ingest;
pub mod render;
pub mod stats;
pub mod study;

pub use error::{Error, Result};
