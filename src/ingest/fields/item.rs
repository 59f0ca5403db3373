//! One JSON value of a file, parsed with errors that name its line and field.

use std::borrow::Cow;

use jiter::serde::JiterDeserializer;
use jiter::{Jiter, JiterErrorType, JsonErrorType, Peek};
use serde::Deserialize;

use crate::error::line_at;
use crate::{Error, Result};

const MAX_DEPTH: usize = 128;

/// A line of JSON Lines, an element of a top-level array, or a whole document.
#[derive(Clone, Copy)]
pub struct JsonItem<'a> {
    pub bytes: &'a [u8],
    /// The line that it starts on. Pass it to records and errors as it is.
    pub line: u32,
}

impl<'a> JsonItem<'a> {
    /// Python's bare `NaN` and `Infinity` are read as numbers.
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T> {
        let mut parser = JiterDeserializer::new(self.bytes).with_allow_inf_nan().with_recursion_limit(MAX_DEPTH);
        let parsed = T::deserialize(&mut parser).and_then(|value| parser.finish().map(|()| value));
        parsed.map_err(|cause| self.explain(cause))
    }

    /// The line of the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line + line_at(self.bytes, offset) - 1
    }

    /// Whether the bytes are the start of a value that stops short.
    pub fn is_cut_off(&self) -> bool {
        use JsonErrorType::*;
        let skipped = Jiter::new(self.bytes).with_allow_inf_nan().next_skip();
        matches!(
            skipped.map_err(|cause| cause.error_type),
            Err(JiterErrorType::JsonError(
                EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue
            ))
        )
    }

    #[cold]
    fn explain(&self, cause: jiter::serde::Error) -> Error {
        use jiter::serde::Error::{Data, Message, Syntax};
        let offset = cause.index().unwrap_or(0);
        let message = match cause {
            Syntax(syntax) => syntax_message(&syntax.error_type),
            Data { message, .. } | Message(message) => match key_before(self.bytes, offset) {
                Some(key) if !message.contains(" field `") => format!("`{key}`: {message}"),
                _ => message,
            },
            other => other.to_string(),
        };
        Error::new(message).at_line(self.line_at(offset))
    }
}

fn syntax_message(cause: &JsonErrorType) -> String {
    match cause {
        JsonErrorType::RecursionLimitExceeded => format!("the JSON is nested deeper than the limit of {MAX_DEPTH}"),
        JsonErrorType::InvalidUnicodeCodePoint => "the text is not UTF-8; save the file as UTF-8".to_owned(),
        other => format!("broken JSON: {other}"),
    }
}

/// The last key that ends before `offset`, which is the field of a value there.
fn key_before(json: &[u8], offset: usize) -> Option<Cow<'_, str>> {
    let before = json.get(..offset)?;
    let mut keys =
        memchr::memrchr_iter(b':', before).filter_map(|colon| before[..colon].trim_ascii_end().strip_suffix(b"\""));
    let up_to_key_end = keys.next()?;
    Some(String::from_utf8_lossy(&up_to_key_end[memchr::memrchr(b'"', up_to_key_end)? + 1..]))
}

/// The values of a document, one after another. A top-level array gives its elements.
pub fn items(document: &[u8]) -> Result<Vec<JsonItem<'_>>> {
    let mut parser = Jiter::new(document).with_allow_inf_nan();
    let mut spans = Vec::new();
    let mut split = || {
        while !document[parser.current_index()..].trim_ascii_start().is_empty() {
            let first = parser.peek()?;
            let in_array = first == Peek::Array;
            let mut next = if in_array { parser.known_array()? } else { Some(first) };
            while let Some(peek) = next {
                let start = parser.current_index();
                parser.known_skip(peek)?;
                spans.push(start..parser.current_index());
                next = if in_array { parser.array_step()? } else { None };
            }
        }
        Ok(())
    };
    split().map_err(|cause: jiter::JiterError| {
        let message = match &cause.error_type {
            JiterErrorType::JsonError(syntax) => syntax_message(syntax),
            other => other.to_string(),
        };
        Error::new(message).at_line(line_at(document, cause.index))
    })?;
    let (mut line, mut counted) = (1, 0);
    let item = |span: std::ops::Range<usize>| {
        line += line_at(&document[counted..], span.start - counted) - 1;
        counted = span.start;
        JsonItem { bytes: &document[span], line }
    };
    Ok(spans.into_iter().map(item).collect())
}
