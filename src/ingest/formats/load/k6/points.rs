//! From the points of k6's metrics to requests, and to what a reader of their figures must know.

use std::sync::atomic::{AtomicU64, Ordering};

use super::redirects::{self, BLOCKED, WAITING};
use super::tags::Tags;
use crate::Result;
use crate::ingest::fields::{Clock, Field};
use crate::ingest::reader::{Content, Source};
use crate::study::{Batch, LabelId, MeasureId, Row, Status, StatusId, Text, TimeUnit, Traits};

#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Duration,
    Blocked,
    Waiting,
    Check,
    Iteration,
    DroppedIteration,
}

impl Metric {
    /// `None` for the many that are of no use here.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "http_req_duration" => Self::Duration,
            "http_req_blocked" => Self::Blocked,
            "http_req_waiting" => Self::Waiting,
            "checks" => Self::Check,
            "iterations" => Self::Iteration,
            "dropped_iterations" => Self::DroppedIteration,
            _ => return None,
        })
    }
}

/// What the points other than requests add up to.
#[derive(Default)]
pub struct Totals {
    checks: AtomicU64,
    failed_checks: AtomicU64,
    iterations: AtomicU64,
    dropped_iterations: AtomicU64,
}

/// A set of tags, as the status and the labels of a batch.
type StoredTags = (StatusId, Vec<(LabelId, Text)>);

/// Fills one batch.
pub struct Points<'t> {
    totals: &'t Totals,
    /// Most requests share their tags with many others, so each set is read once.
    known: foldhash::HashMap<Vec<u8>, StoredTags>,
    clock: Clock,
    blocked: Option<MeasureId>,
    waiting: Option<MeasureId>,
}

impl<'t> Points<'t> {
    pub fn new(totals: &'t Totals) -> Self {
        Self { totals, known: Default::default(), clock: Clock::default(), blocked: None, waiting: None }
    }

    /// For a point of `http_req_duration`, which is stamped when its request ends. `written` stands for its tags.
    #[inline]
    pub fn add_request(
        &mut self,
        duration: &Field,
        end: Option<&Field>,
        written: &[u8],
        batch: &mut Batch,
        read_tags: impl FnOnce() -> Result<Tags>,
    ) -> Result<()> {
        let elapsed_ms = duration.time_ms(TimeUnit::Milliseconds)?;
        let ended_ns = end.map(|end| end.instant_by(&mut self.clock)).transpose()?;
        let (status, labels) = match self.known.get(written) {
            Some(known) => known,
            None => {
                let tags = read_tags()?;
                let status = tags.failure.map_or(Status::ANSWERED, |message| Status::failed(batch.text(&message)));
                let labels =
                    tags.labels.iter().map(|(name, kind, value)| (batch.label_id(name, *kind), batch.text(value)));
                let labels = labels.collect();
                &*self.known.entry(written.to_vec()).or_insert((batch.status_id(status), labels))
            }
        };
        let mut record = batch.push_with(duration.line, *status);
        record.elapsed_ms(elapsed_ms).started(ended_ns.map(|end| end.saturating_sub((elapsed_ms * 1e6) as i64)));
        labels.iter().for_each(|(label, text)| _ = record.set_label(*label, *text));
        Ok(())
    }

    /// The points of one request stand together, with its duration before the others that are read.
    #[inline]
    pub fn add(&mut self, metric: Metric, value: &Field, batch: &mut Batch) -> Result<()> {
        let count = |total: &AtomicU64, more: u64| _ = total.fetch_add(more, Ordering::Relaxed);
        match metric {
            Metric::Blocked | Metric::Waiting => {
                // Its request is in the block before. A record without a time holds the point until they are joined.
                if batch.is_empty() {
                    batch.push(value.line, None);
                }
                let (id, measure) = if metric == Metric::Blocked {
                    (&mut self.blocked, &BLOCKED)
                } else {
                    (&mut self.waiting, &WAITING)
                };
                let (id, last) = (*id.get_or_insert_with(|| batch.measure_id(measure)), batch.len() as Row - 1);
                if batch.value(id, last).is_none() {
                    batch.record(last).set_value(id, value.time_ms(TimeUnit::Milliseconds)?);
                }
            }
            Metric::Duration => {}
            Metric::Check => {
                count(&self.totals.checks, 1);
                count(&self.totals.failed_checks, u64::from(value.number()? == 0.0));
            }
            Metric::Iteration => count(&self.totals.iterations, 1),
            Metric::DroppedIteration => count(&self.totals.dropped_iterations, value.whole::<u32>()?.into()),
        }
        Ok(())
    }
}

fn join_stray_points(batch: &mut Batch) {
    let (mut request, mut strays) = (None, Vec::new());
    for row in 0..batch.len() as Row {
        if batch.value(MeasureId::ELAPSED, row).is_some() {
            request = Some(row);
            continue;
        }
        strays.push(row);
        let Some(request) = request else { continue };
        for measure in batch.measure_ids() {
            if let Some(value) = batch.value(measure, request).or(batch.value(measure, row)) {
                batch.record(request).set_value(measure, value);
            }
        }
    }
    batch.remove(&strays);
}

impl Totals {
    /// For when every point of the file has been read.
    pub fn finish(self, source: &mut Source) -> Content {
        join_stray_points(source.batch);
        redirects::settle(source);
        self.add_findings(source);
        let reading = "time from `http_req_duration` (ms), failure from `expected_response`";
        Content::one_mode(Traits::timed_in(TimeUnit::Milliseconds), reading)
    }

    fn add_findings(self, source: &mut Source) {
        let totals = [self.checks, self.failed_checks, self.iterations, self.dropped_iterations];
        let [checks, failed, iterations, dropped] = totals.map(AtomicU64::into_inner);
        if failed > 0 {
            let count = match failed == checks {
                true => format!("Every check of the k6 script failed ({failed} of {checks})"),
                false => format!("{failed} of {checks} checks of the k6 script failed"),
            };
            let sentence = format!("{count}. A request with an expected status still counts as answered.");
            source.finding("checks_failed", 0, sentence);
        }
        if dropped > 0 {
            // A file that was cut down to its requests has no points of `iterations`.
            let started = if iterations > 0 { iterations } else { source.batch.len() as u64 };
            let sentence = format!(
                "{dropped} of {} iterations never started, because k6 had no user or no time left for them. The load \
                 was lighter than planned, and the times leave out that wait.",
                dropped + started
            );
            source.finding("dropped_iterations", 0, sentence);
        }
    }
}
