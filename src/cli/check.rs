//! `report check`.

use std::path::PathBuf;

use super::study::StudyArgs;
use super::writeup::Writeup;
use super::{console, status, viewing};
use crate::claims::{self, Judged, Review};
use crate::phrase::plain;
use crate::render::check;
use crate::study::Study;
use crate::{Error, Result};

/// Judge claims and a write-up's marked numbers, for CI
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report check results/
  report check results/ --claim 'p50(verified) < p50(a2a_only)' --claim 'success(verified) >= 80%'
  report check results/ --writeup post.md
  report check results/ --claim 'p50(new, run=today) - p50(new, run=yesterday) < 10%'

The claims of report.toml are always judged. Exit status: 0 all is as expected; 1 a claim is
contradicted or a marked number is stale; 3 a claim misses its expected verdict in another way,
or a file of records went unread.")]
pub struct CheckArgs {
    #[command(flatten)]
    study: StudyArgs,
    /// A claim that is expected to be supported
    #[arg(long = "claim", value_name = "TEST")]
    claims: Vec<String>,
    /// A Markdown file with `<!-- report: ... -->` markers
    #[arg(long = "writeup", value_name = "FILE")]
    writeups: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub fn run(self) -> Result<u8> {
        let (screen, annotations, status) = self.study.with_evaluator(|evaluator| {
            let study = evaluator.study;
            let mut judged = claims::judge_configured(evaluator)?;
            let mut view = viewing::view(evaluator);
            let review = |path: &PathBuf| {
                Writeup::review(path, &mut view, &judged).map(|it| (path.display().to_string(), it.review))
            };
            let reviews = self.writeups.iter().map(review).collect::<Result<Vec<_>>>()?;
            for claim in &self.claims {
                judged.push(claims::judge_typed(evaluator, claim)?);
            }
            if judged.is_empty() && reviews.is_empty() {
                return Err(Error::new(
                    "there is nothing to check: give --claim or --writeup, or add a [[claim]] to report.toml",
                ));
            }
            let misses = judged.iter().filter(|claim| !claim.is_as_expected()).map(|claim| claim.verdict);
            let is_stale = reviews.iter().any(|(_, review)| !review.stale.is_empty());
            let status = if is_stale { status::REFUTED } else { status::of_check(study, misses) };
            let screen = if self.json {
                check::json(&view, &judged, &reviews, status)
            } else {
                check::screen(&view, &judged, &reviews)
            };
            Ok((screen, annotations(study, &judged, &reviews), status))
        })?;
        console::print(&screen)?;
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // The runner reads both streams, and JSON must stay alone on its own.
            if self.json { eprint!("{annotations}") } else { console::print_exactly(&annotations)? }
        }
        Ok(status)
    }
}

/// GitHub Actions' workflow commands, which put each message on its line of the pull request.
fn annotations(study: &Study, claims: &[Judged], reviews: &[(String, Review)]) -> String {
    let escaped = |text: &str| plain(text).replace('%', "%25");
    let annotation = |file: &str, line: u32, message: &str| {
        let file = escaped(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
        format!("::error file={file},line={line}::{}\n", escaped(message))
    };
    let of_claims = claims.iter().filter(|claim| !claim.is_as_expected());
    let of_claims = of_claims
        .filter_map(|claim| Some(annotation(study.config.file(), claim.line?, &check::changed_verdict(study, claim))));
    let of_writeups = reviews.iter().flat_map(|(file, review)| {
        check::problems(study, review).into_iter().map(move |(line, message)| annotation(file, line, &message))
    });
    of_claims.chain(of_writeups).collect()
}
