//! Reads the record that a command prints: its own time, whether it failed, and what else is worth keeping.

use jiter::{Jiter, JsonValue};
use serde_json::{Map, Value};

use super::scrub;
use crate::ingest::fields::{flag, is_http_success, is_same_name};
use crate::ingest::names::{TimeName, TimeRank, http_status, says_yes, verdict_in};
use crate::study::{Class, KnownColumn};
use crate::{Error, Result};

/// The times of `curl -w`, in seconds, and what we call them.
const CURL_TIMES: [(&str, &str); 5] = [
    ("time_total", "elapsed_ms"),
    ("time_namelookup", "dns_ms"),
    ("time_connect", "connect_ms"),
    ("time_appconnect", "tls_ms"),
    ("time_starttransfer", "ttfb_ms"),
];
/// What else is kept of all that `curl -w '%{json}'` prints.
const CURL_FIELDS: [(&str, &str); 4] = [
    ("http_code", "status"),
    ("errormsg", "error"),
    ("size_download", "download_bytes"),
    ("size_upload", "upload_bytes"),
];

/// From here on a `time` is a date, in seconds since the Unix epoch or finer, and no duration.
const EARLIEST_CLOCK: f64 = 1e9;

type Object = Map<String, Value>;

#[derive(Debug)]
pub(super) struct Printed {
    pub time_ms: Option<f64>,
    /// curl tried again, and its time is that of the last try alone.
    pub was_retried: bool,
    pub failure: Option<String>,
    pub fields: Object,
}

impl Printed {
    /// The last JSON object that ends a line. Errors complete "NAME printed ...".
    pub fn find(output: &[u8]) -> Option<Result<Self>> {
        last_object(output).map(Self::of)
    }

    fn of(object: Object) -> Result<Self> {
        let was_retried = object.get("num_retries").and_then(number).is_some_and(|retries| retries > 0.0)
            && object.contains_key("time_total");
        let mut object = without_curl_names(object);
        let time_ms = take_time(&mut object)?;
        if crate::verification::is_execution(&object) {
            let mut fields = scrub::without_private(object);
            if let Some(mode) = fields.shift_remove("mode") {
                fields.insert("execution_mode".into(), mode);
            }
            return Ok(Self { time_ms, was_retried, failure: None, fields });
        }
        let failure = failure(&object);
        // Our own fields now say these, and a second opinion under another name would only be in doubt.
        use KnownColumn::{Case, Error, ExitCode, Failed, Mode, Run, StartedAt, Success};
        let ours = [Error, Success, Failed, ExitCode, Run, Mode, Case, StartedAt];
        object.retain(|name, _| !ours.iter().any(|column| is_column(name, *column)));
        // A script's `class` may well be of something else, and would then make the file unreadable.
        let is_ours = |class: &Value| Class::OF_RECORDS.iter().any(|known| *class == known.as_str());
        if object.get("class").is_some_and(|class| !is_ours(class)) {
            let class = object.shift_remove("class");
            object.insert("printed_class".into(), class.into());
        }
        Ok(Self { time_ms, was_retried, failure, fields: scrub::measures_and_labels(object) })
    }
}

fn is_column(name: &str, column: KnownColumn) -> bool {
    column.names().any(|known| is_same_name(known, name))
}

/// Logs and the body of a reply may come before the record. Each byte is read about once.
fn last_object(output: &[u8]) -> Option<Object> {
    let (mut rest, mut found) = (output, None);
    while let Some(start) = memchr::memchr(b'{', rest) {
        // Python writes NaN.
        let mut parser = Jiter::new(&rest[start..]).with_allow_inf_nan();
        let (value, length) = match parser.next_value() {
            Ok(value) => (Some(value), parser.current_index()),
            Err(error) => (None, error.index.max(1)),
        };
        rest = rest.get(start + length..).unwrap_or_default();
        let ends_line = rest.iter().find(|byte| !b" \t\r".contains(byte)).is_none_or(|byte| *byte == b'\n');
        found = value.filter(|_| ends_line).or(found);
    }
    if let Value::Object(object) = converted(&found?) { Some(object) } else { None }
}

fn converted(value: &JsonValue) -> Value {
    match value {
        JsonValue::Null => Value::Null,
        JsonValue::Bool(flag) => (*flag).into(),
        JsonValue::Int(number) => (*number).into(),
        JsonValue::BigInt(number) => number.to_string().into(),
        JsonValue::Float(number) => (*number).into(),
        JsonValue::Str(text) => text.as_ref().into(),
        JsonValue::Array(items) => items.iter().map(converted).collect(),
        JsonValue::Object(fields) => fields.iter().map(|(name, value)| (name.as_ref(), converted(value))).collect(),
    }
}

/// People quote numbers in a format string.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

fn without_curl_names(mut object: Object) -> Object {
    if !object.contains_key("time_total") {
        return object;
    }
    let mut ours = Object::new();
    for (theirs, name) in CURL_TIMES {
        // curl counts microseconds, and rounding keeps the digits that it printed.
        let seconds = object.shift_remove(theirs).as_ref().and_then(number);
        ours.extend(seconds.map(|seconds| (name.to_owned(), ((seconds * 1e9).round() / 1e6).into())));
    }
    if !object.contains_key("curl_version") {
        return ours.into_iter().chain(object).collect();
    }
    ours.extend(CURL_FIELDS.iter().filter_map(|(theirs, name)| Some(((*name).to_owned(), object.remove(*theirs)?))));
    // 0 stands for no reply, or for a protocol without statuses. The exit status tells which.
    ours.retain(|name, value| name != "status" || *value != 0);
    ours
}

/// The time of the whole, by the names that a table's column may have.
fn take_time(object: &mut Object) -> Result<Option<f64>> {
    let is_clock = |name: &str, value: f64| is_same_name(name, "time") && value >= EARLIEST_CLOCK;
    let numbers = object.iter().filter(|(name, value)| number(value).is_some_and(|value| !is_clock(name, value)));
    let mut times = Vec::from_iter(numbers.filter_map(|(name, _)| Some((name.clone(), TimeName::of(name)?))));
    times.retain(|(_, time)| time.rank <= if time.unit.is_some() { TimeRank::Whole } else { TimeRank::Usual });
    let order = |(name, time): &(String, TimeName)| (!is_same_name(name, "elapsed_ms"), time.unit.is_none(), time.rank);
    times.sort_by_key(order);
    let doubt = |what: String| Err(Error::new(format!("{what}; print the time taken as `elapsed_ms`")));
    match &times[..] {
        [] => Ok(None),
        [one, other, ..] if order(one) == order(other) => doubt(format!("both `{}` and `{}`", one.0, other.0)),
        [(name, TimeName { unit: None, .. }), ..] => doubt(format!("`{name}` with no unit")),
        // A script that marks a failure with -1 has printed no time.
        [(name, TimeName { unit: Some(unit), .. }), ..] => {
            let time = object.shift_remove(name).as_ref().and_then(number);
            Ok(time.filter(|time| *time >= 0.0).map(|time| unit.to_ms(time)))
        }
    }
}

/// In the record's own words, where it has any.
fn failure(object: &Object) -> Option<String> {
    let said = |column: KnownColumn| {
        let fields = object.iter().filter(move |(name, value)| !value.is_null() && is_column(name, column));
        fields.map(|(name, value)| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    };
    let is_message = |text: &str| {
        let is_empty = text.trim_matches(['[', ']', '{', '}', ' ']).is_empty();
        !is_empty && flag(text) != Some(false) && verdict_in(text) != Some(true)
    };
    if let Some((_, error)) = said(KnownColumn::Error).find(|(_, text)| is_message(text)) {
        return Some(scrub::message(&error));
    }
    // Where the record has judged itself, a 404 may be the answer that it wanted.
    let is_judged = said(KnownColumn::Success).next().is_some();
    let is_bad_status = |text: &str| match http_status(text) {
        Some(status) => !is_judged && !is_http_success(status),
        None => verdict_in(text) == Some(false),
    };
    let unsuccessful = said(KnownColumn::Success).find(|(_, text)| says_yes(text) == Some(false));
    let (name, text) = unsuccessful
        .or_else(|| said(KnownColumn::Failed).find(|(_, text)| flag(text) == Some(true)))
        .or_else(|| said(KnownColumn::ExitCode).find(|(_, text)| text != "0"))
        .or_else(|| said(KnownColumn::Status).find(|(_, text)| is_bad_status(text)))?;
    Some(scrub::message(&format!("{name} is {text}")))
}
