//! The `key=value` options of a figure, a table or a chart.

use super::cursor::Cursor;
use crate::claims::term::{ALL_RUNS, in_run, is_of_runs, run_label};
use crate::study::{Condition, HOSTED, LOCAL, LabelId, UNLABELLED};
use crate::{Error, Result};

/// The options that select records by a label.
#[derive(Default)]
pub struct Selectors {
    pub conditions: Vec<Condition>,
    pub joins_runs: bool,
}

/// Reads `, key=value` up to the closing bracket. `own` takes the values of `keys`, and any other key is a label.
pub fn options(
    cursor: &mut Cursor,
    keys: &[&str],
    mut own: impl FnMut(&mut Cursor, &str) -> Result<()>,
) -> Result<Selectors> {
    let (mut selectors, mut seen) = (Selectors::default(), Vec::new());
    while cursor.eat(",") {
        let key = cursor.name_before(&['=', '!', ',', ')'])?;
        let label = if keys.contains(&&*key) { None } else { Some(label(cursor, &key, keys)?) };
        let key_start = cursor.token_start;
        let is_negated = label.is_some() && cursor.eat("!");
        if !is_negated && seen.contains(&key) {
            cursor.token_start = key_start;
            return Err(Error::new(format!("`{key}` is given twice")));
        }
        cursor.expect("=")?;
        match label {
            None => own(cursor, &key)?,
            Some(label) => match cursor.name()? {
                all if label == LabelId::RUN
                    && all == ALL_RUNS
                    && !is_negated
                    && cursor.study.run_named(&all).is_err() =>
                {
                    selectors.joins_runs = true;
                }
                value => selectors.conditions.push(Condition { is_negated, ..condition(cursor, label, &value)? }),
            },
        }
        seen.push(key);
    }
    cursor.expect(")").map(|()| selectors)
}

fn label(cursor: &Cursor, key: &str, keys: &[&str]) -> Result<LabelId> {
    let study = cursor.study;
    match study.label_named(key) {
        Ok(LabelId::MODE) => Err(Error::new("a mode is named first, as in p50(verified)")),
        Ok(label) => Ok(label),
        Err(_) if study.measure_named(key).is_ok() => {
            Err(Error::new(format!("`{key}` is a measure, and selects nothing; for its figure write measure={key}")))
        }
        Err(_) => {
            let labels = study.labels().map(|(_, label)| &*label.name);
            Err(Error::unknown("option or label", key, keys.iter().copied().chain(["env"]).chain(labels)))
        }
    }
}

fn condition(cursor: &mut Cursor, label: LabelId, value: &str) -> Result<Condition> {
    let study = cursor.study;
    let of_runs = || (0..study.runs.len()).filter_map(|run| run_label(study, run, label));
    let recorded = || of_runs().find(|text| study.raw(*text) == value);
    let condition = match label {
        LabelId::RUN => in_run(study, study.run_named(value)?),
        _ if !is_of_runs(label) => study.condition(label, value)?,
        _ => match recorded().or_else(|| of_runs().find(|text| study.shown(*text) == value)) {
            Some(text) => Condition::is(label, Some(study.raw(text))),
            None => unrecorded(label, value).ok_or_else(|| {
                let usual = if label == LabelId::ENVIRONMENT { &[HOSTED, LOCAL][..] } else { &[] };
                let known = of_runs().map(|text| study.shown(text)).chain(usual.iter().copied());
                Error::unknown(&study.label(label).name, value, known.chain([UNLABELLED]))
            })?,
        },
    };
    if let Some(text) = condition.value.as_deref().and_then(|raw| study.text_of(raw)) {
        cursor.note_alias(label, text, value);
    }
    Ok(condition)
}

/// A claim may speak of the hosted runs before there are any.
fn unrecorded(label: LabelId, value: &str) -> Option<Condition> {
    match &*value.to_lowercase() {
        UNLABELLED => Some(Condition::is(label, None)),
        usual @ (HOSTED | LOCAL) if label == LabelId::ENVIRONMENT => Some(Condition::is(label, Some(usual))),
        _ => None,
    }
}
