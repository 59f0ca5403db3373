//! Names of columns and keys, as people vary them.

/// A name without its case, spaces and punctuation: `Elapsed (ms)` is `elapsed_ms`, and `traceId` is `trace_id`.
pub fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).map(|byte| byte.to_ascii_lowercase())
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    match (one.as_bytes(), other.as_bytes()) {
        // Nearly every name is ruled out by its first letter.
        ([a @ b'a'..=b'z', ..], [b @ b'a'..=b'z', ..]) if *a != *b => false,
        _ => one == other || letters(one).eq(letters(other)),
    }
}

/// In lower case: `wallTimeMs` and `Wall time (ms)` are `wall`, `time` and `ms`. A slash is `per`.
pub fn words_of(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for letter in name.chars() {
        if letter == '/' {
            spaced += " per";
        }
        if !letter.is_alphanumeric() || (follows_lower && letter.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
        follows_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
