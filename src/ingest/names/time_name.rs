//! What a column's name says of a duration: whether it is one, in what unit, and of how much of the work.

use std::cell::RefCell;

use super::hints::{Hint, Name};
use crate::ingest::fields::is_one_of;
use crate::study::TimeUnit;

const UNITS: [(TimeUnit, &[&str]); 4] = [
    (TimeUnit::Nanoseconds, &["ns", "nsec", "nanos", "nanosecond", "nanoseconds"]),
    (TimeUnit::Microseconds, &["us", "usec", "\u{b5}s", "\u{3bc}s", "micros", "microsecond", "microseconds"]),
    (TimeUnit::Milliseconds, &["ms", "msec", "msecs", "milli", "millis", "millisecond", "milliseconds"]),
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

/// Whether the name may be that of a rate without its `per`, as `images_sec` is.
fn may_be_rate(name: &Name) -> bool {
    let [.., thing, unit] = &name.words[..] else { return false };
    let names_a_duration = name.has(Hint::Duration) || Hint::Part.fits(thing);
    is_one_of(unit, &["s", "sec", "second"]) && (is_plural(thing) || Hint::Thing.fits(thing)) && !names_a_duration
}

/// Whether it is a rate by another unit of time than the second, as `ops/ms` and `ns_per_day` are. `wall/ms` is a time.
pub(super) fn is_rate_by_other_unit(name: &str) -> bool {
    let words = Name::whole(&name.replace('/', " per ")).words;
    let [.., counted, per, unit] = &words[..] else { return false };
    let is_short = unit_named(unit).is_some_and(|unit| unit != TimeUnit::Seconds);
    let is_counted =
        (!name.contains('/') || is_plural(counted) || Hint::Thing.fits(counted) || Hint::Speed.fits(counted))
            && !["hours", "days"].contains(&&**counted);
    // The speed of a simulation of molecules.
    let is_simulated = counted == "ns" && unit == "day";
    per == "per" && (is_simulated || (is_short && is_counted)) && !words.iter().any(|word| Hint::Duration.fits(word))
}

fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending))
}

/// `exectime` as two words, unless it is a moment or an age.
fn unglued(name: &Name) -> Option<Name> {
    let (last, before) = name.words.split_last()?;
    let stem = last.strip_suffix("time").filter(|it| !["", "up", "life", "local", "c", "m", "a"].contains(it))?;
    Some(Name { words: [before, &[stem.to_owned(), "time".to_owned()]].concat() })
}

impl TimeName {
    /// Thousands of files may have the same names, so each thread remembers some.
    pub fn of(name: &str) -> Option<Self> {
        const MOST_KNOWN: usize = 4096;
        thread_local!(static KNOWN: RefCell<foldhash::HashMap<String, Option<TimeName>>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| {
            known.get(name).copied().unwrap_or_else(|| {
                let time = Self::of_new(name);
                known.extend((known.len() < MOST_KNOWN).then(|| (name.to_owned(), time)));
                time
            })
        })
    }

    fn of_new(name: &str) -> Option<Self> {
        if is_rate_by_other_unit(name) {
            return None;
        }
        let name = Name::whole(&name.replace("end_to_end", "e2e"));
        Self::of_usual(&name).or_else(|| Self::of_words(&name)).or_else(|| Self::of_words(&unglued(&name)?))
    }

    /// One word for a duration and perhaps a unit, with or without anything between them.
    fn of_usual(name: &Name) -> Option<Self> {
        let squashed = name.words.concat();
        let split_at = |place: usize| {
            let (stem, suffix) = squashed.split_at_checked(place)?;
            let is_usual = Hint::Duration.strength(stem).is_some_and(|place| place < 4);
            let rank = if Hint::Latency.fits(stem) { TimeRank::Plain } else { is_usual.then_some(TimeRank::Usual)? };
            // `times` and `durations` are plurals, not seconds.
            let is_bare = suffix.is_empty() || (suffix == "s" && name.last() != "s");
            Some(Self {
                rank,
                unit: if is_bare { None } else { Some(unit_named(suffix.strip_prefix("in").unwrap_or(suffix))?) },
            })
        };
        (4..=squashed.len().min("responsetime".len())).find_map(split_at)
    }

    fn of_words(name: &Name) -> Option<Self> {
        // In `ms_per_token` the unit comes before `per`. In `tokens_per_s` there is none there.
        let before_per = name.words.split(|word| word == "per").next()?;
        let is_speed = before_per.len() < name.words.len() && unit_named(name.last()) == Some(TimeUnit::Seconds);
        let unit = [name.words.last(), before_per.last()].into_iter().flatten().find_map(|word| unit_named(word));
        // A unit may also stand in the middle, as in `latency_ms_old`, where one letter would be too little.
        let inner = || name.words.iter().filter(|word| word.len() > 1).find_map(|word| unit_named(word));
        let unit = unit.or_else(|| inner().filter(|_| name.has(Hint::Duration) && !is_speed));
        let is_percentile = |word: &String| word.strip_prefix('p').is_some_and(|rest| rest.parse::<u32>().is_ok());
        let is_summary = name.has(Hint::Summary) || name.words.iter().any(is_percentile);
        let is_gain = name.has(Hint::Reversal) && !is_summary;
        let is_other = ["unit", "units", "zone", "audio", "video"].iter().any(|word| name.has_word(word));
        let is_rate = may_be_rate(name) || Hint::Speed.fits(name.last()) || (is_speed && !name.has(Hint::Duration));
        if name.is_clock() || name.has(Hint::Limit) || is_gain || is_other || is_rate || name.words == ["s"] {
            return None;
        }
        let rank = match () {
            () if unit.is_none() && !name.has(Hint::Duration) && !name.has_word("ttft") && !name.has_word("ttfb") => {
                return None;
            }
            () if is_summary => TimeRank::Summary,
            () if name.has(Hint::Part) => TimeRank::Part,
            () if name.has(Hint::Duration) || name.has(Hint::Whole) || name.words.len() == 1 => TimeRank::Whole,
            () => TimeRank::Other,
        };
        Some(Self { rank, unit })
    }
}

/// As `--time` takes the sum of these times, unless a name says that one of them may already be the whole.
pub fn sum_of_stages(names: &[&str]) -> Option<String> {
    let ranks = Vec::from_iter(names.iter().map(|name| TimeName::of(name).map_or(TimeRank::Other, |it| it.rank)));
    let has_whole = ranks.iter().any(|rank| *rank < TimeRank::Whole || *rank == TimeRank::Summary)
        || (ranks.contains(&TimeRank::Whole) && ranks.contains(&TimeRank::Part))
        || names.iter().any(|name| Name::of(name).has(Hint::Whole));
    (names.len() > 1 && !has_whole && !names.concat().contains('+')).then(|| names.join("+"))
}
