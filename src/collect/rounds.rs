//! The loop: each round gives every case a turn, and each turn runs every mode, all in a fresh random order.

use std::path::Path;
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::command::Mode;
use super::executor::{Ending, Executor, Finished};
use super::journal::{Journal, Measurement};
use super::outlook::Outlook;
use super::printed::Printed;
use super::stopping::{Limits, Narrowing, Stop};
use crate::phrase::duration;
use crate::{Error, Result};

/// A shell's exit statuses for a program that it cannot run, or cannot find.
const SHELL_COULD_NOT_START: [i32; 2] = [126, 127];
/// A turn starts only if this many usual ones fit in the time left, so that few are cut short.
const ROOM_FOR_TURN: f64 = 1.25;

#[derive(Debug, Default)]
pub struct Experiment {
    pub modes: Vec<Mode>,
    /// Empty where the commands take none.
    pub cases: Vec<String>,
    pub warmup: u64,
    pub timeout: Option<Duration>,
    pub prints_record: bool,
    pub limits: Limits,
}

/// Looks on while records are collected.
pub trait Observer {
    /// What the records so far say. They are read from their file, as any later command will read them.
    fn look(&mut self, records: &Path) -> Result<Outlook>;

    /// Called after each turn, with the rounds that are complete. `None` during the warm-up.
    fn advanced(&mut self, rounds: Option<u64>, spent: Duration, left: Duration);
}

#[derive(Debug, PartialEq, Eq)]
pub struct Collected {
    pub stop: Stop,
    /// The complete ones, without the warm-up.
    pub rounds: u64,
    pub records: u64,
    /// How many of the records are of the warm-up.
    pub warmup_records: u64,
}

struct Collector<'a, E> {
    experiment: &'a Experiment,
    executor: &'a mut E,
    journal: &'a mut Journal,
    random: Xoshiro256PlusPlus,
    turns: u64,
    rounds: u64,
    /// Whether each mode prints its own time, once it has answered.
    times_itself: Vec<Option<bool>>,
}

impl Experiment {
    /// Refuses a command that is known not to start. Others show in their first turn.
    pub fn check(&self, executor: &impl Executor) -> Result<()> {
        self.modes.iter().try_for_each(|mode| {
            let words = mode.command.words(self.cases.first().map(String::as_str));
            executor.obstacle(&words[0]).map_or(Ok(()), |obstacle| Err(cannot_start(mode, &obstacle)))
        })
    }

    /// An error in the first turn leaves no file. After that, the file keeps all that was measured.
    pub fn collect(
        &self,
        executor: &mut impl Executor,
        journal: &mut Journal,
        observer: &mut impl Observer,
    ) -> Result<Collected> {
        let random = Xoshiro256PlusPlus::seed_from_u64(journal.sitting.seed.into());
        let times_itself = vec![None; self.modes.len()];
        let mut collector =
            Collector { experiment: self, executor, journal, random, turns: 0, rounds: 0, times_itself };
        let stop = collector.all_rounds(observer);
        let Collector { turns, rounds, journal, .. } = collector;
        if journal.records == 0 || (stop.is_err() && turns == 0) {
            journal.discard();
        }
        let in_round = (self.modes.len() * self.cases.len().max(1)) as u64;
        let warmup_records = journal.records.min(self.warmup.saturating_mul(in_round));
        Ok(Collected { stop: stop?, rounds, records: journal.records, warmup_records })
    }
}

fn cannot_start(mode: &Mode, reason: &str) -> Error {
    Error::new(format!("the command of `{}` cannot start: {reason}", mode.name))
}

impl<E: Executor> Collector<'_, E> {
    fn all_rounds(&mut self, observer: &mut impl Observer) -> Result<Stop> {
        let Experiment { cases, warmup, limits, .. } = self.experiment;
        let mut order = if cases.is_empty() { vec![None] } else { cases.iter().map(|case| Some(&**case)).collect() };
        let (mut next_look, mut narrowing, mut warmed) = (1, Narrowing::default(), 0);
        loop {
            let is_warmup = warmed < *warmup;
            let round = 1 + if is_warmup { warmed } else { self.rounds };
            order.shuffle(&mut self.random);
            for case in &order {
                if let Some(stop) = self.turn(*case, round, is_warmup)? {
                    return Ok(stop);
                }
                let (spent, all_done) = (self.executor.clock(), self.turns as f64 / order.len() as f64);
                let left = limits.time_left(all_done - *warmup as f64, spent.div_f64(all_done), spent, &narrowing);
                observer.advanced((!is_warmup).then(|| self.turns / order.len() as u64 - warmup), spent, left);
            }
            if is_warmup {
                warmed += 1;
                continue;
            }
            self.rounds = round;
            if round == next_look && limits.rounds != Some(round) {
                let outlook = observer.look(&self.journal.path)?;
                if outlook.all_fail && limits.may_stop_on_precision(round) {
                    return Ok(Stop::Failures);
                }
                narrowing.note(outlook.precision, round);
                next_look = Limits::next_look(round);
            }
            if let Some(stop) = limits.reached(round, self.executor.clock(), &narrowing) {
                return Ok(stop);
            }
        }
    }

    /// Runs every mode on one case. They stay together, so that a slow spell falls on all alike.
    fn turn(&mut self, case: Option<&str>, round: u64, warmup: bool) -> Result<Option<Stop>> {
        let Experiment { modes, timeout, limits, .. } = self.experiment;
        let spent = self.executor.clock();
        let room = if self.turns == 0 { Duration::ZERO } else { spent.mul_f64(ROOM_FOR_TURN / self.turns as f64) };
        if limits.max_time.is_some_and(|most| spent + room >= most) {
            return Ok(Some(Stop::Time));
        }
        let mut order = Vec::from_iter(0..modes.len());
        order.shuffle(&mut self.random);
        for place in order {
            let mode = &modes[place];
            let left = limits.max_time.map(|most| most.saturating_sub(self.executor.clock()));
            let limit = timeout.iter().copied().chain(left).min();
            let finished = self.executor.execute(&mode.command.words(case), case, limit)?;
            match &finished.ending {
                Ending::Interrupted(signal) => return Ok(Some(Stop::Interrupted(*signal))),
                // The run's time is up. That is no fault of the command's.
                Ending::TimedOut if limit != *timeout => return Ok(Some(Stop::Time)),
                Ending::NotStarted(reason) if self.turns == 0 => return Err(cannot_start(mode, reason)),
                Ending::Exited(code)
                    if self.turns == 0 && mode.command.is_script() && SHELL_COULD_NOT_START.contains(code) =>
                {
                    let reason = format!("the shell cannot find or run a program in it (exit status {code})");
                    return Err(cannot_start(mode, &reason));
                }
                _ => {}
            }
            let mut entry = Measurement { mode: &mode.name, case, round, warmup, ..self.measurement(&finished) };
            if self.experiment.prints_record {
                self.add_printed(&mut entry, &finished, place)?;
            }
            self.journal.write(entry)?;
        }
        self.turns += 1;
        Ok(None)
    }

    fn measurement(&self, finished: &Finished) -> Measurement<'static> {
        let in_ms = |time: Duration| time.as_nanos() as f64 / 1e6;
        let (exit_code, error) = match &finished.ending {
            Ending::Exited(code) => (Some(*code), (*code != 0).then(|| format!("exit status {code}"))),
            Ending::Signalled(signal) | Ending::Interrupted(signal) => {
                (None, Some(format!("ended by signal {signal}")))
            }
            Ending::NotStarted(reason) => (None, Some(format!("could not start: {reason}"))),
            Ending::TimedOut => {
                let timeout = self.experiment.timeout.unwrap_or(finished.elapsed);
                (None, Some(format!("timeout: not done after {}", duration(in_ms(timeout)))))
            }
        };
        let (started, elapsed_ms) = (finished.started, in_ms(finished.elapsed));
        Measurement { started, elapsed_ms, success: error.is_none(), error, exit_code, ..Measurement::default() }
    }

    /// A command's own time leaves out its start-up, and ours does not, so the two are never set side by side.
    fn add_printed(&mut self, entry: &mut Measurement, finished: &Finished, place: usize) -> Result<()> {
        let in_mode = |error: Error| Error::new(format!("`{}` printed {}", entry.mode, error.message));
        let printed = entry.exit_code.and_then(|_| Printed::find(&finished.printed)).transpose().map_err(in_mode)?;
        let Some(Printed { time_ms, failure, fields }) = printed else {
            entry.fail("printed no JSON object");
            return Ok(());
        };
        entry.printed = fields;
        if let Some(time_ms) = time_ms {
            entry.printed.insert("process_ms".into(), std::mem::replace(&mut entry.elapsed_ms, time_ms).into());
        }
        if let Some(failure) = failure {
            (entry.success, entry.error) = (false, Some(failure));
        }
        if !entry.success {
            return Ok(());
        }
        let is_own = time_ms.is_some();
        match self.times_itself[place] {
            Some(true) if !is_own => entry.fail("printed no time"),
            Some(was_own) if was_own == is_own => {}
            _ if let Some(other) = self.times_itself.iter().position(|it| *it == Some(!is_own)) => {
                let names = [place, other].map(|place| &self.experiment.modes[place].name);
                let [with, without] = if is_own { names } else { [names[1], names[0]] };
                return Err(Error::new(format!(
                    "`{with}` printed its own time and `{without}` did not, so their times mean different things; \
                     print `elapsed_ms` in every record, or in none"
                )));
            }
            _ => self.times_itself[place] = Some(is_own),
        }
        Ok(())
    }
}
