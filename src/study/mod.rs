//! What was read: records, runs and the configuration. Nothing here is a figure yet.

mod batch;
mod config;
mod inputs;
mod outcome;
mod record;
mod redact;
mod run;
pub(crate) mod stored;
mod table;
mod tally;
mod texts;
mod words;

pub use batch::Batch;
pub use config::{ClaimConfig, Column, Config, DecimalMark, RunConfig, TableMapping, Tokens};
pub use inputs::{Input, RecordedFigures, RecordedMode, RecordedSummary, Skipped};
pub use outcome::{Failure, Fault, Mode, ModeKind, Outcome};
pub use record::{Amounts, Detail, Record, TraceId};
use redact::Redaction;
pub use redact::is_this_machine;
pub use run::{ModeRecords, Run};
pub use table::{Row, Table};
pub use tally::Tally;
pub use texts::{Text, Texts};
pub(crate) use words::vocabulary;
pub use words::{Backing, ClaimVerdict, Class, Environment, Expected, FailureKind, Leg, Phase, TimeUnit};

use crate::{Error, Result};

#[derive(Debug)]
pub struct Study {
    pub config: Config,
    /// In the order of `report.toml`, then by name.
    pub runs: Vec<Run>,
    pub table: Table,
    /// In the order of their rows.
    pub inputs: Vec<Input>,
    pub skipped: Vec<Skipped>,
    pub recorded_summaries: Vec<RecordedSummary>,
    pub(crate) texts: Texts,
    pub(crate) redaction: Option<Redaction>,
}

impl Study {
    /// A string as it was recorded. Decide by this one; show [`Self::shown`].
    pub fn raw(&self, text: Text) -> &str {
        self.texts.get(text)
    }

    /// A string as outputs may show it.
    pub fn shown(&self, text: Text) -> &str {
        let replacement = self.redaction.as_ref().and_then(|redaction| redaction.replacement(text));
        replacement.unwrap_or_else(|| self.raw(text))
    }

    /// Any other string, such as a title or a claim, as outputs may show it.
    pub fn publishable(&self, text: &str) -> String {
        self.redaction.as_ref().map_or_else(|| text.to_owned(), |redaction| redaction.apply(text))
    }

    /// From here on, strings are shown without hosts and secrets, unless `redact = false`.
    pub fn redacted(mut self) -> Self {
        if self.config.redact {
            let names = || {
                (self.runs.iter().map(|run| run.name))
                    .chain(self.modes().into_iter().map(|mode| mode.name))
                    .chain(self.inputs.iter().map(|input| input.path))
                    .chain(self.runs.iter().flat_map(Run::rows).filter_map(|row| self.table.case(row)))
            };
            self.redaction = Some(Redaction::new(&self.texts, &self.config.keep, names));
        }
        self
    }

    /// Every mode of any run: `mcp_only`, `a2a_only`, `verified`, then by name.
    pub fn modes(&self) -> Vec<Mode> {
        let mut modes: Vec<Mode> = self.runs.iter().flat_map(|run| &run.modes).map(|records| records.mode).collect();
        modes.sort_by_key(|mode| (mode.kind, self.raw(mode.name)));
        modes.dedup();
        modes
    }

    /// The environments that have a run: hosted, local, unlabelled.
    pub fn environments(&self) -> Vec<Environment> {
        let present = |environment: &Environment| self.runs.iter().any(|run| run.environment == *environment);
        Environment::ALL.iter().copied().filter(present).collect()
    }

    pub fn run_named(&self, name: &str) -> Result<&Run> {
        let found = self.runs.iter().find(|run| self.is_called(run.name, name));
        found.ok_or_else(|| Error::unknown("run", name, self.runs.iter().map(|run| self.shown(run.name))))
    }

    pub fn mode_named(&self, name: &str) -> Result<Mode> {
        let modes = self.modes();
        let found = modes.iter().find(|mode| self.is_called(mode.name, name)).copied();
        found.ok_or_else(|| Error::unknown("mode", name, modes.iter().map(|mode| self.shown(mode.name))))
    }

    /// Users may type a name as they recorded it or as the report shows it.
    pub fn is_called(&self, text: Text, name: &str) -> bool {
        self.raw(text) == name || self.shown(text) == name
    }

    /// The file that a record came from.
    pub fn input_of(&self, row: Row) -> &Input {
        &self.inputs[self.inputs.partition_point(|input| input.rows.end <= row)]
    }
}
