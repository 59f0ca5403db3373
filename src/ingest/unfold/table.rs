//! A table of typed columns, which polars holds and reshapes.

use std::borrow::Cow;

use foldhash::HashMap;
use polars::prelude::{ChunkTake, IdxCa, NewChunkedArray, UInt8Chunked, UInt64Chunked};

use super::cell::{BLANK, Cell, DURATION, FLOAT, INSTANT, LOOSE_TEXT, Packed, Strings, TEXT, WHOLE};
use crate::Result;
use crate::ingest::fields::{is_same_name, mark_shown_by};
use crate::ingest::names::is_placeholder;
use crate::study::{DecimalMark, Row, Text};

/// Where a column's values stood.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// In the rows.
    #[default]
    Own,
    /// In the names of stacked columns or of sheets, or in the keys above a list.
    Key,
    /// Beside columns that were stacked, so that one value stands for several rows.
    Beside,
    /// In an object around the rows.
    Above,
}

/// What all the cells of a column are.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    pub numbers: usize,
    /// The numbers that are not whole.
    pub fractions: usize,
    /// The least and the greatest number.
    pub range: (f64, f64),
    /// The numbers that are less than the one before.
    pub falls: usize,
    pub instants: usize,
    pub durations: usize,
    /// Each text that says something, and how often it comes.
    pub words: Vec<(Text, usize)>,
    /// The texts that are not among those, in a column that has very many.
    pub loose: usize,
}

pub struct Column {
    pub name: String,
    pub origin: Origin,
    pub profile: Profile,
    kinds: UInt8Chunked,
    values: UInt64Chunked,
    /// The text of cells that would be written otherwise, such as `1e-3`, by their bits.
    spellings: HashMap<u64, String>,
}

pub struct Table {
    pub columns: Vec<Column>,
    pub lines: Vec<u32>,
    pub(super) texts: Strings,
}

/// A column, ready to be read.
#[derive(Clone, Copy)]
pub struct View<'t> {
    pub column: &'t Column,
    kinds: &'t [u8],
    values: &'t [u64],
    texts: &'t Strings,
}

impl Profile {
    fn of(kinds: &[u8], values: &[u64], texts: &Strings) -> Self {
        let mut profile = Self { range: (f64::INFINITY, f64::NEG_INFINITY), ..Self::default() };
        let (mut uses, mut last) =
            (vec![0; if kinds.contains(&TEXT) { texts.shared.iter().len() } else { 0 }], f64::MIN);
        for (kind, bits) in kinds.iter().zip(values) {
            match *kind {
                BLANK => {}
                TEXT => uses[*bits as usize] += 1,
                LOOSE_TEXT => profile.loose += 1,
                INSTANT => profile.instants += 1,
                DURATION => profile.durations += 1,
                _ => {
                    let number = if *kind == WHOLE { *bits as i64 as f64 } else { f64::from_bits(*bits) };
                    profile.numbers += 1;
                    profile.fractions += usize::from(*kind != WHOLE && number as i64 as f64 != number);
                    // Cells are finite, and a new extreme is rare.
                    if number < profile.range.0 || number > profile.range.1 {
                        profile.range = (profile.range.0.min(number), profile.range.1.max(number));
                    }
                    profile.falls += usize::from(number < std::mem::replace(&mut last, number));
                }
            }
        }
        let used =
            (0..).map(Text).zip(uses).filter(|(text, uses)| *uses > 0 && !is_placeholder(texts.shared.get(*text)));
        Self { words: used.collect(), ..profile }
    }

    pub fn texts(&self) -> usize {
        self.loose + self.words.iter().map(|(_, uses)| uses).sum::<usize>()
    }

    /// The cells that are not blank.
    pub fn filled(&self) -> usize {
        self.numbers + self.instants + self.durations + self.texts()
    }

    pub fn is_numeric(&self) -> bool {
        self.numbers + self.durations > self.texts() + self.instants
    }
}

impl Column {
    pub(super) fn new(
        name: String,
        origin: Origin,
        (kinds, values): (Vec<u8>, Vec<u64>),
        spellings: HashMap<u64, String>,
        texts: &Strings,
    ) -> Self {
        let profile = Profile::of(&kinds, &values, texts);
        let (kinds, values) = (UInt8Chunked::from_vec("".into(), kinds), UInt64Chunked::from_vec("".into(), values));
        Self { name, origin, profile, kinds, values, spellings }
    }

    /// Frees its cells. Its profile stays.
    pub fn clear(&mut self) {
        (self.kinds, self.values) = (self.kinds.clear(), self.values.clear());
    }

    fn parts(&self) -> (&[u8], &[u64]) {
        (self.kinds.downcast_as_array().values(), self.values.downcast_as_array().values())
    }

    /// The cells of these columns, one column after another, and of those the ones at `rows`.
    fn gathered(name: &str, columns: &[&Self], rows: &IdxCa, texts: &Strings) -> Result<Self> {
        let (mut kinds, mut values) = (columns[0].kinds.clone(), columns[0].values.clone());
        for column in &columns[1..] {
            kinds.append(&column.kinds)?;
            values.append(&column.values)?;
        }
        let (kinds, values) = (kinds.rechunk().take(rows)?, values.rechunk().take(rows)?);
        let profile = Profile::of(kinds.downcast_as_array().values(), values.downcast_as_array().values(), texts);
        let spellings = columns.iter().flat_map(|column| column.spellings.clone()).collect();
        Ok(Self { name: name.to_owned(), profile, kinds, values, spellings, origin: columns[0].origin })
    }
}

impl Table {
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|column| &*column.name)
    }

    /// The place of the column with this name, however that is spelled.
    pub fn find(&self, name: &str) -> Option<usize> {
        let is_alike = |own: &str| is_same_name(own, name) && name.contains(char::is_alphanumeric);
        self.names().position(|own| own == name).or_else(|| self.names().position(is_alike))
    }

    pub fn view(&self, place: usize) -> View<'_> {
        let column = &self.columns[place];
        let (kinds, values) = column.parts();
        View { column, kinds, values, texts: &self.texts }
    }

    pub fn views(&self) -> impl Iterator<Item = View<'_>> + Clone {
        (0..self.columns.len()).map(|place| self.view(place))
    }

    /// Adds a column that has one text in every row.
    pub fn add_constant(&mut self, name: &str, origin: Origin, text: &str) {
        self.add_texts(name, origin, &[text.to_owned()], std::iter::repeat_n(0, self.height()));
    }

    /// Adds a column that has in each row the text at that row's place in `texts`.
    pub fn add_texts(&mut self, name: &str, origin: Origin, texts: &[String], places: impl Iterator<Item = usize>) {
        let mut packed = |text: &String| match super::cell::short_number(text.as_bytes()) {
            _ if text.is_empty() => (BLANK, 0),
            number => number.unwrap_or_else(|| self.texts.share(text)),
        };
        let texts: Vec<Packed> = texts.iter().map(&mut packed).collect();
        let cells = places.map(|place| texts[place]).unzip();
        self.columns.push(Column::new(name.to_owned(), origin, cells, HashMap::default(), &self.texts));
    }

    /// Adds a column of numbers, which is blank where there is none.
    pub fn add_numbers(&mut self, name: &str, numbers: Vec<Option<f64>>) {
        let cells = numbers.into_iter().map(|it| it.map_or((BLANK, 0), |it| (FLOAT, it.to_bits()))).unzip();
        self.columns.push(Column::new(name.to_owned(), Origin::Own, cells, HashMap::default(), &self.texts));
    }

    /// Makes one column of each duration that was written in two parts, as Rust and Protocol Buffers write one.
    pub fn join_seconds_and_nanos(&mut self) {
        let stems = Vec::from_iter(
            self.names()
                .filter_map(|name| name.strip_suffix("nanos"))
                .filter(|it| it.is_empty() || it.ends_with('.'))
                .map(str::to_owned),
        );
        for stem in stems {
            let place = |part: &str| self.names().position(|name| name == format!("{stem}{part}"));
            let Some((seconds, nanos)) = place("secs").or(place("seconds")).zip(place("nanos")) else { continue };
            let joined = |(seconds, nanos): (Cell, Cell)| match (seconds.number(), nanos.number()) {
                (None, None) => (BLANK, 0),
                (seconds, nanos) => (DURATION, (seconds.unwrap_or(0.0) * 1e9 + nanos.unwrap_or(0.0)) as i64 as u64),
            };
            // Years of seconds are a date, and a billion nanoseconds the whole time over again.
            let [whole, part] = [seconds, nanos].map(|place| &self.columns[place].profile);
            if whole.range.1 < 1e8 && whole.fractions == 0 && part.range.1 < 1e9 {
                let stem = stem.strip_suffix('.').unwrap_or("duration").to_owned();
                let cells = self.view(seconds).cells().zip(self.view(nanos).cells()).map(joined).unzip();
                self.columns[seconds] = Column::new(stem, Origin::Own, cells, HashMap::default(), &self.texts);
                self.columns.remove(nanos);
            }
        }
    }

    /// Reads a column such as `12.345` again, with its points between thousands, if every number of it allows that.
    pub fn take_points_as_groups(&mut self, place: usize) {
        let view = self.view(place);
        let grouped = |row: usize| match view.cell(row) {
            Cell::Decimal(number, 3) if mark_shown_by(&view.text(row)).is_none() => {
                Some((WHOLE, (number * 1e3).round() as i64 as u64))
            }
            Cell::Decimal(..) => None,
            Cell::Whole(number) if number.abs() >= 1000 => None,
            _ => Some(view.packed(row)),
        };
        if let Some(cells) = (0..view.height()).map(grouped).collect() {
            let Column { name, origin, .. } = view.column;
            self.columns[place] = Column::new(name.clone(), *origin, cells, HashMap::default(), &self.texts);
        }
    }

    /// Keeps these rows, in this order.
    pub fn take(&mut self, rows: &[Row]) -> Result<()> {
        let places = IdxCa::from_slice("".into(), rows);
        for column in &mut self.columns {
            *column = Column::gathered(&column.name, &[column], &places, &self.texts)?;
        }
        self.lines = rows.iter().map(|row| self.lines[*row as usize]).collect();
        Ok(())
    }

    /// A label that is written once above each block of rows, as merged cells are saved, goes to all of them.
    pub fn fill_down(&mut self, place: usize) -> Result<()> {
        let (view, filled) = (self.view(place), self.columns[place].profile.filled().max(1));
        let step = self.height() / filled;
        let is_regular = || view.cells().enumerate().all(|(row, cell)| (cell == Cell::Blank) == (row % step != 0));
        if step > 1 && filled > 1 && is_regular() && view.cell(0) != view.cell(step) {
            let rows = IdxCa::from_iter_values("".into(), (0..self.height()).map(|row| (row - row % step) as Row));
            self.columns[place] = Column::gathered(view.name(), &[view.column], &rows, &self.texts)?;
        }
        Ok(())
    }

    /// Turns each family of columns into one. A new row is a pair: an old row, and a place in the families.
    pub fn stack(&mut self, families: &[(String, Vec<Option<usize>>)], rows: &[(Row, usize)]) -> Result<()> {
        let height = self.height();
        let blank = Column::new(
            String::new(),
            Origin::Own,
            (vec![BLANK; height], vec![0; height]),
            HashMap::default(),
            &self.texts,
        );
        let places = IdxCa::from_iter_values("".into(), rows.iter().map(|(row, place)| (place * height) as Row + row));
        let stacked = |(name, members): &(String, Vec<Option<usize>>)| {
            let members =
                Vec::from_iter(members.iter().map(|place| place.map_or(&blank, |place| &self.columns[place])));
            Column::gathered(name, &members, &places, &self.texts)
        };
        let stacked = families.iter().map(stacked).collect::<Result<Vec<_>>>()?;
        let is_member = |place: usize| families.iter().any(|(_, members)| members.contains(&Some(place)));
        let others = std::mem::take(&mut self.columns).into_iter().enumerate().filter(|(place, _)| !is_member(*place));
        self.columns = others.map(|(_, column)| column).collect();
        self.take(&Vec::from_iter(rows.iter().map(|(row, _)| *row)))?;
        let repeated = self.columns.iter_mut().filter(|column| column.origin == Origin::Own);
        repeated.for_each(|column| column.origin = Origin::Beside);
        self.columns.extend(stacked);
        Ok(())
    }
}

impl<'t> View<'t> {
    pub fn name(self) -> &'t str {
        &self.column.name
    }

    pub fn height(self) -> usize {
        self.kinds.len()
    }

    pub fn profile(self) -> &'t Profile {
        &self.column.profile
    }

    #[inline]
    fn packed(self, row: usize) -> Packed {
        (self.kinds[row], self.values[row])
    }

    #[inline(always)]
    pub fn cell(self, row: usize) -> Cell<'t> {
        Cell::unpack(self.packed(row), self.texts)
    }

    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell<'t>> + Clone {
        self.kinds.iter().zip(self.values).map(move |(kind, bits)| Cell::unpack((*kind, *bits), self.texts))
    }

    /// As it stands in the file.
    pub fn text(self, row: usize) -> Cow<'t, str> {
        match self.cell(row) {
            Cell::Blank => "".into(),
            Cell::Text(text) => text.into(),
            cell => self.column.spellings.get(&self.packed(row).1).map_or_else(|| cell.to_string().into(), Cow::from),
        }
    }

    /// Whether some number was written as `1.234.567` or `1.234,5`.
    pub fn has_points_as_groups(self) -> bool {
        let is_grouped = |text: &String| text.contains('.') && mark_shown_by(text) == Some(DecimalMark::Comma);
        self.profile().numbers > 0 && self.column.spellings.values().any(is_grouped)
    }

    /// The distinct texts that say something, or some thousands of them.
    pub fn words(self) -> impl Iterator<Item = &'t str> + Clone {
        self.profile().words.iter().map(|(text, _)| self.texts.shared.get(*text))
    }

    /// Gives each row what `of_row` gave for the first row with its value.
    #[inline]
    pub fn map_distinct<T: Copy>(self, mut of_row: impl FnMut(usize) -> T) -> impl Iterator<Item = T> {
        let has_texts = !self.profile().words.is_empty();
        let mut of_texts: Vec<Option<T>> = vec![None; if has_texts { self.texts.shared.iter().len() } else { 0 }];
        let mut of_others = HashMap::<Packed, T>::default();
        (0..self.height()).map(move |row| match self.packed(row) {
            (TEXT, text) if has_texts => *of_texts[text as usize].get_or_insert_with(|| of_row(row)),
            (LOOSE_TEXT, _) => of_row(row),
            other => *of_others.entry(other).or_insert_with(|| of_row(row)),
        })
    }
}
