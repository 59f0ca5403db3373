//! Makes one table of the lists that hold a document's records.

use super::lists::{ListId, Search, is_inside, is_warm_up, last_key, walk_all};
use crate::Result;
use crate::ingest::fields::{Field, NumberStyle, Value};
use crate::ingest::names::{Hint, Name, TimeRank};
use crate::ingest::reader::{FileNotice, WARM_UP};
use crate::ingest::recipe::{Doubt, Likelihood};
use crate::ingest::unfold::{ListShape, Origin, Rows, Table};
use crate::phrase::{counted, list};
use foldhash::HashSet;
use indexmap::IndexSet;

pub struct Listed {
    pub table: Table,
    /// The whole document is one row.
    pub is_lone: bool,
    pub notice: Option<FileNotice>,
    /// The key of the rows, if they lie inside other rows that have a time too.
    pub inner_key: Option<String>,
}

/// Whether these objects, the first of a file's, are records themselves and do not only hold lists of them.
pub fn rows_are_records(objects: &[Field], chosen: &[&str]) -> bool {
    let Ok(search) = Search::of(objects, true, chosen) else { return true };
    search.choose(None).is_ok_and(|(taken, _)| taken.iter().all(|id| id.0.is_empty() && id.1 == ListShape::Objects))
}

/// The outer error is a broken record, and the inner a question for the user.
pub fn records_in(
    values: &[Field],
    is_list: bool,
    key: Option<&str>,
    chosen: &[&str],
) -> Result<std::result::Result<Listed, Doubt>> {
    let search = Search::of(values, is_list, chosen)?;
    let root = search.lists.keys().find(|id| id.0.is_empty() && id.1 == ListShape::Single).filter(|_| key.is_none());
    let is_record = |root: &ListId, taken: &[&ListId]| {
        let (names, rank) = (&search.lists[root].names, search.rank(root));
        let is_step = |id: &&ListId| last_key(id).is(Hint::Steps);
        let is_reply = |id: &&ListId| {
            id.1 == ListShape::Objects && id.0.first().is_some_and(|key| Name::whole(key).has(Hint::Identity))
        };
        // A document that names its mode or its task, and its time, is one record, whatever steps it lists.
        let is_task = names.iter().any(|it| it == "mode" || Name::whole(it).is_of(Hint::Piece))
            && rank.is_some_and(|it| it <= TimeRank::Whole);
        // So is one with a latency of its own, whatever the reply that it holds.
        let is_request = rank == Some(TimeRank::Plain) && names.iter().any(|it| Name::whole(it).has_word("latency"));
        (is_task && taken.iter().all(is_step)) || (is_request && taken.iter().all(is_reply))
    };
    let (taken, mut unread) = match search.choose(key) {
        Ok((taken, _)) if let Some(root) = root.filter(|root| is_record(root, &taken)) => (vec![root], Vec::new()),
        Ok(choice) => choice,
        Err(doubt) => return Ok(Err(doubt)),
    };
    let measured = Vec::from_iter(taken.iter().copied().filter(|id| !is_warm_up(id)));
    let Some(key_columns) = search.key_columns(&measured) else {
        let paths = IndexSet::<String>::from_iter(measured.iter().map(|id| format!("`{}`", search.key_of(id))));
        let why = format!(
            "it has several lists that could be the records: {}",
            Vec::from_iter(paths.into_iter().take(10)).join(", ")
        );
        let weight = |id: &&ListId| {
            let (key, list) = (last_key(id), &search.lists[*id]);
            (!key.is(Hint::Bad), key.is(Hint::Container), list.rows, id.1 == ListShape::Objects)
        };
        let fullest = measured.iter().copied().rev().max_by_key(weight).unwrap_or(measured[0]);
        // The last key alone takes that list of every mode.
        let is_telling = |key: &&String| measured.iter().any(|id| !id.0.contains(key));
        let key = fullest.0.last().filter(is_telling).cloned().unwrap_or_else(|| search.key_of(fullest));
        let (rows, has_times) = (search.lists[fullest].rows, search.is_timed(fullest));
        return Ok(Err(Doubt { rows, has_times, ..Doubt::new(Likelihood::Perhaps, why).add("--records", key) }));
    };
    let (mut rows, wanted) = (Rows::default(), HashSet::<&ListId>::from_iter(taken.iter().copied()));
    walk_all(values, is_list, chosen, &mut |found| {
        let id = (found.path.to_vec(), found.shape);
        for row in (0..found.length).take_while(|_| wanted.contains(&id)) {
            let cells = (found.row)(row)?;
            rows.add_row(cells.first().map_or(1, |cell| cell.line));
            let mut set = |name: &str, origin, value| rows.place(name, origin).map(|place| rows.set(place, value));
            found.above.iter().try_for_each(|field| set(&field.name, Origin::Above, field.value))?;
            for (place, name) in &key_columns {
                let key = id.0.get(*place).map_or("", |key| key);
                let text = if name != "failed" {
                    key
                } else if Name::whole(key).is(Hint::Bad) {
                    "true"
                } else {
                    "false"
                };
                set(name, Origin::Key, Value::Cell(text, NumberStyle::Plain))?;
            }
            found.axis.iter().try_for_each(|axis| set(&axis[row].name, Origin::Key, axis[row].value))?;
            if is_warm_up(&id) {
                set(WARM_UP, Origin::Key, Value::Cell("true", NumberStyle::Plain))?;
            }
            cells.iter().try_for_each(|cell| set(&cell.name, Origin::Own, cell.value))?;
        }
        Ok(())
    })?;
    let is_of_failures = |id: &&ListId| {
        last_key(id).is(Hint::Bad)
            && !wanted.contains(id)
            && !search.is_timed(id)
            && !taken.iter().any(|own| is_inside(id, own))
    };
    unread.extend(search.lists.keys().filter(is_of_failures));
    let count = unread.iter().map(|id| search.lists[*id].rows).sum();
    let names = IndexSet::<String>::from_iter(unread.iter().map(|id| format!("`{}`", search.key_of(id))));
    let sentence = format!("No figure counts the {} under {}.", counted(count, "item"), list(names, 6));
    let is_lone = matches!(taken[..], [(path, ListShape::Single)] if path.is_empty());
    let notice = (count > 0).then(|| FileNotice::finding("unread_lists", count, sentence));
    let is_in_timed = |id: &&&ListId| search.lists.keys().any(|outer| is_inside(id, outer) && search.is_timed(outer));
    let inner_key = taken.iter().find(is_in_timed).map(|id| search.key_of(id));
    Ok(Ok(Listed { table: rows.finish()?, is_lone, notice, inner_key }))
}
