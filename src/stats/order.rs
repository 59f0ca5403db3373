//! The value at a rank, found by selection instead of sorting.

use super::estimate::minus;
use super::percentile::{Percentile, Rule};

/// The nearest-rank values alone, without intervals. `values` must not be empty.
pub fn nearest_ranks<const N: usize>(values: &[f64], percentiles: [Percentile; N]) -> [f64; N] {
    let mut order = Order::new(values);
    percentiles.map(|percentile| order.percentile(percentile, Rule::NearestRank))
}

/// A scratch copy of some values that is put in order only as far as the questions need.
pub(super) struct Order {
    /// Integers that order as the values do, and compare faster.
    keys: Vec<i64>,
    /// The indices, ascending, that hold their final value and so partition the rest.
    settled: Vec<usize>,
    /// The values near one rank, and how many lie below them. Most questions need no others.
    near: Option<(Box<Order>, usize)>,
}

impl Order {
    pub fn new(values: &[f64]) -> Self {
        // Adding 0 turns -0.0 into 0.0.
        Self::of_keys(values.iter().map(|value| flipped((value + 0.0).to_bits() as i64)).collect())
    }

    fn of_keys(keys: Vec<i64>) -> Self {
        Self { keys, settled: Vec::new(), near: None }
    }

    /// For many questions about the ranks around one percentile. A rough look at the values tells which lie there.
    pub fn around(values: &[f64], percentile: Percentile) -> Self {
        const LOOKED_AT: usize = 2048;
        let mut order = Self::new(values);
        if values.len() < 8 * LOOKED_AT {
            return order;
        }
        // A prime stride keeps out of step with the cases.
        let mut some =
            Self::of_keys((0..LOOKED_AT).map(|place| order.keys[place * 1_000_003 % values.len()]).collect());
        let share = percentile.fraction();
        let reach = 0.02 + 0.2 * share.min(1.0 - share);
        let [low, high] = [share - reach, share + reach].map(|share| match (share * LOOKED_AT as f64) as usize {
            0 => i64::MIN,
            LOOKED_AT.. => i64::MAX,
            rank => flipped(some.at(rank).to_bits() as i64),
        });
        let (mut near, mut below, mut few) = (Vec::new(), 0, [0; 256]);
        for keys in order.keys.chunks(few.len()) {
            let mut count = 0;
            for key in keys {
                few[count % 256] = *key;
                count += usize::from((*key >= low) & (*key <= high));
                below += usize::from(*key < low);
            }
            near.extend_from_slice(&few[..count]);
        }
        order.near = Some((Box::new(Self::of_keys(near)), below));
        order
    }

    /// The value at `rank`, from 1 to the number of values.
    pub fn at(&mut self, rank: usize) -> f64 {
        if let Some((near, below)) = &mut self.near
            && (*below + 1..=*below + near.keys.len()).contains(&rank)
        {
            return near.at(rank - *below);
        }
        let index = rank - 1;
        if let Err(slot) = self.settled.binary_search(&index) {
            let start = self.settled[..slot].last().map_or(0, |before| before + 1);
            let end = self.settled.get(slot).copied().unwrap_or(self.keys.len());
            self.keys[start..end].select_nth_unstable(index - start);
            self.settled.insert(slot, index);
        }
        f64::from_bits(flipped(self.keys[index]) as u64)
    }

    pub fn percentile(&mut self, percentile: Percentile, rule: Rule) -> f64 {
        let n = self.keys.len();
        if rule == Rule::NearestRank {
            return self.at(percentile.rank(n));
        }
        let (rank, onward) = percentile.linear_rank(n);
        let below = self.at(rank);
        if onward == 0.0 || below.is_infinite() {
            return below;
        }
        below + onward * minus(self.at(rank + 1), below)
    }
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
