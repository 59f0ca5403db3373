//! The named values of a JSON object or of a table's row. Each keeps its text and line until it is asked for,
//! so numbers are exact and every error names its field.

use std::borrow::Cow;
use std::str::FromStr;

use jiter::{Jiter, JiterResult};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::de::IgnoredAny;

use super::item::JsonItem;
use super::names::is_same_name;
use super::numbers::{self, NumberStyle};
use super::times::{self, Clock};
use super::value::Value;
use super::words;
use crate::error::line_at;
use crate::study::TimeUnit;
use crate::{Error, Result};

pub struct Fields<'a> {
    pub line: u32,
    pub all: Vec<Field<'a>>,
}

#[derive(Clone)]
pub struct Field<'a> {
    /// An element of a list has the list's name.
    pub name: Cow<'a, str>,
    pub line: u32,
    pub value: Value<'a>,
}

impl<'a> Fields<'a> {
    pub fn of(item: JsonItem<'a>) -> Result<Self> {
        Field::of("record".into(), item)?.object()
    }

    /// Even if it is null.
    pub fn has(&self, name: &str) -> bool {
        self.all.iter().any(|field| is_same_name(&field.name, name))
    }

    /// Null counts as absent.
    pub fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.all.iter().find(|field| !matches!(field.value, Value::Null) && is_same_name(&field.name, name))
    }

    pub fn require(&self, name: &str) -> Result<&Field<'a>> {
        self.get(name).ok_or_else(|| Error::new(format!("`{name}` is missing")).at_line(self.line))
    }

    /// The field at the end of a path of keys, if each step before it is an object.
    pub fn at(&self, path: &[&str]) -> Option<Field<'a>> {
        let (first, rest) = path.split_first()?;
        let inside =
            |outer: Field<'a>, key: &&str| outer.is_object().then(|| outer.object().ok()?.get(key).cloned())?;
        rest.iter().try_fold(self.get(first)?.clone(), inside)
    }

    /// The field as `read` takes it, if it is there.
    pub fn read<T>(&self, name: &str, read: impl FnOnce(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// The elements of a list that may be absent.
    pub fn list(&self, name: &str) -> Result<Vec<Field<'a>>> {
        Ok(self.read(name, Field::list)?.unwrap_or_default())
    }
}

impl<'a> Field<'a> {
    pub fn of(name: Cow<'a, str>, item: JsonItem<'a>) -> Result<Self> {
        item.parse::<IgnoredAny>()?;
        Ok(Self { name, line: item.line, value: Value::Json(item.bytes.trim_ascii()) })
    }

    /// "`name` is `value`, but should be ..."
    #[cold]
    pub fn refuse(&self, wanted: &str) -> Error {
        let shown = crate::study::excerpt(&self.written());
        Error::new(format!("`{}` is `{shown}`, but should be {wanted}", self.name)).at_line(self.line)
    }

    /// As it stands in the file.
    pub fn written(&self) -> Cow<'a, str> {
        self.value.written()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Json([b'{', ..]))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::Json([b'[', ..]))
    }

    /// A string, or a number or flag as it was written.
    #[inline]
    pub fn text(&self) -> Result<Cow<'a, str>> {
        match self.value {
            Value::Cell(text, _) => Ok(text.into()),
            Value::Json(bytes @ [b'"', ..]) => string(bytes, self.line),
            Value::Null | Value::Json([b'{' | b'[', ..]) => Err(self.refuse("a single value")),
            _ => Ok(self.written()),
        }
    }

    /// The text without the padding that people and spreadsheets add.
    #[inline(always)]
    pub fn trimmed(&self) -> Result<Cow<'a, str>> {
        Ok(match self.text()? {
            Cow::Borrowed(text) => trimmed(text).into(),
            Cow::Owned(text) => text.trim().to_owned().into(),
        })
    }

    /// One of a closed vocabulary.
    pub fn word<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.text()?.parse().map_err(|error: Error| error.at_line(self.line))
    }

    pub fn flag(&self) -> Result<bool> {
        words::flag(&self.trimmed()?).ok_or_else(|| self.refuse("true or false"))
    }

    fn numeric<T>(&self, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let notation = if let Value::Cell(_, notation) = self.value { notation } else { NumberStyle::Plain };
        let text = self.trimmed().map_err(|_| self.refuse(wanted))?;
        let plain = notation.plain(&text).ok_or_else(|| {
            let advice = "write the mark of your decimals, as `decimal_mark = \",\"` or `decimal_mark = \".\"`, at the top of a file \
                          report.toml in the folder of the records";
            let message = format!("`{}` is `{text}`, which may have decimals or thousands: {advice}", self.name);
            Error::new(message).at_line(self.line)
        })?;
        parse(&plain).ok_or_else(|| self.refuse(wanted))
    }

    /// It may be NaN or infinite.
    #[inline]
    pub fn number(&self) -> Result<f64> {
        self.value.plain_number().map_or_else(|| self.numeric("a number", |text| fast_float2::parse(text).ok()), Ok)
    }

    /// For a search among many values of JSON, where to word an error for each would take most of the time.
    pub fn lone_text(&self) -> Option<Cow<'a, str>> {
        let is_lone = !matches!(self.value, Value::Null | Value::Json([b'{' | b'[', ..]));
        is_lone.then(|| self.text().ok())?
    }

    /// As [`Self::lone_text`], where it is written as programs write a number.
    pub fn lone_number(&self) -> Option<f64> {
        fast_float2::parse(self.lone_text()?.trim()).ok()
    }

    pub fn is_number(&self) -> bool {
        self.lone_number().is_some()
    }

    pub fn decimal(&self) -> Result<Decimal> {
        self.numeric("a number that fits in 28 digits", numbers::decimal)
    }

    /// Also `12.0`, as a column of counts is written once it has had a gap.
    #[inline]
    pub fn whole<T: TryFrom<i128>>(&self) -> Result<T> {
        if let Value::Cell(text, _) = self.value
            && let Some(whole) = text.parse::<i64>().ok().and_then(|whole| i128::from(whole).try_into().ok())
        {
            return Ok(whole);
        }
        let parse =
            |text: &str| text.parse().ok().or_else(|| numbers::decimal(text).filter(Decimal::is_integer)?.to_i128());
        self.numeric("a whole number in range", |text| parse(text)?.try_into().ok())
    }

    /// A duration that its file stores as one needs no `unit`.
    #[inline]
    pub fn time_ms(&self, unit: TimeUnit) -> Result<f64> {
        let (time, unit) = match self.value {
            Value::Duration(ns) => (ns as f64, TimeUnit::Nanoseconds),
            _ => (self.number()?, unit),
        };
        times::time_ms(&self.name, time, unit).map_err(|error| error.at_line(self.line))
    }

    /// A date and time, or a number since the Unix epoch, in ns.
    pub fn instant_ns(&self) -> Result<i64> {
        if let Value::Instant(ns) = self.value {
            return Ok(ns);
        }
        let text = self.trimmed()?;
        let since_epoch = (!text.contains(':')).then(|| self.decimal().ok().and_then(times::epoch_ns)).flatten();
        since_epoch.map_or_else(|| times::instant_ns(&self.name, &text).map_err(|error| error.at_line(self.line)), Ok)
    }

    /// As [`Self::instant_ns`], and faster where many instants follow each other closely.
    #[inline]
    pub fn instant_by(&self, clock: &mut Clock) -> Result<i64> {
        let quickly = if let Value::Cell(text, _) = self.value { clock.instant_ns(text.as_bytes()) } else { None };
        quickly.map_or_else(|| self.instant_ns(), Ok)
    }

    pub fn object(&self) -> Result<Fields<'a>> {
        Ok(Fields { line: self.line, all: self.children(b'{', "an object")? })
    }

    pub fn list(&self) -> Result<Vec<Self>> {
        self.children(b'[', "a list")
    }

    fn children(&self, opening: u8, wanted: &str) -> Result<Vec<Self>> {
        let bytes = match self.value {
            Value::Json(bytes) if bytes.first() == Some(&opening) => bytes,
            // A flat table keeps a list as JSON text.
            Value::Cell(text, _) if text.as_bytes().first() == Some(&opening) => {
                let item = JsonItem { bytes: text.as_bytes(), line: self.line };
                return Self::of(self.name.clone(), item)?.children(opening, wanted);
            }
            _ => return Err(self.refuse(wanted)),
        };
        let (mut children, mut line, mut counted) = (Vec::new(), self.line, 0);
        for (key, span) in split(bytes).map_err(|_| self.refuse(wanted))? {
            line += line_at(&bytes[counted..], span.start - counted) - 1;
            counted = span.start;
            let name = key.map_or_else(|| Ok(self.name.clone()), |key| string(key, line))?;
            let value = if &bytes[span.clone()] == b"null" { Value::Null } else { Value::Json(&bytes[span]) };
            children.push(Self { name, line, value });
        }
        Ok(children)
    }
}

/// As `trim`, and faster for text that needs none.
#[inline(always)]
pub fn trimmed(text: &str) -> &str {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_letter(text.as_bytes().first()) && is_letter(text.as_bytes().last()) { text } else { text.trim() }
}

fn string(quoted: &[u8], line: u32) -> Result<Cow<'_, str>> {
    let item = JsonItem { bytes: quoted, line };
    item.parse().map(Cow::Borrowed).or_else(|_| item.parse().map(Cow::Owned))
}

/// A quoted key, unless this is an element of a list, and where the value lies.
type Child<'a> = (Option<&'a [u8]>, std::ops::Range<usize>);

fn split(json: &[u8]) -> JiterResult<Vec<Child<'_>>> {
    let mut parser = Jiter::new(json).with_allow_inf_nan();
    let is_object = json.starts_with(b"{");
    let mut has_next = if is_object { parser.next_object_bytes()?.is_some() } else { parser.next_array()?.is_some() };
    let (mut children, mut previous_end) = (Vec::with_capacity(16), 0);
    while has_next {
        let peek = parser.peek()?;
        let start = parser.current_index();
        let lead = &json[previous_end..start];
        let key = memchr::memchr(b'"', lead).zip(memchr::memrchr(b'"', lead)).map(|(open, close)| &lead[open..=close]);
        parser.known_skip(peek)?;
        previous_end = parser.current_index();
        children.push((key, start..previous_end));
        has_next = if is_object { parser.next_key_bytes()?.is_some() } else { parser.array_step()?.is_some() };
    }
    Ok(children)
}
