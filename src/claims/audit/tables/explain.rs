//! All that an article's tables come to: their numbers, what they assert, and what they call the modes.

use indexmap::IndexMap;

use super::accuse::placements;
use super::derived::derive;
use super::fit::Candidates;
use super::frame::Frame;
use super::slots::{Slot, slots};
use crate::claims::audit::article::{CellGrid, Cues, Dictionary, Scanner, Sense};
use crate::claims::audit::catalogue::Catalogue;
use crate::claims::audit::chance::size;
use crate::claims::audit::placement::{Assertion, Grounds, NumberStatus, Placed, Placement};
use crate::claims::syntax::{Expression, FigurePart};
use crate::claims::term::{Gauge, Recipe};
use crate::study::Study;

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
        while let Some(first_row) = slots.peek().map(|slot| slot.at[0]) {
            tables
                .push(explained(std::iter::from_fn(|| slots.next_if(|it| it.at[0] < first_row + MOST_ROWS)).collect()));
        }
    }
    let precedents = precedents(&tables);
    let with_precedents = |(mut slots, placements): Explained| {
        slots.iter_mut().for_each(|slot| slot.precedent = precedents.get(&column_name(slot)).copied().flatten());
        let is_open = |(slot, it): (&Slot, &Option<Placement>)| {
            slot.precedent.is_some() && it.as_ref().is_none_or(|it| it.status == NumberStatus::Unmatched)
        };
        if slots.iter().zip(&placements).any(is_open) { explained(slots) } else { (slots, placements) }
    };
    let mut tables = Vec::from_iter(tables.into_iter().map(with_precedents));
    excuse_other_versions(&mut tables);
    let (mut placed, mut assertions, mut names) = (Vec::new(), Vec::new(), IndexMap::new());
    for (table, (slots, placements)) in tables.into_iter().enumerate() {
        assertions.extend(in_bold(study, &slots, &placements));
        let tied = foldhash::HashSet::from_iter(slots.iter().filter_map(|slot| slot.mode.zip(slot.shared_rank)));
        for (slot, placement) in slots.into_iter().zip(placements) {
            let number = Placed { numeral: slot.numeral, table: Some(table), placement };
            if let Some(Placement { expression, .. }) = number.settled() {
                // A table that gives two modes one rank says that their ratio settles nothing.
                let is_tied = |rank| expression.terms().all(|term| tied.contains(&(term.mode, rank)));
                assertions.extend(of_ratio(study, &number).filter(|_| !slot.shared_rank.is_some_and(is_tied)));
                if slot.mode.is_none() && expression.against.is_none() {
                    let mode = names.entry(&text[slot.row_name]).or_insert(Some(expression.term.mode));
                    *mode = mode.filter(|mode| *mode == expression.term.mode);
                }
            }
            placed.push(number);
        }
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
    (slot.cues.clone(), slot.words[1].clone(), slot.position)
}

/// What the columns of each name are, where a whole one reproduces and all such agree. Small tables, one for each
/// run, bear each other out that way.
fn precedents(tables: &[Explained]) -> foldhash::HashMap<ColumnName, Option<(Recipe, Option<FigurePart>)>> {
    let mut found = foldhash::HashMap::default();
    for (slots, placements) in tables {
        let mut columns = IndexMap::<_, Vec<_>>::new();
        for (slot, placement) in
            slots.iter().zip(placements).filter(|(it, _)| !it.cues.is_empty() || !it.words[1].is_empty())
        {
            let placement = placement
                .as_ref()
                .filter(|it| it.status == NumberStatus::Reproduced && it.expression.against.is_none());
            columns
                .entry(column_name(slot))
                .or_default()
                .push(placement.map(|it| (it.expression.term.recipe, it.expression.part)));
        }
        for (name, figures) in columns
            .into_iter()
            .filter(|(_, it)| it.len() > 1 && it.iter().all(|figure| figure.is_some() && *figure == it[0]))
        {
            let known = found.entry(name).or_insert(figures[0]);
            *known = known.filter(|_| *known == figures[0]);
        }
    }
    found
}

/// Where the article also gives the right number, a row that has nothing right is of another version or machine.
/// Within one table, so is any second number for the same figure.
fn excuse_other_versions(tables: &mut [Explained]) {
    let (mut given, mut sound_rows) =
        (foldhash::HashMap::<Expression, Vec<usize>>::default(), foldhash::HashSet::default());
    for (table, (slots, placements)) in tables.iter().enumerate() {
        for (slot, placement) in slots.iter().zip(placements) {
            let Some(placement) = placement.as_ref().filter(|it| it.status == NumberStatus::Reproduced) else {
                continue;
            };
            given.entry(placement.expression.clone()).or_default().push(table);
            if placement.expression.term.recipe.gauge.statistic().is_of_measure() {
                sound_rows.insert((table, placement.expression.term.mode, slot.at[0]));
            }
        }
    }
    for (table, (slots, placements)) in tables.iter_mut().enumerate() {
        for (slot, placement) in slots.iter().zip(placements) {
            let Some(placement) = placement.as_mut().filter(|it| it.status == NumberStatus::Wrong) else { continue };
            let is_sound = sound_rows.contains(&(table, placement.expression.term.mode, slot.at[0]));
            if given.get(&placement.expression).is_some_and(|tables| !is_sound || tables.binary_search(&table).is_ok())
            {
                placement.status = NumberStatus::Unmatched;
            }
        }
    }
}

/// A number in bold that is the least or the greatest of its kind is held against the others.
fn in_bold(study: &Study, slots: &[Slot], placements: &[Option<Placement>]) -> Vec<Assertion> {
    let mut kinds = IndexMap::<_, Vec<(&Slot, &Placement, f64)>>::new();
    for (slot, placement) in slots.iter().zip(placements) {
        let Some(it) = placement.as_ref().filter(|it| it.status != NumberStatus::Unmatched) else { continue };
        let (expression, term) = (&it.expression, &it.expression.term);
        if expression.against.is_none() && expression.part.is_none() && !matches!(term.recipe.gauge, Gauge::Exact(_)) {
            let written = slot.digits.number * size(it.unit, expression.dimension(study)).unwrap_or(1.0);
            kinds.entry((term.recipe, &term.conditions)).or_default().push((slot, it, written));
        }
    }
    let asserted = |kind: &Vec<(&Slot, &Placement, f64)>| {
        let (bold, others): (Vec<_>, Vec<_>) = kind.iter().partition(|(slot, ..)| slot.is_bold);
        let [&(slot, placement, written)]: [&(&Slot, &Placement, f64); 1] = bold.try_into().ok()?;
        let is_below = others.iter().all(|(.., other): &&(_, _, f64)| written < *other);
        let is_best = !others.is_empty() && (is_below || others.iter().all(|(.., other)| written > *other));
        let rivals = others.iter().map(|(_, it, _)| it.expression.term.clone()).collect();
        is_best.then(|| {
            Assertion::new(slot.numeral.range.start, Grounds::Bold, placement.expression.term.clone(), is_below, rivals)
        })
    };
    kinds.values().filter_map(asserted).collect()
}

fn of_ratio(study: &Study, number: &Placed) -> Option<Assertion> {
    let Placement { expression, unit, .. } = number.settled()?;
    let (form, rival) = expression.against.as_ref()?;
    let written = number.numeral.quantity.bare() * size(*unit, expression.dimension(study))?;
    let (even, below) = (form.of(1.0, 1.0), form.of(0.5, 1.0));
    let mut sides = [expression.term.clone(), rival.clone()];
    sides.rotate_left(usize::from((written < even) != (below < even)));
    let [lower, higher] = sides;
    (written != even).then(|| Assertion::new(number.numeral.range.start, Grounds::Ratio, lower, true, vec![higher]))
}
