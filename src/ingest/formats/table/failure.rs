//! The many ways in which a row says that it failed. Any one of them is enough.

use super::sample::is_blank;
use crate::ingest::fields::{Cells, Field, Value, flag, is_http_success, is_one_of, words_of};
use crate::study::KnownColumn;
use crate::{Error, Result};

/// In the order in which they are asked.
pub const JUDGES: [KnownColumn; 6] = [
    KnownColumn::Error,
    KnownColumn::Success,
    KnownColumn::Answered,
    KnownColumn::Failed,
    KnownColumn::ExitCode,
    KnownColumn::Status,
];

const GOOD: &[&str] =
    &["ok", "success", "successful", "succeeded", "pass", "passed", "complete", "completed", "done", "finished"];
const BAD: &[&str] = &[
    "ko",
    "err",
    "error",
    "errored",
    "fail",
    "failed",
    "failure",
    "timeout",
    "timed",
    "timedout",
    "cancelled",
    "canceled",
    "crash",
    "crashed",
    "exception",
    "abort",
    "aborted",
    "killed",
    "oom",
    "refused",
    "limited",
    "throttled",
    "unavailable",
];
/// What a failure of the form `<kind>: <text>` may start with, where the service never judged the input.
const OUTAGES: [&str; 5] = ["provider", "authentication", "transport", "timeout", "protocol"];

/// A column that can tell failure.
#[derive(Clone, Copy)]
pub struct Judge {
    pub column: KnownColumn,
    /// Then 0 is a request that got no reply, and no process that succeeded.
    pub is_http: bool,
    pub form: ErrorForm,
}

/// What a column of errors holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorForm {
    Message,
    Count,
    /// Why a reply ended, which is mostly no error.
    Ending,
}

/// Whether a word such as `ok` or `rate_limited` says that all went well.
pub fn verdict_in(text: &str) -> Option<bool> {
    is_one_of(text, GOOD).then_some(true).or_else(|| {
        let says_bad = text.contains(char::is_alphabetic) && words_of(text).iter().any(|word| is_one_of(word, BAD));
        says_bad.then_some(false)
    })
}

/// Also in `503 Service Unavailable`.
pub fn http_status(text: &str) -> Option<i64> {
    let number = text.split([' ', ':']).find_map(|word| word.strip_suffix(".0").unwrap_or(word).parse().ok());
    number.filter(|status| (100..600).contains(status))
}

/// A timeout or an outage is no refusal, however welcome a refusal would be.
pub fn may_be_refusal(failure: &str) -> bool {
    !is_one_of(failure.split(':').next().unwrap_or_default().trim(), &OUTAGES)
}

/// The row's failure, in its own words where it has any. `judges` come in the order of [`JUDGES`], with their places.
#[inline]
pub fn failure_of(row: &Cells, judges: &[(usize, Judge)]) -> Result<Option<String>> {
    let (mut is_judged, mut blank) = (false, None);
    for (place, judge) in judges {
        let is_plainly_good = match (judge.column, row.values[*place]) {
            (_, None) => continue,
            (KnownColumn::Success, Some(Value::Cell("true" | "True" | "1", _))) => true,
            (KnownColumn::Status, Some(Value::Cell("200" | "ok", _) | Value::Integer(200))) => true,
            (KnownColumn::ExitCode, Some(Value::Cell("0", _) | Value::Integer(0))) => true,
            _ => false,
        };
        if !is_plainly_good {
            let Some(cell) = row.get(*place).filter(|cell| !is_blank(cell)) else {
                blank = blank.or(matches!(
                    judge.column,
                    KnownColumn::Success | KnownColumn::Answered | KnownColumn::Status
                )
                .then_some(*place));
                continue;
            };
            if let Some(failure) = judge.failure(&cell, is_judged)? {
                return Ok(Some(failure));
            }
        }
        is_judged |= judge.column != KnownColumn::Error;
    }
    match blank.filter(|_| !is_judged) {
        Some(place) => {
            Err(Error::new(format!("`{}` is blank, so nothing says whether the row failed", row.names[place])))
        }
        None => Ok(None),
    }
}

impl Judge {
    fn failure(self, cell: &Field, is_judged: bool) -> Result<Option<String>> {
        if self.column == KnownColumn::Error {
            return Ok(match self.form {
                ErrorForm::Message => error_text(cell),
                ErrorForm::Count => (cell.number()? > 0.0).then(|| format!("{} is above 0", cell.name)),
                ErrorForm::Ending => {
                    let ending = cell.trimmed().ok().filter(|text| !is_one_of(text, &["stop", "length", "end_turn"]));
                    ending.filter(|text| verdict_in(text) == Some(false)).map(|text| format!("{} is {text}", cell.name))
                }
            });
        }
        let text = cell.trimmed()?;
        let is_good = match self.column {
            KnownColumn::Failed => !cell.flag()?,
            KnownColumn::ExitCode => cell.whole::<i64>()? == 0,
            // Where the row has judged itself, a 404 may be the answer that it wanted.
            KnownColumn::Status if is_judged => verdict_in(&text) != Some(false),
            KnownColumn::Status => self.status_is_good(cell, &text)?,
            _ => flag(&text).or_else(|| verdict_in(&text)).map_or_else(|| cell.flag(), Ok)?,
        };
        Ok((!is_good).then(|| match self.column {
            KnownColumn::Status if verdict_in(&text).is_some() => text.into_owned(),
            KnownColumn::Status if text.starts_with(['1', '2', '3', '4', '5']) => format!("HTTP {text}"),
            KnownColumn::ExitCode => format!("exit code {text}"),
            _ => format!("{} is {text}", cell.name),
        }))
    }

    fn status_is_good(self, cell: &Field, text: &str) -> Result<bool> {
        let no_reply = || (self.is_http && cell.number().is_ok_and(|code| code <= 0.0)).then_some(false);
        verdict_in(text).or_else(|| http_status(text).map(is_http_success)).or_else(no_reply).ok_or_else(|| {
            cell.refuse("ok, error or an HTTP status; map it as `exit_code` or `success`, or to \"\", in a [[table]] of report.toml")
        })
    }
}

fn error_text(cell: &Field) -> Option<String> {
    let text = cell.trimmed().unwrap_or_else(|_| cell.written());
    let is_empty = text.trim_matches(['[', ']', '{', '}', ' ']).is_empty();
    (!is_empty && flag(&text) != Some(false) && !is_one_of(&text, &["ok", "no error", "200"]))
        .then(|| text.into_owned())
}
