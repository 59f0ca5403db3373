//! A file of records, and its share of a run.

use std::ops::Range;

use super::naming::RunKey;
use crate::ingest::files::File;
use crate::ingest::reader::Recording;
use crate::study::Row;

pub struct RecordFile<'f> {
    pub file: &'f File,
    pub format: &'static str,
    pub rows: Range<Row>,
    pub recording: Recording,
}

pub struct RunPart<'f> {
    pub source: &'f RecordFile<'f>,
    pub key: RunKey<'f>,
    pub rows: Vec<Row>,
}
