//! Excel's `.xlsx`. A sheet is read as the CSV file that it would be saved as, title rows and all.

use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use foldhash::HashSet;

use super::flat::{entitle, filler, leave_out_summary, names_under};
use super::rows::Rows;
use super::table::Table;
use crate::ingest::files::MAX_UNPACKED_BYTES;
use crate::ingest::reader::FileNotice;
use crate::ingest::tabular::{Delimited, Header};
use crate::stats::MIN_UNITS;
use crate::study::Config;
use crate::{Error, Result};

const MOST_COLUMNS: u32 = 1100;
/// Excel's own limit.
const MOST_ROWS: u32 = 1 << 20;
/// A few cells far apart would otherwise fill the memory with blank ones.
const MOST_CELLS: usize = 50_000_000;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the workbook is damaged or incomplete ({cause})"))
}

fn in_sheet(name: &str) -> impl Fn(Error) -> Error {
    move |error| Error { message: format!("in the sheet `{name}`, {}", error.message), ..error }
}

/// Each sheet that has cells, with its name.
pub fn unfold_workbook(bytes: &[u8], config: &Config, remarks: &mut Vec<FileNotice>) -> Result<Vec<(String, Table)>> {
    let size = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?.decompressed_size();
    if size.is_some_and(|size| size > MAX_UNPACKED_BYTES as u128) {
        return Err(Error::new(format!("the workbook unpacks to over the limit of {} GiB", MAX_UNPACKED_BYTES >> 30)));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let shown = workbook
        .sheets_metadata()
        .iter()
        .filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
    let names = Vec::from_iter(shown.map(|sheet| sheet.name.clone()));
    let texts =
        names.iter().map(|name| as_csv(&mut workbook, name).map_err(in_sheet(name))).collect::<Result<Vec<_>>>()?;
    let mut tables = Vec::new();
    for (place, (name, text)) in names.iter().zip(&texts).enumerate() {
        let is_original =
            |other: &usize| (texts[*other].len(), place) > (text.len(), *other) && repeats(text, &texts[*other]);
        if let Some(original) = (0..texts.len()).find(is_original) {
            let sentence = format!("The sheet `{name}` was left out: it repeats rows of `{}`.", names[original]);
            remarks.push(FileNotice::finding("unread_sheet", 0, sentence));
            continue;
        }
        let Some(header) = Header::parted_by(b",", text, config) else { continue };
        let (mut rows, mut fill) = (Rows::default(), filler());
        let names = names_under(header, text, false);
        let sheet = Delimited::new(text, header, names, None);
        let above = sheet.lines_in(&text[..header.offset]);
        sheet.each_row(&text[header.offset..], |cells| fill(cells, &mut rows)).map_err(in_sheet(name))?;
        let mut table = rows.finish()?;
        table.lines.iter_mut().for_each(|line| *line += above);
        remarks.extend(leave_out_summary(&mut table)?);
        entitle(&mut table, &header.titles(text));
        tables.push((name.clone(), table));
    }
    Ok(tables)
}

/// With a line for each row of the sheet, so that errors give the row's number.
fn as_csv(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<u8>> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut rows, mut width) = (Vec::<Vec<String>>::new(), 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let ((row, column), text) = (cell.get_position(), written(cell.get_value()));
        if text.is_empty() {
            continue;
        }
        let (height, place) = (rows.len().max(row as usize + 1), column as usize);
        width = width.max(place + 1);
        if column >= MOST_COLUMNS || row >= MOST_ROWS || height * width > MOST_CELLS {
            return Err(Error::new(format!(
                "there are more than the limit of {MOST_COLUMNS} columns or {MOST_CELLS} cells"
            )));
        }
        rows.resize_with(height, Vec::new);
        let row = &mut rows[row as usize];
        row.resize(row.len().max(place + 1), String::new());
        row[place] = text;
    }
    drop(cells);
    // To look for merged cells takes a second pass.
    if rows.iter().any(|row| row.split_last().is_some_and(|(_, before)| before.iter().any(String::is_empty))) {
        workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?.iter().for_each(|it| fill_merged(&mut rows, it));
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    for mut row in rows {
        row.resize(width, String::new());
        writer.write_record(row).map_err(Error::new)?;
    }
    writer.into_inner().map_err(Error::new)
}

/// A label that is merged over several rows of numbers is that of each.
fn fill_merged(rows: &mut [Vec<String>], Dimensions { start, end }: &Dimensions) {
    let (first, place) = (start.0 as usize, start.1 as usize);
    let is_label = |text: &&String| start.1 == end.1 && !text.parse::<f64>().is_ok_and(|it| it.fract() != 0.0);
    let Some(label) = rows.get(first).and_then(|row| row.get(place)).filter(is_label).cloned() else { return };
    for row in rows.iter_mut().take(end.0 as usize + 1).skip(first + 1) {
        if row.iter().skip(place + 1).any(|cell| cell.parse::<f64>().is_ok()) {
            row[place].clone_from(&label);
        }
    }
}

/// Whether each of its rows stands in the other sheet, as after sorting or filtering. Coarse numbers are alike by chance.
fn repeats(sheet: &[u8], other: &[u8]) -> bool {
    let lines = |text| <[u8]>::split(text, |byte| *byte == b'\n');
    let has_fine_number = |line: &&[u8]| {
        let cells = line.split(|byte| *byte == b',').filter_map(|cell| str::from_utf8(cell).ok());
        cells
            .filter(|cell| cell.contains('.') && cell.trim_start_matches(['0', '.']).len() > 3)
            .any(|cell| cell.parse::<f64>().is_ok())
    };
    // Most sheets differ in their first record, and need no set of all the other's.
    lines(sheet).take(2).all(|line| lines(other).any(|it| it == line))
        && HashSet::from_iter(lines(sheet).filter(has_fine_number)).len() >= MIN_UNITS
        && HashSet::from_iter(lines(sheet)).is_subset(&HashSet::from_iter(lines(other)))
}

fn written(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => text.replace(['\n', '\r'], " "),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace(['\n', '\r'], " ")
        }
        // Excel counts days, and the fraction of one holds a time to about the microsecond.
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            format!("{} s", (time.as_f64() * 86_400e6).round() / 1e6)
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, ms) => {
                format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{ms:03}")
            }
        },
        DataRef::Error(error) => error.to_string(),
    }
}
