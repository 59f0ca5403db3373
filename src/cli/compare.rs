//! `report compare`.

use super::study::StudyArgs;
use super::{console, viewing};
use crate::render::Question;
use crate::study::share_of;
use crate::{Error, Result};

/// Is mode A faster than mode B, or better by another measure?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report compare verified a2a_only results/
  report compare swift sage llm.csv --measure ttft_ms --by concurrency
  report compare verified a2a_only results/ --run warm --effect 10% --json")]
pub struct CompareArgs {
    /// The mode that is said to be better
    a: String,
    /// The mode that it is compared with
    b: String,
    #[command(flatten)]
    study: StudyArgs,
    /// The measure to compare [default: the time]
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
    /// Only this run
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Say how many records would settle a difference of this size
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = positive_share)]
    effect: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn positive_share(text: &str) -> Result<f64> {
    let share = share_of(text).ok().filter(|share| *share >= 1e-6);
    share.ok_or_else(|| Error::new("write a positive per cent, such as 5%"))
}

impl CompareArgs {
    pub fn run(mut self) -> Result<u8> {
        if let Some((measure, better)) = self.measure.as_ref().zip(self.study.options.direction()) {
            self.study.options.better.push(format!("{measure}={better}"));
        }
        let screen = self.study.with_evaluator(|evaluator| {
            let study = evaluator.study;
            let (a, b) = (study.mode_named(&self.a)?, study.mode_named(&self.b)?);
            if a == b {
                return Err(Error::new("name two different modes"));
            }
            let measure = self.measure.as_ref().map_or(Ok(study.main_measure()), |name| study.measure_named(name))?;
            let only = self.run.as_ref().map(|name| study.run_named(name)).transpose()?;
            let runs = only.map_or_else(|| (0..study.runs.len()).collect(), |run| vec![run]);
            let question = Question { a, b, measure, runs, effect: self.effect };
            if question.contrasts(evaluator).is_empty() {
                let both = format!("both `{}` and `{}`", study.shown(a), study.shown(b));
                return Err(Error::new(match only {
                    Some(_) => format!("that run does not have {both}; without --run, separate runs are compared"),
                    None => format!("no environment has {both}, and times from two environments are never compared"),
                }));
            }
            console::explain_names(study);
            let view = viewing::view(evaluator);
            Ok(match self.json {
                true => viewing::compare_json(&view, &question),
                false => viewing::compare_screen(&view, &question),
            })
        })?;
        console::print(&screen).map(|()| 0)
    }
}
