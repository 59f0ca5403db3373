//! Settles the design of a study: its mode, its cases, and which other columns are labels or measures.

use std::cell::LazyCell;

use super::cases::{WorkName, kind_of_case, take_case, take_run, work_name};
use super::levels::Levels;
use super::long::{Long, LongColumn};
use super::mode::{Candidate, Claim, Source, candidates, is_text_label, without_modes};
use super::paths::Part;
use crate::ingest::fields::is_same_name;
use crate::ingest::names::{Hint, Name, NameMeaning, meaning_of};
use crate::ingest::recipe::{Use, has_units, label_name};
use crate::ingest::unfold::{Cell, Origin};
use crate::phrase::list;
use crate::stats::{MIN_CASES, MIN_RECORDS};
use crate::study::{Batch, Config, KnownColumn, LabelKind, MeasureId, Role, Row};

/// A column with more values than this is no setting, unless its name says so.
const MOST_SETTINGS: usize = 64;

#[derive(Default)]
pub struct Design {
    /// What the mode is taken from, as the terminal says it.
    pub mode: String,
    /// The other labels that could be the mode: the name for `--mode-from`, and what to call it.
    pub offers: Vec<(String, String)>,
    /// A file holds several modes, or names its own, and so is a run by itself.
    pub files_are_runs: bool,
    /// Labels of work of which no value comes under two modes.
    pub unshared: Vec<String>,
}

/// What is known of the rows so far.
struct Known<'k> {
    modes: Levels,
    /// By the labels of work alone, and by those and the mode.
    work: Levels,
    cells: Levels,
    /// The logarithms of the answered records' times.
    logs: &'k dyn Fn() -> &'k [f64],
}

impl Known<'_> {
    fn add(&mut self, levels: &Levels) {
        (self.work, self.cells) = (self.work.crossed(levels), self.cells.crossed(levels));
    }

    fn bears_on_time(&self, levels: &Levels) -> bool {
        levels.explains((self.logs)(), &self.cells)
    }

    fn is_shared(&self, levels: &Levels) -> bool {
        self.modes.count() == 1 || 2 * levels.shared_by(&self.modes) >= levels.count()
    }

    /// Where every cell has one row, the cells would tell anything.
    fn is_told_by(cells: &Levels, levels: &Levels) -> bool {
        3 * cells.count() <= 2 * cells.codes.len() && cells.determines(levels)
    }
}

/// Whether it has few values, and nearly each comes again.
fn are_few(levels: &Levels) -> bool {
    (2..=MOST_SETTINGS).contains(&levels.count())
        && 10 * levels.counts.iter().filter(|count| **count < 2).count() <= levels.count()
}

/// `batches` hold the records of the long table's tables, and `sides` say which side of a diff each is on.
pub fn design(long: &mut Long, parts: &mut [Part], batches: &[&Batch], sides: &[usize], config: &Config) -> Design {
    let log = |batch: &Batch, row: Row| {
        batch.value(MeasureId::ELAPSED, row).filter(|_| batch.status(row).is_answered()).map_or(f64::NAN, f64::ln)
    };
    let logs = LazyCell::new(|| {
        Vec::from_iter(batches.iter().flat_map(|batch| (0..batch.len() as Row).map(|row| log(batch, row))))
    });
    let medians = LazyCell::new(|| {
        let median = |batch: &&Batch| {
            let mut logs = Vec::from_iter(
                (0..batch.len() as Row)
                    .step_by(1 + batch.len() / 2000)
                    .map(|row| log(batch, row))
                    .filter(|it| it.is_finite()),
            );
            logs.sort_by(f64::total_cmp);
            logs.get(logs.len() / 2).copied()
        };
        Vec::from_iter(batches.iter().map(median))
    });
    count_runs(parts, &|| &medians[..]);
    if let Some(name) = &config.case_from {
        let named = long.columns.iter_mut().filter(|column| is_same_name(column.name, name));
        named.for_each(|column| column.used = Use::of(Role::Case, "it was named as the case"));
    }
    let (mut design, modes, names) = take_mode(long, parts, config);
    let everything = Levels::of(vec![0; modes.codes.len()]);
    let logs = || &logs[..];
    let mut known = Known { cells: modes.clone(), modes, work: everything, logs: &logs };
    for column in long
        .columns
        .iter_mut()
        .filter(|it| it.used.role.is_none_or(|role| matches!(role, Role::Work | Role::Group | Role::Case)))
    {
        let may_name_mode = column.words().next().is_some_and(|word| names.iter().any(|mode| word.contains(mode)));
        if let Some(levels) = may_name_mode.then(|| without_modes(column, &known.modes, &names)).flatten() {
            column.replace_levels(levels);
            column.used.names_mode = true;
        }
    }
    let renamed = Vec::from_iter(long.columns.iter().map(|column| column.used.names_mode));
    take_run(long, &known.modes);
    // What names a setting comes first, so that what only follows from the settings is seen to do so.
    let is_early = |column: &LongColumn| {
        let is_setting = meaning_of(column.name) == NameMeaning::Label(LabelKind::Work);
        work_name(&column.hints).is_none() && (is_setting || (is_text_label(column) && !column.is_flag()))
    };
    for column in long.columns.iter_mut().filter(|column| column.used.role.is_some() || is_early(column)) {
        settle(column, &mut known, config, &mut design);
    }
    for place in 0..parts.len() {
        settle_part(parts, place, (&long.heights, sides), &mut known, (&design, &|| &medians[..]));
    }
    take_case(long, &known.modes, known.work.count() > 1);
    for column in long.columns.iter_mut().filter(|column| column.used.role.is_none()) {
        settle(column, &mut known, config, &mut design);
    }
    for (column, names_mode) in long.columns.iter_mut().zip(renamed) {
        let is_ours = [KnownColumn::Mode, KnownColumn::Case, KnownColumn::Run]
            .iter()
            .flat_map(|it| it.names())
            .any(|it| is_same_name(it, column.name));
        let (role, used) = (column.used.role.unwrap_or(Role::Ignored), column.used);
        let is_asked = config.names_label(column.name) && !is_ours && role > Role::Id;
        let is_measure = matches!(role, Role::Measure | Role::Lower | Role::Higher);
        column.used = Use {
            also: match role {
                Role::Case if !is_ours => Some(kind_of_case(column)),
                Role::Mode | Role::Run if !is_ours => Some(LabelKind::Detail),
                _ if is_measure && column.origin == Origin::Own && is_setting_too(column, &known) => {
                    Some(LabelKind::Work)
                }
                _ => (is_asked || (is_measure && column.is_flag() && meaning_of(column.name) == NameMeaning::Unknown))
                    .then_some(LabelKind::Detail),
            },
            is_whole: !is_ours && role != Role::Mode && column.is_whole() && !column.hints.has_word("version"),
            is_flag: column.is_flag(),
            marks_presence: is_measure && is_told_by_blanks(column, &known),
            names_mode,
            ..used
        };
    }
    design
}

/// How many times as long the slowest value of a part takes as the fastest, among files that are otherwise alike.
fn spread(parts: &[Part], place: usize, medians: &[Option<f64>]) -> f64 {
    let others = |file: usize| {
        Vec::from_iter(
            parts
                .iter()
                .enumerate()
                .filter(|(other, it)| {
                    *other != place && it.role.is_none_or(|role| role != Role::Run && role != Role::Ignored)
                })
                .map(|(_, it)| &it.values[file]),
        )
    };
    let mut alike = indexmap::IndexMap::<_, Vec<(&String, f64)>>::new();
    for (file, median) in medians.iter().enumerate() {
        alike.entry(others(file)).or_default().extend(median.map(|median| (&parts[place].values[file], median)));
    }
    let mut by_value = indexmap::IndexMap::<&String, Vec<f64>>::new();
    for files in alike.values().filter(|files| files.len() > 1) {
        let usual = files.iter().map(|(_, median)| median).sum::<f64>() / files.len() as f64;
        files.iter().for_each(|(value, median)| by_value.entry(value).or_default().push(median - usual));
    }
    let effects = by_value.values().map(|effects| effects.iter().sum::<f64>() / effects.len() as f64);
    (effects.clone().fold(0.0, f64::max) - effects.fold(0.0, f64::min)).exp()
}

type Medians<'m> = &'m dyn Fn() -> &'m [Option<f64>];

/// Numbers from 1 up count runs, if something else tells the files apart and the times do not depend on them.
fn count_runs(parts: &mut [Part], medians: Medians) {
    for place in 0..parts.len() {
        let (part, open) = (&parts[place], parts.iter().filter(|part| part.role.is_none()).count());
        let is_named = part.name == "r" || Name::whole(&part.name).is(Hint::Repeat);
        let is_bare = (part.name.starts_with("file") || part.name.starts_with("folder")) && open > 1;
        if part.role.is_none() && part.counts_up() && (is_named || (is_bare && spread(parts, place, medians()) < 1.5)) {
            let part = &mut parts[place];
            (part.role, part.reason) =
                (Some(if part.is_of_folder { Role::Ignored } else { Role::Run }), "it counts from 1 up, as runs do");
        }
    }
}

/// Gives the rows' modes, and the name of each.
fn take_mode(long: &mut Long, parts: &mut [Part], config: &Config) -> (Design, Levels, Vec<String>) {
    let found = candidates(long, parts, config.mode_from.as_deref());
    let chosen = found.first().filter(|first| first.claim < Claim::Offered);
    let described = |source: Source| match source {
        Source::Column(place) => {
            (label_name(long.columns[place].name).into_owned(), format!("`{}`", long.columns[place].name))
        }
        Source::Part(place) => {
            let values = indexmap::IndexSet::<&String>::from_iter(&parts[place].spelled);
            (parts[place].name.clone(), list(values, 3))
        }
    };
    let is_offered = |it: &&Candidate| match chosen {
        Some(mode) if mode.claim == Claim::Said => {
            it.claim < Claim::Path
                && it.claim != Claim::Said
                && config.mode_from.is_none()
                && !mode.levels.determines(&it.levels)
        }
        Some(mode) => (it.claim <= Claim::Planned || mode.claim > Claim::Planned) && !mode.levels.restates(&it.levels),
        None => true,
    };
    let offers = found.iter().filter(is_offered).take(2).map(|it| described(it.source)).collect();
    let mut design = Design { mode: "the file's name".to_owned(), offers, ..Design::default() };
    let Some(Candidate { source, claim, levels }) = chosen else {
        return (design, Levels::of(vec![0; long.heights.iter().sum()]), Vec::new());
    };
    let has_own = long.columns.iter().any(|column| column.used.role == Some(Role::Mode));
    let names = match *source {
        Source::Part(place) => {
            let part = &mut parts[place];
            design.mode = format!("the {}'s name", if part.is_of_folder { "folder" } else { "file" });
            (part.role, part.reason) = (Some(Role::Mode), claim.reason());
            // `--path` overrules a column.
            let own = long.columns.iter_mut().filter(|column| column.used.role == Some(Role::Mode));
            own.for_each(|column| column.used = Use::of(Role::Work, "the path names the mode"));
            Vec::from_iter(indexmap::IndexSet::<String>::from_iter(part.values.iter().cloned()))
        }
        Source::Column(place) => {
            let (tables, column) = (Levels::of_tables(0..long.heights.len(), &long.heights), &mut long.columns[place]);
            design.mode = format!("`{}`", column.name);
            design.files_are_runs =
                is_same_name(column.name, "mode") || config.maps_mode_to(column.name) || !tables.determines(levels);
            // The study sets a column that is asked for in the place of the table's own mode.
            if column.used.role != Some(Role::Mode) {
                column.used = Use::of(if has_own { Role::Detail } else { Role::Mode }, claim.reason());
            }
            column.all_values().iter().map(Cell::to_string).collect()
        }
    };
    (design, levels.clone(), names)
}

fn settle_part(
    parts: &mut [Part],
    place: usize,
    (heights, sides): (&[usize], &[usize]),
    known: &mut Known,
    (design, medians): (&Design, Medians),
) {
    let (part, levels) = (&parts[place], Levels::of_tables(parts[place].values.iter(), heights));
    let by_file = Levels::by(part.values.iter());
    let tells_side = sides.iter().any(|side| *side > 0) && by_file.determines(&Levels::by(sides.iter()));
    let is_setting =
        part.is_number && !part.counts_up() && !part.name.starts_with("file") && !part.name.starts_with("folder");
    let (role, reason) = match part.role {
        Some(role) => (role, part.reason),
        None if tells_side || known.cells.determines(&levels) => (Role::Ignored, "other labels already say it"),
        None if is_setting || Name::whole(&part.name).is(Hint::Setting) => {
            (Role::Work, "it is a setting in the files' names")
        }
        None if design.files_are_runs && known.is_shared(&levels) && spread(parts, place, medians()) >= 2.0 => {
            (Role::Work, "the times depend on it")
        }
        None if design.files_are_runs => (Role::Ignored, "each file is a run"),
        None if known.modes.count() == 1 || levels.shared_by(&known.modes) > 0 => {
            (Role::Work, "the modes have its values in common")
        }
        None => (if part.is_of_folder { Role::Ignored } else { Role::Run }, "it only tells a mode's files apart"),
    };
    if role == Role::Work {
        known.add(&levels);
    }
    (parts[place].role, parts[place].reason) = (Some(role), reason);
}

fn settle(column: &mut LongColumn, known: &mut Known, config: &Config, design: &mut Design) {
    if column.used.role.is_none() {
        let (role, reason) = role_of(column, known);
        column.used = match role {
            Role::Measure | Role::Ignored if config.names_label(column.name) && column.filled() > 0 => {
                Use::of(Role::Detail, "an option names it as a label")
            }
            Role::Measure if column.origin > Origin::Key => {
                Use::of(Role::Ignored, "one value stands for several records")
            }
            _ => Use::of(role, reason),
        };
    }
    if let Some(levels) = matches!(column.used.role, Some(Role::Work | Role::Group)).then(|| column.levels()).flatten()
    {
        let names_work = column.hints.is_of(Hint::Setting) || column.hints.is_of(Hint::Piece);
        if names_work
            && known.modes.count() > 1
            && levels.count() > known.modes.count()
            && levels.shared_by(&known.modes) == 0
        {
            design.unshared.push(column.name.to_owned());
        }
        known.add(levels);
    }
}

fn role_of(column: &LongColumn, known: &Known) -> (Role, &'static str) {
    const BY_NAME: &str = "its name says so";
    let (meaning, name) = (meaning_of(column.name), &column.hints);
    let (is_flag, is_measure) = (column.is_flag(), matches!(meaning, NameMeaning::Measure(_) | NameMeaning::Time(..)));
    let is_number =
        column.is_numeric() || (is_measure && column.count(|it| it.numbers) > 0) || column.views().any(has_units);
    let is_setting = meaning == NameMeaning::Label(LabelKind::Work) || name.is_of(Hint::Mode);
    let is_piece = work_name(name).is_some_and(|it| it != WorkName::Bare);
    let says_nothing = column.origin == Origin::Above
        && (name.is_clock() || Name::whole(column.name).has(Hint::Summary) || name.last() == "index");
    match meaning {
        _ if column.filled() == 0 => return (Role::Ignored, "it is empty"),
        _ if says_nothing => return (Role::Ignored, "it is about the file, and no single record"),
        _ if column.count(|it| it.instants) > 0 && column.levels().is_none_or(|it| !are_few(it)) => {
            return (Role::Id, "it holds dates");
        }
        _ if is_measure && !is_setting && (is_number || is_flag) => return (Role::Measure, BY_NAME),
        NameMeaning::Label(LabelKind::Unique) if !is_piece && !name.is_of(Hint::Block) && !name.is_of(Hint::Mode) => {
            return (Role::Id, BY_NAME);
        }
        _ => {}
    }
    let Some(levels) = column.levels() else {
        let counts_rows = column.is_whole() && column.count(|it| it.falls) == 0;
        return match meaning {
            NameMeaning::Unknown if is_number && !counts_rows => (Role::Measure, "it has many numbers"),
            _ => (Role::Id, "it has too many values for a group"),
        };
    };
    let (is_few, is_shared) = (are_few(levels), known.is_shared(levels));
    let counts_up =
        column.is_whole() && column.range().0 <= 1.0 && column.range().1 - column.range().0 < levels.count() as f64;
    let is_block =
        name.is_of(Hint::Block) && is_few && levels.crossed(&known.modes).count() * MIN_RECORDS <= levels.codes.len();
    let is_of_failure = || {
        column.all_values().iter().position(|it| *it == Cell::Blank).is_some_and(|blank| {
            levels.codes.iter().zip((known.logs)()).all(|(code, log)| *code as usize == blank || log.is_nan())
                && (known.logs)().iter().any(|it| it.is_finite())
        })
    };
    let is_inner = column.origin == Origin::Own
        && column
            .name
            .split_once('.')
            .is_some_and(|(outer, _)| !column.name.contains(' ') && !Name::whole(outer).is(Hint::Context));
    let is_open = meaning == NameMeaning::Unknown && !is_setting && !is_piece && column.origin != Origin::Key;
    match () {
        () if is_open && is_number && !is_flag && !is_few => {
            (Role::Measure, "its numbers are many, or do not come again")
        }
        () if is_open && is_number && levels.count() == 1 => (Role::Measure, "it holds numbers"),
        () if !(is_open && (is_number || is_flag)) && known.modes.determines(levels) => {
            (Role::Detail, "it is the same in all of a mode's records")
        }
        () if !is_number && !is_flag && is_of_failure() => (Role::Detail, "only records that failed have it"),
        () if is_setting || column.origin == Origin::Key && !name.is(Hint::Repeat) => {
            (Role::Work, "it names a setting")
        }
        () if is_block => (Role::Work, "each of its values has many records, and conditions of its own"),
        () if is_piece && work_name(name) == Some(WorkName::Piece) && levels.count() < MIN_CASES => {
            (Role::Work, "it names a few kinds of work")
        }
        () if is_piece => (Role::Detail, "it names a piece of work"),
        () if name.is_of(Hint::Repeat) && (counts_up || !is_few) => (Role::Detail, "it counts repeats"),
        () if is_few && is_shared && !Known::is_told_by(&known.cells, levels) && known.bears_on_time(levels) => {
            (Role::Work, "it has few values, and the times depend on them")
        }
        () if !is_open || (is_inner && !is_number && !is_flag) => (Role::Detail, BY_NAME),
        () if !is_number && !is_flag => (Role::Work, "it is text whose values come again"),
        () if known.work.count() > 1 && Known::is_told_by(&known.work, levels) => {
            (Role::Detail, "it follows from the labels of work")
        }
        () if !is_shared || Known::is_told_by(&known.cells, levels) => {
            (Role::Measure, "it follows from the mode and the work, as a result does")
        }
        () if is_flag && levels.crossed(&known.modes).is_balanced() => {
            (Role::Work, "each mode has both its values equally often")
        }
        () if is_flag => (Role::Measure, "it says yes or no, in no planned way"),
        () if counts_up && 2 * levels.crossed(&known.cells).count() > levels.codes.len() => {
            (Role::Detail, "it counts repeats")
        }
        () if levels.is_balanced() || levels.is_blocked() || is_ladder(column) => {
            (Role::Work, "it has few values, which come as planned ones do")
        }
        () => (Role::Measure, "its numbers come in no planned way"),
    }
}

/// Whether each value is well above the one before, as sizes are.
fn is_ladder(column: &LongColumn) -> bool {
    let mut values = Vec::from_iter(column.values().filter_map(Cell::number));
    values.sort_by(f64::total_cmp);
    values.windows(2).all(|pair| pair[1] >= 1.5 * pair[0])
        && values.first() >= Some(&1.0)
        && values.last() >= Some(&4.0)
}

/// A column that is named like a result may still have been set, as a `quality` of 4 or 16 is.
fn is_setting_too(column: &LongColumn, known: &Known) -> bool {
    let may_be_set =
        column.is_whole() && !column.is_flag() && !matches!(meaning_of(column.name), NameMeaning::Time(..));
    may_be_set.then(|| column.levels()).flatten().is_some_and(|levels| {
        let is_planned = is_ladder(column) || (levels.is_balanced() && !column.hints.has(Hint::Count));
        are_few(levels)
            && is_planned
            && known.is_shared(levels)
            && !Known::is_told_by(&known.cells, levels)
            && known.bears_on_time(levels)
    })
}

/// Whether the records that have this measure take another time than those that lack it, as cold starts do.
fn is_told_by_blanks(column: &LongColumn, known: &Known) -> bool {
    let rows = known.cells.codes.len();
    if column.filled() == rows || column.views().map(|view| view.height()).sum::<usize>() < rows {
        return false;
    }
    let levels = Levels::by(column.views().flat_map(|view| view.cells().map(Cell::is_blank)));
    known.is_shared(&levels) && known.bears_on_time(&levels)
}
