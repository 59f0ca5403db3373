//! Exact totals of tokens and money.

use rust_decimal::Decimal;

use crate::study::{MeasureId, Row, Study};

/// A sum over the records that hold the measure, answered or not: a failure is paid for too.
#[derive(Debug, Clone, Copy)]
pub struct Spend {
    pub records: usize,
    pub total: Decimal,
}

impl Spend {
    /// `None` where no record holds the measure, or the sum has over 28 digits.
    pub fn of(study: &Study, rows: &[Row], measure: MeasureId) -> Option<Self> {
        let values = study.table.values_of(measure, rows);
        if let Some(counts) = Self::of_counts(&values).filter(|_| !study.table.has_long_amounts(measure)) {
            return Some(counts).filter(|counts| counts.records > 0);
        }
        let mut amounts = rows.iter().filter_map(|row| study.table.amount(measure, *row));
        let first = Self { records: 1, total: amounts.next()? };
        amounts.try_fold(first, |sum, amount| {
            Some(Self { records: sum.records + 1, total: sum.total.checked_add(amount)? })
        })
    }

    /// Whole numbers, as tokens are, add up exactly without decimals. NaN is a gap.
    fn of_counts(values: &[f64]) -> Option<Self> {
        let (mut records, mut total) = (0, 0_i64);
        for value in values.iter().filter(|value| !value.is_nan()) {
            total += i64::from(Some(*value as i32).filter(|count| f64::from(*count) == *value)?);
            records += 1;
        }
        Some(Self { records, total: total.into() })
    }

    pub fn mean(&self) -> Decimal {
        self.total / Decimal::from(self.records)
    }
}
