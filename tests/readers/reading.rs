//! Reads a folder through the library, and lists what came of it.

use report::export;
use report::ingest::{self, Progress, Request};
use report::study::{Config, MeasureId, NoticeKind, Row, Study};
use report::verification::LEADING_MODES;
use rust_decimal::Decimal;

use crate::support::Folder;

pub fn load(folder: &Folder, path: &str) -> report::Result<Study> {
    load_sides(folder, &[path])
}

/// Each path apart from the others.
pub fn load_sides(folder: &Folder, paths: &[&str]) -> report::Result<Study> {
    let paths: Vec<_> = paths.iter().map(|path| folder.path(path)).collect();
    let (sides, formats) = (Vec::from_iter(paths.chunks(1)), export::formats());
    let overrides = &|_: &mut Config| ();
    let request = Request { sides: &sides, config: None, overrides, formats: &formats, leading_modes: LEADING_MODES };
    ingest::load(&request, &Progress::default())
}

/// The files, in a folder named `study`.
pub fn load_files<C: AsRef<[u8]>>(files: &[(&str, C)]) -> report::Result<Study> {
    let folder = Folder::new();
    for (name, content) in files {
        folder.write(&format!("study/{name}"), content);
    }
    load(&folder, "study")
}

#[track_caller]
pub fn study<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Study {
    load_files(files).unwrap()
}

#[track_caller]
pub fn refusal<C: AsRef<[u8]>>(files: &[(&str, C)]) -> String {
    load_files(files).map(|study| times(&study)).unwrap_err().to_string()
}

pub fn lines(records: impl IntoIterator<Item = serde_json::Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// The rows that belong to a run, in the order of the files.
pub fn rows(study: &Study) -> Vec<Row> {
    let mut rows: Vec<Row> = study.runs.iter().flat_map(|run| run.rows()).collect();
    rows.sort();
    rows
}

pub fn times(study: &Study) -> Vec<f64> {
    rows(study).into_iter().filter_map(|row| study.table.value(MeasureId::ELAPSED, row)).collect()
}

/// Those that the records have of this measure.
#[track_caller]
pub fn values(study: &Study, measure: &str) -> Vec<f64> {
    let measure = study.measure_named(measure).unwrap();
    rows(study).into_iter().filter_map(|row| study.table.value(measure, row)).collect()
}

/// Those that the records have of this label.
#[track_caller]
pub fn labels<'s>(study: &'s Study, label: &str) -> Vec<&'s str> {
    let label = study.label_named(label).unwrap();
    rows(study).into_iter().filter_map(|row| study.raw_label(label, row)).collect()
}

pub fn answered(study: &Study) -> Vec<bool> {
    rows(study).into_iter().map(|row| study.table.status(row).is_answered()).collect()
}

pub fn modes(study: &Study) -> Vec<&str> {
    labels(study, "mode")
}

pub fn cases(study: &Study) -> Vec<&str> {
    labels(study, "case")
}

pub fn line_numbers(study: &Study) -> Vec<u32> {
    rows(study).into_iter().map(|row| study.table.line(row)).collect()
}

pub fn run_names(study: &Study) -> Vec<&str> {
    study.runs.iter().map(|run| study.raw(run.name)).collect()
}

/// The files and lines that were left out or went unread.
pub fn skipped(study: &Study) -> Vec<(&str, Option<u32>)> {
    let notices = study.notices.iter().filter(|it| matches!(it.kind, NoticeKind::LeftOut | NoticeKind::Unread));
    notices.map(|notice| (study.raw(notice.path), notice.line)).collect()
}

/// As [`skipped`], without the files' names.
pub fn left_out(study: &Study) -> Vec<Option<u32>> {
    skipped(study).into_iter().map(|(_, line)| line).collect()
}

pub fn decimal(text: &str) -> Decimal {
    Decimal::from_str_exact(text).unwrap()
}

/// The sentence of a reader's finding.
pub fn finding<'s>(study: &'s Study, code: &'static str) -> Option<&'s str> {
    let found = study.notices.iter().find(|notice| notice.kind == NoticeKind::Finding(code));
    found.map(|notice| study.raw(notice.message))
}
