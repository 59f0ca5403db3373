//! From paths to a [`Study`]: finds the files, tells their formats, and sorts their records into runs.

mod cases;
mod cells;
mod copies;
mod discover;
mod extras;
mod fields;
mod formats;
mod head;
mod json;
mod json_types;
mod layouts;
mod lines;
mod naming;
mod numbers;
mod outcomes;
mod request;
mod runs;
mod source;
mod spans;
mod stream;
mod tabular;
mod values;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use cases::CaseList;
use discover::{File, Found};
use runs::RecordFile;
use source::{Content, Context, Source};
use stream::Stream;
pub use stream::read_text;

use crate::study::{Batch, Config, Input, RecordedFigures, RecordedSummary, Skipped, Study};
use crate::{Error, Result};

/// How far reading has come, in bytes, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    pub read: AtomicU64,
    pub total: AtomicU64,
}

/// Reads the study under `paths`. `-` is standard input.
pub fn load(paths: &[PathBuf], config: Option<&Path>, progress: &Progress) -> Result<Study> {
    let found = discover::find(paths, config)?;
    progress.total.store(found.files.iter().map(|file| file.size).sum(), Ordering::Relaxed);
    let config = match &found.config {
        Some(path) => Config::parse(&path.display().to_string(), read_text(path)?)?,
        None => Config::default(),
    };
    let mut loader = Loader { config: &config, progress, gathered: Gathered::default() };
    let case_lists = loader.read_case_lists(&found)?;
    for file in found.files.iter().filter(|file| !file.is_case_list()) {
        let above = case_lists.iter().filter(|(list, _)| file.absolute.starts_with(list.folder()));
        let nearest = above.max_by_key(|(list, _)| list.folder().components().count());
        loader.read(file, nearest.map(|(_, cases)| cases)).map_err(|error| error.in_file(&file.typed))?;
    }
    loader.gathered.into_study(config, &found)
}

struct Loader<'a, 'f> {
    config: &'a Config,
    progress: &'a Progress,
    gathered: Gathered<'f>,
}

#[derive(Default)]
struct Gathered<'f> {
    batch: Batch,
    inputs: Vec<Input>,
    skipped: Vec<Skipped>,
    record_files: Vec<RecordFile<'f>>,
    summaries: Vec<(&'f File, RecordedFigures)>,
}

impl<'f> Loader<'_, 'f> {
    fn read_case_lists(&mut self, found: &'f Found) -> Result<Vec<(&'f File, CaseList)>> {
        let mut lists = Vec::new();
        for file in found.files.iter().filter(|file| file.is_case_list()) {
            let mut read = || {
                let mut stream = Stream::open(file, self.progress)?;
                let cases = CaseList::parse(&file.typed, &stream.read_whole()?)?;
                self.gathered.add_input(file, "case list", stream.sha256()?, self.gathered.batch.len());
                Ok(cases)
            };
            lists.push((file, read().map_err(|error: Error| error.in_file(&file.typed))?));
        }
        Ok(lists)
    }

    fn read(&mut self, file: &'f File, cases: Option<&CaseList>) -> Result<()> {
        let gathered = &mut self.gathered;
        if file.is_config() {
            return gathered.pass_over(file, "a study has one report.toml, in its top folder");
        }
        if discover::is_compressed(&file.absolute) {
            return gathered.pass_over(file, "it is compressed; unpack it, or pipe it to `-`");
        }
        if file.absolute.is_symlink() && !file.absolute.exists() {
            return gathered.pass_over(file, "it is a link to nothing");
        }
        let mut stream = Stream::open(file, self.progress)?;
        let head = stream.head(self.config)?;
        let Some(format) = formats::recognise(&head, self.config) else {
            return gathered.pass_over(file, &head.why_unknown());
        };
        let first_row = gathered.batch.len();
        let context = Context { stem: &file.stem, config: self.config, cases };
        let mut source = Source::new(stream, head, context, &mut gathered.batch);
        let content = (format.read)(&mut source)?;
        let (sha256, left_out) = source.finish()?;
        let rows = first_row as u32..gathered.batch.len() as u32;
        match content {
            Content::Nothing if file.named => return Err(Error::new(format!("this is {}, not records", format.name))),
            Content::Nothing => return Ok(()),
            Content::Summary(figures) => gathered.summaries.push((file, figures)),
            Content::Records(_) if rows.is_empty() => {
                let why = left_out.first().map(|first| format!(" (line {}: {})", first.line, first.reason));
                return gathered.pass_over(file, &format!("it holds no records{}", why.unwrap_or_default()));
            }
            Content::Records(traits) => gathered.record_files.push(RecordFile { file, rows, traits }),
        }
        for part in left_out {
            gathered.skip(file, Some(part.line), &part.reason);
        }
        gathered.add_input(file, format.name, sha256, first_row);
        Ok(())
    }
}

impl Gathered<'_> {
    fn add_input(&mut self, file: &File, format: &'static str, sha256: String, first_row: usize) {
        let path = self.batch.text(&file.relative);
        self.inputs.push(Input { path, format, sha256, rows: first_row as u32..self.batch.len() as u32 });
    }

    fn skip(&mut self, file: &File, line: Option<u32>, reason: &str) {
        let (path, reason) = (self.batch.text(&file.relative), self.batch.text(reason));
        self.skipped.push(Skipped { path, line, reason });
    }

    /// A file that the user named must be of use. One that a folder happened to hold need not be.
    fn pass_over(&mut self, file: &File, reason: &str) -> Result<()> {
        if file.named {
            return Err(Error::new(reason));
        }
        self.skip(file, None, reason);
        Ok(())
    }

    /// `summary-<run>.json` sums up the file `<run>.*` in its folder.
    fn match_summaries(&mut self) -> Vec<RecordedSummary> {
        let mut matched = Vec::new();
        for (file, figures) in std::mem::take(&mut self.summaries) {
            let summed_up = file.stem.strip_prefix("summary-").map(|stem| file.folder().join(stem));
            let is_its_run = |run: &&RecordFile| Some(run.file.absolute.with_extension("")) == summed_up;
            // An export of the run may lie beside it, under the same stem.
            let of_harness = |run: &&RecordFile| run.traits.environment.is_some();
            match self.record_files.iter().filter(is_its_run).max_by_key(of_harness).map(|run| run.rows.clone()) {
                Some(rows) => matched.push(RecordedSummary { path: self.batch.text(&file.relative), rows, figures }),
                None => self.skip(file, None, "it is a summary, and the records that it sums up are not beside it"),
            }
        }
        matched
    }

    fn no_records(&self, found: &Found) -> Error {
        let text = |text| self.batch.texts.get(text);
        let mut message = format!("no records found in {}", found.typed);
        for skipped in self.skipped.iter().take(10) {
            message += &format!("\n  {}: {}", text(skipped.path), text(skipped.reason));
        }
        Error::new(message)
    }

    fn into_study(mut self, config: Config, found: &Found) -> Result<Study> {
        let recorded_summaries = self.match_summaries();
        if self.record_files.is_empty() {
            return Err(self.no_records(found));
        }
        let plan = runs::plan(&self.record_files, &self.batch, &config, found)?;
        for copy in &plan.copies {
            self.skip(copy.file, None, &copy.reason);
        }
        let (runs, table, texts) = cells::split(plan, self.batch)?;
        let (inputs, skipped) = (self.inputs, self.skipped);
        Ok(Study { config, runs, table, inputs, skipped, recorded_summaries, texts, redaction: None })
    }
}
