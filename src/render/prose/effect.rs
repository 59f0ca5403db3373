//! The size of a difference in words, and what its interval rules out.

use super::terms::Terms;
use crate::analysis::Comparison;
use crate::phrase::{decimals_for, fixed};
use crate::render::figures::{ratio, relative};
use crate::render::notation::{Notation, reach, scaled, told_apart, written};
use crate::stats::{Estimate, Level, Verdict};
use crate::study::Unit;

/// Two sides that are further apart than this share are not "within" anything worth saying.
const NEAR: f64 = 0.3;

/// "the median time is 804 ms against 2.26 s".
pub fn values(terms: &Terms, comparison: &Comparison) -> Option<String> {
    let values = comparison.difference.map(|difference| [difference.a.value, difference.b.value])?;
    let [a, b] = values.map(|value| written(terms.unit, value));
    Some(match values.iter().position(|value| value.is_infinite()) {
        Some(side) => {
            let (failing, other, value) = (&terms.names[side], &terms.names[1 - side], &[a, b][1 - side]);
            format!("the {} of {other} is {value}, while {failing} failed too often to have one", terms.figure)
        }
        // Their unit says what they are, and "the median tokens a second is" would stumble.
        None => match terms.figure.split_once(' ').filter(|_| terms.figure.ends_with(" a second")) {
            Some((statistic @ ("median" | "mean"), unit)) => {
                format!("the {statistic} is {} against {} {unit}", a.trim_end_matches("/s"), b.trim_end_matches("/s"))
            }
            _ if terms.unit == Unit::Flag && a != b => format!("the rate is {a} against {b}"),
            _ if terms.things().is_some() => format!("the mean is {a} against {b}"),
            _ if a == b => format!("the {} is {a} for both", terms.figure),
            _ => format!("the {} is {a} against {b}", terms.figure),
        },
    })
}

/// The two figures, and what the interval says of their difference.
pub fn effect(terms: &Terms, level: Level, comparison: &Comparison) -> Option<String> {
    let (values, estimate) = (values(terms, comparison)?, comparison.estimate()?);
    let interval = format!("{}% interval", (level.confidence() * 1e4).round() / 1e2);
    let is_closed = |it: &Estimate| [it.lo, it.hi].iter().all(|end| end.is_some_and(f64::is_finite));
    let share = comparison.relative().filter(|share| is_closed(share) && terms.unit != Unit::Flag);
    let difference = Notation::of_comparisons(terms.unit, [comparison]).difference(estimate);
    let rest = match (share, comparison.verdict) {
        _ if estimate.value.is_infinite() => return Some(values),
        (_, Verdict::Inconclusive) if !is_closed(&estimate) && comparison.failed != [0, 0] => {
            let failing = &terms.names[usize::from(comparison.failed[0] < comparison.failed[1])];
            format!("but {failing} failed so often that its true figure could be far worse")
        }
        (None, _) => format!("a difference of {} ({interval} {})", difference.text, difference.detail),
        (Some(share), Verdict::Inconclusive) if reach(share) <= NEAR => {
            // Rounded up, since it is a bound.
            let decimals = decimals_for(reach(share) * 100.0, 1);
            let step = 0.1_f64.powi(decimals as i32);
            let bound = fixed((reach(share) * 100.0 / step).ceil() * step, decimals);
            format!("and they are within {bound}% of each other ({interval} {})", relative(comparison).detail)
        }
        (Some(share), Verdict::Inconclusive) => {
            let is_wide = share.hi.is_some_and(|hi| hi >= 1.0);
            let (what, ends) =
                if is_wide { ("ratio", ratio(comparison)) } else { ("difference", relative(comparison)) };
            let from = if ends.detail.contains(" to ") { "anything from " } else { "" };
            format!("but the true {what} could be {from}{} ({interval})", ends.detail)
        }
        (Some(share), _) if share.value >= 1.0 => {
            let much = match terms.unit {
                Unit::Time => "long",
                Unit::PerSecond => "fast",
                _ => "much",
            };
            let ratio = ratio(comparison);
            format!("or {} times as {much} ({interval} {})", ratio.text, ratio.detail)
        }
        (Some(share), verdict) => {
            let (sign, word) = if verdict == Verdict::Lower { (-100.0, "less") } else { (100.0, "more") };
            let mut size = scaled(share, |share| share * sign);
            if verdict == Verdict::Lower {
                (size.lo, size.hi) = (size.hi, size.lo);
            }
            let decimals = decimals_for(size.value, 2).max(size.lo.map_or(0, |lo| decimals_for(lo, 1)));
            let decimals = decimals.max(decimals_for(100.0 - size.value, 1));
            let (value, ends) = told_apart(size, decimals, |it, decimals| fixed(it, decimals) + "%");
            format!("or {value} {word} ({interval} {ends})")
        }
    };
    Some(format!("{values}, {rest}"))
}
