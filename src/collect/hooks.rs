//! The commands that are not timed: to set each mode up, to prepare each command, and to clean up at the end.

use super::cases::Case;
use super::command::CommandLine;
use super::executor::{Ending, Executor};
use super::experiment::{Experiment, Turn};
use super::script::Placeholder;
use super::work::{Values, Work};
use crate::phrase::shortened;
use crate::{Error, Result};

const MODE: &str = "mode";
/// So many of the last lines that a hook printed are shown when it fails.
const LINES_SHOWN: usize = 15;
const LONGEST_LINE: usize = 200;

#[derive(Debug, Default)]
pub struct Hooks {
    pub(super) setup: Option<CommandLine>,
    pub(super) prepare: Option<CommandLine>,
    pub(super) cleanup: Option<CommandLine>,
}

/// A commit of a range that is passed over.
#[derive(Debug)]
pub struct Unbuilt {
    pub name: String,
    pub cause: Error,
}

impl Hooks {
    /// Each is a script for `sh`.
    pub fn parse([setup, prepare, cleanup]: [Option<&str>; 3], work: &Work) -> Result<Self> {
        let mut placeholders = work.placeholders();
        let mode = Placeholder { name: MODE.to_owned(), variable: "REPORT_MODE".to_owned(), is_number: false };
        placeholders.extend(placeholders.iter().all(|it| it.variable != mode.variable).then_some(mode));
        let parse = |option: &str, script: Option<&str>, has_case: bool| {
            let refusal = |message: String| Error::new(format!("--{option} {message}"));
            let hook = script.map(|script| CommandLine::parse(script, true, work, placeholders.clone()));
            let hook = hook.transpose().map_err(|error| refusal(error.message))?;
            match hook.iter().flat_map(|it| &it.used).find(|name| !has_case && work.fields().contains(name.as_str())) {
                Some(name) => Err(refusal(format!("runs for no case, so it cannot have {{{name}}}; --prepare can"))),
                None => Ok(hook),
            }
        };
        Ok(Self {
            setup: parse("setup", setup, false)?,
            prepare: parse("prepare", prepare, true)?,
            cleanup: parse("cleanup", cleanup, false)?,
        })
    }
}

/// The signal that interrupted a hook, if one did.
type Interruption = Option<i32>;

impl Experiment {
    /// Sets every mode up, and checks that its commands can start. A range goes on without the commits that fail.
    pub fn set_up(
        &mut self,
        executor: &mut impl Executor,
        mut begun: impl FnMut(&str),
        unbuilt: &mut Vec<Unbuilt>,
    ) -> Result<Interruption> {
        let (mut mode, mut skipped) = (0, Vec::new());
        while let Some(name) = self.modes().get(mode).map(|name| (*name).to_owned()) {
            begun(&name);
            let done = self.for_settings("setup", self.hooks.setup.as_ref(), mode, executor);
            match done.and_then(
                |signal| if signal.is_some() { Ok(signal) } else { self.check(mode, executor).map(|()| None) },
            ) {
                Ok(Some(signal)) => return Ok(Some(signal)),
                Ok(None) => {
                    if let Some(revision) = self.revisions.get_mut(mode).filter(|_| mode > 0) {
                        revision.unbuilt.append(&mut skipped);
                    }
                    skipped.clear();
                    mode += 1;
                }
                Err(cause) if self.is_range => {
                    // It may have left something behind, and its failure says all that its cleanup could.
                    let _ = self.for_settings("cleanup", self.hooks.cleanup.as_ref(), mode, executor);
                    self.revisions.remove(mode);
                    skipped.push(name.clone());
                    unbuilt.push(Unbuilt { name, cause });
                }
                Err(cause) => return Err(cause),
            }
        }
        match unbuilt.first() {
            Some(first) if self.revisions.len() < 2 => {
                Err(Error::new(format!("fewer than two commits of the range build. For one, {}", first.cause.message)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn prepare(
        &self,
        mode: usize,
        turn: &Turn,
        case: Option<&Case>,
        executor: &mut impl Executor,
    ) -> Result<Interruption> {
        self.hooks
            .prepare
            .as_ref()
            .map_or(Ok(None), |hook| self.assist("prepare", hook, mode, turn.values(case), executor))
    }

    /// Once, or once for each mode where it would differ. It runs after an interruption too, until a second one.
    pub fn clean_up(&self, executor: &mut impl Executor) -> Vec<Error> {
        let Some(hook) = &self.hooks.cleanup else { return Vec::new() };
        executor.take_interruption();
        // A range of which no commit built has had its cleanups.
        let modes = if self.is_range { self.revisions.len() } else { self.modes().len() };
        let modes = if self.revisions.is_empty() && !hook.takes(MODE) { modes.min(1) } else { modes };
        (0..modes).filter_map(|mode| self.for_settings("cleanup", Some(hook), mode, executor).err()).collect()
    }

    /// Once for each value of the parameters that the hook holds.
    fn for_settings(
        &self,
        option: &str,
        hook: Option<&CommandLine>,
        mode: usize,
        executor: &mut impl Executor,
    ) -> Result<Interruption> {
        let Some(hook) = hook else { return Ok(None) };
        let settings = self.work.settings(|name| hook.takes(name)).into_iter();
        settings
            .map(|setting| self.assist(option, hook, mode, setting, executor))
            .find_map(Result::transpose)
            .transpose()
    }

    fn assist<'e>(
        &'e self,
        option: &str,
        hook: &CommandLine,
        mode: usize,
        mut values: Values<'e>,
        executor: &mut impl Executor,
    ) -> Result<Interruption> {
        let name = self.modes()[mode];
        values.push((MODE, name));
        let finished = executor.assist(&hook.launch(&values, self.checkout(mode)))?;
        if let Ending::Interrupted(signal) = finished.ending {
            return Ok(Some(signal));
        }
        let Some(failure) = finished.ending.failure() else { return Ok(None) };
        let printed = String::from_utf8_lossy(&finished.printed);
        let mut lines = Vec::from_iter(printed.trim_end().lines().rev().take(LINES_SHOWN));
        lines.reverse();
        let end = String::from_iter(lines.into_iter().map(|line| format!("\n    {}", shortened(line, LONGEST_LINE))));
        let lead = if end.is_empty() { "" } else { " Its output ends:" };
        Err(Error::new(format!("--{option} failed for `{name}` ({failure}).{lead}{end}")))
    }
}
