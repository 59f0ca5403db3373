//! When to stop. It goes by the interval's width, never by its side of zero: waiting for a verdict makes false ones.

use std::time::Duration;

/// Before this many rounds, a narrow interval may be luck.
const FEWEST_ROUNDS: u64 = 30;
const USUAL_PRECISION: f64 = 0.02;
/// Ends a run that was given no end, once it has its fewest rounds.
const PATIENCE: Duration = Duration::from_secs(300);

/// What the user asked for. The first that is met ends the run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    pub rounds: Option<u64>,
    pub precision: Option<f64>,
    pub max_time: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Rounds,
    Precision,
    /// No mode answers, so more rounds would tell nothing.
    Failures,
    Time,
    /// By this signal.
    Interrupted(i32),
}

impl Limits {
    /// A number of rounds replaces the usual precision, but not one that was asked for.
    pub fn wanted_precision(&self) -> Option<f64> {
        self.precision.or(self.rounds.is_none().then_some(USUAL_PRECISION))
    }

    fn patience(&self) -> Option<Duration> {
        (self.rounds.is_none() && self.max_time.is_none()).then_some(PATIENCE)
    }

    pub(super) fn may_stop_on_precision(&self, rounds: u64) -> bool {
        rounds >= FEWEST_ROUNDS && self.wanted_precision().is_some()
    }

    /// The round after which to look at the records again. Looks grow rarer, so their cost stays linear.
    pub(super) fn next_look(rounds: u64) -> u64 {
        let next = rounds + (rounds / 8).max(5);
        if rounds < FEWEST_ROUNDS { next.min(FEWEST_ROUNDS) } else { next }
    }

    /// `precision` is that of a look after this very round.
    pub(super) fn reached(&self, rounds: u64, spent: Duration, precision: Option<f64>) -> Option<Stop> {
        let is_precise = precision.zip(self.wanted_precision()).is_some_and(|(known, wanted)| known <= wanted);
        if self.rounds.is_some_and(|most| rounds >= most) {
            Some(Stop::Rounds)
        } else if rounds < FEWEST_ROUNDS {
            None
        } else if is_precise {
            Some(Stop::Precision)
        } else {
            self.patience().is_some_and(|patience| spent >= patience).then_some(Stop::Time)
        }
    }

    /// How long the rest may take, at `pace` a round. `known` is a precision, and after how many rounds it held.
    pub(super) fn time_left(&self, done: f64, pace: Duration, spent: Duration, known: Option<(f64, u64)>) -> Duration {
        let until = |rounds: f64| (rounds - done).max(0.0) * pace.as_secs_f64();
        let before = |end: Duration| end.saturating_sub(spent).as_secs_f64();
        let fewest = until(FEWEST_ROUNDS as f64);
        let to_precision = self.wanted_precision().map(|wanted| {
            // An interval narrows with the root of the rounds.
            known.map_or(0.0, |(known, rounds)| until(rounds as f64 * (known / wanted).powi(2))).max(fewest)
        });
        let ends = [
            self.rounds.map(|rounds| until(rounds as f64)),
            to_precision,
            self.max_time.map(before),
            self.patience().map(|patience| before(patience).max(fewest)),
        ];
        Duration::try_from_secs_f64(ends.into_iter().flatten().fold(f64::INFINITY, f64::min)).unwrap_or_default()
    }
}
