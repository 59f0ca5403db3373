//! The two medians of one resample.
//!
//! Lay the records side by side in the order of `a`, each one unit wide, so that a resample is `n`
//! uniform points. Its median point, the *pivot*, has a beta distribution and gives the median of
//! `a`. Given the pivot, the *low* draws are uniform before it and the *high* draws after it.
//!
//! Now take the records in the order of `b` and cut them in two. The numbers of low and of high
//! draws that fall before the cut are binomial, and tell which part holds the median of `b`. That
//! part is cut again, until it is so short that its draws can be placed one by one.

use std::hint::select_unpredictable;

use rand::Rng;
use rand_distr::{Distribution, Gamma};

use super::binomial::successes;
use super::window::{Pivot, Window};

/// A span of at most this many records is not cut any further.
pub(super) const FEW_RECORDS: usize = 64;

pub(super) struct Resampler<'a, R> {
    window: &'a Window,
    /// The lengths before and after the pivot, up to a common scale. Their ratio is the beta draw,
    /// at half the cost of `rand_distr::Beta`.
    lengths: [Gamma<f64>; 2],
    rng: R,
}

/// The median draw in the order of `a`.
#[derive(Clone, Copy)]
struct Point {
    record: Pivot,
    /// How much of that record's unit lies before the point.
    share_before: f64,
}

/// A range of ranks in `b`, with the draws that fell on it.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    end: usize,
    /// How many of its records come before the pivot's in the order of `a`.
    low_records: usize,
    has_pivot: bool,
    low_draws: usize,
    high_draws: usize,
    /// Which of its draws, from 1 in the order of `b`, is the median.
    wanted: usize,
}

impl Span {
    fn len(&self) -> usize {
        self.end - self.start
    }

    fn draws(&self) -> usize {
        self.low_draws + self.high_draws + usize::from(self.has_pivot)
    }

    /// The room for low draws and the room for high ones.
    fn widths(&self, point: Point) -> (f64, f64) {
        let pivot = f64::from(self.has_pivot);
        let low = self.low_records as f64 + pivot * point.share_before;
        (low, self.len() as f64 - low)
    }
}

impl<'a, R: Rng> Resampler<'a, R> {
    pub fn new(window: &'a Window, rng: R) -> Option<Self> {
        let gaps = |count: usize| Gamma::new(count as f64, 1.0).ok();
        Some(Self { window, lengths: [gaps(window.half)?, gaps(window.pairs + 1 - window.half)?], rng })
    }

    /// The medians of `a` and `b` in the next resample, or `None` if it left the window.
    pub fn medians(&mut self) -> Option<(f64, f64)> {
        let Window { pairs, half, .. } = *self.window;
        let before = self.lengths[0].sample(&mut self.rng);
        let after = self.lengths[1].sample(&mut self.rng);
        let position = before / (before + after) * pairs as f64;
        let a_rank = (position as usize).min(pairs - 1);
        let point = Point { record: self.window.pivot(a_rank)?, share_before: position - a_rank as f64 };
        let all = Span {
            start: 0,
            end: pairs,
            low_records: a_rank,
            has_pivot: true,
            low_draws: half - 1,
            high_draws: pairs - half,
            wanted: half,
        };
        let mut span = self.cut(all, half, point.record.lows_in_lower_half, point);
        while span.len() > FEW_RECORDS {
            let (at, lows_before) = self.choose_cut(span, point)?;
            span = self.cut(span, at, lows_before, point);
        }
        let b_rank = self.place_draws(span, point)?;
        Some((point.record.a_time, self.window.b_time(b_rank)?))
    }

    /// Where to cut next, and how many low records lie before that. Any choice gives the right
    /// distribution; this one needs few cuts.
    fn choose_cut(&self, span: Span, point: Point) -> Option<(usize, usize)> {
        let from_end = span.draws() + 1 - span.wanted;
        let records_a_draw = span.len() as f64 / (span.draws() + 1) as f64;
        let expected = span.wanted.min(from_end) as f64 * records_a_draw;
        // Close to an end, cutting well past the median most likely makes this the last cut.
        let past = (expected + 2.0 * expected.sqrt()) as usize + 3;
        let distance = if past <= FEW_RECORDS { past } else { expected as usize };
        let lows_among = |b_ranks| {
            let places = self.window.a_places(b_ranks)?.iter();
            let lows = places.map(|&place| u32::from(place < point.record.a_place));
            Some(lows.sum::<u32>() as usize)
        };
        if span.wanted <= from_end {
            let at = span.start + distance;
            Some((at, lows_among(span.start..at)?))
        } else {
            let at = span.end - distance;
            Some((at, span.low_records - lows_among(at..span.end)?))
        }
    }

    /// Shares out the draws of `span` around the rank `at`, and keeps the part with the median.
    fn cut(&mut self, span: Span, at: usize, lows_before: usize, point: Point) -> Span {
        let mut before =
            Span { end: at, low_records: lows_before, has_pivot: span.has_pivot && point.record.b_rank < at, ..span };
        let (low, high) = span.widths(point);
        let (low_before, high_before) = before.widths(point);
        before.low_draws = successes(span.low_draws, low_before / low, &mut self.rng);
        before.high_draws = successes(span.high_draws, high_before / high, &mut self.rng);
        if span.wanted <= before.draws() {
            return before;
        }
        Span {
            start: at,
            end: span.end,
            low_records: span.low_records - before.low_records,
            has_pivot: span.has_pivot && !before.has_pivot,
            low_draws: span.low_draws - before.low_draws,
            high_draws: span.high_draws - before.high_draws,
            wanted: span.wanted - before.draws(),
        }
    }

    /// Puts each draw of a short span on a record, and gives the rank of the median.
    fn place_draws(&mut self, span: Span, point: Point) -> Option<usize> {
        // One slot a record: the low ones, then the pivot's, then the high ones. Positions are in
        // fixed point, which is quicker to round down than a float.
        const FRACTION_BITS: u32 = 56;
        let end = (span.len() as u64) << FRACTION_BITS;
        let divide = (span.widths(point).0 * (1_u64 << FRACTION_BITS) as f64) as u64;
        let mut hits = [0_u32; FEW_RECORDS];
        let mut scatter = |draws: usize, from: u64, to: u64| {
            for _ in 0..draws {
                let onward = (u128::from(self.rng.next_u64()) * u128::from(to - from)) >> 64;
                hits[((from + onward as u64) >> FRACTION_BITS) as usize % FEW_RECORDS] += 1;
            }
        };
        scatter(span.low_draws, 0, divide);
        scatter(span.high_draws, divide, end);

        let pivot = point.record.a_place;
        let (mut low_slot, mut seen) = (0, 0);
        let mut high_slot = span.low_records + usize::from(span.has_pivot);
        let places = self.window.a_places(span.start..span.end)?;
        let offset = places.iter().position(|&place| {
            if place == pivot {
                seen += 1 + hits[span.low_records] as usize;
            } else {
                let is_low = place < pivot;
                seen += hits[select_unpredictable(is_low, low_slot, high_slot)] as usize;
                low_slot += usize::from(is_low);
                high_slot += usize::from(!is_low);
            }
            seen >= span.wanted
        });
        Some(span.start + offset?)
    }
}
