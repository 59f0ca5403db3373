//! Turns what a sentence says of two modes into comparisons of the claim language.

use indexmap::{IndexMap, IndexSet};

use super::gap::weigh_gap;
use super::rivalry::{Rivalry, rivalries};
use super::statement::Statement;
use crate::analysis::{Evaluator, Statistic};
use crate::audit::article::{Cues, Leaning, Sense, Topic, only};
use crate::audit::number::Number;
use crate::audit::verdicts::{Assertion, Grounds};
use crate::claims::term::{Definition, Term, is_of_runs};
use crate::study::{Condition, Direction, LabelId, MeasureId, Text};

pub struct Asserter<'c> {
    evaluator: &'c Evaluator<'c>,
    /// The figures, runs and modes that the article's own numbers turned out to be of.
    definitions: IndexSet<Definition>,
    homes: IndexSet<Vec<Condition>>,
    modes: IndexSet<Text>,
}

impl<'c> Asserter<'c> {
    pub fn new<'p>(evaluator: &'c Evaluator<'c>, numbers: impl Iterator<Item = &'p Number>) -> Self {
        let mut asserter =
            Self { evaluator, definitions: IndexSet::new(), homes: IndexSet::new(), modes: IndexSet::new() };
        for term in numbers.filter_map(Number::comparable_term).filter(|it| it.mode != evaluator.study.every_mode) {
            asserter.definitions.insert(term.definition);
            asserter.homes.insert(term.conditions.iter().filter(|it| is_of_runs(it.label)).cloned().collect());
            asserter.modes.insert(term.mode);
        }
        asserter
    }

    /// It also places the sentence's ratios and differences among its `numbers`.
    pub fn assertions(&self, statement: &Statement, follows_doubt: bool, numbers: &mut [Number]) -> Vec<Assertion> {
        let mut found = Vec::new();
        for rivalry in rivalries(statement) {
            if !statement.is_doubtful && !statement.has(&statement.clause(rivalry.word.start), Sense::Doubt) {
                found.extend(self.of_words(statement, &rivalry, numbers));
            }
        }
        // The figures after "we cannot tell which is faster" assert no order.
        let opens_with_a_mode = !statement.modes(&statement.clause(statement.range.start)).is_empty();
        if statement.doubts_an_order() || (follows_doubt && !opens_with_a_mode) {
            return found;
        }
        self.add_side_by_side(numbers, &mut found);
        found
    }

    /// The same figure of two modes in one sentence asserts their order, unless the words have done so. More
    /// than two are a list.
    fn add_side_by_side(&self, numbers: &[Number], found: &mut Vec<Assertion>) {
        let mut kinds = IndexMap::<_, Vec<(f64, usize, &Term)>>::new();
        for number in numbers {
            let Some((term, written)) = number.comparable_term().zip(number.written()) else {
                continue;
            };
            kinds.entry((term.definition.statistic, term.definition.measure, &term.conditions)).or_default().push((
                written,
                number.numeral.range.start,
                term,
            ));
        }
        for kind in kinds.values_mut() {
            kind.sort_by(|a, b| a.0.total_cmp(&b.0));
            let [(lower, a_place, a), (higher, b_place, b)] = kind[..] else { continue };
            let is_said = |it: &Assertion| {
                let names = |mode: Text| it.term.mode == mode || it.rivals.iter().any(|rival| rival.mode == mode);
                it.is_certain && it.term.definition == a.definition && names(a.mode) && names(b.mode)
            };
            if a.mode != b.mode && lower < higher && !found.iter().any(is_said) {
                let assertion =
                    Assertion::new(a_place.min(b_place), Grounds::Figures, a.clone(), true, vec![b.clone()]);
                // Failures are mostly given as a caveat, and not to rank the modes.
                found.push(Assertion { is_certain: a.definition.statistic != Statistic::Failed, ..assertion });
            }
        }
    }

    fn of_words(&self, statement: &Statement, rivalry: &Rivalry, numbers: &mut [Number]) -> Option<Assertion> {
        let study = self.evaluator.study;
        let own = statement.clause(rivalry.word.start);
        let is_pace = matches!(rivalry.leaning, Some(Leaning::Faster | Leaning::Slower));
        let is_quoted = |term: &&Term| {
            let is_its = term.mode == rivalry.subject || rivalry.rival == Some(term.mode);
            let is_of_pace = term.definition.statistic == Statistic::Throughput
                || (term.definition.statistic.is_of_measure() && study.measure(term.definition.measure).is_pace());
            is_its && (is_of_pace || !is_pace)
        };
        let in_clause = numbers.iter().filter(|it| own.contains(&it.numeral.range.start));
        let quoted = in_clause.filter_map(Number::comparable_term).find(is_quoted).cloned();
        let (mut cues, is_quoting) = (statement.cues(&own), quoted.is_some());
        let names_statistic = is_quoting || !cues.statistics.is_empty();
        // "Better" alone may be said of anything.
        let is_vague = cues.is_empty() && !is_pace && !is_quoting;
        cues.fill(Cues { statistics: Vec::new(), ..statement.context.cues.clone() });
        let term = match quoted {
            Some(term) => Term { mode: rivalry.subject, ..term },
            None if statement.names_two_groups(&own) && !statement.group(&own).is_empty() => return None,
            None => {
                let group = statement
                    .group(&own)
                    .into_iter()
                    .map(|(label, it)| Condition::is(label, it.map(|it| study.raw(it))));
                let mut term = Term::new(self.definition(&cues, rivalry.leaning)?, rivalry.subject, group.collect());
                if !term.conditions.iter().any(|it| is_of_runs(it.label)) {
                    term.conditions.splice(0..0, self.home(&term, rivalry)?);
                }
                term
            }
        };
        let everyone =
            || if self.modes.len() > 1 { Vec::from_iter(self.modes.iter().copied()) } else { study.modes().collect() };
        let rivals = rivalry.rival.map_or_else(everyone, |rival| vec![rival]).into_iter().filter(|it| *it != term.mode);
        let rivals = Vec::from_iter(rivals.map(|mode| Term { mode, ..term.clone() }));
        let better = match term.definition.statistic {
            Statistic::Failed => Direction::Lower,
            statistic if statistic.is_of_measure() => study.measure(term.definition.measure).better,
            _ => Direction::Higher,
        };
        let is_below = match (rivalry.leaning, better) {
            (Some(Leaning::Lower), _) => true,
            (Some(Leaning::Higher), _) => false,
            (Some(_), Direction::Unknown) => return None,
            (Some(Leaning::Faster | Leaning::Better), _) => better == Direction::Lower,
            (Some(Leaning::Slower | Leaning::Worse), _) => better == Direction::Higher,
            (None, _) => self.value(&term)? < self.value(rivals.first()?)?,
        };
        let grounds = if rivalry.leaning.is_some() { Grounds::Words } else { Grounds::Ratio };
        let mut assertion = Assertion {
            words: statement.text[rivalry.word.clone()].to_owned(),
            is_certain: rivalry.is_exact && !is_vague,
            names_statistic,
            ..Assertion::new(rivalry.word.start, grounds, term, is_below, rivals)
        };
        if let Some(rival) = weigh_gap(self.evaluator, statement, rivalry, numbers, &mut assertion) {
            // In "1 s for a against 9 s for b (9x faster)", only the numbers say which one is meant.
            let before = &statement.text[statement.range.start..rivalry.word.start];
            let aside = before.rfind('(').filter(|open| !before[*open..].contains(')'));
            let figures = statement.numerals.iter().filter(|it| it.has_unit() && !it.quantity.is_factor());
            let is_open = rivalry.rival.is_none()
                && figures.count() > 1
                && aside.is_some_and(|open| {
                    statement.modes(&(statement.range.start + open..rivalry.word.start)).is_empty()
                })
                && statement.modes(&(statement.range.start..rivalry.word.start)).contains(&rival.mode);
            let is_meant = !is_open || is_below == (self.value(&assertion.term)? < self.value(&rival)?);
            return is_meant.then(|| Assertion { rivals: vec![rival], is_certain: true, ..assertion });
        }
        rivalry.leaning.map(|_| assertion)
    }

    fn value(&self, term: &Term) -> Option<f64> {
        term.point(self.evaluator, &term.runs(self.evaluator.study))
    }

    /// The run that all the article's numbers are of, or else an environment.
    fn home(&self, term: &Term, rivalry: &Rivalry) -> Option<Vec<Condition>> {
        let (study, environments) = (self.evaluator.study, self.evaluator.study.environments());
        let runs = |conditions: &[Condition], mode| Term::new(term.definition, mode, conditions.to_vec()).runs(study);
        let has_both =
            |it: &Vec<Condition>| rivalry.rival.iter().chain([&term.mode]).all(|mode| !runs(it, *mode).is_empty());
        let sole = self
            .homes
            .first()
            .filter(|it| self.homes.len() == 1 && has_both(it) && (environments.len() == 1 || !it.is_empty()));
        let quoted = self.homes.first().and_then(|home| runs(home, term.mode).first().copied());
        let condition = |name: Option<Text>| {
            (environments.len() > 1).then(|| Condition::is(LabelId::ENVIRONMENT, name.map(|it| study.raw(it))))
        };
        let widest =
            environments.iter().map(|(name, _)| Vec::from_iter(condition(*name))).filter(has_both).max_by_key(|it| {
                let runs = runs(it, term.mode);
                let records: usize = runs.iter().map(|run| study.runs[*run].records()).sum();
                (quoted.is_some_and(|run| runs.contains(&run)), records)
            });
        sole.cloned().or(widest)
    }

    /// `None` where the words leave the measure open, as "better" and "lower" do by themselves.
    fn definition(&self, cues: &Cues, leaning: Option<Leaning>) -> Option<Definition> {
        let study = self.evaluator.study;
        let is_pace = matches!(leaning, None | Some(Leaning::Faster | Leaning::Slower));
        let is_rate = |statistic: &&Statistic| !statistic.is_of_measure();
        if let Some(rate) = cues.statistics.iter().find(is_rate).filter(|_| !is_pace) {
            return Some(Definition::plain(study, *rate));
        }
        let fits = |id: &MeasureId| match cues.names_a_measure() {
            true => cues.point_to_measure(study, *id) && (!is_pace || study.measure(*id).is_pace()),
            false if matches!(leaning, Some(Leaning::Better | Leaning::Worse)) => {
                only(self.definitions.iter().map(|it| it.measure)) == Some(*id)
            }
            false => {
                *id == study.main_measure() && study.measure(*id).is_pace() && (is_pace || !cues.statistics.is_empty())
            }
        };
        let measures = Vec::from_iter(study.measures().map(|(id, _)| id).filter(fits));
        let tabled = || self.definitions.iter().filter(|it| it.statistic.is_of_measure());
        let measure = match measures[..] {
            [] if cues.topics.contains(&Topic::Speed) => {
                return Some(Definition::plain(study, Statistic::Throughput));
            }
            // The one count of tokens that was recorded may be of any kind.
            [only] if !cues.topics.contains(&Topic::Tokens) || !cues.measures.is_empty() => only,
            _ => {
                let quoted = IndexSet::<_>::from_iter(tabled().map(|it| it.measure).filter(|it| measures.contains(it)));
                let is_whole =
                    |id: &&MeasureId| ["total", "overall"].iter().any(|it| study.measure(**id).name.contains(it));
                *quoted.first().filter(|_| quoted.len() == 1).or_else(|| measures.iter().find(is_whole))?
            }
        };
        let is_central = |it: &&Definition| it.measure == measure && it.statistic.is_central();
        let usual = Definition { measure, ..Definition::plain(study, self.evaluator.usual(measure)) };
        let definition = tabled().find(is_central).copied().unwrap_or(usual);
        match cues.statistics.iter().find(|statistic| !is_rate(statistic)) {
            Some(statistic) if statistic.is_descriptive() => None,
            named => Some(Definition { statistic: named.copied().unwrap_or(definition.statistic), ..definition }),
        }
    }
}
