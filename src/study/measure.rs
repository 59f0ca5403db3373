//! Measures: the numbers of a record, each with its unit and direction.

use std::borrow::Cow;

use crate::vocabulary::vocabulary;

/// A measure's place in its batch or study.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeasureId(pub(super) usize);

impl MeasureId {
    /// Every study has `elapsed_ms`, though no record need hold it.
    pub const ELAPSED: Self = Self(0);
}

vocabulary! {
    Unit, "unit" {
        /// A time is held in ms, whatever it was recorded in and whatever its name says.
        Time = "ms",
        /// A speed.
        PerSecond = "per_s",
        /// 0 or 1, so that a mean is a rate.
        Flag = "flag",
        Bytes = "bytes",
        Usd = "usd",
        Number = "number",
    }
}

vocabulary! {
    /// Which values are the better ones.
    Direction, "direction" { Lower = "lower", Higher = "higher", Unknown = "unknown" }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Measure {
    /// What options and claims call it. Show it, and the title, through `Study::publishable`.
    pub name: Cow<'static, str>,
    /// What a sentence calls it, as in "time to first token". Empty where the name must do.
    pub title: Cow<'static, str>,
    pub unit: Unit,
    pub better: Direction,
    /// Each value is the mean of a batch of operations, so there is no p95 of single ones.
    pub is_batch_mean: bool,
    /// The columns that it was read from under another name. They name it too.
    pub columns: Vec<String>,
}

impl Measure {
    pub const ELAPSED: Self = Self::new("elapsed_ms", "time", Unit::Time, Direction::Lower);
    pub const TTFT: Self = Self::new("ttft_ms", "time to first token", Unit::Time, Direction::Lower);
    pub const TOKENS_PER_S: Self = Self::new("tokens_per_s", "tokens a second", Unit::PerSecond, Direction::Higher);
    /// A study makes a flag of any score that is always 0 or 1.
    pub const SCORE: Self = Self::new("score", "score", Unit::Number, Direction::Higher);
    pub const INPUT_TOKENS: Self = Self::new("input_tokens", "input tokens", Unit::Number, Direction::Unknown);
    pub const OUTPUT_TOKENS: Self = Self::new("output_tokens", "output tokens", Unit::Number, Direction::Unknown);
    pub const CPU: Self = Self::new("cpu_ms", "CPU time", Unit::Time, Direction::Lower);
    pub const PEAK_MEMORY: Self = Self::new("peak_rss_bytes", "peak memory", Unit::Bytes, Direction::Lower);
    pub const OUTPUT_SIZE: Self = Self::new("output_bytes", "output size", Unit::Bytes, Direction::Unknown);
    pub const COST: Self = Self::new("cost_usd", "cost", Unit::Usd, Direction::Lower);

    pub const fn new(name: &'static str, title: &'static str, unit: Unit, better: Direction) -> Self {
        let (name, title) = (Cow::Borrowed(name), Cow::Borrowed(title));
        Self { name, title, unit, better, is_batch_mean: false, columns: Vec::new() }
    }

    /// A measure that goes by its column's name.
    pub fn named(name: &str, unit: Unit, better: Direction) -> Self {
        Self { name: name.to_owned().into(), ..Self::new("", "", unit, better) }
    }

    pub fn title_or_name(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    pub fn is_in_per_cent(&self) -> bool {
        ["%", "pct", "percent"].iter().any(|sign| self.name.to_lowercase().contains(sign))
    }

    /// Whether a failure counts as its worst value. Money is spent either way, and stays as recorded.
    pub fn ranks_failures_worst(&self) -> bool {
        self.is_pace() || (self.better != Direction::Unknown && self.unit != Unit::Usd)
    }

    /// Whether it grades an answer.
    pub fn is_score(&self) -> bool {
        matches!(self.unit, Unit::Flag | Unit::Number) && self.better == Direction::Higher
    }

    /// Whether it is a score of 0 or 1.
    pub fn is_right_or_wrong(&self) -> bool {
        self.is_score() && self.unit == Unit::Flag
    }

    /// Whether it is a time or a speed, so that one mode is "faster" than another.
    pub fn is_pace(&self) -> bool {
        matches!(self.unit, Unit::Time | Unit::PerSecond)
    }
}
