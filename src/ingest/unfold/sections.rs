//! A CSV file of several tables with one header, each below a title of its own.

use super::cell::Cell;
use super::table::{Origin, Table};
use crate::ingest::names::{Hint, Name};
use crate::ingest::tabular::{Header, WIDTH};
use crate::study::Row;
use crate::{Error, Result};

/// Turns the titles into a label. The reader has passed over each header, which leaves a gap in the lines.
pub(super) fn label_sections(table: &mut Table, header: Header, head: &[u8]) -> Result<()> {
    if table.names().filter(|name| *name != WIDTH).count() < 2 {
        return Ok(());
    }
    let is_title = |row: &usize| {
        table.lines[row + 1] > table.lines[*row] + 1
            && table.views().skip(1).all(|view| view.name() == WIDTH || view.cell(*row) == Cell::Blank)
    };
    let rows = Vec::from_iter((0..table.height().saturating_sub(1)).filter(is_title));
    let Some(line) = rows.first().map(|row| table.lines[*row]).filter(|it| opens_table(header, head, *it)) else {
        return Ok(());
    };
    let first = header.title(head).ok_or_else(|| {
        Error::new("another table begins here. Give each table a file, named after its mode").at_line(line)
    })?;
    let titles = [first].into_iter().chain(rows.iter().map(|row| table.view(0).text(*row).into_owned()));
    let titles = Vec::from_iter(titles.map(|it| it.trim_matches([' ', '#', '*', '=', '-', ':']).to_owned()));
    let places = (0..table.height()).map(|row| rows.partition_point(|title| *title <= row));
    let is_run = |title: &String| title.ends_with(char::is_numeric) && Name::whole(title).has(Hint::Repeat);
    let mut name = if titles.iter().all(is_run) { "run" } else { "section" }.to_owned();
    while table.find(&name).is_some() {
        name.insert_str(0, "outer_");
    }
    table.add_texts(&name, Origin::Key, &titles, places);
    table.take(&Vec::from_iter((0..table.height() as Row).filter(|it| rows.binary_search(&(*it as usize)).is_err())))
}

/// Whether the header stands again below this line.
fn opens_table(header: Header, head: &[u8], line: u32) -> bool {
    let lines = |text| <[u8]>::split(text, |byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    let mut below = lines(head).skip(line as usize).filter(|it| it.iter().any(u8::is_ascii_alphanumeric));
    below.next() == lines(&head[header.offset..]).next()
}
