//! Looks at the records of `report run` as they come, and shows its progress on a terminal.

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::gate::GateOptions;
use super::study::StudyOptions;
use crate::Result;
use crate::analysis::{Evaluator, Gate};
use crate::collect::{Leading, Looks, Observer, Outlook};
use crate::ingest::Progress;
use crate::phrase::{counted, decimals_for, fixed, plain, shortened};
use crate::study::Direction;

const LONGEST_NAME: usize = 16;
const STEPS: u64 = 1000;

/// Does `work` on one file of records. A `report.toml` beside it is about other files, so an empty one is read.
pub fn with_records<T>(path: &Path, work: impl FnOnce(&Evaluator) -> T) -> Result<T> {
    let options = StudyOptions { config: Some("/dev/null".into()), ..StudyOptions::default() };
    let study = options.load(&[&[path.to_owned()]], &Progress::default())?.redacted();
    Ok(work(&Evaluator::new(&study)?))
}

/// The gate of `--max-regression`.
pub struct RunGate<'a> {
    pub options: &'a GateOptions,
    pub allowed: f64,
    pub better: Option<Direction>,
    /// Each of the others is set against the first.
    pub modes: Vec<String>,
    /// Whether it may stop as soon as its outcome is shown.
    pub may_settle: bool,
    pub looks: Looks,
}

impl RunGate<'_> {
    /// `None` unless every mode has records.
    pub fn of(&self, evaluator: &Evaluator) -> Result<Option<Gate>> {
        let modes: Result<Vec<_>> = self.modes.iter().map(|mode| evaluator.study.mode_named(mode)).collect();
        let Ok(modes) = modes else { return Ok(None) };
        let pairs = modes[1..].iter().map(|mode| [modes[0], *mode]).collect();
        Ok(Some(Gate {
            pairs,
            level: self.looks.level(),
            ..self.options.gate(evaluator.study, self.allowed, self.better)?
        }))
    }

    fn look(&mut self, evaluator: &Evaluator, rounds: u64) -> Result<Outlook> {
        let gate = self.of(evaluator)?;
        gate.map_or(Ok(Outlook::default()), |gate| self.looks.at(evaluator, gate, rounds, self.may_settle))
    }
}

/// It draws between commands only, and so takes no time from one.
pub struct Watcher<'a> {
    bar: ProgressBar,
    difference: String,
    pub gate: Option<RunGate<'a>>,
}

impl Watcher<'_> {
    pub fn new(is_shown: bool) -> Self {
        let style = ProgressStyle::with_template("[{bar:12}] {wide_msg}").expect("the template is fixed");
        let bar = if is_shown { ProgressBar::new(STEPS) } else { ProgressBar::hidden() };
        bar.set_style(style.progress_chars("=> "));
        bar.set_message("starting");
        Self { bar, difference: String::new(), gate: None }
    }

    pub fn busy_with(&self, what: &str, mode: &str) {
        self.bar.set_message(format!("{what} {}", plain(mode)));
    }

    /// Does `work`, which prints, with the bar out of its way.
    pub fn aside(&self, work: impl FnOnce()) {
        self.bar.suspend(work);
    }
}

fn per_cent(share: f64) -> String {
    format!("{}%", fixed(share * 100.0, decimals_for(share * 100.0, 2).min(2)))
}

fn roughly(time: Duration) -> String {
    match time.as_secs() + 1 {
        seconds @ ..100 => format!("{seconds} s"),
        seconds @ ..6000 => format!("{} min", seconds.div_ceil(60)),
        seconds => format!("{:.1} h", seconds as f64 / 3600.0),
    }
}

impl Observer for Watcher<'_> {
    fn look(&mut self, records: &Path, rounds: u64) -> Result<Outlook> {
        let outlook = with_records(records, |evaluator| match &mut self.gate {
            Some(gate) => gate.look(evaluator, rounds),
            None => Ok(Outlook::of(evaluator)),
        })??;
        let gap = outlook.leading.as_ref().map(|Leading { first, second, gap }| {
            let [first, second] = [first, second].map(|name| plain(&shortened(name, LONGEST_NAME)));
            format!(", {second} {}{} on {first}", if *gap < 0.0 { "" } else { "+" }, per_cent(*gap))
        });
        let precision = outlook.precision.map(|precision| format!(" ±{}", per_cent(precision)));
        self.difference = gap.into_iter().chain(precision).collect();
        Ok(outlook)
    }

    fn advanced(&mut self, rounds: Option<u64>, spent: Duration, left: Duration) {
        let rounds = rounds.map_or_else(|| "warming up".to_owned(), |rounds| counted(rounds, "round"));
        self.bar.set_position((STEPS as f64 * spent.div_duration_f64(spent.saturating_add(left))) as u64);
        self.bar.set_message(format!("{rounds}, about {} left{}", roughly(left), self.difference));
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
