//! A harness's own summary of a run: figures to reconcile with the records.

use crate::Result;
use crate::ingest::json::Item;
use crate::ingest::source::{Content, Format, Source};

pub const FORMAT: Format =
    Format { name: "harness summary", recognises: |head, _| head.has_keys(&["modes", "total_records"]), read };

fn read(source: &mut Source) -> Result<Content> {
    Item { bytes: &source.text()?, line: 1 }.parse().map(Content::Summary)
}
