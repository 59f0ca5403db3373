//! One comparison of a program with itself, recorded as a tool would and judged as `report compare` does.

use report::analysis::{Evaluator, Scope, Statistic};
use report::stats::Verdict;
use report::study::{Config, Gathered, Input, MeasureId, Row, Run, Traits};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    A,
    B,
}

/// One row of a file.
#[derive(Clone, Copy)]
pub struct Record {
    pub mode: Mode,
    pub run: u32,
    pub ms: f64,
}

/// The files of a study. They hold no start times, so their rows are all that tells how they were measured.
#[derive(Default)]
pub struct Trial {
    pub files: Vec<Vec<Record>>,
    /// Whether the format says that each mode had a process of its own, as JMH's does.
    pub modes_run_apart: bool,
}

impl Trial {
    /// The verdict on the p50 of `a`, once its times are multiplied by `planted`.
    pub fn verdict(&self, planted: f64) -> report::Result<Verdict> {
        let mut gathered = Gathered::default();
        let Gathered { batch, runs, run_of_row, inputs, .. } = &mut gathered;
        batch.describe_from(0, Traits { modes_run_apart: self.modes_run_apart, ..Traits::default() });
        for (file, records) in self.files.iter().enumerate() {
            let first = batch.len() as Row;
            for (line, record) in (1..).zip(records) {
                let (mode, factor) = if record.mode == Mode::A { ("a", planted) } else { ("b", 1.0) };
                batch.push(line, None).mode(mode).elapsed_ms(record.ms * factor);
                run_of_row.push(record.run);
            }
            inputs.push(Input {
                path: batch.text(&format!("{file}.csv")),
                format: "table",
                sha256: String::new(),
                rows: first..batch.len() as Row,
                reading: String::new(),
            });
        }
        let last_run = run_of_row.iter().copied().max().unwrap_or(0);
        runs.extend((0..=last_run).map(|run| Run::new(batch.text(&format!("run {run}")))));

        let study = gathered.into_study(Config::default())?;
        let (a, b) = (study.mode_named("a")?, study.mode_named("b")?);
        let contrast =
            Scope::of(&Vec::from_iter(0..study.runs.len())).contrast(a, b, MeasureId::ELAPSED, Statistic::P50);
        Ok(Evaluator::new(&study)?.judge(&contrast).overall.verdict)
    }
}
