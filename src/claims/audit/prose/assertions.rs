//! Turns what a sentence says of two modes into comparisons of the claim language.

use indexmap::{IndexMap, IndexSet};

use super::contest::{Contest, contests};
use super::statement::Statement;
use crate::analysis::Statistic;
use crate::claims::audit::article::{Cues, Leaning, Meaning, Mention, Topic};
use crate::claims::audit::catalogue::{Catalogue, Named};
use crate::claims::audit::chance::{Digits, LIKELY, cost_of_choosing, size};
use crate::claims::audit::placement::{Assertion, Grounds, NumberStatus, Placed, Placement};
use crate::claims::syntax::{Expression, Form};
use crate::claims::term::{Gauge, Recipe, Term, is_of_runs};
use crate::claims::unit::UnitKind;
use crate::study::{Class, Condition, Direction, MeasureId, Text};

/// "3x" stands within this many bytes of "faster".
const REACH: usize = 8;

pub struct Asserter<'c> {
    catalogue: &'c Catalogue<'c>,
    /// The figures, runs and modes that the article's own numbers turned out to be of.
    recipes: IndexSet<Recipe>,
    homes: IndexSet<Vec<Condition>>,
    modes: IndexSet<Text>,
}

/// The term of a number that is one mode's estimated figure.
fn term_of(number: &Placed) -> Option<&Term> {
    let expression = &number.settled()?.expression;
    let is_whole = expression.against.is_none() && expression.part.is_none();
    (is_whole && !matches!(expression.term.recipe.gauge, Gauge::Exact(_))).then_some(&expression.term)
}

impl<'c> Asserter<'c> {
    pub fn new<'p>(catalogue: &'c Catalogue<'c>, numbers: impl Iterator<Item = &'p Placed>) -> Self {
        let mut asserter = Self { catalogue, recipes: IndexSet::new(), homes: IndexSet::new(), modes: IndexSet::new() };
        for term in numbers.filter_map(term_of) {
            asserter.recipes.insert(term.recipe);
            asserter.homes.insert(term.conditions.iter().filter(|it| is_of_runs(it.label)).cloned().collect());
            asserter.modes.insert(term.mode);
        }
        asserter
    }

    /// It also places the sentence's ratios and differences among its `numbers`.
    pub fn assertions(&self, statement: &Statement, numbers: &mut [Placed]) -> Vec<Assertion> {
        let mut found = Vec::new();
        for contest in contests(statement) {
            let clauses = statement.clause(contest.range.start).start..statement.clause(contest.range.end - 1).end;
            if !statement.is_doubtful && !statement.has(&clauses, Meaning::Doubt) {
                found.extend(self.of_words(statement, &contest, numbers));
            }
        }
        let mut kinds = IndexMap::<_, Vec<(&Placed, &Term)>>::new();
        for (number, term) in numbers.iter().filter_map(|number| Some((number, term_of(number)?))) {
            kinds.entry((term.recipe, &term.conditions)).or_default().push((number, term));
        }
        let written = |number: &Placed| {
            let size = number.settled().and_then(|it| size(it.unit, it.expression.dimension(self.catalogue.study)));
            number.numeral.quantity.bare() * size.unwrap_or(1.0)
        };
        for kind in kinds.values_mut() {
            kind.sort_by(|a, b| written(a.0).total_cmp(&written(b.0)));
            for [(lower, a), (higher, b)] in kind.array_windows() {
                let is_said = |it: &Assertion| {
                    let names = |mode: Text| it.term.mode == mode || it.rivals.iter().any(|rival| rival.mode == mode);
                    it.term.recipe == a.recipe && names(a.mode) && names(b.mode)
                };
                if a.mode != b.mode && written(lower) < written(higher) && !found.iter().any(is_said) {
                    let place = lower.numeral.range.start.min(higher.numeral.range.start);
                    found.push(Assertion::new(place, Grounds::Figures, (*a).clone(), true, vec![(*b).clone()]));
                }
            }
        }
        found
    }

    fn of_words(&self, statement: &Statement, contest: &Contest, numbers: &mut [Placed]) -> Option<Assertion> {
        let study = self.catalogue.study;
        let clauses = statement.clause(contest.range.start).start..statement.clause(contest.range.end - 1).end;
        let own = statement.clause(contest.word.start);
        let is_pace = matches!(contest.leaning, Some(Leaning::Faster | Leaning::Slower));
        let is_quoted = |term: &&Term| {
            let is_its = term.mode == contest.subject || contest.rivals.contains(&term.mode);
            let is_of_pace = term.recipe.gauge.statistic() == Statistic::Throughput
                || (term.recipe.gauge.statistic().is_of_measure() && study.measure(term.recipe.measure).is_pace());
            is_its && (is_of_pace || !is_pace)
        };
        let quoted = numbers
            .iter()
            .filter(|it| own.contains(&it.numeral.range.start))
            .filter_map(term_of)
            .find(is_quoted)
            .cloned();
        let (cues, is_quoting) = (statement.cues(&own), quoted.is_some());
        let term = match quoted {
            Some(term) => Term { mode: contest.subject, ..term },
            None => {
                let conditions = [self.home(statement, contest)?, statement.conditions(study)].concat();
                Term::new(self.recipe(&cues, contest.leaning)?, contest.subject, conditions)
            }
        };
        let everyone =
            || if self.modes.len() > 1 { Vec::from_iter(self.modes.iter().copied()) } else { study.modes().collect() };
        let rivals = if contest.rivals.is_empty() { everyone() } else { contest.rivals.clone() };
        let rivals =
            Vec::from_iter(rivals.into_iter().filter(|it| *it != term.mode).map(|mode| Term { mode, ..term.clone() }));
        let better = match term.recipe.gauge {
            Gauge::Failed => Direction::Lower,
            gauge if gauge.statistic().is_of_measure() => study.measure(term.recipe.measure).better,
            _ => Direction::Higher,
        };
        let is_below = match (contest.leaning, better) {
            (Some(Leaning::Lower), _) => true,
            (Some(Leaning::Higher), _) => false,
            (Some(_), Direction::Unknown) => return None,
            (Some(Leaning::Faster | Leaning::Better), _) => better == Direction::Lower,
            (Some(Leaning::Slower | Leaning::Worse), _) => better == Direction::Higher,
            (None, _) => self.value(&term)? < self.value(rivals.first()?)?,
        };
        let lead_in = statement.clause(clauses.start.saturating_sub(1).max(statement.range.start));
        let start = if statement.modes(&lead_in).is_empty() { lead_in.start } else { clauses.start };
        let mut assertion = Assertion {
            words: statement.text[contest.word.clone()].to_owned(),
            is_plain: is_quoting || statement.is_understood(&(start..clauses.end)),
            is_fixed: is_quoting || !cues.gauges.is_empty(),
            ..Assertion::new(
                contest.word.start,
                if contest.leaning.is_some() { Grounds::Words } else { Grounds::Ratio },
                term,
                is_below,
                rivals,
            )
        };
        let is_gap = |it: &&mut Placed| {
            let (range, word) = (&it.numeral.range, &contest.word);
            it.settled().is_none()
                && it.numeral.has_unit()
                && own.contains(&range.start)
                && range.end + REACH > word.start
                && range.start < contest.range.end.max(word.end) + REACH
        };
        let gap = numbers.iter_mut().find(is_gap).filter(|_| assertion.rivals.len() == 1);
        let is_borne_out = gap.is_some_and(|gap| self.place_gap(gap, &mut assertion));
        (!assertion.rivals.is_empty() && (contest.leaning.is_some() || is_borne_out)).then_some(assertion)
    }

    fn value(&self, term: &Term) -> Option<f64> {
        term.point(self.catalogue.evaluator, &term.runs(self.catalogue.study))
    }

    /// The run that the sentence names, the one that all the article's numbers are of, or else an environment.
    fn home(&self, statement: &Statement, contest: &Contest) -> Option<Vec<Condition>> {
        let (catalogue, study) = (self.catalogue, self.catalogue.study);
        let runs = |conditions: &[Condition], mode| {
            Term::new(catalogue.probes[0].recipe, mode, conditions.to_vec()).runs(study)
        };
        let has_both = |it: &&Vec<Condition>| {
            contest.rivals.iter().chain([&contest.subject]).all(|mode| !runs(it, *mode).is_empty())
        };
        let named = statement.phrase.mentions.iter().filter_map(Mention::run).find_map(|run| catalogue.slice_of(run));
        let sole = self.homes.first().filter(|_| self.homes.len() == 1);
        let quoted = self.homes.first().and_then(|home| runs(home, contest.subject).first().copied());
        let environments = catalogue.slices[..study.environments().len()].iter().filter(has_both);
        let widest = environments.max_by_key(|it| {
            let runs = runs(it, contest.subject);
            (
                quoted.is_some_and(|run| runs.contains(&run)),
                runs.iter().map(|run| study.runs[*run].records()).sum::<usize>(),
            )
        });
        named.map(|slice| &catalogue.slices[slice]).into_iter().chain(sole).find(has_both).or(widest).cloned()
    }

    /// `None` where the words leave the measure open, as "better" and "lower" do by themselves.
    fn recipe(&self, cues: &Cues, leaning: Option<Leaning>) -> Option<Recipe> {
        let study = self.catalogue.study;
        let is_pace = matches!(leaning, None | Some(Leaning::Faster | Leaning::Slower));
        let is_rate = |gauge: &&Gauge| !gauge.statistic().is_of_measure();
        if let Some(rate) = cues.gauges.iter().find(is_rate).filter(|_| !is_pace) {
            return Some(Recipe::plain(study, *rate));
        }
        let fits = |id: &MeasureId| match cues.names_a_measure() {
            true => cues.point_to_measure(study, *id) && (!is_pace || study.measure(*id).is_pace()),
            false => {
                *id == study.main_measure() && study.measure(*id).is_pace() && (is_pace || !cues.gauges.is_empty())
            }
        };
        let measures = Vec::from_iter(study.measures().map(|(id, _)| id).filter(fits));
        let tabled = || self.recipes.iter().filter(|it| it.gauge.statistic().is_of_measure());
        let measure = match measures[..] {
            [] if cues.topics.contains(&Topic::Speed) => {
                return Some(Recipe::plain(study, Gauge::Estimated(Statistic::Throughput)));
            }
            [only] => only,
            _ => tabled().map(|it| it.measure).find(|it| measures.contains(it))?,
        };
        let is_central = |it: &&Recipe| {
            it.measure == measure && matches!(it.gauge, Gauge::Estimated(Statistic::P50 | Statistic::Mean))
        };
        let usual =
            Recipe { measure, ..Recipe::plain(study, Gauge::Estimated(self.catalogue.evaluator.usual(measure))) };
        let recipe = tabled().find(is_central).copied().unwrap_or(usual);
        match cues.gauges.iter().find(|gauge| !is_rate(gauge)) {
            Some(Gauge::Exact(_)) => None,
            named => Some(Recipe { gauge: named.copied().unwrap_or(recipe.gauge), ..recipe }),
        }
    }

    /// Places "2.9x", "66%" or "50 ms" beside a comparison, and says whether it is reproduced.
    fn place_gap(&self, number: &mut Placed, assertion: &mut Assertion) -> bool {
        let (catalogue, study, unit) = (self.catalogue, self.catalogue.study, number.numeral.quantity.unit);
        let (digits, mut sides) =
            (Digits::of(&number.numeral.quantity).coarse(), [&assertion.term, &assertion.rivals[0]]);
        sides.rotate_left(usize::from(!assertion.relation.is_below));
        let forms: &[(Form, [usize; 2])] = match unit.kind {
            UnitKind::Times => &[(Form::Ratio, [1, 0])],
            UnitKind::Percent if assertion.relation.is_below => &[(Form::Saving, [0, 1]), (Form::Change, [1, 0])],
            UnitKind::Percent => &[(Form::Change, [1, 0]), (Form::Saving, [0, 1])],
            _ => &[(Form::Difference, [1, 0])],
        };
        let asked = assertion.term.recipe;
        let is_akin = |it: &Recipe| {
            let is_central =
                !assertion.is_fixed && matches!(it.gauge, Gauge::Estimated(Statistic::P50 | Statistic::Mean));
            it.measure == asked.measure
                && matches!(it.class, Class::Normal | Class::All)
                && (it.gauge == asked.gauge || is_central)
        };
        let named = sides.map(|it| Named {
            mode: it.mode,
            conditions: it.conditions.iter().filter(|it| !is_of_runs(it.label)).cloned().collect(),
        });
        let sheets = named.each_ref().map(|it| catalogue.sheet(it));
        let mut candidates = Vec::new();
        for (probe, it) in
            catalogue.probes.iter().enumerate().filter(|(_, it)| it.part.is_none() && is_akin(&it.recipe))
        {
            for slice in 0..catalogue.whole {
                let [Some(low), Some(high)] = sheets.each_ref().map(|sheet| catalogue.value(sheet, slice, probe))
                else {
                    continue;
                };
                let is_asked = it.recipe == asked
                    && catalogue.slices[slice].iter().eq(sides[0].conditions.iter().filter(|it| is_of_runs(it.label)));
                candidates.extend(forms.iter().map(|(form, [a, b])| {
                    (is_asked, form.of([low, high][*a], [low, high][*b]), slice, probe, *form, [*a, *b])
                }));
            }
        }
        candidates.retain(|(_, value, ..)| value.is_finite());
        candidates.sort_by_key(|(is_asked, ..)| !is_asked);
        let placement = |&(_, value, slice, probe, form, order): &(bool, f64, usize, usize, Form, [usize; 2]),
                         status| {
            let [a, b] = order.map(|side| catalogue.expression(&named[side], slice, probe).term);
            let mut expression = Expression::between(a, form, b);
            expression = if expression.changed(|it| it.joins_runs = false).is_of_each_run() {
                expression
            } else {
                expression.changed(|it| it.joins_runs = false)
            };
            Placement { expression, value, unit, status }
        };
        let Some(first) = candidates.first().map(|it| placement(it, NumberStatus::Unmatched)) else { return false };
        let dimension = first.expression.dimension(study);
        let Some(size) = size(unit, dimension) else { return false };
        let is_telling =
            digits.evidence(unit, dimension) - cost_of_choosing(candidates.iter().map(|it| it.1)) >= LIKELY / 2.0;
        let found =
            candidates.iter().find(|(is_asked, value, ..)| digits.holds(value / size) && (*is_asked || is_telling));
        let least = digits.span()[0];
        // "50% faster" has two readings, and is held to the weaker.
        let least = [(UnitKind::Times, least), (UnitKind::Percent, 1.0 + least / 100.0)]
            .into_iter()
            .find(|(kind, _)| *kind == unit.kind);
        let is_overstated = candidates.iter().all(|(_, value, ..)| value / size < digits.span()[0]);
        assertion.least_ratio = least.map(|(_, ratio)| ratio).filter(|ratio| is_overstated && *ratio > 1.0);
        number.placement = Some(found.map_or(first, |it| placement(it, NumberStatus::Reproduced)));
        found.is_some()
    }
}
