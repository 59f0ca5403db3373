//! The statistics that can be asked of some records. A new one is a variant, a name, and its value.

use std::fmt;

use crate::stats::{Aggregate, Percentile};
use crate::study::{Measure, MeasureId, Status, Study, Unit};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Statistic {
    // Estimates of a measure.
    Percentile(Percentile),
    Mean,
    /// pass@k: the chance that any of so many tries at a case is right.
    PassAny(u16),
    /// pass^k: the chance that all of them are.
    PassAll(u16),
    /// The total, divided by that of another measure: the cost of a right answer.
    Per(MeasureId),
    // Estimates of the records themselves, whatever the measure.
    Success,
    Failed,
    Answered,
    Agreement,
    /// Answers a second.
    Throughput,
    // These describe the values at hand, and have no interval.
    Min,
    Max,
    Deviation,
    Total,
    /// Of the cells' medians.
    Geomean,
    /// The sum of the cells' medians: one pass over a suite.
    SuiteTotal,
}

/// As claims and `summary.json` spell them. Any other percentile has a name too.
const NAMES: &[(&str, Statistic)] = &[
    ("p50", Statistic::P50),
    ("p95", Statistic::P95),
    ("p99", Statistic::Percentile(Percentile::P99)),
    ("mean", Statistic::Mean),
    ("throughput", Statistic::Throughput),
    ("success", Statistic::Success),
    ("failed", Statistic::Failed),
    ("answered", Statistic::Answered),
    ("agreement", Statistic::Agreement),
    ("min", Statistic::Min),
    ("max", Statistic::Max),
    ("sd", Statistic::Deviation),
    ("total", Statistic::Total),
    ("geomean", Statistic::Geomean),
    ("suite_total", Statistic::SuiteTotal),
];

/// Whether a record counts towards a rate. `None` leaves it out of the denominator.
type Counted = fn(&Status) -> Option<bool>;

impl Statistic {
    pub const P50: Self = Self::Percentile(Percentile::P50);
    pub const P95: Self = Self::Percentile(Percentile::P95);

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        NAMES.iter().map(|(name, _)| *name)
    }

    pub fn named(word: &str) -> Option<Self> {
        let listed = NAMES.iter().find(|(name, _)| *name == word).map(|(_, statistic)| *statistic);
        let tries = |start| word.strip_prefix(start)?.parse().ok().filter(|tries| *tries > 0);
        let pass = tries("pass@").map(Self::PassAny).or(tries("pass^").map(Self::PassAll));
        listed.or(pass).or_else(|| word.parse().ok().map(Self::Percentile))
    }

    /// Whether it is pass@k or pass^k.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::PassAny(_) | Self::PassAll(_))
    }

    /// Whether it is worked out from the records of all the runs together.
    pub fn joins_runs(self) -> bool {
        self.is_pass() || matches!(self, Self::Per(_))
    }

    /// What it is of where no measure is named.
    pub fn default_measure(self, study: &Study) -> MeasureId {
        let score = || study.measures().find(|(_, measure)| measure.is_right_or_wrong()).map(|(id, _)| id);
        self.is_pass().then(score).flatten().unwrap_or_else(|| study.main_measure())
    }

    /// Refuses a measure that it makes no sense of.
    pub fn check(self, study: &Study, measure: MeasureId) -> Result<()> {
        let (measure, name) = (study.measure(measure), |it: &Measure| study.publishable(&it.name));
        match self {
            _ if self.is_pass() && !measure.is_right_or_wrong() => Err(Error::new(format!(
                "{self} needs a score that is always 0 or 1, and {} is not one. Name its column `correct`: one such \
                 as `passed` or `success` says whether a record failed",
                if measure.title.is_empty() {
                    format!("`{}`", name(measure))
                } else {
                    format!("the {}", measure.title)
                }
            ))),
            Self::Per(_) if matches!(measure.unit, Unit::Flag | Unit::PerSecond) => Err(Error::new(format!(
                "`per` divides a total, such as a cost or a time, and `{}` has none",
                name(measure)
            ))),
            _ => Ok(()),
        }
    }

    /// What sums a measure up: the median of what has a long tail, and the mean of what adds up.
    pub fn usual(measure: &Measure) -> Self {
        match measure.unit {
            Unit::Time | Unit::PerSecond | Unit::Bytes => Self::P50,
            Unit::Flag | Unit::Usd | Unit::Number => Self::Mean,
        }
    }

    /// `None` unless it is a share of the records.
    pub(super) fn counted(self) -> Option<Counted> {
        Some(match self {
            Self::Success => |status| Some(status.succeeded),
            Self::Failed => |status| Some(!status.succeeded),
            Self::Answered => |status| Some(status.is_answered()),
            Self::Agreement => |status| (status.checks.compared() > 0).then_some(status.checks.disagreed == 0),
            _ => return None,
        })
    }

    pub fn is_rate(self) -> bool {
        self.counted().is_some()
    }

    /// Whether it sums up the values of a measure.
    pub fn is_of_measure(self) -> bool {
        !self.is_rate() && self != Self::Throughput
    }

    /// Whether it has no interval, and so cannot be compared.
    pub fn is_descriptive(self) -> bool {
        self.is_of_measure() && !self.is_percentile() && self != Self::Mean && !self.joins_runs()
    }

    /// The median or the mean: what a time or a score is where nothing names its statistic.
    pub fn is_central(self) -> bool {
        matches!(self, Self::P50 | Self::Mean)
    }

    pub fn is_percentile(self) -> bool {
        matches!(self, Self::Percentile(_))
    }

    pub fn unit(self, measure: &Measure) -> Unit {
        match self {
            Self::Throughput => Unit::PerSecond,
            _ if self.is_rate() => Unit::Flag,
            _ => measure.unit,
        }
    }

    pub(super) fn aggregate(self, measure: &Measure) -> Aggregate {
        match self {
            Self::Percentile(percentile) => Aggregate::Percentile(percentile),
            _ if self.unit(measure) == Unit::Flag => Aggregate::Share,
            _ => Aggregate::Mean,
        }
    }
}

impl fmt::Display for Statistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percentile(percentile) => percentile.fmt(f),
            Self::PassAny(tries) => write!(f, "pass@{tries}"),
            Self::PassAll(tries) => write!(f, "pass^{tries}"),
            Self::Per(_) => Self::Mean.fmt(f),
            _ => f.pad(NAMES.iter().find(|(_, statistic)| statistic == self).map_or("", |(name, _)| name)),
        }
    }
}
