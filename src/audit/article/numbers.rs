//! Finds the numbers of an article, and passes over addresses, dates, versions and names.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

use crate::audit::digits::Digits;
use crate::claims::pattern::pattern;
use crate::claims::quantity::{Convention, Quantity};
use crate::claims::unit::is_in_word;

/// The first alternative that fits wins, and only the last two are numbers.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        r"[a-zA-Z][a-zA-Z0-9+]*://[!-~]+|&#?[a-zA-Z0-9]+;",
        r"[a-zA-Z_#][a-zA-Z0-9_]*(?:[-.][a-zA-Z0-9_]+)*",
        r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}(?:T[0-9:.]+)?|[0-9]{1,2}[/.][0-9]{1,2}[/.][0-9]{4}",
        r"[0-9]{1,2}(?::[0-9]{2})+|[0-9]+(?:\.[0-9]+)*\.x|(?:10|2)[⁰¹²³⁴-⁹]+",
        r"[0-9][0-9.,]*(?:[-–~][0-9][0-9.,]*){2,}",
        r"[+−–-]?[0-9](?:\.[0-9]+)? ?[×x·] ?10⁻?[⁰¹²³⁴-⁹]{1,2}",
        r"[+−–-]?\$?[0-9][0-9.,]*(?:[eE][-+]?[0-9]{1,2}(?-u:\b))?",
    ];
    pattern(&alternatives.join("|"))
});

#[derive(Debug, Clone)]
pub struct Numeral {
    /// With its unit.
    pub range: Range<usize>,
    pub quantity: Quantity,
    pub has_decimal_comma: bool,
    pub digits: Digits,
}

pub struct Scanner<'t> {
    pub text: &'t str,
    /// How it reads `1,234`.
    has_decimal_comma: bool,
}

impl<'t> Scanner<'t> {
    /// The numbers that can be read in only one way decide on the others. Versions have no unit, and no vote.
    pub fn new(text: &'t str) -> Self {
        let numerals = Self { text, has_decimal_comma: false }.numerals(0..text.len());
        let vote = |numeral: &Numeral| {
            let ends_cell =
                text[numeral.range.end..].trim_start_matches([' ', '*']).starts_with(['|', '│', '\t', '\n']);
            let other = Convention { unit: None, has_decimal_comma: !numeral.has_decimal_comma };
            let tells = (ends_cell || numeral.has_unit()) && Quantity::at(text, numeral.range.start, other).is_err();
            i64::from(tells) * if numeral.has_decimal_comma { 1 } else { -1 }
        };
        Self { text, has_decimal_comma: numerals.iter().map(vote).sum::<i64>() > 0 }
    }

    pub fn numerals(&self, range: Range<usize>) -> Vec<Numeral> {
        let (text, mut done, mut found) = (&self.text[..range.end], range.start, Vec::new());
        while let Some(token) = TOKEN.find_at(text, done) {
            done = token.end();
            // The second end of a range has no sign.
            if found.last().is_some_and(|it: &Numeral| it.range.end == token.start())
                && token.as_str().starts_with(['-', '–'])
            {
                done = text.ceil_char_boundary(token.start() + 1);
                continue;
            }
            let written = token.as_str();
            let digits = written.trim_start_matches(['+', '−', '–', '-']);
            let is_number =
                digits.trim_start_matches('$').bytes().all(|it| it.is_ascii_digit() || matches!(it, b'.' | b','));
            // After a word or a number, a dash is no sign.
            let follows_word = text[..token.start()].ends_with(|it| is_in_word(it) || matches!(it, '%' | ')' | '.'));
            if let Some(numeral) = scientific(written, token.range()).filter(|_| !follows_word) {
                found.push(numeral);
                continue;
            }
            let read = |has_decimal_comma| {
                let spotted =
                    Quantity::at(text, token.start(), Convention { unit: None, has_decimal_comma }).ok()??;
                Some(Numeral { has_decimal_comma, ..Numeral::new(token.start()..spotted.end, spotted.quantity) })
            };
            if is_number
                && !follows_word
                && let Some(numeral) = read(self.has_decimal_comma).or_else(|| read(!self.has_decimal_comma))
            {
                done = done.max(numeral.range.end);
                let is_whole = !text[numeral.range.end..].starts_with(is_in_word) || numeral.has_unit();
                found.extend(is_whole.then_some(numeral));
            }
        }
        found
    }
}

/// `1.918e-04` and `1.918 × 10⁻⁴` as 0.0001918, and `1.67e+03` as 1670 in steps of 10.
fn scientific(written: &str, range: Range<usize>) -> Option<Numeral> {
    let (mantissa, power) = written.split_once(['e', 'E', '×', 'x', '·'])?;
    let (mantissa, power) = (mantissa.trim_end(), power.trim_start());
    let raised = if power.is_ascii() { power } else { power.strip_prefix("10")? };
    let [mantissa, exponent] = [mantissa, raised].map(|it| String::from_iter(it.nfkc()).replace(['−', '–'], "-"));
    let places = mantissa.split_once('.').map(|(_, digits)| digits.len() as i32).or((!power.is_ascii()).then_some(0))?;
    let plain = Decimal::from_scientific(&format!("{mantissa}e{exponent}")).ok()?.to_string();
    let mut numeral = Numeral::new(range, Quantity::at(&plain, 0, Convention::default()).ok()??.quantity);
    numeral.digits.step = 10_f64.powi(exponent.parse::<i32>().ok()? - places);
    Some(numeral)
}

impl Numeral {
    pub fn new(range: Range<usize>, quantity: Quantity) -> Self {
        Self { range, digits: Digits::of(&quantity), quantity, has_decimal_comma: false }
    }

    pub fn has_unit(&self) -> bool {
        !self.quantity.unit.is_bare()
    }
}
