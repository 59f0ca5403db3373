//! From the evaluator's answers to HTML, Markdown, charts and the terminal. Nothing here computes a figure.

mod caveat;
pub mod check;
mod document;
pub mod figures;
pub mod json;
mod notation;
mod output;
mod prose;
mod question;
mod standing;
pub mod terminal;
mod view;

pub use caveat::{Caveat, Subject};
pub use check::{claim_item, claim_json, evidence};
pub use document::{Block, Cell, Chart, Item, Link, Part, Section, Supplement, Table, Tone};
pub use notation::Notation;
pub use output::{GENERATOR, OutputFile};
pub use prose::facts::{caveats, input_caveats};
pub use prose::verdict::publishable;
pub use question::{Question, USUAL_EFFECT};
pub use view::View;
