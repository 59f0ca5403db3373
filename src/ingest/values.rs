//! Checks on the values that every format has.

use chrono::{DateTime, NaiveDateTime};

use crate::study::TimeUnit;
use crate::{Error, Result};

/// About 30,000 years: beyond any real time, and far from where sums and charts overflow.
const MAX_TIME_MS: f64 = 1e15;

/// The time in `field`, in ms.
pub fn time_ms(field: &str, time: f64, unit: TimeUnit) -> Result<f64> {
    let ms = unit.to_ms(time);
    if (0.0..=MAX_TIME_MS).contains(&ms) {
        // Turns -0 into 0, which sorts and prints as expected.
        return Ok(ms.abs());
    }
    Err(Error::new(format!("`{field}` is {time:?}, but a time is a number from 0 to {MAX_TIME_MS:e} ms")))
}

/// An ISO 8601 date and time, in ns since the Unix epoch. Only the order matters, so no zone means UTC.
pub fn instant_ns(field: &str, text: &str) -> Result<i64> {
    let without_zone = |_| NaiveDateTime::parse_from_str(&text.replacen(' ', "T", 1), "%Y-%m-%dT%H:%M:%S%.f");
    let parsed = DateTime::parse_from_rfc3339(text).map(|time| time.naive_utc()).or_else(without_zone);
    let nanoseconds = parsed.ok().and_then(|time| time.and_utc().timestamp_nanos_opt());
    nanoseconds
        .ok_or_else(|| Error::new(format!("`{field}` is `{text}`, but should be a time like 2026-07-28T17:45:26Z")))
}
