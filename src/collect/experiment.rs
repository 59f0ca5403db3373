//! What is to be measured, and the turns that a round of it has.

use std::path::Path;
use std::time::Duration;

use rand::Rng;
use rand::seq::SliceRandom;

use super::cases::Case;
use super::command::NamedCommand;
use super::executor::{Executor, Launch};
use super::hooks::Hooks;
use super::measurement::Measurement;
use super::revisions::Revision;
use super::stopping::Limits;
use super::work::{Values, Work};
use crate::analysis::History;
use crate::phrase::list;
use crate::{Error, Result};

#[derive(Debug, Default)]
pub struct Experiment {
    pub commands: Vec<NamedCommand>,
    /// Where there are any, they are the modes, and the commands are cases.
    pub revisions: Vec<Revision>,
    /// The revisions are a range, from the oldest.
    pub is_range: bool,
    pub work: Work,
    pub hooks: Hooks,
    pub warmup: u64,
    pub timeout: Option<Duration>,
    pub prints_record: bool,
    pub limits: Limits,
}

/// The work that every mode does once, one straight after the other.
pub(super) struct Turn<'e> {
    /// Where the modes are revisions.
    pub command: Option<&'e NamedCommand>,
    pub setting: Values<'e>,
    pub concurrency: Option<u16>,
    /// Those that run at once.
    pub cases: Vec<Option<&'e Case>>,
}

impl Experiment {
    pub fn modes(&self) -> Vec<&str> {
        match &self.revisions[..] {
            [] => self.commands.iter().map(|it| &*it.name).collect(),
            revisions => revisions.iter().map(|it| &*it.name).collect(),
        }
    }

    pub(super) fn checkout(&self, mode: usize) -> Option<&Path> {
        self.revisions.get(mode).map(|revision| &*revision.folder)
    }

    /// What the user may not have meant.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let prepares_with = |name: &str| self.hooks.prepare.as_ref().is_some_and(|hook| hook.takes(name));
        for NamedCommand { name, command } in &self.commands {
            if let Some(operator) = command.idle_operator() {
                warnings.push(format!("without --shell, `{operator}` is only an argument to the command of `{name}`"));
            }
            let fields = self.work.fields();
            if let Some(unfilled) = command.unfilled().filter(|_| fields.len() > 1 || !self.work.params.is_empty()) {
                warnings
                    .push(format!("the command of `{name}` has {{{unfilled}}}, which is no field and no parameter"));
            }
            if !self.work.cases.is_empty() && !fields.iter().any(|it| command.takes(it) || prepares_with(it)) {
                let fields = list(fields.iter().map(|field| format!("{{{field}}}")), 6);
                warnings.push(format!("the command of `{name}` leaves out {fields}; it can only read $REPORT_CASE"));
            }
        }
        let is_used = |name: &&str| prepares_with(name) || self.commands.iter().any(|it| it.command.takes(name));
        let unused = self.work.param_names().filter(|name| !is_used(name));
        warnings.extend(unused.map(|name| format!("no command has {{{name}}}")));
        warnings
    }

    /// In a fresh order. Where several cases run at once, the last turn is filled up with the first ones again.
    pub(super) fn round(&self, random: &mut impl Rng) -> Vec<Turn<'_>> {
        fn or_none<T>(items: impl Iterator<Item = T>) -> Vec<Option<T>> {
            Some(Vec::from_iter(items.map(Some))).filter(|all| !all.is_empty()).unwrap_or_else(|| vec![None])
        }
        let (mut turns, mut cases) = (Vec::new(), or_none(self.work.cases.iter()));
        for command in or_none(self.commands.iter().filter(|_| !self.revisions.is_empty())) {
            for setting in self.work.settings(|_| true) {
                for concurrency in or_none(self.work.concurrency.iter().copied()) {
                    cases.shuffle(random);
                    let at_once = usize::from(concurrency.unwrap_or(1));
                    let from = |first: usize| (first..first + at_once).map(|it| cases[it % cases.len()]).collect();
                    let turn = |first| Turn { command, setting: setting.clone(), concurrency, cases: from(first) };
                    turns.extend((0..cases.len()).step_by(at_once).map(turn));
                }
            }
        }
        if turns.len() > cases.len() {
            turns.shuffle(random);
        }
        turns
    }

    pub(super) fn launch(&self, mode: usize, turn: &Turn, case: Option<&Case>) -> Launch {
        let NamedCommand { command, .. } = turn.command.unwrap_or_else(|| &self.commands[mode]);
        command.launch(&turn.values(case), self.checkout(mode))
    }

    /// A record with its mode, its case and its labels.
    pub(super) fn labelled<'e>(
        &'e self,
        record: Measurement<'e>,
        mode: usize,
        turn: &Turn<'e>,
        case: Option<&'e Case>,
    ) -> Measurement<'e> {
        let given = turn.setting.iter().copied().chain(case.into_iter().flat_map(Case::labels));
        let mut labels = Vec::from_iter(given.map(|(name, value)| (name, value.to_owned())));
        let names = Vec::from_iter(self.work.param_names()).join(",");
        labels.extend((!names.is_empty()).then_some((Measurement::PARAM_NAMES, names)));
        labels.extend(turn.concurrency.map(|at_once| (Measurement::CONCURRENCY, at_once.to_string())));
        if let Some(revision) = self.revisions.get(mode) {
            let before = mode.checked_sub(1).map(|before| &self.revisions[before]).filter(|_| self.is_range);
            labels.extend((!self.is_range).then(|| (Measurement::COMMIT, revision.short.clone())));
            labels.extend(before.map(|before| (History::FOLLOWS, before.name.clone())));
            labels.extend((!revision.unbuilt.is_empty()).then(|| (History::UNBUILT, list(&revision.unbuilt, 5))));
        }
        let case = match (turn.command.filter(|_| case.is_none() || self.commands.len() > 1), case) {
            (Some(command), Some(case)) => Some(format!("{}/{}", command.name, case.name)),
            (Some(command), None) => Some(command.name.clone()),
            (None, case) => case.map(|case| case.name.clone()),
        };
        let mode = self.revisions.get(mode).map_or_else(|| &self.commands[mode].name, |revision| &revision.name);
        Measurement { mode, case, labels: labels.into_iter().collect(), ..record }
    }

    /// Refuses a command that is known not to start. Others show in their first turn.
    pub(super) fn check(&self, mode: usize, executor: &impl Executor) -> Result<()> {
        let own = if self.revisions.is_empty() { &self.commands[mode..=mode] } else { &self.commands };
        let setting = self.work.settings(|_| true).swap_remove(0);
        own.iter().try_for_each(|command| {
            let turn = Turn { command: Some(command), setting: setting.clone(), concurrency: None, cases: Vec::new() };
            let obstacle = executor.obstacle(&self.launch(mode, &turn, self.work.cases.first()));
            obstacle.map_or(Ok(()), |obstacle| Err(self.cannot_start(mode, &turn, &obstacle)))
        })
    }

    pub(super) fn cannot_start(&self, mode: usize, turn: &Turn, reason: &str) -> Error {
        let name = &turn.command.unwrap_or_else(|| &self.commands[mode]).name;
        let place = self.revisions.get(mode).map(|it| format!(" at `{}`", it.name)).unwrap_or_default();
        Error::new(format!("the command of `{name}` cannot start{place}: {reason}"))
    }
}

impl<'e> Turn<'e> {
    pub fn values(&self, case: Option<&'e Case>) -> Values<'e> {
        self.setting.iter().copied().chain(case.into_iter().flat_map(Case::values)).collect()
    }
}
