//! What a column's name says of a duration: whether it is one, in what unit, and of how much of the work.

use crate::ingest::fields::{is_one_of, letters, words_of};
use crate::study::TimeUnit;

/// Only a benchmark has these, so one that lacks a unit is an error, not a stranger's file.
const PLAIN: [&str; 4] = ["elapsed", "elapsedtime", "latency", "responsetime"];
const USUAL: [&str; 4] = ["duration", "time", "totaltime", "walltime"];
const DURATIONS: &[&str] = &[
    "latency",
    "latencies",
    "elapsed",
    "duration",
    "durations",
    "time",
    "times",
    "timing",
    "timings",
    "runtime",
    "took",
    "rtt",
    "e2e",
    "walltime",
    "wallclock",
];
const WHOLES: &[&str] = &["wall", "total", "response", "request", "real", "overall", "roundtrip"];
const PARTS: &[&str] = &[
    "ttft",
    "ttfb",
    "ttfa",
    "itl",
    "tpot",
    "tbt",
    "first",
    "inter",
    "per",
    "connect",
    "connection",
    "dns",
    "tls",
    "queue",
    "queued",
    "wait",
    "waiting",
    "cpu",
    "user",
    "sys",
    "system",
    "server",
    "prefill",
    "decode",
    "setup",
    "init",
    "gc",
    "overhead",
    "process",
    "warmup",
    "jitter",
];
const SUMMARIES: &[&str] =
    &["mean", "avg", "average", "median", "min", "max", "std", "stddev", "stdev", "sd", "percentile"];
/// With one of these, a unit belongs to a clock, a setting or a gain.
const NO_DURATIONS: &[&str] = &[
    "start",
    "started",
    "end",
    "ended",
    "begin",
    "finish",
    "finished",
    "stop",
    "timestamp",
    "stamp",
    "ts",
    "at",
    "epoch",
    "unix",
    "utc",
    "date",
    "created",
    "sent",
    "received",
    "arrival",
    "offset",
    "timeout",
    "limit",
    "budget",
    "deadline",
    "interval",
    "sleep",
    "think",
    "target",
    "slo",
    "unit",
    "units",
    "zone",
    "audio",
    "video",
    "saved",
    "saving",
    "savings",
    "remaining",
    "reduction",
    "improvement",
    "gain",
    "speedup",
    "headroom",
];
/// Before `_s` these are counted, as any plural may be.
const THINGS: &[&str] = &[
    "tok", "token", "req", "op", "it", "img", "image", "frame", "row", "item", "msg", "doc", "file", "event", "tx",
    "txn", "byte", "kb", "mb", "gb", "kib", "mib", "gib", "mbit", "gbit",
];
const UNITS: [(TimeUnit, &[&str]); 4] = [
    (TimeUnit::Nanoseconds, &["ns", "nsec", "nanos", "nanosecond", "nanoseconds"]),
    (TimeUnit::Microseconds, &["us", "usec", "\u{b5}s", "\u{3bc}s", "micros", "microsecond", "microseconds"]),
    (TimeUnit::Milliseconds, &["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"]),
    (TimeUnit::Seconds, &["s", "sec", "secs", "second", "seconds"]),
];

/// From the likeliest to be a record's time to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimeRank {
    /// Such as `latency_ms`, with no other word.
    Plain,
    /// Such as `duration_s`.
    Usual,
    /// Such as `wall_ms` or `query_latency_seconds`.
    Whole,
    /// Such as `search_ms`.
    Other,
    /// Such as `ttft_ms` or `cpu_time_s`.
    Part,
    /// Such as `p95_ms`, which sums up many records.
    Summary,
}

#[derive(Debug, Clone, Copy)]
pub struct TimeName {
    pub rank: TimeRank,
    pub unit: Option<TimeUnit>,
}

pub fn unit_named(word: &str) -> Option<TimeUnit> {
    UNITS.iter().find(|(_, words)| is_one_of(word, words)).map(|(unit, _)| *unit)
}

/// `COLUMN` or `COLUMN:UNIT`.
pub fn split_time_option(option: &str) -> (&str, Option<TimeUnit>) {
    match option.rsplit_once(':') {
        Some((column, unit)) if let Some(unit) = unit_named(unit.trim()) => (column, Some(unit)),
        _ => (option, None),
    }
}

/// Whether the name may be that of a rate without its `per`, as `images_sec` is.
fn may_be_rate(words: &[String]) -> bool {
    let [.., thing, unit] = words else { return false };
    let is_plural = thing.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| thing.ends_with(ending));
    let names_a_duration = words.iter().any(|word| is_one_of(word, DURATIONS)) || is_one_of(thing, PARTS);
    is_one_of(unit, &["s", "sec", "second"]) && (is_plural || is_one_of(thing, THINGS)) && !names_a_duration
}

impl TimeName {
    pub fn of(name: &str) -> Option<Self> {
        Self::of_usual(name).or_else(|| Self::of_words(name))
    }

    fn of_usual(name: &str) -> Option<Self> {
        let squashed = String::from_utf8(letters(name).collect()).ok()?;
        PLAIN.iter().chain(&USUAL).find_map(|stem| {
            let (suffix, rank) =
                (squashed.strip_prefix(stem)?, if PLAIN.contains(stem) { TimeRank::Plain } else { TimeRank::Usual });
            // `times` and `durations` are plurals, not seconds.
            let is_bare = suffix.is_empty() || (suffix == "s" && name.trim().len() == squashed.len());
            Some(Self { rank, unit: if is_bare { None } else { Some(unit_named(suffix)?) } })
        })
    }

    fn of_words(name: &str) -> Option<Self> {
        let words = words_of(&name.replace("end_to_end", "e2e"));
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        // In `ms_per_token` the unit comes before `per`. In `tokens_per_s` there is none there.
        let before_per = words.split(|word| word == "per").next()?;
        let is_speed = before_per.len() < words.len()
            && words.last().is_some_and(|last| unit_named(last) == Some(TimeUnit::Seconds));
        let unit = [words.last(), before_per.last()].into_iter().flatten().find_map(|word| unit_named(word));
        let unit = unit.filter(|_| words != ["s"]);
        if has(NO_DURATIONS) || may_be_rate(&words) || (is_speed && !has(DURATIONS)) {
            return None;
        }
        let is_percentile = |word: &String| word.strip_prefix('p').is_some_and(|rest| rest.parse::<u32>().is_ok());
        let rank = match () {
            () if unit.is_none() && !has(DURATIONS) && !has(&PARTS[..2]) => return None,
            () if has(SUMMARIES) || words.iter().any(is_percentile) => TimeRank::Summary,
            () if has(PARTS) => TimeRank::Part,
            () if has(DURATIONS) || has(WHOLES) || words.len() == 1 => TimeRank::Whole,
            () => TimeRank::Other,
        };
        Some(Self { rank, unit })
    }
}
