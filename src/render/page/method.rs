//! How the figures were computed, and from what.

use crate::analysis::InputSummary;
use crate::phrase::{count, counted};
use crate::render::GENERATOR;
use crate::render::document::{Block, Cell, Item, Part, Section, Table};
use crate::render::figures::{decimal_percent, rule_name};
use crate::render::view::View;
use crate::stats::{MIN_RECORDS, RESAMPLES};

/// `summary.json` lists every input.
const MOST_INPUTS: usize = 200;

pub fn part(view: &View, command: &str) -> Part {
    let sections = vec![Section::new("method-list", "", [Block::list(method(view))]), provenance(view, command)];
    super::part("method", "Method", sections)
}

fn method(view: &View) -> impl Iterator<Item = Item> {
    let summary = view.summary;
    let comparisons = summary.comparisons_made();
    let verifies = summary.runs.iter().any(|run| run.verification.is_some());
    let percentiles = format!(
        "By {}. A normal record without a full answer counts as infinitely slow, so a mode gains \
         nothing by failing fast.",
        rule_name(summary.rule)
    );
    let intervals = "All are at 95%. A percentile's is the exact bootstrap interval, widened to the \
         distribution-free ranks and, where times came in spells, widened again. A rate's is Clopper-Pearson. An \
         interval speaks of these cases in this sitting.";
    let comparing = format!(
        "This report makes {}. The p50 of pairs is resampled {} times from a fixed seed; other differences combine \
         the two intervals. A verdict needs {MIN_RECORDS} records a side and an interval that leaves out 0. \
         Inconclusive does not mean the same. Between equal modes, up to 1 comparison in 20 names a winner by \
         chance, and no correction is made for their number.",
        counted(comparisons, "comparison"),
        count(RESAMPLES)
    );
    let agreement = format!(
        "Where amounts are recorded, two quotes agree if they differ by at most {} of the primary, in exact decimals. \
         Elsewhere the recorded verdicts are counted.",
        decimal_percent(Some(summary.tolerance))
    );
    let items = [
        Some(Item::new("Percentiles", percentiles)),
        Some(Item::new("Intervals", intervals)),
        (comparisons > 0).then(|| Item::new("Comparisons", comparing)),
        verifies.then(|| Item::new("Agreement", agreement)),
    ];
    items.into_iter().flatten()
}

fn provenance(view: &View, command: &str) -> Section {
    let summary = view.summary;
    let redaction = if summary.redacted {
        "Remote hosts appear as numbered aliases. Credentials, URL queries, cloud account ids and \
         home paths are removed."
    } else {
        "Off: text appears as it was recorded."
    };
    let facts = [
        Item::new("Command", format!("{command} (in the study's folder)")),
        Item::new("Version", GENERATOR),
        Item::new("Redaction", redaction),
    ];
    let row = |input: &InputSummary| {
        let records = if input.records > 0 { format!(", {}", counted(input.records, "record")) } else { String::new() };
        vec![Cell::new(&input.path).detail(format!("{}{records}", input.format)), Cell::new(&input.sha256)]
    };
    let rest = if summary.inputs.len() > MOST_INPUTS { "summary.json lists the rest." } else { "" };
    let config = summary.config_sha256.iter().map(|hash| vec![Cell::new("the configuration"), Cell::new(hash)]);
    let rows = summary.inputs.iter().take(MOST_INPUTS).map(row).chain(config).collect();
    let inputs = Table::new("Input files".to_owned(), &["File", "SHA-256"], 2, rows, rest);
    Section::new("provenance", "Provenance", [Block::list(facts), Block::table(inputs)])
}
