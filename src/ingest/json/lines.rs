//! The lines of JSON Lines.

use crate::Result;
use crate::ingest::fields::JsonItem;
use crate::ingest::files::Tally;

/// Reads each line that is not blank. Lines count from the start of `text`.
pub fn each_line<'t>(text: &'t [u8], mut read: impl FnMut(JsonItem<'t>) -> Result<()>) -> Result<Tally> {
    let (mut tally, mut start) = (Tally::default(), 0);
    let unterminated = (!text.ends_with(b"\n") && !text.is_empty()).then_some(text.len());
    for end in memchr::memchr_iter(b'\n', text).chain(unterminated) {
        tally.lines += 1;
        let item = JsonItem { bytes: text[start..end].trim_ascii(), line: tally.lines };
        start = end + 1;
        if item.bytes.is_empty() {
            continue;
        }
        match read(item).map_err(|error| error.at_line(item.line)) {
            Err(error) if text[end..].trim_ascii().is_empty() && item.is_cut_off() => tally.cut_off = Some(error),
            other => other?,
        }
    }
    Ok(tally)
}
