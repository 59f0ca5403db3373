//! JMeter's CSV results. A row is a request, a part of one, or a transaction of several, and no time may count twice.

use foldhash::HashMap;

use crate::Result;
use crate::ingest::fields::{Field, Fields, message};
use crate::ingest::reader::{Content, Format, SETUP, Source, TEARDOWN};
use crate::study::{Batch, Direction, LabelKind, Measure, Text, Texts, TimeUnit, Traits, Unit};

pub const FORMAT: Format = Format {
    name: "JMeter",
    recognises: |head, _| {
        ["elapsed", "label", "success"].iter().all(|name| head.has_column(name))
            && ["responseCode", "threadName"].iter().any(|name| head.has_column(name))
    },
    read,
};

const FIRST_BYTE: Measure = Measure::new("first_byte_ms", "time to first byte", Unit::Time, Direction::Lower);

/// How JMeter itself tells the row of a transaction controller.
const TRANSACTION: &str = "Number of samples in transaction";

/// A stamp and a time are each rounded to a ms.
const ROUNDING_NS: i64 = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Record,
    /// A redirect or an embedded resource of the request above it.
    SubSample,
    /// A transaction whose requests have rows too.
    Sum,
}

struct Sample {
    line: u32,
    role: Role,
    is_transaction: bool,
    label: Text,
    /// The machine of a distributed test, and the thread on it.
    thread: [Text; 2],
    status: Text,
    failure: Option<Text>,
    started_ns: Option<i64>,
    elapsed_ms: f64,
    first_byte_ms: Option<f64>,
}

fn read(source: &mut Source) -> Result<Content> {
    let has_messages = source.head.has_column("responseMessage");
    let (mut texts, mut samples) = (Texts::default(), Vec::new());
    source.each_row_in_order(|row, _| {
        samples.push(Sample::read(row, has_messages, &mut texts)?);
        Ok(())
    })?;
    assign_roles(&mut samples, &texts);
    samples.iter().filter(|sample| sample.role == Role::Record).for_each(|sample| sample.push(&texts, source.batch));
    let lines = |role| Vec::from_iter(samples.iter().filter(|sample| sample.role == role).map(|sample| sample.line));
    source.leave_out(&lines(Role::Sum), "it is a transaction, whose requests have rows of their own");
    source.leave_out(&lines(Role::SubSample), "it is a sub-sample, whose time is part of the request above it");
    Ok(Content::one_mode(Traits::timed_in(TimeUnit::Milliseconds), "time from `elapsed` (ms), failure from `success`"))
}

/// A thread does one thing at a time, so a row is held against the one before it in its thread.
fn assign_roles(samples: &mut [Sample], texts: &Texts) {
    let mut latest = HashMap::<[Text; 2], (usize, bool)>::default();
    for place in 0..samples.len() {
        let (earlier, rest) = samples.split_at_mut(place);
        let sample = &mut rest[0];
        if let Some((before, has_parts)) = latest.get_mut(&sample.thread) {
            let before = &mut earlier[*before];
            if !before.is_transaction && sample.is_part_of(before, *has_parts, texts) {
                (sample.role, *has_parts) = (Role::SubSample, true);
                continue;
            }
            let began_first = sample.started_ns.zip(before.started_ns).map(|(own, other)| own <= other);
            if before.is_transaction && sample.lies_within(before) == Some(true) {
                before.role = Role::Sum;
            } else if sample.is_transaction && began_first.unwrap_or(!before.is_transaction || before.role == Role::Sum)
            {
                sample.role = Role::Sum;
            }
        }
        latest.insert(sample.thread, (place, false));
    }
}

/// `timestamp_format` may be any pattern. Without a stamp that is clear, the file's own order must do.
fn instant_ns(stamp: &Field) -> Option<i64> {
    // As ms, these would lie in the first months of 1970.
    const SECONDS: std::ops::Range<i64> = 1_000_000_000..10_000_000_000;
    match stamp.whole::<i64>() {
        // A spreadsheet saves `1.77244E+12`, which is right to a few hours.
        Ok(_) if stamp.written().contains(['e', 'E']) => None,
        Ok(count) => count.checked_mul(if SECONDS.contains(&count) { 1_000_000_000 } else { 1_000_000 }),
        Err(_) => stamp.instant_ns().ok(),
    }
}

impl Sample {
    fn read(row: &Fields, has_messages: bool, texts: &mut Texts) -> Result<Self> {
        if let Some(count) = row.get("SampleCount").filter(|count| count.number().is_ok_and(|count| count > 1.0)) {
            return Err(count.refuse(
                "1: this row sums up several requests. Run JMeter with `-Jmode=StrippedBatch` in place of `Statistical`",
            ));
        }
        let text = |name| row.read(name, Field::trimmed).map(Option::unwrap_or_default);
        let said = ["responseCode", "responseMessage", "failureMessage"].map(|name| row.get(name).map(Field::written));
        let is_transaction = match has_messages {
            true => text("responseMessage")?.starts_with(TRANSACTION),
            false => row.has("dataType") && text("dataType")?.is_empty() && matches!(&*text("URL")?, "" | "null"),
        };
        Ok(Self {
            line: row.line,
            role: Role::Record,
            is_transaction,
            label: texts.intern(&text("label")?),
            thread: [texts.intern(&text("Hostname")?), texts.intern(&text("threadName")?)],
            status: texts.intern(text("responseCode")?.trim_end_matches(".0")),
            failure: (!row.require("success")?.flag()?).then(|| texts.intern(&message(said))),
            started_ns: row.get("timeStamp").and_then(instant_ns),
            elapsed_ms: row.require("elapsed")?.time_ms(TimeUnit::Milliseconds)?,
            first_byte_ms: row.read("Latency", |time| time.time_ms(TimeUnit::Milliseconds))?,
        })
    }

    /// `None` without stamps.
    fn lies_within(&self, outer: &Self) -> Option<bool> {
        let end = |sample: &Self| Some(sample.started_ns?.saturating_add((sample.elapsed_ms * 1e6) as i64));
        Some(self.started_ns? < end(outer)? && end(self)? <= end(outer)?.saturating_add(ROUNDING_NS))
    }

    /// Parts are named `<label>-0`, `<label>-1`, `<label>-1-0` and so on, or before JMeter 5 by their URL.
    fn is_part_of(&self, whole: &Self, has_parts: bool, texts: &Texts) -> bool {
        let label = texts.get(self.label);
        let number = label.strip_prefix(texts.get(whole.label)).and_then(|rest| rest.strip_prefix('-'));
        let is_numbered = number.is_some_and(|number| number.split('-').all(|part| part.parse::<u32>().is_ok()));
        let is_url = self.label != whole.label && (label.starts_with("http://") || label.starts_with("https://"));
        match self.lies_within(whole) {
            Some(true) => is_numbered || (is_url && !texts.get(self.thread[1]).is_empty()),
            // A part that took no time may begin as its whole ends.
            Some(false) => is_numbered && self.elapsed_ms == 0.0,
            None => is_numbered && (has_parts || number == Some("0")) && self.elapsed_ms <= whole.elapsed_ms,
        }
    }

    fn push(&self, texts: &Texts, batch: &mut Batch) {
        let present = |text| Some(texts.get(text)).filter(|text| !text.is_empty());
        // A thread is named `<group> <number of the group>-<number of the thread>`.
        let group = texts.get(self.thread[1]).rsplit_once(char::is_whitespace).map(|(group, _)| group);
        let first_word = group.and_then(|group| group.split_whitespace().next()).unwrap_or_default();
        batch
            .push(self.line, self.failure.map(|failure| texts.get(failure)))
            .elapsed_ms(self.elapsed_ms)
            .started(self.started_ns)
            .label("case", present(self.label))
            .label("phase", [SETUP, TEARDOWN].into_iter().find(|phase| phase.eq_ignore_ascii_case(first_word)))
            .label("thread_group", group)
            .label_of_kind("status", LabelKind::Detail, present(self.status))
            // A sampler that does not measure it writes 0.
            .measure(&FIRST_BYTE, self.first_byte_ms.filter(|ms| *ms > 0.0));
    }
}
