//! From the points of k6's metrics to requests, and to what a reader of their figures must know.

use super::redirects::{self, Hop};
use super::tags::KnownTags;
use crate::Result;
use crate::ingest::fields::Field;
use crate::ingest::reader::{Content, Source};
use crate::study::{Batch, Direction, LabelKind, Measure, TimeUnit, Traits, Unit};

const WAITING: Measure = Measure::new("waiting_ms", "waiting time", Unit::Time, Direction::Lower);

#[derive(Clone, Copy)]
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

#[derive(Default)]
pub struct Points {
    hops: Vec<Hop>,
    tags: KnownTags,
    checks: u64,
    failed_checks: u64,
    iterations: u64,
    dropped_iterations: u64,
}

impl Points {
    /// The points of one request stand together, with its duration before the others that are read.
    pub fn add(
        &mut self,
        metric: Metric,
        value: &Field,
        time: Option<&Field>,
        tags: impl FnOnce(&mut KnownTags) -> Result<usize>,
    ) -> Result<()> {
        let ms = || value.time_ms(TimeUnit::Milliseconds);
        match (metric, self.hops.last_mut()) {
            (Metric::Duration, _) => self.hops.push(Hop {
                line: value.line,
                tags: tags(&mut self.tags)?,
                ended_ns: time.map(Field::instant_ns).transpose()?,
                duration_ms: ms()?,
                blocked_ms: 0.0,
                waiting_ms: None,
            }),
            (Metric::Blocked, Some(hop)) => hop.blocked_ms = ms()?,
            (Metric::Waiting, Some(hop)) => hop.waiting_ms = hop.waiting_ms.or(Some(ms()?)),
            (Metric::Blocked | Metric::Waiting, None) => {}
            (Metric::Check, _) => {
                self.checks += 1;
                self.failed_checks += u64::from(value.number()? == 0.0);
            }
            (Metric::Iteration, _) => self.iterations += 1,
            (Metric::DroppedIteration, _) => self.dropped_iterations += u64::from(value.whole::<u32>()?),
        }
        Ok(())
    }

    pub fn into_records(self, source: &mut Source) -> Content {
        let chains = redirects::chains(&self.hops, &self.tags);
        let later: foldhash::HashSet<usize> = chains.iter().flat_map(|chain| &chain[1..]).copied().collect();
        let mut ahead = chains.iter().peekable();
        for place in (0..self.hops.len()).filter(|place| !later.contains(place)) {
            let alone = [place];
            self.push(ahead.next_if(|chain| chain[0] == place).map_or(&alone, Vec::as_slice), source.batch);
        }
        if !chains.is_empty() {
            let sentence = format!(
                "{} of the requests were redirected. Each counts once here, with the time of all its hops and the \
                 status of the last, where k6 counts every hop.",
                chains.len()
            );
            source.finding("redirects_joined", chains.len(), sentence);
        }
        self.add_findings(source);
        Content::one_mode(
            Traits::timed_in(TimeUnit::Milliseconds),
            "time from `http_req_duration` (ms), failure from `expected_response`",
        )
    }

    /// One request, from the places of its hops.
    fn push(&self, places: &[usize], batch: &mut Batch) {
        let hops = || places.iter().map(|place| &self.hops[*place]);
        let (first, last) = (&self.hops[places[0]], &self.hops[places[places.len() - 1]]);
        let answer = &self.tags.0[last.tags];
        let mut record = batch.push(first.line, answer.failure.as_deref());
        record.elapsed_ms(hops().map(|hop| hop.duration_ms).sum::<f64>()).started(first.sent_ns());
        record.measure(&WAITING, hops().map(|hop| hop.waiting_ms).sum::<Option<f64>>());
        for (name, kind, value) in &self.tags.0[first.tags].labels {
            record.label_of_kind(name, *kind, value.as_str());
        }
        record.label_of_kind("status", LabelKind::Detail, answer.status.as_deref());
    }

    fn add_findings(&self, source: &mut Source) {
        let Self { checks, failed_checks: failed, dropped_iterations: dropped, .. } = *self;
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
            let started = if self.iterations > 0 { self.iterations } else { source.batch.len() as u64 };
            let sentence = format!(
                "{dropped} of {} iterations never started, because k6 had no user or no time left for them. The load \
                 was lighter than planned, and the times leave out that wait.",
                dropped + started
            );
            source.finding("dropped_iterations", 0, sentence);
        }
    }
}
