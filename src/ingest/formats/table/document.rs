//! Records that lie in lists inside a JSON document.

use indexmap::IndexSet;

use super::columns::{MODES, is_among};
use super::failure::JUDGES;
use super::lists::{ANY, FAILED, List, entry, said_by_keys, written};
use crate::ingest::fields::{Field, Fields, JsonItem, is_same_name};
use crate::ingest::tabular::{NameMeaning, TimeName, TimeRank, meaning_of, split_time_option};
use crate::phrase::{counted, list};
use crate::study::{Config, LabelKind};
use crate::{Error, Result};

const MOST_LEVELS: usize = 5;
/// What an object says of all the records inside it.
const INHERITED: &[&str] = &["mode", "case", "case_id", "environment", "phase", "simulated", "unit"];
/// Beside a time of its own, these are the parts of one record.
const PARTS: &[&str] = &["steps", "spans", "stages", "phases", "events", "children", "tool_calls"];

pub struct Listed {
    /// Each as one object, with the line that it came from.
    pub records: Vec<(u32, Vec<u8>)>,
    /// How many items lie in lists that were not read, and a sentence that names those.
    pub left_out: Option<(usize, String)>,
}

struct Search<'c> {
    config: &'c Config,
    lists: Vec<List>,
    /// The paths and lengths of lists that may matter, and give no records.
    unread: Vec<(String, usize)>,
}

fn is_single(field: &Field) -> bool {
    !field.is_list() && !field.is_object()
}

/// The records of these documents, if they have lists of any. An error is a question for the user.
pub fn records(documents: &[JsonItem], config: &Config) -> Result<Listed> {
    let mut search = Search { config, lists: Vec::new(), unread: Vec::new() };
    for document in documents {
        let document = Field::of("".into(), *document)?;
        search.within(&document, &mut Vec::new(), "", documents.len() > 1)?;
    }
    let Search { mut lists, mut unread, .. } = search;
    if let Some(key) = &config.records {
        let is_under = |list: &List| format!(".{}.", written(&list.path)).contains(&format!(".{key}."));
        if !lists.is_empty() && !lists.iter().any(is_under) {
            return Err(Error::unknown(
                "list of records under",
                key,
                lists.iter().flat_map(|list| &list.path).map(String::as_str),
            ));
        }
        let others = lists.extract_if(.., |list| !is_under(list)).filter(|list| !list.is_warm_up());
        unread.extend(others.map(|list| (written(&list.path), list.records.len())));
    }
    let mut records = Vec::new();
    for (list, said) in lists.iter().zip(said_by_keys(&lists)?) {
        let object = |(line, entries): &(u32, String)| {
            (*line, format!("{{{}}}", format!("{said}{entries}").trim_end_matches(',')).into_bytes())
        };
        records.extend(list.records.iter().map(object));
    }
    let count = unread.iter().map(|(_, count)| count).sum();
    let names = IndexSet::<String>::from_iter(unread.iter().map(|(path, _)| format!("`{path}`")));
    let sentence =
        format!("No figure counts the {} under {}.", counted(count, "item"), list(names.iter().map(String::as_str), 6));
    Ok(Listed { records, left_out: (count > 0).then_some((count, sentence)) })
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
        let (mut columns, unread) = (Vec::new(), self.unread.len());
        for field in object
            .all
            .iter()
            .filter(|field| !(is_among(&field.name, PARTS) && self.has_time(&object)))
            .collect::<Vec<_>>()
        {
            path.push(field.name.to_string());
            let elements = field.is_list().then(|| field.list()).transpose()?;
            let (lists, length) = (self.lists.len(), elements.as_ref().map_or(0, Vec::len));
            let are_flags = elements.iter().flatten().all(|it| is_single(it) && it.flag().is_ok());
            match elements {
                Some(elements) if elements.iter().all(is_single) => columns.push((field, elements)),
                Some(elements) => self.in_list(&elements, path, &inherited)?,
                None => self.within(field, path, &inherited, false)?,
            }
            if is_among(&field.name, FAILED) && !are_flags && lists == self.lists.len() {
                self.unread.push((written(path), length));
            }
            path.pop();
        }
        columns.retain(|(_, elements)| !elements.is_empty());
        let lists = self.lists.len();
        self.in_columns(&columns, path, &inherited);
        // Beside as many times, a list of errors is one of their columns.
        if let Some(table) = self.lists.get(lists) {
            let is_column = |(name, length): &(String, usize)| {
                *length == table.records.len() && name.rsplit_once('.').map_or("", |(above, _)| above) == written(path)
            };
            let own = self.unread.split_off(unread);
            self.unread.extend(own.into_iter().filter(|it| !is_column(it)));
        }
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
            let is_judge = |key: &str| JUDGES.iter().flat_map(|it| it.names()).any(|name| is_same_name(name, key));
            let mut objects = elements.iter().take(50).filter_map(|element| element.object().ok());
            let may_hold_failures = objects.any(|object| object.all.iter().any(|field| is_judge(&field.name)));
            let records = elements.iter().map(record).collect::<Result<_>>()?;
            self.lists.push(List { path: path.clone(), records, may_hold_failures });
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
            List { path, records: columns[0].1.iter().enumerate().map(record).collect(), may_hold_failures: true }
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
