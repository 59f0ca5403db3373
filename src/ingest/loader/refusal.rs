//! The error for tables that cannot be read as they are. It ends with a command for all the files that it suits.

use std::cmp::Reverse;

use globset::GlobBuilder;
use indexmap::{IndexMap, IndexSet};

use super::read::Yield;
use super::weak::names_time;
use crate::Error;
use crate::ingest::fields::is_same_name;
use crate::ingest::names::{TimeName, TimeRank};
use crate::ingest::reader::Content;
use crate::ingest::recipe::{Doubt, Likelihood, Worked, split_time_option};
use crate::phrase::{counted, list, list_if_any};
use crate::stats::MIN_RECORDS;
use crate::study::{Config, excerpt, shell_word};

/// More paths than this are written as a pattern.
const MOST_LISTED: usize = 8;

/// `alike` are the tables with the same advice as `doubt`, which is that of `given`.
pub(super) fn refusal(
    (given, doubt): (&Yield, &Doubt),
    alike: &[(&Yield, &Doubt)],
    yields: &[Yield],
    config: &Config,
) -> Error {
    let is_read = |it: &Yield| matches!(it.content, Content::Records(_)) || it.tables.iter().any(Result::is_ok);
    let has_time = |worked: &Worked| {
        let column = doubt.advised_time().map(|time| split_time_option(time).0);
        column.is_some_and(|column| worked.header.iter().any(|own| is_same_name(own, column)))
    };
    // Where no option reads these tables, the command is the same one for the rest.
    let is_for_rest = doubt.advice.is_empty();
    let has_read = yields.iter().any(is_read);
    let may_be_read = |it: &Yield| {
        let has_advice = |it: &Doubt| !doubt.is_misfit && it.is_worth_advice();
        is_read(it) || (!has_read && it.tables.iter().any(|it| it.as_ref().is_err_and(has_advice)))
    };
    let advised = foldhash::HashSet::from_iter(alike.iter().map(|(it, _)| &it.file.typed));
    let (suited, others): (Vec<&Yield>, Vec<&Yield>) = yields.iter().partition(|it| match is_for_rest {
        true => may_be_read(it) && !advised.contains(&it.file.typed),
        false => advised.contains(&it.file.typed) || it.tables.iter().flatten().any(has_time),
    });
    // Beside a table that the advice may happen to fit, a `.txt` file is only read if it is named.
    let must_be_named = given.file.is_loose() && doubt.likelihood < Likelihood::Sure;
    // `--stack` would take the scores of the same modes for times too.
    let is_stacked = names_time(given.file) && doubt.advice.iter().any(|(option, _)| *option == "--stack");
    let is_like = |it: &Doubt| it.header != doubt.header && it.header.iter().any(|name| doubt.header.contains(name));
    let has_scores = |it: &Yield| !names_time(it.file) && it.tables.iter().any(|it| it.as_ref().is_err_and(is_like));
    let is_rival = |it: &Yield| (must_be_named && !it.tables.is_empty()) || (is_stacked && has_scores(it));
    let is_in_the_way = |it: &&&Yield| is_for_rest || is_read(it) || it.file.named || is_rival(it);
    let in_the_way = Vec::from_iter(others.iter().filter(is_in_the_way));
    let mut error = Error { line: doubt.line, ..Error::new(doubt.in_full()) }.in_file(&given.file.typed);
    error.message +=
        &other_tables(&Vec::from_iter(others.iter().copied().filter(|it| !advised.contains(&it.file.typed))), yields);
    let logs = others.iter().filter(|it| !has_read && may_be_log(it)).map(|it| &it.file.relative);
    let logs = list_if_any(logs, 3);
    error
        .message
        .extend(logs.map(|logs| format!("\nIf the times are lines of text in {logs}, `--lines` reads those.")));
    match () {
        () if suited.is_empty() => error,
        () if in_the_way.is_empty() || (doubt.suits_all() && !must_be_named) => {
            config.typed.advise(error, &doubt.advice, None)
        }
        () => {
            let lost = in_the_way.iter().filter(|it| !is_for_rest || advised.contains(&it.file.typed));
            let lost = list(lost.map(|it| &it.file.relative), 3);
            error.message += &format!("\nOne command cannot read all the files, so this one leaves out {lost}.");
            config.typed.advise(error, &doubt.advice, Some(&paths(&suited, &others)))
        }
    }
}

fn may_be_log(given: &Yield) -> bool {
    let has_number = |line: &&[u8]| line.windows(2).any(|pair| pair[0] == b' ' && pair[1].is_ascii_digit());
    let mut with_numbers = given.text.split(|byte| *byte == b'\n').filter(has_number);
    let is_table = given.tables.iter().any(|it| it.as_ref().map_or_else(Doubt::is_worth_advice, |_| true));
    given.file.is_loose() && !is_table && with_numbers.nth(MIN_RECORDS).is_some()
}

/// A folder often holds several experiments, and only their author knows which is meant.
///
/// A first line may be no header but someone's data, so only the names of times are shown.
pub(super) fn other_tables(others: &[&Yield], all: &[Yield]) -> String {
    const MOST_KINDS: usize = 5;
    let mut kinds = IndexMap::<&[String], (Vec<&Yield>, usize)>::new();
    for (other, table) in others.iter().flat_map(|it| it.tables.iter().map(move |table| (it, table))) {
        let (header, rows) = match table {
            Ok(worked) => (&worked.header[..], worked.table.height()),
            Err(doubt) => (&doubt.header[..], if doubt.advice.is_empty() { 0 } else { doubt.rows }),
        };
        if rows > 1 && !other.file.named {
            let (files, height) = kinds.entry(header).or_default();
            files.push(other);
            *height += rows;
        }
    }
    let time = |header: &[String]| header.iter().filter_map(|it| Some((TimeName::of(it)?.rank, excerpt(it)))).min();
    kinds.sort_by_cached_key(|header, (files, rows)| {
        Reverse((names_time(files[0].file) || time(header).is_some_and(|it| it.0 < TimeRank::Summary), *rows))
    });
    let line = |(header, (files, rows)): (&&[String], &(Vec<&Yield>, usize))| {
        let own = IndexSet::<&str>::from_iter(files.iter().map(|it| &*it.file.typed));
        let rest = Vec::from_iter(all.iter().filter(|it| !own.contains(&*it.file.typed)));
        let files = list(IndexSet::<String>::from_iter(paths(files, &rest)), 2);
        let time = time(header).map_or(String::new(), |(_, name)| format!(", with `{name}`"));
        format!("\n  {files}: {}{time}", counted(*rows, "row"))
    };
    let lead = "\nOther tables lie beside it. If you mean one of these, name its files in place of the folder:";
    let lines = String::from_iter(IndexSet::<String>::from_iter(kinds.iter().take(MOST_KINDS).map(line)));
    if lines.is_empty() { lines } else { format!("{lead}{lines}") }
}

/// Words that a shell turns into the paths of `files`, and of none of `others`.
fn paths(files: &[&Yield], others: &[&Yield]) -> Vec<String> {
    let mut by_depth = IndexMap::<usize, Vec<&Yield>>::new();
    files.iter().for_each(|it| by_depth.entry(it.file.typed.matches('/').count()).or_default().push(it));
    by_depth.values().flat_map(|files| paths_of_one_depth(files, others)).collect()
}

fn paths_of_one_depth(files: &[&Yield], others: &[&Yield]) -> Vec<String> {
    let paths = Vec::from_iter(files.iter().map(|it| Vec::from_iter(it.file.typed.split('/'))));
    let pattern = |quoted: &dyn Fn(&str) -> String| {
        let part = |depth| match Vec::from_iter(IndexSet::<&str>::from_iter(paths.iter().map(|it| it[depth])))[..] {
            [only] => quoted(only),
            ref names => common_ends(names).map(quoted).join("*"),
        };
        Vec::from_iter((0..paths[0].len()).map(part)).join("/")
    };
    let is_exact = || {
        let glob = GlobBuilder::new(&pattern(&globset::escape)).literal_separator(true).build();
        glob.map(|it| it.compile_matcher()).is_ok_and(|glob| !others.iter().any(|it| glob.is_match(&it.file.typed)))
    };
    if files.len() > MOST_LISTED && is_exact() {
        return vec![pattern(&|text| if text.is_empty() { String::new() } else { shell_word(text) })];
    }
    files.iter().map(|it| shell_word(&it.file.typed)).collect()
}

/// What all the names begin with, and what they all end in after that.
fn common_ends<'n>(names: &[&'n str]) -> [&'n str; 2] {
    let (first, cuts) = (names[0], (0..=names[0].len()).filter(|cut| names[0].is_char_boundary(*cut)));
    let start = cuts.clone().rfind(|cut| names.iter().all(|it| it.starts_with(&first[..*cut]))).unwrap_or(0);
    let mut ends = cuts.map(|cut| &first[cut..]);
    [&first[..start], ends.find(|end| names.iter().all(|it| it[start..].ends_with(end))).unwrap_or_default()]
}
