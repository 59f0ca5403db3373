//! `report audit`.

use std::path::PathBuf;

use super::study::StudyArgs;
use super::{console, status, viewing, writeup};
use crate::claims::Audit;
use crate::render::audit;
use crate::study::ClaimVerdict;
use crate::{Error, Result, ingest};

const LARGEST_ARTICLE_MB: u64 = 8;

/// Hold the numbers and comparisons of an unmarked article against its records
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report audit README.md results/
  report audit post.md results/ --mark

Exit status: 1 a number is wrong or a comparison is contradicted; 3 the records do not support
a comparison, or nothing could be checked; else 0. An unmatched number is no charge.")]
pub struct AuditArgs {
    /// A Markdown or plain-text file
    article: PathBuf,
    #[command(flatten)]
    study: StudyArgs,
    /// Put markers around the reproduced numbers, for `check` and `sync`
    #[arg(long)]
    mark: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl AuditArgs {
    pub fn run(self) -> Result<u8> {
        let (path, file) = (&self.article, self.article.display().to_string());
        let refuse = |message: &str| Err(Error::new(message).in_file(&file));
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_markdown = ["md", "markdown", "mdown", "mkd", "qmd", "rmd"].iter().any(|known| ending == *known);
        let metadata = path.metadata().map_err(|cause| Error::io(path, cause))?;
        if metadata.is_dir() {
            return refuse("this is a folder; the article comes first, and then its records");
        } else if metadata.len() > LARGEST_ARTICLE_MB << 20 {
            return refuse(&format!(
                "an article may have up to {LARGEST_ARTICLE_MB} MB; it comes first, and then its records"
            ));
        } else if self.mark && !is_markdown {
            return refuse("markers are comments of Markdown, so --mark needs a .md file");
        }
        let source = if self.mark { writeup::read_exactly(path)? } else { ingest::read_text(path)? };
        let (screen, marked, status) = self.study.with_evaluator(|evaluator| {
            let (view, outcome) = (viewing::view(evaluator), Audit::of(&source, is_markdown, evaluator));
            let marked = self.mark.then(|| outcome.marked(&source, evaluator)).transpose();
            let marked = marked.map_err(|error| error.in_file(&file))?;
            let miss = Some(outcome.verdict()).filter(|verdict| *verdict != ClaimVerdict::Supported);
            let status = status::of_check(evaluator.study, miss);
            let screen = if self.json {
                audit::json(&view, &file, &outcome, marked.as_ref(), status)
            } else {
                audit::screen(&view, &file, &outcome, marked.as_ref())
            };
            Ok((screen, marked, status))
        })?;
        if let Some(marked) = marked.filter(|marked| marked.added > 0) {
            writeup::replace(path, marked.markdown.as_bytes()).map_err(|cause| Error::io(path, cause))?;
        }
        console::print(&screen).map(|()| status)
    }
}
