//! Finds the numbers that are arithmetic on figures: ratios, changes, differences and sums.

use foldhash::HashMap;

use super::Search;
use super::charges::TELLING;
use super::lines::{self, key};
use super::operands::{Operand, Operands, Pair, Pick};
use super::pooling::{Clues, Hit, infer};
use crate::audit::digits::{Scale, scales};
use crate::audit::figures::{Formula, Operation};
use crate::audit::number::{COLUMN, Number, NumberStatus, Placement, ROW};
use crate::claims::syntax::Form;
use crate::claims::unit::Dimension;

/// The chance that a number is no such arithmetic.
const DOUBT: f64 = 0.5;
/// Each with its odds.
const OPERATIONS: [(Operation, f64); 6] = [
    (Operation::Claimed(Form::Ratio), 1.0),
    (Operation::Claimed(Form::Saving), 0.5),
    (Operation::Claimed(Form::Change), 0.5),
    (Operation::Claimed(Form::Difference), 0.5),
    (Operation::Sum, 0.1),
    (Operation::Product, 0.03),
];
/// A factor is fitted to a line only if so many different numbers share it.
const FEWEST_FITTED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Order {
    AsPicked,
    Turned,
    LargerFirst,
    SmallerFirst,
}

#[derive(Clone)]
struct Candidate {
    /// The same for each number of a line that is worked out in this way.
    method: u64,
    operands: [Operand; 2],
    operation: Operation,
    value: f64,
    scale: Scale,
    odds: f64,
    is_fitted: bool,
    is_unshown: bool,
}

/// A factor, the odds that fitting it costs, and the most that a match can then show.
type Factors = HashMap<u64, [f64; 3]>;

fn dimension(operation: Operation, [a, b]: [Dimension; 2]) -> Option<Dimension> {
    match operation {
        Operation::Claimed(Form::Ratio) | Operation::Product if b == Dimension::Number && a != b => Some(a),
        Operation::Claimed(Form::Ratio) if a == b => Some(Dimension::Ratio),
        Operation::Claimed(Form::Ratio) => Some(Dimension::Number),
        _ if a != b || operation == Operation::Product => None,
        Operation::Claimed(Form::Change | Form::Saving) => Some(Dimension::Change),
        _ if matches!(a, Dimension::Rate | Dimension::Share) => Some(Dimension::Points),
        _ => Some(a),
    }
}

/// Gives `take` every way to join these pairs.
fn each_way(number: &Number, pairs: &[Pair], mut take: impl FnMut(&Pair, Order, [&Operand; 2], Operation, f64)) {
    let orders = [(Order::AsPicked, 1.0), (Order::Turned, 1.0), (Order::LargerFirst, 0.5), (Order::SmallerFirst, 0.5)];
    for (pair, (order, of_order)) in pairs
        .iter()
        .flat_map(|it| orders[if number.cell.is_some() { 0 } else { 2 }..].iter().map(move |order| (it, order)))
    {
        let [a, b] = &pair.operands;
        let is_turned = match order {
            Order::AsPicked | Order::Turned => *order == Order::Turned,
            _ => (a.value < b.value) == (*order == Order::LargerFirst),
        };
        let of_order = if number.cell.is_some() { *of_order } else { 1.0 };
        // A part of the records is only held against the whole as its share.
        let count = if pair.is_share() { usize::from(*order == Order::AsPicked) } else { OPERATIONS.len() };
        OPERATIONS.into_iter().take(count).for_each(|(it, odds)| {
            take(pair, *order, if is_turned { [b, a] } else { [a, b] }, it, pair.odds * of_order * odds)
        });
    }
}

/// The method of a figure that a fitted factor may go with. It stands beside the number, in a line of such.
fn fitted_method(number: &Number, pair: &Pair, order: Order, operation: Operation) -> Option<u64> {
    let [Pick::Beside(axis, _), Pick::Nothing | Pick::Setting(_) | Pick::Beside(..)] = pair.picks else { return None };
    let is_plain = operation == Operation::Claimed(Form::Ratio) && matches!(order, Order::AsPicked | Order::Turned);
    (is_plain && !number.wording.is_spelled_out)
        .then(|| key((number.block, number.at[1 - axis], number.position, pair.picks, order)))
}

impl Search<'_> {
    /// If `is_fitted`, a line may also be a figure times a factor that the records lack, as operations a second are.
    pub(super) fn find_arithmetic(&mut self, is_fitted: bool) {
        let operands = Operands::new(self);
        // A cell whose names and neighbours say which figure it is, is no arithmetic.
        let is_figure =
            |it: &Number| it.unknown[ROW].is_empty() && it.placement.as_ref().is_some_and(|it| it.origin.is_some());
        // Nor is a column of one bare whole number, unless it is a baseline's own 1.
        let is_constant = lines::constant(&self.numbers);
        let is_setting = |it: &Number| {
            it.unit.is_bare() && it.digits.number != 1.0 && it.digits.step >= 1.0 && is_constant(it, COLUMN)
        };
        let may_be = |it: &Number| {
            if it.cell.is_some() { !is_figure(it) && !is_setting(it) } else { !is_fitted && !it.unit.is_bare() }
        };
        let open = Vec::from_iter(self.open().filter(|(_, it)| may_be(it)));
        let factors = is_fitted.then(|| factors(&open, &operands));
        let candidates = |place: usize, is_wanted: &dyn Fn(f64) -> bool| {
            candidates(&self.numbers[place], &operands.pairs(place, is_fitted), factors.as_ref(), is_wanted)
        };
        let clues = |(place, number): &(usize, &Number)| {
            let [lo, hi] = number.loose.surroundings();
            let near = candidates(*place, &|it| (lo..=hi).contains(&it));
            let choices = near.iter().map(|it| it.odds).sum::<f64>().max(1.0);
            let hit = |it: Candidate| {
                let [_, cost, most] = factors.as_ref().map_or([1.0, 1.0, f64::MAX], |all| all[&it.method]);
                // A baseline against itself shows nothing.
                let most = if it.operands[0].value == it.operands[1].value { 2.0 } else { most };
                // Nor does a figure that is hardly changed by what is added to it, or that is divided by 1.
                let adds = matches!(it.operation, Operation::Sum | Operation::Claimed(Form::Difference));
                let is_by_one = it.operands[1].value == 1.0 && it.operands[1].origin.is_none() && !it.is_fitted;
                let is_idle =
                    (adds || is_by_one) && it.operands.iter().any(|one| number.matches(one.value, &it.scale).is_some());
                // Authors work with the numbers that they have already rounded.
                let of_written = it.operation.of(it.operands[0].written, it.operands[1].written);
                let of_written = || Some(number.matches(of_written, &it.scale).filter(|_| !is_fitted)? / 2.0);
                let odds =
                    number.matches(it.value, &it.scale).or_else(of_written)?.min(if is_idle { 1.0 } else { most });
                Some(Hit { aspects: [(it.method, (1.0 - DOUBT) * cost * it.odds / choices)], odds, found: it })
            };
            Clues {
                number: number.digits.number,
                hits: near.into_iter().filter_map(hit).collect(),
                doubts: [DOUBT],
                lines: [lines::of_arithmetic(number)],
            }
        };
        let (clues, mut found) = (Vec::from_iter(open.iter().map(clues)), Vec::new());
        for (((place, number), clues), finding) in open.iter().zip(&clues).zip(infer(&clues)) {
            if let Some(best) = finding.best.filter(|_| self.is_found(*place, &finding)) {
                found.push((*place, clues.hits[best].found.placement(&operands, NumberStatus::Reproduced)));
            } else if let Some(method) = finding.shared[0]
                .filter(|_| !is_fitted && number.cell.as_ref().is_some_and(|it| !it.has_interval) && finding.is_error())
            {
                let expected = candidates(*place, &|_| true).into_iter().find(|it| it.method == method);
                let status = |it: &Candidate| {
                    if it.is_missed_by(number) { NumberStatus::Wrong } else { NumberStatus::Unmatched }
                };
                found.extend(
                    expected
                        .filter(|it| !it.is_unshown && number.matches(it.value, &it.scale).is_none())
                        .map(|it| (*place, it.placement(&operands, status(&it)))),
                );
            }
        }
        self.place(found);
    }
}

fn candidates(
    number: &Number,
    pairs: &[Pair],
    factors: Option<&Factors>,
    is_wanted: &dyn Fn(f64) -> bool,
) -> Vec<Candidate> {
    let (mut found, mut known) = (Vec::new(), HashMap::<Dimension, Vec<Scale>>::default());
    each_way(number, pairs, |pair, order, [a, b], operation, odds| {
        let value = operation.of(a.value, b.value);
        let mut add = |scale: Scale, method: &dyn Fn() -> u64| {
            if value.is_finite() && is_wanted(value / scale.size) {
                let (operands, odds, is_fitted) = ([a.clone(), b.clone()], odds * scale.odds, factors.is_some());
                let (method, is_unshown) = (method(), pair.is_unshown());
                found.push(Candidate { method, operands, operation, value, scale, odds, is_fitted, is_unshown });
            }
        };
        if let Some(factors) = factors {
            if let Some((method, [factor, ..])) =
                fitted_method(number, pair, order, operation).and_then(|it| factors.get_key_value(&it))
            {
                add(
                    Scale {
                        dimension: Dimension::Number,
                        unit: number.unit,
                        size: factor.recip(),
                        odds: 1.0,
                        place: 0,
                    },
                    &|| *method,
                );
            }
        } else if let Some(dimension) =
            dimension(operation, [a.dimension, b.dimension]).filter(|_| pair.picks[1] != Pick::Nothing)
        {
            for scale in known.entry(dimension).or_insert_with(|| scales(number.unit, dimension)).iter() {
                add(*scale, &|| key((pair.picks, order, operation, scale.place)));
            }
        }
    });
    found
}

/// For each line and figure, the factor that most of its numbers fit.
fn factors(open: &[(usize, &Number)], operands: &Operands) -> Factors {
    let mut lines = HashMap::<u64, Vec<(&Number, [f64; 2])>>::default();
    for (place, number) in open {
        each_way(number, &operands.pairs(*place, true), |pair, order, [a, b], operation, _| {
            let span = number.digits.span().map(|end| end * b.value / a.value);
            let method = fitted_method(number, pair, order, operation).filter(|_| span[0] > 0.0 && span[1].is_finite());
            method.into_iter().for_each(|method| lines.entry(method).or_default().push((number, span)));
        });
    }
    let fitted = |(method, line): (u64, Vec<(&Number, [f64; 2])>)| {
        let fitting = |factor: f64| line.iter().filter(move |(_, [lo, hi])| (*lo..=*hi).contains(&factor));
        let fitting = Vec::from_iter(fitting(
            line.iter().take(32).map(|(_, [lo, _])| *lo).max_by_key(|it| fitting(*it).count())?,
        ));
        let [lo, hi] =
            fitting.iter().fold([0.0, f64::MAX], |[lo, hi]: [f64; 2], (_, it)| [lo.max(it[0]), hi.min(it[1])]);
        let mut numbers = Vec::from_iter(fitting.iter().map(|(it, _)| it.digits));
        numbers.sort_by(|a, b| a.number.total_cmp(&b.number));
        numbers.dedup_by_key(|it| it.number);
        // The factor takes up the best match, and the size that all the numbers have in common.
        let (least, greatest) = (numbers.first()?, numbers.last()?);
        let most = (greatest.number - least.number) / greatest.step.max(least.step);
        // A few small whole numbers are in proportion to anything that grows.
        let is_shared = numbers.len() >= FEWEST_FITTED && most >= TELLING && 4 * fitting.len() > 3 * line.len();
        is_shared.then_some((method, [(lo + hi) / 2.0, most.recip().min(1.0), most]))
    };
    lines.into_iter().filter_map(fitted).collect()
}

impl Candidate {
    fn placement(&self, operands: &Operands, status: NumberStatus) -> Placement {
        let [(a, ours), (b, theirs)] = self.operands.each_ref().map(|it| operands.formula(it));
        let (one, factor) =
            (Formula::Setting("1".to_owned()), Formula::Fitted(crate::phrase::number(self.scale.size.recip())));
        let formula = match self.is_fitted {
            true if a == one => Formula::joined(factor, self.operation, b),
            true if b == one => Formula::joined(factor, Operation::Product, a),
            true => Formula::joined(factor, Operation::Product, Formula::joined(a, self.operation, b)),
            false => Formula::joined(a, self.operation, b),
        };
        let (value, scale) = match self.is_fitted {
            true => (self.value / self.scale.size, Scale { size: 1.0, ..self.scale }),
            false => (self.value, self.scale),
        };
        Placement { formula, value, scale, status, origin: None, choices: [ours, theirs].concat(), method: self.method }
    }

    /// Whether the number cannot be this figure as authors also work it out.
    fn is_missed_by(&self, number: &Number) -> bool {
        let (digits, expected, [a, b]) = (number.digits, self.value / self.scale.size, &self.operands);
        // "2x slower" turns the ratio over, and "5% more" the sign.
        let is_turned = digits.holds(-expected) || digits.holds(expected.recip()) || digits.number * expected < 0.0;
        // Authors divide the numbers that they have already rounded.
        let ends = a.span.map(|a| b.span.map(|b| self.operation.of(a, b) / self.scale.size)).concat();
        let follows_from_rounded =
            ends.iter().any(|it| *it <= digits.span()[1]) && ends.iter().any(|it| *it >= digits.span()[0]);
        // Where those are not beside it, how they were rounded is not known.
        let is_near = a.number.and(b.number).is_none() && (digits.number - expected).abs() < 1.5 * digits.step;
        // Beside a wrong number, it is wrong only if it was worked out from that one.
        !is_turned && !is_near && follows_from_rounded == (a.is_wrong || b.is_wrong)
    }
}
