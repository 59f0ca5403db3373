//! What `report records` exports. Every later release must read every version.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::ingest::extras::{class_of_record, read_extras};
use crate::ingest::fields::{Field, Fields};
use crate::ingest::outcomes;
use crate::ingest::source::{Content, Format, Source, Traits};
use crate::ingest::tabular::Shape;
use crate::study::stored::{EXPORT_VERSION, unguard_cell};
use crate::study::{Amounts, Batch, Column, Config, Failure, Outcome, Record, TimeUnit};
use crate::{Error, Result};

pub const FORMAT: Format =
    Format { name: "exported records", recognises: |head, _| head.has_column("export_version"), read };

struct Exported<'r, 'a> {
    row: &'r Fields<'a>,
    is_guarded: bool,
}

fn read(source: &mut Source) -> Result<Content> {
    let (config, is_guarded) = (source.context.config, matches!(source.head.shape(), Shape::Delimited(_)));
    let by_category = AtomicBool::new(false);
    source.each_row(|row, batch| {
        let version = row.require("export_version")?;
        if !(1..=EXPORT_VERSION).contains(&version.whole()?) {
            return Err(version.refuse(&format!("at most {EXPORT_VERSION}: a newer release of report wrote this")));
        }
        if row.read("classed_by_category", Field::flag)? == Some(true) {
            by_category.store(true, Ordering::Relaxed);
        }
        let record = Exported { row, is_guarded }.record(config, batch)?;
        batch.push(record);
        Ok(())
    })?;
    Ok(Content::Records(Traits { classed_by_category: by_category.into_inner(), ..Traits::default() }))
}

impl<'a> Exported<'_, 'a> {
    fn unguarded(&self, field: &Field<'a>) -> Result<Cow<'a, str>> {
        let text = field.text()?;
        if self.is_guarded { unguard_cell(text).map_err(|_| field.refuse("text with JSON escapes")) } else { Ok(text) }
    }

    fn text(&self, name: &str) -> Result<Option<Cow<'a, str>>> {
        self.row.read(name, |field| self.unguarded(field))
    }

    fn record(&self, config: &Config, batch: &mut Batch) -> Result<Record> {
        let row = self.row;
        let time = |name| row.read(name, |time| time.time_ms(TimeUnit::Milliseconds));
        let mut record = Record::new(row.line, self.outcome(batch)?);
        read_extras(
            |column: Column| row.get(column.as_str()).filter(|_| column != Column::TraceId),
            &mut record,
            config,
            batch,
        )?;
        record.case = self.text("case")?.map(|case| batch.text(&case));
        record.elapsed_ms = time("elapsed_ms")?;
        record.detail.trace_id = self.text("trace_id")?.map(|id| batch.trace_id(&id));
        (record.detail.mcp_ms, record.detail.a2a_ms) = (time("mcp_ms")?, time("a2a_ms")?);
        record.detail.amounts = row.list("amounts")?.iter().map(amounts).collect::<Result<_>>()?;
        self.check_tolerance(&record.detail.amounts, config)?;
        Ok(record)
    }

    fn outcome(&self, batch: &mut Batch) -> Result<Outcome> {
        let row = self.row;
        let (count, flag) = (|name| row.require(name)?.whole::<u32>(), |name| row.require(name)?.flag());
        let (agreed, disagreed) = (count("agreed")?, count("disagreed")?);
        if agreed.checked_add(disagreed).is_none() {
            return Err(row.require("agreed")?.refuse("a count of quotes"));
        }
        Ok(Outcome {
            class: class_of_record(row.require("class")?)?,
            expected: row.require("expected_behavior")?.word()?,
            fault: self.text("fault")?.map(|name| batch.fault(&name)),
            results: count("results")?,
            rejected: flag("rejected")?,
            failures: row.list("failures")?.iter().map(|entry| failure(entry, batch)).collect::<Result<_>>()?,
            warnings: outcomes::warnings(&row.list("warnings")?, batch)?,
            agreed,
            disagreed,
            misjudged: count("misjudged")?,
            unflagged: count("unflagged")?,
            recorded_success: row.read("recorded_success", Field::flag)?,
            backing: row.require("backing")?.word()?,
            endpoint: self.text("endpoint")?.map(|endpoint| batch.text(&endpoint)),
            pairable: flag("pairable")?,
            time_unit: row.require("time_unit")?.word()?,
            run: self.text("run")?.map(|run| batch.text(&run)),
            ..Outcome::answered(batch.mode(&self.unguarded(row.require("mode")?)?))
        })
    }

    /// The counts were judged at the export's tolerance, and must not be shown under one that contradicts them.
    fn check_tolerance(&self, amounts: &[Amounts], config: &Config) -> Result<()> {
        match self.row.read("tolerance", Field::decimal)? {
            Some(then)
                if amounts.iter().any(|quote| quote.agree_within(then) != quote.agree_within(config.tolerance)) =>
            {
                Err(Error::new(format!(
                    "these quotes were judged at a tolerance of {then}, not {}: write `tolerance = {then}` at the top \
                     of report.toml, or export them again",
                    config.tolerance
                )))
            }
            _ => Ok(()),
        }
    }
}

fn failure(entry: &Field, batch: &mut Batch) -> Result<Failure> {
    let entry = entry.object()?;
    Ok(batch.failure(entry.read("leg", Field::text)?.as_deref(), &entry.require("message")?.text()?))
}

fn amounts(entry: &Field) -> Result<Amounts> {
    let entry = entry.object()?;
    Ok(Amounts { primary: entry.require("primary")?.decimal()?, verifier: entry.require("verifier")?.decimal()? })
}
