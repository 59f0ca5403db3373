//! Numbers as text: exact decimals, and the ways in which spreadsheets write them.

use std::borrow::Cow;
use std::str::FromStr;

use rust_decimal::Decimal;

use crate::study::DecimalMark;

/// Beyond this, no digit of a number falls within a decimal's 28.
const MAX_EXPONENT: i64 = 100;

/// How a column writes its numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
// A whole word, since a cell that is copied in odd pieces stalls the processor.
#[repr(usize)]
pub enum NumberStyle {
    /// As programs do: a decimal point and no groups of thousands.
    Plain,
    /// With this decimal mark, and perhaps groups of thousands.
    Point,
    Comma,
    /// No cell tells whether `1,234` is about one or over a thousand.
    Undecided,
}

impl NumberStyle {
    #[inline]
    pub fn has_point(self) -> bool {
        matches!(self, Self::Plain | Self::Point)
    }

    /// The number in plain notation. `None` if it could be either of two.
    pub fn plain(self, text: &str) -> Option<Cow<'_, str>> {
        let as_written = Cow::Borrowed(text);
        match self {
            Self::Plain => Some(as_written),
            // A number with the other mark must not pass for a plain one.
            Self::Point => Some(under(DecimalMark::Point, text).unwrap_or_default()),
            Self::Comma => Some(under(DecimalMark::Comma, text).unwrap_or_default()),
            Self::Undecided => match (under(DecimalMark::Point, text), under(DecimalMark::Comma, text)) {
                (Some(one), Some(other)) if one != other => None,
                (one, other) => Some(one.or(other).unwrap_or(as_written)),
            },
        }
    }
}

/// The only decimal mark under which `text` is a number.
pub fn mark_shown_by(text: &str) -> Option<DecimalMark> {
    match (under(DecimalMark::Point, text), under(DecimalMark::Comma, text)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// What a column's numbers say of its decimal mark.
#[derive(Clone, Default)]
pub struct Marks {
    pub shown: Option<DecimalMark>,
    has_comma: bool,
    has_point: bool,
    /// Some of the distinct numbers like `879`.
    hundreds: Vec<[u8; 3]>,
}

impl Marks {
    /// With so many of those, `1.518` may be over a thousand. One or two may be limits.
    const FEWEST_HUNDREDS: usize = 3;

    pub fn see(&mut self, cell: &[u8]) {
        if self.shown.is_some() || cell.len() >= 40 {
            return;
        }
        if memchr::memchr2(b'.', b',', cell).is_some() {
            self.shown = mark_shown_by(String::from_utf8_lossy(cell).trim());
            self.has_comma |= cell.contains(&b',');
            self.has_point |= cell[0].is_ascii_digit();
        } else if let Ok(digits @ [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']) = <[u8; 3]>::try_from(cell)
            && self.hundreds.len() < Self::FEWEST_HUNDREDS
            && !self.hundreds.contains(&digits)
        {
            self.hundreds.push(digits);
        }
    }

    /// Whether a number that does not show its mark may have groups of thousands.
    pub fn are_in_doubt(&self) -> bool {
        self.has_comma || (self.has_point && self.hundreds.len() == Self::FEWEST_HUNDREDS)
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn split_sign(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with(['+', '-'])))
}

/// `text` in plain notation, if it is a number with this decimal mark.
fn under(mark: DecimalMark, text: &str) -> Option<Cow<'_, str>> {
    let (point, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (sign, unsigned) = split_sign(text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
    if !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    if is_digits(whole) && (point == '.' || whole == mantissa) {
        return Some(text.into());
    }
    let groups: Vec<&str> = whole.split([group, ' ', '\'', '\u{a0}', '\u{202f}', '\u{2019}']).collect();
    let leads_well = groups.len() == 1 || ((1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0'));
    let is_grouped = leads_well && groups[1..].iter().all(|digits| digits.len() == 3);
    let (whole, point) = (groups.concat(), if fraction.is_empty() { "" } else { "." });
    (is_grouped && is_digits(&whole)).then(|| format!("{sign}{whole}{point}{fraction}{exponent}").into())
}

/// Exact to 28 digits. The point is moved in the text, since scaling afterwards could overflow or round twice.
pub fn decimal(text: &str) -> Option<Decimal> {
    let (sign, unsigned) = split_sign(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse().ok().filter(|exponent| (-MAX_EXPONENT..=MAX_EXPONENT).contains(exponent))?;
    let digit_count = (whole.len() + fraction.len()) as i64;
    if !is_digits(whole) || !is_digits(fraction) || !(1..=MAX_EXPONENT).contains(&digit_count) {
        return None;
    }
    let parsed = if exponent == 0 {
        Decimal::from_str(text)
    } else {
        let point = whole.len() as i64 + exponent;
        let zeros = |count: i64| "0".repeat(count.max(0) as usize);
        let digits = format!("{}{whole}{fraction}{}", zeros(-point), zeros(point - digit_count));
        let (whole, fraction) = digits.split_at(point.max(0) as usize);
        Decimal::from_str(format!("{sign}0{whole}.{fraction}").trim_end_matches('.'))
    };
    let has_vanished = |value: &Decimal| value.is_zero() && mantissa.contains(|digit| ('1'..='9').contains(&digit));
    parsed.ok().filter(|value| !has_vanished(value))
}
