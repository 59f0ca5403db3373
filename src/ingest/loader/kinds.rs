//! A folder may hold the tables of several experiments. A study is of one kind of table.

use std::path::Path;

use indexmap::IndexMap;

use super::read::Yield;
use crate::ingest::fields::{flag, is_same_name};
use crate::ingest::files::File;
use crate::ingest::infer::{self, Long, names_modes};
use crate::ingest::names::{Hint, Name, unit_named};
use crate::ingest::reader::FileNotice;
use crate::ingest::recipe::Worked;
use crate::ingest::unfold::{Origin, View};
use crate::phrase::list;
use crate::study::{Config, Recipe};

pub(super) type Found<'y> = (&'y File, &'y Worked);

pub(super) fn tables<'y>(yields: &'y [Yield]) -> Vec<Found<'y>> {
    yields.iter().flat_map(|given| given.tables.iter().flatten().map(move |it| (given.file, it))).collect()
}

/// The name of its time, unless a tool's recipe says what that is.
pub(super) fn time_of(worked: &Worked) -> Option<String> {
    Some(worked.time.as_ref().filter(|_| worked.builtin.is_none())?.name())
}

/// What a time is of: `query` in `query_time_ms`.
fn subject(time: &str) -> Vec<String> {
    let mut words = Name::whole(time).words;
    words.pop_if(|last| unit_named(last).is_some());
    words.retain(|word| !Hint::Duration.fits(word) && word != "in");
    words
}

fn is_text_label(view: &View) -> bool {
    view.profile().texts() == view.height() && view.words().nth(1).is_some()
}

/// Whether every row has an error, or says that it did not succeed.
fn holds_only_failures(worked: &Worked) -> bool {
    worked.table.views().filter(|view| view.profile().texts() == view.height()).any(|view| {
        let name = Name::of(view.name());
        (name.has(Hint::Bad) && view.words().all(|word| flag(word) != Some(false)))
            || (name.has(Hint::Good) && view.words().all(|word| flag(word) == Some(false)))
    })
}

/// The folders whose two tables are the answers and the failures of one run, each with the file of the answers.
pub(super) fn split_by_outcome<'f>(yields: &[Yield<'f>]) -> foldhash::HashMap<&'f Path, &'f File> {
    let mut folders = foldhash::HashMap::<_, Vec<_>>::default();
    for given in yields {
        for worked in given.tables.iter().flatten() {
            let is_of_failures = Hint::Bad.fits(&given.file.stem.to_lowercase()) && holds_only_failures(worked);
            folders.entry(given.file.folder()).or_default().push((!is_of_failures).then_some(given.file));
        }
    }
    let split = |(folder, answers): (&'f Path, Vec<Option<&'f File>>)| match answers[..] {
        [Some(file), None] | [None, Some(file)] => Some((folder, file)),
        _ => None,
    };
    folders.into_iter().filter_map(split).collect()
}

/// Whether two tables are of one experiment. A script may gain or lose columns, but keeps its time and its labels.
fn are_akin(one: &Worked, other: &Worked) -> bool {
    let has_mode_column = one.table.names().any(|it| other.table.find(it).is_some() && names_modes(&Name::of(it)));
    let Some((own_time, their_time)) = time_of(one).zip(time_of(other)) else {
        return has_mode_column || one.time.is_none() == other.time.is_none();
    };
    // Documents of unlike scripts each have a `key`, which is one label only if it has the same values.
    let is_shared = |name: &str| match one.table.find(name).zip(other.table.find(name)) {
        Some((own, theirs)) if one.table.columns[own].origin == Origin::Key && own_time != their_time => {
            one.table.view(own).words().any(|word| other.table.view(theirs).words().any(|it| it == word))
        }
        both => both.is_some() || name == own_time,
    };
    let has_own_label = |it: &Worked| {
        let is_flag = |view: &View| view.profile().numbers == 0 && view.words().all(|word| flag(word).is_some());
        let mut own = it.table.views().filter(|view| !is_shared(view.name()) && !is_flag(view));
        own.any(|view| is_text_label(&view) || infer::comes_in_stretches(view))
    };
    let shares_mode = own_time == their_time && has_mode_column;
    // The record of a failure has few of the keys of an answer.
    let is_one_record = one.table.height() == 1 || other.table.height() == 1;
    let (shared, fewest) =
        (one.table.names().filter(|it| is_shared(it)).count(), one.table.columns.len().min(other.table.columns.len()));
    let are_alike = 2 * shared > fewest && !(has_own_label(one) && has_own_label(other));
    subject(&own_time) == subject(&their_time) && (shares_mode || is_one_record || are_alike)
}

/// The tables of one experiment, by their places.
struct Kind<'y>(Vec<(usize, Found<'y>)>);

impl Kind<'_> {
    fn first(&self) -> &Worked {
        self.0[0].1.1
    }

    fn tables(&self) -> impl Iterator<Item = &Worked> + Clone {
        self.0.iter().map(|(_, (_, worked))| *worked)
    }

    fn rows(&self) -> usize {
        self.tables().map(|it| it.table.height()).sum()
    }

    fn has_time(&self) -> bool {
        self.tables().any(|it| it.time.is_some())
    }

    fn has_several_names(&self) -> bool {
        self.0.windows(2).any(|pair| pair[0].1.0.stem != pair[1].1.0.stem)
    }

    fn values(&self, column: &str) -> impl Iterator<Item = &str> {
        self.tables().filter_map(|it| Some(it.table.view(it.table.find(column)?))).flat_map(View::words)
    }

    fn has_own_modes(&self) -> bool {
        infer::has_own_modes(&Long::of(self.tables().map(|it| (Some(it), it.table.height()))))
    }

    /// Whether its modes are new ones in the same column, as those of a script in another language are.
    fn adds_modes_to(&self, main: &Self) -> bool {
        let are_new = |column: &str| {
            let known = foldhash::HashSet::from_iter(main.values(column));
            !known.is_empty() && self.values(column).all(|value| !known.contains(value))
        };
        self.first().table.names().any(|name| names_modes(&Name::of(name)) && are_new(name))
    }
}

/// A recipe that gives roles to another table's columns is not meant for this one.
fn is_asked_for((file, worked): &Found, config: &Config) -> bool {
    let Recipe { files, roles, time, .. } = &worked.recipe;
    let has_role = |view: View| roles.keys().any(|name| is_same_name(name, view.name()));
    file.named
        || !files.is_empty()
        || if roles.is_empty() {
            *time != config.time
        } else {
            worked.table.views().filter(is_text_label).all(has_role)
        }
}

/// For each table, why it is of another experiment than the one that is read.
///
/// Each mode may have a script of its own. So tables stay together unless one kind compares modes by itself.
pub(super) fn other_experiments(yields: &[Yield], config: &Config) -> Vec<Option<String>> {
    const MOST_KINDS: usize = 64;
    let tables = tables(yields);
    let (mut kinds, mut known, mut reasons) =
        (Vec::<Kind>::new(), foldhash::HashMap::default(), vec![None; tables.len()]);
    // A gate must not pass because the table that got worse was left out.
    if tables.iter().any(|(file, _)| file.side > 0) {
        return reasons;
    }
    // Warm-ups and failures belong to the other records, whatever they call their time.
    let is_warm_up = |worked: &Worked| time_of(worked).is_some_and(|time| Name::whole(&time).has(Hint::WarmUp));
    let is_sorted = |worked: &Worked| worked.builtin.is_none() && !is_warm_up(worked) && !holds_only_failures(worked);
    for (place, found @ (_, worked)) in tables.into_iter().enumerate().filter(|(_, (_, it))| is_sorted(it)) {
        let find = || kinds.iter().take(MOST_KINDS).position(|it| are_akin(it.first(), worked)).unwrap_or(kinds.len());
        let kind = *known.entry((&worked.header, time_of(worked))).or_insert_with(find);
        kinds.resize_with(kinds.len().max(kind + 1), || Kind(Vec::new()));
        kinds[kind].0.push((place, found));
    }
    if kinds.len() < 2 {
        return reasons;
    }
    let most = kinds.iter().map(Kind::rows).max().unwrap_or(0);
    let compares = Vec::from_iter(kinds.iter().map(|it| it.has_time() && it.has_own_modes()));
    // A few rows of means or of start-up times must not displace a file for each mode.
    let weight = |(kind, compares): &(&Kind, &bool)| {
        let has_modes = **compares || (kind.has_time() && kind.has_several_names());
        (
            kind.0.iter().any(|(_, found)| is_asked_for(found, config)),
            has_modes && 10 * kind.rows() >= most,
            kind.rows(),
        )
    };
    let main = kinds.iter().zip(&compares).rev().max_by_key(weight);
    let Some((main, _)) = main.filter(|_| compares.contains(&true)) else { return reasons };
    let why = format!(
        "its columns are unlike those of {}, so it may be of another experiment. To read it, name it in the command",
        main.0[0].1.0.relative
    );
    let others = kinds.iter().filter(|kind| !std::ptr::eq(*kind, main) && !kind.adds_modes_to(main));
    for (place, _) in others.flat_map(|kind| &kind.0).filter(|(_, found)| !is_asked_for(found, config)) {
        reasons[*place] = Some(why.clone());
    }
    reasons
}

/// Says so where the tables that are read take their times from columns that may measure different things.
pub(super) fn note_unlike_times(yields: &mut [Yield]) {
    let names = tables(yields).into_iter().filter_map(|(_, it)| time_of(it));
    let names = IndexMap::<_, _>::from_iter(names.map(|name| (subject(&name), format!("`{name}`"))));
    let sentence = format!(
        "The files take their times from different columns, {}, which may not measure the same.",
        list(names.values(), 4)
    );
    for given in yields.iter_mut().filter(|_| names.len() > 1) {
        let has_time = given.tables.iter().flatten().any(|it| time_of(it).is_some());
        given.remarks.extend(has_time.then(|| FileNotice::finding("unlike_times", 0, sentence.clone())));
    }
}
