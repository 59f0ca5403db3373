//! One record, before it is written: how a command ended, what it used, and what it printed of itself.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value};

use super::executor::{Ending, Finished};
use super::printed::Printed;
use crate::analysis::History;
use crate::phrase::duration;
use crate::study::KnownColumn;
use crate::{Error, Result};

#[derive(Debug, Default, Serialize)]
pub(super) struct Measurement<'a> {
    pub mode: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(flatten)]
    pub labels: IndexMap<&'a str, String>,
    pub round: u64,
    pub warmup: bool,
    pub elapsed_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_rss_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_bytes: Option<u64>,
    pub success: bool,
    pub error: Option<String>,
    pub exit_code: Option<i32>,
    #[serde(skip)]
    pub started: Duration,
    #[serde(skip)]
    pub digest: Option<String>,
    /// The command's own fields.
    #[serde(skip)]
    pub printed: Map<String, Value>,
}

impl Measurement<'_> {
    pub const USAGE: [&'static str; 3] = ["cpu_ms", "peak_rss_bytes", "output_bytes"];
    pub const CONCURRENCY: &'static str = "concurrency";
    /// Tells the reader which keys are parameters, whatever their names and values suggest.
    pub const PARAM_NAMES: &'static str = "param_names";
    pub const COMMIT: &'static str = "commit";

    /// Whether the file uses this key, or its reader takes it to be one of those.
    pub fn is_own_key(name: &str) -> bool {
        use KnownColumn::{Case, Class, Error, ExitCode, ExpectedBehavior, Fault, Mode, Run, StartedAt, Success};
        let known = [Mode, Case, Run, Class, Fault, ExpectedBehavior, Success, Error, ExitCode, StartedAt];
        let others = ["round", "warmup", "elapsed_ms", "process_ms", "environment", "phase", "seed", "machine"];
        let of_options = [Self::CONCURRENCY, Self::COMMIT, Self::PARAM_NAMES, History::FOLLOWS, History::UNBUILT];
        let mut own = known.map(KnownColumn::as_str).into_iter().chain(others).chain(of_options).chain(Self::USAGE);
        own.any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn of(finished: &Finished, timeout: Option<Duration>) -> Self {
        let in_ms = |time: Duration| time.as_nanos() as f64 / 1e6;
        let error = match finished.ending {
            Ending::TimedOut => {
                Some(format!("timeout: not done after {}", duration(in_ms(timeout.unwrap_or(finished.elapsed)))))
            }
            _ => finished.ending.failure(),
        };
        let usage = finished.usage;
        Self {
            started: finished.started,
            elapsed_ms: in_ms(finished.elapsed),
            cpu_ms: usage.cpu.map(in_ms),
            peak_rss_bytes: usage.peak_rss_bytes,
            output_bytes: usage.output_bytes,
            success: error.is_none(),
            error,
            exit_code: if let Ending::Exited(code) = finished.ending { Some(code) } else { None },
            digest: finished.digest.clone(),
            ..Self::default()
        }
    }

    /// A command that failed would gain by the little that it used.
    pub fn without_usage_if_failed(self) -> Self {
        if self.success { self } else { Self { cpu_ms: None, peak_rss_bytes: None, output_bytes: None, ..self } }
    }

    /// An earlier failure keeps its words.
    pub fn fail(&mut self, reason: &str) {
        self.success = false;
        self.error.get_or_insert_with(|| reason.to_owned());
    }

    /// Merges the record that the command printed. Says whether that has a time of its own.
    pub fn add_printed(&mut self, output: &[u8]) -> Result<bool> {
        let in_mode = |error: Error| Error::new(format!("`{}` printed {}", self.mode, error.message));
        let printed = self.exit_code.and_then(|_| Printed::find(output)).transpose().map_err(in_mode)?;
        let Some(Printed { time_ms, failure, fields }) = printed else {
            self.fail("printed no JSON object");
            return Ok(false);
        };
        self.printed = fields;
        if let Some(time_ms) = time_ms {
            self.printed.insert("process_ms".into(), std::mem::replace(&mut self.elapsed_ms, time_ms).into());
        }
        if let Some(failure) = failure {
            (self.success, self.error) = (false, Some(failure));
        }
        Ok(time_ms.is_some())
    }
}
