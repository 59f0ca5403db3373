//! From one file to its tables: unfolded, reshaped by their recipe, and with their time found.

use super::json::{NO_FORMAT, unfold_json};
use super::prepare::{Opened, Preparation};
use crate::ingest::fields::is_same_name;
use crate::ingest::files::File;
use crate::ingest::infer::{self, Listed};
use crate::ingest::names::{Hint, Name, TimeName};
use crate::ingest::reader::{Head, Shape, Source};
use crate::ingest::recipe::{
    Builtin, Doubt, Likelihood, Pattern, Time, first_of_records, log_lines, log_text, split_time_option, stages,
    unfold_log,
};
use crate::ingest::unfold::{self, Table};
use crate::study::{Config, Recipe};
use crate::{Error, Result};

pub(super) const LONE: &str = "it holds one object, as a summary or a file of settings does";
pub(super) const NAMED_SUMMARY: &str = "it is named as a summary";

/// The recipes of `report.toml` that may be for this file.
fn recipes_for<'c>(file: &File, config: &'c Config) -> Vec<&'c Recipe> {
    config.tables.iter().filter(|recipe| recipe.files.is_empty() || file.is_among(&recipe.files)).collect()
}

fn line_patterns(file: &File, config: &Config) -> Result<Vec<Pattern>> {
    let lines = config.over(recipes_for(file, config).into_iter().find(|it| !it.lines.is_empty())).lines;
    lines.iter().map(|pattern| Pattern::parse(pattern, false)).collect()
}

/// Whether `--lines` finds a record in the start of the file.
pub fn is_log(head: &Head, file: &File, config: &Config) -> Result<bool> {
    let has_record = |it: &Pattern| log_lines(&log_text(head.bytes())).any(|(_, line)| it.values(line).is_some());
    let patterns = line_patterns(file, config)?;
    Ok(patterns[first_of_records(&patterns)..].iter().any(has_record))
}

/// The file's tables. Only a workbook has several. `usual_time` is that of the other files with their columns.
pub fn open(
    source: &mut Source,
    builtin: Option<&'static Builtin>,
    is_log: bool,
    usual_time: Option<&str>,
) -> Result<Vec<Opened>> {
    let is_telling = |name: &str| TimeName::of(name).is_some() || is_same_name(name, "mode");
    let is_meant =
        builtin.is_some() || source.file.named || (!source.file.is_loose() && source.head.columns().any(is_telling));
    match tables_of(source, builtin, (is_log, is_meant), usual_time) {
        // A stranger's file may be broken without harm.
        Err(error)
            if !is_meant && (error.line.is_some() || error.message.contains("the limit")) && error.file.is_none() =>
        {
            Ok(vec![Err(error.into())])
        }
        opened => opened,
    }
}

fn tables_of(
    source: &mut Source,
    builtin: Option<&'static Builtin>,
    (is_log, is_meant): (bool, bool),
    usual_time: Option<&str>,
) -> Result<Vec<Opened>> {
    if ["case_id", "classification", "agreements"].iter().all(|name| source.head.has_column(name)) {
        return Err(Error::new(
            "these are harness records, whose faults and quotes a table would lose; keep them as JSON Lines",
        ));
    }
    let (config, own) = (source.context.config, recipes_for(source.file, source.context.config));
    let shapes =
        own.iter().find(|it| !it.files.is_empty() || it.records.is_some() || !it.header.is_empty() || it.ragged);
    let shapes = builtin.map_or_else(|| config.over(shapes.copied()), |tool| tool.table.clone());
    let (mut unfollowed, mut inner_key) = (None, None);
    let (tables, is_lone) = match source.head.shape() {
        _ if is_log => (vec![(None, unfold_log(source, &line_patterns(source.file, config)?)?)], false),
        Shape::Workbook => {
            let sheets = unfold::unfold_workbook(&source.text()?, config, source.remarks)?;
            let has_several = sheets.len() > 1;
            (Vec::from_iter(sheets.into_iter().map(|(name, table)| (Some(name).filter(|_| has_several), table))), false)
        }
        Shape::Parquet(_) => (vec![(None, unfold::unfold_rows(source, None)?)], false),
        Shape::Delimited(header) => {
            let is_log = builtin.is_some_and(|tool| tool.is_log);
            match unfold::unfold_delimited(source, *header, &shapes, is_log)? {
                Ok(table) => (vec![(None, table)], false),
                Err(uneven) if is_meant => return Ok(vec![Err(uneven.into())]),
                Err(uneven) => return Ok(vec![Err(Doubt { likelihood: Likelihood::Perhaps, ..uneven.into() })]),
            }
        }
        Shape::Json => {
            let times =
                own.iter().copied().chain([&shapes]).filter_map(|it| Some(split_time_option(it.time.as_ref()?).0));
            let times = Vec::from_iter(times.flat_map(|time| time.split(['-', '+']).chain([time])));
            match unfold_json(source, shapes.records.as_deref(), &times, &mut unfollowed)? {
                Ok(Listed { table, is_lone, notice, inner_key: key }) => {
                    inner_key = key.filter(|_| builtin.is_none());
                    source.remarks.extend(notice.filter(|_| builtin.is_none()));
                    (vec![(None, table)], is_lone)
                }
                Err(doubt) => return Ok(vec![Err(doubt)]),
            }
        }
    };
    let is_document = is_lone || (matches!(source.head.shape(), Shape::Json) && !source.head.is_json_lines());
    let mut opened = Vec::new();
    for (sheet, table) in tables {
        let (rows, mut unfollowed, remarks) = (table.height(), unfollowed.take(), source.remarks.len());
        let recipe = builtin.map_or_else(|| recipe_for(&table, &own, config), |tool| Ok(tool.table.clone()))?;
        let mut work = Preparation { source, recipe, builtin, usual_time, unfollowed: &mut unfollowed };
        let in_sheet = |why: String| sheet.iter().fold(why, |why, sheet| format!("in the sheet `{sheet}`, {why}"));
        let outcome = work.on(table, sheet.as_deref()).map_err(|mut error| {
            error.message = in_sheet(std::mem::take(&mut error.message));
            error
        });
        let mut outcome = outcome?.map_err(|doubt| Doubt { rows, ..doubt });
        outcome.iter_mut().for_each(|worked| worked.inner_key = inner_key.take());
        let name = Name::whole(sheet.as_deref().unwrap_or(source.context.stem));
        // A mode may be called `median`, but then its file has several rows for the same work.
        let sums_up = || name.has(Hint::Summary) && outcome.as_ref().is_ok_and(|it| !infer::has_repeats(&it.table));
        let is_summary = name.has_word("summary") || sums_up();
        // Where the user has named the time or the list, a `mean.csv` or a `summary.json` holds records.
        let names_time = shapes.time.is_some() && !(name.has_word("summary") && sums_up());
        let is_told = unfollowed.is_none() && (names_time || (is_document && shapes.records.is_some()));
        match &mut outcome {
            // Many a settings file or summary has a `duration_ms`.
            Ok(worked) if is_lone && worked.table.find("mode").is_none() => worked.weakness = Some(LONE.to_owned()),
            Ok(worked) if is_summary && !is_told => worked.weakness = Some(NAMED_SUMMARY.to_owned()),
            Err(doubt) if is_lone && doubt.advice.is_empty() => *doubt = Doubt::new(Likelihood::Stray, NO_FORMAT),
            Err(doubt) if (is_document && rows == 1) || is_summary => doubt.likelihood = Likelihood::Stray,
            _ => {}
        }
        let is_key =
            |(option, _): &&(&str, Error)| *option != "--time" && !config.typed.has(option) && builtin.is_none();
        if let Some((_, error)) = unfollowed.as_ref().filter(is_key).filter(|_| outcome.is_ok()) {
            source.finding(
                "unfollowed_key",
                0,
                format!("A file was read without a key of report.toml: {}.", error.message.trim_end_matches('.')),
            );
        }
        // An option that a file cannot follow is an error, unless that file would not be read anyway.
        if let Some((_, error)) = unfollowed.filter(|(option, _)| config.typed.has(option)) {
            let doubt = match outcome {
                Ok(worked) if worked.weakness.is_none() => Doubt::new(Likelihood::Sure, error.message),
                Ok(_) => Doubt::new(Likelihood::Stray, error.message),
                Err(doubt) => {
                    let why = format!("{}; {}", error.message, doubt.why);
                    Doubt { why, likelihood: doubt.likelihood.min(Likelihood::Perhaps), ..doubt }
                }
            };
            outcome = Err(Doubt { is_misfit: true, ..doubt });
        }
        if let Err(doubt) = &mut outcome {
            source.remarks.truncate(remarks);
            doubt.why = in_sheet(doubt.why.clone());
        }
        opened.push(outcome);
    }
    Ok(opened)
}

/// The first `[[table]]` that is for this table, under the options that are for all.
fn recipe_for(table: &Table, own: &[&Recipe], config: &Config) -> Result<Recipe> {
    let has_time = |recipe: &Recipe| {
        let is_there = |time: &String| Time::named(table, time, None).is_some() || stages(table, time).is_some();
        recipe.time.as_ref().is_none_or(|time| time == "none" || is_there(time))
    };
    let reshapes = |recipe: &Recipe| {
        !recipe.files.is_empty() || recipe.stack.is_some() || !recipe.header.is_empty() || !recipe.rename.is_empty()
    };
    let found = own.iter().find(|recipe| has_time(recipe)).or_else(|| own.iter().find(|recipe| reshapes(recipe)));
    // A recipe is meant for a table that has all its other columns, even if its time is misspelt.
    let is_meant = |recipe: &&&Recipe| {
        let mut names = recipe.columns.values().map(|name| name.get_ref()).filter(|name| !name.is_empty()).peekable();
        names.peek().is_some() && names.all(|name| table.find(name).is_some())
    };
    match own.iter().find(is_meant).and_then(|meant| meant.time.as_ref()).filter(|_| found.is_none()) {
        Some(time) => Err(Error::unknown("column for the [[table]] with the time", time, table.names())),
        None => Ok(config.over(found.copied())),
    }
}
