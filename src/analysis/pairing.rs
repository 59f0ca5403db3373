//! Matches the records of two modes, case by case.

use std::collections::VecDeque;

use indexmap::IndexSet;

use crate::study::{Row, Study, Table, Text};

/// The rows of two modes that a comparison is of.
pub struct Pairing {
    pub a: Vec<Row>,
    pub b: Vec<Row>,
    /// Whether `a[i]` and `b[i]` are the same case. If not, they are all the rows of each mode.
    pub paired: bool,
    /// Rows of each side without a partner.
    unmatched: [Vec<Row>; 2],
}

/// One mode's records that stay out of a comparison.
#[derive(Debug, Clone, Default)]
pub struct LeftOut {
    pub records: usize,
    /// The cases among them that the other mode lacks altogether. The rest are surplus repeats.
    pub cases: Vec<String>,
}

/// One mode started after the other in every pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Order {
    pub a_is_later: bool,
    /// With no record between the two.
    pub straight_after: bool,
}

impl Pairing {
    /// The nth record of a case in `a` pairs with the nth in `b`. Pairs keep the time order of `a`.
    pub fn new(table: &Table, a: &[Row], b: &[Row]) -> Self {
        let has_cases =
            |rows: &[Row]| rows.iter().any(|row| table.outcome(*row).pairable && table.case(*row).is_some());
        let paired = has_cases(a) && has_cases(b);
        let in_step = || a.len() == b.len() && a.iter().zip(b).all(|(a, b)| table.case(*a) == table.case(*b));
        if !paired || in_step() {
            return Self { a: a.to_vec(), b: b.to_vec(), paired, unmatched: Default::default() };
        }
        let mut waiting = foldhash::HashMap::<Option<Text>, VecDeque<Row>>::default();
        for row in b {
            waiting.entry(table.case(*row)).or_default().push_back(*row);
        }
        let mut pairing = Self { a: Vec::new(), b: Vec::new(), paired, unmatched: Default::default() };
        for row in a {
            match waiting.get_mut(&table.case(*row)).and_then(VecDeque::pop_front) {
                Some(partner) => {
                    pairing.a.push(*row);
                    pairing.b.push(partner);
                }
                None => pairing.unmatched[0].push(*row),
            }
        }
        pairing.unmatched[1] = waiting.into_values().flatten().collect();
        pairing.unmatched[1].sort_unstable();
        pairing
    }

    /// Keeps the rows that pass, and only whole pairs of them.
    pub fn retain(&mut self, keep: impl Fn(Row) -> bool) {
        if !self.paired {
            self.a.retain(|row| keep(*row));
            self.b.retain(|row| keep(*row));
        } else if !self.a.iter().chain(&self.b).all(|row| keep(*row)) {
            let (kept, dropped): (Vec<_>, Vec<_>) = self.rows().partition(|(a, b)| keep(*a) && keep(*b));
            self.unmatched[0].extend(dropped.iter().map(|(a, _)| a));
            self.unmatched[1].extend(dropped.iter().map(|(_, b)| b));
            (self.a, self.b) = kept.into_iter().unzip();
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = (Row, Row)> + Clone {
        self.a.iter().copied().zip(self.b.iter().copied())
    }

    /// What stays out, of `a` and of `b`.
    pub fn left_out(&self, study: &Study) -> [LeftOut; 2] {
        self.unmatched.each_ref().map(|rows| {
            let mut lacking: IndexSet<Text> = rows.iter().filter_map(|row| study.table.case(*row)).collect();
            if !lacking.is_empty() {
                let shared: foldhash::HashSet<Text> = self.a.iter().filter_map(|row| study.table.case(*row)).collect();
                lacking.retain(|case| !shared.contains(case));
            }
            LeftOut { records: rows.len(), cases: lacking.iter().map(|case| study.shown(*case).to_owned()).collect() }
        })
    }

    /// Only start times can show an order: a file may list its records in any.
    pub fn fixed_order(&self, table: &Table) -> Option<Order> {
        let a_is_later = |(a, b): (Row, Row)| {
            let (a, b) = (table.started_ns(a)?, table.started_ns(b)?);
            (a != b).then_some(a > b)
        };
        let first = a_is_later(self.rows().next().filter(|_| self.paired)?)?;
        let is_fixed = self.rows().all(|pair| a_is_later(pair) == Some(first));
        is_fixed.then(|| Order { a_is_later: first, straight_after: self.rows().all(|(a, b)| a.abs_diff(b) == 1) })
    }
}
