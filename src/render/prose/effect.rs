//! The size of a difference in words, and what its interval rules out.

use super::cells::tally;
use super::terms::{Quality, Terms};
use crate::analysis::Comparison;
use crate::phrase::{decimals_for, fixed};
use crate::render::figures::{ratio, relative};
use crate::render::notation::{Notation, UNBOUNDED, reach, scaled, told_apart, written};
use crate::render::view::View;
use crate::stats::{Estimate, Level, Verdict};
use crate::study::Unit;

/// Two sides that are further apart than this share are not "within" anything worth saying.
const NEAR: f64 = 0.3;

/// "the median time is 804 ms against 2.26 s".
pub fn values(terms: &Terms, comparison: &Comparison) -> Option<String> {
    let values = comparison.difference?.figures;
    let [a, b] = values.map(|value| written(terms.unit, value));
    let said = match values.iter().position(|value| value.is_infinite()) {
        Some(side) => {
            let (failing, other, value) = (&terms.names[side], &terms.names[1 - side], &[a, b][1 - side]);
            format!("the {} of {other} is {value}, while {failing} failed too often to have one", terms.figure)
        }
        None if a == b => format!("the {} is {a} for both", terms.figure),
        None => match terms.quality {
            Quality::Rightness => format!("the rate is {a} against {b}"),
            Quality::Count(_) => format!("the mean is {a} against {b}"),
            Quality::Pace(ref unit) => {
                let [statistic, a, b] =
                    [terms.figure.trim_end_matches(unit), a.trim_end_matches("/s"), b.trim_end_matches("/s")];
                format!("the {} is {a} against {b} {unit}", statistic.trim_end_matches(" of ").trim_end())
            }
            _ => format!("the {} is {a} against {b}", terms.figure),
        },
    };
    Some(if terms.spans_phases { format!("averaged over the phases, {said}") } else { said })
}

/// Whether the like-for-like gap is other than that of the pooled figures. With one cell, or means of even ones, it is not.
fn differs_from_pooled(comparison: &Comparison) -> bool {
    let [pooled, headline] =
        [comparison.difference, comparison.headline()].map(|it| it.map_or([0.0; 2], |it| it.figures));
    (0..2).any(|side| {
        pooled[side] != headline[side] && (pooled[side] - headline[side]).abs() >= 1e-9 * headline[side].abs()
    })
}

/// The two pooled figures, unless they would mislead: they point the other way, or come from an unequal mix of work.
pub fn fair_values(terms: &Terms, comparison: &Comparison) -> Option<String> {
    let is_reversed =
        comparison.is_settled() && Verdict::of_sign(comparison.estimate()?.value) != Some(comparison.verdict);
    let is_uneven = comparison.over_cells().is_some_and(|found| !found.uneven.is_empty());
    values(terms, comparison).filter(|_| !differs_from_pooled(comparison) || !(is_reversed || is_uneven))
}

/// The two figures, what the interval says of the gap, and how the cells went.
pub fn effect(view: &View, terms: &Terms, level: Level, comparison: &Comparison) -> Option<String> {
    let (is_apart, values) = (differs_from_pooled(comparison), fair_values(terms, comparison));
    let gap = gap(terms, level, comparison, is_apart);
    let said = match (values, gap) {
        (Some(values), Some(gap)) if is_apart => Some(format!("{values}, and like for like {gap}")),
        (Some(values), Some(gap)) => Some(format!("{values}, {gap}")),
        (values, gap) => values.or(gap.map(|gap| format!("like for like {gap}"))),
    };
    let tally = comparison.over_cells().map(|found| tally(view, terms, found, terms.winner(comparison.verdict)));
    Some(Vec::from_iter(said.into_iter().chain(tally)).join("; ")).filter(|said| !said.is_empty())
}

/// A clause of its own if it stands `apart` from the two figures, and else one that follows them.
fn gap(terms: &Terms, level: Level, comparison: &Comparison, apart: bool) -> Option<String> {
    let estimate = comparison.headline().map(|it| it.estimate).filter(|it| it.value.is_finite())?;
    let interval = format!("{}% interval", (level.confidence() * 1e4).round() / 1e2);
    // Values that never vary have no interval to give.
    let bracketed = |ends: &str| if ends.is_empty() { String::new() } else { format!(" ({interval} {ends})") };
    let is_closed = |it: &Estimate| [it.lo, it.hi].iter().all(|end| end.is_some_and(f64::is_finite));
    let share = comparison.relative().filter(|share| terms.unit != Unit::Flag && (is_closed(share) || apart));
    let joined = |after: &'static str, alone: &str| if apart { alone.to_owned() } else { after.to_owned() };
    let subject = match terms.unit {
        Unit::Time => format!("{} takes ", terms.again[0]),
        _ => format!("{} gives ", terms.again[0]),
    };
    Some(match (share, comparison.verdict) {
        (_, Verdict::Inconclusive) if !is_closed(&estimate) && comparison.failed != [0, 0] => {
            let fails_upward = (terms.good == Verdict::Lower) == estimate.hi.is_some_and(f64::is_infinite);
            let failing = &terms.names[usize::from(!fails_upward)];
            format!("{}{failing} failed so often that its true figure could be far worse", joined("but ", ""))
        }
        (None, _) => {
            let difference = Notation::new(terms.unit, [reach(estimate)]).difference(estimate);
            let ends = bracketed(&difference.detail);
            format!("{} {}{ends}", joined("a difference of", "the difference is"), difference.text)
        }
        (Some(share), Verdict::Inconclusive) if reach(share) <= NEAR => {
            // Rounded up, since it is a bound.
            let decimals = decimals_for(reach(share) * 100.0, 1);
            let step = 0.1_f64.powi(decimals as i32);
            let bound = fixed((reach(share) * 100.0 / step).ceil() * step, decimals);
            let ends = relative(comparison).detail;
            format!("{}they are within {bound}% of each other{}", joined("and ", ""), bracketed(&ends))
        }
        (Some(share), Verdict::Inconclusive) => {
            let is_wide = share.hi.is_some_and(|hi| hi >= 1.0);
            let (what, ends) =
                if is_wide { ("ratio", ratio(comparison)) } else { ("difference", relative(comparison)) };
            let range = match &*ends.detail {
                "" | UNBOUNDED => "almost anything".to_owned(),
                both if both.contains(" to ") => format!("anything from {both} ({interval})"),
                one => format!("{one} ({interval})"),
            };
            format!("{}the true {what} could be {range}", joined("but ", ""))
        }
        (Some(share), _) if share.value >= 1.0 => {
            let much = match terms.unit {
                Unit::Time => "long",
                Unit::PerSecond if !apart => "fast",
                _ => "much",
            };
            let ratio = ratio(comparison);
            format!("{}{} times as {much}{}", joined("or ", &subject), ratio.text, bracketed(&ratio.detail))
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
            format!("{}{value} {word}{}", joined("or ", &subject), bracketed(&ends))
        }
    })
}
