//! Reads "a, b and c", and tells such a list from modes that only stand side by side.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::statement::Statement;
use crate::claims::audit::article::{Mention, Sense};
use crate::claims::pattern::pattern;

const LONGEST_LIST: usize = 24;
/// What may stand before the first item.
const OPENERS: [&str; 6] = ["of", "both", "and", "but", "so", "the"];
const SINGULAR_VERBS: [&str; 3] = ["is", "was", "has"];

/// What stands between two items: perhaps a remark in brackets, and then a comma, an "and" or both.
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    let and = "and|or|as well as|&|und|oder|et|ou|y|e|en|и|和|与|及|と|、";
    pattern(&format!(r"(?i)^[\s*_`\\\]]*(?:\([^()]*\)\s*)?(?<comma>[,，])?\s*(?<and>{and})?\s*(?:the )?[\s*_`\[]*$"))
});

#[derive(Clone, Copy)]
struct Joint {
    has_comma: bool,
    has_and: bool,
}

fn joint(statement: &Statement, first: &Mention, second: &Mention) -> Option<Joint> {
    let found = JOINT.captures(&statement.text[first.range.end..second.range.start])?;
    let joint = Joint { has_comma: found.name("comma").is_some(), has_and: found.name("and").is_some() };
    (joint.has_comma || joint.has_and).then_some(joint)
}

/// The modes that are joined to `start` one after another, going either way.
fn chain<'s>(
    statement: &Statement,
    start: &'s Mention,
    others: impl Iterator<Item = &'s Mention>,
) -> Vec<(&'s Mention, Joint)> {
    let joined = others.filter(|it| it.mode().is_some()).scan(start, |last, next| {
        let (a, b) = if last.range.start < next.range.start { (*last, next) } else { (next, *last) };
        *last = next;
        Some((next, joint(statement, a, b)?))
    });
    joined.take(LONGEST_LIST).collect()
}

/// The list that ends with `last`, in order. It stops short of the modes that are `taken`.
pub fn ending_with<'s>(statement: &'s Statement, last: &'s Mention, taken: &[Range<usize>]) -> Vec<&'s Mention> {
    let earlier = statement.phrase.within(&(statement.range.start..last.range.start)).iter().rev();
    let mut items = chain(statement, last, earlier.take_while(|it| !taken.contains(&it.range)));
    // "Unlike c, a and b are" and "we ran c and a is" leave c out.
    if let Some((first, joint)) = items.last() {
        let lead = statement.clause(first.range.start).start..first.range.start;
        let opens =
            statement.is_understood(&lead) && statement.words(&lead).last().is_none_or(|it| OPENERS.contains(&&**it));
        let next = statement.words(&(last.range.end..statement.range.end));
        let is_singular = next.first().is_some_and(|it| SINGULAR_VERBS.contains(&&**it));
        if !opens && (joint.has_comma || is_singular) {
            items.pop();
        }
    }
    let is_list = items.first().is_some_and(|(_, joint)| joint.has_and);
    items.into_iter().rev().map(|(item, _)| item).filter(|_| is_list).chain([last]).collect()
}

/// The list that starts with `first`. `word` compares it, and follows it in some languages.
pub fn starting_with<'s>(statement: &'s Statement, first: &'s Mention, word: &Range<usize>) -> Vec<&'s Mention> {
    let mut items = chain(statement, first, statement.phrase.within(&(first.range.end..statement.range.end)).iter());
    // In "than b and c is slow", c opens a clause of its own.
    let ends_list = |(place, (item, joint)): (usize, &(&Mention, Joint))| {
        let rest = item.range.end..statement.clause(item.range.start).end;
        let compares = |it: &Mention| matches!(it.meaning, Sense::Comparative(_) | Sense::Superlative(_));
        let is_over = match statement.words(&rest).first().map(String::as_str) {
            _ if joint.has_comma && place == 0 => statement.words(&(rest.start..statement.range.end)).is_empty(),
            // "c, the winner, is"
            None => !statement.text[rest.start..statement.range.end]
                .split(',')
                .any(|clause| clause.split_whitespace().next().is_some_and(|it| SINGULAR_VERBS.contains(&it))),
            Some("and" | "but" | "while" | "whereas") => true,
            Some("in" | "on" | "at" | "for" | "by" | "with" | "when" | "across" | "under" | "overall" | "here") => {
                !statement.phrase.within(&rest).iter().any(compares)
            }
            Some(_) => rest.contains(&word.start) || statement.text[rest].trim_start().starts_with(['(', ':']),
        };
        joint.has_and && is_over
    };
    items.truncate(items.iter().enumerate().rposition(ends_list).map_or(0, |last| last + 1));
    [first].into_iter().chain(items.into_iter().map(|(item, _)| item)).collect()
}
