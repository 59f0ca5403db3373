//! How some records ended.

use crate::stats::Rate;
use crate::study::{Backing, Status};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Counts {
    pub records: u64,
    pub success: Rate,
    pub answered: Rate,
    pub full_answers: u64,
    pub failed: u64,
    /// `None` where the mode cross-checks nothing.
    pub agreement: Option<Agreement>,
    pub fixtures: u64,
    /// No record is known to be live.
    pub fixtures_only: bool,
    /// Some are from a file that cannot say that a record failed.
    pub assumes_answers: bool,
}

/// Counts of cross-checked answers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Agreement {
    pub agreed: u64,
    pub compared: u64,
    pub unverified: u64,
    /// The records in which every compared answer agrees. Answers of one record are not independent.
    pub records: Option<Rate>,
}

impl Agreement {
    /// The share of compared answers that agree.
    pub fn share(&self) -> Option<f64> {
        (self.compared > 0).then(|| self.agreed as f64 / self.compared as f64)
    }
}

impl Counts {
    /// From how often each status occurs. `None` without records.
    pub fn of(tally: &[(&Status, u64)], verifies: bool, assumes_answers: bool) -> Option<Self> {
        let sum = |amount: fn(&Status) -> u32| tally.iter().map(|(it, n)| u64::from(amount(it)) * n).sum::<u64>();
        let count = |test: fn(&Status) -> bool| tally.iter().filter(|(it, _)| test(it)).map(|(_, n)| n).sum::<u64>();
        let (records, fixtures) = (count(|_| true), count(Status::is_fixture));
        let agreement = Agreement {
            agreed: sum(|it| it.checks.agreed),
            compared: sum(|it| it.checks.compared()),
            unverified: sum(|it| it.checks.uncompared),
            records: Rate::new(
                count(|it| it.checks.agreed > 0 && it.checks.disagreed == 0),
                count(|it| it.checks.compared() > 0),
            ),
        };
        Some(Self {
            records,
            success: Rate::new(count(|it| it.succeeded), records)?,
            answered: Rate::new(count(Status::is_answered), records)?,
            full_answers: count(Status::is_full_answer),
            failed: count(Status::has_failed),
            agreement: (verifies && agreement.compared + agreement.unverified > 0).then_some(agreement),
            fixtures,
            fixtures_only: fixtures > 0 && count(|it| it.backing == Backing::Live) == 0,
            assumes_answers,
        })
    }
}
