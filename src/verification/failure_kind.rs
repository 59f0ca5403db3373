//! The word before the colon of a failure.

use crate::vocabulary::vocabulary;

vocabulary! {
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

impl FailureKind {
    /// Reads the kind off a failure of the form `<kind>: <text>`.
    pub fn of_message(message: &str) -> Self {
        let word = message.split(':').next().unwrap_or_default().trim();
        let found = Self::ALL.iter().find(|kind| kind.as_str().eq_ignore_ascii_case(word));
        found.copied().unwrap_or(Self::Other)
    }
}
