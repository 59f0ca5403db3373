//! Why a table cannot be read as it is, and the options with which it can.

use crate::Error;
use crate::study::{Advice, shell_word};

/// How likely a file is to hold records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It is a summary, or a stranger's file.
    Stray,
    Perhaps,
    /// Only a benchmark has such columns.
    Sure,
}

#[derive(Debug, Clone)]
pub struct Doubt {
    pub why: String,
    pub advice: Advice,
    pub likelihood: Likelihood,
    pub rows: usize,
}

impl Doubt {
    pub fn new(likelihood: Likelihood, why: impl Into<String>) -> Self {
        Self { why: why.into(), advice: Vec::new(), likelihood, rows: 0 }
    }

    pub fn add(mut self, option: &'static str, value: impl Into<String>) -> Self {
        self.advice.push((option, value.into()));
        self
    }

    /// For a finding, which is published and so holds no command with this machine's paths.
    pub fn noted(&self) -> String {
        let options =
            Vec::from_iter(self.advice.iter().map(|(option, value)| format!("{option} {}", shell_word(value))));
        match options.is_empty() || self.likelihood == Likelihood::Stray {
            true => self.why.clone(),
            false => format!("{}. To read it, add `{}`", self.why.trim_end_matches('.'), options.join(" ")),
        }
    }
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Self {
        Self::new(Likelihood::Perhaps, error.to_string())
    }
}
