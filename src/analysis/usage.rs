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
        let mut amounts = rows.iter().filter_map(|row| study.table.amount(measure, *row));
        let first = Self { records: 1, total: amounts.next()? };
        amounts.try_fold(first, |sum, amount| {
            Some(Self { records: sum.records + 1, total: sum.total.checked_add(amount)? })
        })
    }

    pub fn mean(&self) -> Decimal {
        self.total / Decimal::from(self.records)
    }
}
