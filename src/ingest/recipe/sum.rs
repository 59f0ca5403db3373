//! `--time A+B`: the time of a record whose stages were timed one by one.

use super::doubt::{Doubt, Likelihood};
use super::time::{Time, split_time_option};
use crate::ingest::unfold::Table;
use crate::study::TimeUnit;

/// The columns that the option adds up, if the table has them all, and none of that whole name.
pub fn stages<'o>(table: &Table, option: &'o str) -> Option<Vec<&'o str>> {
    let (name, _) = split_time_option(option);
    let stages = Vec::from_iter(name.split('+').map(str::trim));
    (table.find(name).is_none() && stages.iter().all(|stage| table.find(stage).is_some())).then_some(stages)
}

/// Adds the sum as a column, so that the stages stay measures. Gives the option that names it with its unit.
///
/// A stage keeps its own unit, and a row that lacks a stage has no sum.
pub fn add_sum(table: &mut Table, option: &str, usual: Option<TimeUnit>) -> Result<String, Doubt> {
    let (Some(stages), (name, unit)) = (stages(table, option), split_time_option(option)) else {
        return Ok(option.to_owned());
    };
    let times = stages.iter().map(|stage| Time::named(table, stage, unit.or(usual))?.ok());
    let times = times.collect::<Option<Vec<Time>>>().ok_or_else(|| {
        Doubt::new(Likelihood::Sure, format!("a part of `{name}` has no unit")).add("--time", format!("{name}:UNIT"))
    })?;
    // The option that is given back must give the stages the same units again.
    let (unit, readers) = (
        unit.or(usual).unwrap_or_else(|| times[0].usual_unit(table)),
        Vec::from_iter(times.iter().map(|time| time.reader(table))),
    );
    let sum = |row: usize| readers.iter().map(|read| read(row)).sum::<Option<f64>>().map(|ms| unit.express(ms));
    let sums = (0..table.height()).map(sum).collect();
    drop(readers);
    table.add_numbers(name, sums);
    Ok(format!("{name}:{unit}"))
}
