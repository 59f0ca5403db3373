//! Tables in which no column is named as a time: scores that need none, or numbers that need a word from the user.

use std::ops::Range;

use indexmap::IndexSet;

use super::clocks::{clock_pair, is_clock, with_clock_pair};
use super::timing::{Timing, columns_listed, own};
use crate::ingest::fields::{flag, is_same_name};
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, meaning_of};
use crate::ingest::recipe::{Doubt, Likelihood, Pattern, Time, UnitIs, unit_of, word_spans};
use crate::ingest::unfold::{Table, UNNAMED, View};
use crate::study::{ColumnTest, Config, TimeUnit, Unit};

/// For a table in which no column is named as a time.
pub(super) fn without_name(table: &Table, usual: Option<TimeUnit>) -> Result<Timing, Doubt> {
    let is_open = |view: &View| {
        let is_unknown = meaning_of(view.name()) == NameMeaning::Unknown && !view.name().contains('%');
        view.profile().is_numeric() && is_unknown && !is_clock(*view)
    };
    let mut open = Vec::from_iter(own(table).filter(is_open));
    // Counters and settings are whole, and mostly rise.
    let signs: [fn(&View) -> bool; 2] = [|it| it.profile().fractions > 0, |it| it.profile().falls > 0];
    if let Some(is_measured) = signs.into_iter().find(|sign| open.iter().any(sign)) {
        open.retain(is_measured);
    }
    let is_graded = |view: View| {
        let holds_values =
            view.profile().is_numeric() || (view.profile().filled() > 0 && view.words().all(|it| flag(it).is_some()));
        let is_speed = matches!(meaning_of(view.name()), NameMeaning::Measure(it) if it.unit == Unit::PerSecond);
        holds_values
            && (is_speed
                || (Name::of(view.name()).has(Hint::Score)
                    && matches!(meaning_of(view.name()), NameMeaning::Measure(_))))
    };
    let why = format!("no column is named as a time. {}", columns_listed(table));
    let has_clocks = clock_pair(table).is_some();
    if own(table).any(is_graded)
        && table.height() > 1
        && !has_clocks
        && open.iter().all(|it| it.profile().fractions == 0)
    {
        let names_work =
            |name: &str| [Hint::Mode, Hint::Piece].iter().any(|hint| Name::of(name).is_of(*hint)) || name == "mode";
        let is_graded_work = table.names().any(names_work) && own(table).any(|it| Name::of(it.name()).has(Hint::Score));
        return Ok(Timing { time: None, are_means: false, weakness: (!is_graded_work).then_some(why) });
    }
    let is_measure =
        |view: View| view.profile().is_numeric() && !matches!(meaning_of(view.name()), NameMeaning::Label(_));
    let likelihood = if table.height() > 1 && (has_clocks || own(table).any(is_measure)) {
        Likelihood::Perhaps
    } else {
        Likelihood::Stray
    };
    let doubt = |more: &str| Doubt::new(likelihood, format!("{why}{more}"));
    let names = Vec::from_iter(open.iter().map(|view| view.name()));
    let unit = if usual.is_some() { "" } else { ":UNIT" };
    let unnamed = Vec::from_iter(
        own(table).filter(|view| view.name().strip_prefix(UNNAMED).is_some_and(|it| it.parse::<u32>().is_ok())),
    );
    let is_label =
        |view: View| !view.profile().is_numeric() && (2..table.height()).contains(&view.profile().words.len());
    let has_labels = table.views().any(is_label);
    Err(match (&names[..], usual) {
        _ if unnamed.len() > 1 => {
            let name = |(place, view): (usize, &View)| match names.last() == Some(&view.name()) {
                true => "time_UNIT".to_owned(),
                false => format!("NAME{}", place + 1),
            };
            let why = format!(
                "its {} columns have no names. Give each its own, and the time one with its unit",
                unnamed.len()
            );
            Doubt::new(likelihood, why).add("--columns", Vec::from_iter(unnamed.iter().enumerate().map(name)).join(","))
        }
        _ if has_clocks => with_clock_pair(table, doubt("")),
        ([only], Some(unit)) => {
            let time = Time { column: (*only).to_owned(), start: None, unit: UnitIs::Fixed(unit) };
            return Ok(Timing { time: Some(time), are_means: false, weakness: Some(why) });
        }
        ([only], None) if *only == "value" || !unnamed.is_empty() => {
            Doubt::new(likelihood, "its numbers have no unit").add("--unit", "UNIT")
        }
        ([first, _, ..], _) if !has_labels => {
            let doubt = doubt(&format!(
                " If only one is the time, add `--time {first}{unit}`. If each holds times, stack them"
            ));
            let doubt = doubt.add("--stack", stack_of(&names));
            if usual.is_some() { doubt } else { doubt.add("--unit", "UNIT") }
        }
        ([first, ..], _) => {
            doubt(" If the table has no time, add `--time none`").add("--time", format!("{first}{unit}"))
        }
        ([], _) if likelihood == Likelihood::Perhaps => doubt(" It can be read without one").add("--time", "none"),
        ([], _) => doubt(""),
    })
}

/// The pattern that stacks these columns: as modes, as the repeats of modes, or as the work of the file's own mode.
fn stack_of(names: &[&str]) -> String {
    let word =
        |name: &str, span: Option<&Range<usize>>| span.map_or(String::new(), |span| name[span.clone()].to_owned());
    let [firsts, lasts] = [<[_]>::first, <[_]>::last]
        .map(|end| IndexSet::<String>::from_iter(names.iter().map(|name| word(name, end(&word_spans(name))))));
    let are_numbers = |words: &IndexSet<String>| words.iter().all(|word| word.parse::<u32>().is_ok());
    let repeats = || {
        let last = word_spans(names[0]).pop()?;
        let (before, after) = (&names[0][..last.start], &names[0][last.end..]);
        let joint = String::from_iter(before.chars().next_back().filter(|it| !it.is_alphanumeric()));
        let pattern =
            format!("{{mode}}{joint}{{repeat={}}}{after}", Vec::from_iter(lasts.iter().map(String::as_str)).join("|"));
        let parsed = Pattern::parse(&pattern, false).ok()?;
        let counts_up = lasts.iter().zip(1..).all(|(own, place)| own.parse() == Ok(place));
        (counts_up && 2 * lasts.len() <= names.len() && names.iter().all(|name| parsed.values(name).is_some()))
            .then_some(pattern)
    };
    match () {
        () if are_numbers(&firsts) => format!("{{level={}}}", names.join("|")),
        () if let Some(pattern) = repeats() => pattern,
        // Each file may begin its columns with its own name, so they cannot be listed.
        () if firsts.len() == 1 && names.len() > 2 => "{level}".to_owned(),
        () => format!("{{mode={}}}", names.join("|")),
    }
}

/// A column `value` holds several measures where another column names them. Only one of those can be the time.
pub fn refuse_mixed_values(table: &Table, config: &Config) -> Result<(), Doubt> {
    let Some(values) = table.find("value").map(|place| table.view(place)).filter(|it| unit_of(table, *it).is_none())
    else {
        return Ok(());
    };
    let is_filtered = |name: &str| {
        config.filters.iter().any(|it| ColumnTest::parse(it).is_ok_and(|test| is_same_name(test.column, name)))
    };
    for view in table.views().filter(|view| view.profile().words.len() > 1 && !is_filtered(view.name())) {
        let times = view.words().filter_map(|word| Some((word, TimeName::of(word)?)));
        let is_other = |word: &str| TimeName::of(word).is_none() && matches!(meaning_of(word), NameMeaning::Measure(_));
        if let Some((word, time)) = times.min_by_key(|(_, time)| time.rank).filter(|_| view.words().any(is_other)) {
            let why = format!("`{}` holds a different measure for each `{}`", values.name(), view.name());
            let doubt = Doubt::new(Likelihood::Perhaps, why).add("--where", format!("{}={word}", view.name()));
            return Err(
                doubt.add("--time", format!("{}:{}", values.name(), time.unit.map_or("UNIT", TimeUnit::as_str)))
            );
        }
    }
    Ok(())
}
