//! The seam between the rounds and the operating system.

use std::path::PathBuf;
use std::time::Duration;

use crate::Result;

/// Runs commands and tells the time. Tests put a simulation in its place.
pub trait Executor {
    /// Runs these all at once, each for `limit` at most, and measures them.
    fn execute(&mut self, launches: &[Launch], limit: Option<Duration>) -> Result<Vec<Finished>>;

    /// Runs a command that is not measured. What it printed is the end of both its streams.
    fn assist(&mut self, launch: &Launch) -> Result<Finished>;

    /// The signal that told `report` to stop. Once it is taken, commands can run again, until the next.
    fn take_interruption(&mut self) -> Option<i32>;

    /// Why the program cannot start, where that is known without starting it.
    fn obstacle(&self, launch: &Launch) -> Option<String>;

    /// The time since the executor was made. It never goes back.
    fn clock(&self) -> Duration;
}

#[derive(Debug)]
pub struct Launch {
    /// The program and its arguments.
    pub words: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// Where it runs, if that is in the checkout of a revision.
    pub checkout: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Finished {
    /// By the executor's clock.
    pub started: Duration,
    pub elapsed: Duration,
    pub ending: Ending,
    pub usage: Usage,
    /// Its standard output, where that is wanted.
    pub printed: Vec<u8>,
    pub digest: Option<String>,
}

/// What a command took, with the children that it waited for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Option<Duration>,
    pub peak_rss_bytes: Option<u64>,
    pub output_bytes: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    NotStarted(String),
    /// This signal told `report` itself to stop, so the time means nothing.
    Interrupted(i32),
}

impl Finished {
    /// With no usage and no output.
    pub fn new(started: Duration, elapsed: Duration, ending: Ending) -> Self {
        Self { started, elapsed, ending, usage: Usage::default(), printed: Vec::new(), digest: None }
    }
}

impl Ending {
    /// `None` for success.
    pub(super) fn failure(&self) -> Option<String> {
        match self {
            Self::Exited(code) => (*code != 0).then(|| format!("exit status {code}")),
            Self::Signalled(signal) | Self::Interrupted(signal) => Some(format!("ended by signal {signal}")),
            Self::NotStarted(reason) => Some(format!("could not start: {reason}")),
            Self::TimedOut => Some("timeout".to_owned()),
        }
    }
}
