//! The many ways in which a row says that it failed. Any one of them is enough.

use super::Layout;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::outcomes::is_http_success;
use crate::ingest::values::{flag, is_one_of};
use crate::study::Column;
use crate::{Error, Result};

const GOOD: [&str; 9] = ["ok", "success", "successful", "succeeded", "pass", "passed", "complete", "completed", "done"];
const BAD: [&str; 9] = ["ko", "error", "fail", "failed", "failure", "timeout", "timed_out", "cancelled", "canceled"];

/// The row's failure, in its own words where it has any.
pub fn failure_of(row: &Fields, layout: &Layout) -> Result<Option<String>> {
    if let Some(error) = layout.cells(row, Column::Error).find_map(error_text) {
        return Ok(Some(error));
    }
    let mut is_judged = false;
    for column in [Column::Success, Column::Answered, Column::Failed, Column::ExitCode, Column::Status] {
        for cell in layout.cells(row, column) {
            let is_good = match column {
                Column::Failed => !cell.flag()?,
                Column::ExitCode => cell.whole::<i64>()? == 0,
                // Where the row has judged itself, a 404 may be the answer that it wanted.
                Column::Status if is_judged && !is_one_of(&cell.trimmed()?, &BAD) => true,
                _ => says_good(cell, column)?,
            };
            if !is_good {
                return Ok(Some(format!("{} is {}", cell.name, cell.trimmed()?)));
            }
            is_judged = true;
        }
    }
    match [Column::Success, Column::Answered, Column::Status]
        .into_iter()
        .find(|column| !is_judged && layout.has(row, *column))
    {
        Some(blank) => Err(Error::new(format!("`{blank}` is blank, so nothing says whether the row failed"))),
        None => Ok(None),
    }
}

fn error_text(cell: &Field) -> Option<String> {
    let text = cell.trimmed().unwrap_or_else(|_| cell.written());
    let is_empty = text.trim_matches(['[', ']', '{', '}', ' ']).is_empty();
    (!is_empty && flag(&text) != Some(false) && !is_one_of(&text, &["NaN", "ok", "no error", "200"]))
        .then(|| text.into_owned())
}

fn says_good(cell: &Field, column: Column) -> Result<bool> {
    let text = cell.trimmed()?;
    if is_one_of(&text, &GOOD) || is_one_of(&text, &BAD) {
        return Ok(is_one_of(&text, &GOOD));
    }
    if column != Column::Status {
        return cell.flag();
    }
    // 0 is a process that succeeded, or a request that got no reply.
    let status = cell.whole().ok().filter(|status| (100..600).contains(status));
    status.map(is_http_success).ok_or_else(|| {
        cell.refuse(
            "ok, error or an HTTP status; map it as `exit_code` or `success`, or to \"\", in \
             a [[table]] of report.toml",
        )
    })
}
