//! vegeta's results, after `vegeta encode`.

use crate::Result;
use crate::ingest::fields::{Field, Fields, is_http_success};
use crate::ingest::reader::{Content, Format, Head, Source};
use crate::study::{Batch, LabelKind, TimeUnit, Traits};

pub const FORMAT: Format = Format {
    name: "vegeta",
    recognises: |head, _| {
        ["code", "latency", "timestamp", "bytes_in"].iter().all(|name| head.has_column(name)) || is_bare_csv(head)
    },
    read,
};

/// The CSV has no header. Early versions stop after `body` or `seq`.
const CSV_COLUMNS: [&str; 12] = [
    "timestamp",
    "code",
    "latency",
    "bytes_out",
    "bytes_in",
    "error",
    "body",
    "attack",
    "seq",
    "method",
    "url",
    "headers",
];

/// A row begins with an instant in ns, a status and three more whole numbers.
fn is_bare_csv(head: &Head) -> bool {
    let cells: Vec<&str> = head.columns().take(CSV_COLUMNS.len() + 1).map(str::trim).collect();
    (7..=CSV_COLUMNS.len()).contains(&cells.len())
        && cells[..5].iter().all(|cell| cell.parse::<u64>().is_ok())
        && cells[0].len() == 19
        && matches!(cells[1].len(), 1 | 3)
}

fn read(source: &mut Source) -> Result<Content> {
    if is_bare_csv(&source.head) {
        let width = source.head.columns().count();
        source.each_row_named(&CSV_COLUMNS[..width], read_result)?;
    } else {
        source.each_row(read_result)?;
    }
    Ok(Content::one_mode(
        Traits::timed_in(TimeUnit::Nanoseconds),
        "time from `latency` (ns), failure from `error` and `code`",
    ))
}

fn read_result(result: &Fields, batch: &mut Batch) -> Result<()> {
    let text = |name| result.read(name, Field::trimmed).map(|text| text.filter(|text| !text.is_empty()));
    let code: i64 = result.require("code")?.whole()?;
    let failure = text("error")?.or_else(|| (!is_http_success(code)).then(|| format!("status {code}").into()));
    batch
        .push(result.line, failure.as_deref())
        .elapsed_ms(result.require("latency")?.time_ms(TimeUnit::Nanoseconds)?)
        .started(result.read("timestamp", Field::instant_ns)?)
        .label("case", text("url")?.as_deref())
        .label("attack", text("attack")?.as_deref())
        .label("method", text("method")?.as_deref())
        .label_of_kind("status", LabelKind::Detail, &*code.to_string());
    Ok(())
}
