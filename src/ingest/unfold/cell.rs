//! One value of a table. It keeps its type and its text in nine bytes, so that neither must be chosen early.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::ingest::fields::Value;
use crate::ingest::names::is_placeholder;
use crate::study::{Text, Texts};

/// A cell as it is stored: its kind, and the bits of its value.
pub type Packed = (u8, u64);

pub const BLANK: u8 = 0;
pub const TEXT: u8 = 1;
/// A text that is stored apart from any equal one, in a column where few are equal.
pub const LOOSE_TEXT: u8 = 2;
pub const INSTANT: u8 = 3;
pub const DURATION: u8 = 4;
pub const WHOLE: u8 = 5;
/// A float that is written with the fewest digits that tell it. Each kind above this has one more decimal place.
pub const FLOAT: u8 = 6;

/// The texts of a table's cells.
#[derive(Default)]
pub struct Strings {
    pub shared: Texts,
    /// One after another. A cell has its text's start, and below that its length.
    loose: String,
}

impl Strings {
    const LENGTH_BITS: u32 = 28;

    #[inline]
    pub fn share(&mut self, text: &str) -> Packed {
        (TEXT, self.shared.intern(text).index() as u64)
    }

    pub fn add_loose(&mut self, text: &str) -> Packed {
        let start = self.loose.len() as u64;
        self.loose += text;
        (LOOSE_TEXT, start << Self::LENGTH_BITS | text.len() as u64)
    }

    /// Takes in the texts of another table, and gives what the bits of its cells become.
    pub fn append(&mut self, other: &Self) -> impl Fn(Packed) -> u64 + use<> {
        let shared = Vec::from_iter(other.shared.iter().map(|(_, text)| self.share(text).1));
        let shift = (self.loose.len() as u64) << Self::LENGTH_BITS;
        self.loose += &other.loose;
        move |(kind, bits)| match kind {
            TEXT => shared[bits as usize],
            LOOSE_TEXT => bits + shift,
            _ => bits,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'t> {
    Blank,
    Text(&'t str),
    Whole(i64),
    /// With the number of its decimal places, or 0 if that is not known.
    Decimal(f64, u8),
    /// In ns since the Unix epoch.
    Instant(i64),
    /// In ns.
    Duration(i64),
}

impl<'t> Cell<'t> {
    #[inline(always)]
    pub(super) fn unpack((kind, bits): Packed, texts: &'t Strings) -> Self {
        match kind {
            BLANK => Self::Blank,
            TEXT => Self::Text(texts.shared.get(Text(bits as u32))),
            LOOSE_TEXT => {
                let (start, length) = (bits >> Strings::LENGTH_BITS, bits & ((1 << Strings::LENGTH_BITS) - 1));
                Self::Text(&texts.loose[start as usize..][..length as usize])
            }
            INSTANT => Self::Instant(bits as i64),
            DURATION => Self::Duration(bits as i64),
            WHOLE => Self::Whole(bits as i64),
            _ => Self::Decimal(f64::from_bits(bits), kind - FLOAT),
        }
    }

    /// Also for a word such as `NA`.
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Blank) || matches!(self, Self::Text(text) if is_placeholder(text))
    }

    /// Also for `007`, which is text as a label.
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Decimal(number, _) => Some(number),
            Self::Whole(number) => Some(number as f64),
            Self::Text(text) if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) => text.parse().ok(),
            _ => None,
        }
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Blank => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Whole(number) => write!(f, "{number}"),
            Self::Decimal(number, 0) => write!(f, "{number}"),
            Self::Decimal(number, places) => write!(f, "{number:.*}", places.into()),
            Self::Instant(ns) => f.write_str(&Value::Instant(ns).written()),
            Self::Duration(ns) => f.write_str(&Value::Duration(ns).written()),
        }
    }
}

/// A number of up to 15 digits as programs write one, whose text can be made again from what is stored.
#[inline(always)]
pub(super) fn short_number(text: &[u8]) -> Option<Packed> {
    const TENS: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    if text.len() > 15 || !text.first()?.is_ascii_digit() || matches!(text, [b'0', b'0'..=b'9', ..] | [.., b'.']) {
        return None;
    }
    let (mut digits, mut places) = (0_u64, 0);
    for (place, byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
            b'.' if places == 0 => places = text.len() - place - 1,
            _ => return None,
        }
    }
    // Both numbers are exact as floats, so their quotient is rounded rightly.
    Some(if places == 0 { (WHOLE, digits) } else { (FLOAT + places as u8, (digits as f64 / TENS[places]).to_bits()) })
}

/// Any other finite number. One with a leading zero, or a whole one too long for 64 bits, is a name.
pub(super) fn any_number(text: &str) -> Option<Packed> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse::<i64>().ok().map(|whole| (WHOLE, whole as u64));
    }
    let number = fast_float2::parse::<f64, _>(text).ok().filter(|number| number.is_finite())?;
    Some((short_number(unsigned.as_bytes()).map_or(FLOAT, |(kind, _)| kind), number.to_bits()))
}

/// Stands for a long text, and is the same in every file.
pub fn digest(text: &str) -> String {
    let first = Sha256::digest(text.as_bytes()).iter().take(5).fold(0, |all, byte| all << 8 | u64::from(*byte));
    format!("text {first:010x}")
}
