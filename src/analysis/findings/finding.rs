//! A finding, and the records behind it.

use crate::analysis::comparison::SplitCause;
use crate::stats::Percentile;
use crate::study::{Class, LabelId, MeasureId, Row, RunId, Status, Study, Text};

/// The records that a finding names. It counts the rest.
const MOST_NAMED: usize = 20;

#[derive(Debug, Clone)]
pub struct Finding {
    /// `None` for a file that is part of no run.
    pub run: Option<RunId>,
    pub fact: Fact,
    pub affected: Affected,
}

#[derive(Debug, Clone)]
pub enum Fact {
    /// So many of the stand-ins served normal cases.
    FixtureInHostedRun {
        normal: u64,
    },
    FixturesOnly,
    /// `shares` has, for each mode, its timed fixtures and all its timed records.
    FixturesAmongLive {
        shares: Vec<(Text, usize, usize)>,
        slowest_ms: f64,
        lower_the_median: bool,
    },
    PercentileIsFailure {
        percentile: Percentile,
        time_ms: f64,
        case: Option<Text>,
    },
    /// The two times are medians: of these records, and of the mode's later ones.
    ColdStart {
        at_start: usize,
        after_pauses: usize,
        cold_ms: f64,
        usual_ms: f64,
    },
    /// Medians of a mode's processes, and of the times that they printed.
    UntimedWork {
        process_ms: f64,
        printed_ms: f64,
    },
    /// Each case was tried until it was right.
    StoppedWhenRight,
    /// Nothing in the file can say that a record failed.
    FailureUnknown,
    /// Pairs of modes whose pooled figures would mislead.
    UnlikeWork {
        pairs: Vec<(Text, Text)>,
        labels: Vec<LabelId>,
        cause: SplitCause,
    },
    /// Each value of a setting, with the modes that had it.
    UnlikeSettings(LabelId, Vec<(Text, Vec<Text>)>),
    FixedOrder(Vec<Succession>),
    /// Pairs that would have a winner but for the gap between sittings.
    SittingGap(Vec<(Text, Text)>),
    Autocorrelation {
        widest: f64,
    },
    SmokeOnly {
        most: usize,
    },
    /// Answered records without this measure.
    Unmeasured(MeasureId),
    /// The places among the study's notices of those that say the same of several files.
    Notices(Vec<usize>),
}

/// One mode always started after another.
#[derive(Debug, Clone, Copy)]
pub struct Succession {
    pub later: Text,
    pub earlier: Text,
    /// With no record between the two.
    pub straight_after: bool,
    /// `None` where they did not take turns.
    pub rounds: Option<usize>,
}

/// The records behind a finding.
#[derive(Debug, Clone, Default)]
pub struct Affected {
    /// The modes whose figures it qualifies. Empty for all.
    pub modes: Vec<Text>,
    pub records: u64,
    pub first_rows: Vec<Row>,
}

impl Finding {
    /// One that only several runs together can show. It goes with the first of them that it is about.
    pub(super) fn across(study: &Study, runs: &[RunId], fact: Fact, affected: Affected) -> Self {
        let run = runs.iter().copied().find(|run| study.records(*run, affected.modes[0]).is_some());
        Self { run, fact, affected }
    }
}

impl Affected {
    pub fn of_modes(modes: impl IntoIterator<Item = Text>) -> Self {
        Self { modes: indexmap::IndexSet::<Text>::from_iter(modes).into_iter().collect(), ..Self::default() }
    }

    /// The run's records whose status passes the test, if there are any.
    pub fn with_status(study: &Study, run: RunId, test: impl Fn(&Status) -> bool) -> Option<Self> {
        let mut found = Self::default();
        for records in &study.runs[run].modes {
            let rows = records.rows(Class::All).iter().copied();
            found.add(records.mode, rows.filter(|row| test(study.table.status(*row))));
        }
        found.if_any()
    }

    pub fn add(&mut self, mode: Text, mut rows: impl Iterator<Item = Row>) {
        let first: Vec<Row> = rows.by_ref().take(MOST_NAMED).collect();
        if !first.is_empty() {
            self.modes.push(mode);
            self.records += (first.len() + rows.count()) as u64;
            self.first_rows.extend(first);
            self.first_rows.sort_unstable();
            self.first_rows.truncate(MOST_NAMED);
        }
    }

    pub fn if_any(self) -> Option<Self> {
        (self.records > 0).then_some(self)
    }
}
