//! An article as its reader sees it: tables, sentences, numbers, and the words that say what those are.

mod cues;
mod dictionary;
mod layout;
mod numbers;
mod visible;
mod words;

pub use cues::{Cues, heading_unit, is_a_word};
pub use dictionary::{Dictionary, Mention, Phrase};
pub use layout::{Grid, Layout, Sentence};
pub use numbers::{Numeral, Scanner};
pub use visible::Visible;
pub use words::{Leaning, Meaning, Topic};
