//! Finds the figure that each number is: first one of the records, then arithmetic on figures, or one said before.

mod charges;
mod derived;
mod direct;
mod lines;
mod operands;
mod parts;
mod pooling;
mod repeats;
mod spreads;
mod wording;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use self::pooling::Finding;
use self::wording::Odds;
use super::Doubted;
use super::figures::{Catalogue, Sheet};
use super::number::{Number, NumberStatus, Placement, Wording};
use crate::claims::unit::WrittenUnit;

/// A number that has missed its figure needs this many times the support to be something else after all.
const SECOND_THOUGHTS: f64 = 20.0;

pub struct Search<'c> {
    catalogue: &'c Catalogue<'c>,
    doubted: Doubted,
    pub numbers: Vec<Number>,
    /// For each number, the records that it is likeliest to be of, each with its chance.
    records: Vec<Vec<(Rc<Sheet>, f64)>>,
    odds: RefCell<HashMap<(Wording, WrittenUnit), Rc<Odds>>>,
}

impl<'c> Search<'c> {
    pub fn new(catalogue: &'c Catalogue<'c>, doubted: Doubted) -> Self {
        Self { catalogue, doubted, numbers: Vec::new(), records: Vec::new(), odds: RefCell::default() }
    }

    /// `labels` are those whose values an unknown name may stand for.
    pub fn add_cells(&mut self, numbers: Vec<Number>, labels: &[crate::study::LabelId]) {
        self.numbers.extend(numbers);
        self.find_figures(labels);
        if self.allow_for_cut_digits() {
            self.records.clear();
            self.numbers.iter_mut().for_each(|it| it.placement = None);
            self.find_figures(labels);
        }
        let before = self.open().count();
        self.find_arithmetic(false);
        // The second time finds an efficiency beside a speedup.
        if self.open().count() < before {
            self.find_arithmetic(false);
        }
        self.find_spreads();
        self.find_arithmetic(true);
    }

    /// They come after the tables, whose figures they mostly repeat.
    pub fn add_sentences(&mut self, mut numbers: Vec<Number>) {
        let cut = Vec::from_iter(self.numbers.iter().filter(|it| it.is_reproduced() && it.is_cut_off()));
        let repeats_one = |number: &&mut Number| cut.iter().any(|it| it.digits.number == number.digits.number);
        numbers.iter_mut().filter(repeats_one).for_each(Number::allow_cut_digits);
        self.numbers.extend(numbers);
        self.find_repeats();
        self.find_figures(&[]);
        self.find_repeats();
        self.find_arithmetic(false);
        self.find_spreads();
        self.find_repeats();
    }

    /// Half of a table's figures round up. Where next to none that match did, the author has cut the digits off.
    fn allow_for_cut_digits(&mut self) -> bool {
        /// So many that round down outweigh the doubt, and so many again each one that rounds up.
        const DOWN_FOR_EACH: usize = 6;
        let mut has_any = false;
        for table in self.numbers.chunk_by_mut(|a, b| a.block == b.block) {
            let excess = |it: &Number| it.excess().filter(|_| it.is_reproduced());
            let [up, down] =
                [-1.0, 1.0].map(|side| table.iter().filter_map(excess).filter(|it| side * it > 1e-6).count());
            if down >= DOWN_FOR_EACH * (up + 1) && !table.iter().all(Number::is_reproduced) {
                table.iter_mut().for_each(Number::allow_cut_digits);
                has_any = true;
            }
        }
        has_any
    }

    fn open(&self) -> impl Iterator<Item = (usize, &Number)> {
        self.numbers.iter().enumerate().filter(|(_, number)| !number.is_reproduced())
    }

    fn is_found(&self, number: usize, finding: &Finding) -> bool {
        finding.is_found(if self.numbers[number].placement.is_some() { SECOND_THOUGHTS } else { 1.0 })
    }

    /// A placement never gives way to a less settled one.
    fn place(&mut self, found: Vec<(usize, Placement)>) {
        for (number, placement) in found {
            let number = &mut self.numbers[number];
            if number.settled().is_none() || placement.status == NumberStatus::Reproduced {
                number.placement = Some(placement);
            }
        }
        charges::review(&mut self.numbers, self.doubted);
    }
}
