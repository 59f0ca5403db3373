//! Tells a time of 0 that was too short for the clock from one that stands for no measurement.

use super::member::Member;
use crate::ingest::recipe::wanted_rows;
use crate::stats::{Series, recorded_step};
use crate::study::{Config, MeasureId, Role, Row, shell_word};
use crate::{Error, Result};

/// Where work is too quick for the clock, other times lie within so many steps of their last digit.
const NEAR: f64 = 100.0;
/// The same where one piece of work has both a 0 and other times.
const NEAR_IN_A_CELL: f64 = 10.0;
/// Clocks that give all the digits of a float still tick: within this, or as those of Windows do.
const FINE_TICK_MS: f64 = 0.001;
const COARSE_TICKS_MS: [f64; 2] = [1.0, 15.6];

/// A mode would win by the work that it skipped. The files of a study are taken to share their clock.
pub(super) fn refuse_odd_zero(members: &[Member], config: &Config) -> Result<()> {
    let Some((member, name, line)) = members.iter().find_map(|member| first_zero(member, config)) else {
        return Ok(());
    };
    let times = members.iter().flat_map(|Member { batch, .. }| {
        (0..batch.len() as Row).filter_map(|row| batch.value(MeasureId::ELAPSED, row))
    });
    let others = Vec::from_iter(times.filter(|time| *time > 0.0));
    let Some(least) = others.iter().copied().reduce(f64::min) else { return Ok(()) };
    let is_tick = COARSE_TICKS_MS.iter().any(|tick| (0.9..=1.03).contains(&(least / tick)));
    let steps = least / recorded_step(&[&Series::new(others, None)]).max(FINE_TICK_MS);
    if is_tick || steps < NEAR_IN_A_CELL || (steps < NEAR && !members.iter().any(has_mixed_cell)) {
        return Ok(());
    }
    let error = Error::new(format!(
        "`{name}` is 0, far below all the other times, which mostly marks a row that was not measured. To leave such \
         rows out, add `--where {}` instead. If 0 is a real time, add `--failed none`",
        shell_word(&format!("{name}>0"))
    ));
    let advice = vec![("--failed", format!("{name}=0"))];
    Err(config.typed.advise(error, &advice, None).at_line(line).in_file(&member.file.typed))
}

/// Whether rows with the same labels have both a 0 and another time, as a sweep's smallest size would not.
fn has_mixed_cell(member: &Member) -> bool {
    let Some(worked) = &member.worked else { return false };
    let is_label = |role| matches!(role, Role::Mode | Role::Case | Role::Phase | Role::Work | Role::Group);
    let (labels, mut are_zero) = (Vec::from_iter(worked.with_role(is_label)), foldhash::HashMap::default());
    (0..worked.table.height()).any(|row| {
        let cell = Vec::from_iter(labels.iter().map(|(view, _)| view.text(row)));
        let is_zero = member.batch.value(MeasureId::ELAPSED, row as Row).map(|time| time == 0.0);
        is_zero.is_some_and(|is_zero| *are_zero.entry(cell).or_insert(is_zero) != is_zero)
    })
}

/// With the name of its time and its line, in a table where neither a column nor a recipe says what a 0 means.
fn first_zero<'m, 'f>(member: &'m Member<'f>, config: &Config) -> Option<(&'m Member<'f>, &'m str, u32)> {
    let worked = member.worked.as_ref()?;
    let (table, time) = (&worked.table, worked.time.as_ref().filter(|time| time.start.is_none())?);
    let is_said = (worked.recipe.time.is_some() && !config.typed.has("--time"))
        || !worked.recipe.failed.is_empty()
        || worked.with_role(Role::tells_failure).next().is_some();
    (!is_said && table.view(table.find(&time.column)?).profile().range.0 <= 0.0).then_some(())?;
    let is_zero = |(row, is_wanted): (Row, bool)| is_wanted && member.batch.value(MeasureId::ELAPSED, row) == Some(0.0);
    Some((member, &time.column, table.lines[(0..).zip(wanted_rows(table, config)).position(is_zero)?]))
}
