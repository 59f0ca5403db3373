//! Tells a column of settings from one of results, where its name does not.

use std::collections::BTreeSet;

use crate::study::{Batch, Config, LabelKind};

const MOST_SETTINGS: usize = 32;
const ROWS_A_SETTING: usize = 3;

/// It is decided for all files at once, since a setting may be constant in each.
pub fn relabel_settings<'n>(batch: &mut Batch, unsure: impl Iterator<Item = &'n String>, config: &Config) {
    let filtered = config.filters.iter().filter_map(|filter| filter.split(['!', '=']).next());
    let asked: Vec<&str> =
        config.by.iter().chain(&config.pool).chain(&config.mode_from).map(String::as_str).chain(filtered).collect();
    for name in unsure.collect::<BTreeSet<_>>() {
        let Some(measure) = batch.measure_called(name) else { continue };
        let is_asked = asked.iter().any(|asked| asked.trim().eq_ignore_ascii_case(name));
        let kind = kind_of(batch.measure_values(measure));
        if let Some(kind) = kind.or((is_asked || batch.label_called(name).is_some()).then_some(LabelKind::Detail)) {
            batch.relabel(measure, kind);
        }
    }
}

/// Settings are few, and each is used often. They come equally often, or in long stretches, or lie far apart.
fn kind_of(values: impl Iterator<Item = f64>) -> Option<LabelKind> {
    let (mut counts, mut changes, mut last) = (Vec::<(f64, usize)>::new(), 0, f64::NAN);
    for value in values {
        changes += usize::from(std::mem::replace(&mut last, value) != value);
        match counts.iter().position(|(known, _)| *known == value) {
            Some(place) => counts[place].1 += 1,
            None if counts.len() == MOST_SETTINGS => return None,
            None => counts.push((value, 1)),
        }
    }
    counts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let rows: usize = counts.iter().map(|(_, count)| count).sum();
    let (rarest, commonest) = (counts.iter().map(|it| it.1).min()?, counts.iter().map(|it| it.1).max()?);
    let are_far_apart = counts.windows(2).all(|pair| pair[1].0 >= 1.5 * pair[0].0)
        && counts[0].0 >= 1.0
        && counts[counts.len() - 1].0 >= 4.0;
    let are_settings = rarest == commonest
        || are_far_apart
        || (changes * 10 <= rows && rarest >= 2 * ROWS_A_SETTING && commonest * 10 <= rows * 9);
    (counts.len() > 1 && rarest >= ROWS_A_SETTING && are_settings).then_some(LabelKind::Work)
}
