//! From the tables of all the files to their records. What a column is, is settled once for the whole study.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::doubts::settle_doubts;
use super::explain::Reading;
use super::read::Yield;
use crate::ingest::fields::is_one_of;
use crate::ingest::files::{File, StudyFiles, relative_to};
use crate::ingest::infer::{self, Design, Long, Part, PathNames};
use crate::ingest::names::{Hint, Name, TimeName, TimeRank};
use crate::ingest::reader::{Content, FileNotice, Recording, RunIs};
use crate::ingest::recipe::{self, Pattern, Time, Use, Worked, label_name};
use crate::ingest::unfold::Cell;
use crate::study::{Batch, Config, HOSTED, LOCAL, LabelId, LabelKind, Role, Traits};
use crate::threads::in_shares;
use crate::{Error, Result};

/// A table, or the records of a tool, with the place of its file among the yields.
pub(super) struct Member<'f> {
    pub place: usize,
    pub file: &'f File,
    pub worked: Option<Worked>,
    pub batch: Batch,
}

/// What is inferred together.
#[derive(PartialEq, Eq, Hash)]
enum Family {
    /// With the tool's name if a built-in recipe reads it, whether it names its modes, and its pattern for paths.
    Tables(&'static str, bool, Option<String>),
    /// Whether the file's name is its mode.
    Tools(bool),
}

pub fn settle(yields: &mut [Yield], found: &StudyFiles, config: &Config, explains: bool) -> Result<Vec<Reading>> {
    settle_doubts(yields, config)?;
    let mut families = IndexMap::<Family, Vec<Member>>::new();
    for (place, given) in yields.iter_mut().enumerate() {
        let file = given.file;
        for worked in std::mem::take(&mut given.tables).into_iter().flatten() {
            let is_mode = |place: usize| worked.uses[place].role.is_none_or(|role| role == Role::Mode);
            let names_modes = worked.table.find("mode").is_some_and(is_mode);
            let path = worked.recipe.path.clone().or(config.path.clone());
            let family = Family::Tables(worked.builtin.map_or("", |tool| &tool.name), names_modes, path);
            families.entry(family).or_default().push(Member {
                place,
                file,
                worked: Some(worked),
                batch: Batch::default(),
            });
        }
        if let Content::Records(recording) = &given.content
            && !given.batch.is_empty()
        {
            let lacks_modes = recording.run_is == RunIs::Folder
                && given.batch.label_values(LabelId::MODE).all(|mode| given.batch.texts.get(mode) == file.stem);
            if lacks_modes || config.path.is_some() {
                let batch = std::mem::take(&mut given.batch);
                families.entry(Family::Tools(lacks_modes)).or_default().push(Member {
                    place,
                    file,
                    worked: None,
                    batch,
                });
            }
        }
    }
    let times = Vec::from_iter(families.values().flatten().filter_map(|it| {
        Some((it.place, it.worked.as_ref().filter(|it| it.builtin.is_none())?.time.as_ref()?.name()))
    }));
    note_unlike_times(&times, yields);
    let mut readings = Vec::new();
    for (family, mut members) in families {
        let pattern = if let Family::Tables(.., pattern) = &family { pattern } else { &config.path };
        let paths = Vec::from_iter(members.iter().map(|member| whole_path(member.file)));
        let mut names = path_names(&members, found, pattern.as_deref(), &paths)?;
        judge(&mut members, config)?;
        let mut long = Long::of(members.iter().map(|member| (member.worked.as_ref(), member.batch.len())));
        let (batches, sides): (Vec<_>, Vec<_>) = members.iter().map(|member| (&member.batch, member.file.side)).unzip();
        let design = match family {
            Family::Tools(false) => Design::default(),
            _ => infer::design(&mut long, &mut names.parts, &batches, &sides, config),
        };
        let uses = long.into_uses();
        take_uses(&mut members, uses);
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
        for done in Vec::from_iter(in_shares(members).enumerate().map(finish).collect::<Vec<_>>()) {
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
                    own.reading = own.reading.replace("the file's name", &design.mode) + &offered(&design)
                }
                _ => {}
            }
        }
    }
    Ok(readings)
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
    infer::signs(&mut long, tables().flatten().all(|worked| worked.recipe.means));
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

/// As `--path` sees it: without the extension.
fn whole_path(file: &File) -> String {
    Some(relative_to("/".as_ref(), &File::bare(&file.absolute)))
        .filter(|path| !path.is_empty())
        .unwrap_or(file.stem.clone())
}

/// Whether the file is one of the parts of a Parquet table.
fn is_a_part(file: &File) -> bool {
    let is_numbered = file.stem.strip_prefix("part").is_some_and(|rest| rest.starts_with(['-', '.', '_']));
    let is_partitioned = file.folder().file_name().is_some_and(|folder| folder.to_string_lossy().contains('='));
    file.absolute.extension().is_some_and(|extension| extension == "parquet") && (is_numbered || is_partitioned)
}

fn path_names(members: &[Member], found: &StudyFiles, pattern: Option<&str>, paths: &[String]) -> Result<PathNames> {
    let study = found.folder.file_name().unwrap_or_default().to_string_lossy();
    let names_of = |file: &File| {
        let folders = relative_to(&found.side_folders[file.side], file.folder());
        let folders = folders.split('/').filter(|name| {
            !name.is_empty() && !is_one_of(name, &[HOSTED, LOCAL]) && !(is_a_part(file) && name.contains('='))
        });
        let mut names = Vec::from_iter(folders.map(str::to_owned));
        let last = if is_a_part(file) { names.pop().unwrap_or(study.to_string()) } else { file.stem.clone() };
        [names, vec![last]].concat()
    };
    let mut names = PathNames::of(&Vec::from_iter(members.iter().map(|member| names_of(member.file))), &study);
    // The folders of a Parquet table, such as `mode=fast`, name their own labels.
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut partitions = IndexMap::<String, Vec<String>>::new();
    for (place, path) in paths.iter().enumerate().filter(|(place, _)| is_a_part(members[*place].file)) {
        for (key, value) in path.rsplit('/').skip(1).map_while(|folder| folder.split_once('=')) {
            partitions.entry(decoded(key)).or_insert_with(|| vec![String::new(); paths.len()])[place] = decoded(value);
        }
    }
    names.parts.extend(
        partitions.into_iter().map(|(name, values)| Part::named(&name, values, Name::whole(&name).is_of(Hint::Mode))),
    );
    if let Some(pattern) = pattern {
        let unmatched = |place: usize| {
            Error::new(format!("its path does not end in `{pattern}`, as `--path` asks"))
                .in_file(&members[place].file.typed)
        };
        names.follow(&Pattern::parse(pattern, true)?, paths).map_err(unmatched)?;
    }
    let roles = members.iter().filter_map(|member| member.worked.as_ref()).map(|worked| &worked.recipe.roles).next();
    for part in &mut names.parts {
        part.role = roles.and_then(|roles| roles.get(&part.name).copied()).or(part.role);
    }
    Ok(names)
}

fn offered(design: &Design) -> String {
    let offers = design
        .offers
        .iter()
        .map(|(name, called)| format!("{called}, add `--mode-from {}`", crate::study::shell_word(name)));
    offers
        .enumerate()
        .map(|(place, offer)| if place == 0 { format!(". To compare {offer}") } else { format!("; for {offer}") })
        .collect()
}

fn finish(
    member: Member,
    (names, place): (&PathNames, usize),
    design: &Design,
    keeps_modes: bool,
    config: &Config,
) -> Result<(Batch, Option<Recording>, Vec<FileNotice>)> {
    let Member { file, worked, mut batch, .. } = member;
    let named = names.parts.iter().find(|part| part.role == Some(Role::Mode)).map(|part| &part.spelled[place]);
    let mode = named.filter(|mode| !mode.is_empty()).unwrap_or(&names.modes[place]);
    let mut notices = Vec::new();
    match &worked {
        Some(worked) => {
            refuse_unclear(worked, config, &mut notices)?;
            notices.extend(recipe::fill(worked, config, mode, &mut batch)?);
        }
        None if keeps_modes && named.is_none() => {}
        None => {
            batch.remove_label(LabelId::MODE);
            batch.fill_label(LabelId::MODE, mode);
        }
    }
    let has_own_runs = batch.label_values(LabelId::RUN).next().is_some();
    let run =
        Vec::from_iter(names.parts.iter().filter(|part| part.role == Some(Role::Run)).map(|part| &*part.values[place]))
            .join("_");
    let is_said = names.parts.iter().any(|part| part.name == "run");
    let is_run = (design.files_are_runs && !is_said && !is_a_part(file)) || (has_own_runs && !run.is_empty());
    if !is_run && !run.is_empty() {
        batch.fill_label(LabelId::RUN, &run);
    }
    for part in names.parts.iter().filter(|part| !part.values[place].is_empty()) {
        let is_asked = config.names_label(&part.name);
        let label = match part.role.unwrap_or(Role::Work) {
            Role::Case => LabelId::CASE,
            Role::Environment => LabelId::ENVIRONMENT,
            Role::Phase => LabelId::PHASE,
            Role::Work => batch.label_id(&label_name(&part.name), LabelKind::Work),
            Role::Group => batch.label_id(&label_name(&part.name), LabelKind::Setting),
            role if (is_asked || role == Role::Detail) && label_name(&part.name) == part.name => {
                batch.label_id(&part.name, LabelKind::Detail)
            }
            _ => continue,
        };
        batch.fill_label(label, if part.role == Some(Role::Mode) { mode } else { &part.values[place] });
    }
    let Some(worked) = worked else { return Ok((batch, None, notices)) };
    recipe::price(&mut batch, config)?;
    let judges = Vec::from_iter(worked.with_role(Role::tells_failure).map(|(view, _)| view.name()));
    let has_failures = (0..batch.len() as u32).any(|row| !batch.status(row).is_answered());
    let failure = match (&worked.recipe.failed[..], &judges[..]) {
        ([], []) if has_failures => "failure from the time".to_owned(),
        ([], []) => "no column tells failure".to_owned(),
        ([], judges) => format!("failure from `{}`", judges.join("`, `")),
        ([none], _) if none == "none" => "none failed".to_owned(),
        (conditions, _) => format!("failure where `{}`", conditions.join("` or `")),
    };
    if let Some(tool) = worked.builtin.filter(|tool| tool.lacks_failures) {
        let caveat = format!(
            "{} lists no request that timed out or could not connect, so more may have failed than its file shows.",
            tool.name
        );
        notices.push(FileNotice::finding("failures_not_recorded", 0, caveat));
    }
    for label in &design.unshared {
        let sentence = format!(
            "No two modes have a value of `{label}` in common, so they did different work and cannot be compared."
        );
        notices.push(FileNotice::finding("different_work", 0, sentence));
    }
    let traits = Traits {
        // A tool that times batches stops at the first failure.
        assumes_answers: judges.is_empty()
            && worked.recipe.failed.is_empty()
            && !has_failures
            && worked.builtin.is_none(),
        cases_pair: batch.label_values(LabelId::CASE).next().is_some(),
        modes_are_commands: ["`command`", "`cmd`"].iter().any(|name| name.eq_ignore_ascii_case(&design.mode)),
        modes_run_apart: worked.builtin.is_some_and(|tool| tool.modes_run_apart),
        ..worked.time.as_ref().map_or(Traits::default(), |time| Traits::timed_in(time.usual_unit(&worked.table)))
    };
    batch.describe_all(traits);
    let stacked = worked
        .recipe
        .stack
        .iter()
        .filter(|_| worked.builtin.is_none())
        .map(|pattern| format!("a record for each of `{pattern}`, "));
    let time = worked.time.as_ref().map_or("no time".to_owned(), Time::described);
    let reading =
        format!("{}mode from {}, {time}, {failure}{}", String::from_iter(stacked), design.mode, offered(design));
    let recording =
        Recording { run_is: if is_run { RunIs::File } else { RunIs::Folder }, reading, ..Recording::default() };
    Ok((batch, Some(recording), notices))
}

/// A row without its mode, or a score that stands for failure, would change the winner in silence.
fn refuse_unclear(worked: &Worked, config: &Config, notices: &mut Vec<FileNotice>) -> Result<()> {
    let advised = |message: String, row: usize, option, value: String| {
        Error::new(message + &config.typed.advise(&vec![(option, value)], None)).at_line(worked.table.lines[row])
    };
    if let Some(view) = worked
        .first_as(Role::Mode)
        .filter(|view| config.mode_from.is_none() && view.profile().filled() < worked.table.height())
        && let Some(row) = view.cells().position(|cell| matches!(cell, Cell::Blank | Cell::Text("NaN")))
    {
        let name = view.name();
        return Err(advised(
            format!("`{name}` is blank, so the row names no mode. Fill it in, or leave such rows out"),
            row,
            "--where",
            format!("{name}!="),
        ))
        .or_else(|error| if config.filters.contains(&format!("{name}!=")) { Ok(()) } else { Err(error) });
    }
    let is_score = |role| matches!(role, Role::Measure | Role::Higher | Role::Lower);
    for (view, _) in worked
        .with_role(is_score)
        .filter(|(view, _)| Name::of(view.name()).has(Hint::Score) && worked.recipe.failed.is_empty())
    {
        let (name, (low, high)) = (view.name(), view.profile().range);
        let stands_alone = || view.cells().filter_map(Cell::number).all(|it| it == low || it >= 0.0);
        let is_graded = high > 1.0 || view.profile().fractions > 0;
        let Some(row) = ([-1.0, -99.0, -999.0].contains(&low) && is_graded && stands_alone())
            .then(|| view.cells().position(|it| it.number() == Some(low)))
            .flatten()
        else {
            continue;
        };
        let why = format!(
            "`{name}` is {low} where no other value is below 0, which mostly marks an answer that was not graded"
        );
        if worked.time.is_none() {
            return Err(advised(
                format!("{why}. If it is a real score, add `--failed none`"),
                row,
                "--failed",
                format!("{name}={low}"),
            ));
        }
        notices.push(FileNotice::finding(
            "odd_scores",
            0,
            format!("{why}. It counts as a score; `--failed {name}={low}` makes it a failure."),
        ));
    }
    Ok(())
}

/// Says so where tables take their times from columns that may measure different things.
fn note_unlike_times(times: &[(usize, String)], yields: &mut [Yield]) {
    let subject = |name: &str| match TimeName::of(name) {
        Some(time) if time.rank <= TimeRank::Usual => Vec::new(),
        _ => Vec::from_iter(
            Name::whole(name).words.into_iter().filter(|word| crate::ingest::names::unit_named(word).is_none()),
        ),
    };
    let names = IndexMap::<_, _>::from_iter(times.iter().map(|(_, name)| (subject(name), format!("`{name}`"))));
    for (place, _) in times.iter().filter(|_| names.len() > 1) {
        let sentence = format!(
            "The files take their times from different columns, {}, which may not measure the same.",
            crate::phrase::list(names.values(), 4)
        );
        yields[*place].remarks.push(FileNotice::finding("unlike_times", 0, sentence));
    }
}
