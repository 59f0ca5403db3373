//! Places the "2.9x", "66%" or "50 ms" that stands beside a comparison.

use crate::analysis::Statistic;
use crate::claims::audit::catalogue::{Catalogue, Named};
use crate::claims::audit::chance::{Digits, LIKELY, cost_of_choosing, size};
use crate::claims::audit::placement::{Assertion, NumberStatus, Placed, Placement};
use crate::claims::syntax::{Expression, Form};
use crate::claims::term::{Gauge, Recipe, is_of_runs, on_records};
use crate::claims::unit::UnitKind;
use crate::study::Class;

/// The places of the lower and the higher side.
const LOW: usize = 0;
const HIGH: usize = 1;

struct Candidate {
    /// It is of the very figure that the comparison was understood to be about.
    is_asked: bool,
    value: f64,
    slice: usize,
    probe: usize,
    form: Form,
    order: [usize; 2],
}

fn forms(unit: UnitKind, is_below: bool) -> &'static [(Form, [usize; 2])] {
    match unit {
        UnitKind::Times => &[(Form::Ratio, [HIGH, LOW])],
        UnitKind::Percent if is_below => &[(Form::Saving, [LOW, HIGH]), (Form::Change, [HIGH, LOW])],
        UnitKind::Percent => &[(Form::Change, [HIGH, LOW]), (Form::Saving, [LOW, HIGH])],
        _ => &[(Form::Difference, [HIGH, LOW])],
    }
}

fn candidates(catalogue: &Catalogue, assertion: &Assertion, named: &[Named; 2], unit: UnitKind) -> Vec<Candidate> {
    let (asked, sheets) = (&assertion.term, named.each_ref().map(|it| catalogue.sheet(it)));
    let is_akin = |it: Recipe| {
        let is_central = !assertion.is_fixed && matches!(it.gauge, Gauge::Estimated(Statistic::P50 | Statistic::Mean));
        it.measure == asked.recipe.measure
            && matches!(it.class, Class::Normal | Class::All)
            && (it.gauge == asked.recipe.gauge || is_central)
    };
    let mut found = Vec::new();
    for (probe, it) in catalogue.probes.iter().enumerate().filter(|(_, it)| it.part.is_none() && is_akin(it.recipe)) {
        for slice in 0..catalogue.whole {
            let [Some(low), Some(high)] = sheets.each_ref().map(|it| catalogue.value(it, slice, probe)) else {
                continue;
            };
            let home = asked.conditions.iter().filter(|it| is_of_runs(it.label));
            let is_asked = it.recipe == asked.recipe && catalogue.slices[slice].iter().eq(home);
            for &(form, order) in forms(unit, assertion.relation.is_below) {
                let value = form.of([low, high][order[0]], [low, high][order[1]]);
                found.extend(value.is_finite().then_some(Candidate { is_asked, value, slice, probe, form, order }));
            }
        }
    }
    found.sort_by_key(|candidate| !candidate.is_asked);
    found
}

/// Says whether the number is reproduced. One that overstates the gap becomes part of the assertion.
pub fn place_gap(catalogue: &Catalogue, number: &mut Placed, assertion: &mut Assertion) -> bool {
    let (unit, digits) = (number.numeral.quantity.unit, Digits::of(&number.numeral.quantity).coarse());
    let mut named = [&assertion.term, &assertion.rivals[0]]
        .map(|it| Named { mode: it.mode, conditions: on_records(&it.conditions) });
    named.rotate_left(usize::from(!assertion.relation.is_below));
    let candidates = candidates(catalogue, assertion, &named, unit.kind);
    let placement = |it: &Candidate, status| {
        let [a, b] = it.order.map(|side| catalogue.expression(&named[side], it.slice, it.probe).term);
        Placement { expression: Expression::between(a, it.form, b), value: it.value, unit, status }
    };
    let Some(nearest) = candidates.first().map(|it| placement(it, NumberStatus::Unmatched)) else { return false };
    let dimension = nearest.expression.dimension(catalogue.study);
    let Some(size) = size(unit, dimension) else { return false };
    let evidence = digits.evidence(unit, dimension) - cost_of_choosing(candidates.iter().map(|it| it.value));
    let found = candidates.iter().find(|it| digits.holds(it.value / size) && (it.is_asked || evidence >= LIKELY / 2.0));
    let [least, _] = digits.span();
    // "50% faster" has two readings, and is held to the weaker.
    let ratio = match unit.kind {
        UnitKind::Times => least,
        UnitKind::Percent => 1.0 + least / 100.0,
        _ => 1.0,
    };
    assertion.least_ratio = (ratio > 1.0 && candidates.iter().all(|it| it.value / size < least)).then_some(ratio);
    number.placement = Some(found.map_or(nearest, |it| placement(it, NumberStatus::Reproduced)));
    found.is_some()
}
