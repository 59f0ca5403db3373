//! Which column of a table is its time. A unit is never guessed.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use crate::ingest::fields::{flag, is_same_name};
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, TimeRank, meaning_of};
use crate::ingest::recipe::{Doubt, Likelihood, Time, UnitIs, epoch_unit, has_units, unit_of};
use crate::ingest::unfold::{Cell, Origin, Table, UNNAMED, View};
use crate::phrase::shortened;
use crate::study::{TimeUnit, Unit};

const MEANS: &str = "its times are means or percentiles, and no single measurements";

pub struct Timing {
    /// A table of scores or speeds needs none.
    pub time: Option<Time>,
    pub are_means: bool,
    /// Why the table is no table of records, if a surer one lies beside it.
    pub weakness: Option<String>,
}

pub fn columns_listed(table: &Table) -> String {
    const MOST: usize = 30;
    let shown = Vec::from_iter(table.names().take(MOST).map(|name| shortened(name, 40)));
    format!("Its columns are `{}`{}.", shown.join("`, `"), if table.columns.len() > MOST { " and more" } else { "" })
}

fn own(table: &Table) -> impl Iterator<Item = View<'_>> + Clone {
    table.views().filter(|view| view.column.origin == Origin::Own)
}

/// Whether the column holds moments: dates, or numbers since 1970. Times of a few seconds in ns look like those,
/// but do not rise from row to row.
fn is_clock(view: View) -> bool {
    let (profile, named) = (view.profile(), TimeName::of(view.name()).and_then(|time| time.unit));
    let unit = epoch_unit(profile.range.0).filter(|unit| Some(*unit) == epoch_unit(profile.range.1));
    let rises = profile.falls * 4 < profile.numbers && profile.range.1 < 1.05 * profile.range.0;
    2 * profile.instants > profile.filled()
        || unit.is_some_and(|unit| named.map_or(rises || Name::of(view.name()).is_clock(), |it| it == unit))
}

/// The columns that may be the time, the likeliest first.
pub(super) fn time_columns(table: &Table) -> Vec<(TimeRank, View<'_>)> {
    let rank_of = |view: View| {
        let (name, holds_times) = (view.name(), has_units(view));
        let by_cells = || if Name::of(name).has(Hint::Summary) { TimeRank::Summary } else { TimeRank::Other };
        let is_free = || !matches!(meaning_of(name), NameMeaning::Label(_));
        let says_unit = (holds_times && is_free()) || (is_same_name(name, "value") && unit_of(table, view).is_some());
        let rank = TimeName::of(name).map(|time| time.rank).or_else(|| says_unit.then(by_cells))?;
        // A column with a plain name is the time even where its cells are wrong, so that the error names them.
        let is_plain = rank <= TimeRank::Usual && (view.profile().numbers > 0 || unit_of(table, view).is_some());
        (!is_clock(view) && (is_plain || holds_times || view.profile().is_numeric())).then_some(rank)
    };
    let mut times = Vec::from_iter(own(table).filter_map(|view| Some((rank_of(view)?, view))));
    // A duration that is the same in every row was set, and not measured.
    let is_set = |view: View| view.profile().numbers > 2 && view.profile().range.0 == view.profile().range.1;
    if times.iter().any(|(_, view)| !is_set(*view)) {
        times.retain(|(rank, view)| *rank == TimeRank::Plain || !is_set(*view));
    }
    times.sort_by_key(|(rank, view)| (!is_same_name(view.name(), "elapsed_ms"), *rank));
    times
}

/// Whether several rows did the same work, so that each row can be no summary of all such work.
fn has_repeats(table: &Table) -> bool {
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
        || 2 * foldhash::HashSet::from_iter((0..table.height()).map(hash_of)).len() <= table.height()
}

/// The last digit that a column's times are written to, in ms.
fn step_ms(view: View, unit: TimeUnit) -> f64 {
    let places =
        |cell| if let Cell::Decimal(_, places) = cell { if places == 0 { 9 } else { places.min(9) } } else { 0 };
    unit.to_ms(0.1_f64.powi(view.cells().map(places).max().unwrap_or(0).into()))
}

/// Whether two columns hold the same times, perhaps rounded, in two units.
pub fn is_twin(table: &Table, one: View, other: View) -> bool {
    let (Some(UnitIs::Fixed(own)), Some(UnitIs::Fixed(theirs))) = (unit_of(table, one), unit_of(table, other)) else {
        return false;
    };
    let step = std::cell::LazyCell::new(|| step_ms(one, own).max(step_ms(other, theirs)));
    let agree = |(a, b): (Cell, Cell)| match (a.number().map(|a| own.to_ms(a)), b.number().map(|b| theirs.to_ms(b))) {
        (Some(a), Some(b)) => (a - b).abs() <= 0.5 * a.max(b) && (a - b).abs() <= *step,
        (a, b) => a == b,
    };
    own != theirs && one.cells().zip(other.cells()).all(agree)
}

/// Two clocks of which one is never behind the other, as `END-START`, and whether their names say so.
fn clock_pair(table: &Table) -> Option<(Time, bool)> {
    let has = |view: View, hint| Name::of(view.name()).has(hint);
    let may_be_clock = |view: &View| {
        is_clock(*view) || (view.profile().is_numeric() && (has(*view, Hint::Start) || has(*view, Hint::End)))
    };
    let clocks = own(table).filter(may_be_clock);
    let pairs = clocks.clone().flat_map(|end| clocks.clone().map(move |start| (end, start)));
    let timed = pairs
        .filter(|(end, start)| end.name() != start.name() && is_clock(*end) == is_clock(*start))
        .filter_map(|(end, start)| {
            let unit = if end.profile().instants > 0 {
                Some(UnitIs::InCell)
            } else {
                epoch_unit(end.profile().range.1).map(UnitIs::Fixed)
            };
            let is_named = has(end, Hint::End) && has(start, Hint::Start) && unit.is_some();
            let time = Time {
                column: end.name().to_owned(),
                start: Some(start.name().to_owned()),
                unit: unit.unwrap_or(UnitIs::Fixed(TimeUnit::Seconds)),
            };
            let read = time.reader(table);
            let later = (0..table.height()).filter(|row| read(*row) > Some(0.0)).count();
            (2 * later > table.height()).then_some((time, is_named))
        });
    timed.min_by_key(|(_, is_named)| !is_named)
}

fn with_clock_pair(table: &Table, doubt: Doubt) -> Doubt {
    let Some((time, _)) = clock_pair(table) else { return doubt };
    let is_dated = table.find(&time.column).is_some_and(|place| is_clock(table.view(place)));
    match time.unit {
        UnitIs::Fixed(unit) => {
            doubt.add("--time", format!("{}:{}", time.name(), if is_dated { unit.as_str() } else { "UNIT" }))
        }
        _ => doubt.add("--time", time.name()),
    }
}

/// A time since 1970 is no duration, whoever says that it is.
pub fn refuse_clock(table: &Table, time: &Time) -> Result<(), Doubt> {
    let Some(view) = table.find(&time.column).map(|place| table.view(place)).filter(|_| time.start.is_none()) else {
        return Ok(());
    };
    if view.profile().instants == 0
        && epoch_unit(view.profile().range.0).map(UnitIs::Fixed).as_ref() != Some(&time.unit)
    {
        return Ok(());
    }
    let why =
        format!("`{}` holds dates or times since 1970, which are no durations. {}", time.column, columns_listed(table));
    Err(with_clock_pair(table, Doubt::new(Likelihood::Sure, why)))
}

/// `usual` is the unit of times that name none.
pub fn time_of(table: &Table, usual: Option<TimeUnit>) -> Result<Timing, Doubt> {
    let (summaries, mut times): (Vec<_>, Vec<_>) =
        time_columns(table).into_iter().partition(|(rank, _)| *rank == TimeRank::Summary);
    let unit = |view: View| unit_of(table, view).or(usual.map(UnitIs::Fixed));
    let option = |view: View| format!("{}{}", view.name(), if unit(view).is_some() { "" } else { ":UNIT" });
    let timed = |view: View, unit| Some(Time { column: view.name().to_owned(), start: None, unit });
    // A mean of the gaps between tokens belongs to one record.
    let summaries = Vec::from_iter(
        summaries
            .into_iter()
            .map(|(_, view)| view)
            .filter(|it| times.is_empty() || !Name::of(it.name()).has(Hint::Part)),
    );
    let is_central =
        |view: &&View| ["median", "p50", "mean", "avg", "average"].iter().any(|it| Name::of(view.name()).has_word(it));
    if let Some(central) = summaries.iter().find(is_central).or(summaries.first()).copied() {
        // A load test that ran for 30 s each time has no time of its own.
        times.retain(|(rank, view)| *rank == TimeRank::Plain || view.profile().range.1 > 1.05 * view.profile().range.0);
        let (is_plain, repeats) = (times.first().is_some_and(|(rank, _)| *rank == TimeRank::Plain), has_repeats(table));
        if let Some(unit) = unit(central).filter(|_| repeats && times.is_empty() && is_central(&&central)) {
            return Ok(Timing { time: timed(central, unit), are_means: true, weakness: Some(MEANS.to_owned()) });
        }
        if times.is_empty() || !(repeats || is_plain) {
            let why = format!("{MEANS}. A row for each measurement is better, but each row can be taken for one");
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
    let doubt = |why: String| Doubt::new(likelihood, format!("{why}. {}", columns_listed(table)));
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
            *other_rank <= if is_bare { TimeRank::Other } else { rank.max(TimeRank::Usual) }
                && !is_twin(table, best, *other)
        }
    };
    if let Some((rival_rank, rival)) = times.iter().find(is_rival) {
        // Of two of a rank, the longer is the likelier to be the whole.
        let is_longer =
            *rival_rank == rank && unit(*rival) == unit(best) && rival.profile().range.1 > best.profile().range.1;
        let why = format!("both `{}` and `{}` could be the time", best.name(), rival.name());
        return Err(doubt(why).add("--time", option(if is_longer || *rival_rank < rank { *rival } else { best })));
    }
    let step = |view: View| if let Some(UnitIs::Fixed(unit)) = unit(view) { step_ms(view, unit) } else { 0.0 };
    let is_finer = |view: &View| {
        !is_same_name(best.name(), "elapsed_ms") && is_twin(table, best, *view) && step(*view) < step(best) / 2.0
    };
    let finest = times.iter().map(|(_, view)| *view).find(is_finer).unwrap_or(best);
    Ok(Timing { time: unit(finest).and_then(|unit| timed(finest, unit)), are_means: false, weakness: None })
}

/// For a table in which no column is named as a time.
fn without_name(table: &Table, usual: Option<TimeUnit>) -> Result<Timing, Doubt> {
    let is_open = |view: &View| {
        view.profile().is_numeric() && !is_clock(*view) && meaning_of(view.name()) == NameMeaning::Unknown
    };
    let mut open = Vec::from_iter(own(table).filter(is_open));
    // Counters and settings are whole, and mostly rise.
    for is_measured in [|it: &View| it.profile().fractions > 0, |it: &View| it.profile().falls > 0] {
        if open.iter().any(is_measured) {
            open.retain(is_measured);
        }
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
    let has_labels =
        table.views().any(|view| view.profile().words.len() > 1 && view.profile().words.len() < table.height());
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
                " If only one is the time, add `--time {first}{unit}`. If each is that of a mode, stack them"
            ));
            let doubt = doubt.add("--stack", format!("{{mode={}}}", names.join("|")));
            if usual.is_some() { doubt } else { doubt.add("--unit", "UNIT") }
        }
        ([first, ..], _) => {
            doubt(" If the table has no time, add `--time none`").add("--time", format!("{first}{unit}"))
        }
        ([], _) if likelihood == Likelihood::Perhaps => doubt(" It can be read without one").add("--time", "none"),
        ([], _) => doubt(""),
    })
}
