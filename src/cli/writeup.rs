//! A write-up on disk, with the charts that it links to. `check` reads it, and `sync` writes it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::output;
use crate::claims::{self, Exhibit, ExhibitKind, Judged, Review};
use crate::error::line_at;
use crate::render::{self, OtherTables, OutputFile, Templates, View};
use crate::{Error, Result, verification};

pub struct Writeup {
    pub path: PathBuf,
    pub review: Review,
    as_read: String,
    charts: Vec<OutputFile>,
}

/// `post.md` keeps its charts in `post-charts/`.
fn chart_folder(path: &Path) -> String {
    format!("{}-charts", path.file_stem().unwrap_or_default().display())
}

/// Not decoded like other input, because every byte that is not mended must be written back as it was.
pub fn read_exactly(path: &Path) -> Result<String> {
    String::from_utf8(fs::read(path).map_err(|cause| Error::io(path, cause))?).map_err(|cause| {
        let line = line_at(cause.as_bytes(), cause.utf8_error().valid_up_to());
        Error::new("the text is not UTF-8; save the file as UTF-8").at_line(line).in_file(path.display())
    })
}

impl Writeup {
    pub fn review(path: &Path, view: &mut View, claims: &[Judged]) -> Result<Self> {
        let (markdown, evaluator) = (read_exactly(path)?, view.evaluator);
        let (templates, folder, mut charts) = (Templates::load(None)?, chart_folder(path), Vec::new());
        let others = OtherTables { names: &verification::TABLES, draw: verification::table };
        let mut draw = |wanted: &Exhibit| {
            view.png = wanted.kind == ExhibitKind::Chart { as_png: true };
            let (text, chart) = render::exhibit(view, wanted, &folder, &templates, &others)?;
            let is_current = chart.as_ref().is_none_or(|chart| output::holds(&path.with_file_name(&folder), chart));
            charts.extend(chart.filter(|chart| !charts.contains(chart)));
            Ok((text, is_current))
        };
        let review =
            claims::review(&markdown, evaluator, claims, &mut draw).map_err(|error| error.in_file(path.display()))?;
        if review.markers == 0 {
            let example = "<!-- report: p50(MODE) -->1.23 s<!-- /report -->";
            let message = format!("there is nothing to check: it has no marker such as {example}");
            return Err(Error::new(message).in_file(path.display()));
        }
        Ok(Self { path: path.to_owned(), review, as_read: markdown, charts })
    }

    pub fn save(&self) -> Result<()> {
        // An editor may have saved it while the figures were computed.
        if ![&self.as_read, &self.review.mended].contains(&&read_exactly(&self.path)?) {
            return Err(Error::new("it changed while `sync` ran; sync again").in_file(self.path.display()));
        }
        let folder = self.path.with_file_name(chart_folder(&self.path));
        if !self.charts.is_empty() || output::has_manifest(&folder) {
            output::publish(&folder, &self.charts)?;
        }
        if self.review.stale.is_empty() {
            return Ok(());
        }
        replace(&self.path, self.review.mended.as_bytes()).map_err(|cause| Error::io(&self.path, cause))
    }
}

/// Swaps a file's content in one step. A link stays a link, and the permissions stay.
pub fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let target = path.canonicalize()?;
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(Path::new(".")))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(target.metadata()?.permissions())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
