//! How the figures were computed, and from what.

use crate::analysis::Measured;
use crate::phrase::{counted, of, paragraph, percent};
use crate::render::document::{Block, Cell, Item, Part, Section, Supplement, Table};
use crate::render::figures::rule_name;
use crate::render::output::GENERATOR;
use crate::render::standing::Standing;
use crate::render::view::View;
use crate::stats::MIN_RUNS;
use crate::study::Input;

/// `summary.json` lists every input.
const MOST_INPUTS: usize = 200;

pub fn part(view: &View, standings: &[Standing], supplement: &Supplement, command: &str) -> Part {
    let items = method(view, standings).chain(supplement.method.iter().cloned());
    Part::new(
        "method",
        "Method",
        vec![Section::new("method-list", "", [Block::list(items)]), provenance(view, command)],
    )
}

/// Only what bears on this study.
fn method(view: &View, standings: &[Standing]) -> impl Iterator<Item = Item> {
    let study = view.study;
    let places = standings.iter().flat_map(|standing| &standing.ranking.places);
    let comparisons: Vec<_> = places.filter_map(|place| place.against_best.as_ref()).map(|it| &it.overall).collect();
    let is_pace = study.measure(study.main_measure()).is_pace();
    let any_measured = |test: fn(Measured) -> bool| is_pace && comparisons.iter().any(|it| test(it.measured));
    let is_apart = |it| matches!(it, Measured::Sittings { .. });
    let has_single_sittings =
        comparisons.iter().any(|it| is_apart(it.measured) && it.runs.iter().any(|runs| *runs < MIN_RUNS));
    let has_failures = study.table.statuses().iter().any(|status| status.has_failed());
    let percentiles = paragraph([
        Some(format!("The median and other percentiles are taken by {}.", rule_name(study.config.quantile))),
        has_failures
            .then(|| "A failure counts as slower than any answer, so nothing gains by failing fast.".to_owned()),
    ]);
    let intervals = "A 95% interval is the range of true values that fit the records. It speaks of this work on this \
                     setup, and not of any other.";
    let verdicts = paragraph([
        Some("There is a winner only where the interval of the difference leaves out 0. Having no winner does not show that two are equal.".to_owned()),
        any_measured(|it| matches!(it, Measured::Stretches { .. } | Measured::Sittings { .. }))
            .then(|| "Where one was measured after the other, the gap must be more than either drifted meanwhile.".to_owned()),
        (is_pace && has_single_sittings).then(|| {
            let gap = percent(study.config.between_runs, 0);
            format!("Separate sittings of one program can differ, so the gap must also be more than {gap}.")
        }),
        standings.iter().any(|it| it.modes().len() > 2).then(|| "Ranks allow for the number of pairs that are compared.".to_owned()),
    ]);
    let runs = format!(
        "Each run gives its own figure. From {MIN_RUNS} runs on, their spread gives the interval; fewer must all name \
         the same winner."
    );
    let items = [
        is_pace.then(|| Item::new("Percentiles", percentiles)),
        Some(Item::new("Intervals", intervals)),
        (!comparisons.is_empty()).then(|| Item::new("Verdicts", verdicts)),
        standings
            .iter()
            .flat_map(|it| &it.ranking.places)
            .any(|it| it.figure.runs > 1)
            .then(|| Item::new("Runs", runs)),
    ];
    items.into_iter().flatten()
}

fn provenance(view: &View, command: &str) -> Section {
    let study = view.study;
    let redaction = if study.config.redact {
        "Remote hosts appear as numbered aliases. Credentials, cloud account ids and home paths are removed."
    } else {
        "Off: text appears as it was recorded."
    };
    let facts = [
        Item::new("Command", format!("{command} (in the study's folder)")),
        Item::new("Version", GENERATOR),
        Item::new("Redaction", redaction),
    ];
    let row = |input: &Input| {
        let records =
            if input.rows.is_empty() { String::new() } else { format!(", {}", counted(input.rows.len(), "record")) };
        vec![Cell::new(study.shown(input.path)).detail(format!("{}{records}", input.format)), Cell::new(&input.sha256)]
    };
    let all = study.inputs.len();
    let rest =
        (all > MOST_INPUTS).then(|| format!("These are the first {}; summary.json has all.", of(MOST_INPUTS, all)));
    let config = study.config.sha256().map(|hash| vec![Cell::new("the configuration"), Cell::new(hash)]);
    let rows = study.inputs.iter().take(MOST_INPUTS).map(row).chain(config).collect();
    let inputs = Table::new("Input files".to_owned(), &["File", "SHA-256"], 2, rows, rest.unwrap_or_default());
    Section::new("provenance", "Provenance", [Block::list(facts), Block::table(inputs)])
}
