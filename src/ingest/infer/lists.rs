//! Which lists of a JSON document are its records, and what the keys above them say.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use indexmap::{IndexMap, IndexSet};

use crate::ingest::fields::{Field, is_same_name};
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, TimeRank, meaning_of, verdict_in};
use crate::ingest::reader::WARM_UP;
use crate::ingest::recipe::Doubt;
use crate::ingest::unfold::{ANY, Found, ListShape, walk};
use crate::study::{Direction, KnownColumn};
use crate::{Error, Result};

/// A path is a list's own, but for its places in the lists around it.
pub(super) type ListId = (Vec<String>, ListShape);

#[derive(Default)]
pub(super) struct List {
    pub rows: usize,
    pub names: IndexSet<String>,
    /// The names whose values could be times.
    valued: IndexSet<String>,
    has_numbers: bool,
    /// Some row is graded as true or false, which is no average of a list inside it.
    is_graded: bool,
    /// The names in the objects around it, if it lies deep in a list.
    above: HashSet<String>,
    hashes: HashSet<u64>,
}

pub(super) struct Search<'s> {
    pub lists: IndexMap<ListId, List>,
    /// The names that a recipe gives the time.
    chosen: &'s [&'s str],
}

fn rank_of(name: &str, chosen: &[&str]) -> Option<TimeRank> {
    let is_chosen = chosen.iter().any(|own| is_same_name(own, name));
    is_chosen.then_some(TimeRank::Plain).or_else(|| Some(TimeName::of(name)?.rank))
}

fn written(path: &[String]) -> String {
    Vec::from_iter(path.iter().map(String::as_str).filter(|key| *key != ANY)).join(".")
}

pub(super) fn is_warm_up(id: &ListId) -> bool {
    id.0.iter().any(|key| key.to_lowercase().replace(['_', '-'], "").contains(WARM_UP))
}

/// Whether it is one object inside each element of a list.
fn is_deep(path: &[String], shape: ListShape) -> bool {
    shape == ListShape::Single && path.iter().any(|key| key == ANY)
}

/// Whether a name is that of an outcome: a sign of failure, or a measure other than a time.
fn judges(name: &str) -> bool {
    let words = Name::of(name);
    let is_measure = matches!(meaning_of(name), NameMeaning::Measure(it) if it.better != Direction::Unknown);
    [Hint::Score, Hint::Good, Hint::Bad].into_iter().any(|hint| words.has(hint))
        || words.has_word("status")
        || (is_measure && TimeName::of(name).is_none())
}

fn is_grade(cell: &Field) -> bool {
    !cell.is_list() && matches!(&*cell.written(), "true" | "false") && Name::of(&cell.name).has(Hint::Score)
}

pub(super) fn last_key(id: &ListId) -> Name {
    Name::whole(id.0.iter().rfind(|key| *key != ANY).map_or("", |key| key))
}

pub(super) fn walk_all<'a>(
    values: &[Field<'a>],
    is_list: bool,
    chosen: &[&str],
    visit: &mut dyn FnMut(Found<'_, 'a>) -> Result<()>,
) -> Result<()> {
    let is_time = |key: &str| rank_of(key, chosen).is_some_and(|rank| rank < TimeRank::Summary);
    walk(values, is_list, &is_time, visit)
}

/// A `runtime` may be a program's name, and `durations` a list of their own.
fn may_be_time(cell: &Field) -> bool {
    let is_word = |text: &str| text.starts_with(char::is_alphabetic) && verdict_in(text).is_none();
    !cell.is_list() && (cell.is_number() || !cell.lone_text().is_some_and(|text| is_word(&text)))
}

impl<'s> Search<'s> {
    pub(super) fn of(values: &[Field], is_list: bool, chosen: &'s [&'s str]) -> Result<Self> {
        const MOST_NAMES: usize = 1000;
        let mut lists = IndexMap::<ListId, List>::new();
        walk_all(values, is_list, chosen, &mut |found| {
            let list = lists.entry((found.path.to_vec(), found.shape)).or_default();
            list.rows += found.length;
            let above = if is_deep(found.path, found.shape) { found.above } else { &[] };
            for field in above {
                if !list.above.contains(&*field.name) {
                    list.above.insert(field.name.to_string());
                }
            }
            for row in 0..found.length {
                // A list with something else among its objects may be no table at all. If it is, reading it says so.
                let cells = (found.row)(row).unwrap_or_default();
                for cell in &cells {
                    if list.names.len() < MOST_NAMES && !list.names.contains(&*cell.name) {
                        list.names.insert(cell.name.to_string());
                    }
                    if !list.valued.contains(&*cell.name) && list.names.contains(&*cell.name) && may_be_time(cell) {
                        list.valued.insert(cell.name.to_string());
                    }
                    list.has_numbers = list.has_numbers || cell.is_number();
                    list.is_graded |= row == 0 && is_grade(cell);
                }
                match found.shape {
                    ListShape::Objects => {
                        _ = list
                            .hashes
                            .insert(FixedState::default().hash_one(Vec::from_iter(cells.iter().map(Field::written))))
                    }
                    _ if list.has_numbers => break,
                    _ => {}
                }
            }
            Ok(())
        })?;
        Ok(Self { lists, chosen })
    }

    /// That of its likeliest time.
    pub(super) fn rank(&self, id: &ListId) -> Option<TimeRank> {
        let names = || self.lists[id].valued.iter();
        let has = |hint| names().any(|name| Name::of(name).has(hint));
        let of_clocks = || (has(Hint::Start) && has(Hint::End)).then_some(TimeRank::Other);
        names().filter_map(|name| rank_of(name, self.chosen)).chain(of_clocks()).min()
    }

    /// As `--records` takes it. Lists of values at the top have no path, and go by the name of their time.
    pub(super) fn key_of(&self, id: &ListId) -> String {
        let names = self.lists[id].valued.iter().filter(|_| id.1 == ListShape::Columns);
        let time = names.min_by_key(|name| rank_of(name, self.chosen).map_or((1, None), |rank| (0, Some(rank))));
        let path = written(&id.0);
        time.filter(|_| path.is_empty()).cloned().unwrap_or(path)
    }

    fn names_chosen(&self, id: &ListId) -> bool {
        self.lists[id].names.iter().any(|name| self.chosen.iter().any(|it| is_same_name(it, name)))
    }

    pub(super) fn is_timed(&self, id: &ListId) -> bool {
        id.1 != ListShape::Single && self.rank(id).is_some_and(|rank| rank < TimeRank::Summary)
    }

    /// Of a timed list inside a timed record, which holds the records? Steps and gaps between tokens are only parts.
    fn outranks(&self, inner: &ListId, outer: &ListId) -> bool {
        let (rank, is_bare) = (self.rank(inner), inner.1 != ListShape::Objects);
        match (self.names_chosen(inner), self.names_chosen(outer)) {
            (true, false) => true,
            (false, true) => false,
            _ => {
                (last_key(inner).has(Hint::Container) && rank < Some(TimeRank::Part))
                    || (is_bare && rank <= Some(TimeRank::Whole))
            }
        }
    }

    /// How strongly its names say that it holds measurements.
    fn promise(&self, id: &ListId) -> u8 {
        let measures = |name: &String| [Hint::Score, Hint::Speed].iter().any(|hint| Name::of(name).has(*hint));
        match id.1 {
            ListShape::Values if last_key(id).has(Hint::Container) => 2,
            _ => u8::from(self.rank(id).is_some() || self.lists[id].names.iter().any(measures)),
        }
    }

    /// Of these lists, the ones that are shaped like the one that is likeliest to hold records, and the rest.
    fn likeliest<'i>(&self, ids: Vec<&'i ListId>) -> (Vec<&'i ListId>, Vec<&'i ListId>) {
        let mut families = IndexMap::<(usize, ListShape), (u8, usize)>::new();
        for id in ids.iter().filter(|id| !is_warm_up(id)) {
            let family = families.entry((id.0.len(), id.1)).or_default();
            *family = (family.0.max(self.promise(id)), family.1 + self.lists[*id].rows);
        }
        let best = families.iter().rev().max_by_key(|(_, promise)| **promise).map(|(family, _)| *family);
        ids.into_iter().partition(|id| Some((id.0.len(), id.1)) == best)
    }

    /// The lists that hold the records, and others that might.
    pub(super) fn choose(&self, key: Option<&str>) -> std::result::Result<(Vec<&ListId>, Vec<&ListId>), Doubt> {
        let (mut timed, mut untimed): (Vec<&ListId>, Vec<&ListId>) =
            self.lists.keys().partition(|id| self.is_timed(id));
        // An element that lacks such an object may have failed, and one with an outcome is itself the record.
        let stands_alone = |id: &&ListId| {
            let (list, outer) = (&self.lists[*id], self.lists.iter().rfind(|(outer, _)| is_inside(id, outer)));
            let is_setting = id.0.iter().any(|key| Name::whole(key).has(Hint::Context));
            !is_setting
                && outer.is_some_and(|(_, it)| {
                    it.rows == list.rows && !it.names.iter().chain(&list.above).any(|it| judges(it))
                })
        };
        if !untimed.iter().filter(|id| is_deep(&id.0, id.1)).all(stands_alone) {
            untimed.retain(|id| !is_deep(&id.0, id.1));
        }
        if let Some(key) = key {
            let is_under = |id: &&ListId| {
                let is_column = id.1 == ListShape::Columns && self.lists[*id].names.contains(key);
                is_column || format!(".{}.", written(&id.0)).contains(&format!(".{key}."))
            };
            let under = |ids: &[&'_ ListId]| ids.iter().any(is_under);
            let pool = if under(&timed) { &timed } else { &untimed };
            let (taken, _) = self.likeliest(self.outermost(pool.iter().copied().filter(is_under).collect()).0);
            let keys = self.lists.keys().flat_map(|id| &id.0).map(String::as_str).filter(|key| *key != ANY);
            if taken.is_empty() {
                return Err(Error::unknown("list of records under", key, keys).into());
            }
            timed.retain(|id| {
                !is_under(id) && !is_warm_up(id) && !taken.iter().any(|own| is_inside(own, id) || is_inside(id, own))
            });
            return Ok((taken, timed));
        }
        if !timed.is_empty() {
            // Beside its samples, an object's own time is their mean.
            let are_samples = |id: &&ListId| {
                let (list, is_named) = (&self.lists[*id], last_key(id).has(Hint::Samples));
                let is_of = |outer: &&ListId| {
                    let has_no_whole = self.rank(outer) == Some(TimeRank::Part);
                    is_inside(id, outer)
                        && !timed.iter().any(|own| own.1 == ListShape::Values && is_inside(own, outer))
                        && !self.names_chosen(outer)
                        && (is_named || (last_key(id).is(Hint::Container) && has_no_whole))
                };
                id.1 == ListShape::Values && list.has_numbers && timed.iter().any(is_of)
            };
            timed.extend(Vec::from_iter(untimed.iter().copied().filter(are_samples)));
            return Ok(self.outermost(timed));
        }
        let is_root = |id: &&ListId| id.0.is_empty() && id.1 == ListShape::Single;
        let is_part_of = |id: &ListId, outer: &ListId| {
            let (list, around) = (&self.lists[id], &self.lists[outer]);
            // A reply is a list of one item that tells no outcome. What a graded answer retrieved has scores of its own.
            let is_reply = || list.rows <= around.rows && !list.names.iter().any(|name| judges(name));
            let is_evidence =
                around.is_graded && !list.is_graded && !Hint::Repeat.fits(last_key(id).last().trim_end_matches('s'));
            is_inside(id, outer) && !last_key(id).is(Hint::Container) && (is_evidence || is_reply())
        };
        let objects = || untimed.iter().copied().filter(|id| id.1 == ListShape::Objects);
        let parts = Vec::from_iter(objects().filter(|id| objects().any(|outer| is_part_of(id, outer))));
        let is_part = |id: &ListId| {
            let holds_it = |part: &&ListId| is_inside(id, part) && self.promise(id) == 0;
            id.1 == ListShape::Objects && (parts.contains(&id) || parts.iter().any(holds_it))
        };
        let has_values = |id: &ListId| self.lists[id].has_numbers || parts.iter().any(|part| is_inside(part, id));
        let has_rows = |id: &&ListId| has_values(id) && !is_root(id) && !last_key(id).has(Hint::Bad) && !is_part(id);
        let (taken, _) = self.likeliest(untimed.iter().copied().filter(has_rows).collect());
        let is_table = taken.iter().map(|id| self.lists[*id].rows).sum::<usize>() > 1;
        let whole = untimed.iter().copied().filter(|id| id.0.is_empty());
        Ok((if is_table { taken } else { whole.take(1).collect() }, Vec::new()))
    }

    /// Without the lists that are parts of others, or only hold others. Those that were in doubt come second.
    fn outermost<'i>(&self, ids: Vec<&'i ListId>) -> (Vec<&'i ListId>, Vec<&'i ListId>) {
        let outers = Vec::from_iter(ids.iter().copied().filter(|id| id.1 == ListShape::Objects));
        let inners = Vec::from_iter(ids.iter().copied().filter(|id| id.0.iter().any(|key| key == ANY)));
        let is_part = |id: &ListId| outers.iter().any(|outer| is_inside(id, outer) && !self.outranks(id, outer));
        let holds_records = |id: &ListId| inners.iter().any(|inner| is_inside(inner, id) && self.outranks(inner, id));
        let (parts, mut taken): (Vec<&ListId>, Vec<&ListId>) =
            ids.into_iter().partition(|id| inners.contains(id) && is_part(id));
        taken.retain(|id| !holds_records(id));
        (taken, parts.into_iter().filter(|id| self.rank(id) < Some(TimeRank::Part)).collect())
    }

    /// The column that each place stands for at which the paths differ. `None` if that is in doubt.
    pub(super) fn key_columns(&self, ids: &[&ListId]) -> Option<Vec<(usize, String)>> {
        let depth = ids.first().map_or(0, |id| id.0.len());
        let mut columns = Vec::<(usize, String)>::new();
        for place in 0..depth {
            let keys: IndexSet<&str> = ids
                .iter()
                .map(|id| Some(&**id.0.get(place).filter(|_| id.0.len() == depth)?))
                .collect::<Option<_>>()?;
            let names_no_mode = |key: &&str| {
                [Hint::Bad, Hint::Good, Hint::Container, Hint::Selection].iter().any(|it| Name::whole(key).is(*it))
            };
            let stem =
                |key: &str| key.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.').to_owned();
            let name = match keys.iter().all(|key| stem(key) == stem(keys[0])).then(|| Name::whole(&stem(keys[0]))) {
                _ if keys.len() == 1 => continue,
                _ if keys.iter().any(names_no_mode) => self.parts_failures(ids, place).then_some("failed")?,
                Some(stem) if stem.is(Hint::Repeat) => "run",
                Some(_) => "level",
                None => "key",
            };
            let earlier = columns.iter().filter(|(_, own)| own.starts_with(name)).count();
            columns.push((place, if earlier == 0 { name.to_owned() } else { format!("{name}_{}", earlier + 1) }));
        }
        ids.iter().all(|id| id.0.len() == depth).then_some(columns)
    }

    /// Whether the keys at this place put the records that failed in one list, and only the others in another.
    fn parts_failures(&self, ids: &[&ListId], place: usize) -> bool {
        let (failed, others): (Vec<&ListId>, Vec<&ListId>) =
            ids.iter().partition(|id| Name::whole(&id.0[place]).is(Hint::Bad));
        let holds_only_answers = |id: &&ListId| {
            let judges = [
                KnownColumn::Success,
                KnownColumn::Failed,
                KnownColumn::Error,
                KnownColumn::Status,
                KnownColumn::ExitCode,
            ];
            let is_judge =
                |name: &String| judges.iter().flat_map(|it| it.names()).any(|known| is_same_name(known, name));
            let (key, list) = (Name::whole(&id.0[place]), &self.lists[*id]);
            id.0[place] == others[0].0[place]
                && (key.is(Hint::Good) || (key.is(Hint::Container) && !list.names.iter().any(is_judge)))
                && failed.iter().all(|failed| self.lists[*failed].hashes.is_disjoint(&list.hashes))
        };
        !others.is_empty() && others.iter().all(holds_only_answers)
    }
}

pub(super) fn is_inside(inner: &ListId, outer: &ListId) -> bool {
    outer.1 == ListShape::Objects
        && inner.0.starts_with(&outer.0)
        && inner.0.get(outer.0.len()).is_some_and(|key| key == ANY)
}
