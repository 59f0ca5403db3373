//! Records that lie in lists inside a JSON document.

use indexmap::IndexSet;

use super::columns::{MODES, is_among};
use crate::ingest::fields::{Field, Fields, JsonItem, is_same_name};
use crate::ingest::reader::WARM_UP;
use crate::ingest::tabular::{NameMeaning, TimeName, TimeRank, meaning_of, split_time_option};
use crate::study::{Config, LabelKind};
use crate::{Error, Result};

const MOST_LEVELS: usize = 5;
/// What an object says of all the records inside it.
const INHERITED: &[&str] = &["mode", "case", "case_id", "environment", "phase", "simulated", "unit"];
/// Beside a time of its own, these are the parts of one record.
const PARTS: &[&str] = &["steps", "spans", "stages", "phases", "events", "children", "tool_calls"];
/// Keys that name no mode.
const CONTAINERS: &[&str] = &[
    "all",
    "data",
    "records",
    "results",
    "requests",
    "samples",
    "raw",
    "runs",
    "rows",
    "items",
    "details",
    "errors",
    "failures",
    "failed",
    "successful",
    "successes",
    "slowest",
    "fastest",
    "outliers",
    "summary",
];
/// In a path, for an element of a list.
const ANY: &str = "*";

/// A record as one object, with the line that it came from.
pub type Object = (u32, Vec<u8>);

struct List {
    path: Vec<String>,
    /// Each record's line, and its keys and values without the braces.
    records: Vec<(u32, String)>,
}

struct Search<'c> {
    config: &'c Config,
    lists: Vec<List>,
}

fn entry(key: &str, json: &str) -> String {
    format!("{}:{json},", serde_json::Value::from(key))
}

fn is_single(field: &Field) -> bool {
    !field.is_list() && !field.is_object()
}

/// The records of these documents, if they have lists of any. An error is a question for the user.
pub fn records(documents: &[JsonItem], config: &Config) -> Result<Vec<Object>> {
    let mut search = Search { config, lists: Vec::new() };
    for document in documents {
        let document = Field::of("".into(), *document)?;
        search.within(&document, &mut Vec::new(), "", documents.len() > 1)?;
    }
    let mut lists = search.lists;
    if let Some(key) = &config.records {
        let is_under =
            |list: &List| format!(".{}.", list.path.join(".")).replace(".*", "").contains(&format!(".{key}."));
        if !lists.is_empty() && !lists.iter().any(is_under) {
            return Err(Error::unknown(
                "list of records under",
                key,
                lists.iter().flat_map(|list| &list.path).map(String::as_str),
            ));
        }
        lists.retain(is_under);
    }
    let is_warm_up =
        |list: &List| list.path.iter().any(|key| key.to_lowercase().replace(['_', '-'], "").contains(WARM_UP));
    let modes_at = place_of_modes(lists.iter().filter(|list| !is_warm_up(list)).map(|list| &list.path[..]).collect())?;
    let mut objects = Vec::new();
    for list in &lists {
        let mode = modes_at.and_then(|place| list.path.get(place)).map(|key| {
            let is_run = key
                .strip_prefix("run")
                .is_some_and(|rest| rest.trim_start_matches(['_', '-', ' ']).parse::<u32>().is_ok());
            entry(if is_run { "run" } else { "mode" }, &serde_json::Value::from(&**key).to_string())
        });
        let (mode, warm_up) =
            (mode.unwrap_or_default(), if is_warm_up(list) { entry(WARM_UP, "true") } else { String::new() });
        let object = |(line, entries): &(u32, String)| {
            (*line, format!("{{{mode}{warm_up}{}}}", entries.trim_end_matches(',')).into_bytes())
        };
        objects.extend(list.records.iter().map(object));
    }
    Ok(objects)
}

/// Lists whose paths differ in one key are those of several modes.
fn place_of_modes(paths: IndexSet<&[String]>) -> Result<Option<usize>> {
    let Some(first) = paths.first().filter(|_| paths.len() > 1) else { return Ok(None) };
    let differing: Vec<usize> =
        (0..first.len()).filter(|at| paths.iter().any(|path| path.get(*at) != first.get(*at))).collect();
    match differing[..] {
        [place] if paths.iter().all(|path| path.len() == first.len() && !is_among(&path[place], CONTAINERS)) => {
            Ok(Some(place))
        }
        _ => {
            let keys: Vec<String> = paths.iter().take(10).map(|path| path.join(".").replace(".*", "")).collect();
            Err(Error::new(format!(
                "it has several lists that could be the records: `{}`. Add `--records KEY`.",
                keys.join("`, `")
            )))
        }
    }
}

impl Search<'_> {
    fn is_time(&self, key: &str) -> bool {
        let chosen = self.config.time.iter().map(|option| split_time_option(option).0);
        let mut chosen = chosen.chain(self.config.tables.iter().map(|mapping| &*mapping.time));
        chosen.any(|name| is_same_name(name, key)) || TimeName::of(key).is_some_and(|time| time.rank <= TimeRank::Other)
    }

    fn has_time(&self, object: &Fields) -> bool {
        object.all.iter().any(|field| is_single(field) && self.is_time(&field.name))
    }

    fn within(&mut self, value: &Field, path: &mut Vec<String>, inherited: &str, is_listed: bool) -> Result<()> {
        if path.len() >= MOST_LEVELS || !value.is_object() {
            return Ok(());
        }
        let (object, mut inherited) = (value.object()?, inherited.to_owned());
        for field in object.all.iter().filter(|field| is_single(field)) {
            let is_setting = || meaning_of(&field.name) == NameMeaning::Label(LabelKind::Work);
            if is_listed && is_among(&field.name, &["name", "label"]) && !object.has("mode") {
                inherited += &entry("mode", &field.written());
            } else if is_among(&field.name, INHERITED) || is_among(&field.name, MODES) || is_setting() {
                inherited += &entry(&field.name, &field.written());
            }
        }
        let mut columns = Vec::new();
        for field in object
            .all
            .iter()
            .filter(|field| !(is_among(&field.name, PARTS) && self.has_time(&object)))
            .collect::<Vec<_>>()
        {
            path.push(field.name.to_string());
            match field.is_list().then(|| field.list()).transpose()? {
                Some(elements) if elements.iter().all(is_single) => columns.push((field, elements)),
                Some(elements) => self.in_list(&elements, path, &inherited)?,
                None => self.within(field, path, &inherited, false)?,
            }
            path.pop();
        }
        columns.retain(|(_, elements)| !elements.is_empty());
        self.in_columns(&columns, path, &inherited);
        Ok(())
    }

    fn in_list(&mut self, elements: &[Field], path: &mut Vec<String>, inherited: &str) -> Result<()> {
        let is_chosen =
            self.config.records.as_ref().is_some_and(|key| key.rsplit('.').next() == path.last().map(|it| &**it));
        let mut objects = elements.iter().take(50).filter_map(|element| element.object().ok());
        let is_record =
            |object: Fields| self.has_time(&object) || (is_chosen && !object.all.iter().any(Field::is_list));
        if objects.any(is_record) {
            let record = |element: &Field| {
                let object = element.written();
                let entries = object.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
                Ok((element.line, format!("{inherited}{}", entries.ok_or_else(|| element.refuse("an object"))?.trim())))
            };
            self.lists.push(List { path: path.clone(), records: elements.iter().map(record).collect::<Result<_>>()? });
            return Ok(());
        }
        path.push(ANY.to_owned());
        elements.iter().try_for_each(|element| self.within(element, path, inherited, true))?;
        path.pop();
        Ok(())
    }

    /// Lists of single values: side by side as the columns of one table, or each the times of a mode.
    fn in_columns(&mut self, columns: &[(&Field, Vec<Field>)], path: &[String], inherited: &str) {
        let table = |columns: &[(&str, &[Field])], path| {
            let record = |(row, first): (usize, &Field)| {
                let entries = columns.iter().map(|(key, values)| entry(key, &values[row].written()));
                (first.line, entries.fold(inherited.to_owned(), |all, entry| all + &entry))
            };
            List { path, records: columns[0].1.iter().enumerate().map(record).collect() }
        };
        let mut columns: Vec<(&str, &[Field])> =
            columns.iter().map(|(field, values)| (&*field.name, &values[..])).collect();
        if let Some(place) = columns.iter().position(|(key, _)| self.is_time(key)) {
            columns.swap(0, place);
            let height = columns[0].1.len();
            columns.retain(|(_, values)| values.len() == height);
            self.lists.push(table(&columns, path.to_vec()));
        } else if let Some(time) = path.iter().find(|key| self.is_time(key)) {
            self.lists.extend(
                columns.iter().map(|(mode, times)| table(&[(time, times)], [path, &[mode.to_string()]].concat())),
            );
        }
    }
}
