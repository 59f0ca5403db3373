//! Columns that hold moments. They are no durations, though the difference of two is one.

use super::timing::{columns_listed, own};
use crate::ingest::names::{Hint, Name, TimeName};
use crate::ingest::recipe::{Doubt, Likelihood, Time, UnitIs, epoch_unit};
use crate::ingest::unfold::{Cell, Table, View};
use crate::study::TimeUnit;

/// Whether the column holds moments: dates, or numbers since 1970. Times of a few seconds in ns look like those,
/// but do not rise from row to row.
pub(super) fn is_clock(view: View) -> bool {
    let (profile, named) = (view.profile(), TimeName::of(view.name()).and_then(|time| time.unit));
    let unit = epoch_unit(profile.range.0).filter(|unit| Some(*unit) == epoch_unit(profile.range.1));
    let rises = profile.falls * 4 < profile.numbers && profile.range.1 < 1.05 * profile.range.0;
    2 * profile.instants > profile.filled()
        || unit.is_some_and(|unit| named.map_or(rises || Name::of(view.name()).is_clock(), |it| it == unit))
}

/// Whether the column counts seconds from the start in even steps, as a monitor's log does. It may start again.
/// Times rise as evenly in a sweep, but that has a setting which varies.
pub fn is_ticking(table: &Table, view: View) -> bool {
    let is_swept = |it: View| {
        Name::of(it.name()).is_of(Hint::Setting)
            && it.profile().fractions == 0
            && it.profile().falls == view.profile().falls
            && it.profile().range.0 < it.profile().range.1
    };
    let (profile, unit) = (view.profile(), TimeName::of(view.name()).and_then(|time| time.unit));
    let fewest = if profile.range.0 == 0.0 { 4 } else { 8 } + 16 * profile.falls;
    if profile.numbers < fewest || unit.is_some_and(|it| it != TimeUnit::Seconds) {
        return false;
    }
    let numbers = view.cells().filter_map(Cell::number);
    let rises = numbers.clone().zip(numbers.skip(1)).map(|(own, next)| next - own).filter(|it| *it >= 0.0);
    let step = rises.clone().sum::<f64>() / rises.clone().count() as f64;
    // A monitor may stall now and then, and may start late if it runs for long.
    let uneven = rises.filter(|it| !(0.5 * step..=2.0 * step).contains(it)).count();
    let starts_early = profile.range.0 <= (2.0 * step).max(if profile.falls > 0 { profile.range.1 / 4.0 } else { 0.0 });
    step > 0.0 && starts_early && 8 * uneven < profile.numbers && !own(table).any(is_swept)
}

/// Whether the column adds up another as it goes, as the clock of a loop does with the time of each turn.
pub(super) fn is_running_total(total: View, part: View) -> bool {
    const FEWEST_ROWS: usize = 8;
    let (own, theirs) = (total.profile(), part.profile());
    // Two times that both grow with the work are no such pair, so the part must often fall.
    own.numbers >= FEWEST_ROWS && own.falls == 0 && 4 * theirs.falls >= theirs.numbers && {
        let steps = || total.cells().zip(total.cells().skip(1)).map(|(own, next)| Some(next.number()? - own.number()?));
        // A row may hold the clock's reading before its turn or after it, and either column may be rounded.
        [0, 1].into_iter().any(|lag| {
            let pairs = steps().zip(part.cells().skip(lag)).filter_map(|(step, turn)| step.zip(turn.number()));
            let explained: f64 = pairs.map(|(step, turn)| step - (step - turn).abs()).sum();
            explained > 0.8 * (own.range.1 - own.range.0)
        })
    }
}

/// Two clocks of which one is never behind the other, as `END-START`, and whether their names say so.
pub(super) fn clock_pair(table: &Table) -> Option<(Time, bool)> {
    let has = |view: View, hint| Name::of(view.name()).has(hint);
    let may_be_clock = |view: &View| {
        is_clock(*view) || (view.profile().is_numeric() && (has(*view, Hint::Start) || has(*view, Hint::End)))
    };
    let clocks = own(table).filter(may_be_clock);
    // Beside an `end_time`, a time that counts up is a start, whatever else its name says.
    let is_start = |it: &View| has(*it, Hint::Duration) && !may_be_clock(it) && is_ticking(table, *it);
    let starts = std::cell::LazyCell::new(|| Vec::from_iter(own(table).filter(is_start)));
    let ticking =
        |end: View| if has(end, Hint::End) && has(end, Hint::Duration) { starts.to_vec() } else { Vec::new() };
    let pairs = clocks.clone().flat_map(|end| clocks.clone().chain(ticking(end)).map(move |start| (end, start)));
    let timed = pairs
        .filter(|(end, start)| end.name() != start.name() && is_clock(*end) == is_clock(*start))
        .filter(|(end, start)| is_clock(*end) || !has(*start, Hint::End))
        .filter_map(|(end, start)| {
            let [end_unit, start_unit] = [end, start].map(|it| epoch_unit(it.profile().range.1));
            // Clocks in unlike units have no difference.
            if is_clock(end) && end_unit.zip(start_unit).is_some_and(|(end, start)| end != start) {
                return None;
            }
            let unit = if end.profile().instants > 0 { Some(UnitIs::InCell) } else { end_unit.map(UnitIs::Fixed) };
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

pub(super) fn with_clock_pair(table: &Table, doubt: Doubt) -> Doubt {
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
