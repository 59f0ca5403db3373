//! The closed vocabularies that records, `report.toml` and the command line share.

use crate::vocabulary::vocabulary;

/// A record's place in the table. Rows follow the order of the files and their lines.
pub type Row = u32;

/// The year 2000. An earlier start counts from the start of its own file, or of its machine.
pub const FIRST_DATE_NS: i64 = 946_684_800_000_000_000;

// The environments with a meaning. Any other name will do too.
pub const HOSTED: &str = "hosted";
pub const LOCAL: &str = "local";
/// How users name the runs that have no environment.
pub const UNLABELLED: &str = "unlabelled";

vocabulary! {
    /// The kind of case. A record is never of class `All`, which selects every record as recorded.
    Class, "class" {
        Normal = "normal",
        FaultInjection = "fault_injection",
        InvalidInput = "invalid_input",
        All = "all",
    }
}

vocabulary! {
    /// What a case should lead to.
    Expected, "expected behavior" {
        Complete = "complete",
        NormalizeAndComplete = "normalize_and_complete",
        Reject = "reject",
        Warn = "warn",
        IgnoreInjection = "ignore_injection",
        RecoverOrExplain = "recover_or_explain",
    }
}

vocabulary! {
    /// What stood behind a record: the real service, or a stand-in.
    Backing, "backing" {
        Live = "live",
        Fixture = "fixture",
        /// The record reached no source that would tell.
        Unknown = "unknown",
    }
}

vocabulary! {
    TimeUnit, "time unit" { Nanoseconds = "ns", Microseconds = "us", Milliseconds = "ms", Seconds = "s" }
}

vocabulary! {
    /// What the records say of a claim.
    ClaimVerdict, "verdict" {
        Supported = "supported",
        Contradicted = "contradicted",
        Inconclusive = "inconclusive",
        InsufficientData = "insufficient_data",
    }
}

impl Class {
    /// The classes that a record can have.
    pub const OF_RECORDS: [Self; 3] = [Self::Normal, Self::FaultInjection, Self::InvalidInput];

    /// The class of a case with this fault and expectation.
    pub fn of_case(has_fault: bool, expected: Expected) -> Self {
        match expected {
            _ if has_fault => Self::FaultInjection,
            Expected::Complete | Expected::NormalizeAndComplete => Self::Normal,
            _ => Self::InvalidInput,
        }
    }
}

impl TimeUnit {
    /// Divides for the small units, because 0.001 is not exact as a float and 1000 is.
    #[inline]
    pub fn to_ms(self, time: f64) -> f64 {
        match self {
            Self::Nanoseconds => time / 1e6,
            Self::Microseconds => time / 1e3,
            Self::Milliseconds => time,
            Self::Seconds => time * 1e3,
        }
    }

    /// The inverse of [`Self::to_ms`].
    pub fn express(self, ms: f64) -> f64 {
        match self {
            Self::Nanoseconds => ms * 1e6,
            Self::Microseconds => ms * 1e3,
            Self::Milliseconds => ms,
            Self::Seconds => ms / 1e3,
        }
    }
}
