//! What verification costs in time, and how closely its two sources agree.

use rust_decimal::Decimal;

use super::{Gap, Sides, Timed};
use crate::stats::Percentile;
use crate::study::{Amounts, Class, ModeKind, Outcome, Run, Study};

/// Tolerances to show the agreement at, besides the configured one, in hundredths of a per cent.
const OTHER_TOLERANCES: [i64; 6] = [0, 1, 10, 50, 100, 500];

#[derive(Debug, Clone)]
pub struct Verification {
    /// The p50 of `verified` against that of calling the other two modes one after the other, case by case.
    pub against_sum: Option<Gap>,
    /// The same against the slower of the two, which is the best that running both at once can do.
    pub against_max: Option<Gap>,
    /// The cases that all three modes have.
    pub triples: usize,
    pub disagreements: Disagreements,
    pub closeness: Option<Closeness>,
}

/// Counts of quotes, in every class.
#[derive(Debug, Clone, Copy, Default)]
pub struct Disagreements {
    pub injected_and_caught: u64,
    pub injected_and_missed: u64,
    pub unprovoked: u64,
}

/// Of the normal quotes whose amounts are recorded. A difference of `None` is beyond any bound.
#[derive(Debug, Clone)]
pub struct Closeness {
    pub quotes: usize,
    pub median: Option<Decimal>,
    pub largest: Option<Decimal>,
    /// How many would agree at each tolerance.
    pub agreed_within: Vec<(Decimal, usize)>,
}

impl Verification {
    /// `None` for a run in which no mode compares quotes or calls both legs.
    pub(super) fn of(study: &Study, run: &Run, normal: &[Timed]) -> Option<Self> {
        run.modes.iter().find(|records| records.verifies)?;
        let kinds = [ModeKind::Verified, ModeKind::McpOnly, ModeKind::A2aOnly];
        let sides = match kinds.map(|kind| normal.iter().find(|timed| timed.records.mode.kind == kind)) {
            [Some(verified), Some(mcp), Some(a2a)] => {
                Sides::against_both(study, verified, [mcp, a2a], [|a, b| a + b, f64::max])
            }
            _ => None,
        };
        let gap = |blend: usize| sides.as_ref().map(|sides| sides[blend].gap(Percentile::P50));
        let (against_sum, against_max) = rayon::join(|| gap(0), || gap(1));
        Some(Self {
            against_sum,
            against_max,
            triples: sides.map_or(0, |[sum, _]| sum.size()),
            disagreements: Disagreements::of(study, run),
            closeness: Closeness::of(study, run),
        })
    }
}

impl Disagreements {
    fn of(study: &Study, run: &Run) -> Self {
        let mut counts = Self::default();
        for records in run.modes.iter().filter(|records| records.verifies) {
            let tally = records.tally(&study.table, Class::All);
            let where_injected = |is_injected: bool, quotes: fn(&Outcome) -> u32| {
                tally
                    .sum(|outcome| if outcome.has_injected_disagreement() == is_injected { quotes(outcome) } else { 0 })
            };
            counts.injected_and_caught += where_injected(true, |outcome| outcome.disagreed);
            counts.injected_and_missed += where_injected(true, |outcome| outcome.agreed + outcome.uncompared());
            counts.unprovoked += where_injected(false, |outcome| outcome.disagreed);
        }
        counts
    }
}

impl Closeness {
    fn of(study: &Study, run: &Run) -> Option<Self> {
        let verifying = run.modes.iter().filter(|records| records.verifies && study.table.has_details());
        let details =
            verifying.flat_map(|records| records.rows(Class::Normal)).filter_map(|row| study.table.detail(*row));
        let mut differences: Vec<_> =
            details.flat_map(|detail| &detail.amounts).map(Amounts::relative_difference).collect();
        differences.sort_by_key(|difference| (difference.is_none(), *difference));
        let largest = *differences.last()?;
        let mut tolerances: Vec<Decimal> = OTHER_TOLERANCES.map(|tolerance| Decimal::new(tolerance, 4)).into();
        tolerances.push(study.config.tolerance);
        tolerances.sort();
        tolerances.dedup();
        let within = |tolerance| differences.partition_point(|difference| difference.is_some_and(|it| it <= tolerance));
        Some(Self {
            quotes: differences.len(),
            median: differences[Percentile::P50.rank(differences.len()) - 1],
            largest,
            agreed_within: tolerances.into_iter().map(|tolerance| (tolerance, within(tolerance))).collect(),
        })
    }
}
