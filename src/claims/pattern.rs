//! Regular expressions that are written in the source.

use regex::Regex;

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}
