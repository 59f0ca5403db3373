//! Whether a column's name makes it a label or a measure, and of what kind.

use super::time_name::TimeName;
use crate::ingest::fields::{is_same_name, words_of};
use crate::study::{Direction, LabelKind, Measure, TimeUnit, Unit};

/// What was set before the work began.
const SETTINGS: &[&str] = &[
    "concurrency",
    "parallelism",
    "size",
    "scale",
    "threads",
    "workers",
    "clients",
    "users",
    "vus",
    "connections",
    "cores",
    "cpus",
    "gpus",
    "nodes",
    "replicas",
    "shards",
    "batch",
    "temperature",
    "version",
    "level",
    "depth",
    "dim",
    "dims",
    "load",
    "timeout",
    "limit",
    "budget",
    "interval",
    "target",
    "n",
    "k",
    "tp",
];
const WHOLE_SETTINGS: &[&str] =
    &["rate", "qps", "request_rate", "max_tokens", "max_new_tokens", "top_p", "input_len", "output_len"];
/// What counts repeats, or says who did the work or how it ended.
const DETAILS: &[&str] = &[
    "trial",
    "epoch",
    "attempt",
    "round",
    "iteration",
    "iter",
    "seq",
    "sequence",
    "client",
    "rep",
    "repeat",
    "repetition",
    "replicate",
    "run",
    "fork",
    "seed",
    "sample",
    "step",
    "turn",
    "order",
    "worker",
    "thread",
    "vu",
    "user",
    "pid",
    "rank",
    "machine",
    "host",
    "hostname",
    "code",
    "status",
    "reason",
    "verdict",
    "outcome",
    "error",
    "message",
    "note",
    "notes",
    "comment",
    "answer",
    "expected",
    "prediction",
    "predicted",
    "commit",
    "sha",
    "session",
    "unit",
    "units",
    "num",
    "number",
    "no",
    "nr",
    "i",
    "date",
];
/// What tells one record from all others.
const IDENTITIES: &[&str] = &[
    "id",
    "uuid",
    "guid",
    "index",
    "idx",
    "hash",
    "prompt",
    "question",
    "text",
    "response",
    "reply",
    "output",
    "completion",
    "content",
    "reasoning",
    "stdout",
    "stderr",
    "timestamp",
    "ts",
    "at",
    "datetime",
];
const CLOCKS: &[&str] = &["start", "started", "end", "ended", "begin", "finished", "timestamp", "ts", "unix", "offset"];
const SCORES: &[&str] = &[
    "correct",
    "correctness",
    "accuracy",
    "acc",
    "score",
    "f1",
    "em",
    "match",
    "recall",
    "precision",
    "quality",
    "reward",
    "bleu",
    "rouge",
    "ndcg",
    "mrr",
    "rating",
    "grade",
    "solved",
    "resolved",
    "valid",
    "faithfulness",
    "relevance",
];
const SPEEDS: &[&str] = &["throughput", "tps", "rps", "fps", "ops", "qps"];
const COSTS: &[&str] = &[
    "cost",
    "memory",
    "mem",
    "vram",
    "rss",
    "allocs",
    "allocations",
    "loss",
    "wer",
    "perplexity",
    "retries",
    "energy",
    "joules",
];
const COUNTS: &[&str] = &["tokens", "calls", "steps", "turns", "chars", "words", "chunks"];
const OUTCOMES: &[&str] = &["response", "output", "result", "peak", "received", "completion"];

#[derive(Debug, Clone, PartialEq)]
pub enum NameMeaning {
    Label(LabelKind),
    Measure(Measure),
    /// A measure that is a time, in this unit.
    Time(Measure, TimeUnit),
    /// Only its values can tell.
    Unknown,
}

pub fn meaning_of(name: &str) -> NameMeaning {
    let words = words_of(name.rsplit_once('.').filter(|_| !name.contains(' ')).map_or(name, |(_, key)| key));
    let (last, whole) = (words.last().map_or("", String::as_str), words.join("_"));
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let measure = |unit, better| {
        let named = Measure::named(name, unit, better);
        let mut known = [Measure::TTFT, Measure::TOKENS_PER_S, Measure::SCORE].into_iter();
        let columns = |known: &Measure| Vec::from_iter((known.name != name).then(|| name.to_owned()));
        known
            .find(|known| is_same_name(&known.name, name))
            .map_or(named, |known| Measure { columns: columns(&known), ..known })
    };
    let is_seconds = super::time_name::unit_named(last) == Some(TimeUnit::Seconds);
    match TimeName::of(name) {
        Some(TimeName { unit: Some(unit), .. }) => NameMeaning::Time(measure(Unit::Time, Direction::Lower), unit),
        Some(_) if whole != "time" => NameMeaning::Measure(measure(Unit::Number, Direction::Lower)),
        _ if WHOLE_SETTINGS.contains(&&*whole) || has(&["timeout", "limit", "budget", "target"]) && words.len() > 1 => {
            NameMeaning::Label(LabelKind::Work)
        }
        _ if whole == "time" || has(CLOCKS) => NameMeaning::Label(LabelKind::Unique),
        _ if SPEEDS.contains(&last)
            || has(&SPEEDS[..1])
            || (is_seconds && has(&["per", "tok", "toks", "tokens", "req", "ops", "mb"])) =>
        {
            NameMeaning::Measure(measure(Unit::PerSecond, Direction::Higher))
        }
        _ if IDENTITIES.contains(&last) => NameMeaning::Label(LabelKind::Unique),
        _ if DETAILS.contains(&last) => NameMeaning::Label(LabelKind::Detail),
        _ if has(SCORES) => NameMeaning::Measure(measure(Unit::Number, Direction::Higher)),
        _ if has(&["usd"]) => NameMeaning::Measure(measure(Unit::Usd, Direction::Lower)),
        _ if has(COSTS) && last == "bytes" => NameMeaning::Measure(measure(Unit::Bytes, Direction::Lower)),
        _ if has(COSTS) => NameMeaning::Measure(measure(Unit::Number, Direction::Lower)),
        _ if has(SETTINGS) && has(OUTCOMES) => NameMeaning::Measure(measure(Unit::Number, Direction::Unknown)),
        _ if SETTINGS.contains(&last) || has(&SETTINGS[..3]) => NameMeaning::Label(LabelKind::Work),
        _ if has(&["bytes"]) && !has(&["payload", "input"]) => {
            NameMeaning::Measure(measure(Unit::Bytes, Direction::Unknown))
        }
        _ if has(COUNTS) => NameMeaning::Measure(measure(Unit::Number, Direction::Unknown)),
        _ => NameMeaning::Unknown,
    }
}
