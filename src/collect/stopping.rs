//! When to stop. It goes by the interval's width, since waiting for a verdict makes false ones. A gate pays for each look.

use std::time::Duration;

/// Before this many rounds, a narrow interval may be luck.
const FEWEST_ROUNDS: u64 = 30;
/// Ends a run that was given no end, once it has its fewest rounds.
const PATIENCE: Duration = Duration::from_secs(300);
/// So many times the rounds should narrow an interval to a third. One that keeps this share of its width has a floor.
const STALLED_ROUNDS: u64 = 8;
const STALLED_WIDTH: f64 = 0.85;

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
    /// A gate's outcome is shown, at a level that allows for the looks.
    Settled,
    /// No mode answers, so more rounds would tell nothing.
    Failures,
    /// The interval no longer narrows, as when the times are coarse or the cases differ.
    Stalled,
    Time,
    /// By this signal.
    Interrupted(i32),
}

/// The precisions that the looks have found, each with its number of rounds.
#[derive(Default)]
pub(super) struct Narrowing {
    latest: Option<(f64, u64)>,
    last_gain: Option<(f64, u64)>,
}

impl Narrowing {
    pub fn note(&mut self, precision: Option<f64>, rounds: u64) {
        self.latest = precision.map(|precision| (precision, rounds));
        let is_gain = |(now, _): &(f64, u64)| self.last_gain.is_none_or(|(before, _)| *now < before * STALLED_WIDTH);
        self.last_gain = self.latest.filter(|it| rounds >= FEWEST_ROUNDS && is_gain(it)).or(self.last_gain);
    }
}

impl Limits {
    /// A number of rounds replaces the usual precision, but not one that was asked for.
    pub fn or_precision(self, usual: Option<f64>) -> Self {
        Self { precision: self.precision.or(usual.filter(|_| self.rounds.is_none())), ..self }
    }

    fn patience(&self) -> Option<Duration> {
        (self.rounds.is_none() && self.max_time.is_none()).then_some(PATIENCE)
    }

    pub(super) fn may_give_up(&self, rounds: u64) -> bool {
        rounds >= FEWEST_ROUNDS && (self.rounds.is_none() || self.precision.is_some())
    }

    /// The round after which to look at the records again. Looks grow rarer, so their cost stays linear.
    pub(super) fn next_look(rounds: u64) -> u64 {
        let next = rounds + (rounds / 8).max(5);
        if rounds < FEWEST_ROUNDS { next.min(FEWEST_ROUNDS) } else { next }
    }

    pub(super) fn reached(&self, rounds: u64, spent: Duration, narrowing: &Narrowing) -> Option<Stop> {
        let precision = narrowing.latest.filter(|(_, looked)| *looked == rounds).map(|(precision, _)| precision);
        let is_stalled = precision.and(narrowing.last_gain).is_some_and(|(_, since)| rounds >= since * STALLED_ROUNDS);
        match self.patience() {
            _ if self.rounds.is_some_and(|most| rounds >= most) => Some(Stop::Rounds),
            _ if rounds < FEWEST_ROUNDS => None,
            _ if precision.zip(self.precision).is_some_and(|(known, wanted)| known <= wanted) => Some(Stop::Precision),
            Some(_) if is_stalled => Some(Stop::Stalled),
            patience => patience.is_some_and(|patience| spent >= patience).then_some(Stop::Time),
        }
    }

    /// How long the rest may take, at `pace` a round.
    pub(super) fn time_left(&self, done: f64, pace: Duration, spent: Duration, narrowing: &Narrowing) -> Duration {
        let until = |rounds: f64| (rounds - done).max(0.0) * pace.as_secs_f64();
        let before = |end: Duration| end.saturating_sub(spent).as_secs_f64();
        let fewest = until(FEWEST_ROUNDS as f64);
        let to_precision = self.precision.map(|wanted| {
            // An interval narrows with the root of the rounds.
            narrowing.latest.map_or(0.0, |(known, rounds)| until(rounds as f64 * (known / wanted).powi(2))).max(fewest)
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
