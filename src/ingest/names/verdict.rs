//! What a cell's own words say: that all went well, that it did not, or nothing.

use super::hints::{Hint, Name};
use crate::ingest::fields::{flag, is_one_of};

/// How databases, R and spreadsheets write "nothing".
pub fn is_placeholder(text: &str) -> bool {
    text.len() < 10
        && is_one_of(
            text,
            &[
                "",
                "-",
                "nil",
                "<nil>",
                "undefined",
                "<NA>",
                "NA",
                "N/A",
                "#N/A",
                "#DIV/0!",
                "null",
                "none",
                "\\N",
                "NaN",
            ],
        )
}

/// Whether words such as `ok`, `NO_ERROR` or `rate_limited` say that all went well.
pub fn verdict_in(text: &str) -> Option<bool> {
    let name = Name::whole(text);
    match &name.words[..] {
        [only] if Hint::Good.fits(only) => Some(true),
        [no, word] if no == "no" && Hint::Bad.fits(word) => Some(true),
        [no, word] if no == "not" && Hint::Good.fits(word) => Some(false),
        _ => name.has(Hint::Bad).then_some(false),
    }
}

/// Whether it is a library's code for no error, as `ESP_OK`, `cudaSuccess` and SQL's `00000` are.
pub fn is_code_of_success(text: &str) -> bool {
    let is_denial = |word: &str| ["no", "not", "non", "un", "partial"].contains(&word) || Hint::Bad.fits(word);
    let is_good = matches!(&Name::whole(text).words[..], [prefix, last] if ["ok", "success"].contains(&&**last) && !is_denial(prefix));
    // Slurm writes `0:0`.
    let is_zeros = text.starts_with('0') && text.bytes().all(|byte| b"0:x".contains(&byte));
    (is_good && !text.contains(' ')) || is_zeros
}

/// Whether a cell says yes, as `true` and `PASS` both do.
pub fn says_yes(text: &str) -> Option<bool> {
    flag(text).or_else(|| verdict_in(text))
}

/// Also in `503 Service Unavailable`.
pub fn http_status(text: &str) -> Option<i64> {
    let number = text.split([' ', ':']).find_map(|word| word.strip_suffix(".0").unwrap_or(word).parse().ok());
    number.filter(|status| (100..600).contains(status))
}
