//! A way to split the rows of the long table, and how two such ways relate.

use std::hash::Hash;

use foldhash::HashMap;

use crate::ingest::unfold::View;

/// Runs of one program differ by less than this factor, and kinds of work mostly by more.
pub const FAR_APART: f64 = 1.5;

#[derive(Clone)]
pub struct Levels {
    /// Each row's level, numbered from 0 in order of first appearance.
    pub codes: Vec<u32>,
    /// The rows of each level.
    pub counts: Vec<usize>,
}

impl Levels {
    pub fn of(codes: Vec<u32>) -> Self {
        let mut counts = vec![0; codes.iter().max().map_or(0, |last| *last as usize + 1)];
        codes.iter().for_each(|code| counts[*code as usize] += 1);
        Self { codes, counts }
    }

    pub fn by<Key: Hash + Eq + Copy>(keys: impl Iterator<Item = Key>) -> Self {
        let (mut known, mut last) = (HashMap::<Key, u32>::default(), None);
        let mut code_of = |key: Key| match last {
            Some((same, code)) if same == key => code,
            _ => {
                let next = known.len() as u32;
                last.insert((key, *known.entry(key).or_insert(next))).1
            }
        };
        Self::of(keys.map(&mut code_of).collect())
    }

    /// By a column's values, unless it has more than `most`.
    pub fn of_few(view: View, most: usize) -> Option<Self> {
        let mut count = 0;
        let codes = view.map_distinct(|_| (count, count += 1).0);
        codes.map(|code| (code < most).then_some(code as u32)).collect::<Option<_>>().map(Self::of)
    }

    /// From a value for each table.
    pub fn of_tables<Key: Hash + Eq + Copy>(keys: impl Iterator<Item = Key>, heights: &[usize]) -> Self {
        let own = Self::by(keys).codes;
        Self::of(own.into_iter().zip(heights).flat_map(|(code, height)| std::iter::repeat_n(code, *height)).collect())
    }

    pub fn count(&self) -> usize {
        self.counts.len()
    }

    /// A level for each pair of levels that some row has.
    pub fn crossed(&self, other: &Self) -> Self {
        let pairs =
            self.codes.iter().zip(&other.codes).map(|(own, theirs)| *own as usize * other.count() + *theirs as usize);
        if self.count() * other.count() > self.codes.len() {
            return Self::by(pairs);
        }
        // A list of all the pairs is much faster to look them up in than a map.
        let (mut known, mut counts) = (vec![u32::MAX; self.count() * other.count()], Vec::new());
        let code_of = |pair: usize| {
            if known[pair] == u32::MAX {
                known[pair] = counts.len() as u32;
                counts.push(0);
            }
            counts[known[pair] as usize] += 1;
            known[pair]
        };
        Self { codes: pairs.map(code_of).collect(), counts }
    }

    /// For each level, the one level of `other` that its rows have, if they have only one.
    pub fn sole(&self, other: &Self) -> Vec<Option<u32>> {
        const UNSEEN: Option<u32> = Some(u32::MAX);
        let mut sole = vec![UNSEEN; self.count()];
        for (own, other) in self.codes.iter().zip(&other.codes) {
            let known = &mut sole[*own as usize];
            *known = Some(*other).filter(|other| *known == UNSEEN || *known == Some(*other));
        }
        sole
    }

    /// Whether a row's level here tells its level there.
    pub fn determines(&self, other: &Self) -> bool {
        let mut first = vec![None; self.count()];
        let agrees = |(own, theirs): (&u32, &u32)| *first[*own as usize].get_or_insert(*theirs) == *theirs;
        self.count() >= other.count() && self.codes.iter().zip(&other.codes).all(agrees)
    }

    pub fn restates(&self, other: &Self) -> bool {
        self.count() == other.count() && self.determines(other)
    }

    /// How many levels come under several of `modes`.
    pub fn shared_by(&self, modes: &Self) -> usize {
        self.sole(modes).iter().filter(|sole| sole.is_none()).count()
    }

    /// Whether more than half of the rows have such a level.
    pub fn is_mostly_shared_by(&self, modes: &Self) -> bool {
        let shared = self.sole(modes).into_iter().zip(&self.counts).filter(|(sole, _)| sole.is_none());
        2 * shared.map(|(_, rows)| rows).sum::<usize>() > self.codes.len()
    }

    /// Whether some mode has several levels and shares them all, as a slow one does that stopped early in a sweep.
    pub fn is_nested(&self, modes: &Self) -> bool {
        const FEWEST: usize = 3;
        let mut counts = vec![0; modes.count()];
        self.crossed(modes).sole(modes).into_iter().flatten().for_each(|mode| counts[mode as usize] += 1);
        self.sole(modes).into_iter().flatten().for_each(|mode| counts[mode as usize] = 0);
        counts.into_iter().any(|count| count >= FEWEST)
    }

    /// Whether the levels have about as many rows each, as those of a plan do.
    pub fn is_balanced(&self) -> bool {
        self.counts.iter().max().copied().unwrap_or(0) * 4 <= self.counts.iter().min().copied().unwrap_or(0) * 5
    }

    fn changes(&self) -> usize {
        self.codes.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    /// Whether most levels have under a tenth of the rows of the largest, and are strewn among those.
    pub fn is_lopsided(&self) -> bool {
        let most = self.counts.iter().max().copied().unwrap_or(0);
        2 * self.counts.iter().filter(|count| 10 * **count < most).count() > self.count()
            && 2 * self.changes() > self.codes.len() - most
    }

    /// Whether the levels come in long stretches, as when a script does one after another.
    pub fn is_blocked(&self) -> bool {
        self.changes() * 5 <= self.codes.len()
            && self.counts.iter().all(|count| *count >= 3 && count * 10 <= self.codes.len() * 9)
    }

    /// The mean of each level's finite values, or NaN if it has none.
    pub fn means(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); self.count()];
        for (value, level) in values.iter().zip(&self.codes).filter(|(value, _)| value.is_finite()) {
            let (sum, count) = &mut sums[*level as usize];
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    /// For each level that has any, the sum and the count of how far its values lie from the mean of their cell.
    /// Then the sum of all the squares, and their degrees of freedom. NaN is a gap.
    fn residuals(&self, values: &[f64], cells: &Self) -> (Vec<(f64, f64)>, f64, f64) {
        let rows = || values.iter().zip(cells.codes.iter().zip(&self.codes)).filter(|(value, _)| value.is_finite());
        let (cell_means, mut by_level, mut squares) = (cells.means(values), vec![(0.0, 0.0); self.count()], 0.0);
        for (value, (cell, level)) in rows() {
            let (residual, (sum, count)) = (value - cell_means[*cell as usize], &mut by_level[*level as usize]);
            (*sum, *count, squares) = (*sum + residual, *count + 1.0, squares + residual * residual);
        }
        by_level.retain(|(_, count)| *count > 0.0);
        let freedom = rows().count() - cell_means.iter().filter(|mean| !mean.is_nan()).count();
        (by_level, squares, freedom as f64)
    }

    /// Whether the levels account for a good part of how the values differ within `cells`, beyond chance.
    /// This is a one-way analysis of variance of the residuals.
    pub fn explains(&self, values: &[f64], cells: &Self) -> bool {
        const LEAST_SHARE: f64 = 0.2;
        const LEAST_F: f64 = 8.0;
        let (by_level, squares, freedom) = self.residuals(values, cells);
        let between: f64 = by_level.iter().map(|(sum, count)| sum * sum / count).sum();
        let (own, left) = (by_level.len() as f64 - 1.0, freedom + 1.0 - by_level.len() as f64);
        own > 0.0
            && left > 0.0
            && between > LEAST_SHARE * squares
            && between / own >= LEAST_F * (squares - between) / left
    }

    /// How many times as long the slowest level takes as the fastest, within `cells`.
    pub fn spread(&self, logs: &[f64], cells: &Self) -> f64 {
        let effects = self.residuals(logs, cells).0.into_iter().map(|(sum, count)| sum / count);
        (effects.clone().fold(0.0, f64::max) - effects.fold(0.0, f64::min)).exp()
    }
}

/// Whether a column has a few values that come one after another, as those of a setting do.
pub fn comes_in_stretches(view: View) -> bool {
    const MOST_VALUES: usize = 64;
    Levels::of_few(view, MOST_VALUES).is_some_and(|levels| levels.is_blocked())
}
