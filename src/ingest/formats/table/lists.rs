//! What the keys above a document's lists say of their records: the mode, the run, a setting, or that they failed.

use indexmap::IndexSet;

use super::columns::is_among;
use crate::ingest::reader::WARM_UP;
use crate::{Error, Result};

/// In a path, for an element of a list.
pub const ANY: &str = "*";
pub const FAILED: &[&str] = &["errors", "failures", "failed"];
const SUCCEEDED: &[&str] = &["successful", "successes"];
/// With those two, the keys that name no mode.
const CONTAINERS: &[&str] =
    &["data", "records", "results", "requests", "samples", "raw", "runs", "rows", "items", "details"];
const SELECTIONS: &[&str] = &["all", "slowest", "fastest", "outliers", "summary"];

pub struct List {
    pub path: Vec<String>,
    /// Each record's line, and its keys and values without the braces.
    pub records: Vec<(u32, String)>,
    /// Then a list of failures beside it may repeat them.
    pub may_hold_failures: bool,
}

impl List {
    pub fn is_warm_up(&self) -> bool {
        self.path.iter().any(|key| key.to_lowercase().replace(['_', '-'], "").contains(WARM_UP))
    }
}

pub fn entry(key: &str, json: &str) -> String {
    format!("{}:{json},", serde_json::Value::from(key))
}

/// As `--records` takes it.
pub fn written(path: &[String]) -> String {
    path.join(".").replace(".*", "")
}

/// For each list, the entries that its path adds to its records. An error is a question for the user.
pub fn said_by_keys(lists: &[List]) -> Result<Vec<String>> {
    let measured = Vec::from_iter(lists.iter().filter(|list| !list.is_warm_up()));
    let columns = columns_of(&measured).ok_or_else(|| {
        let paths = IndexSet::<String>::from_iter(measured.iter().map(|list| written(&list.path)));
        let keys = Vec::from_iter(paths.into_iter().take(10)).join("`, `");
        Error::new(format!("it has several lists that could be the records: `{keys}`. Add `--records KEY`."))
    })?;
    let said = |list: &List| {
        let of_key = |(place, column): &(usize, &str)| {
            let key = list.path.get(*place)?;
            let value =
                if *column == "failed" { is_among(key, FAILED).into() } else { serde_json::Value::from(&**key) };
            Some(entry(column, &value.to_string()))
        };
        columns.iter().filter_map(of_key).chain(list.is_warm_up().then(|| entry(WARM_UP, "true"))).collect()
    };
    Ok(lists.iter().map(said).collect())
}

/// The column that each place stands for at which the paths differ. `None` if that is in doubt.
fn columns_of(lists: &[&List]) -> Option<Vec<(usize, &'static str)>> {
    let depth = lists.first().map_or(0, |list| list.path.len());
    if lists.iter().any(|list| list.path.len() != depth) {
        return None;
    }
    let mut columns = Vec::new();
    for place in 0..depth {
        let keys = IndexSet::<&str>::from_iter(lists.iter().map(|list| &*list.path[place]));
        let names_no_mode = |key: &&str| [FAILED, SUCCEEDED, CONTAINERS, SELECTIONS].iter().any(|it| is_among(key, it));
        let column = match shared_stem(&keys) {
            _ if keys.len() == 1 => continue,
            _ if keys.iter().any(names_no_mode) => parts_failures(lists, place).then_some("failed")?,
            Some(stem) if is_among(stem, &["run"]) => "run",
            Some(_) => "level",
            None => "mode",
        };
        columns.push((place, column));
    }
    // Without other names, the outermost numbered ones are the modes, as in `v1` and `v2`.
    if columns.iter().all(|(_, column)| *column != "mode") {
        columns.iter_mut().filter(|(_, column)| *column == "level").take(1).for_each(|(_, column)| *column = "mode");
    }
    let distinct = IndexSet::<&str>::from_iter(columns.iter().map(|(_, column)| *column));
    (distinct.len() == columns.len()).then_some(columns)
}

/// What comes before the number, if the keys differ only in that.
fn shared_stem<'k>(keys: &IndexSet<&'k str>) -> Option<&'k str> {
    let stem = |key: &'k str| key.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let first = stem(keys.first()?);
    keys.iter().all(|key| stem(key) == first).then_some(first)
}

/// Whether the keys at this place put the records that failed in one list, and only the others in another.
fn parts_failures(lists: &[&List], place: usize) -> bool {
    let (failed, others): (Vec<&List>, Vec<&List>) = lists.iter().partition(|list| is_among(&list.path[place], FAILED));
    let has_only_answers = |list: &&List| {
        let key = &list.path[place];
        *key == others[0].path[place]
            && (is_among(key, SUCCEEDED) || (is_among(key, CONTAINERS) && !list.may_hold_failures))
    };
    let failures = foldhash::HashSet::from_iter(failed.iter().flat_map(|list| &list.records).map(|(_, record)| record));
    let repeats_a_failure = |list: &&List| list.records.iter().any(|(_, record)| failures.contains(record));
    !others.is_empty() && others.iter().all(has_only_answers) && !others.iter().any(repeats_a_failure)
}
