//! The case list: what each case injects and expects.

use serde::Deserialize;

use crate::ingest::json;
use crate::ingest::reader::{Content, Format};
use crate::study::Expected;
use crate::{Error, Result};

/// For a list that no harness records lie below. Those read theirs themselves.
pub const FORMAT: Format = Format {
    name: "case list",
    recognises: |head, _| head.file_name() == "cases.jsonl" && head.has_keys(&["id", "expected_behavior"]),
    read: |_| Ok(Content::Supporting),
};

#[derive(Debug, Deserialize)]
pub struct Case {
    id: String,
    pub fault: Option<String>,
    #[serde(rename = "expected_behavior")]
    pub expected: Expected,
}

pub struct CaseList {
    file: String,
    cases: foldhash::HashMap<String, Case>,
}

impl CaseList {
    pub fn parse(file: &str, text: &[u8]) -> Result<Self> {
        let mut cases = foldhash::HashMap::default();
        for item in json::items(text)? {
            let mut case: Case = item.parse()?;
            case.fault.take_if(|fault| fault.is_empty());
            if let Some(earlier) = cases.insert(case.id.clone(), case) {
                return Err(Error::new(format!("the case `{}` is listed twice", earlier.id)).at_line(item.line));
            }
        }
        Ok(Self { file: file.to_owned(), cases })
    }

    pub fn get(&self, id: &str) -> Result<&Case> {
        self.cases.get(id).ok_or_else(|| Error::new(format!("the case `{id}` is not in the case list {}", self.file)))
    }
}
