//! Unfolds a JSON file: on every core if its own objects are the records, and otherwise as a document.

use super::prepare::Unfollowed;
use crate::ingest::fields::{Field, JsonItem, items};
use crate::ingest::infer::{self, Listed};
use crate::ingest::json::each_line;
use crate::ingest::reader::Source;
use crate::ingest::recipe::{Doubt, Likelihood};
use crate::ingest::unfold::{self};
use crate::{Error, Result};

pub(super) const NO_FORMAT: &str = "it is in no format that report reads";

pub(super) fn unfold_json(
    source: &mut Source,
    key: Option<&str>,
    times: &[&str],
    unfollowed: &mut Unfollowed,
) -> Result<std::result::Result<Listed, Doubt>> {
    /// So many records show whether a file's records are its own objects, which are read on every core.
    const FIRST: usize = 50;
    fn fields<'a>(items: &[JsonItem<'a>]) -> Result<Vec<Field<'a>>> {
        items.iter().map(|item| Field::of("".into(), *item)).collect()
    }
    let flat = |table| Ok(Ok(Listed { table, is_lone: false, notice: None, inner_key: None }));
    let are_records = |items: &[JsonItem]| {
        let first = Vec::from_iter(items.iter().take(FIRST).filter_map(|item| Field::of("".into(), *item).ok()));
        key.is_none() && first.iter().all(Field::is_object) && infer::rows_are_records(&first, times)
    };
    let mut lines = Vec::new();
    _ = each_line(source.head.bytes(), |line| (lines.len() < FIRST).then(|| lines.push(line)).ok_or(Error::new("")));
    let is_json_lines = source.head.is_json_lines();
    if is_json_lines && lines.len() > 1 && are_records(&lines) {
        return flat(unfold::unfold_rows(source, None)?);
    }
    let mut text = source.text()?;
    let around = blank_text_around_json(&mut text);
    source.leave_out(&around, "it is text around the JSON");
    let values = match items(&text) {
        Ok(values) => values,
        Err(broken) if source.head.has_key("mode") || broken.message.contains("limit") => return Err(broken),
        Err(broken) => return Ok(Err(Doubt::new(Likelihood::Perhaps, format!("{NO_FORMAT} ({broken})")))),
    };
    let is_list = text.trim_ascii_start().starts_with(b"[");
    if (is_list || values.len() > 1) && are_records(&values) {
        return flat(unfold::unfold_rows(source, Some(&values))?);
    }
    let values = fields(&values)?;
    let mut listed = infer::records_in(&values, is_list, key, times)?;
    if let (Err(doubt), Some(_)) = (&listed, key)
        && doubt.advice.is_empty()
    {
        *unfollowed = Some(("--records", Error::new(&doubt.why)));
        let without_key = infer::records_in(&values, is_list, None, times)?;
        listed = without_key.or(listed);
    }
    // One line of JSON Lines is a record, where a document of one object may be anything.
    let is_line = is_json_lines && source.file.absolute.extension().is_none_or(|extension| extension != "json");
    Ok(listed.map(|listed| Listed { is_lone: listed.is_lone && !is_line, ..listed }))
}

/// Blanks out what a program printed before and after a document, and gives the numbers of those lines.
fn blank_text_around_json(text: &mut [u8]) -> Vec<u32> {
    let is_bracket = |line: &[u8], brackets: &[u8]| matches!(line.trim_ascii_end(), [only] if brackets.contains(only));
    if matches!(text.trim_ascii(), [b'[' | b'{', .., b']' | b'}']) {
        return Vec::new();
    }
    let mut lines = Vec::from_iter(text.split_mut(|byte| *byte == b'\n'));
    let (first, last) =
        (lines.iter().position(|it| is_bracket(it, b"[{")), lines.iter().rposition(|it| is_bracket(it, b"]}")));
    let Some(document) = first.zip(last).map(|(first, last)| first..=last) else { return Vec::new() };
    // Anything that looks like more of the JSON is an error, and no chatter.
    let is_chatter = |(place, line): &(usize, &mut &mut [u8])| {
        !document.contains(place) && line.trim_ascii().first().is_some_and(|it| !b"{\"]},".contains(it))
    };
    lines.iter_mut().enumerate().filter(is_chatter).map(|(place, line)| (line.fill(b' '), place as u32 + 1).1).collect()
}
