//! Decides what of a printed object may be written down. A file of records gets shared, and output holds anything.

use serde_json::{Map, Value};

use crate::ingest::fields::words_of;
use crate::phrase::shortened;
use crate::study::{KnownColumn, without_secrets};

/// A name with one of these words in it is dropped, whatever its value.
const PRIVATE: &str = "password passwd pwd pass passphrase secret secrets pin otp key apikey auth authorization \
     credential credentials cookie cookies header headers env account ip port phone";
/// With one of these, only a number is kept: `time_to_first_token` is a measure, and `token` is not.
const PRIVATE_AS_TEXT: &str = "token tokens keys bearer jwt signature session user username login email host hostname \
     url uri endpoint address path file cwd cmd command argv prompt answer response output content text body";
const LONGEST_LABEL: usize = 64;
const LONGEST_MESSAGE: usize = 300;

fn has_word(name: &str, among: &str) -> bool {
    words_of(name).iter().any(|word| among.split(' ').any(|known| known == word))
}

/// A duration such as `auth_ms` is a measure, whatever it is the duration of.
fn is_private(name: &str, value: &Value) -> bool {
    let is_duration = value.is_number() && ["_ns", "_us", "_ms", "_s"].iter().any(|unit| name.ends_with(unit));
    let is_text = value.as_str().is_some_and(|text| !is_number(text));
    let is_whole_name = ["token", "session", "user"].contains(&name);
    let is_status = KnownColumn::Status.names().any(|status| status == name);
    !is_duration
        && (has_word(name, PRIVATE) || is_whole_name || (is_text && !is_status && has_word(name, PRIVATE_AS_TEXT)))
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

/// A message such as an error's, without what looks like a secret.
pub(super) fn message(text: &str) -> String {
    shortened(without_secrets(text).trim(), LONGEST_MESSAGE)
}

/// Numbers, flags and one-word labels. Prose, lists and addresses are dropped.
pub(super) fn measures_and_labels(object: Map<String, Value>) -> Map<String, Value> {
    let kept = |(name, value): (String, Value)| {
        let value = match value {
            _ if is_private(&name, &value) || without_secrets(&name) != name => return None,
            Value::String(text) if is_label(&name, &text) => text.into(),
            Value::Object(inner) => Some(measures_and_labels(inner)).filter(|inner| !inner.is_empty())?.into(),
            Value::Number(_) | Value::Bool(_) => value,
            _ => return None,
        };
        Some((name, value))
    };
    object.into_iter().filter_map(kept).collect()
}

fn is_label(name: &str, text: &str) -> bool {
    let is_word = text.chars().all(|letter| letter.is_alphanumeric() || "_-.:/+".contains(letter));
    let is_random = |part: &str| part.len() >= 20 && name != KnownColumn::TraceId.as_str();
    let setting = format!("{name}={text}");
    (1..=LONGEST_LABEL).contains(&text.len())
        && (is_number(text)
            || (is_word
                && !text.contains("//")
                && !text.starts_with('/')
                && !text.split(|letter: char| !letter.is_alphanumeric()).any(is_random)
                && without_secrets(&setting) == setting))
}

/// All of it, but for private fields and whatever looks like a secret.
pub(super) fn without_private(object: Map<String, Value>) -> Map<String, Value> {
    fn cleaned(value: Value) -> Value {
        match value {
            // An amount of twelve digits would pass for an account.
            Value::String(text) if !is_number(&text) => without_secrets(&text).into(),
            Value::Array(items) => items.into_iter().map(cleaned).collect(),
            Value::Object(inner) => without_private(inner).into(),
            other => other,
        }
    }
    let is_secret = |name: &str| has_word(name, PRIVATE) || name == "token" || name.ends_with("_token");
    let public = object.into_iter().filter(|(name, value)| !(is_secret(name) && is_private(name, value)));
    public.map(|(name, value)| (name, cleaned(value))).collect()
}
