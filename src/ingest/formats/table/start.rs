//! When each record started. One unit holds for the whole column.

use super::sample::FirstRows;
use crate::Result;
use crate::ingest::fields::{Clock, Field, Value, instant_ns};

const NS_A_SECOND: i64 = 1_000_000_000;
/// From 2000 to 2100, in seconds. A clock that counts from a machine's start seldom gets there in any unit.
const DATES: std::ops::Range<f64> = 9.46e8..4.1e9;

#[derive(Clone, Copy)]
pub struct Start {
    /// What a number is multiplied by.
    scale: i64,
    /// The numbers are no dates, and their unit is not known.
    pub only_orders: bool,
}

impl Start {
    pub fn of(column: &str, sample: &FirstRows) -> Self {
        let mut numbers = sample.of(column).iter().filter_map(|seen| seen.number).map(f64::abs).collect::<Vec<_>>();
        numbers.sort_by(f64::total_cmp);
        let Some(usual) = numbers.get(numbers.len() / 2) else { return Self { scale: 0, only_orders: false } };
        let mut scales = [NS_A_SECOND, 1_000_000, 1_000, 1].into_iter();
        let seconds = |scale: &i64| usual * *scale as f64 / NS_A_SECOND as f64;
        match scales.clone().find(|scale| DATES.contains(&seconds(scale))) {
            Some(scale) => Self { scale, only_orders: false },
            // Later rows may be a thousand times as far from zero.
            None => Self { scale: scales.find(|scale| seconds(scale) < 9e6).unwrap_or(1), only_orders: true },
        }
    }

    /// Whether the column holds dates as text.
    pub fn is_date(self) -> bool {
        self.scale == 0
    }

    /// Whether a column that is not named as ours holds times at all.
    pub fn fits(column: &str, sample: &FirstRows) -> bool {
        sample.all(column, |seen| seen.number.is_some() || instant_ns("", &seen.text).is_ok())
    }

    #[inline]
    pub fn read(self, cell: &Field, clock: &mut Clock) -> Result<i64> {
        match cell.value {
            _ if self.is_date() => cell.instant_by(clock),
            Value::Integer(count) => Ok(count.saturating_mul(self.scale)),
            Value::Cell(text, _) if let Ok(count) = text.parse::<i64>() => Ok(count.saturating_mul(self.scale)),
            _ => {
                let Ok(number) = cell.number() else { return cell.instant_ns() };
                // A float holds a date to the microsecond, and what lies below that is rounding.
                let step = if self.only_orders { 1 } else { self.scale.min(1_000) };
                let fraction = (number.fract() * (self.scale / step) as f64).round() as i64 * step;
                Ok((number as i64).saturating_mul(self.scale).saturating_add(fraction))
            }
        }
    }
}
