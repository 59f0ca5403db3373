//! Whether a name suggests a label or a measure, and of what kind.

use super::hints::{Hint, Name};
use super::time_name::{TimeName, is_rate_by_other_unit, unit_named};
use crate::ingest::fields::is_same_name;
use crate::study::{Direction, LabelKind, Measure, TimeUnit, Unit};

#[derive(Debug, Clone, PartialEq)]
pub enum NameMeaning {
    Label(LabelKind),
    Measure(Measure),
    /// A measure that is a time, in this unit.
    Time(Measure, TimeUnit),
    /// Only its values can tell.
    Unknown,
}

/// A measure of this name, which is one of ours if it is spelled like one.
pub fn measure_named(name: &str, unit: Unit, better: Direction) -> Measure {
    let mut known = [
        Measure::TTFT,
        Measure::new("waiting_ms", "waiting time", Unit::Time, Direction::Lower),
        Measure::new("first_byte_ms", "time to first byte", Unit::Time, Direction::Lower),
        Measure::TOKENS_PER_S,
        Measure::SCORE,
        Measure::CPU,
        Measure::PEAK_MEMORY,
        Measure::OUTPUT_SIZE,
    ]
    .into_iter();
    match known.find(|known| is_same_name(&known.name, name)) {
        Some(known) => Measure { columns: Vec::from_iter((known.name != name).then(|| name.to_owned())), ..known },
        None => Measure::named(name, unit, better),
    }
}

pub fn meaning_of(column: &str) -> NameMeaning {
    let name = Name::of(column);
    let (counted, per) = name.words.split_at(name.words.iter().take_while(|word| *word != "per").count());
    let is_cost = |words: &[String]| words.iter().any(|word| Hint::Cost.fits(word));
    // Where a name's words point both ways, neither is taken for the better.
    let measure = |unit, better| {
        let is_in_doubt = name.has(Hint::Reversal)
            || match better {
                Direction::Higher => name.has(Hint::Harm) || name.has(Hint::Bad) || is_cost(counted),
                _ => name.has_word("score") || (is_cost(per) && !is_cost(counted)),
            };
        NameMeaning::Measure(match (is_in_doubt, unit) {
            (false, _) => measure_named(column, unit, better),
            // More of a speed is called faster.
            (true, Unit::PerSecond) => Measure::named(column, Unit::Number, Direction::Unknown),
            (true, _) => Measure::named(column, unit, Direction::Unknown),
        })
    };
    let (last, counts_things) = (name.last(), counted.iter().any(|word| Hint::Thing.fits(word.trim_end_matches('s'))));
    let is_speed = unit_named(last) == Some(TimeUnit::Seconds) && (!per.is_empty() || counts_things);
    match TimeName::of(column) {
        Some(TimeName { unit: Some(unit), .. }) => {
            NameMeaning::Time(measure_named(column, Unit::Time, Direction::Lower), unit)
        }
        Some(_) if name.words != ["time"] => measure(Unit::Number, Direction::Lower),
        _ if name.is(Hint::Setting) || name.has(Hint::Limit) => NameMeaning::Label(LabelKind::Work),
        _ if name.is(Hint::Repeat) || name.is(Hint::Detail) => NameMeaning::Label(LabelKind::Detail),
        _ if name.words == ["time"] || name.is_clock() => NameMeaning::Label(LabelKind::Unique),
        _ if is_rate_by_other_unit(column) => measure(Unit::Number, Direction::Higher),
        _ if Hint::Speed.fits(last) || name.has_word("throughput") || is_speed => {
            measure(Unit::PerSecond, Direction::Higher)
        }
        _ if Hint::Identity.fits(last) => NameMeaning::Label(LabelKind::Unique),
        _ if Hint::Repeat.fits(last) || Hint::Detail.fits(last) => NameMeaning::Label(LabelKind::Detail),
        _ if name.has(Hint::Score) => measure(Unit::Number, Direction::Higher),
        _ if name.has_word("usd") => measure(Unit::Usd, Direction::Lower),
        _ if name.has(Hint::Cost) => {
            measure(if last == "bytes" { Unit::Bytes } else { Unit::Number }, Direction::Lower)
        }
        _ if name.has(Hint::Setting) && name.has(Hint::Outcome) => measure(Unit::Number, Direction::Unknown),
        // At the end of a longer name, a rate is mostly a share of the records.
        _ if (Hint::Setting.fits(last) && last != "rate") || name.has_word("size") || name.has_word("concurrency") => {
            NameMeaning::Label(LabelKind::Work)
        }
        _ if name.has_word("payload") || (name.has_word("input") && name.has_word("bytes")) => NameMeaning::Unknown,
        _ if name.has(Hint::Count) => {
            measure(if name.has_word("bytes") { Unit::Bytes } else { Unit::Number }, Direction::Unknown)
        }
        _ => NameMeaning::Unknown,
    }
}
