//! Which column of a table is its time. A unit is never guessed.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::clocks::{clock_pair, is_clock, is_running_total, is_ticking};
use super::levels::{FAR_APART, Levels};
use super::mode::names_modes;
use super::timing::{Timing, columns_listed, own, stack_as_modes};
use super::untimed::without_name;
use crate::ingest::fields::is_same_name;
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, TimeRank, meaning_of, sum_of_stages, unit_named};
use crate::ingest::recipe::{Doubt, Likelihood, MONTH_MS, Time, UnitIs, fixed_unit, has_units, unit_of, with_unit};
use crate::ingest::unfold::{Cell, Table, View};
use crate::phrase::{list, list_if_any};
use crate::study::{Recipe, TimeUnit, shell_word};

const MEANS: &str = "its times are means or percentiles, and no single measurements";

const MOST_SET_VALUES: usize = 8;

/// Whether a duration was set and not measured, as a test's length, a clip's or an added delay is. It has a few
/// values, which are round and come equally often, or which follow from another column.
fn is_set(table: &Table, view: View) -> bool {
    const MOST_VALUES: usize = 32;
    let Some(levels) = Levels::of_few(view, MOST_VALUES.min(table.height() / 3)) else { return false };
    let is_even = view.profile().fractions == 0 && levels.counts.iter().min() == levels.counts.iter().max();
    let tells_it = |other: View| {
        !other.profile().is_numeric()
            && !names_modes(&Name::of(other.name()))
            && Levels::of_few(other, table.height() / 3).is_some_and(|it| it.determines(&levels))
    };
    let is_plain = TimeName::of(view.name()).is_some_and(|it| it.rank == TimeRank::Plain);
    view.profile().numbers > 0
        && ((is_even && levels.count() <= MOST_SET_VALUES) || (!is_plain && own(table).any(tells_it)))
}

/// The same doubt for tables of one row each, where `time` repeats to the last digit and another time does not.
pub fn set_in_each(rows: &[&Table], time: &str) -> Option<Doubt> {
    let views = |name: &str| Vec::from_iter(rows.iter().filter_map(|table| Some(table.view(table.find(name)?))));
    let values = |name: &str| foldhash::HashSet::from_iter(views(name).iter().map(|view| view.text(0))).len();
    let repeats = |name: &str| 2 * values(name) <= rows.len();
    // A coarse clock repeats too, but in neighbouring ticks.
    let mut lengths = Vec::from_iter(views(time).iter().filter_map(|view| view.cell(0).number()));
    lengths.sort_by(f64::total_cmp);
    let is_plain = TimeName::of(time).is_some_and(|it| it.rank == TimeRank::Plain);
    let may_be_set = !is_plain && lengths.windows(2).all(|it| it[0] == it[1] || it[1] > FAR_APART * it[0]);
    let others = time_columns(rows[0])
        .into_iter()
        .filter(|(rank, view)| *rank < TimeRank::Part && unit_of(rows[0], *view).is_some() && !repeats(view.name()));
    let others = Vec::from_iter(others.map(|(_, view)| view.name().to_owned()));
    (may_be_set && repeats(time) && !others.is_empty()).then(|| {
        let named = list(others.iter().map(|it| format!("`{it}`")), 8);
        let why =
            format!("`{time}` repeats from file to file, as a length that was set does, and {named} could be the time");
        Doubt { has_times: true, ..Doubt::new(Likelihood::Sure, why) }.with_times(others)
    })
}

/// `Minimum time` is one beside `Maximum time`. Alone, the word may belong to the work, as in `maximum_flow_ms`.
fn is_an_extreme(table: &Table, name: &str) -> bool {
    let name = name.to_lowercase();
    let others = [name.replace("minimum", "maximum"), name.replace("maximum", "minimum")];
    others.iter().any(|other| *other != name && table.find(other).is_some())
}

/// The columns that may be the time, the likeliest first.
pub(super) fn time_columns(table: &Table) -> Vec<(TimeRank, View<'_>)> {
    let rank_of = |view: View| {
        let (name, holds_times) = (view.name(), has_units(view));
        let by_cells = || if Name::of(name).has(Hint::Summary) { TimeRank::Summary } else { TimeRank::Other };
        let is_free = || !matches!(meaning_of(name), NameMeaning::Label(_));
        let says_unit = (holds_times && is_free()) || (is_same_name(name, "value") && unit_of(table, view).is_some());
        let rank = TimeName::of(name).map(|time| time.rank).or_else(|| says_unit.then(by_cells))?;
        let rank = if is_an_extreme(table, name) { TimeRank::Summary } else { rank };
        // A column with a plain name is the time even where its cells are wrong, so that the error names them.
        let has_digits =
            view.profile().numbers > 0 || view.words().any(|it| it.starts_with(|it: char| it.is_ascii_digit()));
        let is_plain = match unit_of(table, view) {
            Some(_) => rank <= TimeRank::Usual || has_digits,
            None => {
                rank <= TimeRank::Usual
                    && (view.profile().numbers > 0
                        || (view.words().any(|it| it.matches(':').count() == 2) && !is_same_name(name, "time")))
            }
        };
        (!is_clock(view) && (is_plain || holds_times || view.profile().is_numeric())).then_some(rank)
    };
    let mut times = Vec::from_iter(own(table).filter_map(|view| Some((rank_of(view)?, view))));
    let is_measured = |view: View| {
        (view.profile().fractions > 0 || Levels::of_few(view, MOST_SET_VALUES).is_none()) && !is_set(table, view)
    };
    if times.len() > 1 && times.iter().any(|(rank, view)| *rank != TimeRank::Part && is_measured(*view)) {
        times.retain(|(_, view)| is_same_name(view.name(), "elapsed_ms") || !is_set(table, *view));
    }
    if own(table).filter(|view| view.profile().is_numeric()).count() > 1 {
        times.retain(|(_, view)| !is_ticking(table, *view));
    }
    let parts = times.clone();
    times.retain(|(_, view)| !parts.iter().any(|(_, part)| is_running_total(*view, *part)));
    times.sort_by_key(|(rank, view)| (!is_same_name(view.name(), "elapsed_ms"), *rank));
    times
}

/// Whether most rows repeat the one above, as the time of a whole pipeline does on each of its steps.
fn is_repeated(view: View) -> bool {
    2 * view.cells().zip(view.cells().skip(1)).filter(|(own, next)| own == next).count() > view.height()
}

/// Whether its name has a unit of time, and its values go up and down as no clock's do, whatever else the name says.
fn may_be_time(view: View) -> bool {
    let (name, profile) = (Name::whole(view.name()), view.profile());
    match TimeName::of(view.name()) {
        Some(time) => time.rank < TimeRank::Summary && profile.numbers + profile.durations > 0 && !is_clock(view),
        None => name.is_clock() && unit_named(name.last()).is_some() && profile.falls > 1 && !is_clock(view),
    }
}

/// Whether several rows did the same work, or each has a start and an end, so that a row is no summary of all such work.
pub fn has_repeats(table: &Table) -> bool {
    let counts =
        |view: View| Name::of(view.name()).is_of(Hint::Repeat) && view.profile().range.0 < view.profile().range.1;
    let is_label = |view: &View| match meaning_of(view.name()) {
        NameMeaning::Measure(_) | NameMeaning::Time(..) => false,
        NameMeaning::Label(_) => !is_clock(*view),
        NameMeaning::Unknown => view.profile().fractions == 0 && !has_units(*view),
    };
    let labels = Vec::from_iter(table.views().filter(is_label));
    let hash_of = |row: usize| {
        let mut hasher = FixedState::default().build_hasher();
        labels.iter().for_each(|view| view.text(row).hash(&mut hasher));
        hasher.finish()
    };
    table.views().any(counts)
        || clock_pair(table).is_some()
        || 2 * foldhash::HashSet::from_iter((0..table.height()).map(hash_of)).len() <= table.height()
}

/// The last digit that a column's times are written to, in ms.
fn step_ms(view: View, unit: TimeUnit) -> f64 {
    let places =
        |cell| if let Cell::Decimal(_, places) = cell { if places == 0 { 9 } else { places.min(9) } } else { 0 };
    unit.to_ms(0.1_f64.powi(view.cells().map(places).max().unwrap_or(0).into()))
}

/// In ms where the cells have units, and else in the column's own.
fn longest_in(view: View) -> f64 {
    view.words().filter_map(with_unit).map(|(time, unit)| unit.to_ms(time)).fold(view.profile().range.1, f64::max)
}

/// Whether two columns hold the same times, perhaps rounded, in two units.
pub fn is_twin(one: View, other: View) -> bool {
    let Some((own, theirs)) = fixed_unit(one).zip(fixed_unit(other)) else { return false };
    let step = std::cell::LazyCell::new(|| step_ms(one, own).max(step_ms(other, theirs)));
    let agree = |(a, b): (Cell, Cell)| match (a.number().map(|a| own.to_ms(a)), b.number().map(|b| theirs.to_ms(b))) {
        (Some(a), Some(b)) => (a - b).abs() <= 0.5 * a.max(b) && (a - b).abs() <= *step,
        (a, b) => a == b,
    };
    own != theirs && one.cells().zip(other.cells()).all(agree)
}

/// One `--unit` is for all the files, and one of them may count in another. One huge time may stand for failure.
pub fn refuse_odd_unit(table: &Table, timing: Timing, recipe: &Recipe) -> Result<Timing, Doubt> {
    let Some(Time { column, start: None, unit: UnitIs::Fixed(unit) }) = &timing.time else { return Ok(timing) };
    let is_odd = |view: View| {
        let is_long = |time: &f64| unit.to_ms(*time) > MONTH_MS;
        let long = || view.cells().filter_map(Cell::number).filter(is_long).map(f64::to_bits);
        is_long(&view.profile().range.1)
            && unit_of(table, view).is_none()
            && 2 * foldhash::HashSet::from_iter(long()).len() > view.height().max(2)
    };
    let is_open = recipe.files.is_empty() && recipe.per.is_none() && timing.weakness.is_none();
    if !is_open || !table.find(column).is_some_and(|place| is_odd(table.view(place))) {
        return Ok(timing);
    }
    let why = format!(
        "in {unit}, most times of `{column}` would be over a month. If the files differ in their unit, \
         give each kind a `[[table]]` with `files` and `unit` in report.toml"
    );
    Err(Doubt::new(Likelihood::Sure, why))
}

/// `usual` is the unit of times that name none.
pub fn time_of(table: &Table, usual: Option<TimeUnit>) -> Result<Timing, Doubt> {
    let (summaries, mut times): (Vec<_>, Vec<_>) =
        time_columns(table).into_iter().partition(|(rank, _)| *rank == TimeRank::Summary);
    let unit = |view: View| unit_of(table, view).or(usual.map(UnitIs::Fixed));
    let option = |view: View| format!("{}{}", view.name(), if unit(view).is_some() { "" } else { ":UNIT" });
    let timed = |view: View, unit| Some(Time { column: view.name().to_owned(), start: None, unit });
    // A mean of the gaps between tokens belongs to one record.
    let summaries =
        Vec::from_iter(summaries.into_iter().map(|(_, view)| view).filter(|it| {
            times.is_empty() || ![Hint::Part, Hint::Thing].iter().any(|hint| Name::of(it.name()).has(*hint))
        }));
    let is_central =
        |view: &&View| ["median", "p50", "mean", "avg", "average"].iter().any(|it| Name::of(view.name()).has_word(it));
    // A summary has more than its maximum. Alone beside a time, maxima are limits.
    let is_limit = !times.is_empty() && summaries.iter().all(|it| Name::of(it.name()).has_word("max"));
    if let Some(central) = summaries.iter().find(is_central).or(summaries.first()).copied().filter(|_| !is_limit) {
        // A load test that ran for 30 s each time has no time of its own.
        times.retain(|(rank, view)| *rank == TimeRank::Plain || view.profile().range.1 > 1.05 * view.profile().range.0);
        let (is_plain, repeats) = (times.first().is_some_and(|(rank, _)| *rank == TimeRank::Plain), has_repeats(table));
        if let Some(unit) = unit(central).filter(|_| repeats && times.is_empty() && is_central(&&central)) {
            return Ok(Timing { time: timed(central, unit), are_means: true, weakness: Some(MEANS.to_owned()) });
        }
        if times.is_empty() || !(repeats || is_plain) {
            // A spread is no time at all, so the one beside it is the mean.
            let is_spread = ["std", "stddev", "stdev", "sd"].iter().any(|it| Name::of(central.name()).has_word(it));
            let is_spread = is_spread && !is_central(&&central);
            let central = times.first().filter(|_| is_spread).map_or(central, |(_, view)| *view);
            let other = times
                .first()
                .filter(|_| !is_spread)
                .map(|(_, it)| format!(". To time `{}`, add `--time {}`", it.name(), shell_word(&option(*it))));
            let why = format!(
                "{MEANS}. A row for each measurement is better, but each row can be taken for one{}",
                other.unwrap_or_default()
            );
            return Err(Doubt::new(Likelihood::Stray, why).add("--time", option(central)));
        }
    }
    if times.iter().all(|(rank, _)| *rank == TimeRank::Part)
        && let Some((time, true)) = clock_pair(table)
    {
        return Ok(Timing { time: Some(time), are_means: false, weakness: None });
    }
    let Some((_, first)) = times.first().copied() else { return without_name(table, usual) };
    let names_records = ["mode", "case", "case_id"].iter().any(|name| table.find(name).is_some());
    let is_telling = |(rank, view): &(TimeRank, View)| {
        *rank == TimeRank::Plain || (*rank == TimeRank::Usual && (names_records || unit_of(table, *view).is_some()))
    };
    let likelihood = if times.iter().any(is_telling) { Likelihood::Sure } else { Likelihood::Perhaps };
    let doubt =
        |why: String| Doubt { has_times: true, help: columns_listed(table).into(), ..Doubt::new(likelihood, why) };
    let Some((rank, best)) = times.iter().copied().find(|(_, view)| unit(*view).is_some()) else {
        return Err(doubt(format!("the column `{}` has no unit", first.name())).add("--unit", "UNIT"));
    };
    // `time` is as often a clock's reading, so any other duration casts doubt on it, and it casts none itself.
    let is_bare = Name::whole(best.name()).words.first().is_some_and(|word| word == "time");
    let is_rival = |(other_rank, other): &&(TimeRank, View)| match unit(*other) {
        _ if other.name() == best.name() || is_same_name(best.name(), "elapsed_ms") => false,
        None if is_same_name(other.name(), "time") => false,
        None => *other_rank <= TimeRank::Whole && (rank > TimeRank::Usual || is_bare),
        Some(_) => {
            *other_rank <= if is_bare { TimeRank::Other } else { rank.max(TimeRank::Usual) } && !is_twin(best, *other)
        }
    };
    if let Some((rival_rank, rival)) = times.iter().find(is_rival) {
        // Of two of a rank, the one that is of nothing in particular is likelier the whole, or else a total, or else the longer.
        let is_general = Name::whole(best.name())
            .words
            .iter()
            .all(|it| Hint::Duration.fits(it) || unit_named(it).is_some() || it == "in");
        let rivals = [best].into_iter().chain(times.iter().filter(is_rival).map(|it| it.1));
        let alike = times.iter().filter(|(own, view)| !is_general && *own == rank && unit(*view) == unit(best));
        let is_total = |view: &View| Name::whole(view.name()).has_word("total");
        let order = |a: &View, b: &View| is_total(a).cmp(&is_total(b)).then(longest_in(*a).total_cmp(&longest_in(*b)));
        let longest = alike.map(|it| it.1).rev().max_by(order);
        let why = format!("each of {} could be the time", list(rivals.clone().map(|it| format!("`{}`", it.name())), 8));
        let is_mixed = best.profile().numbers > 0 && has_units(best);
        let likeliest = if is_mixed || *rival_rank < rank { *rival } else { longest.unwrap_or(best) };
        let likeliest = [likeliest]
            .into_iter()
            .chain(rivals.clone())
            .find(|it| !is_repeated(*it) && !it.name().contains('.'))
            .unwrap_or(likeliest);
        let others = rivals.clone().filter(|it| it.name() != likeliest.name());
        let rest = own(table).filter(|it| may_be_time(*it) && rivals.clone().all(|rival| rival.name() != it.name()));
        let rest = list_if_any(rest.map(|it| format!("`{}`", it.name())), 8);
        let mut doubt = doubt(why + &rest.map_or(String::new(), |rest| format!(", and `--time` also takes {rest}")));
        if let Some(UnitIs::Fixed(own)) =
            unit(best).filter(|own| rivals.clone().all(|it| unit(it).as_ref() == Some(own)))
        {
            let option = stack_as_modes(&Vec::from_iter(rivals.clone().map(View::name)), own);
            let is_stage =
                |it: &View| times.iter().any(|(_, view)| view.name() == it.name()) && unit(*it) == unit(best);
            let sum = sum_of_stages(&Vec::from_iter(table.views().filter(is_stage).map(View::name)));
            let sum = sum.map(|it| format!(" If they add up to the time, add `--time {}`.", shell_word(&it)));
            let sum = sum.unwrap_or_default();
            doubt.help = format!("{} If they are what you compare, add `{option}`.{sum}", doubt.help).into();
        }
        return Err(doubt.with_times([likeliest].into_iter().chain(others).map(option).collect()));
    }
    let step = |view: View| if let Some(UnitIs::Fixed(unit)) = unit(view) { step_ms(view, unit) } else { 0.0 };
    let is_finer = |view: &View| {
        !is_same_name(best.name(), "elapsed_ms") && is_twin(best, *view) && step(*view) < step(best) / 2.0
    };
    let finest = times.iter().map(|(_, view)| *view).find(is_finer).unwrap_or(best);
    // A deviation beside the time shows that each row sums up others.
    let are_means =
        own(table).any(|view| ["std", "stddev", "stdev", "sd"].contains(&&*Name::of(view.name()).words.concat()));
    let time = unit(finest).and_then(|unit| timed(finest, unit));
    Ok(Timing { time, are_means, weakness: are_means.then(|| MEANS.to_owned()) })
}
