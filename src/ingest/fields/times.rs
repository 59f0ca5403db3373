//! Durations and instants.

use chrono::{DateTime, NaiveDateTime};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::study::TimeUnit;
use crate::{Error, Result};

/// About 30,000 years: beyond any real time, and far from where sums and charts overflow.
const MAX_TIME_MS: f64 = 1e15;

/// The time in `field`, in ms.
#[inline]
pub fn time_ms(field: &str, time: f64, unit: TimeUnit) -> Result<f64> {
    let refuse = || Error::new(format!("`{field}` is {time:?}, but a time is a number from 0 to {MAX_TIME_MS:e} ms"));
    checked_ms(time, unit).ok_or_else(refuse)
}

/// As [`time_ms`], without the words.
#[inline]
pub fn checked_ms(time: f64, unit: TimeUnit) -> Option<f64> {
    // Turns -0 into 0, which sorts and prints as expected.
    Some(unit.to_ms(time)).filter(|ms| (0.0..=MAX_TIME_MS).contains(ms)).map(f64::abs)
}

/// A date and time with the year first, in ns since the Unix epoch. Only the order matters, so no zone means UTC.
pub fn instant_ns(field: &str, text: &str) -> Result<i64> {
    let loosely = |_| {
        let text = text.trim_end_matches(" UTC").replace('/', "-").replacen(' ', "T", 1);
        (DateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M:%S%.f%#z").map(|time| time.naive_utc()))
            .or_else(|_| NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M:%S%.f"))
            .or_else(|_| NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M"))
    };
    let parsed = DateTime::parse_from_rfc3339(text).map(|time| time.naive_utc()).or_else(loosely);
    let nanoseconds = parsed.ok().and_then(|time| time.and_utc().timestamp_nanos_opt());
    nanoseconds.ok_or_else(|| {
        Error::new(format!(
            "`{field}` is `{}`, but should be a time like 2026-07-28T17:45:26Z",
            crate::study::excerpt(text)
        ))
    })
}

/// Reads times as [`instant_ns`] does, but only the seconds of one that is in the same minute as the last.
#[derive(Default)]
pub struct Clock {
    /// The text before and after the seconds, and the instant at which that minute began.
    minute: Option<([u8; Self::BEFORE_SECONDS], Vec<u8>, i64)>,
}

impl Clock {
    const BEFORE_SECONDS: usize = "2026-07-28T17:45:".len();

    /// `None` also for a time in any but the usual form.
    #[inline]
    pub fn instant_ns(&mut self, text: &[u8]) -> Option<i64> {
        let in_full = || instant_ns("", str::from_utf8(text).ok()?).ok();
        let (before, seconds_ns, zone) = Self::split(text)?;
        match &self.minute {
            Some((known, known_zone, start_ns)) if known == before && known_zone.iter().eq(zone) => {
                start_ns.checked_add(seconds_ns)
            }
            _ => {
                let instant = in_full()?;
                self.minute = Some((*before, zone.to_vec(), instant.checked_sub(seconds_ns)?));
                Some(instant)
            }
        }
    }

    #[inline(always)]
    fn split(text: &[u8]) -> Option<(&[u8; Self::BEFORE_SECONDS], i64, &[u8])> {
        let (before, rest) = text
            .split_first_chunk::<{ Self::BEFORE_SECONDS }>()
            .filter(|(before, _)| matches!(before, [.., b':', _, _, b':']))?;
        let [tens @ b'0'..=b'5', ones @ b'0'..=b'9', after @ ..] = rest else { return None };
        let seconds = i64::from(tens - b'0') * 10 + i64::from(ones - b'0');
        let [b'.', fraction @ ..] = after else { return Some((before, seconds * 1_000_000_000, after)) };
        let (mut count, mut digits) = (seconds, 0);
        while let Some(digit @ b'0'..=b'9') = fraction.get(digits) {
            (count, digits) = (count.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), digits + 1);
        }
        const SCALES: [i64; 9] = [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1];
        let scale = SCALES.get(digits.checked_sub(1)?)?;
        Some((before, count * scale, &fraction[digits..]))
    }
}

/// Seconds, ms, µs or ns since the Unix epoch, in ns. For a date from 1973 to 2262 only one of them fits.
pub fn epoch_ns(since_epoch: Decimal) -> Option<i64> {
    let scales = [1_000_000_000, 1_000_000, 1_000, 1].into_iter().map(Decimal::from);
    scales.filter_map(|scale| since_epoch.checked_mul(scale)?.to_i64()).next()
}
