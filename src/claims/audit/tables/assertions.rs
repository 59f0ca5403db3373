//! The comparisons that a table makes, by a best value in bold or by a ratio. Slots and numbers are in one order.

use indexmap::IndexMap;

use super::slots::Slot;
use crate::claims::audit::placement::{Assertion, Grounds, Placed};
use crate::claims::term::Term;
use crate::study::Study;

/// A number in bold that is the least or the greatest of its kind is held against the others.
pub fn in_bold(study: &Study, slots: &[Slot], numbers: &[Placed]) -> Vec<Assertion> {
    let mut kinds = IndexMap::<_, Vec<(&Slot, &Term, f64)>>::new();
    for (slot, number) in slots.iter().zip(numbers) {
        let Some((term, written)) = number.comparable_term().zip(number.written(study)) else { continue };
        kinds.entry((term.recipe, &term.conditions)).or_default().push((slot, term, written));
    }
    let asserted = |kind: Vec<(&Slot, &Term, f64)>| {
        let (bold, others): (Vec<_>, Vec<_>) = kind.into_iter().partition(|(slot, ..)| slot.is_bold);
        let [(slot, term, written)] = bold[..] else { return None };
        let is_below = others.iter().all(|(.., other)| written < *other);
        let is_best = !others.is_empty() && (is_below || others.iter().all(|(.., other)| written > *other));
        let rivals = others.into_iter().map(|(_, rival, _)| rival.clone()).collect();
        is_best.then(|| Assertion::new(slot.numeral.range.start, Grounds::Bold, term.clone(), is_below, rivals))
    };
    kinds.into_values().filter_map(asserted).collect()
}

/// A ratio or a difference asserts an order, unless the table gives its two modes one rank.
pub fn of_ratios(study: &Study, slots: &[Slot], numbers: &[Placed]) -> Vec<Assertion> {
    let ranks = foldhash::HashSet::from_iter(slots.iter().filter_map(|slot| slot.mode.zip(slot.shared_rank)));
    let asserted = |(slot, number): (&Slot, &Placed)| {
        let (expression, written) = (&number.settled()?.expression, number.written(study)?);
        let (form, rival) = expression.against.as_ref()?;
        let is_tied = |rank| expression.terms().all(|term| ranks.contains(&(term.mode, rank)));
        if written == form.even() || slot.shared_rank.is_some_and(is_tied) {
            return None;
        }
        // A saving grows as its first side falls.
        let is_first_lower = (written < form.even()) == (form.of(0.5, 1.0) < form.even());
        let (lower, higher) = if is_first_lower { (&expression.term, rival) } else { (rival, &expression.term) };
        Some(Assertion::new(slot.numeral.range.start, Grounds::Ratio, lower.clone(), true, vec![higher.clone()]))
    };
    slots.iter().zip(numbers).filter_map(asserted).collect()
}
