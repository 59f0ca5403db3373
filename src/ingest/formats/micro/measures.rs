//! What the microbenchmarks have in common: their measures.

use crate::study::{Direction, Measure, Unit};

pub const ALLOCATED: Measure = Measure::new("bytes_per_op", "memory allocated", Unit::Bytes, Direction::Lower);

/// The time of one operation, worked out from a batch of them.
pub fn batch_mean(measure: Measure) -> Measure {
    Measure { is_batch_mean: true, ..measure }
}
