//! What a request's tags say of it.

use crate::Result;
use crate::ingest::fields::{Field, Fields, is_http_success, message};
use crate::ingest::formats::labels::users_label;
use crate::ingest::reader::{SETUP, TEARDOWN};
use crate::study::LabelKind;

/// k6's own tags that are read apart, or that say nothing of the work.
const NO_LABELS: [&str; 14] = [
    "name",
    "url",
    "status",
    "error",
    "error_code",
    "expected_response",
    "check",
    "proto",
    "subproto",
    "tls_version",
    "ocsp_status",
    "ip",
    "service",
    "extra_tags",
];

pub struct Tags {
    pub failure: Option<String>,
    pub labels: Vec<(String, LabelKind, String)>,
}

impl Tags {
    /// `extra` holds more of them, as `key=value&key=value`.
    pub fn read(tags: &Fields, extra: &str) -> Result<Self> {
        let text = |name: &str| tags.read(name, Field::trimmed).map(|text| text.filter(|text| !text.is_empty()));
        let (status, error) = (tags.read("status", Field::whole::<i64>)?, text("error")?);
        // A script may expect a 404, or turn the tag off.
        let is_expected = tags.read("expected_response", Field::flag)?;
        let is_expected = is_expected.unwrap_or(error.is_none() && status.is_none_or(is_http_success));
        let failure = (!is_expected).then(|| message([status.map(|status| format!("status {status}").into()), error]));
        let origin = [text("scenario")?, text("group")?].map(|text| text.unwrap_or_default().into_owned());

        let mut labels = Vec::new();
        let mut add = |name: &str, kind, value: &str| labels.push((name.to_owned(), kind, value.to_owned()));
        if let Some(name) = text("name")?.or(text("url")?) {
            add("case", LabelKind::Work, &name);
        }
        // `setup()` and `teardown()` run as groups of those names, outside every scenario.
        let outermost = origin[1].split("::").nth(1).filter(|_| origin[0].is_empty());
        if let Some(phase) = [SETUP, TEARDOWN].into_iter().find(|phase| outermost == Some(phase)) {
            add("phase", LabelKind::Work, phase);
        }
        let own: Vec<_> = tags.all.iter().filter_map(|tag| Some((&*tag.name, tag.trimmed().ok()?))).collect();
        let all = own.iter().map(|(name, value)| (*name, &**value));
        for (name, value) in all.chain(extra.split('&').filter_map(|pair| pair.split_once('='))) {
            match name {
                _ if value.is_empty() || NO_LABELS.contains(&name) => {}
                "group" => add(name, LabelKind::Work, value.trim_start_matches("::")),
                "scenario" => add(name, LabelKind::Setting, value),
                "vu" | "iter" => add(name, LabelKind::Detail, value),
                _ => add(&users_label("tag", name), LabelKind::Work, value),
            }
        }
        if let Some(status) = status {
            add("status", LabelKind::Detail, &status.to_string());
        }
        Ok(Self { failure, labels })
    }
}
