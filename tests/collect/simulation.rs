//! An executor that runs nothing, and whose clock moves only by the times that a test makes up.

use std::path::{Path, PathBuf};
use std::time::Duration;

use report::Result;
use report::analysis::{Diff, DiffOutcome, Evaluator, Gate};
use report::collect::{
    Collected, Ending, Executor, Experiment, Finished, Journal, Launch, Limits, Looks, NamedCommand, Observer, Outlook,
    Sitting, Work,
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
    fn execute(&mut self, launches: &[Launch], limit: Option<Duration>) -> Result<Vec<Finished>> {
        let finished = |launch: &Launch| {
            let Reply { ms, ending, printed } = (self.reply)(&launch.words, self.calls);
            let needed = Duration::from_secs_f64(ms / 1e3);
            let (elapsed, ending) =
                limit.filter(|limit| needed >= *limit).map_or((needed, ending), |it| (it, Ending::TimedOut));
            self.calls += 1;
            Finished { printed: printed.into_bytes(), ..Finished::new(self.clock, elapsed, ending) }
        };
        let all = Vec::from_iter(launches.iter().map(finished));
        self.clock += all.iter().map(|it| it.elapsed).max().unwrap();
        Ok(all)
    }

    fn assist(&mut self, _: &Launch) -> Result<Finished> {
        unreachable!("hooks are tested on real processes")
    }

    fn take_interruption(&mut self) -> Option<i32> {
        None
    }

    fn obstacle(&self, _: &Launch) -> Option<String> {
        None
    }

    fn clock(&self) -> Duration {
        self.clock
    }
}

fn with_records<T>(records: &Path, work: impl FnOnce(&Evaluator) -> Result<T>) -> Result<T> {
    let request = Request {
        sides: &[&[PathBuf::from(records)]],
        config: None,
        overrides: &|_| {},
        formats: report::verification::FORMATS,
        leading_modes: &[],
    };
    work(&Evaluator::new(&load(&request, &Progress::default())?)?)
}

/// With a limit, it is a gate of `b` against `a`.
#[derive(Default)]
struct Reader {
    allowed: Option<f64>,
    looks: Looks,
}

impl Reader {
    fn gate(&self, evaluator: &Evaluator) -> Option<Gate> {
        let allowed = self.allowed?;
        let pairs = vec![["a", "b"].map(|name| evaluator.study.mode_named(name).unwrap())];
        Some(Gate { pairs, allowed, level: self.looks.level(), ..Gate::default() })
    }
}

impl Observer for Reader {
    fn look(&mut self, records: &Path, rounds: u64) -> Result<Outlook> {
        with_records(records, |evaluator| match self.gate(evaluator) {
            Some(gate) => self.looks.at(evaluator, gate, rounds, true),
            None => Ok(Outlook::of(evaluator)),
        })
    }

    fn advanced(&mut self, _: Option<u64>, _: Duration, _: Duration) {}
}

/// Each mode's command is its own name.
pub fn experiment(modes: &[&str], rounds: Option<u64>) -> Experiment {
    let commands = Vec::from_iter(modes.iter().map(|mode| format!("{mode}={mode}")));
    let commands = NamedCommand::parse_all(&commands, false, &Work::default()).unwrap();
    Experiment {
        commands,
        limits: Limits { rounds, ..Limits::default() }.or_precision(Some(0.02)),
        ..Experiment::default()
    }
}

pub struct Simulated {
    pub folder: Folder,
    pub collected: Result<Collected>,
}

pub fn simulate(experiment: &Experiment, seed: u32, reply: impl FnMut(&[String], u64) -> Reply) -> Simulated {
    observed(experiment, seed, reply, &mut Reader::default())
}

/// How a gate of `b` against `a` ends, within `seconds`, and after how many rounds.
pub fn gate(allowed: f64, seconds: u64, seed: u32, reply: impl FnMut(&[String], u64) -> Reply) -> (DiffOutcome, u64) {
    gate_on(experiment(&["a", "b"], None), allowed, seconds, seed, reply)
}

pub fn gate_on(
    plan: Experiment,
    allowed: f64,
    seconds: u64,
    seed: u32,
    reply: impl FnMut(&[String], u64) -> Reply,
) -> (DiffOutcome, u64) {
    let limits = Limits { max_time: Some(Duration::from_secs(seconds)), ..Limits::default() };
    let mut reader = Reader { allowed: Some(allowed), ..Reader::default() };
    let run = observed(&Experiment { limits, ..plan }, seed, reply, &mut reader);
    let diff = with_records(&run.folder.path("out.jsonl"), |it| Diff::of(it, &reader.gate(it).unwrap()));
    (diff.unwrap().outcome(), run.collected.unwrap().rounds)
}

fn observed(
    experiment: &Experiment,
    seed: u32,
    reply: impl FnMut(&[String], u64) -> Reply,
    reader: &mut Reader,
) -> Simulated {
    let (folder, began) = (Folder::new(), "2026-03-02T09:00:00Z".parse().unwrap());
    let sitting = Sitting { environment: Some("local".into()), seed, machine: "simulated".into(), began };
    let mut journal = Journal::create(Some(&folder.path("out.jsonl")), sitting).unwrap();
    let collected = experiment.collect(&mut Mock { reply, calls: 0, clock: Duration::ZERO }, &mut journal, reader);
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
