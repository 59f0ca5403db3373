//! An executor that runs nothing, and whose clock moves only by the times that a test makes up.

use std::path::{Path, PathBuf};
use std::time::Duration;

use report::Result;
use report::analysis::Evaluator;
use report::collect::{
    Collected, Ending, Executor, Experiment, Finished, Journal, Limits, Mode, Observer, Outlook, Sitting,
};
use report::ingest::{Progress, Request, load};
use serde_json::Value;

use crate::support::Folder;

pub struct Reply {
    pub ms: f64,
    pub ending: Ending,
    pub printed: String,
}

impl Reply {
    pub fn after(ms: f64) -> Self {
        Self { ms, ending: Ending::Exited(0), printed: String::new() }
    }

    pub fn printing(printed: impl ToString) -> Self {
        Self { printed: printed.to_string(), ..Self::after(50.0) }
    }

    pub fn ending(ending: Ending) -> Self {
        Self { ending, ..Self::after(1.0) }
    }
}

struct Mock<F> {
    /// Is given the command's words, and how many commands ran before it.
    reply: F,
    calls: u64,
    clock: Duration,
}

impl<F: FnMut(&[String], u64) -> Reply> Executor for Mock<F> {
    fn execute(&mut self, words: &[String], _: Option<&str>, limit: Option<Duration>) -> Result<Finished> {
        let Reply { ms, ending, printed } = (self.reply)(words, self.calls);
        let needed = Duration::from_secs_f64(ms / 1e3);
        let (elapsed, ending) =
            limit.filter(|limit| needed >= *limit).map_or((needed, ending), |it| (it, Ending::TimedOut));
        let started = self.clock;
        self.calls += 1;
        self.clock += elapsed;
        Ok(Finished { started, elapsed, ending, printed: printed.into_bytes() })
    }

    fn obstacle(&self, _: &str) -> Option<String> {
        None
    }

    fn clock(&self) -> Duration {
        self.clock
    }
}

struct Reader;

impl Observer for Reader {
    fn look(&mut self, records: &Path) -> Result<Outlook> {
        let request = Request {
            sides: &[&[PathBuf::from(records)]],
            config: None,
            overrides: &|_| {},
            formats: report::verification::FORMATS,
            leading_modes: &[],
        };
        Ok(Outlook::of(&Evaluator::new(&load(&request, &Progress::default())?)?))
    }

    fn advanced(&mut self, _: Option<u64>, _: Duration, _: Duration) {}
}

/// Each mode's command is its own name.
pub fn experiment(modes: &[&str], rounds: Option<u64>) -> Experiment {
    let commands = Vec::from_iter(modes.iter().map(|mode| format!("{mode}={mode}")));
    let modes = Mode::parse_all(&commands, false, &[]).unwrap();
    Experiment { modes, limits: Limits { rounds, ..Limits::default() }, ..Experiment::default() }
}

pub struct Simulated {
    pub folder: Folder,
    pub collected: Result<Collected>,
}

pub fn simulate(experiment: &Experiment, seed: u32, reply: impl FnMut(&[String], u64) -> Reply) -> Simulated {
    let (folder, began) = (Folder::new(), "2026-03-02T09:00:00Z".parse().unwrap());
    let sitting = Sitting { environment: Some("local".into()), seed, machine: "simulated".into(), began };
    let mut journal = Journal::create(Some(&folder.path("out.jsonl")), sitting).unwrap();
    let collected = experiment.collect(&mut Mock { reply, calls: 0, clock: Duration::ZERO }, &mut journal, &mut Reader);
    Simulated { folder, collected }
}

impl Simulated {
    pub fn lines(&self) -> Vec<Value> {
        lines_of(&self.folder, "out.jsonl")
    }

    /// The comparison of the medians that `report compare` gives.
    pub fn compared(&self, a: &str, b: &str) -> Value {
        let answer = self.folder.run(&["compare", a, b, "out.jsonl", "--json"]).exits(0).json();
        crate::support::find(&answer["runs"][0]["comparisons"], serde_json::json!({"stat": "p50"})).clone()
    }
}

pub fn lines_of(folder: &Folder, name: &str) -> Vec<Value> {
    folder.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
