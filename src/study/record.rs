//! The record that every reader yields.

use rust_decimal::Decimal;

use super::{Outcome, Text};

/// One case, run once in one mode. `O` is its outcome, or the number that a batch has given that.
#[derive(Debug, Clone, PartialEq)]
pub struct Record<O = Outcome> {
    /// Where it starts in its file, from 1.
    pub line: u32,
    pub case: Option<Text>,
    /// Finite and not negative.
    pub elapsed_ms: Option<f64>,
    /// Since the Unix epoch.
    pub started_ns: Option<i64>,
    pub outcome: O,
    pub detail: Detail,
}

impl Record {
    pub fn new(line: u32, outcome: Outcome) -> Self {
        Self { line, case: None, elapsed_ms: None, started_ns: None, outcome, detail: Detail::default() }
    }
}

/// What only some records hold. `None` is "not recorded", never 0.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Detail {
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// As recorded, or else from the prices in `report.toml`.
    pub cost_usd: Option<Decimal>,
    pub trace_id: Option<TraceId>,
    /// Each leg's own time.
    pub mcp_ms: Option<f64>,
    pub a2a_ms: Option<f64>,
    /// One entry for each compared quote whose amounts are recorded.
    pub amounts: Vec<Amounts>,
}

/// Stored apart from the other strings, which are all redacted: each record may have its own, and only exports show it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TraceId(pub(super) Text);

/// The two legs' answers to one quote.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amounts {
    pub primary: Decimal,
    pub verifier: Decimal,
}

impl Amounts {
    /// `|primary - verifier| / |primary|`. `None` is beyond any bound: only 0 is close to a primary of 0.
    pub fn relative_difference(&self) -> Option<Decimal> {
        let gap = self.primary.checked_sub(self.verifier)?.abs();
        if gap.is_zero() { Some(Decimal::ZERO) } else { gap.checked_div(self.primary.abs()) }
    }

    pub fn agree_within(&self, tolerance: Decimal) -> bool {
        self.relative_difference().is_some_and(|difference| difference <= tolerance)
    }
}
