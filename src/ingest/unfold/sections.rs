//! A CSV file of several tables with one header, each below a title of its own.

use super::table::{Origin, Table};
use crate::Result;
use crate::ingest::names::{Hint, Name};
use crate::ingest::tabular::Header;
use crate::study::Row;

pub const SECTION: &str = "section";

/// Turns the titles into a label, if each header has one. The reader has kept them as rows.
pub(super) fn label_sections(table: &mut Table, header: Header, head: &[u8]) -> Result<()> {
    let Some(found) = titles(header, head, table).filter(|it| it.len() > 1 && it[0].0 < table.lines[0]) else {
        return Ok(());
    };
    let section = |row: &Row| found.partition_point(|(line, _)| *line <= table.lines[*row as usize]) - 1;
    let kept = (0..table.height() as Row).filter(|row| found[section(row)].0 != table.lines[*row as usize]);
    let kept = Vec::from_iter(kept);
    let (places, titles) =
        (Vec::from_iter(kept.iter().map(section)), Vec::from_iter(found.iter().map(|it| bare(&it.1))));
    // A row that failed may have its first cell alone.
    if kept.iter().any(|row| titles.iter().any(|title| *title == table.view(0).text(*row as usize))) {
        return Ok(());
    }
    let is_run = |title: &String| title.ends_with(char::is_numeric) && Name::whole(title).has(Hint::Repeat);
    let mut name = if titles.iter().all(is_run) { "run" } else { SECTION }.to_owned();
    while table.find(&name).is_some() {
        name.insert_str(0, "outer_");
    }
    table.take(&kept).map(|()| table.add_texts(&name, Origin::Key, &titles, places.into_iter()))
}

/// The line and the text of the title above each header. `None` if one has none, or the file goes on beyond `head`.
fn titles(header: Header, head: &[u8], table: &Table) -> Option<Vec<(u32, String)>> {
    let (own, mut found, mut width) = (lines(&head[header.offset..]).next()?, Vec::new(), None);
    (header.offset > 0 && header.names(head).len() > 1).then_some(())?;
    let all = Vec::from_iter(
        (1..).zip(lines(head)).filter(|(_, line)| String::from_utf8_lossy(line).contains(char::is_alphanumeric)),
    );
    (all.last()?.0 >= *table.lines.last()? && all[0].1 != own).then_some(())?;
    for (number, line) in all.windows(2).filter(|pair| pair[1].1 == own).map(|pair| pair[0]) {
        let cells = header.reader(line).into_records().next()?.ok()?;
        let is_row =
            cells.iter().skip(1).any(|it| !it.is_empty()) || (cells.len() > 1 && cells[0].parse::<f64>().is_ok());
        // A spreadsheet pads every title, and a script none.
        let is_like_first = *width.get_or_insert(cells.len()) == cells.len();
        (!is_row && is_like_first && !line.starts_with(b"#") && !line.starts_with(b"sep="))
            .then(|| found.push((number, cells[0].to_owned())))?;
    }
    Some(found)
}

/// Without what sets it off, as in `** oak **` and `oak:`. The star of `A*` stays.
fn bare(title: &str) -> String {
    let marks = [' ', '*', '=', '-'];
    let is_framed = title.starts_with(marks) && title.ends_with(marks);
    if is_framed { title.trim_matches(marks) } else { title.trim() }.trim_end_matches(':').to_owned()
}

/// Whether a title stands in this line, with the header again below it. `--ragged` would pool what the titles keep apart.
pub(super) fn opens_table(header: Header, head: &[u8], line: u32) -> bool {
    let mut below = lines(head).skip(line as usize - 1).filter(|it| it.contains(&header.separator));
    below.next() == lines(&head[header.offset..]).next()
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii)
}
