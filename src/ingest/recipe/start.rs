//! When each record started. One unit holds for the whole column.

use crate::ingest::unfold::{Cell, View};
use crate::study::TimeUnit;

const NS_A_SECOND: i64 = 1_000_000_000;
const SCALES: [(TimeUnit, i64); 4] = [
    (TimeUnit::Seconds, NS_A_SECOND),
    (TimeUnit::Milliseconds, 1_000_000),
    (TimeUnit::Microseconds, 1_000),
    (TimeUnit::Nanoseconds, 1),
];
/// From 2000 to 2100, in seconds. A clock that counts from a machine's start seldom gets there in any unit.
const DATES: std::ops::Range<f64> = 9.46e8..4.1e9;

/// The one unit in which a number is a date since 1970.
pub fn epoch_unit(number: f64) -> Option<TimeUnit> {
    SCALES.into_iter().map(|(unit, _)| unit).find(|unit| DATES.contains(&(unit.to_ms(number) / 1e3)))
}

/// What the column's numbers are multiplied by, and whether they only give an order since they are no dates.
pub(super) fn scale_of(view: View) -> (i64, bool) {
    let (low, high) = view.profile().range;
    let dated = epoch_unit(high).filter(|unit| low <= 0.0 || epoch_unit(low) == Some(*unit));
    let fits =
        |(unit, scale): &(TimeUnit, i64)| dated.map_or(high.max(-low) * (*scale as f64) < 9e18, |it| it == *unit);
    (SCALES.into_iter().find(fits).map_or(1, |(_, scale)| scale), dated.is_none() && view.profile().numbers > 0)
}

/// In ns.
#[inline]
pub(super) fn instant_in(cell: Cell, scale: i64) -> Option<i64> {
    match cell {
        Cell::Instant(ns) => Some(ns),
        Cell::Whole(count) => count.checked_mul(scale),
        Cell::Decimal(number, _) => {
            // A float holds a date to the microsecond, and what lies below that is rounding.
            let step = if number * (scale as f64) < 1e17 { 1 } else { scale.clamp(1, 1_000) };
            (number as i64)
                .checked_mul(scale)?
                .checked_add((number.fract() * (scale / step) as f64).round() as i64 * step)
        }
        _ => None,
    }
}
