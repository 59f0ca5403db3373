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
/// More of these is not better, though they be scored or counted by the second.
const HARMS: &[&str] = &[
    "toxicity",
    "toxic",
    "hallucination",
    "hallucinations",
    "brier",
    "bias",
    "risk",
    "harm",
    "harmful",
    "harmfulness",
    "unsafe",
    "violation",
    "violations",
    "refusal",
    "refusals",
    "jailbreak",
    "attack",
    "penalty",
    "error",
    "errors",
    "err",
    "fail",
    "failed",
    "failure",
    "failures",
    "fault",
    "faults",
    "miss",
    "misses",
    "timeouts",
    "false",
    "wrong",
    "anomaly",
    "distance",
    "uncertainty",
    "difficulty",
    "complexity",
    "severity",
];
/// These turn a measure round, or make it a change in one.
const REVERSALS: &[&str] = &[
    "drop",
    "drops",
    "dropped",
    "lost",
    "decrease",
    "decline",
    "degradation",
    "regression",
    "reduction",
    "gap",
    "delta",
    "diff",
    "change",
    "saved",
    "saving",
    "savings",
    "free",
    "freed",
    "available",
    "avail",
    "remaining",
    "headroom",
    "gain",
    "improvement",
    "efficiency",
    "bandwidth",
    "not",
    "non",
    "neg",
    "negative",
    "inverse",
    "std",
    "stddev",
    "variance",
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

/// Inside an object, those of the last key.
fn own_words(name: &str) -> Vec<String> {
    words_of(name.rsplit_once('.').filter(|_| !name.contains(' ')).map_or(name, |(_, key)| key))
}

fn any_among(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| list.contains(&word.as_str()))
}

/// Whether the column grades an answer, whichever way is better.
pub fn is_score(name: &str) -> bool {
    any_among(&own_words(name), SCORES)
        && matches!(meaning_of(name), NameMeaning::Measure(Measure { unit: Unit::Number, .. }))
}

/// Where a name's words point both ways, neither is taken for the better.
pub fn meaning_of(name: &str) -> NameMeaning {
    let words = own_words(name);
    let has = |list| any_among(&words, list);
    let (counted, per) = words.split_at(words.iter().position(|word| word == "per").unwrap_or(words.len()));
    let is_cost = |words| any_among(words, COSTS) || any_among(words, &["usd"]);
    let is_in_doubt = |better| match better {
        Direction::Higher => has(REVERSALS) || has(HARMS) || is_cost(counted),
        _ => has(REVERSALS) || has(&["score"]) || (is_cost(per) && !is_cost(counted)),
    };
    match plain_meaning(name, &words) {
        NameMeaning::Measure(measure) if is_in_doubt(measure.better) => {
            // More of a speed is called faster.
            let unit = if measure.unit == Unit::PerSecond { Unit::Number } else { measure.unit };
            NameMeaning::Measure(Measure { unit, better: Direction::Unknown, ..measure })
        }
        meaning => meaning,
    }
}

fn plain_meaning(name: &str, words: &[String]) -> NameMeaning {
    let (last, whole) = (words.last().map_or("", String::as_str), words.join("_"));
    let has = |list: &[&str]| any_among(words, list);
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
