//! A number as an author writes it, with its unit and its digits.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::phrase::{group_thousands, unit_symbol};
use crate::study::TimeUnit;
use crate::{Error, Result};

const MINUS_SIGNS: [&str; 4] = ["-", "−", "–", "&minus;"];

/// A sign, digits, and after any kind of space or emphasis a unit.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"((?:\B(?:[+−–-]|&minus;))?(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+))(?:\s|&nbsp;|&thinsp;|[*_])*(%|[a-zA-Zµμ]+)?",
    )
    .expect("the pattern is fixed")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Time,
    Share,
    Count,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Time(TimeUnit),
    Percent,
    None,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    number: Decimal,
    unit: Unit,
    written: String,
}

/// Where a quantity stands in a text.
pub struct Found {
    pub quantity: Quantity,
    pub number: Range<usize>,
    pub end: usize,
}

impl Unit {
    fn named(word: &str) -> Self {
        Self::Time(match word {
            "%" | "percent" => return Self::Percent,
            "ns" | "nanoseconds" => TimeUnit::Nanoseconds,
            "us" | "µs" | "μs" | "microseconds" => TimeUnit::Microseconds,
            "ms" | "milliseconds" => TimeUnit::Milliseconds,
            "s" | "sec" | "second" | "seconds" => TimeUnit::Seconds,
            _ => return Self::None,
        })
    }

    /// From ms, or from a share, to this unit.
    fn factor(self) -> Decimal {
        match self {
            Self::Time(unit) => Decimal::from_f64(unit.express(1.0)).unwrap_or(Decimal::ONE),
            Self::Percent => Decimal::ONE_HUNDRED,
            Self::None => Decimal::ONE,
        }
    }
}

impl Quantity {
    /// The first quantity in `text`.
    pub fn find(text: &str) -> Result<Option<Found>> {
        let Some(found) = WRITTEN.captures(text) else { return Ok(None) };
        let (Some(number), word) = (found.get(1), found.get(2)) else { return Ok(None) };
        let written = number.as_str().to_owned();
        let signed = MINUS_SIGNS.iter().fold(written.clone(), |text, sign| text.replace(sign, "-"));
        let bare = signed.replace(',', "");
        let is_grouped_rightly = !written.contains(',') || group_thousands(&bare) == signed;
        let parsed = Decimal::from_str_exact(&bare).ok().filter(|_| is_grouped_rightly && !written.starts_with("0,"));
        let parsed = parsed.ok_or_else(|| Error::new(format!("`{written}` is not a number like 1,234.5")))?;
        let unit = word.map_or(Unit::None, |word| Unit::named(word.as_str()));
        let end = word.filter(|_| unit != Unit::None).map_or(number.end(), |word| word.end());
        Ok(Some(Found { quantity: Self { number: parsed, unit, written }, number: number.range(), end }))
    }

    pub fn dimension(&self) -> Dimension {
        match self.unit {
            Unit::Time(_) => Dimension::Time,
            Unit::Percent => Dimension::Share,
            Unit::None => Dimension::Count,
        }
    }

    pub fn require(&self, dimension: Dimension) -> Result<()> {
        let wanted = match dimension {
            _ if dimension == self.dimension() => return Ok(()),
            Dimension::Time => "a time needs its unit, as in `1.87 s` or `286 ms`",
            Dimension::Share => "a rate is written in per cent, as in `96.8%`",
            Dimension::Count => "a count has no unit",
        };
        Err(Error::new(format!("`{}` does not fit this figure: {wanted}", self.written)))
    }

    /// In ms, or as a share.
    pub fn value(&self) -> f64 {
        self.number.checked_div(self.unit.factor()).and_then(|value| value.to_f64()).unwrap_or(f64::INFINITY)
    }

    /// `value` in this unit, to these digits. It gets more where it would falsely read 0% or 100%, or 0 at all if
    /// `is_new`.
    fn rounded(&self, value: f64, is_new: bool) -> Option<Decimal> {
        let exact = Decimal::from_f64(value)?.checked_mul(self.unit.factor())?;
        let is_edge = |rounded: &Decimal| match self.unit {
            Unit::Percent => rounded.is_zero() || *rounded == Decimal::ONE_HUNDRED,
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

    pub fn matches(&self, value: f64) -> bool {
        self.rounded(value, false) == Some(self.number)
    }

    /// The number that the author would have written for `value`, without the unit.
    pub fn rewritten(&self, value: f64) -> Option<String> {
        let rounded = self.rounded(value, true)?;
        let own_minus = MINUS_SIGNS.into_iter().find(|sign| self.written.starts_with(sign));
        let sign = match () {
            _ if rounded.is_zero() => "",
            _ if rounded.is_sign_negative() => own_minus.unwrap_or("-"),
            _ if own_minus.is_some() || self.written.starts_with('+') => "+",
            _ => "",
        };
        let digits = rounded.abs().to_string();
        Some(format!("{sign}{}", if self.written.contains(',') { group_thousands(&digits) } else { digits }))
    }

    /// `value` as this quantity is written, with its unit.
    pub fn restated(&self, value: f64) -> Option<String> {
        let number = self.rewritten(value)?;
        Some(match self.unit {
            Unit::Time(unit) => format!("{number} {}", unit_symbol(unit)),
            Unit::Percent => format!("{number}%"),
            Unit::None => number,
        })
    }
}
