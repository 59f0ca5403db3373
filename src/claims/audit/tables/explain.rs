//! All that an article's tables come to: their numbers, what they assert, and what they call the modes.

use indexmap::IndexMap;

use super::assertions::{in_bold, of_ratios};
use super::derived::derive;
use super::fit::Candidates;
use super::frame::Frame;
use super::slots::{COLUMN, ROW, Slot, slots};
use super::trust::placements;
use crate::claims::audit::article::{CellGrid, Cues, Dictionary, Scanner, Sense};
use crate::claims::audit::catalogue::Catalogue;
use crate::claims::audit::placement::{Assertion, NumberStatus, Placed, Placement};
use crate::claims::syntax::{Expression, FigurePart};
use crate::claims::term::Recipe;

/// A longer table is explained in parts.
const MOST_ROWS: usize = 400;

type ColumnName = (Cues, String, usize);
type Explained = (Vec<Slot>, Vec<Option<Placement>>);

/// The dictionary learns the names that the tables turn out to give the modes.
pub fn explain(
    catalogue: &Catalogue,
    grids: &[CellGrid],
    scanner: &Scanner,
    dictionary: &mut Dictionary,
) -> (Vec<Placed>, Vec<Assertion>) {
    let (study, text) = (catalogue.study, scanner.text);
    let explained = |slots: Vec<Slot>| {
        let candidates = Candidates::new(catalogue, &slots);
        let mut placements = placements(&candidates, candidates.best_fit());
        derive(study, &slots, &mut placements);
        (slots, placements)
    };
    let mut tables: Vec<Explained> = Vec::new();
    for grid in grids {
        let mut slots = slots(study, text, &Frame::of(grid, scanner, dictionary)).into_iter().peekable();
        while let Some(first_row) = slots.peek().map(|slot| slot.at[ROW]) {
            let part = std::iter::from_fn(|| slots.next_if(|it| it.at[ROW] < first_row + MOST_ROWS));
            tables.push(explained(part.collect()));
        }
    }
    let precedents = precedents(&tables);
    let with_precedents = |(mut slots, placements): Explained| {
        slots.iter_mut().for_each(|slot| slot.precedent = precedents.get(&column_name(slot)).copied().flatten());
        let is_open = |(slot, it): (&Slot, &Option<Placement>)| {
            slot.precedent.is_some() && !it.as_ref().is_some_and(Placement::is_settled)
        };
        if slots.iter().zip(&placements).any(is_open) { explained(slots) } else { (slots, placements) }
    };
    let mut tables = Vec::from_iter(tables.into_iter().map(with_precedents));
    excuse_other_versions(&mut tables);
    let (mut placed, mut assertions, mut names) = (Vec::new(), Vec::new(), IndexMap::new());
    for (slots, placements) in tables {
        let number =
            |(slot, placement): (&Slot, _)| Placed { numeral: slot.numeral.clone(), is_in_table: true, placement };
        let numbers = Vec::from_iter(slots.iter().zip(placements).map(number));
        assertions.extend(in_bold(study, &slots, &numbers));
        assertions.extend(of_ratios(study, &slots, &numbers));
        for (slot, number) in slots.iter().zip(&numbers).filter(|(slot, _)| slot.mode.is_none()) {
            if let Some(expression) = number.settled().map(|it| &it.expression).filter(|it| it.against.is_none()) {
                let mode = names.entry(&text[slot.row_name.clone()]).or_insert(Some(expression.term.mode));
                *mode = mode.filter(|mode| *mode == expression.term.mode);
            }
        }
        placed.extend(numbers);
    }
    // A row's name is a mode's only if no other name leads to that mode, as the names of groups would.
    let mut by_mode = IndexMap::<_, Vec<&str>>::new();
    names.into_iter().for_each(|(name, mode)| by_mode.entry(mode).or_default().push(name));
    for (mode, names) in by_mode {
        if let (Some(mode), [name]) = (mode, &names[..]) {
            dictionary.learn(name, Sense::Mode(mode));
        }
    }
    (placed, assertions)
}

fn column_name(slot: &Slot) -> ColumnName {
    (slot.cues.clone(), slot.words[COLUMN].clone(), slot.position)
}

/// What the columns of each name are, where a whole one reproduces and all such agree. Small tables, one for each
/// run, bear each other out that way.
fn precedents(tables: &[Explained]) -> foldhash::HashMap<ColumnName, Option<(Recipe, Option<FigurePart>)>> {
    let mut found = foldhash::HashMap::default();
    for (slots, placements) in tables {
        let mut columns = IndexMap::<_, Vec<_>>::new();
        let is_named = |slot: &Slot| !slot.cues.is_empty() || !slot.words[COLUMN].is_empty();
        for (slot, placement) in slots.iter().zip(placements).filter(|(slot, _)| is_named(slot)) {
            let reproduced = placement.as_ref().filter(|it| it.status == NumberStatus::Reproduced);
            let figure = reproduced.map(|it| &it.expression).filter(|it| it.against.is_none());
            columns.entry(column_name(slot)).or_default().push(figure.map(|it| (it.term.recipe, it.part)));
        }
        columns.retain(|_, it| it.len() > 1 && it.iter().all(|figure| figure.is_some() && *figure == it[0]));
        for (name, figures) in columns {
            let known = found.entry(name).or_insert(figures[0]);
            *known = known.filter(|_| *known == figures[0]);
        }
    }
    found
}

/// Where the article also gives the right number, a row that has nothing right is of another version or machine.
/// Within one table, so is any second number for the same figure.
fn excuse_other_versions(tables: &mut [Explained]) {
    let mut given = foldhash::HashMap::<Expression, Vec<usize>>::default();
    let mut sound_rows = foldhash::HashSet::default();
    for (table, (slots, placements)) in tables.iter().enumerate() {
        for (slot, placement) in slots.iter().zip(placements) {
            let Some(placement) = placement.as_ref().filter(|it| it.status == NumberStatus::Reproduced) else {
                continue;
            };
            given.entry(placement.expression.clone()).or_default().push(table);
            if placement.expression.term.recipe.statistic.is_of_measure() {
                sound_rows.insert((table, placement.expression.term.mode, slot.at[ROW]));
            }
        }
    }
    for (table, (slots, placements)) in tables.iter_mut().enumerate() {
        for (slot, placement) in slots.iter().zip(placements) {
            let Some(placement) = placement.as_mut().filter(|it| it.status == NumberStatus::Wrong) else { continue };
            let is_sound = sound_rows.contains(&(table, placement.expression.term.mode, slot.at[ROW]));
            if given.get(&placement.expression).is_some_and(|tables| !is_sound || tables.binary_search(&table).is_ok())
            {
                placement.status = NumberStatus::Unmatched;
            }
        }
    }
}
