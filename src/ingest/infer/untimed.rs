//! Tables in which no column is named as a time: scores that need none, or numbers that need a word from the user.

use indexmap::IndexSet;

use super::clocks::{clock_pair, is_clock, is_ticking, with_clock_pair};
use super::levels::Levels;
use super::signs::{is_grade, is_score_or_speed, is_yes_or_no};
use super::timing::{Timing, columns_listed, own};
use crate::ingest::fields::is_same_name;
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, meaning_of, unit_named};
use crate::ingest::recipe::{Doubt, Likelihood, Time, UnitIs, unit_of, word_spans};
use crate::ingest::unfold::{Origin, Table, UNNAMED, View};
use crate::phrase::list;
use crate::stats::{MIN_RECORDS, MIN_UNITS};
use crate::study::{ColumnTest, Config, LabelKind, TimeUnit, shell_word};

/// For a table in which no column is named as a time.
pub(super) fn without_name(table: &Table, usual: Option<TimeUnit>) -> Result<Timing, Doubt> {
    let clocks = clock_pair(table).map(|(time, _)| time);
    let has_clocks = clocks.is_some();
    let is_paired = |name: &str| clocks.iter().any(|it| it.column == name || it.start.as_deref() == Some(name));
    let is_monitors = |it: &View| TimeName::of(it.name()).is_some() && !is_paired(it.name()) && is_ticking(table, *it);
    if let Some(clock) = own(table).find(is_monitors) {
        let why = format!(
            "`{}` only counts up, as in a monitor's log, so no column is a time. If it is one, add `--time {}` instead",
            clock.name(),
            shell_word(&format!("{}:s", clock.name()))
        );
        return Err(Doubt::new(Likelihood::Stray, why).add("--time", "none"));
    }
    // As `Time delta us` does, which may be a change as well as a duration.
    let ends_in_unit = |name: &str| Name::of(name).has(Hint::Duration) && unit_named(Name::of(name).last()).is_some();
    let is_share = |name: &str| {
        let words = Name::of(name);
        let is_change = words.has(Hint::Reversal) && !ends_in_unit(name);
        name.contains('%') || ["pct", "percent", "ratio", "rate"].contains(&words.last()) || is_change
    };
    let is_unknown = |view: &View| match meaning_of(view.name()) {
        NameMeaning::Unknown => !is_share(view.name()),
        // Under `4 cores` stands what was measured with them.
        NameMeaning::Label(LabelKind::Work) => {
            matches!(&Name::of(view.name()).words[..], [.., number, _] if number.parse::<u32>().is_ok())
        }
        _ => false,
    };
    let mut open = Vec::from_iter(own(table).filter(|it| it.profile().is_numeric() && !is_clock(*it)));
    // Counters and settings are whole, and mostly rise. A fraction is measured, even under the name of a label.
    let is_label = |view: &View| matches!(meaning_of(view.name()), NameMeaning::Label(_));
    open.retain(|it| {
        is_unknown(it) || (is_label(it) && it.profile().fractions > 0 && it.profile().falls > it.height() / 4)
    });
    open.retain(|it| !it.name().split_once('.').is_some_and(|(outer, _)| Name::whole(outer).is(Hint::Context)));
    let (has_fractions, falls) = (|it: &View| it.profile().fractions > 0, |it: &View| it.profile().falls > 0);
    let is_measured: &dyn Fn(&View) -> bool = if open.iter().any(has_fractions) { &has_fractions } else { &falls };
    // One line of numbers may have a whole one by chance.
    let is_list = table.height() == 1 && open.len() >= MIN_RECORDS && table.names().all(|it| it.starts_with(UNNAMED));
    for sign in [is_measured, &is_unknown] {
        if open.iter().any(sign) && !is_list {
            open.retain(sign);
        }
    }
    let why = "no column is named as a time".to_owned();
    // What was measured to a fraction hardly comes again, where a `temperature` does.
    let is_set = |it: View| {
        let may_be_time =
            usual.is_some() || [Hint::Whole, Hint::Part].iter().any(|hint| Name::of(it.name()).has(*hint));
        !may_be_time && Levels::of_few(it, (table.height() / MIN_RECORDS).min(MIN_RECORDS)).is_some()
    };
    if own(table).any(is_score_or_speed)
        && table.height() > 1
        && !has_clocks
        && open.iter().all(|it| it.profile().fractions == 0 || is_set(*it))
    {
        let names_work =
            |name: &str| [Hint::Mode, Hint::Piece].iter().any(|hint| Name::of(name).is_of(*hint)) || name == "mode";
        let is_graded_work =
            table.names().any(names_work) && own(table).any(|it| is_grade(it) || Name::of(it.name()).has(Hint::Score));
        let is_sure = is_graded_work && !open.iter().any(has_fractions);
        return Ok(Timing { time: None, are_means: false, weakness: (!is_sure).then_some(why) });
    }
    let has_measure = !open.is_empty() || own(table).any(|it| it.profile().is_numeric() && !is_label(&it));
    let likelihood =
        if table.height() > 1 && (has_clocks || has_measure) { Likelihood::Perhaps } else { Likelihood::Stray };
    let doubt = |more: &str| Doubt { help: (columns_listed(table) + more).into(), ..Doubt::new(likelihood, &why) };
    let names = Vec::from_iter(open.iter().map(|view| view.name()));
    // What was measured goes up and down, in no planned way. Of that, a time is above 0 and mostly comes first.
    let most_falls = open.iter().map(|view| view.profile().falls).max().unwrap_or(0);
    let is_planned = |it: View| Levels::of_few(it, table.height() / MIN_UNITS).is_some_and(|it| it.is_balanced());
    let likeliest = open.iter().min_by_key(|it| {
        (!ends_in_unit(it.name()), 2 * it.profile().falls < most_falls, is_planned(**it), it.profile().range.0 <= 0.0)
    });
    let likeliest = likeliest.map_or("", |view| view.name());
    let unit = if usual.is_some() { "" } else { ":UNIT" };
    let unnamed = Vec::from_iter(
        own(table).filter(|view| view.name().strip_prefix(UNNAMED).is_some_and(|it| it.parse::<u32>().is_ok())),
    );
    let has_labels =
        table.views().any(|it| !it.profile().is_numeric() && (2..table.height()).contains(&it.profile().words.len()));
    let stacked = |doubt: Doubt, pattern: String| {
        let doubt = doubt.add("--stack", pattern);
        if usual.is_some() { doubt } else { doubt.add("--unit", "UNIT") }
    };
    // Repeats of one measurement lie close together in each row.
    let is_close = |row: usize| {
        let mut values = Vec::from_iter(open.iter().filter_map(|it| it.cell(row).number()));
        values.sort_by(f64::total_cmp);
        // Among many, some stray.
        let strays = if values.len() < MIN_RECORDS { 0 } else { values.len() / 4 };
        values.is_empty() || values[values.len() - 1 - strays] <= 2.0 * values[strays]
    };
    // Repeats come in any order, where the stages of one record add up.
    let rises = |row: usize| open.iter().filter_map(|it| it.cell(row).number()).is_sorted_by(|a, b| a < b);
    let are_repeats = open.len() > 2
        && 2 * (0..table.height()).filter(|row| is_close(*row)).count() > table.height()
        && !(table.height() >= MIN_RECORDS && (0..table.height()).all(rises));
    Err(match (&names[..], usual) {
        _ if unnamed.len() > 1 && are_repeats => {
            let why = "its columns have no names, and look like repeats. If they are not, name them with `--columns`";
            let places = Vec::from_iter(names.iter().map(|name| name.trim_start_matches(UNNAMED)));
            // Another file may have more repeats, which a list would drop.
            let numeric = Vec::from_iter(unnamed.iter().filter(|it| it.profile().is_numeric()).map(|it| it.name()));
            let places = if numeric.ends_with(&names) { format!("{}..", places[0]) } else { places.join("|") };
            let likelihood = if open.len() < MIN_RECORDS { likelihood } else { Likelihood::Perhaps };
            stacked(Doubt::new(likelihood, why), format!("{UNNAMED}{{repeat={places}}}"))
        }
        _ if unnamed.len() > 1 => {
            let name = |(place, view): (usize, &View)| match view.name() == likeliest {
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
            let is_summed_up =
                table.views().any(|it| it.column.origin == Origin::Above && Name::of(it.name()).is(Hint::Summary));
            return Ok(Timing { time: Some(time), are_means: false, weakness: (!is_summed_up).then_some(why) });
        }
        ([only], None) if *only == "value" || !unnamed.is_empty() || table.columns.len() == 1 => {
            Doubt::new(likelihood, "its numbers have no unit").add("--unit", "UNIT")
        }
        ([_, others @ ..], _) => {
            let times =
                IndexSet::<_>::from_iter([&likeliest].into_iter().chain(&names).map(|it| format!("{it}{unit}")));
            let (times, stack) = (Vec::from_iter(times), stack_of(&names, table, are_repeats));
            let each = list(names.iter().map(|it| format!("`{it}`")), 8);
            let choice = if others.is_empty() { String::new() } else { format!(". `--time` takes any one of {each}") };
            let why = format!(" If the table has no time, add `--time none`{choice}");
            match others.is_empty() || (has_labels && !stack.contains("{repeat")) {
                true if others.is_empty() => doubt(&why).with_times(times),
                true => doubt(&format!("{why}. If each holds times, add `--stack {} --unit UNIT`", shell_word(&stack)))
                    .with_times(times),
                false => stacked(doubt(&format!("{why}. If each holds times, stack them")), stack),
            }
        }
        ([], _) if likelihood == Likelihood::Perhaps || table.views().any(tells_success) => {
            doubt(" It can be read without one").add("--time", "none")
        }
        ([], _) => doubt(""),
    })
}

fn tells_success(view: View) -> bool {
    Name::of(view.name()).is(Hint::Good) && view.profile().filled() > 0 && is_yes_or_no(view)
}

/// The pattern that stacks these columns: as repeats, as modes, as both, or as the work of the file's own mode.
fn stack_of(names: &[&str], table: &Table, are_close: bool) -> String {
    // Each name without the number at its end, that number, and what closes it.
    let numbered = Vec::from_iter(names.iter().filter_map(|name| {
        let last = word_spans(name).pop()?;
        Some((&name[..last.start], name[last.clone()].parse::<u32>().ok()?, &name[last.end..]))
    }));
    let stems = IndexSet::<&str>::from_iter(numbered.iter().map(|it| it.0));
    let numbers = IndexSet::<u32>::from_iter(numbered.iter().map(|it| it.1));
    // Another file may have other numbers, which a list would drop.
    let counts_from = |first: u32| numbers.iter().copied().eq(first..first + numbers.len() as u32);
    let may_count = |stem: &&str| stem.is_empty() || Name::whole(stem).has(Hint::Repeat);
    let first = u32::from(counts_from(1));
    let label =
        if first == 1 || (are_close && counts_from(0) && stems.iter().all(may_count)) { "repeat" } else { "level" };
    // But a range after `{mode}` would take in `log10`.
    let is_bystander = |name: &str| !names.contains(&name) && name.contains(|it: char| it.is_ascii_digit());
    let hole = match stems.len() > 1 && table.names().any(is_bystander) {
        true => format!("{{{label}={}}}", Vec::from_iter(numbers.iter().map(u32::to_string)).join("|")),
        false => format!("{{{label}={first}..}}"),
    };
    // Two of `Air`, `iMac11`, `Pro` and `iMac12` are numbered by chance.
    let numbered = if label == "repeat" || 2 * numbered.len() > names.len() { &numbered[..] } else { &[] };
    let first_word = |name: &str| word_spans(name).first().map(|span| name[..span.end].to_owned());
    match *numbered {
        [(stem, _, end), _, ..] if stems.len() == 1 => format!("{stem}{hole}{end}"),
        [(stem, _, end), ..] if numbers.len() > 1 && 2 * numbers.len() <= numbered.len() => {
            // People type a space before a bracket in one name, and none in the next.
            let joint = &stem[stem.trim_end_matches(|it: char| !it.is_alphanumeric()).len()..];
            format!("{{mode}}{}{hole}{end}", if joint.trim().is_empty() { joint } else { joint.trim_start() })
        }
        // Each file may begin its columns with its own name, so they cannot be listed.
        _ if names.len() > 2 && names.iter().all(|name| first_word(name) == first_word(names[0])) => {
            "{level}".to_owned()
        }
        _ => format!("{{mode={}}}", names.join("|")),
    }
}

/// A column `value` holds several measures where another column names them. Only one of those can be the time.
pub fn refuse_mixed_values(table: &Table, config: &Config) -> Result<(), Doubt> {
    let Some(values) = own(table).find(|it| Name::of(it.name()).last() == "value" && unit_of(table, *it).is_none())
    else {
        return Ok(());
    };
    let is_filtered = |name: &str| {
        config.filters.iter().any(|it| ColumnTest::parse(it).is_ok_and(|test| is_same_name(test.column, name)))
    };
    for view in table.views().filter(|view| view.profile().words.len() > 1 && !is_filtered(view.name())) {
        // A sentence may speak of a duration, and names no measure.
        let names = view.words().filter(|word| word.split(' ').count() <= 4);
        let times = names.filter_map(|word| Some((word, TimeName::of(word)?)));
        let is_other = |word: &str| TimeName::of(word).is_none();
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
