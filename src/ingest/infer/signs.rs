//! The columns that mean something of ours, such as a sign of failure. Their values must bear their names out.

use indexmap::IndexSet;

use super::long::{Long, LongColumn};
use crate::ingest::fields::{flag, is_one_of, is_same_name};
use crate::ingest::names::{Hint, Name, NameMeaning, http_status, meaning_of, says_yes, unit_named, verdict_in};
use crate::ingest::recipe::{Use, Worked, epoch_unit};
use crate::ingest::unfold::{Origin, View};
use crate::study::{Class, ColumnTest, Expected, KnownColumn, LabelKind, Measure, Role, Unit};

const BY_NAME: &str = "its name says so";
const BY_BOTH: &str = "its name and its values say so";

pub fn signs(long: &mut Long, tables: &[&Worked]) {
    // A row then stands for many operations, so a count of errors does not fail it.
    let are_means = tables.iter().all(|it| it.recipe.means);
    let conditions = IndexSet::<_>::from_iter(tables.iter().flat_map(|it| &it.recipe.failed));
    let failed = Vec::from_iter(conditions.iter().flat_map(|it| ColumnTest::parse(it)));
    let measures_nothing = || tables.iter().all(|it| it.time.is_none() && !it.table.views().any(is_score_or_speed));
    for column in long.columns.iter_mut().filter(|it| it.used.role.is_none()) {
        // Where the other rows share one value, it would set the failures apart as work of their own.
        let only_tells = |test: &ColumnTest| {
            is_same_name(test.column, column.name)
                && (!column.is_numeric() || column.is_flag())
                && (test.relation == "!=" || column.levels().is_some_and(|it| it.count() == 2))
        };
        if failed.iter().any(only_tells) {
            column.used = Use::of(Role::Detail, "it tells which records failed");
        } else if column.views().all(is_grade) {
            column.used = Use::of(Role::Higher, "its values say whether an answer was right");
        }
    }
    let found = Vec::from_iter(long.columns.iter().map(|column| {
        let found = column.used.role.is_none().then(|| ours(column).or_else(|| stands_for(column)))??;
        // What an object says of itself as a whole holds for no single row in it.
        let is_allowed = match column.origin {
            Origin::Above => {
                found.role.is_some_and(|role| role.is_label() || matches!(role, Role::Simulated | Role::WarmUp))
            }
            Origin::Beside => {
                !matches!(found.role?, Role::StartedAt | Role::InputTokens | Role::OutputTokens | Role::CostUsd)
            }
            _ => !(are_means && matches!(found.role?, Role::Error | Role::ErrorCount) && column.is_numeric()),
        };
        is_allowed.then_some(found)
    }));
    let mut order = Vec::from_iter(found.into_iter().enumerate().filter_map(|(place, found)| Some((place, found?))));
    order.sort_by_key(|(_, found)| (found.reason != BY_NAME, found.role));
    for (place, found) in order {
        let column = &long.columns[place];
        let is_beside =
            |other: &&LongColumn| other.pieces.iter().any(|it| it.0 == column.pieces[0].0) && other.name != column.name;
        let has = |role| long.columns.iter().filter(is_beside).any(|other| other.used.role == role);
        let expects_it = |other: &LongColumn| {
            other.hints.has(Hint::Expected) && other.words().any(|word| column.words().take(100).any(|own| own == word))
        };
        let is_answer_key = |other: &LongColumn| other.hints.has(Hint::Expected);
        long.columns[place].used = match found.role {
            Some(Role::Status | Role::Ending) if long.columns.iter().filter(is_beside).any(expects_it) => {
                Use::of(Role::Detail, "it holds the same values as the expected answer, so it is an answer")
            }
            Some(Role::Success) if may_be_grade(column.name) && column.views().all(is_yes_or_no) => match () {
                () if long.columns.iter().filter(is_beside).any(is_answer_key) => {
                    Use::of(Role::Higher, "it stands beside the expected answer, so it is a grade")
                }
                () if !conditions.is_empty() => Use::of(Role::Higher, "`--failed` tells failure, so it is a grade"),
                () if measures_nothing() => Use::of(Role::Higher, "nothing else is measured, so it is a grade"),
                () => found,
            },
            // A row that says that it succeeded may have done so after some errors.
            Some(Role::ErrorCount) if has(Some(Role::Success)) => continue,
            Some(role) if !role.tells_failure() && !role.is_label() && has(found.role) => continue,
            _ => found,
        };
    }
}

/// `passed` is said of a request that worked, and of an answer that was right.
pub fn may_be_grade(name: &str) -> bool {
    Name::of(name).words.first().is_some_and(|word| ["pass", "passed", "passes"].contains(&&**word))
}

pub(super) fn is_yes_or_no(view: View) -> bool {
    let profile = view.profile();
    profile.fractions + profile.instants + profile.durations + profile.loose == 0
        && profile.range.0 >= 0.0
        && profile.range.1 <= 1.0
        && view.words().all(|word| says_yes(word).is_some())
}

pub(super) fn is_score_or_speed(view: View) -> bool {
    let holds_values =
        view.profile().is_numeric() || (view.profile().filled() > 0 && view.words().all(|it| flag(it).is_some()));
    let is_named_so = |measure: &Measure| measure.unit == Unit::PerSecond || Name::of(view.name()).has(Hint::Score);
    holds_values && (is_grade(view) || matches!(meaning_of(view.name()), NameMeaning::Measure(it) if is_named_so(&it)))
}

/// Whether its words are `right` and `wrong`, or the like.
pub(super) fn is_grade(view: View) -> bool {
    let has_only = |words: &[&str]| view.words().all(|word| is_one_of(word, words));
    // `right` alone may be a side.
    has_only(&["right", "wrong", "correct", "incorrect"]) && !has_only(&["right"])
}

fn ours(column: &LongColumn) -> Option<Use> {
    let known = *KnownColumn::ALL.iter().find(|it| it.names().any(|name| is_same_name(name, column.name)))?;
    let (role, counts) = (Role::from(known), column.is_numeric() && !column.is_flag());
    let fits = match role {
        Role::Work | Role::Run => false,
        Role::Success | Role::Failed => !counts,
        // A fraction is a numerical error, and no failure.
        Role::Error => !(column.is_numeric() && column.count(|it| it.fractions) > 0),
        Role::Class => !counts && column.words().any(|word| word.parse::<Class>().is_ok()),
        Role::ExpectedBehavior => column.words().any(|word| word.parse::<Expected>().is_ok()),
        _ => true,
    };
    fits.then(|| Use::of(role, BY_NAME))
}

fn stands_for(column: &LongColumn) -> Option<Use> {
    let (name, filled, (low, high)) = (&column.hints, column.filled(), column.range());
    let (is_flag, is_count) = (column.is_flag(), column.is_whole() && low >= 0.0);
    let is_text = column.count(|it| it.texts()) == filled && !is_flag;
    let verdicts = || column.words().map(|word| verdict_in(word).filter(|_| word.len() < 30));
    let names_status = Hint::Status.fits(name.last());
    let is_start_word = |word: &String| {
        [Hint::Start, Hint::Clock, Hint::Whole].iter().any(|it| it.fits(word))
            || word == "time"
            || unit_named(word).is_some()
    };
    let is_dated = column.count(|it| it.instants) == filled
        || (column.count(|it| it.numbers) == filled && epoch_unit(high).is_some());
    let is_count_of = |ours: KnownColumn| is_count && ours.names().any(|known| Name::whole(known).words == name.words);
    let has_blanks = column.views().any(|view| view.profile().filled() < view.height());
    let role = match () {
        () if filled == 0 => return None,
        () if name.words == ["time"] && is_dated => Role::StartedAt,
        () if name.has(Hint::Start)
            && name.words.iter().all(is_start_word)
            && (is_dated || column.count(|it| it.numbers) == filled) =>
        {
            Role::StartedAt
        }
        () if is_flag && name.is(Hint::WarmUp) => Role::WarmUp,
        () if is_count_of(KnownColumn::InputTokens) => Role::InputTokens,
        () if is_count_of(KnownColumn::OutputTokens) => Role::OutputTokens,
        () if name.is(Hint::Exit) && column.is_whole() => Role::ExitCode,
        () if name.is(Hint::Ending) && is_text => Role::Ending,
        () if name.has(Hint::Expected) => return None,
        () if names_status
            && (100.0..600.0).contains(&high)
            && column
                .values()
                .all(|it| it.number().is_none_or(|code| code <= 0.0 || http_status(&it.to_string()).is_some()))
            && column.values().any(|it| {
                matches!(it.number(), Some(200.0 | 201.0 | 204.0 | 404.0 | 429.0 | 500.0 | 502.0 | 503.0))
            }) =>
        {
            Role::Status
        }
        () if is_flag && name.words.len() == 1 && name.has(Hint::Good) => Role::Success,
        () if is_flag
            && name.words.len() == 2
            && Hint::Good.fits(name.last())
            && (name.has(Hint::Whole) || name.has(Hint::Status) || name.has_word("no")) =>
        {
            Role::Success
        }
        () if is_flag && name.has(Hint::Staged) && Hint::Bad.fits(name.last()) => return None,
        // A timeout of 1 in every row is a setting.
        () if is_flag
            && (Hint::Bad.fits(name.last()) || name.has_word("timed"))
            && !(name.has(Hint::Limit) && low == 1.0) =>
        {
            if verdict_in(column.name) == Some(true) {
                Role::Success
            } else {
                Role::Failed
            }
        }
        () if is_count && name.has(Hint::Bad) && ["count", "num", "n"].iter().any(|word| name.has_word(word)) => {
            Role::ErrorCount
        }
        () if is_text
            && name.has(Hint::Bad)
            && !name.has(Hint::Limit)
            && (has_blanks || name.words[0].starts_with("err")) =>
        {
            Role::Error
        }
        () if is_text
            && names_status
            && verdicts().any(|it| it.is_some())
            && (verdicts().all(|it| it.is_some()) || verdicts().any(|it| it == Some(true))) =>
        {
            Role::Status
        }
        // Answers such as `SAT` and `UNSAT`, or numbers, with a word of failure in the place of some.
        () if ["result", "outcome", "verdict"].contains(&name.last())
            && (name.words.len() == 1 || name.has(Hint::Contender) || name.has(Hint::Run))
            && column.count(|it| it.loose) == 0
            && column.words().any(|word| Name::whole(word).is(Hint::Bad))
            && !column.words().any(|word| verdict_in(word) == Some(false) && Name::whole(word).has_word("no")) =>
        {
            Role::Ending
        }
        () if is_text
            && verdicts().all(|it| it.is_some())
            && verdicts().any(|it| it == Some(true))
            && meaning_of(column.name) != NameMeaning::Label(LabelKind::Work) =>
        {
            return Some(Use::of(Role::Status, "all its values say whether things went well"));
        }
        () => return None,
    };
    Some(Use::of(role, BY_BOTH))
}
