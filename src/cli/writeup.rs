//! A write-up on disk, with the charts that it links to. `check` reads it, and `sync` writes it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::output;
use crate::analysis::{Options, Summary, summarise};
use crate::claims::{self, Exhibit, Judged, Review};
use crate::error::line_at;
use crate::render::{OutputFile, Templates, exhibit};
use crate::study::Study;
use crate::{Error, Result};

pub struct Writeup {
    pub path: PathBuf,
    pub review: Review,
    charts: Vec<OutputFile>,
}

/// `post.md` keeps its charts in `post-charts/`.
fn chart_folder(path: &Path) -> String {
    format!("{}-charts", path.file_stem().unwrap_or_default().display())
}

impl Writeup {
    pub fn review(path: &Path, study: &Study, summary: &Summary, claims: &[Judged]) -> Result<Self> {
        // Not decoded like other input, because `sync` must write every other byte back as it was.
        let markdown = String::from_utf8(fs::read(path).map_err(|cause| Error::io(path, cause))?).map_err(|cause| {
            let line = line_at(cause.as_bytes(), cause.utf8_error().valid_up_to());
            Error::new("the text is not UTF-8; save the file as UTF-8").at_line(line).in_file(path.display())
        })?;
        let (templates, folder, mut charts) = (Templates::load(None)?, chart_folder(path), Vec::new());
        let mut draw = |wanted: &Exhibit| {
            let runs: Vec<&str> = wanted.scope.runs(study)?.iter().map(|run| study.shown(run.name)).collect();
            let of_pair = |(a, b): &(String, String)| {
                summarise(
                    study,
                    Options { pair: Some((study.mode_named(a)?, study.mode_named(b)?)), ..Options::default() },
                )
            };
            let of_pair = wanted.pair.as_ref().map(of_pair).transpose()?;
            let (text, chart) =
                exhibit::render(of_pair.as_ref().unwrap_or(summary), wanted, &runs, &folder, &templates)?;
            let is_current = chart.as_ref().is_none_or(|chart| output::holds(&path.with_file_name(&folder), chart));
            charts.extend(chart.filter(|chart| !charts.contains(chart)));
            Ok((text, is_current))
        };
        let review =
            claims::review(&markdown, study, claims, &mut draw).map_err(|error| error.in_file(path.display()))?;
        if review.markers == 0 {
            let example = "<!-- report: p50(MODE) -->1.23 s<!-- /report -->";
            return Err(Error::new(format!("there is nothing to check: it has no marker such as {example}"))
                .in_file(path.display()));
        }
        Ok(Self { path: path.to_owned(), review, charts })
    }

    pub fn save(&self) -> Result<()> {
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
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let target = path.canonicalize()?;
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(Path::new(".")))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(target.metadata()?.permissions())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
