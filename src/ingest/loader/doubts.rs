//! Decides which tables are read, which are passed over, and which stop the command with advice.

use indexmap::IndexMap;

use super::open::LONE;
use super::read::Yield;
use super::refusal::{other_tables, refusal};
use super::{kinds, weak};
use crate::ingest::infer;
use crate::ingest::reader::{Content, FileNotice};
use crate::ingest::recipe::{Doubt, Likelihood, Worked, log_text};
use crate::ingest::unfold::{Origin, SECTION};
use crate::study::Config;
use crate::{Error, Result};

/// `reasons` has an entry for each table that can be read.
fn leave_out(yields: &mut [Yield], reasons: Vec<Option<String>>, likelihood: Likelihood) {
    let readable = yields.iter_mut().flat_map(|given| &mut given.tables).filter(|it| it.is_ok());
    for (opened, why) in readable.zip(reasons) {
        why.into_iter().for_each(|why| *opened = Err(Doubt::new(likelihood, why)));
    }
}

/// Summaries and other experiments give way to surer tables.
fn pass_over(yields: &mut [Yield], config: &Config) {
    weak::mark_weak(yields);
    let tables = || yields.iter().flat_map(|given| &given.tables);
    let has_records = yields.iter().any(|given| matches!(given.content, Content::Records(_)));
    let height = |is_weak: bool| {
        tables().flatten().filter(|it| it.weakness.is_some() == is_weak).map(|it| it.table.height()).sum::<usize>()
    };
    let in_doubt = tables().filter_map(|it| it.as_ref().err()).filter(|it| it.is_worth_advice());
    let has_surer = has_records || height(false) > 0 || in_doubt.map(|doubt| doubt.rows).sum::<usize>() > height(true);
    // A file for each measurement is a way to record. One such file alone, or beside a table, is something else.
    let lone = tables().flatten().filter(|it| it.weakness.as_deref() == Some(LONE)).count();
    let takes_lone = lone > 1 && lone == height(true);
    let weakness = |(file, worked): kinds::Found| {
        let gives_way = |why: &String| if why == LONE { has_surer || !takes_lone } else { has_surer && !file.named };
        worked.weakness.clone().filter(gives_way)
    };
    let weaknesses = kinds::tables(yields).into_iter().map(weakness).collect();
    leave_out(yields, weaknesses, Likelihood::Stray);
    let quantities = weak::other_quantities(&kinds::tables(yields));
    // Only a name says that they hold no times, and a gate must not pass on that.
    let is_gate = yields.iter().any(|given| given.file.side > 0);
    leave_out(yields, quantities, if is_gate { Likelihood::Perhaps } else { Likelihood::Stray });
    let others = kinds::other_experiments(yields, config);
    leave_out(yields, others, Likelihood::Stray);
}

/// What speaks for the tables that share one advice.
struct Weight {
    likelihood: Likelihood,
    /// One is in a file such as `timings.csv`, among the outputs of what it timed.
    is_named_as_times: bool,
    says_time: bool,
    rows: usize,
}

impl Weight {
    fn of(alike: &[(&Yield, &Doubt)]) -> Self {
        let is_named_as_times = alike.iter().any(|(given, _)| weak::names_time(given.file));
        Self {
            likelihood: alike.iter().map(|(_, doubt)| doubt.likelihood).fold(Likelihood::Stray, Ord::max),
            is_named_as_times,
            says_time: is_named_as_times || alike.iter().any(|(_, doubt)| doubt.names_time()),
            rows: alike.iter().map(|(_, doubt)| doubt.rows).sum(),
        }
    }
}

/// Afterwards, the yields hold only tables that can be read.
pub(super) fn settle_doubts(yields: &mut [Yield], config: &Config) -> Result<()> {
    pass_over(yields, config);
    let read = |given: &Yield| {
        given.batch.len() + given.tables.iter().flatten().map(|worked| worked.table.height()).sum::<usize>()
    };
    let doubts = Vec::from_iter(
        yields.iter().flat_map(|given| given.tables.iter().filter_map(move |it| Some((given, it.as_ref().err()?)))),
    );
    let records: usize = yields.iter().map(read).sum();
    let tables = kinds::tables(yields);
    refuse_lone_table(&tables)?;
    let untimed = tables.iter().filter(|(_, it)| it.time.is_none() && it.weakness.is_some());
    let untimed: usize = untimed.map(|(_, it)| it.table.height()).sum();
    let mut by_advice = IndexMap::<_, Vec<(&Yield, &Doubt)>>::new();
    doubts.iter().for_each(|(given, doubt)| {
        by_advice
            .entry((&doubt.advice, doubt.is_misfit && doubt.likelihood == Likelihood::Sure))
            .or_default()
            .push((given, doubt))
    });
    for ((advice, _), alike) in &mut by_advice {
        let names_time = |(given, _): &(&Yield, &Doubt)| weak::names_time(given.file);
        if advice.iter().any(|(option, _)| *option == "--stack") && alike.iter().any(names_time) {
            alike.retain(names_time);
        }
    }
    let only_notes = yields.iter().all(|given| read(given) == 0 || (given.file.is_loose() && given.batch.is_empty()));
    let must_stop = |(alike, weight): &(&Vec<(&Yield, &Doubt)>, Weight)| {
        let (first_given, first) = alike[0];
        let is_needed = |(given, doubt): &(&Yield, &Doubt)| {
            doubt.likelihood == Likelihood::Sure || (given.file.named && read(given) == 0)
        };
        let is_wanted = weight.likelihood > Likelihood::Stray && alike.iter().any(|(_, doubt)| !doubt.is_misfit);
        // Numbers that may be anything count for nothing beside a file that is named as the times.
        let to_outweigh = records - if weight.is_named_as_times && first.names_time() { untimed } else { 0 };
        // A report of the lesser part of the rows would pass for one of the whole.
        let outweighs_records = weight.says_time && weight.rows > to_outweigh;
        // A few lines of notes must not displace a table that only needs an option.
        let outweighs_notes = only_notes && !first_given.file.is_loose() && weight.rows >= records;
        let outweighs = records == 0 || (is_wanted && (outweighs_records || outweighs_notes));
        let are_broken =
            records == 0 && alike.iter().filter(|(_, it)| it.likelihood == Likelihood::Perhaps).count() > 1;
        alike.iter().any(is_needed) || (outweighs && !first.advice.is_empty()) || are_broken
    };
    // Several files of one shape are likelier to be the results than one long file.
    let order = |(alike, weight): &(&Vec<(&Yield, &Doubt)>, Weight)| {
        let is_a_file_each = alike.len() > 2 && alike.iter().all(|(_, it)| it.rows == 1 && it.times.len() > 1);
        let least = if is_a_file_each { Likelihood::Perhaps } else { Likelihood::Stray };
        let says_time = weight.says_time || is_a_file_each;
        (weight.likelihood.max(least), weight.is_named_as_times, says_time, alike.len() > 2, weight.rows)
    };
    let weighed = by_advice.values().rev().map(|alike| (alike, Weight::of(alike)));
    let stop = weighed.filter(must_stop).max_by_key(order).map(|(alike, _)| alike);
    let is_of_table = |(given, doubt): &(&Yield, &Doubt)| {
        doubt.is_of_times() || (doubt.likelihood > Likelihood::Stray && !given.file.is_loose())
    };
    if records == 0 && !stop.is_some_and(|alike| alike.iter().any(is_of_table)) {
        refuse_logs(yields, config)?;
    }
    if let Some(alike) = stop {
        let likeliest = alike.iter().rev().max_by_key(|(given, doubt)| (doubt.likelihood, given.file.named));
        return Err(refusal(*likeliest.unwrap_or(&alike[0]), alike, yields, config));
    }
    for given in yields.iter_mut().filter(|given| !given.tables.is_empty()) {
        let doubts = Vec::from_iter(given.tables.extract_if(.., |it| it.is_err()).filter_map(|it| it.err()));
        match doubts.iter().max_by_key(|doubt| doubt.likelihood).filter(|_| given.tables.is_empty()) {
            Some(doubt) if doubt.likelihood == Likelihood::Stray => given.content = Content::Unusable(doubt.noted()),
            Some(doubt) => given.content = Content::Unread(doubt.noted()),
            None => given.remarks.extend(doubts.iter().map(|doubt| {
                FileNotice::finding(
                    "unread_sheet",
                    0,
                    format!("A sheet was left out: {}.", doubt.noted().trim_end_matches('.')),
                )
            })),
        }
    }
    Ok(())
}

/// The title of a file's only table is not read, so its rows would lack what tells those of its siblings apart.
fn refuse_lone_table(tables: &[kinds::Found]) -> Result<()> {
    let has_titles = |it: &Worked| it.table.views().any(|it| it.name() == SECTION && it.column.origin == Origin::Key);
    let Some((titled, worked)) = tables.iter().find(|(_, it)| has_titles(it)) else { return Ok(()) };
    let is_alike = |it: &Worked| it.header.iter().eq(worked.header.iter().filter(|name| *name != SECTION));
    tables.iter().find(|(_, it)| !has_titles(it) && is_alike(it)).map_or(Ok(()), |(lone, _)| {
        let why = format!(
            "it has one table, where {} has several below titles. Give it a column `{SECTION}` that holds its title",
            titled.relative
        );
        Err(Error::new(why).in_file(&lone.typed))
    })
}

/// One pattern must serve all the logs, so they are looked at together.
fn refuse_logs(yields: &[Yield], config: &Config) -> Result<()> {
    const MOST_BYTES: usize = 1 << 20;
    const MOST_LONG: usize = 128;
    let logs = Vec::from_iter(yields.iter().filter(|given| !given.text.is_empty()));
    // Of very many, some are read far enough to reach their results.
    let step = logs.len().div_ceil(MOST_LONG);
    let share =
        |place: usize| MOST_BYTES / if place.is_multiple_of(step) { logs.len().min(MOST_LONG) } else { logs.len() };
    let starts = logs.iter().enumerate().map(|(place, it)| log_text(&it.text[..it.text.len().min(share(place) + 999)]));
    let Some(doubt) = infer::log_advice(&Vec::from_iter(starts)) else { return Ok(()) };
    let unmatched = if config.typed.has("--lines") { "no line is a record by `--lines`; " } else { "" };
    let file = logs.iter().find(|it| it.file.is_loose()).unwrap_or(&logs[0]).file;
    let tables = other_tables(&Vec::from_iter(yields.iter().filter(|it| !it.file.is_loose())), yields);
    let error = Error::new(format!("{unmatched}{}{tables}", doubt.why));
    Err(config.typed.advise(error, &doubt.advice, None).in_file(&file.typed))
}
