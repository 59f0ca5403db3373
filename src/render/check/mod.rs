//! What claims and markers come to, in words.

mod claim;

pub use claim::{claim_item, claim_json, evidence, grounds};
