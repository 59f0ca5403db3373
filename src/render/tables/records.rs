//! Single records.

use super::caption;
use crate::analysis::{Listed, RunSummary};
use crate::phrase::{count, shortened};
use crate::render::document::{Cell, RecordRow, Records, Table};
use crate::render::figures::{Times, outcome, source};
use crate::render::view::View;
use crate::study::Class;

/// A stack trace would swamp a table. An export has the whole text.
const LONGEST_CAUSE: usize = 240;

pub fn notable_title(run: &RunSummary) -> &'static str {
    if run.verification.is_some() { "Disagreeing, unverified and failed records" } else { "Failed records" }
}

/// A run's disagreeing, unverified and failed records, normal cases first.
pub fn notable(view: &View, run: &RunSummary) -> Option<Table> {
    let listed = view.summary.listing.records.iter();
    let mut records: Vec<&Listed> = listed.filter(|record| record.run == run.name && record.is_notable()).collect();
    records.sort_by_key(|record| record.class);
    let row = |record: &&Listed| {
        let case =
            record.case.as_ref().map_or(Cell::new(source(record)), |case| Cell::new(case).detail(source(record)));
        vec![
            case,
            view.mode_cell(&record.mode).detail(outcome(record)),
            Cell::new(shortened(&record.cause, LONGEST_CAUSE)),
        ]
    };
    let rest = match run.notable_records - records.len() as u64 {
        0 => String::new(),
        rest => format!(
            "There is no room for {} more. report records --disagreed --unverified --failed lists them all.",
            count(rest)
        ),
    };
    Table::new(
        caption(format_args!("{} in {}", notable_title(run), run.name), [run]),
        &["Record", "Mode", "Cause"],
        3,
        records.iter().map(row).collect(),
        rest,
    )
}

/// The rows of the page's table of records, and their unit.
pub fn rows(records: &[Listed]) -> (Vec<RecordRow>, &'static str) {
    let times = Times::holding(records.iter().filter_map(|record| record.elapsed_ms));
    let row = |record: &Listed| RecordRow {
        run: record.run.clone(),
        mode: record.mode.clone(),
        class: record.class.as_str(),
        case: record.case.clone().unwrap_or_default(),
        time: record.elapsed_ms.map(|time| times.time(time)).unwrap_or_default(),
        outcome: outcome(record),
        cause: shortened(&record.cause, LONGEST_CAUSE),
        source: source(record),
    };
    (records.iter().map(row).collect(), times.symbol())
}

pub fn embedded(view: &View) -> Records {
    let (summary, listing) = (view.summary, &view.summary.listing);
    let (rows, unit) = rows(&listing.records);
    let occurs = |class: &&Class| listing.records.iter().any(|record| record.class == **class);
    Records {
        runs: summary.runs.iter().map(|run| run.name.clone()).collect(),
        modes: summary.modes.clone(),
        classes: Class::ALL.iter().filter(occurs).map(|class| class.as_str()).collect(),
        unit,
        complete: listing.records.len() == listing.total,
        rows,
    }
}
