//! Matches the records of two modes, case by case.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::timed::Timed;
use crate::study::{Row, Study, Table, Text};

/// Which records of two modes a comparison is of.
pub enum Pairing {
    /// The records name no cases, or none that mean the same work: all of each side count.
    Unpaired,
    /// The two sides have the same cases in the same order, up to this end of the shorter.
    InStep(usize),
    /// The places in each side of the pairs, in the time order of the first.
    Matched([Vec<u32>; 2]),
}

/// One mode's records that stay out of a comparison.
#[derive(Debug, Clone, Default)]
pub struct LeftOut {
    pub records: usize,
    /// The cases among them that the other mode lacks altogether. The rest are surplus repeats.
    pub cases: Vec<String>,
}

/// One mode started after the other in every pair or, where records do not pair, after all of the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Order {
    pub a_is_later: bool,
    /// With no record between the two.
    pub straight_after: bool,
}

/// Whether any of these rows has a case that means the same work in every mode.
pub fn can_pair(table: &Table, rows: &[Row]) -> bool {
    rows.iter().any(|row| table.outcome(*row).pairable && table.case(*row).is_some())
}

impl Pairing {
    /// By case where both sides can pair. `cases` runs alongside `rows`.
    pub fn of(table: &Table, rows: [&[Row]; 2], [a, b]: [&[Option<Text>]; 2]) -> Self {
        if rows.iter().all(|rows| can_pair(table, rows)) { Self::by_case(a, b) } else { Self::Unpaired }
    }

    /// The nth record of a case in `a` pairs with the nth in `b`.
    pub fn by_case(a: &[Option<Text>], b: &[Option<Text>]) -> Self {
        let shorter = a.len().min(b.len());
        if a[..shorter] == b[..shorter] {
            return Self::InStep(shorter);
        }
        // Each place of `b` links to the next of its case, and `waiting` holds the first that is not yet taken.
        let mut waiting = foldhash::HashMap::<Option<Text>, Option<u32>>::default();
        let mut next_of_case = vec![None; b.len()];
        for (place, case) in b.iter().enumerate().rev() {
            next_of_case[place] = waiting.entry(*case).or_default().replace(place as u32);
        }
        let pair = |(place, case): (usize, &Option<Text>)| {
            let first = waiting.get_mut(case)?;
            let partner = std::mem::replace(first, next_of_case[(*first)? as usize])?;
            Some((place as u32, partner))
        };
        Self::Matched(<(Vec<u32>, Vec<u32>)>::from_iter(a.iter().enumerate().filter_map(pair)).into())
    }

    pub fn is_paired(&self) -> bool {
        !matches!(self, Self::Unpaired)
    }

    /// What counts of a list that runs alongside the records of side 0 or 1.
    pub fn pick<'v, T: Copy>(&self, side: usize, values: &'v [T]) -> Cow<'v, [T]> {
        match self {
            Self::Matched(places) => places[side].iter().map(|place| values[*place as usize]).collect(),
            Self::InStep(pairs) => values[..*pairs].into(),
            Self::Unpaired => values.into(),
        }
    }

    pub fn left_out(&self, study: &Study, sides: [&Timed; 2]) -> [LeftOut; 2] {
        [0, 1].map(|side| {
            let (own, other) = (&sides[side].cases, &sides[1 - side].cases);
            let unmatched: Vec<Option<Text>> = match self {
                Self::Unpaired => Vec::new(),
                Self::InStep(pairs) => own[*pairs..].to_vec(),
                Self::Matched(places) => {
                    let mut is_matched = vec![false; own.len()];
                    places[side].iter().for_each(|place| is_matched[*place as usize] = true);
                    own.iter().zip(is_matched).filter(|(_, is_matched)| !is_matched).map(|(case, _)| *case).collect()
                }
            };
            let distinct: IndexSet<Text, foldhash::fast::FixedState> = unmatched.iter().flatten().copied().collect();
            let (mut lacking, mut others) = (foldhash::HashSet::from_iter(&distinct), other.iter().flatten());
            while let Some(case) = others.next().filter(|_| !lacking.is_empty()) {
                lacking.remove(case);
            }
            let cases = distinct.iter().filter(|case| lacking.contains(case)).map(|case| study.shown(*case).to_owned());
            LeftOut { records: unmatched.len(), cases: cases.collect() }
        })
    }

    /// Only start times can show an order: a file may list its records in any.
    pub fn fixed_order(&self, table: &Table, sides: [&Timed; 2]) -> Option<Order> {
        let [a, b] = [0, 1].map(|side| self.pick(side, &sides[side].rows));
        let pairs = || a.iter().copied().zip(b.iter().copied());
        let a_is_later = |(a, b): (Row, Row)| {
            let (a, b) = (table.started_ns(a)?, table.started_ns(b)?);
            (a != b).then_some(a > b)
        };
        if !self.is_paired() {
            let is_after = |later: &[Row], earlier: &[Row]| a_is_later((*later.first()?, *earlier.last()?));
            let [a_is_later, b_is_later] = [is_after(&a, &b), is_after(&b, &a)].map(|it| it == Some(true));
            return (a_is_later || b_is_later).then_some(Order { a_is_later, straight_after: false });
        }
        let first = a_is_later(pairs().next()?)?;
        let is_fixed = pairs().all(|pair| a_is_later(pair) == Some(first));
        is_fixed.then(|| Order { a_is_later: first, straight_after: pairs().all(|(a, b)| a.abs_diff(b) == 1) })
    }
}
