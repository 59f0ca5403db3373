//! `report audit`.

use std::path::PathBuf;

use super::readings::{Guess, Trial, best_reading};
use super::study::{StudyArgs, StudyOptions};
use super::{console, status, viewing, writeup};
use crate::audit::{Audit, Doubted, Marked, NumberStatus};
use crate::render::audit::{self, Audited};
use crate::study::{ClaimVerdict, NoticeKind, Unit};
use crate::{Error, Result, ingest};

const LARGEST_ARTICLE_MB: u64 = 8;

/// Hold the numbers and comparisons of an unmarked article against its records
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report audit README.md results/
  report audit post.md results/ --mark

Exit status: 1 a number is wrong or a comparison is contradicted; 3 the records do not support
a comparison, a whole table is out of date, or nothing could be checked; else 0. An unmatched
number or a possible claim changes nothing.")]
pub struct AuditArgs {
    /// A Markdown or plain-text file
    article: PathBuf,
    #[command(flatten)]
    study: StudyArgs,
    /// Put markers around the reproduced numbers, for `check` and `sync`
    #[arg(long)]
    mark: bool,
    /// Also list the numbers that reproduce and the comparisons that are supported
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Outcome {
    screen: String,
    marked: Option<Marked>,
    status: u8,
}

impl AuditArgs {
    pub fn run(self) -> Result<u8> {
        let (path, file) = (&self.article.clone(), self.article.display().to_string());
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
        let audit = |options: &StudyOptions, guess: &Guess| self.audit((&source, is_markdown), options, guess);
        let Outcome { screen, marked, status } = best_reading(&self.study.options, &audit)?;
        if let Some(marked) = marked.filter(|marked| marked.added > 0) {
            writeup::replace(path, marked.markdown.as_bytes()).map_err(|cause| Error::io(path, cause))?;
        }
        console::print(&screen).map(|()| status)
    }

    fn audit(&self, article: (&str, bool), options: &StudyOptions, guess: &Guess) -> Result<Trial<Outcome>> {
        let ((source, is_markdown), file) = (article, &self.article.display().to_string());
        options.with_evaluator(&self.study.paths, |evaluator| {
            let (view, audit) = (viewing::view(evaluator), Audit::of(source, is_markdown, guess.doubted, evaluator));
            let marked = self.mark.then(|| audit.marked(source, evaluator)).transpose();
            let marked = marked.map_err(|error| error.in_file(file))?;
            let miss = Some(audit.verdict()).filter(|verdict| *verdict != ClaimVerdict::Supported);
            let status = status::of_check(evaluator.study, miss);
            let read_with = guess.shown();
            let audited = Audited { file, audit: &audit, marked: marked.as_ref(), read_with: read_with.as_deref() };
            let screen =
                if self.json { audit::json(&view, &audited, status) } else { audit::screen(&view, &audited, self.all) };
            let times = evaluator.study.measures().filter(|(_, measure)| measure.unit == Unit::Time);
            Ok(Trial {
                outcome: Outcome { screen, marked, status },
                reproduced: audit.count(NumberStatus::Reproduced),
                unexplained: audit.unexplained_cells(),
                has_unread: evaluator.study.notices.iter().any(|notice| notice.kind == NoticeKind::Unread),
                is_in_doubt: guess.doubted == Doubted::Records,
                sum: ingest::names::sum_of_stages(&Vec::from_iter(times.map(|(_, measure)| &*measure.name))),
            })
        })
    }
}
