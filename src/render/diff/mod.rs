//! `report diff` as a screen, as Markdown and as JSON.

mod doubts;
mod json;
mod layouts;
mod names;
mod table;
mod words;

pub use json::json;
pub use layouts::{markdown, text};
