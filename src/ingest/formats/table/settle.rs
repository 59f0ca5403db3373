//! What only all the rows of a table can tell: its mode, its cases and its runs.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use rust_decimal::prelude::ToPrimitive;

use super::cases::CaseColumns;
use super::columns::{MODES, RUNS, names_blocks};
use crate::ingest::fields::{flag, is_same_name};
use crate::stats::MIN_RECORDS;
use crate::study::{Batch, Config, LabelId, LabelKind, Measure, Row, Text, Tokens};
use crate::{Error, Result};

/// With fewer rows of a mode to each number, the numbers count repeats.
const ROWS_A_RUN: usize = 5;
const MOST_BLOCKS: usize = 32;

/// What the tables that are read together know of each other.
#[derive(Default)]
pub struct Tables {
    /// How many in each folder lack a column of modes.
    pub without_modes: HashMap<PathBuf, usize>,
    pub cases: CaseColumns,
}

fn first_among(names: &[&str], batch: &Batch) -> impl Iterator<Item = LabelId> {
    names.iter().filter_map(|name| batch.label_ids().find(|label| is_same_name(batch.label_name(*label), name)))
}

fn distinct(label: LabelId, batch: &Batch) -> impl Iterator<Item = &str> {
    let (mut seen, mut last) = (HashSet::<Text>::default(), None);
    batch
        .label_values(label)
        .filter(move |text| last.replace(*text) != Some(*text) && seen.insert(*text))
        .map(|text| batch.texts.get(text))
}

fn is_complete(label: LabelId, batch: &Batch) -> bool {
    batch.label_values(label).count() == batch.len()
}

/// Gives a label a meaning. It stays under its own name too, where it now tells nothing more.
fn promote(label: LabelId, to: LabelId, batch: &mut Batch) -> String {
    let name = batch.label_name(label).to_owned();
    batch.copy_label(label, to);
    batch.label_id(&name, LabelKind::Detail);
    name
}

/// Takes the mode from another column, and names it. `stands_alone`: no other file could be a mode beside this one.
pub fn take_modes(batch: &mut Batch, config: &Config, stands_alone: bool) -> Result<Option<String>> {
    let varies = |label: &LabelId| distinct(*label, batch).nth(1).is_some();
    let is_free = |label: &LabelId| {
        !config.by.iter().chain(&config.pool).any(|name| is_same_name(name, batch.label_name(*label)))
    };
    let only_text = || {
        let is_text = |label: &LabelId| distinct(*label, batch).any(|text| text.parse::<f64>().is_err());
        let work = batch.label_ids().filter(|label| !label.has_meaning() && batch.kind(*label) == LabelKind::Work);
        let texts: Vec<LabelId> = work.filter(varies).filter(is_text).collect();
        let [only] = texts[..] else { return None };
        let names_things = distinct(only, batch).any(|text| flag(text).is_none());
        (stands_alone
            && names_things
            && is_free(&only)
            && is_complete(only, batch)
            && 2 * distinct(only, batch).count() <= batch.len())
        .then_some(only)
    };
    let Some(label) = first_among(MODES, batch).filter(varies).find(is_free).or_else(only_text) else {
        return Ok(None);
    };
    if let Some(row) = (0..batch.len() as Row).find(|row| batch.label(label, *row).is_none()) {
        let name = batch.label_name(label);
        let advice = format!(
            "Fill it in, or add `--mode-from {name}` to keep such rows apart, or `--by {name}` if it is no mode."
        );
        return Err(Error::new(format!("`{name}` is blank, so the row has no mode. {advice}")).at_line(batch.line(row)));
    }
    Ok(Some(promote(label, LabelId::MODE, batch)))
}

/// A column of numbers counts repeats, unless they are dates or each has many rows.
pub fn take_runs(batch: &mut Batch, is_one_of_many: bool) {
    let has_many_rows = |label: LabelId, batch: &Batch| {
        let cell = |row| (batch.label(label, row), batch.label(LabelId::MODE, row));
        let cells: HashSet<_> = (0..batch.len() as Row).map(cell).collect();
        cells.len() * ROWS_A_RUN <= batch.len() && (is_one_of_many || distinct(label, batch).nth(1).is_some())
    };
    if batch.label_values(LabelId::RUN).next().is_none() {
        let other = first_among(RUNS, batch).find(|label| is_complete(*label, batch) && has_many_rows(*label, batch));
        other.map(|label| promote(label, LabelId::RUN, batch));
        return;
    }
    let is_count = |run: &str| run.len() < "20260301".len() && run.parse::<f64>().is_ok();
    if distinct(LabelId::RUN, batch).all(is_count) && !has_many_rows(LabelId::RUN, batch) {
        let repeat = batch.label_id("repeat", LabelKind::Detail);
        batch.copy_label(LabelId::RUN, repeat);
        batch.remove_label(LabelId::RUN);
    }
}

/// A label that only failed rows have describes the failure. As a label of work it would set those rows aside.
pub fn mark_details_of_failure(batch: &mut Batch) {
    let answered = || (0..batch.len() as Row).filter(|row| batch.status(*row).is_answered());
    let work = batch.label_ids().filter(|label| !label.has_meaning() && batch.kind(*label) == LabelKind::Work);
    let is_of_failure =
        |label: &LabelId| !is_complete(*label, batch) && answered().all(|row| batch.label(*label, row).is_none());
    for label in Vec::from_iter(work.filter(is_of_failure)) {
        batch.set_kind(label, LabelKind::Detail);
    }
}

/// A mode may lose one of a few long trials or sessions, so every comparison must look at those.
pub fn mark_blocks(batch: &mut Batch, modes: LabelId) {
    let is_of_blocks = |label: &LabelId| {
        let (mut blocks, mut cells, mut last) = (HashSet::default(), HashSet::default(), None);
        let are_few = (0..batch.len() as Row).all(|row| {
            let cell = (batch.label_text(*label, row), batch.label(modes, row));
            if last.replace(cell) != Some(cell) && cells.insert(cell) {
                blocks.insert(cell.0);
            }
            blocks.len() <= MOST_BLOCKS
        });
        are_few && blocks.len() > 1 && cells.len() * MIN_RECORDS <= batch.len()
    };
    let named = batch.label_ids().filter(|label| *label != modes && names_blocks(batch.label_name(*label)));
    for label in Vec::from_iter(named.filter(is_of_blocks)) {
        batch.set_kind(label, LabelKind::Work);
    }
}

/// Gives a cost to each record that has tokens and none of its own.
pub fn price(batch: &mut Batch, config: &Config, usual_mode: &str) -> Result<()> {
    let [input, output] = [Measure::INPUT_TOKENS, Measure::OUTPUT_TOKENS].map(|it| batch.measure_called(&it.name));
    if config.prices.is_empty() || input.or(output).is_none() {
        return Ok(());
    }
    let (cost, model) = (batch.measure_id(&Measure::COST), batch.label_called("model"));
    for row in 0..batch.len() as Row {
        let [input, output] = [input, output].map(|measure| batch.value(measure?, row)?.to_u64());
        let text = |label: Option<LabelId>| Some(batch.texts.get(batch.label(label?, row)?));
        if batch.value(cost, row).is_none() {
            let (tokens, mode) =
                (Tokens { input, output, cached_input: None }, text(Some(LabelId::MODE)).unwrap_or(usual_mode));
            let amount = config
                .prices
                .cost_of(tokens, mode, text(model).as_slice())
                .map_err(|error| error.at_line(batch.line(row)))?;
            batch.record(row).amount(&Measure::COST, amount);
        }
    }
    Ok(())
}
