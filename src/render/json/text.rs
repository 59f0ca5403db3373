//! JSON as text that people can read and terminals can print.

use std::fmt::Write;

use serde_json::Value;

pub const SCHEMA_VERSION: u32 = 1;

/// JSON may hold DEL and the C1 controls raw, and a terminal would act on them.
pub fn escape_controls(json: String) -> String {
    if !json.contains(char::is_control) {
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

/// What holds only plain values, as an estimate does, stays on one line.
pub(super) fn at_depth(value: &Value, depth: usize) -> String {
    let is_plain = |value: &Value| !value.is_object() && !value.is_array();
    let below = |value| at_depth(value, depth + 1);
    match value {
        Value::Array(items) => enclosed("[]", items.iter().map(below), (!items.iter().all(is_plain)).then_some(depth)),
        Value::Object(fields) => {
            let entries = fields.iter().map(|(key, value)| entry(key, &below(value)));
            enclosed("{}", entries, (depth == 0 || !fields.values().all(is_plain)).then_some(depth))
        }
        plain => escape_controls(plain.to_string()),
    }
}

pub(super) fn entry(key: &str, written: &str) -> String {
    format!("{}: {written}", escape_controls(Value::from(key).to_string()))
}

/// Puts written parts between two brackets: a line each at this depth, or else all on one.
pub(super) fn enclosed(brackets: &str, parts: impl IntoIterator<Item = String>, depth: Option<usize>) -> String {
    let (mut text, mut is_empty) = (brackets[..1].to_owned(), true);
    for part in parts {
        let _ = match (depth, std::mem::take(&mut is_empty)) {
            (Some(depth), is_first) => write!(text, "{}\n{:2$}", if is_first { "" } else { "," }, "", 2 * depth + 2),
            (None, is_first) => text.write_str(if is_first { "" } else { ", " }),
        };
        text += &part;
    }
    if let Some(depth) = depth.filter(|_| !is_empty) {
        let _ = write!(text, "\n{:1$}", "", 2 * depth);
    }
    text + &brackets[1..]
}
