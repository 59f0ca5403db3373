//! Finishes the records of one table or file, once the study's design is settled.

use super::member::{Member, is_a_part};
use crate::ingest::fields::{flag, is_same_name};
use crate::ingest::infer::{Design, PathNames, may_be_grade, stack_as_modes};
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, TimeRank, meaning_of};
use crate::ingest::reader::{FileNotice, Recording, RunIs};
use crate::ingest::recipe::{self, Pattern, Time, UnitIs, Worked, label_name};
use crate::ingest::unfold::{Cell, Origin, View};
use crate::study::{Batch, Config, KnownColumn, LabelId, LabelKind, Offer, Offered, Role, Traits, shell_word};
use crate::{Error, Result};

/// The other columns that could be the time or, where none is known to, could tell of failure.
fn other_choices(worked: &Worked, (knows_failures, has_modes): (bool, bool), config: &Config) -> Vec<Offer> {
    let is_inferred = worked.recipe.time.is_none() && worked.time.as_ref().is_some_and(|it| it.column != "elapsed_ms");
    let measures = worked.with_role(|role| role == Role::Measure).map(|(view, _)| view);
    let outer = worked.table.views().filter(|it| worked.inner_key.is_some() && it.column.origin == Origin::Above);
    let outer = outer.filter(|it| it.profile().range.0 < it.profile().range.1 && !Name::of(it.name()).is_clock());
    let times = outer.chain(measures).filter_map(|view| Some((TimeName::of(view.name())?, view.name())));
    let mut times = Vec::from_iter(times.filter(|(time, _)| time.rank < TimeRank::Summary));
    times.sort_by_key(|(time, _)| time.rank);
    let own = worked.time.as_ref().map(|it| (&it.column, &it.unit));
    let stacked = own.filter(|_| !has_modes && !times.is_empty()).and_then(|(own, unit)| {
        let UnitIs::Fixed(unit) = unit else { return None };
        let alike = times.iter().filter(|(time, _)| time.unit.or(config.unit) == Some(*unit));
        let names = Vec::from_iter([own.as_str()].into_iter().chain(alike.map(|(_, name)| *name)));
        (names.len() > 1).then(|| ("the columns of times".to_owned(), stack_as_modes(&names, *unit)))
    });
    let times = times.into_iter().filter(|_| is_inferred).map(|(time, name)| {
        let unit = if time.unit.or(config.unit).is_some() { "" } else { ":UNIT" };
        (format!("`{name}`"), format!("--time {}", shell_word(&format!("{name}{unit}"))))
    });
    // Columns that were taken for rivals may be two clocks, or two stages, of one record.
    let pattern = worked.recipe.stack.as_ref().filter(|_| is_inferred).and_then(|it| Pattern::parse(it, false).ok());
    let unstacked = pattern.iter().filter(|it| it.names == ["variant"]).flat_map(|pattern| {
        let values = worked.table.find("variant").into_iter().flat_map(|place| worked.table.view(place).words());
        let names = values.map(|value| pattern.literals.join(value));
        names.map(|name| (format!("only `{name}`"), format!("--time {}", shell_word(&name))))
    });
    // A failure is mostly the rarer of two values, and those of a setting come equally often.
    let rarer = |view: View, role: Role| {
        let is_flag = view.profile().words.len() < 3 && view.words().all(|word| flag(word).is_some());
        // A code of success is 0, 1 or 200.
        let (low, high) = view.profile().range;
        let are_codes = view.profile().fractions == 0 && (low <= 0.0 || low == 200.0 || low > high);
        let are_amounts = !are_codes || view.words().any(|it| it.starts_with(char::is_numeric));
        let may_tell = !are_amounts && (role != Role::Work || is_flag);
        let is_open = !knows_failures && may_tell && meaning_of(view.name()) == NameMeaning::Unknown;
        let mut uses = indexmap::IndexMap::<_, usize>::new();
        let are_two = |row| (*uses.entry(view.text(row)).or_default() += 1, uses.len() <= 2).1;
        (is_open && (0..view.height()).all(are_two)).then_some(())?;
        // Many may fail too, and then it is the value for no that tells.
        let is_rare = |count: usize| 3 * count < view.height();
        let says_no = |value: &str, count: usize| {
            flag(value) == Some(false) && ![1, 2].map(|it| it * count).contains(&view.height())
        };
        let (value, _) = uses
            .into_iter()
            .filter(|(value, count)| is_rare(*count) || says_no(value, *count))
            .min_by_key(|it| it.1)?;
        let condition = format!("{}={value}", view.name());
        (value.len() < 20).then(|| (format!("`{condition}`"), format!("--failed {}", shell_word(&condition))))
    };
    let open = worked.with_role(|role| matches!(role, Role::Measure | Role::Work | Role::Detail));
    let failures = Offered::Failure.each(open.filter_map(|(view, role)| rarer(view, role)));
    [Offered::Mode.each(stacked), Offered::Time.each(unstacked.chain(times)), failures].concat()
}

pub(super) fn finish(
    member: Member,
    (names, place): (&PathNames, usize),
    design: &Design,
    keeps_modes: bool,
    config: &Config,
) -> Result<(Batch, Option<Recording>, Vec<FileNotice>)> {
    let Member { file, worked, mut batch, answers, .. } = member;
    let named = names.parts.iter().find(|part| part.role == Some(Role::Mode)).map(|part| &part.spelled[place]);
    let mode = named.filter(|mode| !mode.is_empty()).unwrap_or(&names.modes[place]);
    let mut notices = Vec::new();
    batch.tasks.extend(design.tasks.keys().cloned());
    batch.confounders.extend(design.confounders.iter().cloned());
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
    let is_run = (design.files_are_runs && !is_said && !is_a_part(file) && answers.is_none())
        || (has_own_runs && !run.is_empty());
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
    for (label, _) in design.tasks.iter().filter(|(label, is_unshared)| **is_unshared && !config.pool.contains(label)) {
        let sentence = format!(
            "No two modes have a value of `{label}` in common, so they did different work. If that difference is what \
             you compare, add `--pool {}`.",
            shell_word(label)
        );
        notices.push(FileNotice::finding("different_work", 0, sentence));
    }
    let traits = Traits {
        // A tool that times batches stops at the first failure.
        assumes_answers: judges.is_empty()
            && worked.recipe.failed.is_empty()
            && !has_failures
            && worked.builtin.is_none_or(|tool| tool.lacks_failures),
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
        .map(|pattern| format!("a record for each of `{pattern}`, "))
        .chain(worked.inner_key.iter().map(|key| format!("a record for each item of `{key}`, ")));
    let time = worked.time.as_ref().map_or("no time".to_owned(), Time::described);
    let has_modes = named.is_some() || worked.first_as(Role::Mode).is_some() || !design.offers.is_empty();
    let mut offers = Offered::Mode.each(design.offers.clone());
    offers.extend(other_choices(&worked, (!traits.assumes_answers, has_modes), config));
    if has_failures && worked.recipe.failed.is_empty() {
        offers.extend(Offered::NoFailure.each(without_doubtful_signs(&worked)));
    }
    let lacks_column = named.is_none() && config.mode_from.is_none() && worked.first_as(Role::Mode).is_none();
    let source = if lacks_column { "the file's name" } else { &design.mode };
    let reading = format!("{}mode from {source}, {time}, {failure}", String::from_iter(stacked));
    let recording =
        Recording { run_is: if is_run { RunIs::File } else { RunIs::Folder }, reading, offers, ..Recording::default() };
    Ok((batch, Some(recording), notices))
}

/// A `passed` or a `judge_status` may grade the answer. Gives those columns, and the options that leave only the others.
fn without_doubtful_signs(worked: &Worked) -> Option<(String, String)> {
    let is_ours = |name: &str| {
        !may_be_grade(name) && KnownColumn::ALL.iter().flat_map(|it| it.names()).any(|known| is_same_name(known, name))
    };
    let (sure, doubtful): (Vec<_>, Vec<_>) = worked.with_role(Role::tells_failure).partition(|it| is_ours(it.0.name()));
    let is_worth_asking = doubtful.iter().any(|(view, _)| sure.is_empty() || may_be_grade(view.name()));
    let mut conditions = Vec::from_iter(sure.into_iter().filter_map(|(view, role)| recipe::as_condition(view, role)));
    conditions.extend(conditions.is_empty().then(|| "none".to_owned()));
    let names = Vec::from_iter(doubtful.iter().map(|(view, _)| view.name())).join("` or `");
    let options = Vec::from_iter(conditions.iter().map(|it| format!("--failed {}", shell_word(it))));
    is_worth_asking.then(|| (format!("`{names}`"), options.join(" ")))
}

/// A row without its mode, or a score that stands for failure, would change the winner in silence.
fn refuse_unclear(worked: &Worked, config: &Config, notices: &mut Vec<FileNotice>) -> Result<()> {
    let advised = |message: String, row: usize, option, value: String| {
        config.typed.advise(Error::new(message), &vec![(option, value)], None).at_line(worked.table.lines[row])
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
        .or_else(|error| if config.leaves_out_blank(name) { Ok(()) } else { Err(error) });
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
