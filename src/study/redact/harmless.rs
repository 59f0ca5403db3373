//! The only values of a command or a query that are published: numbers as people choose them, and switches.

/// A name that holds one of these may be followed by a secret, though that is a number.
const SECRET_NAMES: &str = "pass pw secret token key auth cred login user pin otp code sig session cookie account";
const UNITS: &str = "k m g t b kb mb gb tb kib mib gib ns us ms s h x %";

/// Whether a list of words with spaces between them has this one, in any case.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn hints_at_secret(name: &str) -> bool {
    // These count tokens, and hold none.
    let name = name.to_ascii_lowercase().replace("tokens", "");
    matches!(&*name, "-a" | "-u") || SECRET_NAMES.split(' ').any(|hint| name.contains(hint))
}

/// A size or a count as people choose them: short, round or a power of two. A PIN is none of these.
pub fn is_amount(text: &str) -> bool {
    let number = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let is_chosen = |digits: &str| {
        let is_round = |value: u64| value.is_power_of_two() || digits.trim_end_matches('0').len() <= 2;
        digits.parse().is_ok_and(|value| digits.len() <= 3 || is_round(value))
    };
    (number == text || is_among(UNITS, &text[number.len()..])) && number.split('.').all(is_chosen)
}

pub fn is_switch(text: &str) -> bool {
    is_among("true false on off yes no", text)
}

/// Whether `name` may be published with this value, as in `limit=10` and `--cache off`.
pub fn is_setting(name: &str, value: &str) -> bool {
    // `-p` gives a password as often as a number of processes.
    let may_be_password = name.eq_ignore_ascii_case("-p") && !value.parse::<u8>().is_ok_and(|it| it < 100);
    is_name(name) && !hints_at_secret(name) && !may_be_password && (is_amount(value) || is_switch(value))
}

/// The name of an option or a variable.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}
