//! The `summary.json` of an earlier build, met when the output folder lies inside the input folder.

use crate::ingest::reader::{Content, Format};

pub const FORMAT: Format = Format {
    name: "the summary of an earlier report",
    recognises: |head, _| head.has_keys(&["schema_version", "generator", "runs"]),
    read: |_| Ok(Content::Nothing),
};
