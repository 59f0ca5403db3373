//! `report sync`.

use std::path::PathBuf;

use super::check::status_of;
use super::writeup::Writeup;
use super::{StudyArgs, console};
use crate::analysis::{Options, summarise};
use crate::phrase::{counted, plain};
use crate::render::terminal;
use crate::{Result, claims};

/// Rewrite a write-up's marked numbers, tables and charts from the records
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  report sync results/ --writeup post.md

A marked number looks like this, and keeps the unit and digits that you wrote:
  <!-- report: p50(verified, run=warm) -->2.16 s<!-- /report -->

If a marked claim's verdict has changed, nothing is written and the exit status is that of `check`.")]
pub struct Sync {
    #[command(flatten)]
    study: StudyArgs,
    /// A Markdown file with `<!-- report: ... -->` markers
    #[arg(long = "writeup", value_name = "FILE", required = true)]
    writeups: Vec<PathBuf>,
}

impl Sync {
    pub fn run(self) -> Result<u8> {
        let (writeups, summary) = self.study.with_study(|study| {
            let study = study.redacted();
            let (judged, summary) = (claims::judge_configured(&study)?, summarise(&study, Options::default())?);
            let writeups = self.writeups.iter().map(|path| Writeup::review(path, &study, &summary, &judged));
            Ok((writeups.collect::<Result<Vec<_>>>()?, summary))
        })?;
        terminal::caveats(&summary).iter().for_each(|caveat| console::complain("note", caveat));
        let changed =
            || writeups.iter().flat_map(|writeup| writeup.review.changed_claims.iter().map(move |it| (writeup, it)));
        for (writeup, (line, claim)) in changed() {
            console::complain(
                "error",
                &format!("{}:{line}: {}", writeup.path.display(), terminal::changed_verdict(claim)),
            );
        }
        if let status @ 1.. = status_of(changed().map(|(_, (_, claim))| claim)) {
            console::complain(
                "note",
                "nothing was written. Reword the claim, set its `expect` in report.toml, and sync again.",
            );
            return Ok(status);
        }
        for writeup in &writeups {
            writeup.save()?;
            let (file, stale) = (writeup.path.display(), &writeup.review.stale);
            let mended = stale.iter().map(|stale| format!("{file}:{}: {}", stale.line, stale.message));
            let total = format!("{file}: rewrote {} of {}.", stale.len(), counted(writeup.review.markers, "marker"));
            console::print(&mended.chain([total]).map(|line| plain(&line) + "\n").collect::<String>())?;
        }
        Ok(0)
    }
}
