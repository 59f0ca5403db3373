//! The seam between the rounds and the operating system.

use std::time::Duration;

use crate::Result;

/// Runs commands and tells the time. Tests put a simulation in its place.
pub trait Executor {
    /// Runs a program with its arguments, for `limit` at most.
    fn execute(&mut self, words: &[String], case: Option<&str>, limit: Option<Duration>) -> Result<Finished>;

    /// Why the program cannot start, where that is known without starting it.
    fn obstacle(&self, program: &str) -> Option<String>;

    /// The time since the executor was made. It never goes back.
    fn clock(&self) -> Duration;
}

#[derive(Debug)]
pub struct Finished {
    /// By the executor's clock.
    pub started: Duration,
    pub elapsed: Duration,
    pub ending: Ending,
    /// Its standard output, where that is wanted.
    pub printed: Vec<u8>,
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
