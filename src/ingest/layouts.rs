//! Recognises a line of JSON as one seen before with other values, which is several times faster than parsing it.
//!
//! A program writes its records from few templates. A layout is such a template: stretches of exact bytes, with
//! gaps for the values that vary. A line that fits one is valid JSON, and means the same apart from the gaps.

use jiter::{Jiter, Peek};
use serde::de::{self, Deserialize, Deserializer, Visitor};

/// Lines that never repeat would make every look-up slow and gain nothing.
const MOST_LAYOUTS: usize = 256;

/// What a top-level key is to the reader.
#[derive(Clone, Copy)]
pub enum Role {
    /// Its value is part of the layout.
    Fixed,
    /// Its value is handed back, at this place.
    Varies(usize),
    Ignored,
}

/// The value in a gap.
#[derive(Clone, Copy)]
pub enum Value<'l> {
    /// A string without escapes, in valid UTF-8.
    Text(&'l [u8]),
    /// A number, and how it is written.
    Number(f64, &'l [u8]),
}

/// A tree of the layouts seen so far, which share their common beginnings. Each has a `T`.
pub struct Layouts<T> {
    nodes: Vec<Vec<Step>>,
    known: Vec<T>,
    lessons: usize,
}

struct Step {
    bytes: Vec<u8>,
    /// The gap that follows, and then the next node. Without one the line ends, and `next` is the layout's number.
    gap: Option<Gap>,
    next: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct Gap {
    is_text: bool,
    place: Option<usize>,
}

impl<T> Default for Layouts<T> {
    fn default() -> Self {
        Self { nodes: vec![Vec::new()], known: Vec::new(), lessons: 0 }
    }
}

impl<T: Default> Layouts<T> {
    /// The layout that `line` fits. Its varying values go to their places in `values`.
    #[inline]
    pub fn find<'l>(&self, line: &'l [u8], values: &mut [Option<Value<'l>>]) -> Option<&T> {
        let (mut node, mut rest) = (0, line);
        'gaps: loop {
            for step in &self.nodes[node] {
                let Some(after) = step.skip(rest) else { continue };
                match step.gap {
                    None if after.is_empty() => return Some(&self.known[step.next]),
                    None => {}
                    Some(gap) => {
                        let Some((value, length)) = gap.read(after) else { continue };
                        if let Some(place) = gap.place {
                            values[place] = Some(value);
                        }
                        (node, rest) = (step.next, &after[length..]);
                        continue 'gaps;
                    }
                }
            }
            return None;
        }
    }

    /// Adds the layout of a line that parsed well. `None` where it cannot have one, or there are too many.
    pub fn learn(&mut self, line: &[u8], role_of: impl Fn(&str) -> Role) -> Option<&mut T> {
        self.lessons += 1;
        if self.lessons > MOST_LAYOUTS {
            return None;
        }
        let mut node = 0;
        for (bytes, gap) in split(line, role_of)? {
            let known = self.nodes[node].iter().find(|step| step.bytes == bytes && step.gap == gap);
            node = match known.map(|step| step.next) {
                Some(next) => next,
                None => self.add(node, bytes, gap),
            };
        }
        self.known.get_mut(node)
    }

    fn add(&mut self, node: usize, bytes: &[u8], gap: Option<Gap>) -> usize {
        let next = if gap.is_some() { self.nodes.len() } else { self.known.len() };
        match gap {
            Some(_) => self.nodes.push(Vec::new()),
            None => self.known.push(T::default()),
        }
        self.nodes[node].push(Step { bytes: bytes.to_vec(), gap, next });
        next
    }
}

impl Step {
    #[inline]
    fn skip<'l>(&self, line: &'l [u8]) -> Option<&'l [u8]> {
        let (start, rest) = line.split_at_checked(self.bytes.len())?;
        // Rival steps begin alike, and mostly differ in length, so their ends tell them apart at once.
        (start.last_chunk::<8>() == self.bytes.last_chunk() && start == self.bytes).then_some(rest)
    }
}

impl Gap {
    /// The value at the start of `bytes`, and its length.
    #[inline]
    fn read(self, bytes: &[u8]) -> Option<(Value<'_>, usize)> {
        if self.is_text {
            let inside = bytes.strip_prefix(b"\"")?;
            let text = &inside[..plain_length(inside)?];
            return Some((Value::Text(text), text.len() + 2));
        }
        let mut parser = Jiter::new(bytes);
        let number = parser.next_float().ok().filter(|number| number.is_finite())?;
        Some((Value::Number(number, &bytes[..parser.current_index()]), parser.current_index()))
    }
}

/// The length of a string up to its closing quote, unless it has an escape or is not valid.
#[inline]
fn plain_length(inside: &[u8]) -> Option<usize> {
    let is_ordinary = |byte: &u8| (*byte as i8 >= b' ' as i8) & (*byte != b'"') & (*byte != b'\\');
    // Whole chunks first, which the compiler checks with one vector instruction each.
    let chunks = inside
        .as_chunks::<16>()
        .0
        .iter()
        .take_while(|chunk| chunk.iter().fold(true, |all, byte| all & is_ordinary(byte)));
    let skipped = 16 * chunks.count();
    let ascii = skipped + inside[skipped..].iter().position(|byte| !is_ordinary(byte))?;
    if inside[ascii] == b'"' {
        return Some(ascii);
    }
    let length = ascii + inside[ascii..].iter().position(|byte| byte.is_ascii() && !is_ordinary(byte))?;
    (inside[length] == b'"' && str::from_utf8(&inside[ascii..length]).is_ok()).then_some(length)
}

/// Cuts a line into stretches of bytes, each with the gap that follows it.
fn split(line: &[u8], role_of: impl Fn(&str) -> Role) -> Option<Vec<(&[u8], Option<Gap>)>> {
    let mut parser = Jiter::new(line).with_allow_inf_nan();
    let (mut stretches, mut start) = (Vec::new(), 0);
    let mut next_role = parser.next_object().ok()?.map(&role_of);
    while let Some(role) = next_role {
        let (peek, value_start) = (parser.peek().ok()?, parser.current_index());
        parser.known_skip(peek).ok()?;
        let gap = Gap {
            is_text: peek == Peek::String,
            place: if let Role::Varies(place) = role { Some(place) } else { None },
        };
        match role {
            Role::Varies(_) | Role::Ignored if gap.read(&line[value_start..]).is_some() => {
                stretches.push((&line[start..value_start], Some(gap)));
                start = parser.current_index();
            }
            // As part of the layout, this value would be taken for absent.
            Role::Varies(_) if peek != Peek::Null => return None,
            _ => {}
        }
        next_role = parser.next_key().ok()?.map(&role_of);
    }
    stretches.push((&line[start..], None));
    Some(stretches)
}

/// The keys that serde reads into the struct `T`, so that no list of them can fall behind it.
pub fn keys_of<'de, T: Deserialize<'de>>() -> &'static [&'static str] {
    struct Asker<'k>(&'k mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Asker<'_> {
        type Error = de::value::Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            keys: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = keys;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only the keys are wanted"))
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
            newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut keys: &[&str] = &[];
    let _ = T::deserialize(Asker(&mut keys));
    keys
}
