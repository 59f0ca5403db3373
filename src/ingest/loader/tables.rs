//! From the tables of all the files to their records. What a column is, is settled once for the whole study.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::agree::agree_on_marks;
use super::doubts::settle_doubts;
use super::explain::Reading;
use super::finish::finish;
use super::kinds::{self, note_unlike_times, split_by_outcome};
use super::member::{Member, path_names, whole_path};
use super::read::Yield;
use super::tool_offers::offer_modes;
use super::zeros::refuse_odd_zero;
use crate::ingest::files::StudyFiles;
use crate::ingest::infer::{self, Design, Long};
use crate::ingest::reader::{Content, RunIs};
use crate::ingest::recipe::{self, Use, Worked};
use crate::ingest::unfold::{Origin, Table};
use crate::study::{Batch, ColumnTest, Config, DecimalMark, LabelId, Offered, Role};
use crate::threads::in_shares;
use crate::{Error, Result};

/// What is inferred together.
#[derive(PartialEq, Eq, Hash)]
enum Family {
    /// With the tool's name if a built-in recipe reads it, whether it names its modes, and its pattern for paths.
    Tables(&'static str, bool, Option<String>),
    /// Whether the file's name is its mode.
    Tools(bool),
}

/// Gives the readings only where it `explains`.
pub fn settle(yields: &mut [Yield], found: &StudyFiles, config: &Config, explains: bool) -> Result<Vec<Reading>> {
    if config.decimal_mark != Some(DecimalMark::Point) {
        agree_on_marks(yields);
    }
    settle_doubts(yields, config)?;
    note_unlike_times(yields);
    refuse_unknown_signs(yields, config)?;
    let split = split_by_outcome(yields);
    let (mut families, mut of_tools) = (IndexMap::<Family, Vec<Member>>::new(), Vec::new());
    for (place, given) in yields.iter_mut().enumerate() {
        let file = given.file;
        for worked in std::mem::take(&mut given.tables).into_iter().flatten() {
            let is_mode = |place: usize| worked.uses[place].role.is_none_or(|role| role == Role::Mode);
            let names_modes = worked.table.find("mode").is_some_and(is_mode);
            let path = worked.recipe.path.clone().or(config.path.clone());
            let family = Family::Tables(worked.builtin.map_or("", |tool| &tool.name), names_modes, path);
            families.entry(family).or_default().push(Member {
                answers: split.get(file.folder()).copied(),
                place,
                file,
                worked: Some(worked),
                batch: Batch::default(),
            });
        }
        if let Content::Records(recording) = &given.content
            && !given.batch.is_empty()
        {
            let is_file_name = |mode| given.batch.texts.get(mode) == file.stem;
            let lacks_modes =
                recording.run_is == RunIs::Folder && given.batch.label_values(LabelId::MODE).all(is_file_name);
            if lacks_modes || config.path.is_some() {
                let batch = std::mem::take(&mut given.batch);
                families.entry(Family::Tools(lacks_modes)).or_default().push(Member {
                    answers: None,
                    place,
                    file,
                    worked: None,
                    batch,
                });
            } else if !recording.is_export {
                of_tools.push(place);
            }
        }
    }
    offer_modes(yields, &of_tools, found, config)?;
    let mut readings = Vec::new();
    for (family, mut members) in families {
        let pattern = if let Family::Tables(.., pattern) = &family { pattern } else { &config.path };
        let paths = Vec::from_iter(members.iter().map(|member| whole_path(member.file)));
        let mut names = path_names(&members, found, pattern.as_deref(), &paths)?;
        judge(&mut members, config)?;
        // What is in the records by now makes room for the rest, unless something may yet ask for its cells.
        if !explains && config.filters.is_empty() {
            members.iter_mut().filter_map(|member| member.worked.as_mut()).for_each(|it| it.clear_judged(config));
        }
        let mut long = Long::of(members.iter().map(|member| (member.worked.as_ref(), member.batch.len())));
        let (batches, sides): (Vec<_>, Vec<_>) = members.iter().map(|member| (&member.batch, member.file.side)).unzip();
        let design = match family {
            Family::Tools(false) => Design::default(),
            _ => infer::design(&mut long, &mut names.parts, &batches, &sides, config),
        };
        let uses = long.into_uses();
        take_uses(&mut members, uses);
        refuse_odd_zero(&members, config)?;
        if explains && matches!(family, Family::Tables("", ..)) {
            readings.extend(Reading::of(&members, &names, pattern.clone().or_else(|| names.as_pattern(&paths))));
        }
        let keeps_modes = family == Family::Tools(false);
        let finish = |(place, member): (usize, Member)| {
            let (index, file) = (member.place, member.file);
            finish(member, (&names, place), &design, keeps_modes, config)
                .map(|done| (index, done))
                .map_err(|error| error.in_file(&file.typed))
        };
        for done in in_shares(members).enumerate().map(finish).collect::<Vec<_>>() {
            let (place, (batch, recording, notices)) = done?;
            let given = &mut yields[place];
            given.remarks.extend(notices);
            if given.batch.is_empty() {
                given.batch = batch
            } else {
                given.batch.append(batch, 0)
            }
            match (recording, &mut given.content) {
                (Some(recording), content) => *content = Content::Records(recording),
                (None, Content::Records(own)) if !keeps_modes => {
                    let rest = own.reading.split_once(',').map_or("", |(_, rest)| rest);
                    own.reading = format!("mode from {},{rest}", design.mode);
                    own.offers = Offered::Mode.each(design.offers.clone());
                }
                _ => {}
            }
        }
    }
    Ok(readings)
}

/// Some files may lack a key of `--failed`. If all do, it is misspelt.
fn refuse_unknown_signs(yields: &[Yield], config: &Config) -> Result<()> {
    let tables = kinds::tables(yields);
    let has = |table: &Table, name: &str| {
        table
            .find(name)
            .map(|it| &table.columns[it])
            .is_some_and(|it| it.origin != Origin::Above || it.profile.filled() > 0)
    };
    let mut tests = config.failed.iter().flat_map(|it| ColumnTest::parse(it));
    match tests.find(|test| !tables.iter().any(|(_, it)| has(&it.table, test.column))).zip(tables.first()) {
        Some((test, (file, Worked { table, .. }))) => {
            let names = table.names().filter(|name| has(table, name));
            Err(Error::unknown("column for `--failed`", test.column, names).in_file(&file.typed))
        }
        None => Ok(()),
    }
}

fn take_uses(members: &mut [Member], uses: Vec<(usize, usize, Use)>) {
    for (member, place, it) in uses {
        members[member].worked.iter_mut().for_each(|worked| worked.uses[place] = it);
    }
}

/// Finds the signs of failure, and makes a record of each row.
fn judge(members: &mut [Member], config: &Config) -> Result<()> {
    let tables = || members.iter().map(|member| member.worked.as_ref());
    let mut long = Long::of(tables().map(|worked| (worked, worked.map_or(0, |it| it.table.height()))));
    infer::signs(&mut long, &Vec::from_iter(tables().flatten()));
    let uses = long.into_uses();
    take_uses(members, uses);
    let judge = |member: &mut Member| {
        let Some(worked) = &member.worked else { return Ok(()) };
        recipe::judge(worked, config)
            .map(|batch| member.batch = batch)
            .map_err(|error| error.in_file(&member.file.typed))
    };
    in_shares(members).map(judge).collect::<Vec<_>>().into_iter().collect()
}
