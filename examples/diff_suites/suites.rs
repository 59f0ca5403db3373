//! Suites of real benchmarks whose forks are dealt out to "before" and "after", so that the truth is known.

use std::error::Error;
use std::path::Path;

use indexmap::IndexMap;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use report::analysis::{Change, Diff, DiffOutcome, Evaluator, Gate};
use report::study::{Batch, Config, Gathered, Input, Run, Traits};

const BENCHMARKS_IN_SUITE: usize = 20;
const PLANTED: f64 = 1.25;

/// The iterations of each fork of one benchmark, in ns.
pub type Forks = Vec<Vec<f64>>;

/// How many suites ended each way.
pub struct Tally {
    /// Nothing changed, and the diff failed.
    pub false_alarms: usize,
    /// One benchmark was made slower, and the diff named it.
    pub caught: usize,
}

/// Reads rows of `benchmark,fork,ns1,ns2,...`.
pub fn read(path: &Path) -> Result<Vec<Forks>, Box<dyn Error>> {
    let mut benchmarks = IndexMap::<String, Forks>::new();
    for row in csv::Reader::from_path(path)?.records() {
        let row = row?;
        let times = row.iter().skip(2).map(str::parse).collect::<Result<_, _>>()?;
        benchmarks.entry(row[0].to_owned()).or_default().push(times);
    }
    Ok(benchmarks.into_values().collect())
}

pub fn tally(benchmarks: &[Forks], forks_a_side: usize, suites: u64) -> Tally {
    let trial = |seed: u64| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut suite: Vec<Forks> = benchmarks.sample(&mut random, BENCHMARKS_IN_SUITE).cloned().collect();
        suite.shuffle(&mut random);
        for forks in &mut suite {
            forks.shuffle(&mut random);
            forks.truncate(2 * forks_a_side);
        }
        let is_false_alarm = diff(&suite, forks_a_side).outcome() != DiffOutcome::Passed;
        suite[0][forks_a_side..].iter_mut().flatten().for_each(|time| *time *= PLANTED);
        (is_false_alarm, diff(&suite, forks_a_side).rows[0].change == Change::Regression)
    };
    let trials: Vec<(bool, bool)> = (0..suites).map(trial).collect();
    Tally {
        false_alarms: trials.iter().filter(|(is_false_alarm, _)| *is_false_alarm).count(),
        caught: trials.iter().filter(|(_, is_caught)| *is_caught).count(),
    }
}

/// Each fork is a run. The first `forks_a_side` are from before.
fn diff(suite: &[Forks], forks_a_side: usize) -> Diff {
    let (mut batch, mut runs, mut run_of_row) = (Batch::default(), Vec::new(), Vec::new());
    batch.describe_from(0, Traits { modes_run_apart: true, ..Traits::default() });
    for fork in 0..2 * forks_a_side {
        runs.push(Run { side: fork / forks_a_side, ..Run::new(batch.text(&format!("fork {fork}"))) });
        for (place, forks) in suite.iter().enumerate() {
            let mode = format!("benchmark {place}");
            for ns in &forks[fork] {
                batch.push(0, None).mode(&mode).elapsed_ms(ns / 1e6);
                run_of_row.push(fork as u32);
            }
        }
    }
    let (path, rows) = (batch.text("forks"), 0..batch.len() as u32);
    let inputs = vec![Input { path, format: "forks", sha256: String::new(), rows, reading: String::new() }];
    let gathered = Gathered { batch, runs, run_of_row, inputs, ..Gathered::default() };
    let study = gathered.into_study(Config::default()).expect("there are records");
    Diff::of(&Evaluator::new(&study).expect("there is no baseline"), &Gate::default()).expect("times have a direction")
}
