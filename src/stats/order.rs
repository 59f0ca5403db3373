//! The value at a rank, found by selection instead of sorting.

/// A scratch copy of some times that is put in order only as far as the questions need.
pub(super) struct Order {
    /// The bits of non-negative floats order as the floats do, and compare faster.
    bits: Vec<u64>,
    /// The indices, ascending, that hold their final value and so partition the rest.
    settled: Vec<usize>,
}

impl Order {
    pub fn new(times: &[f64]) -> Self {
        Self {
            // `abs` clears the sign of -0.0, whose bits would sort last.
            bits: times.iter().map(|time| time.abs().to_bits()).collect(),
            settled: Vec::new(),
        }
    }

    /// The value at `rank`, from 1 to the number of times.
    pub fn at(&mut self, rank: usize) -> f64 {
        let index = rank - 1;
        if let Err(slot) = self.settled.binary_search(&index) {
            let start = self.settled[..slot].last().map_or(0, |before| before + 1);
            let end = self.settled.get(slot).copied().unwrap_or(self.bits.len());
            self.bits[start..end].select_nth_unstable(index - start);
            self.settled.insert(slot, index);
        }
        f64::from_bits(self.bits[index])
    }
}
