//! Measures whose cells show their unit, as a spreadsheet saves `68.4%`, `$0.56` and `900 MB`.

use crate::ingest::fields::NumberStyle;
use crate::ingest::unfold::View;
use crate::study::{Measure, Unit};

/// Each sign, with what it makes of a measure and what one of it is worth.
const SIGNS: [(&str, Unit, f64); 11] = [
    ("%", Unit::Number, 0.01),
    ("$", Unit::Usd, 1.0),
    ("€", Unit::Number, 1.0),
    ("£", Unit::Number, 1.0),
    ("B", Unit::Bytes, 1.0),
    ("kB", Unit::Bytes, 1e3),
    ("MB", Unit::Bytes, 1e6),
    ("GB", Unit::Bytes, 1e9),
    ("KiB", Unit::Bytes, 1024.0),
    ("MiB", Unit::Bytes, 1024.0 * 1024.0),
    ("GiB", Unit::Bytes, 1024.0 * 1024.0 * 1024.0),
];

/// Its number, its unit, and what one of that is worth.
fn amount(text: &str) -> Option<(f64, Unit, f64)> {
    let is_of_sign = |letter: char| !letter.is_ascii_digit() && !matches!(letter, '-' | '.');
    let digits = text.trim_matches(is_of_sign);
    let sign = text.split_once(digits).map(|(before, after)| [before, after].concat())?;
    let (_, unit, size) = SIGNS.into_iter().find(|(own, ..)| own.eq_ignore_ascii_case(sign.trim()))?;
    let style = if digits.contains(',') && unit != Unit::Usd { NumberStyle::Undecided } else { NumberStyle::Point };
    Some((style.plain(digits)?.parse().ok()?, unit, size))
}

/// The unit that most of the column's cells show.
pub fn unit_in_cells(view: View) -> Option<Unit> {
    let profile = view.profile();
    let (_, unit, _) = view.words().find_map(amount)?;
    let alike = view.words().zip(&profile.words).filter(|(word, _)| amount(word).is_some_and(|it| it.1 == unit));
    (2 * alike.map(|(_, (_, uses))| uses).sum::<usize>() > profile.filled() - profile.loose).then_some(unit)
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
