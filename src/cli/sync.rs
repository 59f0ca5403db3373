//! `report sync`.

use std::path::PathBuf;

use super::study::StudyArgs;
use super::writeup::Writeup;
use super::{console, status, viewing};
use crate::phrase::{counted, plain};
use crate::render::check;
use crate::{Error, Result, claims};

/// Rewrite a write-up's marked numbers, tables and charts from the records
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  report sync results/ --writeup post.md

A marked number looks like this, and keeps the unit and digits that you wrote:
  <!-- report: p50(verified, run=warm) -->2.16 s<!-- /report -->

If a marked claim's verdict has changed, nothing is written and the exit status is that of `check`.
Nor is anything written if a number would change its sign: that sentence needs rewording.
A table or chart goes only into an empty marker, or over what `sync` wrote there before.")]
pub struct SyncArgs {
    #[command(flatten)]
    study: StudyArgs,
    /// A Markdown file with `<!-- report: ... -->` markers
    #[arg(long = "writeup", value_name = "FILE", required = true)]
    writeups: Vec<PathBuf>,
}

impl SyncArgs {
    pub fn run(self) -> Result<u8> {
        let (writeups, provisos, changed) = self.study.with_evaluator(|evaluator| {
            let (judged, mut view) = (claims::judge_configured(evaluator)?, viewing::view(evaluator));
            let writeups = self.writeups.iter().map(|path| Writeup::review(path, &mut view, &judged));
            let writeups = writeups.collect::<Result<Vec<_>>>()?;
            let mut changed = Vec::new();
            for Writeup { path, review, .. } in &writeups {
                for (line, claim) in &review.changed_claims {
                    let message =
                        format!("{}:{line}: {}", path.display(), check::changed_verdict(evaluator.study, claim));
                    changed.push((claim.verdict, message));
                }
            }
            console::explain_names(evaluator.study);
            Ok((writeups, check::provisos(&view), changed))
        })?;
        provisos.iter().for_each(|proviso| console::complain("note", proviso));
        changed.iter().for_each(|(_, message)| console::complain("error", message));
        if let status @ 1.. = status::of_misses(changed.iter().map(|(verdict, _)| *verdict)) {
            let advice = "nothing was written. Reword the claim, set its `expect` in report.toml, and sync again.";
            console::complain("note", advice);
            return Ok(status);
        }
        let beyond_mending = writeups.iter().flat_map(|Writeup { path, review, .. }| {
            let stale = review.stale.iter().filter(|stale| !stale.is_mended);
            stale.map(move |stale| format!("{}:{}: {}\n", path.display(), stale.line, check::stale(stale)))
        });
        let beyond_mending: String = beyond_mending.collect();
        if !beyond_mending.is_empty() {
            let advice = "Nothing was written. Put that right, and sync again.";
            return Err(Error::new(beyond_mending + advice));
        }
        for writeup in &writeups {
            writeup.save()?;
            let (file, stale) = (writeup.path.display(), &writeup.review.stale);
            let mended = stale.iter().map(|stale| format!("{file}:{}: {}", stale.line, check::stale(stale)));
            let total = format!("{file}: rewrote {} of {}.", stale.len(), counted(writeup.review.markers, "marker"));
            console::print(&mended.chain([total]).map(|line| plain(&line) + "\n").collect::<String>())?;
        }
        Ok(0)
    }
}
