//! Other people's names for our columns. Unlike ours, each must be borne out by the column's values.

use super::failure::{ErrorForm, http_status, verdict_in};
use super::sample::{FirstRows, Seen};
use super::start::Start;
use crate::ingest::fields::{flag, is_same_name, words_of};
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
/// Pieces of work.
const PIECES: &[&str] = &[
    "prompt", "question", "task", "problem", "query", "instance", "example", "item", "test", "doc", "document",
    "testcase",
];
const IDS: &[&str] = &["id", "idx", "index"];
/// What else may follow the name of a thing, in a column that tells which one it is.
const NAMINGS: &[&str] = &["name", "number", "num", "no", "nr", "text", "key"];
/// Stretches of a benchmark, each with conditions of its own.
const BLOCKS: &[&str] = &["trial", "session", "date", "day", "seed", "pid", "launch", "experiment"];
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

const ERROR_COUNTS: &[&str] = &[
    "error_count",
    "errors_count",
    "err_count",
    "num_errors",
    "n_errors",
    "failure_count",
    "fail_count",
    "failed_count",
    "num_failures",
    "n_failures",
    "num_failed",
    "n_failed",
];
const ENDINGS: &[&str] = &["finish_reason", "stop_reason", "done_reason", "end_reason", "termination_reason"];

/// How a column's name says that it may be the case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorkName {
    /// Such as `task_id`.
    Id,
    /// Such as `prompt` or `test_name`.
    Piece,
    /// Such as `id`, which may only count the rows.
    Bare,
}

pub fn work_name(name: &str) -> Option<WorkName> {
    let words = words_of(name);
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        _ if is_among(name, &["case_name", "test_case", "sample_id", "qid"]) => Some(WorkName::Id),
        [piece, id] if PIECES.contains(&piece) && IDS.contains(&id) => Some(WorkName::Id),
        [piece, naming] if PIECES.contains(&piece) && NAMINGS.contains(&naming) => Some(WorkName::Piece),
        [piece] | ["user" | "input", piece] if PIECES.contains(&piece) => Some(WorkName::Piece),
        [id] | ["sample", id] if IDS.contains(&id) => Some(WorkName::Bare),
        // As in `taskid`.
        [squashed] => squashed.strip_suffix("id").filter(|piece| PIECES.contains(piece)).map(|_| WorkName::Id),
        _ => None,
    }
}

pub fn names_blocks(name: &str) -> bool {
    let words = words_of(name);
    let is_naming = |word: &str| IDS.contains(&word) || NAMINGS.contains(&word);
    words.iter().rfind(|word| !is_naming(word)).is_some_and(|word| BLOCKS.contains(&word.as_str()))
}

/// How a column that stands for `error` tells of one.
pub fn error_form(name: &str) -> ErrorForm {
    match name.rsplit('.').next() {
        Some(key) if is_among(key, ENDINGS) => ErrorForm::Ending,
        _ if is_among(name, ERROR_COUNTS) => ErrorForm::Count,
        _ => ErrorForm::Message,
    }
}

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
        () if is_among(key, ENDINGS) && !sample.of(name).is_empty() && !sample.is_numeric(name) => KnownColumn::Error,
        () if is_among(name, ERROR_COUNTS) && sample.all(name, is_count) => KnownColumn::Error,
        () => counts
            .find(|column| column.names().any(|known| is_same_name(key, known)))
            .filter(|_| sample.all(name, is_count))?,
    })
}
