//! Excel's `.xlsx`. A sheet is read as the CSV file that it would be saved as, title rows and all.

use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use foldhash::HashSet;

use super::flat::{entitle, filler, leave_out_summary, names_under};
use super::repeated_sheets::originals;
use super::rows::Rows;
use super::table::Table;
use crate::ingest::files::MAX_UNPACKED_BYTES;
use crate::ingest::reader::FileNotice;
use crate::ingest::tabular::{Delimited, Header};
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
    for ((name, text), original) in names.iter().zip(&texts).zip(originals(&texts)) {
        if let Some(original) = original {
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
        fill_merged(&mut rows, &workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?);
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    for mut row in rows {
        row.resize(width, String::new());
        writer.write_record(row).map_err(Error::new)?;
    }
    writer.into_inner().map_err(Error::new)
}

/// A label that is merged down the leading columns is that of each row. Further right it may be a figure of them all.
fn fill_merged(rows: &mut [Vec<String>], merges: &[Dimensions]) {
    let downward = Vec::from_iter(merges.iter().filter(|it| it.start.1 == it.end.1));
    let merged = HashSet::from_iter(downward.iter().map(|it| it.start.1 as usize));
    let top = rows.iter().position(|row| !row.is_empty()).unwrap_or(0);
    for Dimensions { start, end } in downward {
        let (first, last, place) = (start.0 as usize, end.0 as usize, start.1 as usize);
        let Some(row) = rows.get(first).filter(|row| place < row.len() && (first, last) != (top, top + 1)) else {
            continue;
        };
        let leads = (0..place).all(|before| merged.contains(&before) || row[before].parse::<f64>().is_err());
        let label = row[place].clone();
        for row in rows.iter_mut().take(last + 1).skip(first + 1).filter(|row| leads && row.len() > place) {
            row[place].clone_from(&label);
        }
    }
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
