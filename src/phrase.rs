//! Numbers and lists as they read in a sentence or a table.

pub use crate::short::distinct_short;
use crate::study::TimeUnit;

const SIGNIFICANT_DIGITS: i32 = 3;
const MOST_DECIMALS: i32 = 9;

/// Puts commas between the thousands of a number that is already written out.
pub fn group_thousands(number: &str) -> String {
    let digits_start = number.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0);
    let mut position = number.find('.').unwrap_or(number.len());
    let mut grouped = number.to_owned();
    while position > digits_start + 3 {
        position -= 3;
        grouped.insert(position, ',');
    }
    grouped
}

pub fn count(number: impl ToString) -> String {
    group_thousands(&number.to_string())
}

/// "1 record", "2 records".
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "30 of 31".
pub fn of(part: impl ToString, whole: impl ToString) -> String {
    format!("{} of {}", count(part), count(whole))
}

/// "a", "a and b", "a, b and c". Past `most`, the rest are counted.
pub fn list(items: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut unwritten = items.into_iter();
    let mut items: Vec<String> = unwritten.by_ref().take(most.saturating_add(1)).map(|item| item.to_string()).collect();
    if let rest @ 1.. = unwritten.count() {
        items[most] = format!("{} more", count(rest + 1));
    }
    joined(&items, "and")
}

/// "a, b or c".
pub fn either(items: impl IntoIterator<Item = impl ToString>) -> String {
    joined(&Vec::from_iter(items.into_iter().map(|item| item.to_string())), "or")
}

fn joined(items: &[String], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => format!("{} {conjunction} {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// As [`list`], but `None` where that would be empty.
pub fn list_if_any(items: impl IntoIterator<Item = impl ToString>, most: usize) -> Option<String> {
    Some(list(items, most)).filter(|said| !said.is_empty())
}

/// For the start of a sentence. A user's name keeps its case, so none may come first.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The sentences that there are, as one paragraph.
pub fn paragraph(sentences: impl IntoIterator<Item = Option<String>>) -> String {
    sentences.into_iter().flatten().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The decimals that show `digits` significant digits of `value`.
pub fn decimals_for(value: f64, digits: i32) -> usize {
    if value == 0.0 || !value.is_finite() {
        return 0;
    }
    (digits - 1 - value.abs().log10().floor() as i32).clamp(0, MOST_DECIMALS) as usize
}

/// The decimals for three significant digits. A whole number gets no zeros that were never measured.
pub fn decimals(value: f64) -> usize {
    if value.fract() == 0.0 { 0 } else { decimals_for(value, SIGNIFICANT_DIGITS) }
}

pub fn fixed(value: f64, decimals: usize) -> String {
    group_thousands(&format!("{value:.decimals$}"))
}

pub fn number(value: f64) -> String {
    fixed(value, decimals(value))
}

/// With its sign, and with a digit that shows why: an end just above 0 never reads "+0".
pub fn signed(value: f64, decimals: usize) -> String {
    let sign = if value > 0.0 {
        "+"
    } else if value < 0.0 {
        "-"
    } else {
        ""
    };
    format!("{sign}{}", fixed(value.abs(), decimals.max(decimals_for(value, 1))))
}

/// A share as a percentage. Only an exact 0 or 1 reads as 0% or 100%.
pub fn percent(share: f64, decimals: usize) -> String {
    if share == 0.0 || share == 1.0 {
        return format!("{}%", share * 100.0);
    }
    let distance_from_edge = share.min(1.0 - share).abs() * 100.0;
    format!("{}%", fixed(share * 100.0, decimals.max(decimals_for(distance_from_edge, 1))))
}

/// A share that the user gave, with its own digits.
pub fn given(share: f64) -> String {
    format!("{}%", (share * 1e8).round() / 1e6)
}

/// One unit for all these times in ms: the smallest reads at least 1, unless the largest would then run long.
pub fn unit_for(times: impl IntoIterator<Item = f64>) -> TimeUnit {
    let sizes = times.into_iter().map(f64::abs).filter(|time| time.is_finite() && *time > 0.0);
    let (least, most) = sizes.fold((f64::INFINITY, 0.0), |(least, most), time| (time.min(least), time.max(most)));
    if most == 0.0 {
        return TimeUnit::Milliseconds;
    }
    let fits = |unit: &TimeUnit| unit.express(least) < 1e3 && unit.express(most) < 1e5;
    TimeUnit::ALL.iter().copied().find(fits).unwrap_or(TimeUnit::Seconds)
}

pub fn unit_symbol(unit: TimeUnit) -> &'static str {
    if unit == TimeUnit::Microseconds { "µs" } else { unit.as_str() }
}

/// A time in the unit that suits it: "286 ms", "2.09 s".
pub fn duration(ms: f64) -> String {
    if ms.is_infinite() {
        return NO_ANSWER.to_owned();
    }
    let unit = unit_for([ms]);
    format!("{} {}", number(unit.express(ms)), unit_symbol(unit))
}

/// How an end of an interval reads that the records cannot bound.
pub const OPEN: &str = "open";

/// How a difference with one infinite side reads.
pub const UNBOUNDED: &str = "unbounded";

/// How an infinite time reads.
pub const NO_ANSWER: &str = "no full answer";

/// Users' text on one line, without the characters that steer a terminal or reorder a page.
pub fn plain(text: &str) -> String {
    let visible = |letter: char| match letter {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(visible).collect()
}

/// At most `most` characters, with an ellipsis where the text goes on.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_have_three_digits_in_their_own_unit() {
        let written = [286.4, 2094.5, 0.04994, 50.0, 0.0, 250_400.0].map(duration);
        assert_eq!(written, ["286 ms", "2.09 s", "49.9 µs", "50 ms", "0 ms", "250 s"]);
    }

    #[test]
    fn a_share_that_is_not_whole_never_reads_as_whole() {
        let written = [1.0, 0.99996, 0.00004, 0.0, 0.632].map(|share| percent(share, 0));
        assert_eq!(written, ["100%", "99.996%", "0.004%", "0%", "63%"]);
    }

    #[test]
    fn a_sign_comes_with_a_digit_that_shows_it() {
        assert_eq!([0.03, -1234.6, 0.0].map(|value| signed(value, 0)), ["+0.03", "-1,235", "0"]);
    }

    #[test]
    fn long_lists_count_their_rest() {
        assert_eq!(list(["a", "b", "c"], 2), "a, b and c");
        assert_eq!(list(["a", "b", "c", "d"], 2), "a, b and 2 more");
    }
}
