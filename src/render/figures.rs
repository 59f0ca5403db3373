//! Writes single figures for tables: one unit a table, and only the digits that mean something.

use rust_decimal::{Decimal, RoundingStrategy};

use super::document::{Cell, Tone};
use crate::analysis::{Gap, Lack, Listed, Question};
use crate::phrase::{self, NO_ANSWER, OPEN, decimals_for, fixed, percent, signed};
use crate::stats::{Estimate, Rate, Rule, Verdict};
use crate::study::{ClaimVerdict, Class, TimeUnit};

pub const NOT_RECORDED: &str = "not recorded";

/// The unit that a table or a sentence gives its times in.
#[derive(Debug, Clone, Copy)]
pub struct Times(TimeUnit);

impl Times {
    pub fn holding(times: impl IntoIterator<Item = f64>) -> Self {
        Self(phrase::unit_for(times))
    }

    /// For differences, whose unit follows their intervals, since the difference itself may be next to 0.
    pub fn of_gaps<'g>(gaps: impl IntoIterator<Item = &'g Gap>) -> Self {
        Self::holding(gaps.into_iter().filter_map(|gap| gap.estimate().map(reach)))
    }

    pub fn of_medians(question: &Question) -> Self {
        Self::of_gaps(question.runs.iter().map(|(_, comparison)| &comparison.p50))
    }

    pub fn symbol(self) -> &'static str {
        phrase::unit_symbol(self.0)
    }

    pub fn time(self, ms: f64) -> String {
        if ms.is_infinite() { NO_ANSWER.to_owned() } else { phrase::number(self.0.express(ms)) }
    }

    /// A percentile, with more digits where its interval is narrow enough to need them.
    pub fn estimate(self, estimate: Estimate) -> Cell {
        let width = estimate.lo.zip(estimate.hi).map_or(0.0, |(lo, hi)| self.0.express(hi - lo));
        let write = |ms: f64| {
            let time = self.0.express(ms);
            let for_width = if time.fract() == 0.0 { 0 } else { decimals_for(width, 1).min(decimals_for(time, 6)) };
            if ms.is_infinite() { NO_ANSWER.to_owned() } else { fixed(time, phrase::decimals(time).max(for_width)) }
        };
        let cell = Cell::new(write(estimate.value));
        if estimate.lo == Some(f64::INFINITY) { cell } else { cell.detail(interval(estimate, write)) }
    }

    /// A signed difference, with the digits that suit its interval.
    pub fn difference(self, estimate: Estimate, ms: f64) -> String {
        let scale = self.0.express(reach(estimate));
        let decimals = if self.0.express(ms).fract() == 0.0 {
            0
        } else {
            decimals_for(scale, if self.0 == TimeUnit::Seconds { 3 } else { 2 })
        };
        if ms.is_infinite() { unbounded(ms) } else { signed(self.0.express(ms), decimals) }
    }

    pub fn gap(self, gap: &Gap) -> Cell {
        match gap.estimate() {
            None => Cell::new("none"),
            Some(_) if gap.neither_answers() => Cell::new("undefined").detail("neither has a full answer there"),
            Some(estimate) if gap.lack.is_some() => {
                Cell::new(self.difference(estimate, estimate.value)).detail("no interval")
            }
            Some(estimate) if estimate.lo == estimate.hi && estimate.value.is_infinite() => {
                Cell::new(unbounded(estimate.value))
            }
            Some(estimate) => Cell::new(self.difference(estimate, estimate.value))
                .detail(interval(estimate, |ms| self.difference(estimate, ms))),
        }
    }
}

/// The largest finite part of an estimate, in size.
fn reach(estimate: Estimate) -> f64 {
    let parts = [Some(estimate.value), estimate.lo, estimate.hi].into_iter().flatten();
    parts.filter(|part| part.is_finite()).map(f64::abs).fold(0.0, f64::max)
}

fn unbounded(sign: f64) -> String {
    if sign > 0.0 { "+∞" } else { "-∞" }.to_owned()
}

fn interval(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    match (estimate.lo, estimate.hi) {
        (None, None) => "both ends open".to_owned(),
        (lo, hi) => format!("{} to {}", lo.map_or(OPEN.to_owned(), &write), hi.map_or(OPEN.to_owned(), &write)),
    }
}

/// A difference in per cent of `b`. Empty where there is no ratio.
pub fn relative(gap: &Gap) -> Cell {
    let Some(estimate) = gap.relative() else { return Cell::default() };
    let decimals = decimals_for(reach(estimate) * 100.0, 2);
    let write =
        |share: f64| if share.is_finite() { format!("{}%", signed(share * 100.0, decimals)) } else { unbounded(share) };
    let cell = Cell::new(write(estimate.value));
    if estimate.lo.is_none() { cell } else { cell.detail(interval(estimate, write)) }
}

/// "24 of 38", with the share and its interval.
pub fn rate(rate: Rate) -> Cell {
    let decimals = decimals_for((rate.hi - rate.lo) * 100.0, 1);
    let write = |share| percent(share, decimals);
    Cell::new(phrase::of(rate.k, rate.n)).detail(format!(
        "{}, {} to {}",
        write(rate.share()),
        write(rate.lo),
        write(rate.hi)
    ))
}

pub fn verdict_words(verdict: Verdict) -> (&'static str, Tone) {
    match verdict {
        Verdict::Faster => ("faster", Tone::Settled),
        Verdict::Slower => ("slower", Tone::Settled),
        Verdict::Inconclusive => ("inconclusive", Tone::Unsure),
        Verdict::InsufficientData => ("insufficient data", Tone::Lacking),
    }
}

pub fn claim_words(verdict: ClaimVerdict) -> (&'static str, Tone) {
    match verdict {
        ClaimVerdict::Supported => ("supported", Tone::Settled),
        ClaimVerdict::Contradicted => ("contradicted", Tone::Against),
        ClaimVerdict::Inconclusive => verdict_words(Verdict::Inconclusive),
        ClaimVerdict::InsufficientData => verdict_words(Verdict::InsufficientData),
    }
}

pub fn verdict(gap: &Gap) -> Cell {
    let (words, tone) = verdict_words(gap.verdict());
    let why = match gap.lack {
        Some(Lack::Fixtures) => "fixtures".to_owned(),
        Some(Lack::SharedCases) => "no shared case".to_owned(),
        Some(Lack::Records(needed)) => format!("needs {needed}"),
        None => String::new(),
    };
    Cell { tone, ..Cell::new(words).detail(why) }
}

pub fn class_name(class: Class) -> &'static str {
    match class {
        Class::Normal => "normal",
        Class::FaultInjection => "injected fault",
        Class::InvalidInput => "invalid input",
        Class::All => "all, as recorded",
    }
}

/// Rounded to `digits` significant digits, but never within its whole part.
pub fn decimal(value: Decimal, digits: u32) -> String {
    let half_up = RoundingStrategy::MidpointAwayFromZero;
    let decimals = value.round_sf_with_strategy(digits, half_up).map_or(0, |rounded| rounded.scale());
    phrase::group_thousands(&value.round_dp_with_strategy(decimals, half_up).normalize().to_string())
}

/// A fraction in per cent, where `None` is beyond any bound.
pub fn decimal_percent(fraction: Option<Decimal>) -> String {
    let scaled = fraction.and_then(|fraction| fraction.checked_mul(Decimal::ONE_HUNDRED));
    scaled.map_or(phrase::UNBOUNDED.to_owned(), |scaled| format!("{}%", decimal(scaled, 4)))
}

/// What became of a record, in words that the page's filter matches.
pub fn outcome(record: &Listed) -> String {
    let words = [
        (record.answered, "answered"),
        (record.rejected, "rejected"),
        (record.failed, "failed"),
        (record.disagreed, "disagreed"),
        (record.unverified, "unverified"),
        (record.fixture, "fixture"),
    ];
    words.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect::<Vec<_>>().join(", ")
}

pub fn source(record: &Listed) -> String {
    format!("{}:{}", record.file, record.line)
}

pub fn rule_name(rule: Rule) -> &'static str {
    match rule {
        Rule::NearestRank => "nearest rank",
        Rule::Linear => "linear interpolation",
    }
}
