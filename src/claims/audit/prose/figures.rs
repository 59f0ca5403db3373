//! Finds the figure that a number in a sentence is. It has no column to bear it out, so its words must.

use std::ops::Range;

use indexmap::IndexSet;

use super::statement::Statement;
use crate::analysis::Statistic;
use crate::claims::audit::article::{Cues, Mention, Numeral, Sense};
use crate::claims::audit::catalogue::{Catalogue, Named, Probe, Way};
use crate::claims::audit::chance::{Digits, LIKELY, SURE, cost_of_choosing, size};
use crate::claims::audit::placement::{NumberStatus, Placed, Placement, is_by_another_rule};
use crate::claims::syntax::Expression;
use crate::claims::term::on_records;
use crate::study::{Class, Text};

/// Three digits, which a number needs to be known again where no mode is named.
const THREE_DIGITS: f64 = 4.9;
/// The figures of an article's tables that its sentences are held against.
const MOST_KNOWN: usize = 400;
const MOST_MODES: usize = 8;

pub struct Placer<'c> {
    catalogue: &'c Catalogue<'c>,
    /// The figures that the tables give, each with the number that stands for it there.
    known: Vec<(Placement, f64)>,
}

/// A number, and what its sentence says of it.
struct Context<'s> {
    statement: &'s Statement<'s>,
    numeral: &'s Numeral,
    digits: Digits,
    clause: Range<usize>,
    cues: Cues,
    /// The nearest first.
    modes: Vec<Text>,
    /// The modes stand in its own clause.
    is_in_clause: bool,
}

impl<'c> Placer<'c> {
    pub fn new(catalogue: &'c Catalogue<'c>, in_tables: &[Placed]) -> Self {
        let mut seen = foldhash::HashSet::default();
        let known = in_tables.iter().filter_map(|number| {
            let placement =
                number.settled().filter(|it| it.expression.against.is_none() && seen.insert(&it.expression))?;
            Some((placement.clone(), number.written(catalogue.study)?))
        });
        Self { catalogue, known: known.take(MOST_KNOWN).collect() }
    }

    /// All of a sentence's numbers, in order.
    pub fn place(&self, statement: &Statement) -> Vec<Placed> {
        let contexts = Vec::from_iter(statement.numerals.iter().map(|numeral| self.context(statement, numeral)));
        let find = |context: &Context| self.recall(context).or_else(|| self.search(context));
        let found = Vec::from_iter(contexts.iter().map(|context| context.as_ref().and_then(find)));
        let placed = |(place, numeral): (usize, &Numeral)| {
            let expected = || self.expected(contexts[place].as_ref()?, &found);
            Placed { numeral: numeral.clone(), is_in_table: false, placement: found[place].clone().or_else(expected) }
        };
        statement.numerals.iter().enumerate().map(placed).collect()
    }

    /// `None` for a number that is no figure of one mode: "66% lower", or a bare one that nothing explains.
    fn context<'s>(&self, statement: &'s Statement, numeral: &'s Numeral) -> Option<Context<'s>> {
        let (start, end) = (numeral.range.start, numeral.range.end);
        let clause = statement.clause(start);
        let next = statement.phrase.within(&(end..(end + 4).min(clause.end)));
        let is_gap = statement.text[end..].starts_with([' ', '*']) && next.iter().any(|it| it.is_comparative());
        let own = statement.modes(&clause);
        let (is_in_clause, cues) = (!own.is_empty(), statement.cues(&clause));
        let mut modes = if is_in_clause { own } else { statement.modes(&statement.range) };
        let before = statement.phrase.within(&(statement.range.start..start)).iter().rev().find_map(Mention::mode);
        modes.sort_by_key(|mode| Some(*mode) != before);
        modes.truncate(MOST_MODES);
        let digits = Digits::of(&numeral.quantity);
        let is_figure =
            !is_gap && (numeral.has_unit() || !cues.is_empty() || digits.step < 1.0 || digits.number >= 1e3);
        is_figure.then_some(Context { statement, numeral, digits, clause, cues, modes, is_in_clause })
    }

    /// A number that repeats a figure of a table, rightly or as wrongly as the table has it.
    fn recall(&self, context: &Context) -> Option<Placement> {
        let (study, unit) = (self.catalogue.study, context.numeral.quantity.unit);
        let repeats = |(placement, written): &(Placement, f64), digits: &Digits, is_stale: bool| {
            let (expression, term) = (&placement.expression, &placement.expression.term);
            let is_its = context.modes.contains(&term.mode);
            let dimension = (is_its || context.modes.is_empty()).then(|| expression.dimension(study))?;
            let size = size(unit, dimension)
                .filter(|size| digits.holds(if is_stale { *written } else { placement.value } / size));
            let is_spoken_of = || context.cues.favour(study, term.recipe, expression.part);
            let evidence = digits.evidence(unit, dimension);
            let is_known = match (is_its, context.numeral.has_unit()) {
                _ if size.is_none() || !context.cues.allow(term.recipe.statistic) => false,
                _ if is_stale => {
                    placement.status == NumberStatus::Wrong
                        && context.is_in_clause
                        && evidence >= SURE
                        && !context.statement.is_doubtful
                }
                (true, true) => evidence >= SURE || is_spoken_of(),
                (true, false) | (false, true) => evidence >= THREE_DIGITS || (is_its && is_spoken_of()),
                (false, false) => evidence >= THREE_DIGITS && is_spoken_of(),
            };
            let status = if is_stale { NumberStatus::Wrong } else { NumberStatus::Reproduced };
            is_known.then(|| Placement { unit, status, ..placement.clone() })
        };
        // Among many groups, one may have the same number by chance. So one that the sentence does not name comes last.
        let named = context.statement.conditions(study, &context.clause);
        let nearest = |Placement { expression: Expression { term, .. }, .. }: &Placement| {
            let is_unnamed = on_records(&term.conditions).iter().any(|condition| !named.contains(condition));
            (is_unnamed, context.modes.iter().position(|mode| *mode == term.mode))
        };
        let tries = [(context.digits.clone(), false), (context.digits.coarse(), false), (context.digits.clone(), true)];
        tries.iter().find_map(|(digits, is_stale)| {
            self.known.iter().filter_map(|it| repeats(it, digits, *is_stale)).min_by_key(nearest)
        })
    }

    /// Whether the sentence could mean this. Without a word for it, only the usual figures are meant.
    fn is_meant(&self, cues: &Cues, probe: Probe) -> bool {
        let (study, recipe) = (self.catalogue.study, probe.recipe);
        let is_usual_rate = matches!(recipe.statistic, Statistic::Success | Statistic::Throughput);
        let is_usual = probe.part.is_none() && (recipe.statistic.is_central() || is_usual_rate);
        matches!(recipe.class, Class::Normal | Class::All)
            && if cues.is_empty() { is_usual } else { cues.favour(study, recipe, probe.part) }
    }

    fn subjects(&self, context: &Context) -> Vec<Named> {
        let study = self.catalogue.study;
        let only = study.modes().filter(|_| study.modes().len() == 1 && context.modes.is_empty());
        let groups = IndexSet::<_>::from_iter([context.statement.conditions(study, &context.clause), Vec::new()]);
        let modes = context.modes.iter().copied().chain(only);
        modes.flat_map(|mode| groups.iter().map(move |it| Named { mode, conditions: it.clone() })).collect()
    }

    fn named_slice(&self, context: &Context) -> Option<usize> {
        self.catalogue.slice_of(context.statement.phrase.mentions.iter().find_map(Mention::run)?)
    }

    fn search(&self, context: &Context) -> Option<Placement> {
        let (catalogue, subjects, named_slice) = (self.catalogue, self.subjects(context), self.named_slice(context));
        let within = |digits: &Digits, span: [f64; 2]| {
            let mut found = Vec::new();
            for (subject, named) in subjects.iter().enumerate() {
                let is_meant = |(slice, way, _): &(usize, Way, f64)| {
                    named_slice.map_or(*slice < catalogue.ungrouped, |named| named == *slice)
                        && way.unit == context.numeral.quantity.unit
                        && self.is_meant(&context.cues, catalogue.probes[way.probe])
                };
                let near = catalogue.between(&catalogue.sheet(named), digits, span);
                found.extend(near.into_iter().filter(is_meant).map(|it| (subject, it)));
            }
            found
        };
        [context.digits.clone(), context.digits.coarse()].into_iter().find_map(|digits| {
            let hits = within(&digits, digits.span()).into_iter();
            let (subject, (slice, way, value)) =
                hits.min_by_key(|(subject, (slice, way, _))| (*subject, way.probe, *slice))?;
            let probe = catalogue.probes[way.probe];
            let cost =
                cost_of_choosing(within(&digits, digits.surroundings()).into_iter().map(|(_, (.., value))| value));
            let is_named = context.cues.statistics.contains(&probe.recipe.statistic) && context.is_in_clause;
            let needed = match () {
                _ if is_named && cost < 1.0 => f64::NEG_INFINITY,
                _ if is_named || (context.cues.names_a_measure() && context.is_in_clause) => LIKELY,
                _ if context.numeral.has_unit() => SURE,
                _ => THREE_DIGITS,
            };
            let expression = catalogue.expression(&subjects[subject], slice, way.probe);
            let placement = Placement { expression, value, unit: way.unit, status: NumberStatus::Reproduced };
            (digits.evidence(way.unit, probe.dimension) - cost >= needed).then_some(placement)
        })
    }

    /// The figure that a number should be, where its clause names one mode and one statistic. It is wrong only if no
    /// word and no other run, group or method leaves room for doubt.
    fn expected(&self, context: &Context, beside: &[Option<Placement>]) -> Option<Placement> {
        let (catalogue, study, statement) = (self.catalogue, self.catalogue.study, context.statement);
        let (unit, clause) = (context.numeral.quantity.unit, &context.clause);
        let ([statistic], [_]) = (&context.cues.statistics[..], &context.modes[..]) else { return None };
        let says_what = !unit.is_bare() || context.cues.names_a_measure();
        let named = self.subjects(context).into_iter().next().filter(|_| says_what)?;
        let sheet = catalogue.sheet(&named);
        let fits = |probe: &usize| {
            let it = catalogue.probes[*probe];
            it.recipe.statistic == *statistic
                && it.part.is_none()
                && self.is_meant(&context.cues, it)
                && size(unit, it.dimension).is_some()
        };
        let probes = Vec::from_iter((0..catalogue.probes.len()).filter(fits));
        let is_tabled = |probe: &&usize| {
            self.known.iter().any(|(it, _)| it.expression.term.recipe == catalogue.probes[**probe].recipe)
        };
        let probe = *probes.iter().find(is_tabled).or(probes.first())?;
        let slice = self.named_slice(context).or_else(|| {
            let is_one_run = study.runs_with(named.mode).count() == 1;
            (0..catalogue.ungrouped).find(|slice| is_one_run && catalogue.value(&sheet, *slice, probe).is_some())
        })?;
        let (value, expression) = (catalogue.value(&sheet, slice, probe)?, catalogue.expression(&named, slice, probe));
        let written = context.digits.number * size(unit, catalogue.probes[probe].dimension)?;
        let mut others = beside.iter().flatten().map(|other| &other.expression.term);
        if others.any(|term| term.mode == named.mode && term.recipe.statistic == *statistic) {
            return None;
        }
        let is_alike = |it: &&Numeral| clause.contains(&it.range.start) && it.quantity.unit.kind == unit.kind;
        let coarse = context.digits.coarse();
        let mut lookalikes = catalogue.between(&sheet, &coarse, coarse.span()).into_iter();
        let has_room = !statement.is_understood(&statement.range)
            || statement.is_doubtful
            || statement.is_hedged()
            || statement.has(&statement.range, Sense::Than)
            || statement.text[clause.clone()].contains(['~', '≈', '±'])
            || statement.numerals.iter().filter(is_alike).count() > 1
            || matches!(statistic, Statistic::Total | Statistic::Deviation)
            || lookalikes.any(|(_, way, _)| catalogue.probes[way.probe].recipe.statistic == *statistic)
            || is_by_another_rule(catalogue.evaluator, &expression.term, written, value);
        let status = if has_room || !value.is_finite() { NumberStatus::Unmatched } else { NumberStatus::Wrong };
        Some(Placement { expression, value, unit, status })
    }
}
