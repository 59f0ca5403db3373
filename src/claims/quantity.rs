//! A number as an author writes it, with its unit and its digits.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use rust_decimal::{Decimal, RoundingStrategy};

use super::pattern::pattern;
use super::unit::{Dimension, UnitKind, WrittenUnit, ends_word};
use crate::phrase::{self, group_thousands};
use crate::{Error, Result};

const MINUS_SIGNS: [&str; 4] = ["-", "−", "–", "&minus;"];
/// With the power of ten that each stands for.
const MULTIPLES: [(&str, u32); 8] =
    [("k", 3), ("K", 3), ("万", 4), ("M", 6), ("million", 6), ("Mio.", 6), ("G", 9), ("billion", 9)];

static START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\B(?:[+−–-]|&minus;))?\$?\.?[0-9]"));
/// A sign, a dollar, digits, and then any kind of space or emphasis.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^([+−–-]|&minus;)?(\$)?([0-9]{1,3}(?:[ \u{a0}\u{2009}\u{202f}'’][0-9]{3}(?-u:\b))+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:\s|&nbsp;|&thinsp;|[*_])*",
    )
});

/// What the text around a number settles about it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Convention {
    /// The unit of a number that has none, as a column's head gives it.
    pub unit: Option<WrittenUnit>,
    pub has_decimal_comma: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    pub unit: WrittenUnit,
    number: Decimal,
    multiple: (&'static str, u32),
    sign: String,
    has_dollar: bool,
    digits: String,
    decimal_mark: char,
}

/// Where a quantity stands in a text.
pub struct Spotted {
    pub quantity: Quantity,
    /// From its sign to its last digit.
    pub number: Range<usize>,
    pub end: usize,
}

impl Quantity {
    /// The first quantity in `text`.
    pub fn find(text: &str, convention: Convention) -> Result<Option<Spotted>> {
        START.find(text).map_or(Ok(None), |start| Self::at(text, start.start(), convention))
    }

    /// The quantity that starts at this byte.
    pub fn at(text: &str, start: usize, convention: Convention) -> Result<Option<Spotted>> {
        let Some(found) = WRITTEN.captures(&text[start..]) else { return Ok(None) };
        let part = |place| found.get(place).map_or("", |part| part.as_str());
        let (sign, has_dollar, digits) = (part(1), !part(2).is_empty(), part(3));
        let (decimal_mark, example) = if convention.has_decimal_comma { (',', "1.234,5") } else { ('.', "1,234.5") };
        let size = size_of(digits, decimal_mark)
            .ok_or_else(|| Error::new(format!("`{sign}{digits}` is not a number like {example}")))?;
        let number = start..start + sign.len() + part(2).len() + digits.len();
        let (mut end, mut next) = (number.end, start + part(0).len());
        let is_next = |(word, _): &(&str, u32)| text[next..].starts_with(word) && ends_word(&text[next..], word.len());
        let multiple = MULTIPLES.into_iter().find(is_next).unwrap_or(("", 0));
        if multiple.1 > 0 {
            end = next + multiple.0.len();
            next = end + usize::from(text[end..].starts_with(' '));
        }
        let own = WrittenUnit::at(&text[next..]).filter(|_| !has_dollar);
        end = own.map_or(end, |(_, length)| next + length);
        let unit = own.map(|(unit, _)| unit).or_else(|| WrittenUnit::named("$").filter(|_| has_dollar));
        let quantity = Self {
            unit: unit.or(convention.unit).unwrap_or(WrittenUnit::BARE),
            number: if MINUS_SIGNS.contains(&sign) { -size } else { size },
            multiple,
            sign: sign.to_owned(),
            has_dollar,
            digits: digits.to_owned(),
            decimal_mark,
        };
        Ok(Some(Spotted { quantity, number, end }))
    }

    pub fn in_unit(&self, unit: WrittenUnit) -> Self {
        Self { unit, ..self.clone() }
    }

    pub fn require(&self, dimension: Dimension) -> Result<()> {
        let misfit = || format!("`{}{}` does not fit this figure: {}", self.sign, self.digits, dimension.advice());
        self.unit.size_in(dimension).map(drop).ok_or_else(|| Error::new(misfit()))
    }

    /// The number before any unit: 7,600,000 for `7.6M ops/s`.
    pub fn bare(&self) -> f64 {
        self.number.to_f64().unwrap_or(f64::INFINITY) * 10_f64.powi(self.multiple.1 as i32)
    }

    /// What its last digit counts, before any unit.
    pub fn step(&self) -> f64 {
        10_f64.powi(self.multiple.1 as i32 - self.number.scale() as i32)
    }

    fn size_in(&self, dimension: Dimension) -> Option<Decimal> {
        self.unit.size_in(dimension)?.checked_mul(Decimal::from(10_u64.pow(self.multiple.1)))
    }

    /// In ms, in bytes or as a share.
    pub fn value(&self, dimension: Dimension) -> f64 {
        let value = self.size_in(dimension).and_then(|size| self.number.checked_mul(size)?.to_f64());
        value.unwrap_or(f64::INFINITY.copysign(self.bare()))
    }

    /// `value` in this unit, to these digits. It gets more where it would falsely read 0% or 100%, or 0 at all if
    /// `is_new`.
    fn rounded(&self, value: f64, dimension: Dimension, is_new: bool) -> Option<Decimal> {
        let size = self.size_in(dimension)?;
        let exact = Decimal::from_f64(value)?.checked_div(size)?;
        let is_edge = |rounded: &Decimal| match dimension {
            Dimension::Rate | Dimension::Share => rounded.is_zero() || rounded.checked_mul(size) == Some(Decimal::ONE),
            _ => rounded.is_zero() && is_new,
        };
        let misleads = |rounded: &Decimal| *rounded != exact && is_edge(rounded);
        let at = |decimals| {
            let mut rounded = exact.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero);
            rounded.rescale(decimals);
            rounded
        };
        (self.number.scale()..=Decimal::MAX_SCALE).map(at).find(|rounded| !misleads(rounded))
    }

    pub fn matches(&self, value: f64, dimension: Dimension) -> bool {
        self.rounded(value, dimension, false) == Some(self.number)
    }

    /// Whether `value` would turn the words around the number false: it has the other sign, or as a ratio it lies on
    /// the other side of 1.
    pub fn is_reversed_by(&self, value: f64, dimension: Dimension) -> bool {
        let (pivot, was_below) = match dimension {
            Dimension::Ratio => (1.0, self.bare() < 1.0),
            _ => (0.0, MINUS_SIGNS.contains(&&*self.sign)),
        };
        value != pivot && (value < pivot) != was_below
    }

    /// The number that the author would have written for `value`, without what follows it.
    pub fn rewritten(&self, value: f64, dimension: Dimension) -> Option<String> {
        let rounded = self.rounded(value, dimension, true)?;
        let sign = match () {
            _ if rounded.is_zero() => "",
            _ if rounded.is_sign_negative() => MINUS_SIGNS.into_iter().find(|it| self.sign == *it).unwrap_or("-"),
            _ if self.sign.is_empty() => "",
            _ => "+",
        };
        let separator = self.digits.chars().find(|letter| !letter.is_ascii_digit() && *letter != self.decimal_mark);
        let own = |letter| match letter {
            ',' => separator,
            '.' => Some(self.decimal_mark),
            digit => Some(digit),
        };
        let digits: String = group_thousands(&rounded.abs().to_string()).chars().filter_map(own).collect();
        Some(format!("{sign}{}{digits}", if self.has_dollar { "$" } else { "" }))
    }

    /// `value` as this quantity is written, with its unit.
    pub fn restated(&self, value: f64, dimension: Dimension) -> Option<String> {
        let number = self.rewritten(value, dimension)? + self.multiple.0;
        Some(if self.has_dollar { number } else { self.unit.around(&number) })
    }

    /// As `7.6M` has.
    pub fn has_multiple(&self) -> bool {
        self.multiple.1 > 0
    }

    pub fn is_factor(&self) -> bool {
        self.unit.kind == UnitKind::Times
    }

    pub fn is_percent(&self) -> bool {
        self.unit.kind == UnitKind::Percent
    }
}

/// `None` unless thousands are grouped in threes, or not at all.
fn size_of(digits: &str, decimal_mark: char) -> Option<Decimal> {
    let (whole, fraction) = digits.split_once(decimal_mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|letter: char| !letter.is_ascii_digit()).collect();
    let leads_well = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let is_grouped_rightly = groups.len() == 1 || (leads_well && groups[1..].iter().all(|group| group.len() == 3));
    let point = if fraction.is_empty() { "" } else { "." };
    Decimal::from_str_exact(&format!("0{}{point}{fraction}", groups.concat())).ok().filter(|_| is_grouped_rightly)
}

/// A finite value in the unit and digits that suit it, in a form that [`Quantity`] reads back.
pub fn freshly_written(value: f64, dimension: Dimension) -> String {
    let with =
        |symbol, number: f64| WrittenUnit::named(symbol).unwrap_or(WrittenUnit::BARE).around(&phrase::number(number));
    match dimension {
        Dimension::Time => phrase::duration(value),
        Dimension::Rate | Dimension::Share => phrase::percent(value, 1),
        Dimension::Change => with("%", value * 100.0),
        Dimension::Points => with("points", value * 100.0),
        Dimension::Percentage => with("%", value),
        Dimension::Ratio => with("x", value),
        Dimension::Money => with("$", value),
        Dimension::Bytes => with("B", value),
        Dimension::In(unit) if unit.kind != UnitKind::Speed => with(unit.symbol, value),
        Dimension::In(_) | Dimension::Speed | Dimension::Number | Dimension::Count => phrase::number(value),
    }
}
