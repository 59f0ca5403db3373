//! Reads "a is faster than b": which mode is held against which, and by which word.

use std::ops::Range;

use super::lists::{ending_with, starting_with};
use super::statement::Statement;
use crate::claims::audit::article::{Leaning, Mention, Sense};
use crate::study::Text;

/// The rival stands within this many bytes of "than".
const REACH: usize = 32;

#[derive(Clone)]
pub struct Rivalry {
    pub subject: Text,
    /// Empty for all the other modes.
    pub rivals: Vec<Text>,
    /// Those that "all the other modes" does not take in.
    pub left_out: Vec<Text>,
    /// `None` where only a ratio joins the two.
    pub leaning: Option<Leaning>,
    /// The word, or the ratio.
    pub word: Range<usize>,
    /// From the first of its words to the last.
    pub range: Range<usize>,
    /// The sentence may mean other modes than these.
    pub is_guess: bool,
    /// It is one pair of several that share a word.
    pub is_listed: bool,
}

impl Rivalry {
    pub fn new(subject: Text, leaning: Option<Leaning>, word: &Range<usize>, range: &Range<usize>) -> Self {
        let (rivals, left_out, word, range) = (Vec::new(), Vec::new(), word.clone(), range.clone());
        Self { subject, rivals, left_out, leaning, word, range, is_guess: false, is_listed: false }
    }
}

fn is_than(mention: &&Mention) -> bool {
    matches!(mention.meaning, Sense::Than | Sense::ThanAfter)
}

/// The mode that follows "than", or that stands before it in Japanese and Korean.
fn rival_of<'s>(statement: &'s Statement, than: &Mention) -> Option<&'s Mention> {
    let (clause, Range { start, end }) = (statement.clause(than.range.start), than.range.clone());
    let ends_search = |it: &&Mention| it.mode().is_some() || is_than(it);
    let rival = match than.meaning {
        Sense::Than => statement.phrase.within(&(end..clause.end.min(end + REACH))).iter().find(ends_search),
        _ => statement
            .phrase
            .within(&(clause.start.max(start.saturating_sub(4 * REACH))..start))
            .iter()
            .rfind(ends_search),
    }?;
    // "More than 500 ms for b" is a bound.
    let is_bound = statement.has(&than.range, Sense::Target)
        && statement.text[end..rival.range.start].contains(|it: char| it.is_ascii_digit());
    (rival.mode().is_some() && !is_bound).then_some(rival)
}

pub fn rivalries(statement: &Statement) -> Vec<Rivalry> {
    let (mut found, mut rivals) = (Vec::<Rivalry>::new(), Vec::new());
    for than in statement.phrase.mentions.iter().filter(is_than) {
        let clause = statement.clause(than.range.start);
        let Some(rival) = rival_of(statement, than) else { continue };
        rivals.push(rival.range.clone());
        // In "than b, which is", b is the next subject.
        let is_taken = |it: &Mention| {
            rivals.contains(&it.range)
                && statement.words(&(it.range.end..statement.range.end)).first().is_none_or(|next| next != "which")
        };
        let is_free = |it: &&Mention| it.mode().is_some() && it.mode() != rival.mode() && !is_taken(it);
        let earlier = statement.phrase.within(&(statement.range.start..than.range.start)).iter().rfind(is_free);
        let later = || statement.phrase.within(&(rival.range.end..statement.range.end)).iter().find(is_free);
        let Some(subject) = earlier.or_else(later) else { continue };
        // The word stands before "than", as in English, or after both modes, as in Chinese and Japanese.
        let done = found.last().map_or(0, |last| last.word.end.min(than.range.start));
        let before = statement.phrase.within(&(subject.range.end.max(done).max(clause.start)..than.range.start + 1));
        let last = than.range.end.max(rival.range.end).max(subject.range.end);
        let after = statement.phrase.within(&(than.range.end..statement.clause(last - 1).end));
        let leaning = |it: &Mention| {
            if let Sense::Comparative(leaning) = it.meaning { Some((leaning, it.range.clone())) } else { None }
        };
        let Some((leaning, word)) = before.iter().rev().find_map(leaning).or_else(|| after.iter().find_map(leaning))
        else {
            continue;
        };
        // "Faster to install than" is about something else.
        if word.end < than.range.start && !statement.is_understood(&(word.end..than.range.start)) {
            continue;
        }
        let Some(leaning) = by_factor(statement, leaning, &word) else { continue };
        let opposed = starting_with(statement, rival, &word);
        let opposed = if opposed.iter().any(|it| it.range == subject.range) { vec![rival] } else { opposed };
        let subjects =
            if rivals.contains(&subject.range) { vec![subject] } else { ending_with(statement, subject, &rivals) };
        rivals.extend(opposed[1..].iter().map(|it| it.range.clone()));
        let end = last.max(word.end).max(opposed[opposed.len() - 1].range.end);
        let range = subjects[0].range.start.min(than.range.start).min(rival.range.start)..end;
        let is_paired_off = subjects.len() > 1
            && opposed.len() > 1
            && statement.words(&statement.range).iter().any(|it| it == "respectively");
        for subject in subjects.iter().filter_map(|it| it.mode()) {
            found.extend(opposed.iter().filter_map(|it| it.mode()).map(|rival| Rivalry {
                rivals: vec![rival],
                is_guess: is_paired_off,
                is_listed: subjects.len() + opposed.len() > 2,
                ..Rivalry::new(subject, Some(leaning), &word, &range)
            }));
        }
    }
    found
}

/// "As fast as" leans only with a factor, and one under 1 turns it over.
fn by_factor(statement: &Statement, leaning: Leaning, word: &Range<usize>) -> Option<Leaning> {
    if !statement.has(word, Sense::AsMuch) {
        return Some(leaning);
    }
    let factor = statement.factor(word)?.quantity.bare();
    (factor != 1.0).then(|| if factor < 1.0 { leaning.opposite() } else { leaning })
}

/// Two modes and "2.9x", in any language.
pub fn by_ratio(statement: &Statement) -> Option<Rivalry> {
    let ratio = statement.numerals.iter().find(|it| it.quantity.is_factor())?;
    let [subject, rival] = statement.modes(&statement.range)[..] else { return None };
    Some(Rivalry { rivals: vec![rival], ..Rivalry::new(subject, None, &ratio.range, &statement.range) })
}
