//! The value at a rank, found by selection instead of sorting.

use std::ops::Range;

use super::estimate::minus;
use super::moments::count_over;
use super::percentile::{Percentile, Rule};

/// A scratch copy of some values that is put in order only as far as the questions need.
#[derive(Debug)]
pub(super) struct Order {
    /// Integers that order as the values do, and compare faster.
    keys: Vec<i64>,
    /// The spans, ascending, that hold their final values and so partition the rest.
    settled: Vec<Range<usize>>,
}

impl Order {
    pub fn new(values: &[f64]) -> Self {
        Self { keys: values.iter().map(key).collect(), settled: Vec::new() }
    }

    /// The value at `rank`, from 1 to the number of values.
    pub fn at(&mut self, rank: usize) -> f64 {
        const FEW: usize = 32;
        let index = rank - 1;
        let slot = self.settled.partition_point(|span| span.end <= index);
        let end = self.settled.get(slot).map_or(self.keys.len(), |after| after.start);
        if index < end {
            let start = self.settled[..slot].last().map_or(0, |before| before.end);
            if end - start <= FEW {
                self.keys[start..end].sort_unstable();
                self.settled.insert(slot, start..end);
            } else {
                self.keys[start..end].select_nth_unstable(index - start);
                self.settled.insert(slot, index..rank);
            }
        }
        value_of(self.keys[index])
    }
}

/// The values near one percentile. A rough look tells which lie there, and most questions need no others.
///
/// It only saves work: for a rank outside it, it takes in all the values.
#[derive(Debug)]
pub(super) struct Band {
    near: Order,
    /// How many values lie below it.
    below: usize,
}

impl Band {
    /// For the percentile alone.
    pub fn of(values: &[f64], percentile: Percentile) -> Self {
        Self::reaching(values, percentile, 0.0)
    }

    /// For the ranks that an interval of the percentile may ask for.
    pub fn wide(values: &[f64], percentile: Percentile) -> Self {
        Self::reaching(values, percentile, 0.2 * percentile.thinner_side())
    }

    fn reaching(values: &[f64], percentile: Percentile, reach: f64) -> Self {
        const FEWEST: usize = 1024;
        if values.len() < FEWEST {
            return Self { near: Order::new(values), below: 0 };
        }
        // Steps of the golden ratio cover the values evenly, and keep out of step with the cases.
        let place = |step: u64| (u128::from(step.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * values.len() as u128) >> 64;
        let looked_at = 4 * values.len().isqrt();
        let mut some = Order::new(&Vec::from_iter((0..looked_at as u64).map(|step| values[place(step) as usize])));
        let share = percentile.fraction();
        let reach = reach + (3.0 * (share * (1.0 - share) * looked_at as f64).sqrt() + 2.0) / looked_at as f64;
        let [low, high] = [share - reach, share + reach].map(|share| match (share * looked_at as f64) as usize {
            0 => f64::NEG_INFINITY,
            rank if rank >= looked_at => f64::INFINITY,
            rank => some.at(rank),
        });
        let (mut keys, mut below) = (Vec::with_capacity((2.2 * reach * values.len() as f64) as usize), 0);
        let mut few = [0.0; 256];
        for values in values.chunks(few.len()) {
            let mut count = 0;
            for value in values {
                few[count % 256] = *value;
                count += usize::from((*value >= low) & (*value <= high));
            }
            below += count_over(values, values, |value, _| value < low);
            keys.extend(few[..count].iter().map(key));
        }
        Self { near: Order { keys, settled: Vec::new() }, below }
    }

    /// The value at `rank` among `values`, which are those that the band was made from.
    pub fn at(&mut self, values: &[f64], rank: usize) -> f64 {
        if !(self.below + 1..=self.below + self.near.keys.len()).contains(&rank) {
            *self = Self { near: Order::new(values), below: 0 };
        }
        self.near.at(rank - self.below)
    }

    /// As [`Self::at`] for rising ranks. The middle one goes first, so that each search has half the span of the last.
    pub fn at_each(&mut self, values: &[f64], ranks: &[usize], found: &mut [f64]) {
        let middle = ranks.len() / 2;
        if let Some(rank) = ranks.get(middle) {
            found[middle] = self.at(values, *rank);
            self.at_each(values, &ranks[..middle], &mut found[..middle]);
            self.at_each(values, &ranks[middle + 1..], &mut found[middle + 1..]);
        }
    }

    pub fn percentile(&mut self, values: &[f64], percentile: Percentile, rule: Rule) -> f64 {
        if rule == Rule::NearestRank {
            return self.at(values, percentile.rank(values.len()));
        }
        let (rank, onward) = percentile.linear_rank(values.len());
        let below = self.at(values, rank);
        if onward == 0.0 || below.is_infinite() {
            return below;
        }
        below + onward * minus(self.at(values, rank + 1), below)
    }
}

/// The value of nearest rank. `values` must not be empty.
pub fn nearest_rank(values: &[f64], percentile: Percentile) -> f64 {
    Band::of(values, percentile).percentile(values, percentile, Rule::NearestRank)
}

pub(super) fn value_of(key: i64) -> f64 {
    f64::from_bits(flipped(key) as u64)
}

/// An integer that orders as the value does.
pub(super) fn key(value: &f64) -> i64 {
    // Adding 0 turns -0.0 into 0.0.
    flipped((value + 0.0).to_bits() as i64)
}

/// The bits of negative floats order backwards. This turns them round, and back again.
fn flipped(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// The rank of each value, from 1. Ties share the mean of their ranks.
pub(super) fn mid_ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|x, y| x.0.total_cmp(&y.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tie in sorted.chunk_by(|x, y| x.0 == y.0) {
        for &(_, index) in tie {
            ranks[index] = below as f64 + (tie.len() + 1) as f64 / 2.0;
        }
        below += tie.len();
    }
    ranks
}
