//! Reads "a is faster than b": which mode is held against which, and by which word.

use std::ops::Range;

use super::statement::Statement;
use crate::claims::audit::article::{Leaning, Mention, Sense};
use crate::claims::unit::UnitKind;
use crate::study::Text;

/// The rival stands within this many bytes of "than".
const REACH: usize = 32;

pub struct Rivalry {
    pub subject: Text,
    /// Empty for all the other modes.
    pub rivals: Vec<Text>,
    /// `None` where only a ratio joins the two.
    pub leaning: Option<Leaning>,
    /// The word, or the ratio.
    pub word: Range<usize>,
    /// From the first of its words to the last.
    pub range: Range<usize>,
}

pub fn rivalries(statement: &Statement) -> Vec<Rivalry> {
    let (mut found, mut rivals, mentions) = (Vec::<Rivalry>::new(), Vec::new(), &statement.phrase.mentions);
    let is_than = |it: &&Mention| matches!(it.meaning, Sense::Than | Sense::ThanAfter);
    for than in mentions.iter().filter(is_than) {
        let clause = statement.clause(than.range.start);
        let ends_search = |it: &&Mention| it.mode().is_some() || is_than(it);
        let rival = match than.meaning {
            Sense::Than => statement
                .phrase
                .within(&(than.range.end..clause.end.min(than.range.end + REACH)))
                .iter()
                .find(ends_search),
            _ => statement
                .phrase
                .within(&(clause.start.max(than.range.start.saturating_sub(4 * REACH))..than.range.start))
                .iter()
                .rfind(ends_search),
        };
        let Some(rival) = rival.filter(|it| it.mode().is_some()) else { continue };
        // "More than 500 ms for b" is a bound.
        if statement.has(&than.range, Sense::Target)
            && statement.text[than.range.end..rival.range.start].contains(|it: char| it.is_ascii_digit())
        {
            continue;
        }
        rivals.push(rival.range.clone());
        let is_free = |it: &&Mention| it.mode().is_some() && it.mode() != rival.mode() && !rivals.contains(&it.range);
        let earlier = statement.phrase.within(&(statement.range.start..than.range.start)).iter().rfind(is_free);
        let Some(subject) =
            earlier.or_else(|| statement.phrase.within(&(rival.range.end..statement.range.end)).iter().find(is_free))
        else {
            continue;
        };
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
        let range = subject.range.start.min(than.range.start).min(rival.range.start)..last.max(word.end);
        // "than b and c", to the end of the sentence.
        let tail = range.end..statement.range.end;
        let is_listed = |it: &Mention| {
            it.mode().is_some() || ["and", "or", "und", "et", "y"].contains(&&statement.text[it.range.clone()])
        };
        let is_list = statement.is_understood(&tail)
            && statement.phrase.within(&tail).chunk_by(|a, b| a.range == b.range).all(|it| it.iter().any(is_listed));
        let more = if is_list && !statement.numerals.iter().any(|it| tail.contains(&it.range.start)) {
            statement.modes(&tail)
        } else {
            Vec::new()
        };
        let rivalry = |subject| Rivalry {
            subject,
            rivals: rival.mode().into_iter().chain(more).collect(),
            leaning: Some(leaning),
            word,
            range,
        };
        found.extend(subject.mode().map(rivalry));
    }
    found.extend(mentions.iter().filter_map(|mention| superlative(statement, mention)));
    if found.is_empty() {
        found.extend(by_ratio(statement));
    }
    found
}

/// "a is the fastest", where nothing narrows the field.
fn superlative(statement: &Statement, mention: &Mention) -> Option<Rivalry> {
    let Sense::Superlative(leaning) = mention.meaning else { return None };
    let clause = statement.clause(mention.range.start);
    let [subject] = statement.modes(&clause)[..] else { return None };
    let rivalry =
        Rivalry { subject, rivals: Vec::new(), leaning: Some(leaning), word: mention.range.clone(), range: clause };
    statement.is_understood(&rivalry.range).then_some(rivalry)
}

/// Two modes and "2.9x", in any language.
fn by_ratio(statement: &Statement) -> Option<Rivalry> {
    let ratio = statement.numerals.iter().find(|it| it.quantity.unit.kind == UnitKind::Times)?;
    let [subject, rival] = statement.modes(&statement.range)[..] else { return None };
    Some(Rivalry {
        subject,
        rivals: vec![rival],
        leaning: None,
        word: ratio.range.clone(),
        range: statement.range.clone(),
    })
}
