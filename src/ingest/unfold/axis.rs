//! Finds the steps of a sweep among an object's lists, as in `"sizes": [10, 100, 1000]` beside a list for each mode.

use crate::ingest::fields::Field;
use crate::ingest::names::{Hint, Name, TimeName};

/// Repeats of the same work differ by less than this factor.
const LEAST_SPAN: f64 = 1.5;

/// The place of that list. `lists` has the elements of each field that is one.
pub(super) fn axis_of(fields: &[Field], lists: &[Option<Vec<Field>>]) -> Option<usize> {
    let mut sweeps =
        (0..fields.len()).filter_map(|place| Some((place, steps(&fields[place].name, lists[place].as_ref()?)?)));
    let (place, steps) = sweeps.next().filter(|_| sweeps.next().is_none())?;
    let inner = fields.iter().filter(|it| it.is_object()).flat_map(|it| it.object().ok()).flat_map(|it| it.all);
    let series = Vec::from_iter(
        fields.iter().cloned().chain(inner).filter(|it| it.name != fields[place].name).filter_map(|it| {
            let values = Option::<Vec<f64>>::from_iter(it.list().ok()?.iter().map(Field::lone_number))?;
            (values.len() == steps.len()).then_some((it.name, values))
        }),
    );
    // A list under the key `100` holds the repeats of that step, however many they are.
    let names_step =
        |name: &str| Name::whole(name).words.iter().any(|it| it.parse().is_ok_and(|it| steps.contains(&it)));
    let follows = |values: &[f64]| {
        let ratio = values[values.len() - 1] / values[0];
        (values.is_sorted() && ratio >= LEAST_SPAN) || (values.iter().rev().is_sorted() && ratio <= 1.0 / LEAST_SPAN)
    };
    let are_by_step = 2 * series.iter().filter(|(name, _)| names_step(name)).count() > series.len();
    (!are_by_step && series.iter().any(|(_, values)| follows(values))).then_some(place)
}

/// A mode may be called `cached`, and have rising times. Those are seldom all round.
fn steps(name: &str, elements: &[Field]) -> Option<Vec<f64>> {
    let names_setting = |word: &String| {
        let forms = [word, word.trim_end_matches('s'), &format!("{word}s")].map(str::to_owned);
        forms.iter().any(|it| Hint::Setting.fits(it) || Hint::Amount.fits(it))
    };
    if elements.len() < 3 || TimeName::of(name).is_some() || !Name::whole(name).words.iter().any(names_setting) {
        return None;
    }
    let is_round = |it: &f64| *it >= 0.0 && (it % 4.0 == 0.0 || it % 5.0 == 0.0 || (*it < 10.0 && it.fract() == 0.0));
    let steps = Option::<Vec<f64>>::from_iter(elements.iter().map(|it| it.lone_number().filter(is_round)))?;
    steps.is_sorted_by(|a, b| a < b).then_some(steps)
}
