//! Reads "a is the fastest", and of which modes that is said.

use super::lists::starting_with;
use super::rivalry::Rivalry;
use super::statement::Statement;
use crate::claims::audit::article::{Mention, Sense};

/// What stands before the modes that are left out.
const EXCEPTIONS: [&str; 10] = [
    "except",
    "except for",
    "after",
    "behind",
    "besides",
    "excluding",
    "apart from",
    "aside from",
    "other than",
    "without",
];

pub fn superlative(statement: &Statement, mention: &Mention) -> Option<Rivalry> {
    let Sense::Superlative(leaning) = mention.meaning else { return None };
    let (clause, whole) = (statement.clause(mention.range.start), &statement.range);
    let [subject] = statement.modes(&clause)[..] else { return None };
    if !statement.is_understood(&clause) {
        return None;
    }
    // "a is the fastest, and c the slowest" narrows neither.
    let is_ranked = |it: &Mention| {
        let own = statement.clause(it.range.start);
        let ranks = |it: &Mention| matches!(it.meaning, Sense::Superlative(other) if other != leaning || own == clause);
        statement.modes(&own).len() == 1 && statement.phrase.within(&own).iter().any(ranks)
    };
    let other = statement.phrase.mentions.iter().find(|it| it.mode().is_some() && !is_ranked(it));
    let is_qualified = other.is_some()
        || !statement.is_understood(whole)
        || statement.is_hedged()
        || statement.words(whole).iter().any(|it| ["these", "both"].contains(&&**it));
    let mut rivalry =
        Rivalry { is_guess: is_qualified, ..Rivalry::new(subject, Some(leaning), &mention.range, &clause) };
    if let Some(first) = other {
        let lead = statement.words(&(statement.clause(first.range.start).start..first.range.start)).join(" ");
        let listed = Vec::from_iter(starting_with(statement, first, &(0..0)).into_iter().filter_map(Mention::mode));
        if EXCEPTIONS.contains(&&*lead) {
            rivalry.left_out = listed;
        } else if ["of", "out of", "among", "between"].contains(&&*lead) && listed.contains(&subject) {
            rivalry.rivals = listed;
        }
    }
    Some(rivalry)
}
