//! A claim's verdict in words, with the figures that it rests on.

use serde_json::{Value, json};

use crate::analysis::{Lack, Obstacle, Split};
use crate::claims::{Dimension, Evidence, Judged, Reading, RunVerdict};
use crate::phrase::{self, count, counted, list};
use crate::render::document::Item;
use crate::render::figures::claim_words;
use crate::stats::Estimate;
use crate::study::Study;

/// The runs of a claim that are spelled out. Its JSON has them all.
const MOST_RUNS: usize = 8;

pub fn claim_item(study: &Study, claim: &Judged) -> Item {
    let (label, tone) = claim_words(claim.verdict);
    let surprise =
        if claim.is_as_expected() { String::new() } else { format!(" (expected: {})", claim_words(claim.expected).0) };
    let in_run = |run: &RunVerdict| {
        let verdict = if claim.runs.len() > 1 { format!("{}: ", claim_words(run.verdict).0) } else { String::new() };
        let simulated = if run.simulated { " (simulated)" } else { "" };
        format!("In {}{simulated}, {verdict}{}.", run.run, evidence(study, &run.evidence))
    };
    let mut runs: Vec<&RunVerdict> = claim.runs.iter().collect();
    if runs.len() > MOST_RUNS {
        runs.sort_by_key(|run| run.verdict == claim.expected);
    }
    let mut details = Vec::from_iter(claim.says.iter().map(|_| claim.test.clone()));
    details.extend(claim.joined.iter().map(|joined| format!("{}, {}.", opening(claim), evidence(study, joined))));
    details.extend(runs.iter().take(MOST_RUNS).copied().map(in_run));
    details.extend((runs.len() > MOST_RUNS).then(|| format!("And {}.", counted(runs.len() - MOST_RUNS, "other run"))));
    details.extend((runs.is_empty() && claim.joined.is_none()).then(|| "No run has these records.".to_owned()));
    details.extend(claim.hint.iter().map(|hint| format!("That number is {hint}.")));
    Item { tone, details, ..Item::new(label, format!("{}{surprise}", claim.says.as_ref().unwrap_or(&claim.test))) }
}

fn opening(claim: &Judged) -> &'static str {
    if claim.runs.is_empty() { "Between the runs" } else { "Over all the runs" }
}

/// All that a verdict rests on, in one clause.
pub fn grounds(study: &Study, claim: &Judged) -> String {
    match &claim.joined {
        Some(joined) => format!("{}, {}", opening(claim).to_lowercase(), evidence(study, joined)),
        None if claim.runs.is_empty() => "no run has these records".to_owned(),
        None if study.runs.len() == 1 => evidence(study, &claim.runs[0].evidence),
        None => list(claim.runs.iter().map(|run| format!("in {}, {}", run.run, evidence(study, &run.evidence))), 3),
    }
}

pub fn claim_json(study: &Study, claim: &Judged) -> Value {
    let run =
        |run: &RunVerdict| json!({"run": run.run, "verdict": run.verdict, "evidence": evidence(study, &run.evidence)});
    json!({
        "id": claim.id,
        "verdict": claim.verdict,
        "expect": claim.expected,
        "says": claim.says,
        "test": claim.test,
        "evidence": claim.joined.as_ref().map(|joined| evidence(study, joined)),
        "hint": claim.hint,
        "runs": Vec::from_iter(claim.runs.iter().map(run)),
    })
}

fn evidence(study: &Study, evidence: &Evidence) -> String {
    let Some(reading) = &evidence.reading else { return "the records have no such figure".to_owned() };
    let noun = match reading.dimension {
        _ if reading.comparison.is_none() => "",
        Dimension::Ratio => "the ratio is ",
        _ => "the difference is ",
    };
    match (reading.lack, reading.estimate, &evidence.restated) {
        (Some(Lack::FailureUnknown), ..) => "nothing in the records says whether one failed".to_owned(),
        (Some(Lack::SharedCases), ..) => "the two sides did no work in common".to_owned(),
        (Some(Lack::NoAnswers), ..) => format!("{noun}undefined, since neither mode has a full answer there"),
        (Some(Lack::MeanOfFailures), ..) => "a failed record has no time, so this mean needs of=answered".to_owned(),
        (Some(Lack::TookTurns), ..) => "the two took turns, so each waited for the other".to_owned(),
        (_, None, _) => "that end is open".to_owned(),
        (.., Some(restated)) => {
            format!("the records give {restated}{}", counts(reading).map(|it| format!(" ({it})")).unwrap_or_default())
        }
        (_, Some(estimate), None) => match reading.comparison.as_ref().and_then(|it| it.split.as_ref()) {
            Some(split) => by_group(study, split),
            None => format!("{noun}{}{}", with_interval(reading, estimate), obstacle(reading)),
        },
    }
}

/// The counts of a rate.
fn counts(reading: &Reading) -> Option<String> {
    let counts = phrase::of(reading.k?, reading.n);
    Some(match reading.agreement {
        Some(agreement) => format!("{counts} quotes, with {} unverified", count(agreement.unverified)),
        None => counts,
    })
}

fn with_interval(reading: &Reading, Estimate { value, lo, hi }: Estimate) -> String {
    let value = reading.written(Some(value));
    if lo.is_some() && lo == hi && reading.lack.is_none() {
        return value;
    }
    let interval = match (lo, hi) {
        (None, None) => "both ends open".to_owned(),
        _ => format!("95% interval {} to {}", reading.written(lo), reading.written(hi)),
    };
    let n = count(reading.n);
    let basis = match (counts(reading), reading.agreement.and_then(|it| it.records), reading.lack) {
        (Some(counts), Some(records), _) => {
            format!("{counts}; all quotes agree in {} records, {interval}", phrase::of(records.k, records.n))
        }
        (Some(counts), ..) => format!("{counts}, {interval}"),
        (.., Some(Lack::Fixtures)) => format!("n = {n}, with fixtures, which support no verdict"),
        (.., Some(Lack::BatchMeans)) => format!("n = {n}, of means of batches, which hide the slowest operations"),
        (.., Some(Lack::Records(needed))) => {
            format!("n = {n}, and a verdict needs {} a side", counted(needed, "record"))
        }
        _ => format!("{interval}, n = {n}"),
    };
    format!("{value} ({basis})")
}

fn obstacle(reading: &Reading) -> &'static str {
    match reading.comparison.as_ref().and_then(|comparison| comparison.obstacle) {
        Some(Obstacle::Drift) => "; the sides did not run in turns, and drift could explain that much",
        Some(Obstacle::SittingGap) => "; the sides ran in separate sittings, which can differ by that much",
        Some(Obstacle::CasesDisagree) => "; the cases do not agree on a winner",
        Some(Obstacle::RunsDisagree) => "; the runs do not agree on a winner",
        Some(Obstacle::FixedOrder) => "; the sides ran in a fixed order, which could explain that much",
        None => "",
    }
}

/// The pooled figure may point the wrong way, so only the groups are quoted.
fn by_group(study: &Study, split: &Split) -> String {
    let labels = list(split.labels.iter().map(|label| study.publishable(&study.label(*label).name)), 3);
    let changes = split.groups.iter().filter_map(|(conditions, comparison)| {
        let values =
            conditions.iter().map(|it| it.value.as_deref().map_or("none".to_owned(), |it| study.publishable(it)));
        let change = comparison.relative()?.value * 100.0;
        Some(format!("{}% at {}", phrase::signed(change, 0), Vec::from_iter(values).join("/")))
    });
    let changes = phrase::list_if_any(changes, 6).map(|said| format!(", and the first side differs by {said}"));
    format!("each {labels} is judged apart{}", changes.unwrap_or_default())
}
