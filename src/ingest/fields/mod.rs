//! The values of a record, whatever file they came from: text, numbers, times and flags.

mod cells;
mod field;
mod item;
mod names;
mod numbers;
mod times;
mod value;
mod words;

pub use cells::Cells;
pub use field::{Field, Fields, trimmed};
pub use item::{JsonItem, items};
pub use names::{is_same_name, letters, words_of};
pub use numbers::{Marks, NumberStyle, mark_shown_by};
pub use times::{Clock, checked_ms, instant_ns, time_ms};
pub use value::Value;
pub use words::{flag, is_http_success, is_one_of, message};
