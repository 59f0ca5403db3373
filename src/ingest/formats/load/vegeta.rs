//! vegeta's results, after `vegeta encode`.

use crate::Result;
use crate::ingest::fields::{Cells, Clock, is_http_success};
use crate::ingest::reader::{Content, Format, Head, Labeller, Source};
use crate::study::{Batch, LabelKind, TimeUnit, Traits};

pub const FORMAT: Format = Format {
    name: "vegeta",
    recognises: |head, _| {
        ["code", "latency", "timestamp", "bytes_in"].iter().all(|name| head.has_column(name)) || is_bare_csv(head)
    },
    read,
};

const KEYS: [&str; 7] = ["code", "latency", "timestamp", "error", "url", "attack", "method"];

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

/// A row begins with an instant in ns and a status. A spreadsheet may have added an empty cell at its end.
fn is_bare_csv(head: &Head) -> bool {
    let cells: Vec<&str> = head.columns().take(CSV_COLUMNS.len() + 2).map(str::trim).collect();
    let is_status = |status: f64| status == 0.0 || (100.0..600.0).contains(&status);
    // A bad status in the first row then gets the same error as in any other.
    let is_count = |cell: &&str| cell.parse::<u64>().is_ok();
    (7..=CSV_COLUMNS.len() + 1).contains(&cells.len())
        && cells[0].len() == 19
        && cells[0].parse::<u64>().is_ok()
        && cells[1].parse::<f64>().map_or(cells[2..5].iter().all(is_count), is_status)
}

fn read(source: &mut Source) -> Result<Content> {
    if is_bare_csv(&source.head) {
        let names: Vec<&str> = CSV_COLUMNS.into_iter().chain([""]).take(source.head.columns().count()).collect();
        source.each_unheaded((KEYS, &names), new_reader)?;
    } else {
        source.each_named(KEYS, new_reader)?;
    }
    Ok(Content::one_mode(
        Traits::timed_in(TimeUnit::Nanoseconds),
        "time from `latency` (ns), failure from `error` and `code`",
    ))
}

fn new_reader() -> impl FnMut(&Cells, [usize; KEYS.len()], &mut Batch) -> Result<()> {
    let mut clock = Clock::default();
    let kinds = [("case", LabelKind::Work), ("attack", LabelKind::Setting), ("method", LabelKind::Work)];
    let mut labels = kinds.map(|(name, kind)| Labeller::new(name, kind));
    let mut status = Labeller::new("status", LabelKind::Detail);
    move |row, [code, latency, timestamp, error, named @ ..], batch| {
        let code = row.require(code)?;
        let elapsed_ms = row.require(latency)?.time_ms(TimeUnit::Nanoseconds)?;
        let (number, error) = (code.whole()?, row.trimmed(error)?.filter(|error| !error.is_empty()));
        let failure = error.or_else(|| (!is_http_success(number)).then(|| format!("status {number}").into()));
        let started_ns = row.read(timestamp, |stamp| stamp.instant_by(&mut clock))?;
        let mut record = batch.push(row.line, failure.as_deref());
        record.elapsed_ms(elapsed_ms).started(started_ns);
        for (label, place) in labels.iter_mut().zip(named) {
            label.set(&mut record, row.trimmed(place)?.as_deref());
        }
        status.set(&mut record, Some(&code.trimmed()?));
        Ok(())
    }
}
