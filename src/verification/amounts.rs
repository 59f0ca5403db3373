//! The two legs' answers to one quote, in exact decimals.

use rust_decimal::Decimal;

use crate::study::{LabelKind, NewRecord};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amounts {
    pub primary: Decimal,
    pub verifier: Decimal,
}

impl Amounts {
    /// Holds a record's amounts as `92.00/92.10 88.00/88.00`.
    pub const LABEL: &str = "quote_amounts";

    /// `|primary - verifier| / |primary|`. `None` is beyond any bound: only 0 is close to a primary of 0.
    pub(super) fn relative_difference(&self) -> Option<Decimal> {
        let gap = self.primary.checked_sub(self.verifier)?.abs();
        if gap.is_zero() { Some(Decimal::ZERO) } else { gap.checked_div(self.primary.abs()) }
    }

    pub fn agree_within(&self, tolerance: Decimal) -> bool {
        self.relative_difference().is_some_and(|difference| difference <= tolerance)
    }

    pub fn store(quotes: &[Self], record: &mut NewRecord) {
        if !quotes.is_empty() {
            let written: Vec<String> = quotes.iter().map(|it| format!("{}/{}", it.primary, it.verifier)).collect();
            record.label_of_kind(Self::LABEL, LabelKind::Unique, &*written.join(" "));
        }
    }

    /// The inverse of [`Self::store`].
    pub(super) fn stored_in(label: &str) -> impl Iterator<Item = Self> {
        label.split(' ').filter_map(|quote| {
            let (primary, verifier) = quote.split_once('/')?;
            Some(Self { primary: primary.parse().ok()?, verifier: verifier.parse().ok()? })
        })
    }
}
