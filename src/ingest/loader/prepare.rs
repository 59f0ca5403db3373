//! Reshapes one table by its recipe, and finds its time.

use crate::ingest::fields::{flag, is_same_name};
use crate::ingest::infer::{self, Timing};
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, TimeRank, meaning_of};
use crate::ingest::reader::{Shape, Source};
use crate::ingest::recipe::{self, Builtin, Doubt, Likelihood, Pattern, Time, UnitIs, Use, Worked, split_time_option};
use crate::ingest::unfold::{self, Origin, Table, UNNAMED, View};
use crate::study::{ColumnTest, KnownColumn, Recipe, Role, Row};
use crate::{Error, Result};

const SAID: &str = "the recipe says so";

/// A table that can be read, or why it cannot.
pub type Opened = std::result::Result<Worked, Doubt>;

/// An option that a table could not follow, and why.
pub(super) type Unfollowed = Option<(&'static str, Error)>;

pub(super) struct Preparation<'w, 's> {
    pub source: &'w mut Source<'s>,
    pub recipe: Recipe,
    pub builtin: Option<&'static Builtin>,
    /// The time of the other tables with these columns.
    pub usual_time: Option<&'w str>,
    pub unfollowed: &'w mut Unfollowed,
}

impl Preparation<'_, '_> {
    pub(super) fn on(&mut self, mut table: Table, sheet: Option<&str>) -> Result<Opened> {
        let header = Vec::from_iter(table.names().map(str::to_owned));
        self.name_columns(&mut table);
        if let Some(name) = repeated_name(&table) {
            let why = format!(
                "two columns are named `{name}`. Give each its own name. If several tables stand side by side, \
                 give each a sheet or a file, named after its mode"
            );
            return Ok(Err(Doubt { header: header.into(), ..Doubt::new(Likelihood::Sure, why) }));
        }
        self.take_rows(&mut table)?;
        if table.height() == 0 {
            return Ok(Err(Doubt::new(Likelihood::Stray, "it holds no records")));
        }
        let is_filled = |name: &&str| table.find(name).is_some_and(|it| table.view(it).profile().filled() > 0);
        self.usual_time = self.usual_time.filter(is_filled);
        match self.recipe.time.as_ref().map(|time| recipe::add_sum(&mut table, time, self.recipe.unit)).transpose() {
            Ok(time) => self.recipe.time = time,
            Err(doubt) => return Ok(Err(Doubt { header: header.into(), ..doubt })),
        }
        let names_time = self
            .recipe
            .time
            .as_deref()
            .or(self.usual_time)
            .is_some_and(|time| time == "none" || Time::named(&table, time, None).is_some());
        let mut stacked = self.stack(&mut table)?;
        if stacked.is_none() && !names_time {
            self.recipe.stack = infer::stack_pattern(&table);
            stacked = self.stack(&mut table)?;
        }
        let timing = self.time(&table, stacked).and_then(|timing| infer::refuse_odd_unit(&table, timing, &self.recipe));
        let Timing { time, are_means, weakness } = match timing {
            Ok(timing) => timing,
            Err(doubt) => return Ok(Err(Doubt { header: header.into(), ..doubt })),
        };
        self.recipe.means |= are_means;
        if let Some(sheet) = sheet {
            table.add_constant("sheet", Origin::Key, sheet);
        }
        self.find_signs(&mut table);
        let uses = self.uses(&mut table, time.as_ref())?;
        let separator = if let Shape::Delimited(it) = self.source.head.shape() { Some(it.separator) } else { None };
        let (recipe, builtin) = (self.recipe.clone(), self.builtin);
        Ok(Ok(Worked { table, header, separator, uses, time, recipe, builtin, weakness, inner_key: None }))
    }

    /// Looks for the columns of `--failed`. JSON may have such a key only in the records that failed, and so in none.
    fn find_signs(&mut self, table: &mut Table) {
        let tests = self.recipe.failed.iter().flat_map(|it| ColumnTest::parse(it));
        for test in tests.filter(|_| self.source.context.config.typed.has("--failed")) {
            match table.find(test.column) {
                Some(_) => {}
                None if matches!(self.source.head.shape(), Shape::Json) && !test.holds("") => {
                    table.add_constant(test.column, Origin::Above, "")
                }
                None => {
                    let error = Error::unknown("column for `--failed`", test.column, table.names());
                    *self.unfollowed = Some(("--failed", error));
                }
            }
        }
    }

    fn name_columns(&mut self, table: &mut Table) {
        // A data frame's index has no name. It is worth keeping only where it is text.
        let is_index =
            |name: &str| name.is_empty() || name.starts_with("Unnamed: ") || name.starts_with("__index_level");
        table.columns.retain(|column| !is_index(&column.name) || column.profile.texts() > 0);
        table
            .columns
            .iter_mut()
            .filter(|column| column.name.is_empty())
            .for_each(|column| column.name = "name".to_owned());
        table.join_seconds_and_nanos();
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
    }

    /// Leaves out the rows that are no records.
    fn take_rows(&mut self, table: &mut Table) -> Result<()> {
        let mut is_kept = vec![true; table.height()];
        for condition in &self.recipe.keep {
            let rows = recipe::meeting(table, ColumnTest::parse(condition)?).into_iter().flatten();
            is_kept.iter_mut().zip(rows).for_each(|(is_kept, is_met)| *is_kept &= is_met);
        }
        let is_sheet = !matches!(self.source.head.shape(), Shape::Json | Shape::Parquet(_)) && self.builtin.is_none();
        let totals = if self.builtin.is_none() { infer::totals(table, is_sheet) } else { Vec::new() };
        let lines = Vec::from_iter(totals.iter().map(|row| table.lines[*row]));
        lines.iter().take(3).for_each(|line| self.source.leave_out(&[*line], "it is a row of totals"));
        self.source.leave_out(lines.get(3..).unwrap_or_default(), "it is a row of totals");
        totals.into_iter().for_each(|row| is_kept[row] = false);
        if let Some(row) =
            table.views().last().filter(|last| is_sheet && ends_in_half_a_flag(*last)).map(|it| it.height() - 1)
        {
            self.source.note_cut_off(Some(table.lines[row]));
            is_kept[row] = false;
        }
        if is_kept.contains(&false) {
            table.take(&Vec::from_iter((0..table.height() as Row).filter(|row| is_kept[*row as usize])))?;
        }
        let is_label = |view: View| is_sheet && view.profile().fractions == 0 && TimeName::of(view.name()).is_none();
        let labels = Vec::from_iter((0..table.columns.len().min(2)).filter(|place| is_label(table.view(*place))));
        labels.into_iter().try_for_each(|place| table.fill_down(place))
    }

    fn stack(&mut self, table: &mut Table) -> Result<Option<String>> {
        let Some(pattern) = &self.recipe.stack else { return Ok(None) };
        let keeps_blanks = self.recipe.failed.iter().any(|condition| condition.ends_with('='));
        let stacked = recipe::stack(table, &Pattern::parse(pattern, false)?, keeps_blanks)?;
        if stacked.is_none() {
            let message = format!("`{pattern}` matches no column of numbers. {}", infer::columns_listed(table));
            (*self.unfollowed, self.recipe.stack) = (Some(("--stack", Error::new(message))), None);
        }
        let (name, gaps) = stacked.unzip();
        self.source
            .leave_out(&gaps.unwrap_or_default(), "a cell of it is blank, and so is no record; the others count");
        Ok(name)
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
            None => self.usual_time.and_then(|column| Time::named(table, column, unit)),
        };
        // What was stacked is the time, unless it is named as something else.
        let stacked =
            stacked.filter(|name| !matches!(meaning_of(name), NameMeaning::Measure(_)) || TimeName::of(name).is_some());
        let of_stack = || {
            Some(Time::named(table, &stacked?, unit)?.map_err(|_| {
                Doubt::new(Likelihood::Sure, "the columns of its times have no unit").add("--unit", "UNIT")
            }))
        };
        let Some(time) = named.or_else(of_stack).transpose()? else {
            infer::refuse_mixed_values(table, self.source.context.config)?;
            return infer::time_of(table, unit);
        };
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
        for (name, role) in recipe::roles_of_run(table) {
            let free = table.find(&name).filter(|place| uses[*place].role.is_none());
            free.into_iter().for_each(|place| uses[place] = Use::of(role, "`report run` wrote it as that"));
        }
        let mut say = |name: &str, said: Use| table.find(name).into_iter().for_each(|place| uses[place] = said);
        self.recipe
            .roles
            .iter()
            .filter(|(_, role)| **role != Role::Time)
            .for_each(|(name, role)| say(name, Use::of(*role, SAID)));
        if let Some(time) = time {
            let own = table.view(table.find(&time.column).unwrap_or_default());
            let twins = table.views().filter(|view| view.column.origin == Origin::Own && infer::is_twin(own, *view));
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
        let is_clock =
            |view: View| time.is_none() && TimeName::of(view.name()).is_some() && infer::is_ticking(table, view);
        for (_, it) in table.views().zip(&mut uses).filter(|(view, it)| it.role.is_none() && is_clock(*view)) {
            *it = Use::of(Role::Ignored, "it only counts up, as a clock does");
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

/// Only of a time or a column of ours, since only one of those can count.
fn repeated_name(table: &Table) -> Option<&str> {
    let is_needed =
        |name: &&str| TimeName::of(name).is_some() || KnownColumn::ALL.iter().any(|it| is_same_name(it.as_str(), name));
    let earlier =
        |(place, name): (usize, &str)| table.names().take(place).find(|it| it.trim().eq_ignore_ascii_case(name.trim()));
    table.names().enumerate().filter_map(earlier).find(is_needed)
}

fn ends_in_half_a_flag(view: View) -> bool {
    let is_half = |word: &str| ["true", "false"].iter().any(|it| it.starts_with(&word.to_lowercase()));
    view.words().count() > 1
        && matches!(Vec::from_iter(view.words().filter(|it| flag(it).is_none()))[..], [odd] if is_half(odd) && view.text(view.height() - 1) == odd)
}
