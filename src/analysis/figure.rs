//! What can be asked of a study: a figure of some records, or the contrast of two.

use super::statistic::Statistic;
use crate::stats::{Estimate, Level};
use crate::study::{Class, Condition, MeasureId, RunId, Study, Text};

/// Some records of one mode.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Selection {
    pub mode: Text,
    /// Of one environment, in order. Those that lack the mode are passed over.
    pub runs: Vec<RunId>,
    pub class: Class,
    /// Only the answered records, with their values as recorded.
    pub answered_only: bool,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Figure {
    pub measure: MeasureId,
    pub statistic: Statistic,
    pub of: Selection,
}

/// The same figure of two modes, two runs or two groups.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Contrast {
    pub a: Figure,
    pub b: Figure,
    pub level: Level,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

/// Some runs, or one group of their records.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Scope {
    /// In order.
    pub runs: Vec<RunId>,
    pub conditions: Vec<Condition>,
}

/// The value of a figure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FigureValue {
    pub estimate: Estimate,
    /// The records behind it or, for agreement, the answers that were compared.
    pub n: u64,
    /// The count of a rate.
    pub k: Option<u64>,
    /// The runs that each gave a figure, and in how many of them it is a failure.
    pub runs: usize,
    pub failed_runs: usize,
    /// The factor by which autocorrelation widened the interval, if it did.
    pub stretch: Option<f64>,
    pub lack: Option<Lack>,
}

/// Why a figure or a comparison can settle nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    /// The values are those of stand-ins.
    Fixtures,
    /// Both sides have records, but of no case in common.
    SharedCases,
    /// A verdict needs this many records a side.
    Records(usize),
    /// Nothing in the file can say that a record failed.
    FailureUnknown,
    /// The values are means of batches, and say nothing of the tail of single operations.
    BatchMeans,
    /// On both sides the figure is that of a failed record.
    NoAnswers,
    /// A failed record is infinitely bad, so a mean that includes one has no value.
    MeanOfFailures,
    /// Sides that waited for each other have the throughput of their harness.
    TookTurns,
}

impl Selection {
    /// The normal records.
    pub fn new(mode: Text, runs: &[RunId]) -> Self {
        Self { mode, runs: runs.to_vec(), class: Class::Normal, answered_only: false, conditions: Vec::new() }
    }

    /// Whether it is of all the normal records, among which a failure ranks worst.
    pub(super) fn is_headline(&self) -> bool {
        self.class == Class::Normal && !self.answered_only
    }

    pub fn in_runs(&self, runs: &[RunId]) -> Self {
        Self { runs: runs.to_vec(), conditions: self.conditions.clone(), ..*self }
    }

    pub fn answered(&self) -> Self {
        Self { answered_only: true, ..self.clone() }
    }
}

impl Figure {
    pub fn in_runs(&self, runs: &[RunId]) -> Self {
        Self { of: self.of.in_runs(runs), ..*self }
    }
}

impl Contrast {
    pub fn in_runs(&self, runs: &[RunId]) -> Self {
        Self { a: self.a.in_runs(runs), b: self.b.in_runs(runs), level: self.level }
    }

    /// The same contrast, of the records that also meet these conditions.
    pub fn within(&self, conditions: &[Condition]) -> Self {
        let mut narrowed = self.clone();
        for figure in [&mut narrowed.a, &mut narrowed.b] {
            figure.of.conditions.extend_from_slice(conditions);
        }
        narrowed
    }

    pub fn sides(&self) -> [&Figure; 2] {
        [&self.a, &self.b]
    }
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }

    /// This side's one of a pair.
    pub fn of<T>(self, [a, b]: [T; 2]) -> T {
        if self == Self::A { a } else { b }
    }
}

impl Scope {
    pub fn of(runs: &[RunId]) -> Self {
        Self { runs: runs.to_vec(), conditions: Vec::new() }
    }

    /// Only the runs that have this mode, which keeps a loop over many modes in many runs from being quadratic.
    pub fn of_mode(&self, study: &Study, mode: Text) -> Self {
        let runs = study.runs_with(mode).filter(|run| self.runs.binary_search(run).is_ok());
        Self { runs: runs.collect(), conditions: self.conditions.clone() }
    }

    pub fn selection(&self, mode: Text) -> Selection {
        Selection { conditions: self.conditions.clone(), ..Selection::new(mode, &self.runs) }
    }

    pub fn figure(&self, mode: Text, measure: MeasureId, statistic: Statistic) -> Figure {
        Figure { measure, statistic, of: self.selection(mode) }
    }

    pub fn contrast(&self, a: Text, b: Text, measure: MeasureId, statistic: Statistic) -> Contrast {
        let [a, b] = [a, b].map(|mode| self.figure(mode, measure, statistic));
        Contrast { a, b, level: Level::STANDARD }
    }
}
