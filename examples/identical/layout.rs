//! The ways in which two sides can be measured, each cut from the timings of one program.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use report::stats::Verdict;

use super::timings::{Sittings, Timings};
use super::trial::{Mode, Record, Trial};

/// A true difference: `a` takes 25% longer.
const PLANTED: f64 = 1.25;

/// Trials overlap where a program's only sitting would otherwise give fewer than about this many.
const WINDOWS: usize = 1_000;

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// A coin deals each two neighbours out.
    Shuffled,
    /// `a`, then `b`, in every round.
    Alternating,
    /// So many times a block of `a`, then one of `b`. One of each is what `hyperfine A A` records.
    Blocks(usize),
    /// So many runs of `a` and then as many of `b`, back to back, with a file each.
    RunsInARow(usize),
    /// Two forks, with a file each.
    TwoForks,
    /// Two forks in one table that does not tell of it.
    TwoForksInOneFile,
    /// So many forks a side, as JMH records them.
    Forks(usize),
}

/// Some of the trials, and how many there were.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub hits: usize,
    pub of: usize,
}

impl Tally {
    pub fn share(self) -> f64 {
        self.hits as f64 / self.of as f64
    }
}

impl Layout {
    /// The trials of `n` records a side, or a run, that name a winner. At most `most` are made, evenly spread.
    pub fn false_winners(self, timings: &Timings, n: usize, most: usize) -> report::Result<Tally> {
        self.tally(timings, n, most, 1.0, |verdict| matches!(verdict, Verdict::Lower | Verdict::Higher))
    }

    /// The same trials, that find a planted difference.
    pub fn found(self, timings: &Timings, n: usize, most: usize) -> report::Result<Tally> {
        self.tally(timings, n, most, PLANTED, |verdict| verdict == Verdict::Higher)
    }

    fn tally(
        self,
        timings: &Timings,
        n: usize,
        most: usize,
        planted: f64,
        is_hit: fn(Verdict) -> bool,
    ) -> report::Result<Tally> {
        let mut coin = Xoshiro256PlusPlus::seed_from_u64(1);
        let all = Vec::from_iter(timings.programs.iter().flat_map(|sittings| self.trials(sittings, n, &mut coin)));
        let of = all.len().min(most);
        let hits = (0..of).map(|i| Ok(usize::from(is_hit(all[i * all.len() / of].verdict(planted)?))));
        Ok(Tally { hits: hits.sum::<report::Result<usize>>()?, of })
    }

    fn trials(self, sittings: &Sittings, n: usize, coin: &mut Xoshiro256PlusPlus) -> Vec<Trial> {
        let stride = |length: usize| if let [only] = &sittings[..] { length.min(only.len() / WINDOWS) } else { length };
        let windows = |length| sittings.iter().flat_map(move |times| times.windows(length).step_by(stride(length)));
        let in_one_file = |times: &[f64], is_b: &mut dyn FnMut(usize) -> bool| {
            let record = |(i, &ms)| Record { mode: if is_b(i) { Mode::B } else { Mode::A }, run: 0, ms };
            Trial { files: vec![times.iter().enumerate().map(record).collect()], ..Trial::default() }
        };
        let forks = |each| {
            let sets = sittings.chunks_exact(2 * each).filter(|forks| forks[0].len() >= n);
            sets.map(move |forks| files(forks.iter().map(|times| &times[..n]), each))
        };
        match self {
            Self::Shuffled => {
                let mut was_b = false;
                let mut deal = |i: usize| {
                    was_b = if i.is_multiple_of(2) { coin.random() } else { !was_b };
                    was_b
                };
                windows(2 * n).map(|times| in_one_file(times, &mut deal)).collect()
            }
            Self::Alternating => Self::Blocks(n).trials(sittings, n, coin),
            Self::Blocks(each) => {
                windows(2 * n).map(|times| in_one_file(times, &mut |i| i * each / n % 2 == 1)).collect()
            }
            Self::RunsInARow(each) => windows(2 * each * n)
                .map(|times| Trial { files: files(times.chunks(n), each), ..Trial::default() })
                .collect(),
            Self::TwoForks => forks(1).map(|files| Trial { files, ..Trial::default() }).collect(),
            Self::TwoForksInOneFile => {
                forks(1).map(|files| Trial { files: vec![files.concat()], ..Trial::default() }).collect()
            }
            Self::Forks(each) => {
                forks(each).map(|files| Trial { files: vec![files.concat()], modes_run_apart: true }).collect()
            }
        }
    }
}

/// The records of `each` runs of `a`, then of as many of `b`. The nth runs of both share their number.
fn files<'t>(runs: impl Iterator<Item = &'t [f64]>, each: usize) -> Vec<Vec<Record>> {
    let file = |(i, times): (usize, &[f64])| {
        let (mode, run) = (if i < each { Mode::A } else { Mode::B }, (i % each) as u32);
        times.iter().map(|&ms| Record { mode, run, ms }).collect()
    };
    runs.enumerate().map(file).collect()
}
