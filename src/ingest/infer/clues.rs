//! What speaks for or against a label as the mode. No clue settles it alone: each has points, and they add up.

use super::cases::work_name;
use super::levels::Levels;
use super::long::LongColumn;
use super::paths::Part;
use crate::ingest::names::{Hint, Name, NameMeaning, meaning_of};
use crate::ingest::unfold::Origin;
use crate::study::LabelKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Clue {
    NamedAsMode,
    NamedAsContender,
    /// Files, sheets or lists were kept apart by it.
    KeepsApart,
    ValuesAreSides,
    /// Its values come equally often, or in stretches.
    Planned,
    /// Under its values, the same work was done.
    SharesWork,
    /// Under its values, different work was done.
    OwnWork,
    /// It begins the files' names.
    Leads,
    NamedAsWork,
    ValuesAreWork,
    /// It is named as a repeat, an id or an outcome, or mixes numbers and text as answers do.
    Detail,
    /// `raw` and `results` say what a file is, and not what it is of.
    Generic,
    /// Its values are numbers.
    Numbered,
    /// It lies deep in a record, as what a server replied does, or holds sentences or the names of measures.
    Incidental,
    /// Nearly all rows have one value.
    Lopsided,
    Many,
    /// Its values hardly come again.
    Unrepeated,
    /// Some rows lack it.
    Gaps,
    /// It would pool files whose names say more, as `a` does `a` and `a_tuned`.
    Coarse,
    /// The files that it tells apart measure different things.
    UnlikeFiles,
    Flag,
}

/// A name such as `engine` outweighs the layout, and only a strong sign in the data outweighs such a name.
const POINTS: [(Clue, i32); 21] = [
    (Clue::NamedAsMode, 9),
    (Clue::NamedAsContender, 7),
    (Clue::KeepsApart, 2),
    (Clue::ValuesAreSides, 3),
    (Clue::Planned, 2),
    (Clue::SharesWork, 2),
    (Clue::OwnWork, -3),
    (Clue::Leads, 2),
    (Clue::NamedAsWork, -3),
    (Clue::ValuesAreWork, -6),
    (Clue::Detail, -3),
    (Clue::Generic, -5),
    (Clue::Numbered, -5),
    (Clue::Incidental, -8),
    (Clue::Lopsided, -9),
    (Clue::Many, -4),
    (Clue::Unrepeated, -12),
    (Clue::Gaps, -2),
    (Clue::Coarse, -9),
    (Clue::UnlikeFiles, -6),
    (Clue::Flag, -20),
];

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Clues(u32);

impl Clues {
    pub fn with(self, clue: Clue, holds: bool) -> Self {
        Self(self.0 | u32::from(holds) << clue as u32)
    }

    pub fn has(self, clue: Clue) -> bool {
        self.0 >> clue as u32 & 1 == 1
    }

    pub fn points(self) -> i32 {
        POINTS.iter().filter(|(clue, _)| self.has(*clue)).map(|(_, points)| points).sum()
    }

    /// Of two names for one label. What only finds fault with a name counts if it does so with both.
    pub fn and(self, other: Self) -> Self {
        let of_spelling = [Clue::Detail, Clue::Generic, Clue::Numbered, Clue::Gaps, Clue::Flag];
        let of_spelling = of_spelling.into_iter().fold(Self(0), |all, clue| all.with(clue, true)).0;
        Self(self.0 & other.0 | (self.0 | other.0) & !of_spelling)
    }

    /// Whether its name, its values or the layout say that it was compared, and nothing outweighs that.
    pub fn are_telling(self) -> bool {
        let telling = [Clue::NamedAsMode, Clue::NamedAsContender, Clue::KeepsApart, Clue::ValuesAreSides];
        telling.into_iter().any(|clue| self.has(clue)) && self.points() > 1
    }

    pub fn reason(self) -> &'static str {
        match () {
            () if self.has(Clue::NamedAsMode) || self.has(Clue::NamedAsContender) => {
                "it varies, and is named like something that is compared"
            }
            () if self.has(Clue::ValuesAreSides) => "its values are named like things that are compared",
            () if self.has(Clue::KeepsApart) => "it tells the files, sheets or lists apart",
            () if self.has(Clue::Planned) => "each of its values has a like share of the work",
            () => "nothing else that varies is likelier to be what was compared",
        }
    }

    fn of_values(name: &Name, values: &[String], levels: &Levels) -> Self {
        const MOST_MODES: usize = 64;
        let names = Vec::from_iter(values.iter().take(MOST_MODES).map(|value| Name::whole(value)));
        let [sides, work] = [Hint::Side, Hint::Work].map(|hint| names.iter().filter(|name| name.has(hint)).count());
        let is_contender = name.is_of(Hint::Contender) || Hint::Mode.has_cognate(name.subject());
        Self::default()
            .with(Clue::NamedAsMode, name.is_of(Hint::Mode))
            .with(Clue::NamedAsContender, is_contender && !name.is_of(Hint::Mode))
            .with(Clue::ValuesAreSides, 2 * sides >= names.len() && sides >= work)
            .with(Clue::ValuesAreWork, 3 * work >= names.len() && work > sides && !name.is_of(Hint::Mode))
            .with(Clue::Planned, levels.is_balanced())
            .with(Clue::Lopsided, levels.is_lopsided())
            .with(Clue::Many, levels.count() > MOST_MODES)
    }

    pub fn of_part(part: &Part, levels: &Levels) -> Self {
        let name = Name::whole(&part.name);
        let values = indexmap::IndexSet::<&String>::from_iter(part.values.iter().filter(|it| !it.is_empty()));
        let names = Vec::from_iter(values.iter().map(|value| Name::whole(value)));
        let is_plain =
            |word: &String| [Hint::Container, Hint::Duration, Hint::Summary].iter().any(|it| it.fits_loosely(word));
        let is_generic =
            |own: &Name| own.words.iter().all(|word| is_plain(word) || names.iter().all(|it| it.has_word(word)));
        Self::of_values(&name, &Vec::from_iter(values.iter().copied().cloned()), levels)
            .with(Clue::KeepsApart, true)
            .with(Clue::NamedAsWork, name.is(Hint::Setting))
            .with(Clue::Numbered, part.is_number)
            .with(Clue::Generic, names.iter().all(is_generic))
    }

    pub fn of_column(column: &LongColumn, levels: &Levels) -> Self {
        const LONGEST_NAME: usize = 50;
        let (name, values) = (&column.hints, Vec::from_iter(column.values().map(|cell| cell.to_string())));
        let clues = Self::of_values(name, &values, levels);
        let is_named = clues.has(Clue::NamedAsMode) || clues.has(Clue::NamedAsContender);
        let is_key = column.origin == Origin::Key
            || (column.origin == Origin::Above && ["name", "label"].contains(&column.name));
        let is_mixed = !column.is_numeric() && 4 * column.count(|it| it.numbers) > column.filled();
        let is_detail = !is_work(column) && meaning_of(column.name) != NameMeaning::Unknown;
        let has_gaps = column.filled() < levels.codes.len();
        let may_come_once = is_key || (clues.has(Clue::NamedAsMode) && !clues.has(Clue::Many));
        clues
            .with(Clue::KeepsApart, is_key)
            .with(Clue::Planned, levels.is_blocked())
            .with(Clue::NamedAsWork, !is_named && is_work(column))
            .with(Clue::Detail, !is_named && !is_key && (is_detail || (is_mixed && !levels.is_balanced())))
            .with(Clue::Numbered, column.is_numeric() && !name.is(Hint::Mode))
            .with(Clue::Numbered, is_key && column.name.starts_with("level"))
            .with(
                Clue::Incidental,
                column.origin == Origin::Own && column.name.matches('.').count() > usize::from(is_named && !has_gaps),
            )
            .with(Clue::Incidental, !is_named && values.iter().any(|it| it.len() > LONGEST_NAME))
            .with(Clue::Unrepeated, !may_come_once && 2 * levels.count() > levels.codes.len())
            .with(Clue::Gaps, has_gaps)
            .with(Clue::Flag, column.is_flag() && !is_key)
    }
}

/// Whether its name is that of a setting or of a piece of work.
pub(super) fn is_work(column: &LongColumn) -> bool {
    meaning_of(column.name) == NameMeaning::Label(LabelKind::Work)
        || (column.hints.is_of(Hint::Piece) || work_name(&column.hints).is_some())
}
