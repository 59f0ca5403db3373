//! Which label is the mode: the one whose values are set against each other.

use indexmap::{IndexMap, IndexSet};

use super::cases::work_name;
use super::clues::{Clue, Clues, is_work};
use super::labels::are_few;
use super::levels::Levels;
use super::long::{Long, LongColumn};
use super::paths::Part;
use crate::ingest::fields::is_same_name;
use crate::ingest::names::{Hint, Name, NameMeaning, TimeName, meaning_of};
use crate::ingest::recipe::{Use, has_units, label_name, without_mode};
use crate::ingest::unfold::{Cell, Origin};
use crate::phrase::list;
use crate::stats::MIN_CASES;
use crate::study::{Config, LabelKind, Role, shell_word};

/// With fewer points a label is only offered, unless it is alone, or else files or keys would be the modes.
const ENOUGH: i32 = 2;
/// With fewer it is never the mode by itself.
const LEAST: i32 = -9;

#[derive(Default)]
pub struct Design {
    /// What the mode is taken from, as the terminal says it.
    pub mode: String,
    /// What else could be compared, and the option that does so.
    pub offers: Vec<(String, String)>,
    /// A column says that it is the mode, so labels of work are not offered.
    pub is_said: bool,
    /// A file holds several modes, or names its own, and so is a run by itself.
    pub files_are_runs: bool,
    /// The labels that say what work was done, and whether no value of each comes under two modes.
    pub tasks: IndexMap<String, bool>,
    /// The other settings that change with the mode.
    pub confounders: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Part(usize),
    Column(usize),
}

struct Candidate {
    source: Source,
    /// An option, a recipe or its own name says that it is the mode.
    is_said: bool,
    clues: Clues,
    levels: Levels,
}

pub(super) fn is_text_label(column: &LongColumn) -> bool {
    column.used.role.is_none()
        && column.filled() > 0
        && !column.is_numeric()
        && !column.views().any(has_units)
        && column.count(|it| it.instants) == 0
}

pub fn names_modes(name: &Name) -> bool {
    name.is_of(Hint::Mode) || name.is_of(Hint::Contender) || name.words == ["mode"]
}

/// As `config_id` is, whose numbers stand for names.
pub(super) fn is_numbered_rival(name: &Name) -> bool {
    name.words.len() == 2 && Hint::Naming.fits(name.last()) && names_modes(name)
}

/// The levels of a column that could be the mode: text or keys that vary, or numbers that stand for names.
fn rival_levels<'c>(column: &'c LongColumn) -> Option<&'c Levels> {
    let name = &column.hints;
    let is_key = column.origin == Origin::Key;
    let is_coded = is_numbered_rival(name) || (name.is(Hint::Mode) && TimeName::of(column.name).is_none());
    let is_open = column.used.role.is_none() && (is_text_label(column) || is_key || is_coded);
    let levels = (is_open && !(is_key && name.is(Hint::Repeat))).then(|| column.levels())??;
    // `system` may be the time in the kernel.
    let are_names = !column.is_numeric() || is_key || are_few(levels);
    let is_filled = 2 * column.filled() > column.views().map(|view| view.height()).sum();
    let has_warm_up = || column.words().any(|value| Name::whole(value).is(Hint::WarmUp));
    // Many ids or prompts are the cases, and outcomes come in no planned way.
    let is_few = levels.count() < MIN_CASES;
    let is_free = match meaning_of(column.name) {
        _ if is_key || names_modes(name) => true,
        _ if work_name(name).is_some() || name.is_of(Hint::Piece) => is_few,
        NameMeaning::Unknown | NameMeaning::Label(LabelKind::Work) => true,
        NameMeaning::Measure(_) if name.is_of(Hint::Score) => false,
        _ => {
            column.is_flag()
                || (is_few && levels.is_balanced() && !name.is_of(Hint::Repeat) && !name.is_of(Hint::Block))
        }
    };
    (is_free && are_names && is_filled && column.values().nth(1).is_some() && !has_warm_up()).then_some(levels)
}

/// Whether a column tells several modes apart, so that the files' names are not needed for it.
pub fn has_own_modes(long: &Long) -> bool {
    long.columns.iter().any(|column| match column.used.role == Some(Role::Mode) || is_same_name(column.name, "mode") {
        true => column.values().nth(1).is_some(),
        false => rival_levels(column).is_some_and(|levels| Clues::of_column(column, levels).are_telling()),
    })
}

/// Each label with the clues that it gives by itself. `asked` is the one that `--mode-from` names.
fn candidates(long: &Long, parts: &[Part], asked: Option<&str>) -> Vec<Candidate> {
    let is_said = |name: &str, role: Option<Role>| {
        role == Some(Role::Mode)
            || (asked.is_some_and(|it| is_same_name(it, name)) && role.is_none_or(|role| role > Role::Phase))
    };
    let subjects = long.subjects();
    let leading = parts.iter().position(|part| part.role.is_none() && !part.is_of_folder);
    let of_parts = parts.iter().enumerate().filter_map(|(place, part)| {
        let is_said = is_said(&part.name, part.role);
        let levels = (is_said || part.role.is_none()).then(|| Levels::of_tables(part.values.iter(), &long.heights))?;
        let clues = Clues::of_part(part, &levels)
            .with(Clue::Leads, leading == Some(place))
            .with(Clue::UnlikeFiles, parts.len() > 1 && subjects.determines(&Levels::by(part.values.iter())));
        Some(Candidate { source: Source::Part(place), is_said, clues, levels })
    });
    let has_values = long.columns.iter().any(|it| it.hints.last() == "value" && it.used.role == Some(Role::Time));
    let of_columns = long.columns.iter().enumerate().filter_map(|(place, column)| {
        let is_said = is_said(column.name, column.used.role);
        let levels = if is_said { column.levels() } else { rival_levels(column) }?.clone();
        let names_measures = has_values && column.words().any(|it| Name::whole(it).is(Hint::Duration));
        let clues = Clues::of_column(column, &levels).with(Clue::Incidental, names_measures);
        Some(Candidate { source: Source::Column(place), is_said, clues, levels })
    });
    of_parts.chain(of_columns).collect()
}

/// Adds the clues that lie in how the labels stand to each other, and to the settings and cases.
fn relate(found: &mut [Candidate], long: &Long) {
    let is_setting = |it: &&LongColumn| match it.used.role {
        Some(role) => matches!(role, Role::Case | Role::Work | Role::Group),
        None => it.is_whole() && is_work(it),
    };
    let settings = long.columns.iter().filter(is_setting).filter_map(LongColumn::levels);
    let others = found.iter().filter(|it| !it.clues.has(Clue::Flag)).map(|it| &it.levels).chain(settings);
    let others = Vec::from_iter(others.filter(|it| 2 * it.count() <= it.codes.len()));
    let cases = long.columns.iter().filter(|it| it.used.role == Some(Role::Case) || it.hints.is_of(Hint::Piece));
    let is_shared = |case: &&Levels| found.iter().any(|it| case.is_mostly_shared_by(&it.levels));
    let cases = Vec::from_iter(cases.filter_map(LongColumn::levels).filter(is_shared));
    let of_path = found.iter().filter(|it| matches!(it.source, Source::Part(_)));
    let of_path = of_path.rev().max_by_key(|it| it.clues.points());
    let related = |own: &Candidate| {
        let work = others.iter().filter(|other| !own.levels.determines(other));
        let shares_work = work.map(|it| it.is_mostly_shared_by(&own.levels)).reduce(|all, it| all && it);
        let is_finer = |it: &Levels| it.count() > own.levels.count() && it.determines(&own.levels);
        // A column may have settings of its own, such as versions, so only cases that another label shares count against it.
        let has_own_work = || matches!(own.source, Source::Part(_)) || cases.iter().copied().any(is_finer);
        let names = found.iter().filter(|it| it.levels.restates(&own.levels)).map(|it| it.clues);
        let plain = names.filter(|it| !it.has(Clue::Incidental)).reduce(Clues::and);
        plain
            .unwrap_or(own.clues)
            .with(Clue::SharesWork, shares_work == Some(true))
            .with(Clue::OwnWork, shares_work == Some(false) && has_own_work())
            .with(Clue::Coarse, of_path.is_some_and(|it| is_finer(&it.levels)))
    };
    let clues = Vec::from_iter(found.iter().map(related));
    found.iter_mut().zip(clues).for_each(|(it, clues)| it.clues = clues);
}

/// The labels that may be the mode, the likeliest first.
fn ranked(long: &Long, parts: &[Part], asked: Option<&str>) -> Vec<Candidate> {
    let mut found = candidates(long, parts, asked);
    let own = foldhash::HashMap::from_iter(found.iter().map(|it| (it.source, it.clues)));
    if !found.iter().any(|it| it.is_said) {
        relate(&mut found, long);
    }
    found.sort_by_cached_key(|it| {
        // Of the names of one label, a file's is the best, then a column's, and last a folder's.
        let (name, naming) = match it.source {
            Source::Part(place) => (&*parts[place].name, if parts[place].is_of_folder { 2 } else { 0 }),
            Source::Column(place) => (long.columns[place].name, 1),
        };
        // A plain `model` goes before a `judge_model`.
        let words = Name::of(name);
        let strength = [Hint::Mode, Hint::Contender].iter().find_map(|hint| hint.strength(words.subject()));
        let hint = strength.map(|it| (words.words[0] != words.subject() || words.words.len() > 2, it));
        let is_asked = asked.is_some_and(|asked| is_same_name(asked, name));
        let own = own[&it.source];
        let size = if own.are_telling() { 0 } else { it.levels.count() };
        let name_order = (!own.are_telling(), naming, -own.points(), hint.unwrap_or((true, usize::MAX)));
        (!is_asked, !it.is_said, -it.clues.points(), name_order, size, it.source)
    });
    found
}

/// The levels of a column once the modes' names are taken out of its values, if the modes then share them.
pub(super) fn without_modes(column: &LongColumn, modes: &Levels, names: &[String]) -> Option<Levels> {
    let levels = column.levels().filter(|levels| levels.count() > modes.count() && modes.count() > 1)?;
    // The id of a request may hold its mode too, and names no work.
    (2 * levels.count() <= levels.codes.len()).then_some(())?;
    let bare = |(value, mode): (&Cell, Option<u32>)| without_mode(&value.to_string(), names.get(mode? as usize)?);
    let values: Vec<String> = column.all_values().iter().zip(levels.sole(modes)).map(bare).collect::<Option<_>>()?;
    let merged = Levels::by(values.iter());
    (merged.count() < levels.count())
        .then(|| Levels::of(levels.codes.iter().map(|code| merged.codes[*code as usize]).collect()))
}

pub fn offer_of(column: &str) -> (String, String) {
    (format!("`{column}`"), format!("--mode-from {}", shell_word(&label_name(column))))
}

pub fn offer_of_part(part: &Part) -> (String, String) {
    let named = part.spelled.iter().map(String::as_str).filter(|it| !it.is_empty());
    let rest = part.spelled.iter().any(String::is_empty).then_some("the rest");
    (list(IndexSet::<&str>::from_iter(named.chain(rest)), 3), offer_of(&part.name).1)
}

/// Gives the rows' modes, and the name of each.
pub(super) fn take_mode(long: &mut Long, parts: &mut [Part], config: &Config) -> (Design, Levels, Vec<String>) {
    let found = ranked(long, parts, config.mode_from.as_deref());
    let keeps_apart = |it: &Candidate| it.clues.has(Clue::KeepsApart);
    let least = if found.len() == 1 || found.iter().any(keeps_apart) { LEAST } else { ENOUGH };
    let chosen = found.iter().find(|it| it.is_said || keeps_apart(it) || it.clues.points() >= least);
    let described = |source: Source| match source {
        Source::Column(place) => offer_of(long.columns[place].name),
        Source::Part(place) => offer_of_part(&parts[place]),
    };
    let is_offered = |it: &&Candidate| match chosen {
        Some(mode) if mode.is_said => {
            it.clues.are_telling() && !it.is_said && config.mode_from.is_none() && !mode.levels.determines(&it.levels)
        }
        Some(mode) if mode.levels.restates(&it.levels) => false,
        _ => !it.clues.has(Clue::Unrepeated),
    };
    let offers = found.iter().filter(is_offered).map(|it| described(it.source)).collect();
    let is_said = chosen.is_some_and(|it| it.is_said && (it.levels.count() > 1 || config.mode_from.is_some()));
    let mut design = Design { mode: "the file's name".to_owned(), offers, is_said, ..Design::default() };
    let Some(Candidate { source, is_said, clues, levels }) = chosen else {
        return (design, Levels::of(vec![0; long.heights.iter().sum()]), Vec::new());
    };
    let reason = if *is_said { "it was named as the mode" } else { clues.reason() };
    let has_own = long.columns.iter().any(|column| column.used.role == Some(Role::Mode));
    let names = match *source {
        Source::Part(place) => {
            let part = &mut parts[place];
            design.mode = format!("the {}'s name", if part.is_of_folder { "folder" } else { "file" });
            (part.role, part.reason) = (Some(Role::Mode), reason);
            // `--path` overrules a column.
            let own = long.columns.iter_mut().filter(|column| column.used.role == Some(Role::Mode));
            own.for_each(|column| column.used = Use::of(Role::Work, "the path names the mode"));
            Vec::from_iter(IndexSet::<String>::from_iter(part.values.iter().cloned()))
        }
        Source::Column(place) => {
            let (tables, column) =
                (|| Levels::of_tables(0..long.heights.len(), &long.heights), &mut long.columns[place]);
            design.mode = format!("`{}`", column.name);
            design.files_are_runs =
                is_same_name(column.name, "mode") || config.maps_mode_to(column.name) || !tables().determines(levels);
            // The study sets a column that is asked for in the place of the table's own mode.
            if column.used.role != Some(Role::Mode) {
                column.used = Use::of(if has_own { Role::Detail } else { Role::Mode }, reason);
            }
            column.all_values().iter().map(Cell::to_string).collect()
        }
    };
    (design, levels.clone(), names)
}
