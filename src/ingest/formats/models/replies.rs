//! What the tools that call models have in common.

use crate::study::{Direction, Measure, Unit};

/// After the first token.
pub const TPOT: Measure = Measure::new("tpot_ms", "time per output token", Unit::Time, Direction::Lower);

/// How long after its scheduled time a request was sent. It is a part of the whole time.
pub const QUEUE: Measure = Measure::new("queue_ms", "time behind schedule", Unit::Time, Direction::Unknown);

/// The failure of a request that ended without an error, and without a word.
pub const NO_TOKENS: &str = "the reply has no tokens";

/// A score besides the main one.
pub fn named_score(name: &str) -> Measure {
    Measure::named(&format!("score_{name}"), Unit::Number, Direction::Higher)
}
