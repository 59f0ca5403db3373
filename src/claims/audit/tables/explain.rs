//! All that an article's tables come to: their numbers, what they assert, and what they call the modes.

use indexmap::IndexMap;

use super::accuse::placements;
use super::derived::derive;
use super::fit::Candidates;
use super::frame::Frame;
use super::slots::{Slot, slots};
use crate::claims::audit::article::{Dictionary, Grid, Meaning, Scanner};
use crate::claims::audit::catalogue::Catalogue;
use crate::claims::audit::chance::size;
use crate::claims::audit::placement::{Assertion, Grounds, NumberStatus, Placed, Placement};
use crate::claims::syntax::Expression;
use crate::claims::term::Gauge;
use crate::study::Study;

type Explained = (Vec<Slot>, Vec<Option<Placement>>);

/// The dictionary learns the names that the tables turn out to give the modes.
pub fn explain(
    catalogue: &Catalogue,
    grids: &[Grid],
    scanner: &Scanner,
    dictionary: &mut Dictionary,
) -> (Vec<Placed>, Vec<Assertion>) {
    let (study, text) = (catalogue.study, scanner.text);
    let explained = |grid: &Grid| {
        let slots = slots(study, text, &Frame::of(grid, scanner, dictionary));
        let candidates = Candidates::new(catalogue, &slots);
        let mut placements = placements(&candidates, candidates.best_fit());
        derive(study, &slots, &mut placements);
        (slots, placements)
    };
    let mut tables: Vec<Explained> = grids.iter().map(explained).collect();
    excuse_other_versions(&mut tables);
    let (mut placed, mut assertions, mut names) = (Vec::new(), Vec::new(), IndexMap::new());
    for (table, (slots, placements)) in tables.into_iter().enumerate() {
        assertions.extend(in_bold(study, &slots, &placements));
        for (slot, placement) in slots.into_iter().zip(placements) {
            let number = Placed { numeral: slot.numeral, table: Some(table), placement };
            if let Some(Placement { expression, .. }) = number.settled() {
                assertions.extend(of_ratio(study, &number));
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
            dictionary.learn(name, Meaning::Mode(mode));
        }
    }
    (placed, assertions)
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
    let is_below = (written < even) == (below < even);
    (written != even).then(|| {
        Assertion::new(
            number.numeral.range.start,
            Grounds::Ratio,
            expression.term.clone(),
            is_below,
            vec![rival.clone()],
        )
    })
}
