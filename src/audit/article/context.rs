//! What the caption, the headings and the rest of the article say of the records of a table or a sentence.

use std::ops::Range;

use indexmap::IndexMap;

use super::cues::{Cues, heading_unit};
use super::dictionary::{Dictionary, Phrase};
use super::names::{Choice, Naming};
use super::options::Options;
use super::outline::Outline;
use super::words::{Leaning, Sense};
use crate::claims::unit::{UnitKind, WrittenUnit};
use crate::study::{LabelId, Study};

/// The odds that a heading's value does not hold below it, and that one holds which it names vaguely or with others.
const NOT_MEANT: f64 = 0.15;
const VAGUE: f64 = 0.4;
/// Those of the value that the article named last. They fall with each that it has named since.
const NAMED_BEFORE: f64 = 0.25;
const MOST_NAMED_BEFORE: usize = 8;
/// The latest runs are tried one by one, although the article names none.
const MOST_RUNS: usize = 32;

/// Where the caption and the headings differ, the nearest holds.
#[derive(Default)]
pub struct Context {
    pub options: Options,
    pub cues: Cues,
    /// A word that is not understood stands just before its statistic, as in "trimmed mean".
    pub is_qualified: bool,
    pub unit: Option<WrittenUnit>,
    /// Where its nearest heading starts. 0 under the title, or a heading that says nothing of its own.
    pub section: usize,
    pub speaks_of_best: bool,
    /// The nearest heading denies or supposes, or speaks of another time.
    pub is_doubtful: bool,
}

pub struct Contexts<'a> {
    study: &'a Study,
    text: &'a str,
    title: Option<usize>,
    /// Where the article's sentences name each value, in order.
    named: IndexMap<Choice, Vec<usize>>,
}

pub fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}

/// Whether no other value of its label is named as surely.
pub fn is_alone(naming: &Naming, all: &[Naming]) -> bool {
    all.iter().all(|it| it.choice.0 != naming.choice.0 || it.choice == naming.choice || !it.is_sure())
}

impl<'a> Contexts<'a> {
    pub fn new(study: &'a Study, dictionary: &Dictionary, text: &'a str, outline: &Outline, whole: &Phrase) -> Self {
        let mut named = IndexMap::<Choice, Vec<usize>>::new();
        for sentence in &outline.sentences {
            let namings = dictionary.lexicon.namings(text, [(whole, sentence.range.clone())]);
            let is_word = |it: &Naming| it.is_telling || text[it.words[0]..].starts_with(char::is_alphabetic);
            for naming in namings.iter().filter(|it| is_word(it)) {
                named.entry(naming.choice).or_default().push(sentence.range.start);
            }
        }
        Self { study, text, title: outline.headings.first().map(|it| it.start), named }
    }

    /// Of what starts at `place`. `headings` come nearest first.
    pub fn at(
        &self,
        dictionary: &Dictionary,
        place: usize,
        caption: &Range<usize>,
        headings: &[Range<usize>],
    ) -> Context {
        let (text, mut context) = (self.text, Context::default());
        for range in [caption].into_iter().chain(headings) {
            let phrase = dictionary.read(text, range.clone());
            let namings = dictionary.lexicon.namings(text, [(&phrase, range.clone())]);
            let (sure, vague): (Vec<&Naming>, Vec<_>) =
                namings.iter().partition(|it| it.is_sure() && is_alone(it, &namings));
            sure.iter().for_each(|it| context.options.fix(it.choice, NOT_MEANT));
            context.options.offer_each(&Vec::from_iter(vague.iter().map(|it| it.choice)), VAGUE);
            // A heading that names a label may call its value by another name.
            for values in dictionary.kinds.iter().filter(|it| phrase.has(Sense::Label(it[0].0))) {
                let is_open = namings.iter().all(|it| it.choice.0 != values[0].0) && !phrase.unknown.is_empty();
                context.options.offer_each(if is_open { values } else { &[] }, VAGUE);
            }
            if !context.cues.names_a_measure() {
                let unit = heading_unit(text, range.clone()).map(|(unit, _)| unit);
                context.unit = context.unit.or(unit.filter(|it| it.kind == UnitKind::Time));
                context.is_qualified |= context.cues.statistics.is_empty() && phrase.qualifies_a_statistic(text);
                context.cues.fill(Cues::of(&phrase.mentions));
            }
            context.speaks_of_best |= phrase.has(Sense::Superlative(Leaning::Better));
            if Some(range) == headings.first() {
                context.is_doubtful = phrase.has(Sense::Doubt);
                let is_general = Some(range.start) == self.title || (phrase.unknown.is_empty() && namings.is_empty());
                context.section = if is_general { 0 } else { range.start };
            }
        }
        self.offer_the_rest(&mut context.options, place);
        context
    }

    /// A value that the article never names is not offered here, unless it is a run or an environment.
    fn offer_the_rest(&self, options: &mut Options, place: usize) {
        let distance = |places: &[usize]| match places.partition_point(|it| *it < place).checked_sub(1) {
            Some(last) => place - places[last],
            None => places[0] + self.text.len(),
        };
        let mut named = Vec::from_iter(self.named.iter().map(|(choice, places)| (*choice, distance(places))));
        named.sort_by_key(|((label, _), distance)| (*label, *distance));
        for values in named.chunk_by(|a, b| a.0.0 == b.0.0) {
            let values = values.iter().take(MOST_NAMED_BEFORE).zip(1..);
            values.for_each(|((choice, _), rank)| options.offer(*choice, NAMED_BEFORE / f64::from(rank)));
        }
        let (runs, environments) = (&self.study.runs, self.study.environments());
        for (name, _) in environments.iter().filter(|_| environments.len() > 1) {
            options.offer((LabelId::ENVIRONMENT, *name), 0.9);
        }
        for run in runs.iter().rev().take(MOST_RUNS).filter(|_| runs.len() > 1) {
            options.offer((LabelId::RUN, Some(run.name)), 0.9 / runs.len().min(MOST_RUNS) as f64);
        }
    }
}
