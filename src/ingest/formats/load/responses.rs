//! What hey and oha share: a row for each response, in seconds, and none for a request that got no response.

use crate::Result;
use crate::ingest::fields::is_http_success;
use crate::ingest::reader::{Content, Source};
use crate::study::{LabelKind, Measure, TimeUnit, Traits};

/// One tool's names for the columns.
pub struct ResponseColumns {
    pub tool: &'static str,
    pub time: &'static str,
    pub status: &'static str,
    /// Since the test began.
    pub start: &'static str,
    pub other_times: &'static [(&'static str, Measure)],
}

impl ResponseColumns {
    pub fn read(&self, source: &mut Source) -> Result<Content> {
        let has_status = source.head.has_column(self.status);
        source.each_row(|row, batch| {
            let status = has_status.then(|| row.require(self.status)?.whole::<i64>()).transpose()?;
            let failure = status.filter(|status| !is_http_success(*status)).map(|status| format!("status {status}"));
            let mut record = batch.push(row.line, failure.as_deref());
            record.elapsed_ms(row.require(self.time)?.time_ms(TimeUnit::Seconds)?);
            let start_ms = row.read(self.start, |start| start.time_ms(TimeUnit::Seconds))?;
            record.started(start_ms.map(|ms| (ms * 1e6).round() as i64));
            record.label_of_kind("status", LabelKind::Detail, status.map(|status| status.to_string()).as_deref());
            for (column, measure) in self.other_times {
                record.measure(measure, row.read(column, |time| time.time_ms(TimeUnit::Seconds))?);
            }
            Ok(())
        })?;
        let Self { tool, time, status, .. } = self;
        let caveat = format!(
            "{tool} writes no row for a request that timed out or could not connect, so more may have failed than \
             its file shows."
        );
        source.finding("failures_not_recorded", 0, caveat);
        let failure = if has_status { format!("failure from `{status}`") } else { "no sign of failure".to_owned() };
        let traits =
            Traits { starts_are_relative: true, assumes_answers: !has_status, ..Traits::timed_in(TimeUnit::Seconds) };
        Ok(Content::one_mode(traits, &format!("time from `{time}` (s), {failure}")))
    }
}
