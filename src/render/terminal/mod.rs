//! What the commands print. Colour is always written, and the stream strips it where it is unwanted.

mod comparison;
mod measures;
mod overview;
mod preface;
mod record_lines;
mod screen;

pub use super::prose::study::readings;
pub use comparison::compare;
pub use measures::other_measures;
pub use overview::{build, findings_of, ranking};
pub use preface::opened;
pub use record_lines::records;
pub use screen::{Screen, without_log_commands};
