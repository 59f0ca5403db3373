//! From one file to its tables: unfolded, reshaped by their recipe, and with their time found.

use globset::GlobBuilder;

use crate::ingest::fields::{Field, JsonItem, flag, is_same_name, items};
use crate::ingest::infer::{self, Listed, Timing};
use crate::ingest::json::each_line;
use crate::ingest::names::{Hint, Name, TimeName, TimeRank};
use crate::ingest::reader::{Shape, Source};
use crate::ingest::recipe::{self, Builtin, Doubt, Likelihood, Pattern, Time, UnitIs, Use, Worked, split_time_option};
use crate::ingest::unfold::{self, Origin, Table, UNNAMED};
use crate::study::{Config, KnownColumn, Recipe, Role, Row};
use crate::{Error, Result};

pub(super) const NO_FORMAT: &str = "it is in no format that report reads";
pub(super) const LONE: &str = "it holds one object, as a summary or a file of settings does";
const SAID: &str = "the recipe says so";

/// A table that can be read, or why it cannot.
pub type Opened = std::result::Result<Worked, Doubt>;

/// The file's tables. Only a workbook has several.
pub fn open(source: &mut Source, builtin: Option<&'static Builtin>) -> Result<Vec<Opened>> {
    let is_telling = |name: &str| TimeName::of(name).is_some() || is_same_name(name, "mode");
    let is_meant = builtin.is_some() || source.file.named || source.head.columns().any(is_telling);
    match tables_of(source, builtin) {
        // A stranger's file may be broken without harm.
        Err(error) if !is_meant && error.line.is_some() && error.file.is_none() => Ok(vec![Err(error.into())]),
        opened => opened,
    }
}

fn tables_of(source: &mut Source, builtin: Option<&'static Builtin>) -> Result<Vec<Opened>> {
    if ["case_id", "classification", "agreements"].iter().all(|name| source.head.has_column(name)) {
        return Err(Error::new(
            "these are harness records, whose faults and quotes a table would lose; keep them as JSON Lines",
        ));
    }
    let (config, path) = (source.context.config, &*source.file.relative);
    let matches = |glob: &String| {
        glob == path || GlobBuilder::new(glob).build().is_ok_and(|it| it.compile_matcher().is_match(path))
    };
    let own = Vec::from_iter(
        config.tables.iter().filter(|recipe| recipe.files.is_empty() || recipe.files.iter().any(matches)),
    );
    let shapes = own.iter().find(|it| !it.files.is_empty() || it.records.is_some() || !it.header.is_empty());
    let shapes = builtin.map_or_else(|| config.over(shapes.copied()), |tool| tool.table.clone());
    let mut unfollowed = None;
    let (tables, is_lone) = match source.head.shape() {
        Shape::Workbook => {
            let sheets = unfold::unfold_workbook(&source.text()?, config)?;
            let has_several = sheets.len() > 1;
            (Vec::from_iter(sheets.into_iter().map(|(name, table)| (Some(name).filter(|_| has_several), table))), false)
        }
        Shape::Parquet(_) => (vec![(None, unfold::unfold_rows(source, None)?)], false),
        Shape::Delimited(header) => {
            let is_log = builtin.is_some_and(|tool| tool.is_log);
            (vec![(None, unfold::unfold_delimited(source, *header, &shapes.header, is_log)?)], false)
        }
        Shape::Json => {
            let times =
                own.iter().copied().chain([&shapes]).filter_map(|it| Some(split_time_option(it.time.as_ref()?).0));
            let times = Vec::from_iter(times.flat_map(|time| time.split('-').chain([time])));
            match unfold_json(source, shapes.records.as_deref(), &times, &mut unfollowed)? {
                Ok(Listed { table, is_lone, notice }) => {
                    source.remarks.extend(notice.filter(|_| builtin.is_none()));
                    (vec![(None, table)], is_lone)
                }
                Err(doubt) => return Ok(vec![Err(doubt)]),
            }
        }
    };
    let mut opened = Vec::new();
    for (sheet, table) in tables {
        let (rows, mut unfollowed, remarks) = (table.height(), unfollowed.take(), source.remarks.len());
        let recipe = builtin.map_or_else(|| recipe_for(&table, &own, config), |tool| Ok(tool.table.clone()))?;
        let mut work = Work { source, recipe, builtin, unfollowed: &mut unfollowed };
        let mut outcome = work.on(table, sheet.as_deref())?.map_err(|doubt| Doubt { rows, ..doubt });
        let (is_summary, is_told) = (
            Name::whole(sheet.as_deref().unwrap_or(source.context.stem)).has_word("summary"),
            unfollowed.is_none() && shapes.time.is_some(),
        );
        match &mut outcome {
            // Many a settings file or summary has a `duration_ms`.
            Ok(worked) if is_lone && worked.table.find("mode").is_none() => worked.weakness = Some(LONE.to_owned()),
            Ok(worked) if is_summary && !is_told => worked.weakness = Some("it is named as a summary".to_owned()),
            Err(doubt) if is_lone && doubt.advice.is_empty() => *doubt = Doubt::new(Likelihood::Stray, NO_FORMAT),
            Err(doubt) if is_lone || is_summary => doubt.likelihood = Likelihood::Stray,
            _ => {}
        }
        // An option that a file cannot follow is an error, unless that file would not be read anyway.
        match (&mut outcome, unfollowed.filter(|(option, _)| config.typed.has(option))) {
            (Ok(worked), Some((_, error))) if worked.weakness.is_none() => return Err(error),
            (Ok(_), Some((_, error))) => outcome = Err(Doubt::new(Likelihood::Stray, error.message)),
            (Err(doubt), Some((_, error))) => {
                (doubt.likelihood, doubt.why) =
                    (doubt.likelihood.min(Likelihood::Perhaps), format!("{}; {}", error.message, doubt.why))
            }
            _ => {}
        }
        if let Err(doubt) = &mut outcome {
            source.remarks.truncate(remarks);
            doubt.why = sheet.iter().fold(doubt.why.clone(), |why, sheet| format!("in the sheet `{sheet}`, {why}"));
        }
        opened.push(outcome);
    }
    Ok(opened)
}

/// The first `[[table]]` that is for this table, under the options that are for all.
fn recipe_for(table: &Table, own: &[&Recipe], config: &Config) -> Result<Recipe> {
    let has_time = |recipe: &Recipe| {
        recipe.time.as_ref().is_none_or(|time| time == "none" || Time::named(table, time, None).is_some())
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

type Unfollowed = Option<(&'static str, Error)>;

fn unfold_json(
    source: &mut Source,
    key: Option<&str>,
    times: &[&str],
    unfollowed: &mut Unfollowed,
) -> Result<std::result::Result<Listed, Doubt>> {
    /// So many records show whether a file's records are its own objects, which are read on every core.
    const FIRST: usize = 50;
    fn fields<'a>(items: &[JsonItem<'a>]) -> Result<Vec<Field<'a>>> {
        items.iter().map(|item| Field::of("".into(), *item)).collect()
    }
    let flat = |table| Ok(Ok(Listed { table, is_lone: false, notice: None }));
    let are_records = |items: &[JsonItem]| {
        let first = Vec::from_iter(items.iter().take(FIRST).filter_map(|item| Field::of("".into(), *item).ok()));
        key.is_none() && first.iter().all(Field::is_object) && infer::rows_are_records(&first, times)
    };
    let mut lines = Vec::new();
    _ = each_line(source.head.bytes(), |line| (lines.len() < FIRST).then(|| lines.push(line)).ok_or(Error::new("")));
    let is_json_lines = source.head.is_json_lines();
    if is_json_lines && lines.len() > 1 && are_records(&lines) {
        return flat(unfold::unfold_rows(source, None)?);
    }
    let mut text = source.text()?;
    let around = blank_text_around_json(&mut text);
    source.leave_out(&around, "it is text around the JSON");
    let values = match items(&text) {
        Ok(values) => values,
        Err(broken) if source.head.has_key("mode") || broken.message.contains("limit") => return Err(broken),
        Err(broken) => return Ok(Err(Doubt::new(Likelihood::Perhaps, format!("{NO_FORMAT} ({broken})")))),
    };
    let is_list = text.trim_ascii_start().starts_with(b"[");
    if (is_list || values.len() > 1) && are_records(&values) {
        return flat(unfold::unfold_rows(source, Some(&values))?);
    }
    let values = fields(&values)?;
    let mut listed = infer::records_in(&values, is_list, key, times)?;
    if let (Err(doubt), Some(_)) = (&listed, key)
        && doubt.advice.is_empty()
    {
        *unfollowed = Some(("--records", Error::new(&doubt.why)));
        listed = infer::records_in(&values, is_list, None, times)?;
    }
    // One line of JSON Lines is a record, where a document of one object may be anything.
    let is_line = is_json_lines && !source.file.absolute.extension().is_some_and(|extension| extension == "json");
    Ok(listed.map(|listed| Listed { is_lone: listed.is_lone && !is_line, ..listed }))
}

/// Blanks out what a program printed before and after a document, and gives the numbers of those lines.
fn blank_text_around_json(text: &mut [u8]) -> Vec<u32> {
    let is_bracket = |line: &[u8], brackets: &[u8]| matches!(line.trim_ascii_end(), [only] if brackets.contains(only));
    if matches!(text.trim_ascii(), [b'[' | b'{', .., b']' | b'}']) {
        return Vec::new();
    }
    let mut lines = Vec::from_iter(text.split_mut(|byte| *byte == b'\n'));
    let (first, last) =
        (lines.iter().position(|it| is_bracket(it, b"[{")), lines.iter().rposition(|it| is_bracket(it, b"]}")));
    let Some(document) = first.zip(last).map(|(first, last)| first..=last) else { return Vec::new() };
    // Anything that looks like more of the JSON is an error, and no chatter.
    let is_chatter = |(place, line): &(usize, &mut &mut [u8])| {
        !document.contains(place) && line.trim_ascii().first().is_some_and(|it| !b"{\"]},".contains(it))
    };
    lines.iter_mut().enumerate().filter(is_chatter).map(|(place, line)| (line.fill(b' '), place as u32 + 1).1).collect()
}

struct Work<'w, 's> {
    source: &'w mut Source<'s>,
    recipe: Recipe,
    builtin: Option<&'static Builtin>,
    /// An option that the table could not follow.
    unfollowed: &'w mut Unfollowed,
}

impl Work<'_, '_> {
    fn on(&mut self, mut table: Table, sheet: Option<&str>) -> Result<Opened> {
        self.name_columns(&mut table)?;
        self.take_rows(&mut table)?;
        if table.height() == 0 {
            return Ok(Err(Doubt::new(Likelihood::Stray, "it holds no records")));
        }
        let names_time =
            self.recipe.time.as_ref().is_some_and(|time| time == "none" || Time::named(&table, time, None).is_some());
        let mut stacked = self.stack(&mut table)?;
        if stacked.is_none() && !names_time {
            self.recipe.stack = infer::stack_pattern(&table);
            stacked = self.stack(&mut table)?;
        }
        let Timing { time, are_means, weakness } = match self.time(&table, stacked) {
            Ok(timing) => timing,
            Err(doubt) => return Ok(Err(doubt)),
        };
        self.recipe.means |= are_means;
        if let Some(sheet) = sheet {
            table.add_constant("sheet", Origin::Key, sheet);
        }
        let uses = self.uses(&mut table, time.as_ref())?;
        Ok(Ok(Worked { table, uses, time, recipe: self.recipe.clone(), builtin: self.builtin, weakness }))
    }

    fn name_columns(&mut self, table: &mut Table) -> Result<()> {
        // A data frame's index has no name. It is worth keeping only where it is text.
        let is_index =
            |name: &str| name.is_empty() || name.starts_with("Unnamed: ") || name.starts_with("__index_level");
        table.columns.retain(|column| !is_index(&column.name) || column.profile.texts() > 0);
        table
            .columns
            .iter_mut()
            .filter(|column| column.name.is_empty())
            .for_each(|column| column.name = "name".to_owned());
        let header = &self.recipe.header;
        let has_own_names = !table.names().any(|name| name.starts_with(UNNAMED));
        let is_named_here = |column: &&mut unfold::Column| {
            if has_own_names { column.origin == Origin::Own } else { column.name.starts_with(UNNAMED) }
        };
        let columns = Vec::from_iter(table.columns.iter_mut().filter(is_named_here));
        if columns.len() == header.len() || self.builtin.is_some() {
            columns.into_iter().zip(header).for_each(|(column, name)| column.name.clone_from(name));
        } else if !header.is_empty() {
            let message =
                format!("`--columns` gives {} names, but the table has {} columns", header.len(), columns.len());
            *self.unfollowed = Some(("--columns", Error::new(message)));
        }
        self.builtin.into_iter().for_each(|tool| tool.add_extracts(table));
        for (own, new) in &self.recipe.rename {
            table.find(own).into_iter().for_each(|place| table.columns[place].name.clone_from(new));
        }
        for (place, name) in table.names().enumerate() {
            let is_needed =
                || TimeName::of(name).is_some() || KnownColumn::ALL.iter().any(|it| is_same_name(it.as_str(), name));
            if let Some(first) =
                table.names().take(place).find(|it| it.trim().eq_ignore_ascii_case(name.trim())).filter(|_| is_needed())
            {
                return Err(Error::new(format!("two columns are named `{first}`")));
            }
        }
        Ok(())
    }

    /// Leaves out the rows that are no records.
    fn take_rows(&mut self, table: &mut Table) -> Result<()> {
        let mut is_kept = vec![true; table.height()];
        for condition in &self.recipe.keep {
            let rows = recipe::meeting(table, crate::study::ColumnTest::parse(condition)?).into_iter().flatten();
            is_kept.iter_mut().zip(rows).for_each(|(is_kept, is_met)| *is_kept &= is_met);
        }
        let is_sheet = !matches!(self.source.head.shape(), Shape::Json | Shape::Parquet(_)) && self.builtin.is_none();
        let totals = if is_sheet { infer::totals(table) } else { Vec::new() };
        let lines = Vec::from_iter(totals.iter().map(|row| table.lines[*row]));
        lines.iter().take(3).for_each(|line| self.source.leave_out(&[*line], "it is a row of totals"));
        self.source.leave_out(lines.get(3..).unwrap_or_default(), "it is a row of totals");
        totals.into_iter().for_each(|row| is_kept[row] = false);
        if let (Some(last), Some(row), true) = (table.views().last(), table.height().checked_sub(1), is_sheet) {
            let text = last.text(row).to_lowercase();
            let is_half_a_flag =
                flag(&text).is_none() && !text.is_empty() && ("true".starts_with(&text) || "false".starts_with(&text));
            if is_half_a_flag
                && last.words().count() > 1
                && last.words().filter(|word| flag(word).is_none()).count() == 1
            {
                self.source.note_cut_off(Some(table.lines[row]));
                is_kept[row] = false;
            }
        }
        if is_kept.contains(&false) {
            table.take(&Vec::from_iter((0..table.height() as Row).filter(|row| is_kept[*row as usize])))?;
        }
        Ok(())
    }

    fn stack(&mut self, table: &mut Table) -> Result<Option<String>> {
        let Some(pattern) = &self.recipe.stack else { return Ok(None) };
        let keeps_blanks = self.recipe.failed.iter().any(|condition| condition.ends_with('='));
        let stacked = recipe::stack(table, &Pattern::parse(pattern, false)?, keeps_blanks)?;
        if stacked.is_none() {
            let message = format!("`{pattern}` matches no column of numbers. {}", infer::columns_listed(table));
            (*self.unfollowed, self.recipe.stack) = (Some(("--stack", Error::new(message))), None);
        }
        Ok(stacked)
    }

    fn time(&mut self, table: &Table, stacked: Option<String>) -> std::result::Result<Timing, Doubt> {
        let unit = self.recipe.unit;
        let named = match self.recipe.time.as_deref() {
            Some("none") => return Ok(Timing { time: None, are_means: false, weakness: None }),
            Some(option) => Time::named(table, option, unit).or_else(|| {
                *self.unfollowed =
                    Some(("--time", Error::unknown("column for the time", split_time_option(option).0, table.names())));
                None
            }),
            None => None,
        };
        // What was stacked is the time, unless it is named as something else.
        let stacked = stacked.filter(|name| {
            !matches!(crate::ingest::names::meaning_of(name), crate::ingest::names::NameMeaning::Measure(_))
                || TimeName::of(name).is_some()
        });
        let of_stack = || {
            Some(Time::named(table, &stacked?, unit)?.map_err(|_| {
                Doubt::new(Likelihood::Sure, "the columns of its times have no unit").add("--unit", "UNIT")
            }))
        };
        let Some(time) = named.or_else(of_stack).transpose()? else { return infer::time_of(table, unit) };
        infer::refuse_clock(table, &time)?;
        let are_means = TimeName::of(&time.column).is_some_and(|it| it.rank == TimeRank::Summary)
            || Name::of(&time.column).has(Hint::Summary);
        Ok(Timing { time: Some(time), are_means, weakness: None })
    }

    /// What the recipe and the time already say of each column.
    fn uses(&self, table: &mut Table, time: Option<&Time>) -> Result<Vec<Use>> {
        let (config, mut uses) = (self.source.context.config, vec![Use::default(); table.columns.len()]);
        for (ours, own) in &self.recipe.columns {
            let usual = if own.get_ref().is_empty() { Role::Ignored } else { Role::Detail };
            let is_ours = |name: &str| ours.names().any(|known| is_same_name(known, name));
            table
                .names()
                .zip(&mut uses)
                .filter(|(name, it)| is_ours(name) && it.role.is_none())
                .for_each(|(_, it)| *it = Use::of(usual, SAID));
            if !own.get_ref().is_empty() {
                let what = format!("column in `{}` named", self.source.context.stem);
                let place = table
                    .find(own.get_ref())
                    .ok_or_else(|| config.locate(own, Error::unknown(&what, own.get_ref(), table.names())))?;
                uses[place] = Use::of((*ours).into(), SAID);
                if matches!(ours, KnownColumn::Model | KnownColumn::TraceId) {
                    table.columns[place].name = ours.to_string();
                }
            }
        }
        let mut say = |name: &str, said: Use| table.find(name).into_iter().for_each(|place| uses[place] = said);
        self.recipe
            .roles
            .iter()
            .filter(|(_, role)| **role != Role::Time)
            .for_each(|(name, role)| say(name, Use::of(*role, SAID)));
        if let Some(time) = time {
            let own = table.view(table.find(&time.column).unwrap_or_default());
            let twins =
                table.views().filter(|view| view.column.origin == Origin::Own && infer::is_twin(table, own, *view));
            twins.for_each(|twin| say(twin.name(), Use::of(Role::Ignored, "it is the time again, in another unit")));
            say(
                &time.column,
                Use::of(
                    Role::Time,
                    if self.recipe.time.is_some() { SAID } else { "it is the likeliest to be the whole time" },
                ),
            );
            time.start.iter().for_each(|start| say(start, Use::of(Role::StartedAt, "the time counts from it")));
            if let UnitIs::InColumn(units) = &time.unit {
                say(units, Use::of(Role::Ignored, "it holds the unit of the time"));
            }
        }
        // A document's own `mode` is a setting, where its keys tell the lists apart.
        let has_keys = table.columns.iter().any(|column| column.origin == Origin::Key && column.name == "key");
        for (column, it) in table.columns.iter().zip(&mut uses).filter(|(_, it)| it.role.is_none()) {
            if self.builtin.is_some() {
                *it = Use::of(Role::Ignored, SAID);
            } else if has_keys
                && column.origin == Origin::Above
                && column.name == "mode"
                && column.profile.words.len() == 1
            {
                *it = Use::of(Role::Detail, "it is the same in all the lists");
            }
        }
        Ok(uses)
    }
}
