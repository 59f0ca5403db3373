//! What a written number may stand for, and how much it means that a figure matches it.

use crate::claims::quantity::Quantity;
use crate::claims::unit::{Dimension, UnitKind, WrittenUnit};

/// A figure within this factor of a number could have matched it by accident.
const NEAR: f64 = 2.0;

/// A number as far as it was written down.
#[derive(Debug, Clone, Copy)]
pub struct Digits {
    pub number: f64,
    /// What its last digit counts.
    pub step: f64,
    /// Further digits may have been cut off, and not rounded.
    pub is_cut: bool,
}

/// A unit that a number may be in.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub dimension: Dimension,
    pub unit: WrittenUnit,
    /// What one of it is worth in a figure of that dimension.
    pub size: f64,
    pub odds: f64,
    /// Its place among those of its dimension. A column may mix "286 ms" with "2.09 s", and both have the first.
    pub place: usize,
}

/// The usual one first. A table may give a rate as a fraction, although a claim may not. A measure that was recorded
/// without a unit may be in any, and a kB may be 1,024 bytes.
pub fn scales(unit: WrittenUnit, dimension: Dimension) -> Vec<Scale> {
    use Dimension as D;
    // An author may have converted it in another way than a claim would.
    if let D::In(own) = dimension {
        let mut found = scales(unit, D::Number);
        found.retain(|it| own.kind != UnitKind::Speed || matches!(it.unit.kind, UnitKind::Speed | UnitKind::Bare));
        if let Some(size) = unit.size_in(dimension).and_then(|size| f64::try_from(size).ok()) {
            found.retain(|it| it.size != size);
            found.insert(0, Scale { dimension, unit, size, odds: 1.0, place: 0 });
        }
        return found.into_iter().zip(0..).map(|(it, place)| Scale { dimension, place, ..it }).collect();
    }
    let fitting = match (dimension, unit.kind) {
        (D::Rate, _) => D::Share,
        (D::Ratio | D::Points, UnitKind::Percent) | (D::Change, UnitKind::Bare) => D::Share,
        _ => dimension,
    };
    // "3x" is no count, here.
    let is_misfit = unit.kind == UnitKind::Times && dimension != D::Ratio;
    let own = unit.size_in(fitting).filter(|_| !is_misfit).and_then(|size| f64::try_from(size).ok());
    let mut found = Vec::from_iter(own.map(|size| (unit, size, 1.0)));
    let others = match (dimension, unit.kind) {
        (D::Time, UnitKind::Bare) => "ms s us ns min",
        (D::Bytes, UnitKind::Bare) => "kB MB GB KiB MiB GiB",
        (D::Rate | D::Share | D::Change | D::Ratio | D::Points | D::Number, UnitKind::Bare) => "%",
        _ => "",
    };
    let named =
        others.split(' ').filter_map(WrittenUnit::named).filter_map(|it| scales(it, dimension).into_iter().next());
    found.extend(named.map(|it| (it.unit, it.size, if own.is_some() { 0.4 } else { 1.0 })));
    let is_lent = dimension == D::Number && matches!(unit.kind, UnitKind::Time | UnitKind::Speed | UnitKind::Bytes);
    // A score may have been recorded from 0 to 100.
    let is_in_percent = dimension == D::Number && unit.kind == UnitKind::Percent;
    found.extend((is_lent || is_in_percent).then_some((unit, 1.0, 0.3)));
    if is_lent || (matches!(dimension, D::Number | D::Speed) && unit.is_bare()) {
        found.extend([1e3, 1e-3, 1e6, 1e-6, 1024.0, 1024.0 * 1024.0].map(|size| (unit, size, 0.05)));
    }
    let binary =
        own.filter(|_| ["kB", "MB", "GB"].contains(&unit.symbol)).map(|size| size * 1.024_f64.powf(size.log10() / 3.0));
    found.extend(binary.map(|size| (unit, size, 0.5)));
    found.into_iter().zip(0..).map(|((unit, size, odds), place)| Scale { dimension, unit, size, odds, place }).collect()
}

impl Digits {
    pub fn of(quantity: &Quantity) -> Self {
        Self { number: quantity.bare(), step: quantity.step(), is_cut: false }
    }

    /// The same, with the zeros that a whole number ends in taken for rounding: 2,100 for 2,094.
    pub fn coarse(self) -> Self {
        let mut step = self.step;
        while step >= 1.0 && self.number.abs() > 100.0 * step && self.number % (10.0 * step) == 0.0 {
            step *= 10.0;
        }
        Self { step, ..self }
    }

    /// What rounds to it. A half may have gone either way.
    pub fn span(self) -> [f64; 2] {
        // A float that is printed whole has last digits that the order of a sum changes.
        let step = (self.step * (1.0 + 1e-9)).max(self.number.abs() * 1e-12);
        [-0.5, if self.is_cut { 1.0 } else { 0.5 }].map(|side| self.number + side * step)
    }

    pub fn surroundings(self) -> [f64; 2] {
        let ([lo, hi], [a, b]) = (self.span(), [self.number / NEAR, self.number * NEAR]);
        [lo.min(a).min(b), hi.max(a).max(b)]
    }

    /// `number` is in the unit that it was written in.
    pub fn holds(self, number: f64) -> bool {
        let [lo, hi] = self.span();
        (lo..=hi).contains(&number)
    }

    /// The odds against a match by accident. Rates and savings crowd towards 100%, so their digits count from there.
    pub fn odds(self, scale: &Scale) -> f64 {
        let is_rate = matches!(scale.dimension, Dimension::Rate | Dimension::Share | Dimension::Change)
            || scale.unit.kind == UnitKind::Percent;
        let to_whole = if is_rate { (1.0 / scale.size - self.number).abs() } else { f64::INFINITY };
        (2.0 * NEAR.ln() * self.number.abs().min(to_whole) / self.step).max(2.0)
    }
}
