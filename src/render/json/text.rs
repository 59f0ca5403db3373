//! JSON as text that people can read and terminals can print.

use std::fmt::Write;
use std::iter::repeat_n;

use serde_json::Value;

pub const SCHEMA_VERSION: u32 = 1;

/// JSON may hold DEL and the C1 controls raw, and a terminal would act on them.
pub fn escape_controls(json: String) -> String {
    // A CI runner obeys `##[` anywhere in a line of its log.
    let json = if json.contains("##") { json.replace("##", r"#\u0023") } else { json };
    // A control character starts with one of these bytes. Without a branch, many are tested at once.
    if !json.bytes().fold(false, |found, byte| found | (byte < 0x20) | (byte == 0x7f) | (byte == 0xc2)) {
        return json;
    }
    json.chars().fold(String::new(), |mut escaped, letter| {
        let _ =
            if letter.is_control() { write!(escaped, "\\u{:04x}", letter as u32) } else { escaped.write_char(letter) };
        escaped
    })
}

pub fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> Value) -> Value {
    Value::Array(items.into_iter().map(write).collect())
}

/// An object of these keys and values. It moves them, where `json!` would copy all that lies inside them once more.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        Value::Object(serde_json::Map::from_iter([$(($key.to_owned(), Value::from($value))),*]))
    };
}
pub(super) use object;

/// The keys of both objects, in order.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

/// A whole document. Control characters are escaped, the C1 ones too, so that it is safe to print.
pub fn pretty(value: &Value) -> String {
    at_depth(value, 0) + "\n"
}

pub(super) fn at_depth(value: &Value, depth: usize) -> String {
    let mut text = String::new();
    write_value(&mut text, value, depth);
    text
}

/// As [`at_depth`] for an object, with lists in place of some of its values. Their items are already written, since a
/// tree of values takes many times the room of its text.
pub(super) fn with_lists<const N: usize>(object: &Value, depth: usize, mut lists: [(&str, Vec<String>); N]) -> String {
    let listed: usize = lists.iter().flat_map(|(_, items)| items).map(|item| item.len() + 2 * depth + 6).sum();
    let mut text = String::with_capacity(listed + listed / 8);
    enclose(&mut text, "{}", Some(depth), object.as_object().into_iter().flatten(), |text, (key, value)| {
        write_key(text, key);
        match lists.iter_mut().find(|(name, _)| name == key) {
            Some((_, items)) => enclose(text, "[]", Some(depth + 1), items.drain(..), |text, item| *text += &item),
            None => write_value(text, value, depth + 1),
        }
    });
    text
}

/// What holds only plain values, as an estimate does, stays on one line.
fn write_value(text: &mut String, value: &Value, depth: usize) {
    let is_plain = |value: &Value| !value.is_object() && !value.is_array();
    match value {
        Value::Array(items) => {
            let lines = (!items.iter().all(is_plain)).then_some(depth);
            enclose(text, "[]", lines, items, |text, item| write_value(text, item, depth + 1));
        }
        Value::Object(fields) => {
            let lines = (depth == 0 || !fields.values().all(is_plain)).then_some(depth);
            enclose(text, "{}", lines, fields, |text, (key, value)| {
                write_key(text, key);
                write_value(text, value, depth + 1);
            });
        }
        Value::String(string) => write_string(text, string),
        plain => _ = write!(text, "{plain}"),
    }
}

fn write_string(text: &mut String, string: &str) {
    if string.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'#')) {
        text.extend(["\"", string, "\""]);
    } else {
        *text += &escape_controls(Value::from(string).to_string());
    }
}

fn write_key(text: &mut String, key: &str) {
    write_string(text, key);
    *text += ": ";
}

/// Writes parts between two brackets: a line each at this depth, or else all on one.
fn enclose<Part>(
    text: &mut String,
    brackets: &str,
    lines: Option<usize>,
    parts: impl IntoIterator<Item = Part>,
    mut write: impl FnMut(&mut String, Part),
) {
    let new_line = |text: &mut String, depth: usize| text.extend(["\n"].into_iter().chain(repeat_n("  ", depth)));
    let mut is_empty = true;
    *text += &brackets[..1];
    for part in parts {
        if !std::mem::take(&mut is_empty) {
            *text += if lines.is_some() { "," } else { ", " };
        }
        lines.into_iter().for_each(|depth| new_line(text, depth + 1));
        write(text, part);
    }
    lines.filter(|_| !is_empty).into_iter().for_each(|depth| new_line(text, depth));
    *text += &brackets[1..];
}
