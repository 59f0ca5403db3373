//! What rendering gives.

/// Names the program and its version in every output.
pub const GENERATOR: &str = concat!("report ", env!("CARGO_PKG_VERSION"));

/// A file to write, by its path in the output folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutputFile {
    pub path: String,
    pub bytes: Vec<u8>,
}
