//! What a request's tags say of it.

use indexmap::IndexMap;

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
    /// The scenario and the group, which a redirect does not leave.
    pub origin: [String; 2],
    pub status: Option<String>,
    pub failure: Option<String>,
    pub labels: Vec<(String, LabelKind, String)>,
}

/// Most requests share their tags with many others, so each set is read once.
#[derive(Default)]
pub struct KnownTags(pub IndexMap<String, Tags, foldhash::fast::RandomState>);

impl KnownTags {
    pub fn place_of(&mut self, written: &str, read: impl FnOnce() -> Result<Tags>) -> Result<usize> {
        match self.0.get_index_of(written) {
            Some(place) => Ok(place),
            None => Ok(self.0.insert_full(written.to_owned(), read()?).0),
        }
    }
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
                "vu" | "iter" => add(name, LabelKind::Detail, value),
                _ => add(&users_label("tag", name), LabelKind::Work, value),
            }
        }
        Ok(Self { origin, status: status.map(|status| status.to_string()), failure, labels })
    }

    /// The statuses that k6 follows.
    pub fn is_redirect(&self) -> bool {
        matches!(self.status.as_deref(), Some("301" | "302" | "303" | "307" | "308"))
    }
}
