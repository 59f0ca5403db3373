//! Which values of a side belong to the same case.

use foldhash::HashMap;

/// From this many repeated cases on, the case is the unit of evidence.
pub const MIN_CASES: usize = 10;

/// The case of each value, numbered from 0 in order of first appearance.
pub(super) struct Cases {
    pub of: Vec<u32>,
    /// How many values each case has.
    pub sizes: Vec<usize>,
}

impl Cases {
    /// Numbers the cases of several sides alike.
    pub fn numbered<const N: usize>(sides: [&[u32]; N]) -> [Self; N] {
        const UNSEEN: u32 = u32::MAX;
        let most = sides.iter().map(|ids| ids.iter().copied().fold(0, u32::max)).fold(0, u32::max) as usize;
        // Ids are mostly small, and a list is much faster to look them up in than a map.
        let listed = (most + 1).min(4 * sides.iter().map(|ids| ids.len()).sum::<usize>());
        let (mut list, mut map, mut count) = (vec![UNSEEN; listed], HashMap::default(), 0);
        let mut number = |id: &u32| {
            let number = list.get_mut(*id as usize).unwrap_or_else(|| map.entry(*id).or_insert(UNSEEN));
            if *number == UNSEEN {
                (*number, count) = (count, count + 1);
            }
            *number
        };
        let sides = sides.map(|ids| Vec::from_iter(ids.iter().map(&mut number)));
        sides.map(|of| {
            let mut sizes = vec![0; count as usize];
            of.iter().for_each(|&case| sizes[case as usize] += 1);
            Self { of, sizes }
        })
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn are_repeated(&self) -> bool {
        self.of.len() > self.count()
    }

    pub fn are_many(&self) -> bool {
        self.count() >= MIN_CASES
    }

    /// Whether the repeats of a case mostly follow each other.
    pub fn come_together(&self) -> bool {
        self.of.chunk_by(|x, y| x == y).count() < self.count().midpoint(self.of.len())
    }

    /// The sum of each case's values.
    pub fn sums(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.count()];
        self.of.iter().zip(values).for_each(|(&case, value)| sums[case as usize] += value);
        sums
    }

    /// Each value less the mean of its case, given their [`Self::sums`].
    pub fn centred(&self, values: &[f64], sums: &[f64]) -> Vec<f64> {
        let means: Vec<f64> = sums.iter().zip(&self.sizes).map(|(sum, &size)| sum / size as f64).collect();
        self.of.iter().zip(values).map(|(&case, value)| value - means[case as usize]).collect()
    }

    /// One figure a case, from its values in time order.
    pub fn figures(&self, values: &[f64], mut figure: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
        let grouped = self.grouped(values);
        self.starts().zip(&self.sizes).map(|(start, size)| figure(&grouped[start..start + size])).collect()
    }

    /// The `values` of another side with as many of each case, moved so that the nth of a case lies beside our nth.
    pub fn aligned(&self, other: &Self, values: &[f64]) -> Vec<f64> {
        let grouped = other.grouped(values);
        self.places().map(|place| grouped[place]).collect()
    }

    /// How far through its case's repeats each value is, from 0 to below 1.
    pub fn progress(&self) -> Vec<f64> {
        let starts: Vec<usize> = self.starts().collect();
        let share = |(place, &case): (usize, &u32)| {
            ((place - starts[case as usize]) as f64 + 0.5) / self.sizes[case as usize] as f64
        };
        self.places().zip(&self.of).map(share).collect()
    }

    fn grouped(&self, values: &[f64]) -> Vec<f64> {
        let mut grouped = vec![0.0; values.len()];
        self.places().zip(values).for_each(|(place, &value)| grouped[place] = value);
        grouped
    }

    /// Where each value goes when the cases are laid one after the other.
    fn places(&self) -> impl Iterator<Item = usize> {
        let mut next: Vec<usize> = self.starts().collect();
        self.of.iter().map(move |&case| {
            next[case as usize] += 1;
            next[case as usize] - 1
        })
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        self.sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)))
    }
}
