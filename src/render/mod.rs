//! From a summary to HTML, Markdown, charts and the terminal. Nothing here computes a figure.

pub mod export;
