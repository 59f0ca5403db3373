//! How closely the two legs' amounts agree.

use rust_decimal::Decimal;

use super::ledger::Ledger;
use crate::stats::Percentile;
use crate::study::{Class, RunId};

/// Tolerances to show the agreement at, besides the configured one, in hundredths of a per cent.
const OTHER_TOLERANCES: [i64; 6] = [0, 1, 10, 50, 100, 500];

/// Of the normal quotes whose amounts are recorded. A difference of `None` is beyond any bound.
pub struct Closeness {
    pub quotes: usize,
    pub median: Option<Decimal>,
    pub largest: Option<Decimal>,
    /// How many would agree at each tolerance.
    pub agreed_within: Vec<(Decimal, usize)>,
}

impl Ledger<'_> {
    pub(super) fn closeness(&self, run: RunId) -> Option<Closeness> {
        let rows = self.verifying(run).flat_map(|records| records.rows(Class::Normal));
        let mut differences =
            Vec::from_iter(rows.flat_map(|row| self.amounts(*row)).map(|it| it.relative_difference()));
        differences.sort_by_key(|difference| (difference.is_none(), *difference));
        let largest = *differences.last()?;
        let mut tolerances: Vec<Decimal> = OTHER_TOLERANCES.map(|tolerance| Decimal::new(tolerance, 4)).into();
        tolerances.push(self.study.config.tolerance);
        tolerances.sort();
        tolerances.dedup();
        let within = |tolerance| differences.partition_point(|difference| difference.is_some_and(|it| it <= tolerance));
        Some(Closeness {
            quotes: differences.len(),
            median: differences[Percentile::P50.rank(differences.len()) - 1],
            largest,
            agreed_within: tolerances.into_iter().map(|tolerance| (tolerance, within(tolerance))).collect(),
        })
    }
}
