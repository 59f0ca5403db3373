//! The tables of a study as one long table, in which columns of one name are one column.

use std::cell::OnceCell;

use indexmap::IndexMap;

use super::levels::Levels;
use crate::ingest::fields::{flag, is_same_name, letters};
use crate::ingest::names::Name;
use crate::ingest::recipe::{Use, Worked};
use crate::ingest::unfold::{Cell, Origin, Profile, View};
use crate::study::{MOST_GROUPS, Role};

pub struct Long<'t> {
    pub columns: Vec<LongColumn<'t>>,
    /// Of each table.
    pub heights: Vec<usize>,
}

pub struct LongColumn<'t> {
    pub name: &'t str,
    pub hints: Name,
    pub origin: Origin,
    pub used: Use,
    /// The place of each table that has the column, its place in that table, and its cells.
    pub pieces: Vec<(usize, usize, View<'t>)>,
    /// The first row of each piece in the long table, and that table's height.
    firsts: Vec<usize>,
    height: usize,
    levels: OnceCell<Option<(Levels, Vec<Cell<'t>>)>>,
}

impl<'t> Long<'t> {
    /// Each table comes with its height. A tool's records have no table.
    pub fn of(tables: impl Iterator<Item = (Option<&'t Worked>, usize)>) -> Self {
        let (tables, heights): (Vec<_>, Vec<usize>) = tables.unzip();
        let (mut columns, mut first, height) = (IndexMap::<_, LongColumn>::new(), 0, heights.iter().sum());
        for (table, worked) in tables.into_iter().enumerate() {
            for (place, (view, used)) in worked.into_iter().flat_map(|it| it.table.views().zip(&it.uses)).enumerate() {
                // One table may name its runs where another only counts its repeats.
                let counts_runs = is_same_name(view.name(), "run") && view.profile().is_numeric();
                // `cpu` and `cpu%` are two columns, though they have the same letters.
                let mut key = (Vec::from_iter(letters(view.name())), used.role, counts_runs);
                if columns.get(&key).is_some_and(|column| column.pieces.last().is_some_and(|it| it.0 == table)) {
                    key.0 = format!(" {}", view.name()).into_bytes();
                }
                let column = columns.entry(key).or_insert_with(|| LongColumn {
                    name: view.name(),
                    hints: Name::of(view.name()),
                    origin: view.column.origin,
                    used: *used,
                    pieces: Vec::new(),
                    firsts: Vec::new(),
                    height,
                    levels: OnceCell::new(),
                });
                column.origin = column.origin.min(view.column.origin);
                column.pieces.push((table, place, view));
                column.firsts.push(first);
            }
            first += heights[table];
        }
        Self { columns: columns.into_values().collect(), heights }
    }

    /// Tells the tables apart by what they measure: their time, or all their columns if they have none.
    pub fn subjects(&self) -> Levels {
        let mut subjects = vec![Vec::new(); self.heights.len()];
        let has_time = self.columns.iter().any(|it| it.used.role == Some(Role::Time));
        for (place, column) in self.columns.iter().enumerate() {
            let counts = !has_time || column.used.role == Some(Role::Time);
            column.pieces.iter().filter(|_| counts).for_each(|(table, ..)| subjects[*table].push(place));
        }
        Levels::by(subjects.iter())
    }

    /// What was settled, by the place of each table and column.
    pub fn into_uses(self) -> Vec<(usize, usize, Use)> {
        let uses = self
            .columns
            .iter()
            .flat_map(|column| column.pieces.iter().map(|(table, place, _)| (*table, *place, column.used)));
        uses.collect()
    }
}

impl<'t> LongColumn<'t> {
    pub fn views(&self) -> impl Iterator<Item = View<'t>> + Clone {
        self.pieces.iter().map(|(.., view)| *view)
    }

    pub fn count(&self, of: impl Fn(&Profile) -> usize) -> usize {
        self.views().map(|view| of(view.profile())).sum()
    }

    pub fn filled(&self) -> usize {
        self.count(|profile| profile.filled())
    }

    /// The least and the greatest number.
    pub fn range(&self) -> (f64, f64) {
        let ranges = self.views().map(|view| view.profile().range);
        ranges.fold((f64::INFINITY, f64::NEG_INFINITY), |all, own| (all.0.min(own.0), all.1.max(own.1)))
    }

    /// Whether its levels fill its range of whole numbers, as the numbers of rows or of processes do.
    pub fn has_no_gaps(&self, levels: &Levels) -> bool {
        let (least, greatest) = self.range();
        greatest - least < levels.count() as f64
    }

    pub fn words(&self) -> impl Iterator<Item = &'t str> + Clone {
        self.views().flat_map(View::words)
    }

    /// A tenth of the cells may be text, such as `timeout`.
    pub fn is_numeric(&self) -> bool {
        let numbers = self.count(|profile| profile.numbers + profile.durations);
        numbers > 0 && 10 * (self.filled() - numbers) <= numbers
    }

    pub fn is_whole(&self) -> bool {
        self.count(|profile| profile.numbers - profile.fractions) == self.filled()
    }

    /// Whether all its values are yes or no, in any spelling.
    pub fn is_flag(&self) -> bool {
        let (low, high) = self.range();
        low >= 0.0
            && high <= 1.0
            && self.count(|it| it.fractions + it.instants + it.durations) == 0
            && self.words().all(|it| flag(it).is_some())
    }

    /// Its values, unless there are too many for a label that groups.
    pub fn levels(&self) -> Option<&Levels> {
        self.levels
            .get_or_init(|| self.levels_up_to(if self.is_numeric() { 1000 } else { MOST_GROUPS }))
            .as_ref()
            .map(|(levels, _)| levels)
    }

    /// The value of each of [`Self::levels`], without the blank one.
    pub fn values(&self) -> impl Iterator<Item = Cell<'t>> + Clone {
        self.all_values().iter().copied().filter(|cell| *cell != Cell::Blank)
    }

    pub fn all_values(&self) -> &[Cell<'t>] {
        self.levels().and(self.levels.get()).and_then(Option::as_ref).map_or(&[], |(_, values)| values)
    }

    pub fn replace_levels(&mut self, levels: Levels) {
        if let Some(Some((own, _))) = self.levels.get_mut() {
            *own = levels;
        }
    }

    pub fn levels_up_to(&self, most: usize) -> Option<(Levels, Vec<Cell<'t>>)> {
        let (mut known, mut values, mut codes) =
            (foldhash::HashMap::default(), Vec::new(), Vec::with_capacity(self.height));
        let is_whole = self.is_whole();
        let mut code_of = |cell: Cell<'t>| {
            let key = match cell {
                Cell::Blank => ("", 0, 0),
                Cell::Text(text) => (text, 0, 0),
                Cell::Decimal(number, _) if is_whole => ("", number as i64, 1),
                Cell::Decimal(number, places) => ("", number.to_bits() as i64, 2 + places),
                Cell::Whole(number) | Cell::Instant(number) | Cell::Duration(number) => ("", number, 1),
            };
            let code = *known.entry(key).or_insert_with(|| {
                values.push(cell);
                values.len() as u32 - 1
            });
            (values.len() <= most).then_some(code)
        };
        for (view, first) in self.views().zip(&self.firsts) {
            if codes.len() < *first {
                codes.resize(*first, code_of(Cell::Blank)?);
            }
            for code in view.map_distinct(|row| code_of(view.cell(row))) {
                codes.push(code?);
            }
        }
        if codes.len() < self.height {
            codes.resize(self.height, code_of(Cell::Blank)?);
        }
        Some((Levels::of(codes), values))
    }
}
