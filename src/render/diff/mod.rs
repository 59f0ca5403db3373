//! `report diff` as a screen, as Markdown and as JSON.

mod json;
mod layouts;
mod table;
mod words;

pub use json::json;
pub use layouts::{markdown, text};
