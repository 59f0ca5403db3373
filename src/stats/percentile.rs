//! Which percentile is meant, and where it falls among `n` records.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use super::level::Level;

const DECIMALS: usize = 6;
const PER_CENT: u32 = 10_u32.pow(DECIMALS as u32);
const WHOLE: u32 = 100 * PER_CENT;

/// A percentile strictly between 0 and 100, such as `p50` or `p99.9`.
///
/// It is held as an integer, because `ceil(p n)` in floats can land a rank too high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percentile(u32);

/// How a percentile's point value is read off the records. Intervals do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// The record of rank `ceil(p n)`.
    #[default]
    NearestRank,
    /// Interpolated at rank `1 + p (n - 1)`, as numpy does by default.
    Linear,
}

impl Percentile {
    /// The 5th percentile.
    pub const P5: Self = Self(5 * PER_CENT);
    /// The median.
    pub const P50: Self = Self(50 * PER_CENT);
    /// The 95th percentile.
    pub const P95: Self = Self(95 * PER_CENT);
    /// The 99th percentile.
    pub const P99: Self = Self(99 * PER_CENT);

    /// The percentile as a share: 0.95 for `p95`.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(WHOLE)
    }

    /// The nearest rank among `n` records, `ceil(p n)`, counted from 1.
    pub fn rank(self, n: usize) -> usize {
        (u128::from(self.0) * n as u128).div_ceil(u128::from(WHOLE)) as usize
    }

    /// The fewest records that close both ends of the interval: at 95%, 6 for `p50`, 72 for `p95`.
    pub fn records_to_close(self, level: Level) -> usize {
        (level.tail().ln() / self.ln_thicker_side()).ceil() as usize
    }

    /// An end stays open while all the records could well fall on the thicker side of the percentile.
    fn ln_thicker_side(self) -> f64 {
        (-self.thinner_side()).ln_1p()
    }

    /// The share of the records beyond the percentile: 0.05 for `p5` and for `p95`.
    pub(super) fn thinner_side(self) -> f64 {
        Self(self.0.min(WHOLE - self.0)).fraction()
    }

    /// The rank at or below `1 + p (n - 1)`, and the share of the way on to the next rank.
    pub(super) fn linear_rank(self, n: usize) -> (usize, f64) {
        let scaled = u128::from(self.0) * n.saturating_sub(1) as u128;
        let whole = u128::from(WHOLE);
        let onward = (scaled % whole) as f64 / f64::from(WHOLE);
        (1 + (scaled / whole) as usize, onward)
    }
}

impl FromStr for Percentile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let (units, decimals) = text
            .strip_prefix('p')
            .map(|number| number.split_once('.').unwrap_or((number, "0")))
            .filter(|(units, decimals)| is_digits(units) && is_digits(decimals))
            .ok_or_else(|| format!("`{text}` is not a percentile such as p50 or p99.9"))?;
        let decimals = decimals.trim_end_matches('0');
        if decimals.len() > DECIMALS {
            return Err(format!("`{text}` has more than {DECIMALS} decimals"));
        }
        match format!("{units}{decimals:0<DECIMALS$}").parse() {
            Ok(scaled @ 1..WHOLE) => Ok(Self(scaled)),
            _ => Err(format!("`{text}` must lie strictly between p0 and p100")),
        }
    }
}

impl fmt::Display for Percentile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let full = format!("p{}.{:0DECIMALS$}", self.0 / PER_CENT, self.0 % PER_CENT);
        f.pad(full.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Percentile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
