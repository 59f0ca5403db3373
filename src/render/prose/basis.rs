//! The sentence that says what a verdict rests on, with all that a sceptic would hold against it.

use super::depends;
use super::terms::Terms;
use crate::analysis::{Comparison, Contrast, Figure, Judgement, Measured, Side, SplitCause, Statistic};
use crate::phrase::{count, counted, list, list_if_any, of};
use crate::render::view::View;
use crate::stats::{MIN_RUNS, Obstacle, Verdict};
use crate::study::{LabelId, RunId};

pub fn sentence(view: &View, terms: &Terms, contrast: &Contrast, judgement: &Judgement) -> String {
    let overall = &judgement.overall;
    let mut lead = format!("This rests on {}{}", size(view, contrast, overall), runs(view, contrast, judgement));
    if overall.lack.is_none() {
        lead += &format!(", measured {}", measured(view, terms, contrast, overall));
    }
    let (obstacle, remedy) = remedy(overall).unzip();
    lead.extend(obstacle);
    let mix = overall.split.as_ref().filter(|split| matches!(split.cause, SplitCause::MixDiffers));
    let clauses = [
        Some(lead),
        mix.and_then(|split| depends::mix(view, terms, contrast, split)),
        pooled(view, contrast, overall),
        failures(terms, overall),
        unshared(overall),
        list_if_any(judgement.set_aside.iter().map(|run| view.run_name(*run)), 3)
            .map(|runs| format!("no verdict can rest on {runs}")),
        tail(view, terms, contrast, overall),
        remedy,
    ];
    clauses.into_iter().flatten().collect::<Vec<_>>().join("; ") + "."
}

/// The records, and the distinct cases among them.
fn size(view: &View, contrast: &Contrast, comparison: &Comparison) -> String {
    let normal = if view.has_classes(&contrast.a.of.runs) { "normal " } else { "" };
    let records = |kind: &str| match comparison.sizes {
        [a, b] if a == b => format!("{} each", counted(a, &format!("{kind}record"))),
        [a, b] => format!("{} and {} {kind}records", count(a), count(b)),
    };
    match comparison.difference.and_then(|difference| difference.cases).map(|cases| cases.of) {
        None => records(normal),
        Some(cases) if comparison.sizes == [cases; 2] => counted(cases, &format!("{normal}case")),
        Some(1) => format!("{}, all of one {normal}case", records("")),
        Some(cases) => format!("{}, covering {} distinct {normal}cases", records(""), count(cases)),
    }
}

fn runs(view: &View, contrast: &Contrast, judgement: &Judgement) -> String {
    let shared: Vec<RunId> =
        judgement.runs.iter().map(|(run, _)| *run).filter(|run| !judgement.set_aside.contains(run)).collect();
    let environment = contrast.a.of.runs.first().and_then(|run| view.study.runs[*run].environment);
    let run = environment.map_or("run".to_owned(), |name| format!("{} run", view.study.shown(name)));
    match judgement.overall.runs {
        [a, b] if a == b && a == shared.len() && view.study.runs.len() > 1 => view.in_runs(&shared),
        [0 | 1, 0 | 1] if environment.is_none() => String::new(),
        [0 | 1, 0 | 1] if !shared.is_empty() => format!(" in one {run}"),
        [a, b] if a == b => format!(" in {} each", counted(a, &run)),
        [a, b] => format!(" in {} and {} {run}s", count(a), count(b)),
    }
}

fn measured(view: &View, terms: &Terms, contrast: &Contrast, comparison: &Comparison) -> String {
    let order = |later: Side| (later.of(terms.again.each_ref()), later.other().of(terms.again.each_ref()));
    let (how, detail) = match comparison.measured {
        Measured::Shuffled => ("in turns, in a varying order", None),
        Measured::Mixed => ("in a mixed order", None),
        Measured::FixedOrder { later, straight_after } => {
            let ((later, earlier), straight) = (order(later), if straight_after { "straight " } else { "" });
            ("in a fixed order", Some(format!("{later} always {straight}after {earlier}")))
        }
        Measured::Stretches { later } => {
            let (later, earlier) = order(later);
            ("one after the other", Some(format!("all of {earlier}, then all of {later}")))
        }
        Measured::Sittings { later: Some(later), seconds_apart: Some(seconds) } if seconds >= 60.0 => {
            let (later, earlier) = order(later);
            return format!("in separate sittings ({later} {} after {earlier})", span(seconds));
        }
        Measured::Sittings { .. } => return "in separate sittings".to_owned(),
    };
    // A tool writes its records as it takes them, but anyone may sort a table.
    let (study, of) = (view.study, &contrast.a.of);
    let first = of.runs.iter().find_map(|run| study.records(*run, of.mode)?.rows(of.class).first().copied());
    let is_inferred =
        first.is_some_and(|row| study.table.started_ns(row).is_none() && study.input_of(row).format == "table");
    let details = Vec::from_iter(detail.into_iter().chain(is_inferred.then(|| "going by the rows".to_owned())));
    if details.is_empty() { how.to_owned() } else { format!("{how} ({})", details.join(", ")) }
}

/// "a day", "3 hours".
fn span(seconds: f64) -> String {
    let units = [(86_400.0, "day", "a day"), (3_600.0, "hour", "an hour"), (60.0, "minute", "a minute")];
    let (length, noun, one) = units.into_iter().find(|(length, ..)| seconds >= 0.95 * length).unwrap_or(units[2]);
    let number = (seconds / length).round();
    if number == 1.0 { one.to_owned() } else { counted(number, noun) }
}

/// Where the way of measuring is what stops a verdict: why, and which way would give one.
pub fn remedy(comparison: &Comparison) -> Option<(&'static str, String)> {
    const SHUFFLE: &str = "a verdict would take measuring them in shuffled turns";
    match comparison.difference?.obstacle.filter(|_| comparison.verdict == Verdict::Inconclusive)? {
        Obstacle::Drift => Some((", so drift alone could explain the gap", SHUFFLE.to_owned())),
        Obstacle::SittingGap => {
            Some((", which alone could explain the gap", format!("{SHUFFLE}, or {MIN_RUNS} runs of each")))
        }
        Obstacle::CasesDisagree | Obstacle::Records(_) => None,
    }
}

fn failures(terms: &Terms, comparison: &Comparison) -> Option<String> {
    let sides = (0..2).filter(|side| comparison.failed[*side] > 0);
    let ranked = |side: usize| {
        format!("{} records of {}", of(comparison.failed[side], comparison.sizes[side]), terms.again[side])
    };
    let counts = if comparison.failed.iter().sum::<usize>() == 1 { "counts" } else { "count" };
    match comparison.failed {
        [0, 0] => comparison.assumes_answers.then(|| "the records do not say whether any failed".to_owned()),
        _ if terms.is_pace() => Some(format!("{} failed, and {counts} as slowest", list(sides.map(ranked), 2))),
        _ => {
            let plain =
                |side: usize| format!("{} of {}", counted(comparison.failed[side], "record"), terms.again[side]);
            Some(format!("{} failed", list(sides.map(plain), 2)))
        }
    }
}

/// The labels whose groups lie far apart, and which the figures of the first sentence join.
fn pooled(view: &View, contrast: &Contrast, comparison: &Comparison) -> Option<String> {
    let (of, grouping) = (&contrast.a.of, view.evaluator.grouping(&contrast.a.of.runs));
    let is_free = |label: &&LabelId| comparison.split.is_none() && of.conditions.iter().all(|it| it.label != **label);
    let labels = list_if_any(grouping.iter().filter(is_free).map(|label| view.label_name(*label)), 3)?;
    Some(format!("all values of {labels} are counted together"))
}

fn unshared(comparison: &Comparison) -> Option<String> {
    let records: usize = comparison.left_out.iter().map(|side| side.records).sum();
    (records > 0).then(|| format!("only cases that both have count, which leaves out {}", counted(records, "record")))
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

fn tail(view: &View, terms: &Terms, contrast: &Contrast, overall: &Comparison) -> Option<String> {
    let tail = at_the_tail(view, contrast).filter(|_| overall.split.is_none())?;
    let verdict = view.evaluator.judge(&tail).overall.verdict;
    terms.winner(verdict).filter(|_| verdict != overall.verdict)?;
    Some(format!("in the slowest 5% (the p95), {} {}", terms.again[0], terms.predicate(verdict)))
}
