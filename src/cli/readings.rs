//! Lets an article choose how its records are read: among what their refusals advise, by the numbers that reproduce.

use std::cell::Cell;

use super::study::StudyOptions;
use crate::Result;
use crate::audit::Doubted;
use crate::error::Advice;
use crate::study::{TimeUnit, lacks_unit, without_secrets, written};

/// A reading gives way to a bolder one only if so many more numbers then reproduce.
const CLEARLY_MORE: usize = 3;
const MOST_OPTIONS: usize = 5;
const MOST_BROKEN_FILES: usize = 16;
/// The records are read at most so often from each start.
const MOST_TRIALS: usize = 32;

/// What was added to the user's options.
#[derive(Clone, Default)]
pub struct Guess {
    pub options: Advice,
    pub doubted: Doubted,
}

/// An audit under one reading.
pub struct Trial<T> {
    pub outcome: T,
    pub reproduced: usize,
    /// The numbers of tables that are neither reproduced nor wrong.
    pub unexplained: usize,
    pub has_unread: bool,
    pub is_in_doubt: bool,
    /// The sum of its times, if those may be the stages of one.
    pub sum: Option<String>,
}

struct Search<'s, T> {
    audit: &'s dyn Fn(&StudyOptions, &Guess) -> Result<Trial<T>>,
    trials: Cell<usize>,
}

/// An error is that of the records as they stand.
pub fn best_reading<T>(typed: &StudyOptions, audit: &dyn Fn(&StudyOptions, &Guess) -> Result<Trial<T>>) -> Result<T> {
    let search = Search { audit, trials: Cell::new(0) };
    let timed = search.from(typed, &Guess::default());
    let is_poor = timed.as_ref().map_or(true, |it| it.is_in_doubt || it.is_poor());
    search.trials.set(0);
    // Without a time every table counts, and each column is a measure.
    let with_time = |time: String| search.following(typed, &Guess::default(), &vec![("--time", time)]);
    let untimed = (is_poor && typed.time.is_none()).then(|| with_time("none".to_owned())).flatten();
    let summed = untimed.as_ref().filter(|it| it.is_poor()).and_then(|it| it.sum.clone());
    better(better(timed, untimed), summed.and_then(with_time)).map(|it| it.outcome)
}

impl Guess {
    /// An audit is made to be pasted, and the pattern of a log quotes its lines.
    pub fn shown(&self) -> Option<String> {
        let shown = |(option, value): &(&'static str, String)| {
            (*option, if *option == "--lines" { "PATTERN".to_owned() } else { without_secrets(value).to_string() })
        };
        Some(written(&Vec::from_iter(self.options.iter().map(shown)))).filter(|it| !it.is_empty())
    }
}

impl<T> Trial<T> {
    fn is_poor(&self) -> bool {
        2 * self.unexplained > self.reproduced
    }
}

fn better<T>(known: Result<Trial<T>>, other: Option<Trial<T>>) -> Result<Trial<T>> {
    let needed = |is_in_doubt: bool| match (&known, is_in_doubt) {
        (Err(_), _) => 1,
        // A file that could not be read stays reported, unless more is explained with it.
        (Ok(it), false) if it.is_in_doubt && it.has_unread => it.reproduced + 1,
        // A reading in doubt can find no error, so it must explain far more.
        (Ok(it), false) if it.is_in_doubt => it.reproduced - it.reproduced / 10,
        (Ok(it), true) if !it.is_in_doubt => it.reproduced + CLEARLY_MORE.max(it.reproduced / 4),
        (Ok(it), _) => it.reproduced + CLEARLY_MORE,
    };
    other.filter(|it| it.reproduced >= needed(it.is_in_doubt)).map_or(known, Ok)
}

impl<T> Search<'_, T> {
    fn from(&self, options: &StudyOptions, guess: &Guess) -> Result<Trial<T>> {
        self.trials.set(self.trials.get() + 1);
        let own = (self.audit)(options, guess);
        let error = match own {
            Ok(ref trial) if trial.has_unread && trial.is_poor() => {
                return better(own, self.following(options, guess, &vec![("--ragged", String::new())]));
            }
            Ok(_) => return own,
            Err(ref error) => error.clone(),
        };
        // What was advised for one broken line is not tried again for each of the others.
        let is_tried = error.line.is_some() && !options.broken.is_empty();
        let advised = (!is_tried).then(|| self.following(options, guess, &error.advice)).flatten();
        // A file with a line that cannot be read costs its own figures, and no others.
        let without_file = || {
            let why = format!("in line {}, {}", error.line?, error.message.lines().next()?);
            let mut options = options.clone();
            let is_new = options.broken.insert(error.file?, why).is_none() && options.broken.len() <= MOST_BROKEN_FILES;
            self.from(is_new.then_some(&options)?, &Guess { doubted: Doubted::Records, ..guess.clone() }).ok()
        };
        better(better(own, without_file()), advised)
    }

    /// Tries each unit where the advice leaves that open. Numbers that fit two equally do not say which it is.
    fn following(&self, options: &StudyOptions, guess: &Guess, advice: &Advice) -> Option<Trial<T>> {
        let is_new = advice.iter().any(|it| !options.typed().contains(it));
        (is_new && guess.options.len() < MOST_OPTIONS && self.trials.get() < MOST_TRIALS).then_some(())?;
        let with_unit = |unit: &TimeUnit| {
            let advice = Vec::from_iter(advice.iter().map(|(option, it)| (*option, it.replace("UNIT", unit.as_str()))));
            let doubted = |(option, value): &(&str, String)| match (*option, &**value) {
                ("--unit", _) | ("--time", "none") => Doubted::Nothing,
                ("--time", sum) if sum.contains('+') => Doubted::Time,
                _ => Doubted::Records,
            };
            let doubted = advice.iter().map(doubted).fold(guess.doubted, Ord::max);
            let guess = Guess { options: [&guess.options[..], &advice].concat(), doubted };
            self.from(&options.following(&advice)?, &guess).ok()
        };
        let units = if lacks_unit(advice) { TimeUnit::ALL } else { &TimeUnit::ALL[..1] };
        let mut found = Vec::from_iter(units.iter().filter_map(with_unit));
        found.sort_by_key(|it| it.reproduced);
        found.pop().filter(|best| found.last().is_none_or(|next| next.reproduced < best.reproduced))
    }
}
