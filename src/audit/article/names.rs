//! Which values of labels a stretch of text names: in full, in part, or by a word like theirs.

use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::dictionary::{Mention, Phrase, tokens, words_of};
use super::words::Sense;
use crate::study::{LabelId, MeasureId, Study, Text};

/// A value with more words is a text, and is only known in full.
const MOST_PARTS: usize = 8;
/// A word that more values share than this tells nothing.
const MOST_SHARING: usize = 200;
/// Words that start with the same so many letters are alike, as "básicas" and "basic" are.
const STEM: usize = 4;
/// A label's name stands within this many bytes of its value.
const LABEL_REACH: usize = 24;

/// One value of a label.
pub type Choice = (LabelId, Option<Text>);

#[derive(Debug, Clone)]
pub struct Naming {
    pub choice: Choice,
    /// Where the words start that name it.
    pub words: Vec<usize>,
    pub is_whole: bool,
    /// Its words mean nothing else, and name no other value as well.
    pub is_telling: bool,
}

#[derive(Default)]
pub struct Lexicon {
    /// Each value, with the words that set it apart from the others of its label.
    pub values: Vec<(Choice, Vec<String>)>,
    by_word: HashMap<String, Vec<usize>>,
    /// By the starts of their words, and by the numbers in them.
    by_likeness: HashMap<String, Vec<usize>>,
    measures: Vec<(MeasureId, Vec<String>)>,
}

/// In lower case, without accents, and with one spelling for a number.
fn folded(word: &str) -> String {
    let number = word.parse::<f64>().ok().filter(|it| it.is_finite());
    number.map_or_else(
        || word.nfd().filter(|it| !is_combining_mark(*it)).collect::<String>().to_lowercase(),
        |it| it.to_string(),
    )
}

fn likenesses(word: &str) -> impl Iterator<Item = String> {
    let stem = String::from_iter(word.chars().take_while(|it| it.is_alphabetic()).take(STEM));
    let numbers = word.split(|it: char| !it.is_ascii_digit() && it != '.').filter(|it| !it.is_empty()).map(folded);
    numbers.chain((stem.chars().count() == STEM).then_some(stem))
}

/// `totalCostUsd` has three.
fn parts_of(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let parted = letters.iter().enumerate().flat_map(|(place, letter)| {
        let starts_word = letter.is_uppercase() && place > 0 && letters[place - 1].is_lowercase();
        starts_word.then_some(' ').into_iter().chain([*letter])
    });
    words_of(&String::from_iter(parted)).iter().map(|word| folded(word)).collect()
}

/// Whether a label's value is telling enough to be recognised without the label's name.
pub fn is_a_word(value: &str) -> bool {
    let is_code = value.starts_with(char::is_alphabetic) && value.contains(|it: char| it.is_ascii_digit());
    (is_code || value.chars().filter(|letter| letter.is_alphabetic()).count() > 2)
        && !["true", "false", "yes"].contains(&&*value.to_lowercase())
}

impl Naming {
    pub fn is_sure(&self) -> bool {
        self.is_whole && self.is_telling
    }
}

impl Lexicon {
    /// The values of one label, each with what it stands for.
    pub fn learn(&mut self, study: &Study, values: &[(Text, Choice)]) {
        let names = Vec::from_iter(values.iter().map(|(value, _)| parts_of(study.raw(*value))));
        for (name, (_, choice)) in names.iter().zip(values).filter(|(name, _)| name.len() <= MOST_PARTS) {
            let own = Vec::from_iter(name.iter().filter(|word| !names.iter().all(|it| it.contains(word))).cloned());
            for word in &own {
                self.by_word.entry(word.clone()).or_default().push(self.values.len());
                likenesses(word).for_each(|like| self.by_likeness.entry(like).or_default().push(self.values.len()));
            }
            self.values.push((*choice, own));
        }
    }

    pub fn learn_measure(&mut self, measure: MeasureId, name: &str) {
        self.measures.push((measure, parts_of(name)));
    }

    /// The measures whose names share the most words with this text.
    pub fn measures_like(&self, text: &str) -> Vec<MeasureId> {
        let stem = |word: &String| String::from_iter(word.trim_end_matches('s').chars().take(STEM + 1));
        let words = Vec::from_iter(parts_of(text).iter().filter(|word| word.len() > 2).map(stem));
        let shared = |name: &[String]| name.iter().filter(|word| words.contains(&stem(word))).count();
        let most = self.measures.iter().map(|(_, name)| shared(name)).max().unwrap_or(0).max(1);
        self.measures.iter().filter(|(_, name)| shared(name) == most).map(|(id, _)| *id).collect()
    }

    /// Whether each of these measures has the word in its name, beside another word of the text.
    pub fn is_in_names(&self, word: &str, measures: &[MeasureId], text: &str) -> bool {
        let others = Vec::from_iter(parts_of(text).into_iter().filter(|it| it != word && it.len() > 2));
        let has_both = |name: &[String]| name.iter().any(|it| it == word) && name.iter().any(|it| others.contains(it));
        let is_named_so = |id: &MeasureId| self.measures.iter().any(|(own, name)| own == id && has_both(name));
        !measures.is_empty() && measures.iter().all(is_named_so)
    }

    /// Whether a word is put together from several, one of which is in no value: `hashTree` beside `hashMap`.
    pub fn has_foreign_part(&self, word: &str) -> bool {
        let parts = parts_of(word);
        parts.len() > 1 && parts.iter().any(|part| is_a_word(part) && !self.by_word.contains_key(part))
    }

    /// The values that a name abbreviates or spells out, as `Kotlin` does `Kt`.
    pub fn resembling(&self, name: &str, label: LabelId) -> impl Iterator<Item = Choice> {
        let abbreviates = |short: &str, long: &str| {
            let mut letters = long.chars();
            short.chars().filter(|it| it.is_alphabetic()).count() > 1
                && short.chars().next() == long.chars().next()
                && short.chars().filter(|it| *it != '.').all(|it| letters.any(|own| own == it))
        };
        let name = parts_of(name).concat();
        let resembles = move |own: &str| abbreviates(own, &name) || abbreviates(&name, own);
        self.values
            .iter()
            .filter(move |(choice, _)| choice.0 == label)
            .take(MOST_SHARING)
            .filter(move |(_, parts)| resembles(&parts.concat()))
            .map(|(choice, _)| *choice)
    }

    /// What these stretches name together. Of two values of a label, one that has all the words of the other wins, and the
    /// parts of a whole name stand for nothing else.
    pub fn namings<'p>(
        &self,
        text: &str,
        stretches: impl IntoIterator<Item = (&'p Phrase, Range<usize>)>,
    ) -> Vec<Naming> {
        let (mut found, mut seen) = (IndexMap::<Choice, Naming>::new(), HashMap::<usize, Vec<String>>::default());
        let mut add = |choice: Choice, word: usize, is_whole: bool, is_telling: bool| {
            let naming = found.entry(choice).or_insert(Naming { choice, words: Vec::new(), is_whole, is_telling });
            naming.words.extend((!naming.words.contains(&word)).then_some(word));
            (naming.is_whole, naming.is_telling) = (naming.is_whole || is_whole, naming.is_telling || is_telling);
        };
        for (phrase, range) in stretches {
            let is_name = |it: &Mention| matches!(it.meaning, Sense::Mode(_) | Sense::Value(..));
            let tells = |words: &Range<usize>, label| {
                let means_more = || phrase.within(words).iter().any(|it| !is_name(it));
                (is_a_word(&text[words.clone()]) && !means_more()) || phrase.has_label_near(words, label)
            };
            for mention in phrase.within(&range) {
                let (choice, is_telling) = match mention.meaning {
                    Sense::Mode(mode) => {
                        ((LabelId::MODE, Some(mode)), text[mention.range.clone()].contains(char::is_alphabetic))
                    }
                    Sense::Value(label, value) => ((label, Some(value)), tells(&mention.range, label)),
                    _ => continue,
                };
                tokens(text, mention.range.clone()).iter().for_each(|word| add(choice, word.start, true, is_telling));
            }
            for token in tokens(text, range) {
                let (written, is_unknown) =
                    (&text[token.clone()], phrase.unknown.binary_search_by_key(&token.start, |it| it.start).is_ok());
                let few = |places: &&Vec<usize>| places.len() <= MOST_SHARING;
                let words = parts_of(written);
                for (word, place) in words
                    .iter()
                    .flat_map(|word| self.by_word.get(word).filter(few).into_iter().flatten().map(move |it| (word, it)))
                {
                    let ((choice, own), seen) = (&self.values[*place], seen.entry(*place).or_default());
                    seen.push(word.clone());
                    add(*choice, token.start, own.iter().all(|it| seen.contains(it)), tells(&token, choice.0));
                }
                let likes = words.iter().filter(|_| is_unknown).flat_map(|word| likenesses(word));
                for place in likes.filter_map(|like| self.by_likeness.get(&like).filter(few)).flatten() {
                    add(self.values[*place].0, token.start, false, false);
                }
            }
        }
        // The `N` of `N=50` names a quantity, though some label may have that value.
        let is_variable = |word: &usize| text[*word..].trim_start_matches(char::is_alphabetic).starts_with('=');
        let all = Vec::from_iter(found.into_values().filter(|it| it.is_telling || !it.words.iter().all(is_variable)));
        let covers = |a: &Naming, b: &Naming| {
            (a.choice.0 == b.choice.0 || (a.is_sure() && !b.is_whole))
                && a.choice != b.choice
                && b.words.iter().all(|word| a.words.contains(word))
        };
        let rank = |it: &Naming| (it.words.len(), it.is_whole, it.is_telling);
        let kept = all.iter().filter(|own| !all.iter().any(|other| covers(other, own) && rank(other) > rank(own)));
        let is_tied = |own: &Naming| all.iter().any(|other| covers(other, own) && rank(other) == rank(own));
        kept.map(|own| Naming { is_telling: own.is_telling && !is_tied(own), ..own.clone() }).collect()
    }
}

impl Phrase {
    pub fn has_label_near(&self, value: &Range<usize>, label: LabelId) -> bool {
        let near = self.within(&(value.start.saturating_sub(LABEL_REACH)..value.end + 4));
        near.iter().any(|it| it.meaning == Sense::Label(label))
    }
}
