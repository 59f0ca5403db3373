//! The figures of one run, mode and class.

use super::{Selection, Timed};
use crate::stats::{Percentile, Quantile, Rate, Rule, quantiles};
use crate::study::{Backing, Class, ModeRecords, Outcome, Study, Tally};

#[derive(Debug, Clone)]
pub struct Cell {
    pub mode: String,
    pub class: Class,
    pub counts: Counts,
    /// Time to a full answer in the normal class, and as recorded in the others.
    pub latency: Option<Latency>,
    /// The answered records, as recorded.
    pub latency_answered: Option<Latency>,
    /// Fixture-backed records that stay out because the cell has live ones.
    pub fixtures_left_out: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Counts {
    pub records: u64,
    pub success: Rate,
    pub answered: Rate,
    pub full_answers: u64,
    /// `None` where the mode compares no quotes.
    pub agreement: Option<Agreement>,
    pub fixtures: u64,
    /// No record is known to be live.
    pub fixtures_only: bool,
}

/// Counts of quotes.
#[derive(Debug, Clone, Copy)]
pub struct Agreement {
    pub agreed: u64,
    pub compared: u64,
    pub unverified: u64,
    /// The records in which every compared quote agrees. Quotes of one record are not independent.
    pub records: Option<Rate>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Latency {
    pub n: usize,
    pub p50: Quantile,
    pub p95: Quantile,
}

impl Latency {
    pub fn of(times: &[f64], rule: Rule) -> Option<Self> {
        let [p50, p95] = quantiles(times, [Percentile::P50, Percentile::P95], rule)?;
        Some(Self { n: times.len(), p50, p95 })
    }

    pub fn percentiles(&self) -> [(Percentile, Quantile); 2] {
        [(Percentile::P50, self.p50), (Percentile::P95, self.p95)]
    }
}

impl Agreement {
    fn of(tally: &Tally) -> Option<Self> {
        let (compared, unverified) = (tally.sum(Outcome::compared), tally.sum(Outcome::uncompared));
        let agreeing = tally.count(|outcome| outcome.agreed > 0 && outcome.disagreed == 0);
        let records = Rate::new(agreeing, tally.count(|outcome| outcome.compared() > 0));
        let agreed = tally.sum(|outcome| outcome.agreed);
        (compared + unverified > 0).then_some(Self { agreed, compared, unverified, records })
    }

    /// The share of compared quotes that agree.
    pub fn share(&self) -> Option<f64> {
        (self.compared > 0).then(|| self.agreed as f64 / self.compared as f64)
    }
}

impl Counts {
    /// `None` for a cell without records.
    pub fn of(study: &Study, records: &ModeRecords, class: Class) -> Option<Self> {
        Self::from_tally(&records.tally(&study.table, class), records.verifies)
    }

    pub(super) fn from_tally(tally: &Tally, verifies: bool) -> Option<Self> {
        let records = tally.count(|_| true);
        let fixtures = tally.count(|outcome| outcome.backing == Backing::Fixture);
        Some(Self {
            records,
            success: Rate::new(tally.count(Outcome::succeeded), records)?,
            answered: Rate::new(tally.count(Outcome::is_answered), records)?,
            full_answers: tally.count(Outcome::is_full_answer),
            agreement: Agreement::of(tally).filter(|_| verifies),
            fixtures,
            fixtures_only: fixtures > 0 && tally.count(|outcome| outcome.backing == Backing::Live) == 0,
        })
    }
}

impl Cell {
    /// `None` for a cell without records.
    pub(super) fn of(study: &Study, normal: &Timed, class: Class) -> Option<Self> {
        let (records, rule) = (normal.records, study.config.quantile);
        let counts = Counts::of(study, records, class)?;
        let latency_of = |answered_only| match (Selection { class, answered_only }) {
            Selection::NORMAL => Latency::of(&normal.times, rule),
            selection => Latency::of(&selection.times(&study.table, records), rule),
        };
        let latency = latency_of(false);
        Some(Self {
            mode: study.shown(records.mode.name).to_owned(),
            class,
            counts,
            latency,
            latency_answered: if counts.full_answers == counts.records { latency } else { latency_of(true) },
            fixtures_left_out: if class == Class::Normal { records.fixtures_left_out } else { 0 },
        })
    }
}
