//! The records near the median of either side, ranked on both sides.
//!
//! Ranks count from 0 here, and equal times are ranked in time order.

use std::ops::Range;

use crate::stats::Percentile;
use crate::stats::quantile::Sample;

/// What a resample needs to know of the pairs. A question about a rank outside gets `None`.
pub(super) struct Window {
    pub pairs: usize,
    /// The number of records up to and including a median.
    pub half: usize,
    /// The rank of the first entry of each list.
    start: usize,
    by_a: Vec<Pivot>,
    b_times: Vec<f64>,
    /// In `b`'s order, where each record stands in `by_a`: -1 if before it, its length if after.
    a_places: Vec<i32>,
}

/// A record that can be the median of `a` in a resample.
#[derive(Clone, Copy)]
pub(super) struct Pivot {
    pub a_time: f64,
    /// Its place, to compare with [`Window::a_places`].
    pub a_place: i32,
    /// Its rank in `b`, or the nearest rank outside the window.
    pub b_rank: usize,
    /// How many records of the lower half of `b` come before it in `a`.
    pub lows_in_lower_half: usize,
}

impl Window {
    /// The window of `reach` ranks on either side of the medians. The sides have equal lengths.
    pub fn new(a: &mut Sample, b: &mut Sample, reach: usize) -> Self {
        let pairs = a.times.len();
        let half = Percentile::P50.rank(pairs);
        let ranks = half.saturating_sub(reach)..pairs.min(half + reach);
        let (a_band, b_band) = (Band::new(a, ranks.clone()), Band::new(b, ranks.clone()));

        let a_band_start = a_band.members[0];
        let lower_half_end = b_band.members[half - 1 - ranks.start];
        let is_low_in_lower_half = |&(index, (&a, &b)): &(usize, (&f64, &f64))| {
            (key(a, index) < a_band_start) & (key(b, index) <= lower_half_end)
        };
        let records = a.times.iter().zip(b.times).enumerate();
        let mut lows = records.filter(is_low_in_lower_half).count();

        let by_a = a_band.indices().zip(0..).map(|(index, a_place)| {
            let b_place = b_band.place_of(index) as isize;
            let pivot = Pivot {
                a_time: a.times[index],
                a_place,
                b_rank: ranks.start.saturating_add_signed(b_place),
                lows_in_lower_half: lows,
            };
            lows += usize::from(pivot.b_rank < half);
            pivot
        });
        Self {
            pairs,
            half,
            start: ranks.start,
            by_a: by_a.collect(),
            b_times: b_band.indices().map(|index| b.times[index]).collect(),
            a_places: b_band.indices().map(|i| a_band.place_of(i)).collect(),
        }
    }

    pub fn pivot(&self, a_rank: usize) -> Option<Pivot> {
        self.by_a.get(a_rank.checked_sub(self.start)?).copied()
    }

    pub fn b_time(&self, b_rank: usize) -> Option<f64> {
        self.b_times.get(b_rank.checked_sub(self.start)?).copied()
    }

    /// Where the records of these ranks in `b` stand in the order of `a`.
    pub fn a_places(&self, b_ranks: Range<usize>) -> Option<&[i32]> {
        let first = b_ranks.start.checked_sub(self.start)?;
        self.a_places.get(first..first + b_ranks.len())
    }
}

/// A number that orders records by time and then by index, and holds the index in its low half.
fn key(time: f64, index: usize) -> u128 {
    u128::from(time.abs().to_bits()) << 64 | index as u128
}

/// The records of one side that have the given ranks.
struct Band<'a> {
    times: &'a [f64],
    /// Their keys, ascending.
    members: Vec<u128>,
}

impl<'a> Band<'a> {
    fn new(sample: &mut Sample<'a>, ranks: Range<usize>) -> Self {
        let times = sample.times;
        let least = sample.order.at(ranks.start + 1).to_bits();
        let most = sample.order.at(ranks.end).to_bits();
        let mut members = Vec::with_capacity(ranks.len());
        let mut below = 0;
        for (index, &time) in times.iter().enumerate() {
            let bits = time.abs().to_bits();
            below += usize::from(bits < least);
            // One comparison that is nearly always false, where two would be hard to predict.
            if bits.wrapping_sub(least) <= most - least {
                members.push(key(time, index));
            }
        }
        // Times equal to `least` or `most` can reach far beyond the ranks.
        let skipped = ranks.start - below;
        members.select_nth_unstable(skipped);
        members.drain(..skipped);
        members.select_nth_unstable(ranks.len() - 1);
        members.truncate(ranks.len());
        members.sort_unstable();
        Self { times, members }
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|&key| key as u64 as usize)
    }

    /// Where a record stands among the members: -1 if before them, their number if after.
    fn place_of(&self, index: usize) -> i32 {
        match self.members.binary_search(&key(self.times[index], index)) {
            Err(0) => -1,
            Ok(place) | Err(place) => place as i32,
        }
    }
}
