//! Measures whose cells show their unit, as a spreadsheet saves `68.4%`, `$0.56` and `900 MB`, or that have it
//! in another column.

use crate::ingest::fields::{Marks, NumberStyle};
use crate::ingest::unfold::View;
use crate::study::{Measure, Unit};

/// Each sign, with what it makes of a measure and what one of it is worth.
const SIGNS: [(&str, Unit, f64); 13] = [
    ("%", Unit::Number, 0.01),
    ("$", Unit::Usd, 1.0),
    ("€", Unit::Number, 1.0),
    ("£", Unit::Number, 1.0),
    ("B", Unit::Bytes, 1.0),
    ("kB", Unit::Bytes, 1e3),
    ("MB", Unit::Bytes, 1e6),
    ("GB", Unit::Bytes, 1e9),
    ("TB", Unit::Bytes, 1e12),
    ("KiB", Unit::Bytes, 1024.0),
    ("MiB", Unit::Bytes, 1024.0 * 1024.0),
    ("GiB", Unit::Bytes, 1024.0 * 1024.0 * 1024.0),
    ("TiB", Unit::Bytes, 1024.0 * 1024.0 * 1024.0 * 1024.0),
];

fn unit_of_sign(sign: &str) -> Option<(Unit, f64)> {
    // `Mb` is a megabit.
    let is_it = |own: &str| own == sign || (own.eq_ignore_ascii_case(sign) && !["Kb", "Mb", "Gb"].contains(&sign));
    SIGNS.into_iter().find(|(own, ..)| is_it(own)).map(|(_, unit, size)| (unit, size))
}

/// The names that the column of a measure's units may have.
pub fn unit_columns(measure: &str, may_be_bare: bool) -> impl Iterator<Item = String> {
    let bare = ["unit", "units"].into_iter().filter(move |_| may_be_bare).map(str::to_owned);
    [format!("{measure}_unit"), format!("{measure}_units")].into_iter().chain(bare)
}

/// The one unit that a column of sizes, or of sizes a second, comes to, and the worth of each row's own.
pub(super) fn common_unit(units: View) -> Option<(Unit, Vec<f64>)> {
    let of = |word: &str| {
        let size = word.strip_suffix("/s").or(word.strip_suffix("/sec"));
        let (_, worth) = unit_of_sign(size.unwrap_or(word)).filter(|(unit, _)| *unit == Unit::Bytes)?;
        Some((if size.is_some() { Unit::PerSecond } else { Unit::Bytes }, worth))
    };
    let (unit, _) = of(units.words().next()?)?;
    let worths = units.map_distinct(|row| of(&units.text(row)).map_or(f64::NAN, |(_, worth)| worth));
    units.words().all(|word| of(word).is_some_and(|it| it.0 == unit)).then(|| (unit, worths.collect()))
}

fn digits_of(text: &str) -> &str {
    text.trim_matches(|letter: char| !letter.is_ascii_digit() && !matches!(letter, '-' | '.'))
}

/// Its number, its unit, and what one of that is worth.
fn amount(text: &str) -> Option<(f64, Unit, f64)> {
    let digits = digits_of(text);
    let sign = text.split_once(digits).map(|(before, after)| [before, after].concat())?;
    let (unit, size) = unit_of_sign(sign.trim())?;
    let style = if digits.contains(',') && unit != Unit::Usd { NumberStyle::Undecided } else { NumberStyle::Point };
    Some((style.plain(digits)?.parse().ok()?, unit, size))
}

/// The unit that the column's cells show. `None` unless each number can be read, since the rest would be a biased few.
pub fn unit_in_cells(view: View) -> Option<Unit> {
    let numbers = view.words().filter(|word| word.contains(|letter: char| letter.is_ascii_digit()));
    let (mut marks, (_, unit, _)) = (Marks::default(), amount(numbers.clone().next()?)?);
    numbers.clone().for_each(|word| marks.see(digits_of(word).as_bytes()));
    let is_clear = marks.shown.is_some() || unit == Unit::Usd || !marks.are_in_doubt();
    let are_alike = numbers.clone().all(|word| amount(word).is_some_and(|it| it.1 == unit));
    (is_clear && are_alike && view.profile().numbers < view.profile().texts()).then_some(unit)
}

/// In bytes, in dollars or as a share, unless the measure's name says per cent.
pub(super) fn value_in(text: &str, measure: &Measure) -> Option<f64> {
    let (number, _, size) = amount(text).filter(|(_, unit, _)| *unit == measure.unit)?;
    Some(match size < 1.0 {
        true if measure.is_in_per_cent() => number,
        true => number / 100.0,
        false => number * size,
    })
}
