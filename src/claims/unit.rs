//! What kind of number a figure is, and the units that authors write it in.

use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;

use super::pattern::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dimension {
    Time,
    Speed,
    Bytes,
    /// It was recorded in this unit, which its column names.
    In(WrittenUnit),
    Money,
    /// A share of the records, which is always written in per cent.
    Rate,
    /// The mean of 0s and 1s, which may also be written as a fraction.
    Share,
    /// The difference of two shares.
    Points,
    /// A difference as a share of the second figure.
    Change,
    Ratio,
    Number,
    /// A measure that was recorded in per cent.
    Percentage,
    Count,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnitKind {
    Bare,
    Time,
    Speed,
    Bytes,
    Money,
    Percent,
    Points,
    Times,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct WrittenUnit {
    pub kind: UnitKind,
    /// Empty for a bare number.
    pub symbol: &'static str,
    /// One of it, in ms, in bytes or as a share.
    size: Decimal,
}

/// Each unit's size, and its spellings with the usual one first.
const UNITS: [(UnitKind, &str, &str); 27] = [
    (UnitKind::Time, "0.000001", "ns nsec nanosecond nanoseconds нс 纳秒 ナノ秒"),
    (UnitKind::Time, "0.001", "µs μs us usec microsecond microseconds мкс 微秒 マイクロ秒"),
    (
        UnitKind::Time,
        "1",
        "ms msec millisecond milliseconds Millisekunden millisecondes milisegundos millisecondi мс 毫秒 ミリ秒 밀리초",
    ),
    (UnitKind::Time, "1000", "s sec secs second seconds Sekunden seconde secondes segundos secondi с сек секунд 秒 초"),
    (UnitKind::Time, "60000", "min mins minute minutes Minuten minutos мин 分钟"),
    (UnitKind::Time, "3600000", "h hr hrs hour hours"),
    (UnitKind::Percent, "0.01", "% ％ percent Prozent"),
    (UnitKind::Points, "0.01", "points point pp pts"),
    (UnitKind::Times, "1", "x × X times -fold -mal mal -fach fois veces vezes volte раза раз 倍 배"),
    (UnitKind::Speed, "1", "/s rps RPS qps QPS tps TPS"),
    (UnitKind::Speed, "1", "B/s bytes/s"),
    (UnitKind::Speed, "1000", "kB/s KB/s"),
    (UnitKind::Speed, "1000000", "MB/s"),
    (UnitKind::Speed, "1000000000", "GB/s"),
    (UnitKind::Speed, "1024", "KiB/s"),
    (UnitKind::Speed, "1048576", "MiB/s"),
    (UnitKind::Speed, "1073741824", "GiB/s"),
    (UnitKind::Money, "1", "USD $ dollars 美元"),
    (UnitKind::Money, "0.01", "cents cent ¢"),
    (UnitKind::Bytes, "1", "B byte bytes"),
    (UnitKind::Bytes, "1000", "kB KB kilobytes"),
    (UnitKind::Bytes, "1000000", "MB megabytes"),
    (UnitKind::Bytes, "1000000000", "GB gigabytes"),
    (UnitKind::Bytes, "1024", "KiB"),
    (UnitKind::Bytes, "1048576", "MiB"),
    (UnitKind::Bytes, "1073741824", "GiB"),
    (UnitKind::Bare, "1", ""),
];

/// Spellings of two words, each with the usual one.
const PHRASES: [(&str, &str); 3] = [("per cent", "%"), ("percentage points", "points"), ("percentage point", "points")];

/// Anything a second, as in `req/s` and `tokens per second`.
static PER_SECOND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(\p{L}{0,12})(?: ?/ ?(?:second|sec|s|с|秒|초)| (?:per|a) second)"));

static SPELLINGS: LazyLock<Vec<(&str, WrittenUnit)>> = LazyLock::new(|| {
    let spelled = |(kind, size, spellings): &(UnitKind, &str, &'static str)| {
        let (symbol, size) = (spellings.split(' ').next().unwrap_or_default(), size.parse().unwrap_or(Decimal::ONE));
        let unit = WrittenUnit { kind: *kind, symbol, size };
        spellings.split_whitespace().map(move |spelling| (spelling, unit))
    };
    let words = Vec::from_iter(UNITS.iter().flat_map(spelled));
    let phrased = |(phrase, usual)| Some((phrase, words.iter().find(|(word, _)| *word == usual)?.1));
    PHRASES.into_iter().filter_map(phrased).chain(words.iter().copied()).collect()
});

/// Whether a letter or digit belongs to a script whose words have spaces between them.
pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() && !matches!(letter, '\u{0e00}'..='\u{0eff}' | '\u{2e80}'..='\u{faff}' | '\u{20000}'..)
}

/// Whether the first `length` bytes of a text stop short of a word's middle.
pub fn ends_word(text: &str, length: usize) -> bool {
    !(text[..length].ends_with(is_in_word) && text[length..].starts_with(is_in_word))
}

impl WrittenUnit {
    pub const BARE: Self = Self { kind: UnitKind::Bare, symbol: "", size: Decimal::ONE };
    const PER_SECOND: Self = Self { kind: UnitKind::Speed, symbol: "/s", size: Decimal::ONE };

    /// The size, speed of bytes or coin that ends a column's name, as in `rss_mb`, `bytes_per_s` and `cost_cents`.
    pub fn ending(name: &str, is_speed: bool) -> Option<Self> {
        let mut words = Vec::from_iter(name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()));
        if is_speed {
            words.pop_if(|last| Self::named(&last.to_lowercase()).is_some_and(|it| it.symbol == "s"))?;
            words.pop_if(|last| last.eq_ignore_ascii_case("per"));
        }
        let is_quotient = name.matches('/').count() > usize::from(is_speed) || words.contains(&"per");
        // `Mb` is a megabit, and `b` may be anything.
        let last = words.pop().filter(|it| !is_quotient && it.len() > 1 && !["Kb", "Mb", "Gb"].contains(it))?;
        let wanted = if is_speed { format!("{last}/s") } else { last.to_owned() };
        let (_, unit) = SPELLINGS.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(&wanted))?;
        (is_speed || (matches!(unit.kind, UnitKind::Bytes | UnitKind::Money) && unit.size != Decimal::ONE))
            .then_some(*unit)
    }

    /// Scripts count a `MB` by 1,000 or by 1,024, so it converts to no other size.
    fn is_loose(self) -> bool {
        self.symbol.get(1..2) == Some("B")
    }

    pub fn is_bare(self) -> bool {
        self.kind == UnitKind::Bare
    }

    /// The unit that a text starts with, and its length.
    pub fn at(text: &str) -> Option<(Self, usize)> {
        if let Some(speed) = PER_SECOND.captures(text).filter(|speed| ends_word(text, speed[0].len())) {
            let of_bytes = SPELLINGS.iter().find(|(spelling, _)| spelling.strip_suffix("/s") == Some(&speed[1]));
            return Some((of_bytes.map_or(Self::PER_SECOND, |(_, unit)| *unit), speed[0].len()));
        }
        let fits =
            SPELLINGS.iter().filter(|(spelling, _)| text.starts_with(spelling) && ends_word(text, spelling.len()));
        fits.map(|(spelling, unit)| (*unit, spelling.len())).max_by_key(|(_, length)| *length)
    }

    pub fn named(symbol: &str) -> Option<Self> {
        Self::at(symbol).filter(|(_, length)| *length == symbol.len()).map(|(unit, _)| unit)
    }

    /// What one of it is worth in a figure of this kind. `None` where it does not fit.
    pub fn size_in(self, dimension: Dimension) -> Option<Decimal> {
        use {Dimension as D, UnitKind as U};
        match (dimension, self.kind) {
            (D::Percentage, U::Percent) | (D::In(_), U::Bare) | (D::Speed, U::Speed | U::Bare) => Some(Decimal::ONE),
            (D::In(own), kind) if own.kind != kind => None,
            (D::In(_), _) if self == Self::PER_SECOND => Some(Decimal::ONE),
            (D::In(own), _) if own.is_loose() => {
                self.symbol[..1].eq_ignore_ascii_case(&own.symbol[..1]).then_some(Decimal::ONE)
            }
            (D::In(own), _) => self.size.checked_div(own.size),
            (D::Time, U::Time)
            | (D::Bytes, U::Bytes | U::Bare)
            | (D::Money | D::Number, U::Money | U::Bare)
            | (D::Rate | D::Share | D::Change | D::Number, U::Percent)
            | (D::Points, U::Points)
            | (D::Ratio | D::Count, U::Times)
            | (D::Share | D::Points | D::Ratio | D::Percentage | D::Count, U::Bare) => Some(self.size),
            // "9.7 points" of a score, and "3 points" as a count of something.
            (D::Number | D::Count, U::Points) => Some(Decimal::ONE),
            _ => None,
        }
    }

    /// A number with this unit.
    pub fn around(self, number: &str) -> String {
        match self.kind {
            UnitKind::Money if self.size < Decimal::ONE => format!("{number} {}", self.symbol),
            UnitKind::Money => number.strip_prefix('-').map_or(format!("${number}"), |size| format!("-${size}")),
            UnitKind::Time | UnitKind::Bytes | UnitKind::Points => format!("{number} {}", self.symbol),
            UnitKind::Speed if self != Self::PER_SECOND => format!("{number} {}", self.symbol),
            _ => format!("{number}{}", self.symbol),
        }
    }
}

impl Dimension {
    /// Whether its numbers may be bare, and may also be in a unit of another size.
    pub fn has_units(self) -> bool {
        matches!(self, Self::Speed | Self::Bytes | Self::In(_) | Self::Money | Self::Share | Self::Points)
    }

    /// How its numbers are written, for an error.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Time => "a time needs its unit, as in `1.87 s` or `286 ms`",
            Self::Speed => "a speed is written as in `400` or `400/s`",
            Self::Bytes => "a size is written as in `512 B` or `1.5 MB`",
            Self::In(own) if own.is_loose() => {
                "write it in the unit that its column names, which may count by 1,000 or by 1,024"
            }
            Self::In(_) => "write it in the unit that its column names",
            Self::Money => "a cost is written as in `$0.08`",
            Self::Rate | Self::Share | Self::Percentage => "a rate is written in per cent, as in `96.8%`",
            Self::Points => "two rates differ by `5 points`, or by `5%` of the second",
            Self::Change => "a change is written in per cent, as in `66%`",
            Self::Ratio => "a ratio is written as in `2.9` or `2.9x`",
            Self::Number => "this measure has no unit",
            Self::Count => "a count has no unit",
        }
    }
}
