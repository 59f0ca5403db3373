//! k6's `--out json` and `--out csv`: a point of some metric on each line.

mod files;
mod points;
mod redirects;
mod tags;

pub use files::{CSV, JSON};
