//! Reads each file by its format, and joins what they gave into one study.

mod join;
mod load;
mod paths;
mod read;
mod settings;

pub use load::{Request, load};
