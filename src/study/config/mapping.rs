//! Where other people's tables and traces keep what `report` needs.

use serde::Deserialize;

use crate::vocabulary::vocabulary;

/// `[traces]`: the attributes that name a trace's mode and case.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraceMapping {
    pub mode: Option<String>,
    pub case: Option<String>,
}

vocabulary! {
    /// What a row of a table may say besides its time.
    KnownColumn, "column" {
        Run = "run",
        Mode = "mode",
        Case = "case",
        Success = "success",
        Answered = "answered",
        Failed = "failed",
        Error = "error",
        Status = "status",
        ExitCode = "exit_code",
        Class = "class",
        Fault = "fault",
        ExpectedBehavior = "expected_behavior",
        Environment = "environment",
        Phase = "phase",
        Simulated = "simulated",
        StartedAt = "started_at",
        Model = "model",
        InputTokens = "input_tokens",
        OutputTokens = "output_tokens",
        CostUsd = "cost_usd",
        TraceId = "trace_id",
    }
}

vocabulary! {
    DecimalMark, "decimal mark" { Point = ".", Comma = "," }
}

impl KnownColumn {
    /// The names that the column goes by where nothing maps it.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let others: &[&str] = match self {
            Self::Case => &["case_id"],
            Self::Success => &["ok", "succeeded", "successful", "passed", "is_success", "is_ok"],
            Self::Failed => &["is_error", "timed_out"],
            Self::Error => &["errors", "error_message", "error_msg", "error_code", "failure", "failures", "exception"],
            Self::Status => &["status_code", "http_status", "http_code", "response_code"],
            Self::ExitCode => &["return_code"],
            Self::InputTokens => &["prompt_tokens"],
            Self::OutputTokens => &["completion_tokens"],
            _ => &[],
        };
        std::iter::once(self.as_str()).chain(others.iter().copied())
    }
}
