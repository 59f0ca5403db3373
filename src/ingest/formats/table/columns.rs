//! Other people's names for our columns. Unlike ours, each must be borne out by the column's values.

use super::failure::{http_status, verdict_in};
use super::sample::{FirstRows, Seen};
use super::start::Start;
use crate::ingest::fields::{flag, is_same_name};
use crate::study::KnownColumn;

/// A table without `mode` takes it from the first of these that varies.
pub const MODES: &[&str] = &[
    "model",
    "framework",
    "implementation",
    "backend",
    "provider",
    "model_name",
    "model_id",
    "llm",
    "impl",
    "variant",
    "engine",
    "system",
    "library",
    "algorithm",
    "algo",
    "approach",
    "strategy",
    "treatment",
    "command",
    "cmd",
];
pub const COMMANDS: &[&str] = &["command", "cmd"];
pub const CASES: &[&str] = &[
    "case_name",
    "test_case",
    "prompt_id",
    "task_id",
    "question_id",
    "problem_id",
    "query_id",
    "instance_id",
    "example_id",
    "sample_id",
    "item_id",
    "test_id",
    "prompt_idx",
    "prompt_index",
    "question_idx",
    "question_index",
];
pub const RUNS: &[&str] = &["run_id", "run_name", "run_number", "run_no", "run_idx", "run_index", "fork"];
pub const WARM_UPS: &[&str] = &["warmup", "is_warmup"];

const STARTS: &[&str] = &[
    "start_time",
    "start_ts",
    "start",
    "started",
    "start_timestamp",
    "timestamp",
    "ts",
    "created_at",
    "sent_at",
    "datetime",
    "start_ms",
    "start_ns",
    "start_s",
    "timestamp_ms",
    "ts_ms",
    "time",
];
const CODES: &[&str] = &["code", "http", "http_status_code", "response_status", "resp_code", "status", "status_code"];
const VERDICTS: &[&str] = &["result", "outcome", "state", "verdict", "status"];
const EXIT_CODES: &[&str] = &["rc", "retcode", "exit", "exit_status"];
const FAILURES: &[&str] =
    &["has_error", "had_error", "errored", "fail", "is_failed", "is_failure", "timeout", "is_timeout", "crashed"];
const ERRORS: &[&str] =
    &["err", "err_msg", "error_type", "error_reason", "error_text", "error_class", "failure_reason", "fail_reason"];

pub fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| is_same_name(name, known))
}

pub fn is_flag(seen: &Seen) -> bool {
    flag(&seen.text).is_some()
}

/// The column of ours that this one stands for. Inside an object, its last key counts.
pub fn stands_for(name: &str, sample: &FirstRows) -> Option<KnownColumn> {
    let key = name.rsplit('.').next()?;
    let is_http = |seen: &Seen| http_status(&seen.text).is_some();
    let is_count = |seen: &Seen| seen.number.is_some_and(|count| count >= 0.0 && count.fract() == 0.0);
    let mut counts = [KnownColumn::InputTokens, KnownColumn::OutputTokens].into_iter();
    Some(match () {
        () if is_among(name, STARTS)
            && Start::fits(name, sample)
            && !(is_same_name(name, "time") && Start::of(name, sample).only_orders) =>
        {
            KnownColumn::StartedAt
        }
        () if is_among(key, CODES)
            && sample.of(name).iter().any(is_http)
            && sample.all(name, |it| is_http(it) || it.number == Some(0.0)) =>
        {
            KnownColumn::Status
        }
        () if is_among(name, VERDICTS)
            && sample.all(name, |seen| seen.text.len() < 30 && verdict_in(&seen.text).is_some()) =>
        {
            KnownColumn::Status
        }
        () if is_among(name, EXIT_CODES)
            && sample.all(name, |seen| {
                seen.number.is_some() && !is_http(seen) || seen.number < Some(200.0) && is_count(seen)
            }) =>
        {
            KnownColumn::ExitCode
        }
        () if is_among(name, FAILURES)
            && sample.all(name, is_flag)
            && !sample.all(name, |seen| seen.number == Some(1.0)) =>
        {
            KnownColumn::Failed
        }
        () if is_among(name, ERRORS) && !sample.is_numeric(name) => KnownColumn::Error,
        () => counts
            .find(|column| column.names().any(|known| is_same_name(key, known)))
            .filter(|_| sample.all(name, is_count))?,
    })
}
