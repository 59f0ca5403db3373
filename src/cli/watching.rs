//! Looks at the records of `report run` as they come, and shows its progress on a terminal.

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::study::StudyOptions;
use crate::Result;
use crate::analysis::Evaluator;
use crate::collect::{Leading, Observer, Outlook};
use crate::ingest::Progress;
use crate::phrase::{counted, decimals_for, fixed, plain, shortened};

const LONGEST_NAME: usize = 16;
const STEPS: u64 = 1000;

/// Does `work` on one file of records. A `report.toml` beside it is about other files, so an empty one is read.
pub fn with_records<T>(path: &Path, work: impl FnOnce(&Evaluator) -> T) -> Result<T> {
    let options = StudyOptions { config: Some("/dev/null".into()), ..StudyOptions::default() };
    let study = options.load(&[&[path.to_owned()]], &Progress::default())?.redacted();
    Ok(work(&Evaluator::new(&study)?))
}

/// It draws between commands only, and so takes no time from one.
pub struct Watcher {
    bar: ProgressBar,
    difference: String,
}

impl Watcher {
    pub fn new(is_shown: bool) -> Self {
        let style = ProgressStyle::with_template("[{bar:12}] {wide_msg}").expect("the template is fixed");
        let bar = if is_shown { ProgressBar::new(STEPS) } else { ProgressBar::hidden() };
        bar.set_style(style.progress_chars("=> "));
        bar.set_message("starting");
        Self { bar, difference: String::new() }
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

impl Observer for Watcher {
    fn look(&mut self, records: &Path) -> Result<Outlook> {
        let outlook = with_records(records, Outlook::of)?;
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

impl Drop for Watcher {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
