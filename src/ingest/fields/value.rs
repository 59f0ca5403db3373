//! One value as its file holds it.

use std::borrow::Cow;

use chrono::{DateTime, SecondsFormat};

use super::numbers::NumberStyle;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Null,
    /// One well-formed value.
    Json(&'a [u8]),
    /// Text that needs no unescaping.
    Cell(&'a str, NumberStyle),
    // The rest come from files whose columns have types.
    Number(f64),
    Integer(i64),
    /// In ns since the Unix epoch.
    Instant(i64),
    /// In ns.
    Duration(i64),
}

impl<'a> Value<'a> {
    /// As it stands in the file.
    pub fn written(self) -> Cow<'a, str> {
        match self {
            Self::Null => "null".into(),
            Self::Json(bytes) => String::from_utf8_lossy(bytes),
            Self::Cell(text, _) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Integer(number) => number.to_string().into(),
            Self::Instant(ns) => DateTime::from_timestamp_nanos(ns).to_rfc3339_opts(SecondsFormat::AutoSi, true).into(),
            Self::Duration(ns) => format!("{ns} ns").into(),
        }
    }

    /// The number, where it is written as programs write one. NaN and the infinities are numbers.
    #[inline(always)]
    pub fn plain_number(self) -> Option<f64> {
        match self {
            Self::Cell(text, notation) if notation.has_point() => fast_float2::parse(text).ok(),
            Self::Number(number) => Some(number),
            Self::Integer(number) => Some(number as f64),
            _ => None,
        }
    }
}
