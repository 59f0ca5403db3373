//! JMeter's CSV results. `elapsed` is the whole request; its `Latency` ends at the first byte.

use crate::Result;
use crate::ingest::fields::{Field, Fields};
use crate::ingest::outcomes::{message, request};
use crate::ingest::source::{Content, Format, Source};
use crate::study::{Batch, Record, TimeUnit};

pub const FORMAT: Format = Format {
    name: "JMeter",
    recognises: |head, _| {
        ["elapsed", "label", "success"].iter().all(|name| head.has_column(name))
            && ["responseCode", "threadName"].iter().any(|name| head.has_column(name))
    },
    read,
};

/// How JMeter itself tells the row of a transaction controller.
const TRANSACTION: &str = "Number of samples in transaction";

/// The latest request of a thread, whose redirects and embedded resources may follow it as rows.
struct Parent {
    label: String,
    end_ns: Option<i64>,
}

impl Parent {
    /// JMeter names sub-samples `<label>-0`, `<label>-1`, `<label>-1-0` and so on.
    fn holds(&self, label: &str, started_ns: Option<i64>) -> bool {
        let suffix = label.strip_prefix(&self.label).and_then(|rest| rest.strip_prefix('-'));
        suffix.is_some_and(|suffix| suffix.split('-').all(|number| number.parse::<u32>().is_ok()))
            && started_ns.zip(self.end_ns).is_none_or(|(start, end)| start <= end)
    }
}

fn read(source: &mut Source) -> Result<Content> {
    let mode = source.context.stem;
    let mut parents = foldhash::HashMap::<String, Parent>::default();
    let (mut transactions, mut sub_samples) = (Vec::new(), Vec::new());
    source.each_row_in_order(|row, batch| {
        let text = |name| Ok::<_, crate::Error>(row.read(name, Field::trimmed)?.unwrap_or_default().into_owned());
        let (label, thread) = (text("label")?, text("threadName")?);
        let record = read_sample(row, mode, &label, batch)?;
        if text("responseMessage")?.starts_with(TRANSACTION) {
            transactions.push(record);
        } else if parents.get(&thread).is_some_and(|parent| parent.holds(&label, record.started_ns)) {
            sub_samples.push(row.line);
        } else {
            let end_ns =
                record.started_ns.zip(record.elapsed_ms).map(|(start, ms)| start.saturating_add((ms * 1e6) as i64));
            parents.insert(thread, Parent { label, end_ns });
            batch.push(record);
        }
        Ok(())
    })?;
    if parents.is_empty() {
        transactions.drain(..).for_each(|transaction| source.batch.push(transaction));
    }
    let sums: Vec<u32> = transactions.iter().map(|transaction| transaction.line).collect();
    source.leave_out(&sums, "it is a transaction, whose requests have rows of their own");
    source.leave_out(&sub_samples, "it is a sub-sample, whose time is part of the request above it");
    Ok(Content::one_mode())
}

fn read_sample(row: &Fields, mode: &str, label: &str, batch: &mut Batch) -> Result<Record> {
    let said = ["responseCode", "responseMessage", "failureMessage"].map(|name| row.get(name).map(Field::written));
    let failure = (!row.require("success")?.flag()?).then(|| message(said));
    let mut record = Record::new(row.line, request(mode, TimeUnit::Milliseconds, failure.as_deref(), batch));
    record.case = Some(batch.text(label));
    record.elapsed_ms = Some(row.require("elapsed")?.time_ms(TimeUnit::Milliseconds)?);
    // `timestamp_format` may be any pattern. A stamp only orders the rows, and the file's own order does so too.
    record.started_ns = row.get("timeStamp").and_then(|stamp| match stamp.whole::<i64>() {
        Ok(ms) => ms.checked_mul(1_000_000),
        Err(_) => stamp.instant_ns().ok(),
    });
    Ok(record)
}
