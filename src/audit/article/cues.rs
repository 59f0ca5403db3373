//! What the words beside a number say of its statistic, its measure and its unit.

use std::ops::Range;

use super::dictionary::Mention;
use super::words::{Sense, Topic};
use crate::analysis::Statistic;
use crate::claims::unit::{UnitKind, WrittenUnit, is_in_word};
use crate::stats::Percentile;
use crate::study::{Measure, MeasureId, Study, Unit};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Cues {
    pub statistics: Vec<Statistic>,
    pub measures: Vec<MeasureId>,
    pub topics: Vec<Topic>,
    pub counts_records: bool,
}

/// Whether its name can mean nothing else. "Total" and "success" often head a column of means.
fn is_unmistakable(statistic: Statistic) -> bool {
    statistic.is_of_measure() && statistic != Statistic::Total
}

impl Topic {
    pub fn fits(self, id: MeasureId, measure: &Measure) -> bool {
        let is_named = |part| measure.name.to_lowercase().contains(part);
        match self {
            Self::Time => id == MeasureId::ELAPSED,
            Self::FirstToken => is_named("ttft") || is_named("first"),
            Self::Speed => measure.unit == Unit::PerSecond,
            Self::Tokens => is_named("token") && measure.unit != Unit::Time,
            Self::Cost => measure.unit == Unit::Usd || is_named("cost"),
            Self::Quality => {
                matches!(measure.unit, Unit::Flag | Unit::Number) && !is_named("token") && !is_named("cost")
            }
            Self::Memory => measure.unit == Unit::Bytes || is_named("memory"),
        }
    }
}

impl Cues {
    pub fn of<'m>(mentions: impl IntoIterator<Item = &'m Mention>) -> Self {
        fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
            if !list.contains(&item) {
                list.push(item);
            }
        }
        let mut cues = Self::default();
        for mention in mentions {
            match mention.meaning {
                Sense::Statistic(statistic) => add(&mut cues.statistics, statistic),
                Sense::Measure(measure) => add(&mut cues.measures, measure),
                Sense::Topic(topic) => add(&mut cues.topics, topic),
                Sense::Records => cues.counts_records = true,
                _ => {}
            }
        }
        cues
    }

    /// Takes from wider words what these leave out.
    pub fn fill(&mut self, wider: Self) {
        if self.statistics.is_empty() {
            self.statistics = wider.statistics;
        }
        if !self.names_a_measure() {
            (self.measures, self.topics) = (wider.measures, wider.topics);
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether they name one statistic that leaves no doubt, and they or the unit say of what.
    pub fn spell_out(&self, unit: WrittenUnit) -> bool {
        matches!(self.statistics[..], [it] if !matches!(it, Statistic::Total | Statistic::Deviation))
            && (!unit.is_bare() || self.names_a_measure())
    }

    pub fn names_a_measure(&self) -> bool {
        !self.measures.is_empty() || !self.topics.is_empty()
    }

    /// A number that is called a p95 is never explained as a mean.
    pub fn allow(&self, statistic: Statistic) -> bool {
        !statistic.is_of_measure()
            || self.statistics.contains(&statistic)
            || !self.statistics.iter().any(|it| is_unmistakable(*it))
    }

    pub fn point_to_measure(&self, study: &Study, id: MeasureId) -> bool {
        // "Time" beside a measure's own name only says what kind it is.
        let others = || self.measures.iter().filter(|it| **it != MeasureId::ELAPSED);
        let topics = || self.topics.iter().filter(|it| **it != Topic::Time);
        match (others().count(), topics().count()) {
            (1.., _) => others().any(|it| *it == id),
            (0, 1..) => topics().any(|topic| topic.fits(id, study.measure(id))),
            (0, 0) => !self.names_a_measure() || id == MeasureId::ELAPSED,
        }
    }
}

/// Load tools head their percentiles `50%` and `95%`, and pandas `0.50` and `0.95`.
pub fn heading_percentile(heading: &str) -> Option<Percentile> {
    let heading = heading.trim_matches('*');
    let fraction = heading.strip_prefix("0.").filter(|digits| ["50", "75", "90", "95", "99"].contains(digits));
    format!("p{}", heading.strip_suffix('%').or(fraction)?.trim()).parse().ok()
}

/// The unit that a row's or a column's name gives its numbers, as in `p95 (ms)`, and where it stands.
pub fn heading_unit(text: &str, range: Range<usize>) -> Option<(WrittenUnit, Range<usize>)> {
    let heading = &text[range.clone()];
    let mut starts = heading
        .char_indices()
        .filter(|(place, _)| !heading[..*place].ends_with(is_in_word) || !heading[*place..].starts_with(is_in_word));
    starts.find_map(|(place, _)| {
        let (unit, length) = WrittenUnit::at(&heading[place..])?;
        let before = heading[..place].trim_end();
        let is_set_off = before.ends_with(['(', '[', '（', ',', '_']) || before.ends_with(" in");
        let is_unmistakable =
            matches!(unit.kind, UnitKind::Percent | UnitKind::Speed) || matches!(unit.symbol, "ms" | "ns" | "µs");
        // `95%`, `4 KB` and `sparsity=5%` name a percentile, a size and a setting.
        let follows_number = heading[..place].ends_with(char::is_numeric)
            || before.rsplit(' ').next().is_some_and(|word| word.parse::<f64>().is_ok());
        let is_alone = length == heading.len() && unit.symbol != "min" && length > 1 || heading == "s";
        let is_variable = heading[place + length..].trim_start().starts_with('=');
        // `ops_per_sec` and `ops/ms` are no times.
        let is_divisor =
            before.ends_with('/') && unit.kind == UnitKind::Time && !before[..before.len() - 1].ends_with(' ')
                || before.trim_end_matches('_').to_lowercase().ends_with("per");
        ((is_set_off || is_unmistakable || is_alone) && !follows_number && !is_variable && !is_divisor)
            .then_some((unit, range.start + place..range.start + place + length))
    })
}
