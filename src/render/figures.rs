//! Single cells and words: ratios, rates, verdicts and amounts.

use rust_decimal::{Decimal, RoundingStrategy};

use super::document::{Cell, Tone};
use super::notation::{reach, scaled, told_apart};
use crate::analysis::{Comparison, Lack};
use crate::phrase::{self, decimals_for, fixed, percent, signed};
use crate::stats::{Rate, Rule, Verdict};
use crate::study::{ClaimVerdict, Class, Measure, Unit};

/// The verdict is inconclusive because the cells name different winners.
pub const DEPENDS: &str = "it depends";
pub const NOT_RECORDED: &str = "not recorded";
/// A ratio's end this many times off the value says no more than an open one.
const BOUNDLESS: f64 = 1e3;

/// A difference in per cent of `b`. Empty where there is no ratio.
pub fn relative(comparison: &Comparison) -> Cell {
    let Some(estimate) = comparison.relative().filter(|it| it.value.is_finite()) else { return Cell::default() };
    let mut estimate = scaled(estimate, |share| share * 100.0);
    estimate.hi.take_if(|hi| *hi > BOUNDLESS * (100.0 + estimate.value));
    // Nothing positive is 100% less than something else.
    let decimals = decimals_for(reach(estimate), 2).max(decimals_for(100.0 + estimate.value, 1));
    let (value, interval) = told_apart(estimate, decimals, |it, decimals| signed(it, decimals) + "%");
    if estimate.lo.is_none() { Cell::new(value) } else { Cell::new(value).detail(interval) }
}

/// `a / b` as a bare number, with its interval. Empty where there is no ratio.
pub fn ratio(comparison: &Comparison) -> Cell {
    let Some(estimate) = comparison.relative().filter(|it| it.value.is_finite()) else { return Cell::default() };
    let mut estimate = scaled(estimate, |share| share + 1.0);
    estimate.lo.take_if(|lo| *lo <= estimate.value / BOUNDLESS);
    estimate.hi.take_if(|hi| *hi > BOUNDLESS * estimate.value);
    let digits = decimals_for(
        estimate.value,
        if [1.0..1.95, 10.0..19.5].iter().any(|it| it.contains(&estimate.value)) { 3 } else { 2 },
    );
    let digits = estimate.lo.map_or(digits, |lo| digits.max(decimals_for(lo, 1)));
    // An end that leaves out 1 must not read as 1.
    let ends = estimate.lo.into_iter().chain(estimate.hi).filter(|_| comparison.is_settled());
    let decimals = ends.map(|end| decimals_for(end - 1.0, 1).min(4)).fold(digits, usize::max);
    let (value, interval) = told_apart(estimate, decimals, fixed);
    if comparison.lack.is_some() { Cell::new(value) } else { Cell::new(value).detail(interval) }
}

/// The same, marked as a ratio: "2.8×".
pub fn multiple(comparison: &Comparison) -> Cell {
    let cell = ratio(comparison);
    if cell.text.is_empty() { cell } else { Cell { text: format!("{}×", cell.text), ..cell } }
}

/// "24 of 38", with the share and its interval.
pub fn rate(rate: Rate) -> Cell {
    let half_widths = [rate.share() - rate.lo, rate.hi - rate.share()].into_iter().filter(|half| *half > 0.0);
    let decimals = decimals_for(half_widths.fold(1.0, f64::min) * 100.0, 1);
    let [share, lo, hi] = [rate.share(), rate.lo, rate.hi].map(|share| percent(share, decimals));
    Cell::new(phrase::of(rate.k, rate.n)).detail(format!("{share}, {lo} to {hi}"))
}

/// What `a` is, against `b`: faster or slower in a time or a speed, and else lower or higher.
pub fn verdict_words(measure: &Measure, verdict: Verdict) -> (&'static str, Tone) {
    match (verdict, measure.unit) {
        (Verdict::Lower, Unit::Time) | (Verdict::Higher, Unit::PerSecond) => ("faster", Tone::Settled),
        (Verdict::Higher, Unit::Time) | (Verdict::Lower, Unit::PerSecond) => ("slower", Tone::Settled),
        (Verdict::Lower, _) => ("lower", Tone::Settled),
        (Verdict::Higher, _) => ("higher", Tone::Settled),
        (Verdict::Inconclusive, _) => claim_words(ClaimVerdict::Inconclusive),
        (Verdict::InsufficientData, _) => claim_words(ClaimVerdict::InsufficientData),
    }
}

pub fn claim_words(verdict: ClaimVerdict) -> (&'static str, Tone) {
    match verdict {
        ClaimVerdict::Supported => ("supported", Tone::Settled),
        ClaimVerdict::Contradicted => ("contradicted", Tone::Against),
        ClaimVerdict::Inconclusive => ("inconclusive", Tone::Unsure),
        ClaimVerdict::InsufficientData => ("insufficient data", Tone::Lacking),
    }
}

/// The verdict, and in a word or two why there is none.
pub fn verdict(measure: &Measure, comparison: &Comparison) -> Cell {
    let (words, tone) = verdict_words(measure, comparison.verdict);
    let why = match comparison.lack {
        Some(Lack::Fixtures) => "fixtures".to_owned(),
        Some(Lack::SharedCases) => "no shared work".to_owned(),
        Some(Lack::Records(needed)) => format!("needs {}", phrase::count(needed)),
        Some(Lack::FailureUnknown) => "failures not recorded".to_owned(),
        Some(Lack::MeanOfFailures) => "some failed".to_owned(),
        Some(Lack::TookTurns) => "took turns".to_owned(),
        Some(Lack::BatchMeans) => "means of batches".to_owned(),
        None if comparison.depends() => DEPENDS.to_owned(),
        Some(Lack::NoAnswers) | None => String::new(),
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

pub fn rule_name(rule: Rule) -> &'static str {
    match rule {
        Rule::NearestRank => "nearest rank",
        Rule::Linear => "linear interpolation",
    }
}
