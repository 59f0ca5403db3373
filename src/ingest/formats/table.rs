//! Any table with a row a record, under our column names or those that `report.toml` maps.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::ingest::extras::{read_expectation, read_extras};
use crate::ingest::fields::{Field, Fields};
use crate::ingest::head::Head;
use crate::ingest::outcomes::request;
use crate::ingest::source::{Content, Context, Format, Source, Traits};
use crate::ingest::tabular::{Layout, failure_of};
use crate::study::{Batch, Column, Config, Record};
use crate::{Error, Result};

pub const FORMAT: Format = Format { name: "table", recognises, read };

fn recognises(head: &Head, config: &Config) -> bool {
    // Many a settings file or summary has a `duration_ms`.
    let is_lone_document = head.bytes().trim_ascii_start().starts_with(b"{") && !head.is_json_lines();
    Layout::fits(head, config) && (!is_lone_document || head.has_column("mode"))
}

fn read(source: &mut Source) -> Result<Content> {
    let context = source.context;
    if ["case_id", "classification", "agreements"].iter().all(|name| source.head.has_column(name)) {
        return Err(Error::new(
            "these are harness records, whose faults and quotes a table would lose; keep them as JSON Lines",
        ));
    }
    let layout = Layout::new(&source.head, context.config)?;
    // In JSON a field may first appear on the last line, so only then is it known to be absent.
    let mapped: Vec<_> = layout.mapped().map(|name| (name, AtomicBool::new(false))).collect();
    source.each_row(|row, batch| {
        for (name, is_seen) in &mapped {
            if !is_seen.load(Ordering::Relaxed) && row.has(name.get_ref()) {
                is_seen.store(true, Ordering::Relaxed);
            }
        }
        read_row(row, &layout, context, batch)
    })?;
    if let Some((name, _)) = mapped.iter().find(|(_, is_seen)| !is_seen.load(Ordering::Relaxed)) {
        let what = format!("column in `{}` named", context.stem);
        return Err(context.config.locate(name, Error::unknown(&what, name.get_ref(), source.head.columns())));
    }
    let assumes_answers = !layout.can_tell_failure(&source.head);
    Ok(Content::Records(Traits { run_is_folder: !layout.has_modes, assumes_answers, ..Traits::default() }))
}

fn read_row(row: &Fields, layout: &Layout, context: Context, batch: &mut Batch) -> Result<()> {
    let get = |column| layout.get(row, column);
    let name = |column| get(column).map(Field::trimmed).transpose();
    let mode = match (name(Column::Mode)?, layout.has_modes) {
        (Some(mode), true) => mode,
        (None, false) => context.stem.into(),
        (None, true) => return Err(Error::new("the row names no mode")),
        (Some(_), false) => return Err(Error::new("the row names a mode, but the first rows do not")),
    };
    let failure = failure_of(row, layout)?;
    let mut record = Record::new(row.line, request(&mode, layout.unit, failure.as_deref(), batch));
    record.case = name(Column::Case)?.map(|case| batch.text(&case));
    record.outcome.pairable = record.case.is_some();
    // A column of run numbers counts repeats, unless they are dates, or it was mapped on purpose.
    let run = name(Column::Run)?
        .filter(|run| layout.is_mapped(Column::Run) || run.len() >= "20260301".len() || run.parse::<f64>().is_err());
    record.outcome.run = run.map(|run| batch.text(&run));
    record.elapsed_ms = layout.time(row).map(|time| time.time_ms(layout.unit)).transpose()?;
    if record.elapsed_ms.is_none() && failure.is_none() {
        return Err(Error::new(format!("`{}` holds no time, and nothing says that the row failed", layout.time)));
    }
    read_expectation(get, &mut record.outcome, batch).map_err(with_way_out)?;
    read_extras(get, &mut record, context.config, batch).map_err(with_way_out)?;
    batch.push(record);
    Ok(())
}

/// Other people's tables use `class` or `phase` for other things.
fn with_way_out(mut error: Error) -> Error {
    error.message += "; to pass over a column, map it to \"\" in a [[table]] of report.toml";
    error
}
