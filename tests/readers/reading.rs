//! Reads a folder through the library, and lists what came of it.

use report::ingest::{self, Progress};
use report::render::export::{self, Format};
use report::study::{Detail, Outcome, Row, Study};
use rust_decimal::Decimal;

use crate::support::Folder;

pub const FORMATS: [Format; 3] = [Format::JsonLines, Format::Csv, Format::Parquet];

pub fn load(folder: &Folder, path: &str) -> report::Result<Study> {
    ingest::load(&[folder.path(path)], None, &Progress::default())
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

pub fn each<'s, T>(study: &'s Study, of: impl Fn(&'s Outcome) -> T) -> Vec<T> {
    rows(study).into_iter().map(|row| of(study.table.outcome(row))).collect()
}

pub fn details(study: &Study) -> Vec<Detail> {
    rows(study).into_iter().map(|row| study.table.detail(row).cloned().unwrap_or_default()).collect()
}

pub fn times(study: &Study) -> Vec<f64> {
    rows(study).into_iter().filter_map(|row| study.table.elapsed_ms(row)).collect()
}

pub fn answered(study: &Study) -> Vec<bool> {
    each(study, Outcome::is_answered)
}

pub fn modes(study: &Study) -> Vec<&str> {
    each(study, |outcome| study.raw(outcome.mode.name))
}

pub fn cases(study: &Study) -> Vec<&str> {
    rows(study).into_iter().filter_map(|row| study.table.case(row)).map(|case| study.raw(case)).collect()
}

pub fn line_numbers(study: &Study) -> Vec<u32> {
    rows(study).into_iter().map(|row| study.table.line(row)).collect()
}

pub fn run_names(study: &Study) -> Vec<&str> {
    study.runs.iter().map(|run| study.raw(run.name)).collect()
}

pub fn skipped(study: &Study) -> Vec<(&str, Option<u32>)> {
    study.skipped.iter().map(|skipped| (study.raw(skipped.path), skipped.line)).collect()
}

pub fn decimal(text: &str) -> Decimal {
    Decimal::from_str_exact(text).unwrap()
}

pub fn exported(study: &Study, format: Format) -> Vec<u8> {
    let mut records: Vec<_> = study.runs.iter().flat_map(|run| run.rows().map(move |row| (run, row))).collect();
    records.sort_by_key(|(_, row)| *row);
    let mut bytes = Vec::new();
    export::write(study, &records, format, &mut bytes).unwrap();
    bytes
}

/// Everything that a figure can depend on, with the strings spelled out.
pub fn contents(study: &Study) -> Vec<String> {
    let text = |text: Option<_>| text.map(|text| study.raw(text));
    let mut runs: Vec<_> = study.runs.iter().collect();
    runs.sort_by_key(|run| study.raw(run.name));
    let records = runs.into_iter().flat_map(|run| run.rows().map(move |row| (run, row)));
    let described = records.map(|(run, row)| {
        let (table, it) = (&study.table, study.table.outcome(row));
        let detail = table.detail(row).cloned().unwrap_or_default();
        let failures: Vec<_> =
            it.failures.iter().map(|failure| (text(failure.leg), study.raw(failure.message))).collect();
        let warnings: Vec<_> = it.warnings.iter().map(|warning| study.raw(*warning)).collect();
        let place = (study.raw(run.name), run.environment, run.phase, run.simulated, study.raw(it.mode.name), it.class);
        let case = (text(table.case(row)), it.expected, text(it.fault.map(|fault| fault.name)), it.pairable);
        let timing = (table.elapsed_ms(row), table.started_ns(row), it.time_unit);
        let counts =
            (it.results, it.agreed, it.disagreed, it.misjudged, it.unflagged, it.rejected, it.recorded_success);
        let sources = (it.backing, text(it.endpoint), table.trace_id(row), Detail { trace_id: None, ..detail });
        format!("{:?}", (place, case, timing, counts, failures, warnings, sources))
    });
    described.collect()
}
