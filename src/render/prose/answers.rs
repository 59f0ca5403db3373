//! What one environment's runs come to, in the sentences that open a report.

use super::{MOST_NAMED, scrutiny, verdict};
use crate::analysis::{Cell, RunSummary, Subject};
use crate::claims::{Judged, RunVerdict};
use crate::phrase::{self, count, counted, duration, list, list_if_any};
use crate::render::document::Item;
use crate::render::figures::claim_words;
use crate::render::view::View;
use crate::stats::Verdict;
use crate::study::{Class, Environment};

/// The comparisons that the opening has room for.
const MOST_COMPARISONS: usize = 6;

/// The environments, those that can answer a question before those that cannot.
pub fn environments(view: &View) -> Vec<Environment> {
    let mut environments: Vec<Environment> = view.summary.environments().collect();
    environments.sort_by_key(|it| {
        view.summary.questions(*it).iter().all(|question| question.verdict() == Verdict::InsufficientData)
    });
    environments
}

pub fn title(environment: Environment) -> &'static str {
    match environment {
        Environment::Hosted => "Hosted runs",
        Environment::Local => "Local runs",
        Environment::Unlabelled => "Unlabelled runs",
    }
}

pub fn verdicts(view: &View, environment: Environment) -> Vec<Item> {
    let questions = view.summary.questions(environment);
    let (lacking, judged): (Vec<_>, Vec<_>) =
        questions.iter().partition(|it| it.verdict() == Verdict::InsufficientData);
    // Those most in doubt come first. If room is short, those furthest apart get half of it.
    let left_out = judged.len().saturating_sub(MOST_COMPARISONS);
    let has_room = |place: &usize| !(MOST_COMPARISONS / 2..MOST_COMPARISONS / 2 + left_out).contains(place);
    let mut items: Vec<Item> =
        (0..judged.len()).filter(has_room).map(|place| verdict::answer(view, judged[place])).collect();
    items.extend(lacking.first().map(|first| {
        let others = (lacking.len() > 1)
            .then(|| format!("There is no verdict on {} of modes either.", counted(lacking.len() - 1, "other pair")));
        Item { details: others.into_iter().collect(), ..verdict::answer(view, first) }
    }));
    if left_out > 0 {
        items
            .push(Item::new("more", format!("The report also compares {} of modes.", counted(left_out, "other pair"))));
    }
    if questions.is_empty() && view.summary.modes.len() > 1 && view.summary.runs_in(environment).count() > 1 {
        let advice =
            "No run has two modes, and modes are compared within a run. A [[run]] glob in report.toml merges files.";
        items.push(Item::new("no comparison", advice));
    }
    items
}

/// Latency, answers and agreement on normal cases. Runs are named, never added up.
pub fn figures(view: &View, environment: Environment) -> Vec<Item> {
    let runs: Vec<&RunSummary> = view.summary.runs_in(environment).collect();
    let item = |label, [lead, by_run]: [&str; 2], subject, say: fn(&RunSummary) -> Option<String>| {
        let mut alike = indexmap::IndexMap::<String, Vec<&String>>::new();
        for (run, said) in runs.iter().filter_map(|run| Some((run, say(run)?))) {
            alike.entry(said).or_default().push(&run.name);
        }
        let (first, first_runs) = alike.first()?;
        let notes = view.notes(runs.iter().copied(), &[], subject);
        if first_runs.len() == runs.len() {
            let every = if runs.len() > 1 { " in every run" } else { "" };
            return Some(Item { notes, ..Item::new(label, format!("{lead} {first}{every}.")) });
        }
        let named = alike.iter().take(MOST_NAMED).map(|(said, runs)| format!("{}: {said}.", list(runs, 3)));
        let rest = (alike.len() > MOST_NAMED).then(|| "The other runs are below.".to_owned());
        Some(Item { notes, details: named.chain(rest).collect(), ..Item::new(label, by_run) })
    };
    let items = [
        scrutiny::verification(runs.iter().copied()).map(|said| Item::new("verification", said)),
        item(
            "latency",
            ["The median time to a full answer is", "The median time to a full answer:"],
            Subject::NormalLatency,
            medians,
        ),
        item("answers", ["Of the normal records,", "Of the normal records:"], Subject::Success, full_answers),
        item("agreement", ["On normal cases,", "On normal cases:"], Subject::Agreement, agreement),
    ];
    items.into_iter().flatten().collect()
}

fn medians(run: &RunSummary) -> Option<String> {
    let median = |cell: &Cell| {
        let latency = cell.latency?;
        let caveat = match latency.p50.estimate.hi {
            _ if cell.counts.fixtures_only => " (fixtures)".to_owned(),
            None => format!(" (n = {})", latency.n),
            _ => String::new(),
        };
        let time = latency.p50.estimate.value;
        Some(format!(
            "{} for {}{caveat}",
            if time.is_finite() { duration(time) } else { "never reached".to_owned() },
            cell.mode
        ))
    };
    let mut fastest_first: Vec<&Cell> = run.cells_of(Class::Normal).collect();
    fastest_first.sort_by_key(|cell| cell.latency.map(|latency| latency.p50.estimate.value.to_bits()));
    list_if_any(fastest_first.into_iter().filter_map(median), MOST_NAMED)
}

fn full_answers(run: &RunSummary) -> Option<String> {
    run.cells_of(Class::Normal).next()?;
    let short = run.cells_of(Class::Normal).filter(|cell| cell.counts.full_answers < cell.counts.records);
    let short = short.map(|cell| {
        format!("{} in {}", phrase::of(cell.counts.records - cell.counts.full_answers, cell.counts.records), cell.mode)
    });
    Some(match list(short, MOST_NAMED) {
        none if none.is_empty() && run.assumes_answers => {
            "all count as answered, since no column says whether one failed".to_owned()
        }
        none if none.is_empty() => "all got a full answer".to_owned(),
        some => format!("{some} got no full answer"),
    })
}

fn agreement(run: &RunSummary) -> Option<String> {
    let say = |cell: &Cell| {
        let agreement = cell.counts.agreement?;
        let unverified = if agreement.unverified > 0 {
            format!(" ({} more went unverified)", count(agreement.unverified))
        } else {
            String::new()
        };
        Some(format!("{} compared quotes agree{unverified}", phrase::of(agreement.agreed, agreement.compared)))
    };
    list_if_any(run.cells_of(Class::Normal).filter_map(say), MOST_NAMED)
}

pub fn claim(claim: &Judged) -> Item {
    let (label, tone) = claim_words(claim.verdict);
    let surprise =
        if claim.is_as_expected() { String::new() } else { format!(" (expected: {})", claim_words(claim.expected).0) };
    let in_run = |run: &RunVerdict| {
        let verdict = if claim.runs.len() > 1 { format!("{}: ", claim_words(run.verdict).0) } else { String::new() };
        format!("In {}{}, {verdict}{}.", run.run, if run.simulated { " (simulated)" } else { "" }, run.evidence)
    };
    let mut details: Vec<String> =
        claim.says.iter().map(|_| claim.test.clone()).chain(claim.runs.iter().map(in_run)).collect();
    details.extend(claim.runs.is_empty().then(|| "No run has these records.".to_owned()));
    Item { tone, details, ..Item::new(label, format!("{}{surprise}", claim.says.as_ref().unwrap_or(&claim.test))) }
}
