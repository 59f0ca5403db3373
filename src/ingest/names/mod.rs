//! What a name suggests. The data has the first word, and these hints settle what it leaves open.

mod hints;
mod meaning;
mod time_name;
mod verdict;

pub use hints::{Hint, Name};
pub use meaning::{NameMeaning, meaning_of, measure_named};
pub use time_name::{TimeName, TimeRank, sum_of_stages, unit_named};
pub use verdict::{http_status, is_code_of_success, is_placeholder, says_yes, verdict_in};
