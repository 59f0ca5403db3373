//! From JSON objects to rows of cells.

use std::ops::Range;

use jiter::{Jiter, JiterResult, Peek};
use serde::de::IgnoredAny;

use super::layouts::{Hole, Layouts};
use crate::ingest::fields::{Cells, Fields, JsonItem, Value};
use crate::{Error, Result};

/// Keys that are data themselves, such as ids, would otherwise make every row as wide as the file is long.
const MOST_KEYS: usize = 2000;

/// What becomes of a key's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    Cell,
    /// An object is taken apart into its keys. Anything else is a cell.
    Opened,
    /// It is one of few, and counts as a part of the line's layout. The reader parses one line of each.
    InLayout,
}

/// Gives the treatment of the key at a path.
pub type Treats<'o> = &'o (dyn Fn(&str) -> Treatment + Sync);

/// Reads objects that live as long as `'t`.
pub struct Flattener<'t, 'o> {
    names: Vec<String>,
    places: foldhash::HashMap<String, usize>,
    treats: Treats<'o>,
    layouts: Layouts<'t>,
    /// Some text that is known to be UTF-8, so that the objects in it need no check of their own.
    checked: &'t str,
    values: Vec<Option<Value<'t>>>,
}

impl<'t, 'o> Flattener<'t, 'o> {
    /// `names` get the first places, in order.
    pub fn new(names: &[impl AsRef<str>], treats: Treats<'o>) -> Self {
        let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        let (places, values) = (names.iter().cloned().zip(0..).collect(), vec![None; names.len()]);
        Self { names, places, treats, layouts: Layouts::default(), checked: "", values }
    }

    /// For objects that lie in `block`.
    pub fn within(self, block: &'t [u8]) -> Self {
        Self { checked: simdutf8::basic::from_utf8(block).unwrap_or_default(), ..self }
    }

    #[inline]
    pub fn cells(&mut self, item: JsonItem<'t>) -> Result<Cells<'_>> {
        let not_text = |_| Error::new("the text is not UTF-8; save the file as UTF-8").at_line(item.line);
        let start = item.bytes.as_ptr().addr().wrapping_sub(self.checked.as_ptr().addr());
        let text = match self.checked.get(start..).and_then(|rest| rest.get(..item.bytes.len())) {
            Some(text) => text,
            None => simdutf8::basic::from_utf8(item.bytes).map_err(not_text)?,
        };
        self.values.fill(None);
        let layout = match self.layouts.fill(text, &mut self.values) {
            None => self.parse(text, item)?,
            known => known,
        };
        Ok(Cells { line: item.line, names: &self.names, values: &self.values, object: item.bytes, layout })
    }

    #[cold]
    fn parse(&mut self, text: &'t str, item: JsonItem<'t>) -> Result<Option<usize>> {
        item.parse::<IgnoredAny>()?;
        let mut holes = Vec::new();
        if let Err(cause) = self.find_holes(&mut Jiter::new(item.bytes).with_allow_inf_nan(), "", &mut holes) {
            return Err(Fields::of(item).err().unwrap_or_else(|| Error::new(format!("broken JSON: {cause}"))));
        }
        self.values.clear();
        self.values.resize(self.names.len(), None);
        for (span, hole) in &holes {
            if let Some(place) = hole.place {
                self.values[place] = hole.read(text, span.start, &mut &[][..]).map(|(value, _)| value);
            }
        }
        Ok(self.layouts.learn(item.bytes, &holes))
    }

    fn find_holes(
        &mut self,
        parser: &mut Jiter,
        above: &str,
        holes: &mut Vec<(Range<usize>, Hole)>,
    ) -> JiterResult<()> {
        let path_of = |key: &str| format!("{above}{key}");
        let mut next = parser.next_object()?.map(path_of);
        while let Some(path) = next {
            let (peek, start, treatment) = (parser.peek()?, parser.current_index(), (self.treats)(&path));
            match treatment {
                Treatment::Opened if peek == Peek::Object => self.find_holes(parser, &(path + "."), holes)?,
                Treatment::InLayout => parser.known_skip(peek)?,
                Treatment::Cell | Treatment::Opened => {
                    parser.known_skip(peek)?;
                    let hole = Hole { place: self.place(path), takes_objects: treatment == Treatment::Cell };
                    holes.push((start..parser.current_index(), hole));
                }
            }
            next = parser.next_key()?.map(path_of);
        }
        Ok(())
    }

    fn place(&mut self, path: String) -> Option<usize> {
        if self.names.len() < MOST_KEYS && !self.places.contains_key(&path) {
            self.places.insert(path.clone(), self.names.len());
            self.names.push(path.clone());
        }
        self.places.get(&path).copied()
    }
}
