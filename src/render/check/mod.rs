//! What claims and markers come to, in words.

mod claim;
mod screen;

pub use claim::{claim_item, claim_json, grounds};
pub use screen::{changed_verdict, json, problems, provisos, screen, stale, unread};
