//! Inspect's `.eval` logs: a zip archive with the header and each sample in a file of its own.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::inspect::InspectLog;
use crate::ingest::fields::Fields;
use crate::ingest::files::MAX_UNPACKED_BYTES;
use crate::ingest::json::JsonItem;
use crate::ingest::reader::{Content, Format, Source};
use crate::{Error, Result};

pub const FORMAT: Format = Format {
    name: "Inspect",
    recognises: |head, _| {
        head.bytes().starts_with(b"PK") && (head.file_name().ends_with(".eval") || head.mentions(START))
    },
    read,
};

const HEADER: &str = "header.json";
/// The header of an evaluation that is still running, or was killed.
const START: &str = "_journal/start.json";

type Archive = ZipArchive<Cursor<Vec<u8>>>;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the archive is cut off or damaged ({cause})"))
}

fn read(source: &mut Source) -> Result<Content> {
    let mut archive = ZipArchive::new(Cursor::new(source.text()?)).map_err(damaged)?;
    let Some(header) = archive.index_for_name(HEADER).or(archive.index_for_name(START)) else {
        return Err(Error::new(format!("the archive has no {HEADER}, so it is no log of Inspect")));
    };
    let (mut samples, mut unpacked_bytes) = (Vec::new(), 0_u64);
    for place in 0..archive.len() {
        let entry = archive.by_index_raw(place).map_err(damaged)?;
        let is_sample = entry.name_raw().starts_with(b"samples/") && entry.name_raw().ends_with(b".json");
        samples.extend(is_sample.then_some(place));
        if is_sample || place == header {
            unpacked_bytes = unpacked_bytes.saturating_add(entry.size());
        }
    }
    if unpacked_bytes > MAX_UNPACKED_BYTES as u64 {
        return Err(Error::new(format!("it unpacks to more than the limit of {} GiB", MAX_UNPACKED_BYTES >> 30)));
    }
    let mut log = read_entry(&mut archive, header, 1, InspectLog::new)?;
    for (number, place) in (1..).zip(samples) {
        read_entry(&mut archive, place, number, |sample| log.add(sample, source.context.config, source.batch))?;
    }
    Ok(log.finish(source))
}

/// A sample's `number` stands for its line.
fn read_entry<T>(
    archive: &mut Archive,
    place: usize,
    number: u32,
    read: impl FnOnce(&Fields) -> Result<T>,
) -> Result<T> {
    let entry = archive.by_index(place).map_err(damaged)?;
    let (name, size) = (String::from_utf8_lossy(entry.name_raw()).into_owned(), entry.size());
    let mut bytes = Vec::new();
    // The limit was held against the stated sizes, so an entry may not exceed its own.
    if entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 > size {
        return Err(damaged(format!("{name} is longer than it says")));
    }
    let fields = Fields::of(JsonItem { bytes: &bytes, line: 1 });
    (fields.and_then(|fields| read(&Fields { line: number, ..fields })))
        .map_err(|error| Error::new(format!("in {name}: {}", error.message)))
}
