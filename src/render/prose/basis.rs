//! The sentence that says what a verdict rests on, with all that a sceptic would hold against it.

use super::depends;
use super::terms::Terms;
use crate::analysis::{Comparison, Contrast, Figure, Measured, Obstacle, Side, Statistic};
use crate::phrase::{count, counted, list_if_any};
use crate::render::view::View;
use crate::stats::MIN_UNITS;

/// How the two were measured, the bare facts in brackets, and then whatever weighs on the verdict.
pub fn sentence(view: &View, terms: &Terms, contrast: &Contrast, comparison: &Comparison) -> String {
    let set_aside = list_if_any(view.evaluator.set_aside(contrast).into_iter().map(|run| view.run_name(run)), 3);
    let facts = [
        Some(size(view, contrast, comparison)),
        runs(view, contrast, comparison),
        unshared(contrast, comparison),
        set_aside.map(|runs| format!("not counting {runs}")),
        (comparison.from_other_times > 0).then(|| {
            format!(
                "not counting {} from times when only one of them ran",
                counted(comparison.from_other_times, "record")
            )
        }),
        order_is_inferred(view, contrast, comparison).then(|| "order as in the file".to_owned()),
        (comparison.assumes_answers && comparison.failed == [0, 0])
            .then(|| "with nothing to say whether any failed".to_owned()),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
    let mut said = match comparison.lack {
        None if contrast.a.statistic.joins_runs() => format!("That is from {facts}"),
        None => format!("They were measured {} ({facts})", measured(terms, comparison)),
        Some(_) => format!("That is from {facts}"),
    };
    // The sample of a pass@k holds cases, and does not know of single failures.
    let failures = failures(terms, comparison).filter(|_| !contrast.a.statistic.is_pass());
    let clauses = [failures, tail(view, terms, contrast, comparison), depends::mix(view, terms, contrast, comparison)];
    said.extend(remedy(comparison).map(|remedy| format!(", so {remedy}")));
    said.extend(clauses.into_iter().flatten().map(|clause| format!(", and {clause}")));
    said + "."
}

/// The records, and the distinct cases among them.
fn size(view: &View, contrast: &Contrast, comparison: &Comparison) -> String {
    let normal = if view.has_classes(&contrast.a.of.runs) { "normal " } else { "" };
    let records = |kind: &str| match comparison.sizes {
        [a, b] if a == b => format!("{} each", counted(a, &format!("{kind}record"))),
        [a, b] => format!("{} and {} {kind}records", count(a), count(b)),
    };
    match comparison.cases.map(|cases| cases.of) {
        None => records(normal),
        Some(cases) if comparison.sizes == [cases; 2] => counted(cases, &format!("{normal}case")),
        Some(1) => format!("{}, all of one {normal}case", records("")),
        Some(cases) => format!("{}, {} distinct {normal}cases", records(""), count(cases)),
    }
}

fn runs(view: &View, contrast: &Contrast, comparison: &Comparison) -> Option<String> {
    let [ours, theirs] = &comparison.runs;
    let shared = Vec::from_iter(ours.iter().copied().filter(|run| theirs.binary_search(run).is_ok()));
    let environment = contrast.a.of.runs.first().and_then(|run| view.study.runs[*run].environment);
    let run = environment.map_or("run".to_owned(), |name| format!("{} run", view.study.shown(name)));
    Some(match [ours.len().max(1), theirs.len().max(1)] {
        [a, b] if a == b && a == shared.len() && view.study.runs.len() > 1 => {
            format!("in {}", view.runs_named(&shared))
        }
        [0 | 1, 0 | 1] if environment.is_none() => return None,
        [0 | 1, 0 | 1] if !shared.is_empty() => format!("in one {run}"),
        [a, b] if a == b => format!("in {} each", counted(a, &run)),
        [a, b] => format!("in {} and {} {run}s", count(a), count(b)),
    })
}

fn measured(terms: &Terms, comparison: &Comparison) -> String {
    let order = |later: Side| (later.of(terms.again.each_ref()), later.other().of(terms.again.each_ref()));
    match comparison.measured {
        Measured::Shuffled => "in shuffled turns".to_owned(),
        Measured::Mixed => "in a mixed order".to_owned(),
        Measured::FixedOrder { later, straight_after, .. } => {
            let ((later, earlier), straight) = (order(later), if straight_after { "straight " } else { "" });
            format!("in a fixed order, {later} always {straight}after {earlier}")
        }
        Measured::Stretches { later: Some(later), .. } => {
            let (later, earlier) = order(later);
            format!("one after the other, {earlier} before {later}")
        }
        Measured::Stretches { later: None, .. } => "in long stretches of each".to_owned(),
        Measured::Sittings { later: Some((later, seconds)), .. } if seconds >= 60.0 => {
            let (later, earlier) = order(later);
            format!("in separate sittings, {later} {} after {earlier}", span(seconds))
        }
        Measured::Sittings { .. } => "in separate sittings".to_owned(),
    }
}

/// A tool writes its records as it takes them, but anyone may sort a table that has no start times.
fn order_is_inferred(view: &View, contrast: &Contrast, comparison: &Comparison) -> bool {
    let (study, of) = (view.study, &contrast.a.of);
    let first = of.runs.iter().find_map(|run| study.records(*run, of.mode)?.rows(of.class).first().copied());
    let may_be_sorted = |row| study.table.started_ns(row).is_none() && !study.table.traits(row).one_sitting;
    comparison.lack.is_none()
        && !contrast.a.statistic.joins_runs()
        && !matches!(comparison.measured, Measured::Sittings { .. })
        && first.is_some_and(may_be_sorted)
}

/// "a day", "3 hours".
fn span(seconds: f64) -> String {
    let units = [(86_400.0, "day", "a day"), (3_600.0, "hour", "an hour"), (60.0, "minute", "a minute")];
    let (length, noun, one) = units.into_iter().find(|(length, ..)| seconds >= 0.95 * length).unwrap_or(units[2]);
    let number = (seconds / length).round();
    if number == 1.0 { one.to_owned() } else { counted(number, noun) }
}

/// Where the way of measuring is what stops a verdict, more records of the same kind would not help.
pub fn remedy(comparison: &Comparison) -> Option<String> {
    match comparison.obstacle? {
        Obstacle::Drift => Some("the gap may be drift, which only shuffled turns would rule out".to_owned()),
        Obstacle::FixedOrder => {
            Some("the gap may come from the order, which only shuffled turns would rule out".to_owned())
        }
        Obstacle::SittingGap => {
            Some(format!("a verdict would take shuffled turns, or {MIN_UNITS} runs of each in turn"))
        }
        Obstacle::CasesDisagree | Obstacle::RunsDisagree => None,
    }
}

fn failures(terms: &Terms, comparison: &Comparison) -> Option<String> {
    let said = |side: usize| format!("{} of {}", counted(comparison.failed[side], "record"), terms.again[side]);
    let failed = list_if_any((0..2).filter(|side| comparison.failed[*side] > 0).map(said), 2)?;
    Some(format!("{failed} failed{}", if terms.is_pace() { ", counted as slowest" } else { "" }))
}

fn unshared(contrast: &Contrast, comparison: &Comparison) -> Option<String> {
    let of_cases: usize = comparison.left_out.iter().map(|side| side.records).sum();
    if contrast.a.statistic.is_pass() {
        return (of_cases > 0).then(|| format!("leaving out {} that one tried too seldom", counted(of_cases, "case")));
    }
    let of_cells = comparison.like_for_like.as_ref().map_or(0, |found| found.left_out);
    let work = if of_cells > 0 { "work that one lacks or hardly did" } else { "cases that one lacks" };
    (of_cases + of_cells > 0).then(|| format!("leaving out {} of {work}", counted(of_cases + of_cells, "record")))
}

/// The same two sides at the p95, where the contrast is of the medians of single times.
pub fn at_the_tail(view: &View, contrast: &Contrast) -> Option<Contrast> {
    let tail = |figure: &Figure| Figure { statistic: Statistic::P95, ..figure.clone() };
    (contrast.a.statistic == Statistic::P50 && view.has_tail(contrast.a.measure)).then(|| Contrast {
        a: tail(&contrast.a),
        b: tail(&contrast.b),
        level: contrast.level,
    })
}

pub fn tail(view: &View, terms: &Terms, contrast: &Contrast, comparison: &Comparison) -> Option<String> {
    let tail = at_the_tail(view, contrast).filter(|_| comparison.split.is_none())?;
    let verdict = view.evaluator.comparison(&tail).verdict;
    terms.winner(verdict).filter(|_| verdict != comparison.verdict)?;
    Some(format!("at the p95 {} {}", terms.again[0], terms.predicate(verdict)))
}
