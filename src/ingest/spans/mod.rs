//! What the trace formats share: a span, and the record that a trace's spans add up to.

mod calls;
mod parts;
mod pool;
mod span;
mod trace;

pub use parts::SpanParts;
pub use pool::read;
pub use span::{Attributes, Span, attribute};
