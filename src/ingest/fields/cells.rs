//! A row whose values are found by their place, for the readers of formats that run to millions of rows.

use std::borrow::Cow;

use super::field::{Field, Fields, trimmed};
use super::names::is_same_name;
use super::value::Value;
use crate::{Error, Result};

/// A column keeps its place for as long as one reader lives. In JSON, later rows may add places.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub line: u32,
    /// A key inside an object is named by its path, as in `usage.prompt_tokens`.
    pub names: &'a [String],
    /// `None` where the row lacks the key.
    pub values: &'a [Option<Value<'a>>],
    /// The whole of a row that is JSON.
    pub object: &'a [u8],
    /// Rows of JSON with the same number here differ only in their cells.
    pub layout: Option<usize>,
}

impl<'a> Cells<'a> {
    /// The place of a column that is not there. No row has a value in it.
    pub const NOWHERE: usize = usize::MAX;

    /// To be asked once, for a reader that lives for many rows.
    pub fn place_of(&self, name: &str) -> usize {
        self.names.iter().position(|own| is_same_name(own, name)).unwrap_or(Self::NOWHERE)
    }

    /// Null counts as absent.
    #[inline]
    pub fn get(&self, place: usize) -> Option<Field<'a>> {
        let value = self.values.get(place)?.filter(|value| !matches!(value, Value::Null))?;
        Some(Field { name: self.names[place].as_str().into(), line: self.line, value })
    }

    /// For a column that the file is known to have.
    #[inline]
    pub fn require(&self, place: usize) -> Result<Field<'a>> {
        self.get(place).ok_or_else(|| Error::new(format!("`{}` is missing", self.names[place])).at_line(self.line))
    }

    /// The field as `read` takes it, if it is there.
    #[inline]
    pub fn read<T>(&self, place: usize, read: impl FnOnce(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(place).as_ref().map(read).transpose()
    }

    /// As [`Field::trimmed`], if the value is there.
    #[inline(always)]
    pub fn trimmed(&self, place: usize) -> Result<Option<Cow<'a, str>>> {
        match self.values.get(place) {
            Some(Some(Value::Cell(text, _))) => Ok(Some(trimmed(text).into())),
            _ => self.read(place, Field::trimmed),
        }
    }

    /// For looking values up by name.
    pub fn fields(&self) -> Fields<'a> {
        let field = |(name, value): (&'a String, &Option<Value<'a>>)| {
            Some(Field { name: name.as_str().into(), line: self.line, value: (*value)? })
        };
        Fields { line: self.line, all: self.names.iter().zip(self.values).filter_map(field).collect() }
    }
}
