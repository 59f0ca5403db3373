//! `report compare`.

use super::{StudyArgs, console};
use crate::analysis::{Options, summarise};
use crate::render::{json, terminal};
use crate::{Error, Result};

/// Put one latency claim to the question: is mode A faster than mode B?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report compare verified a2a_only results/
  report compare verified a2a_only results/ --run warm --effect 10% --json")]
pub struct Compare {
    /// The mode that is said to be faster
    a: String,
    /// The mode that it is compared with
    b: String,
    #[command(flatten)]
    study: StudyArgs,
    /// Only this run
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Say how many pairs would settle a difference of this size
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = share)]
    effect: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A bare number could be a share or a per cent, so the sign is required.
fn share(text: &str) -> Result<f64> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let share = percent.filter(|percent| (0.0001..=1000.0).contains(percent)).map(|percent| percent / 100.0);
    share.ok_or_else(|| Error::new("write a positive per cent, such as 5%"))
}

impl Compare {
    pub fn run(self) -> Result<u8> {
        let screen = self.study.with_study(|study| {
            let mut study = study.redacted();
            let (a, b) = (study.mode_named(&self.a)?, study.mode_named(&self.b)?);
            if a == b {
                return Err(Error::new("name two different modes"));
            }
            if let Some(name) = &self.run {
                let wanted = study.run_named(name)?.name;
                study.runs.retain(|run| run.name == wanted);
            }
            // It plays no part here, and may name a mode that `--run` has left out.
            study.config.baseline = None;
            let summary = summarise(&study, Options { pair: Some((a, b)), effect: self.effect })?;
            let questions: Vec<_> =
                summary.environments().flat_map(|environment| summary.questions(environment)).collect();
            if questions.is_empty() {
                return Err(Error::new(format!(
                    "no run has both `{}` and `{}`; modes are compared within a run, and a [[run]] glob in \
                     report.toml merges files into one",
                    self.a, self.b
                )));
            }
            Ok(if self.json { json::compare(&summary, &questions) } else { terminal::compare(&summary, &questions) })
        })?;
        console::print(&screen).map(|()| 0)
    }
}
