//! The closed vocabularies that records, `report.toml` and the command line share.

/// Declares an enum whose variants each have one spelling, for reading and for writing.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$note:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        pub enum $name { $($(#[$note])* #[serde(rename = $word)] $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|word| word.as_str().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| {
                    let mut error = $crate::Error::unknown($what, text, [$($word),+]);
                    error.message += &format!(" (the choices: {})", [$($word),+].join(", "));
                    error
                })
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::Error;

            fn try_from(text: String) -> $crate::Result<Self> {
                text.parse()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}
pub(crate) use vocabulary;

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
    /// Where the coordinator ran.
    Environment, "environment" { Hosted = "hosted", Local = "local", Unlabelled = "unlabelled" }
}

vocabulary! {
    Phase, "phase" { Cold = "cold", Warm = "warm" }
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
    /// A source that a mode calls.
    Leg, "leg" { Mcp = "mcp", A2a = "a2a" }
}

vocabulary! {
    /// What stood behind the legs that a record used.
    Backing, "backing" {
        Live = "live",
        Fixture = "fixture",
        /// The record reached no source that would tell.
        Unknown = "unknown",
    }
}

vocabulary! {
    /// The word before the colon of a failure.
    FailureKind, "kind of failure" {
        Validation = "validation",
        Provider = "provider",
        Authentication = "authentication",
        Transport = "transport",
        Timeout = "timeout",
        Protocol = "protocol",
        Other = "other",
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

impl FailureKind {
    /// Reads the kind off a failure of the form `<kind>: <text>`.
    pub fn of_message(message: &str) -> Self {
        let word = message.split(':').next().unwrap_or_default().trim();
        let found = Self::ALL.iter().find(|kind| kind.as_str().eq_ignore_ascii_case(word));
        found.copied().unwrap_or(Self::Other)
    }
}

impl TimeUnit {
    /// Divides for the small units, because 0.001 is not exact as a float and 1000 is.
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
