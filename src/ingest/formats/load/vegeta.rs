//! vegeta's results, after `vegeta encode`.

use indexmap::IndexSet;

use crate::Result;
use crate::ingest::fields::{Cells, Clock, is_http_success};
use crate::ingest::json::AS_CELLS;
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
        source.each_cells_named(&names, new_reader)?;
    } else {
        let keys: Vec<String> = source.head.columns().map(str::to_owned).collect::<IndexSet<_>>().into_iter().collect();
        let absent = KEYS.into_iter().filter(|key| !source.head.has_column(key));
        let keys: Vec<&str> = keys.iter().map(String::as_str).chain(absent).collect();
        source.each_cells((&keys, AS_CELLS), new_reader)?;
    }
    Ok(Content::one_mode(
        Traits::timed_in(TimeUnit::Nanoseconds),
        "time from `latency` (ns), failure from `error` and `code`",
    ))
}

fn new_reader() -> impl FnMut(&Cells, &mut Batch) -> Result<()> {
    let (mut places, mut clock) = (None, Clock::default());
    let kinds = [("case", LabelKind::Work), ("attack", LabelKind::Setting), ("method", LabelKind::Work)];
    let mut labels = kinds.map(|(name, kind)| Labeller::new(name, kind));
    let mut status = Labeller::new("status", LabelKind::Detail);
    move |row, batch| {
        let [code, latency, timestamp, error, named @ ..] =
            *places.get_or_insert_with(|| KEYS.map(|key| row.place_of(key)));
        let text = |place: Option<usize>| place.map_or(Ok(None), |place| row.trimmed(place));
        let code = row.require(code.unwrap_or_default())?;
        let elapsed_ms = row.require(latency.unwrap_or_default())?.time_ms(TimeUnit::Nanoseconds)?;
        let (number, error) = (code.whole()?, text(error)?.filter(|error| !error.is_empty()));
        let failure = error.or_else(|| (!is_http_success(number)).then(|| format!("status {number}").into()));
        let started_ns = timestamp.map_or(Ok(None), |place| row.read(place, |stamp| stamp.instant_by(&mut clock)))?;
        let mut record = batch.push(row.line, failure.as_deref());
        record.elapsed_ms(elapsed_ms).started(started_ns);
        for (label, place) in labels.iter_mut().zip(named) {
            label.set(&mut record, text(place)?.as_deref());
        }
        status.set(&mut record, Some(&code.trimmed()?));
        Ok(())
    }
}
