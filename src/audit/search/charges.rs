//! Withdraws a charge wherever the article may be about something that the search did not try.

use foldhash::{HashMap, HashSet};
use statrs::function::factorial::ln_binomial;

use super::lines::{constant, key};
use crate::audit::Doubted;
use crate::audit::article::Choice;
use crate::audit::figures::Formula;
use crate::audit::number::{AXES, Number, NumberStatus, Placement, ROW, Wording};
use crate::study::{Class, LabelId, MeasureId};

/// A match with lower odds against an accident vouches for nothing.
pub const TELLING: f64 = 30.0;

/// Beside a wrong ratio or difference, one more may stay unexplained for so many that reproduce.
const MATCHES_FOR_A_MISS: usize = 4;

/// So many figures that should have been rounded up are a habit.
const FEWEST_CUT_OFF: usize = 3;

/// The numbers of one line that reproduce, and by how many steps of their last digit the others miss.
#[derive(Default)]
struct Tally {
    matches: usize,
    telling: usize,
    /// Against all its matches being accidents.
    log_odds: f64,
    misses: Vec<f64>,
}

impl Tally {
    /// Several misses may show that the line is of a figure that only lies near the one that was found. One that is
    /// mostly two steps off matches by accident one time in four.
    fn is_firm(&self) -> bool {
        let (matches, mut misses) = (self.matches, self.misses.clone());
        misses.sort_by(f64::total_cmp);
        let [_, _, ..] = misses[..] else { return true };
        let usual = misses[(misses.len() - 1) / 2].min(f64::MAX / 2.0);
        let evidence =
            matches as f64 * (2.0 * usual).ln() - ln_binomial((matches + misses.len()) as u64, matches as u64);
        matches >= misses.len() && evidence >= TELLING.ln()
    }
}

/// Whether its table ties a cell to a figure that no word spells out.
fn is_tied_by_place(number: &Number, it: &Placement, table: &[Number]) -> bool {
    let line =
        |axis: usize| table.iter().filter(move |it| (it.at[axis], it.position) == (number.at[axis], number.position));
    let orders = (number.digits.number * it.scale.size / it.value).log10();
    // Arithmetic that is far off has other operands, unless only the decimal point has slipped.
    let has_slipped = number.digits.holds(it.value / it.scale.size * 10_f64.powf(orders.round()));
    let is_far_off = orders.abs() > 1.0
        && ((it.origin.is_none() && !has_slipped)
            || 2 * table.iter().filter(|it| it.is_reproduced()).count() < table.len());
    // Of all the arithmetic that is tried, some fits a few numbers of any long line by accident.
    let is_borne_out = |axis| {
        let matches = line(axis).filter_map(|it| it.with_status(NumberStatus::Reproduced));
        // A baseline's own 1 needs no explanation.
        let others_open = line(axis).filter(|it| it.placement.is_none() && it.digits.number != 1.0).count();
        matches.filter(|found| found.method == it.method).count() >= (MATCHES_FOR_A_MISS * others_open).max(1)
    };
    !is_far_off && (it.origin.is_some() || AXES.into_iter().any(is_borne_out))
}

/// `None` unless its words spell a statistic out.
fn is_as_spelled(number: &Number, it: &Placement) -> Option<bool> {
    let Wording { own, wider, is_spelled_out, .. } = &number.wording;
    let cues = if own.is_empty() { wider } else { own };
    let is_allowed = |leaf: &&Formula| leaf.term().is_none_or(|term| cues.allow(term.definition.statistic));
    is_spelled_out.then(|| it.formula.leaves().iter().all(is_allowed))
}

pub fn review(numbers: &mut [Number], doubted: Doubted) {
    let of_method = |number: &Number, it: &Placement| key((number.block, it.method));
    let of_line = |number: &Number, axis: usize| key((number.block, axis, number.at[axis]));
    let labels = |it: &Placement| it.choices.iter().map(|(label, _)| key(label)).fold(0, u64::wrapping_add);
    // Another rule for a percentile, or for joining runs, makes no other figure.
    let of_figure = |number: &Number, it: &Placement| match it.origin {
        Some(_) => key((
            number.block,
            it.method,
            &it.choices,
            it.formula.term().map(|it| it.definition.class).filter(|it| *it != Class::Normal),
        )),
        None => key((number.block, &it.formula)),
    };
    let (mut tallies, mut groupings) = (HashMap::<u64, Tally>::default(), HashSet::default());
    let (mut given, mut in_block) = (HashSet::default(), HashMap::<u64, usize>::default());
    // The records that a table is shown to be of, and those of each row that has only the same throughout.
    let (mut shown, mut rows_shown) = (HashSet::default(), HashMap::<u64, Option<u64>>::default());
    let with_figures =
        HashSet::from_iter(numbers.iter().filter(|it| !it.wording.own.counts_records).map(|it| it.block));
    let records = |it: &Placement| it.origin.as_ref().map(|(sheet, _)| sheet.fingerprint);
    let is_of_its_row = |number: &Number| number.cell.as_ref().is_some_and(|cell| !cell.is_under_records);
    for (number, it) in numbers.iter().filter_map(|number| Some((number, number.placement.as_ref()?))) {
        let (digits, odds) = (number.digits, number.digits.odds(&it.scale));
        for line in AXES.map(|axis| of_line(number, axis)).into_iter().chain([of_method(number, it)]) {
            let tally = tallies.entry(line).or_default();
            if number.is_reproduced() {
                tally.matches += 1;
                tally.telling += usize::from(odds >= TELLING);
                tally.log_odds += odds.ln();
            } else {
                tally.misses.push((it.value / it.scale.size - digits.number).abs() / digits.step);
            }
        }
        *in_block.entry(of_figure(number, it)).or_default() += 1;
        if number.is_reproduced() {
            groupings.insert((number.context.section, labels(it)));
            given.insert(key(&it.formula));
            if let Some(records) = records(it).filter(|_| odds >= TELLING) {
                shown.insert((number.block, records));
                if is_of_its_row(number) {
                    rows_shown.entry(of_line(number, ROW)).or_insert(Some(records)).take_if(|it| *it != records);
                }
            }
        }
    }
    let cuts_digits = numbers.iter().filter(|it| it.is_cut_off()).count() >= FEWEST_CUT_OFF;
    let is_constant = constant(numbers);
    let is_placed = |number: &Number, table: &[Number]| {
        let is_tied =
            |it| !AXES.into_iter().any(|axis| is_constant(number, axis)) && is_tied_by_place(number, it, table);
        let it = number.with_status(NumberStatus::Wrong).filter(|_| number.cell.is_some());
        it.is_none_or(|it| is_as_spelled(number, it).unwrap_or_else(|| is_tied(it)))
    };
    let tables = numbers.chunk_by(|a, b| a.block == b.block);
    let are_placed = Vec::from_iter(tables.flat_map(|table| table.iter().map(|number| is_placed(number, table))));
    for (number, is_placed) in numbers.iter_mut().zip(are_placed) {
        let Some(it) = number.with_status(NumberStatus::Wrong) else { continue };
        // A name that is not understood may be of other records, unless its other numbers show that it is not.
        let is_tied = |axis: usize| {
            let tally = &tallies[&of_line(number, axis)];
            number.unknown[axis].is_empty() || (number.cell.is_some() && tally.telling >= tally.misses.len())
        };
        // A row that has nothing right, of figures that the article also gives rightly, is of another version.
        let is_of_other_version =
            number.cell.is_some() && given.contains(&key(&it.formula)) && tallies[&of_line(number, ROW)].telling == 0;
        let is_firm = tallies[&of_method(number, it)].is_firm();
        // A few small whole numbers fit many a column by accident.
        let is_vouched_for = number.wording.is_spelled_out
            || number.digits.odds(&it.scale) >= TELLING
            || tallies[&of_method(number, it)].log_odds >= TELLING.ln();
        // Beside other figures a count is only as sure of its records as they are, since many groups have the same count.
        let is_side_count = number.wording.own.counts_records && with_figures.contains(&number.block);
        let is_in_shown_row =
            is_of_its_row(number) && rows_shown.get(&of_line(number, ROW)).is_some_and(Option::is_some);
        let has_records = match records(it) {
            Some(records) => shown.contains(&(number.block, records)) || !(is_side_count || is_in_shown_row),
            None => !is_side_count,
        };
        // A sentence that names no mode may be of any that the article has spoken of.
        let is_named =
            |mode: &Choice| number.options.named().contains(mode) || number.context.options.usual.contains(mode);
        let mut modes = it.origin.iter().flat_map(|(sheet, _)| &sheet.choices).filter(|it| it.0 == LabelId::MODE);
        let is_of_time = |leaf: &&Formula| leaf.term().is_none_or(|it| it.definition.measure == MeasureId::ELAPSED);
        let is_guessed =
            doubted == Doubted::Records || (doubted == Doubted::Time && it.formula.leaves().iter().any(is_of_time));
        let stands = has_records
            && !is_guessed
            && (number.cell.is_some() || modes.all(is_named))
            && !number.is_hedged
            // A factor of 1 marks the author's baseline, which may be another than the one that was found.
            && !(it.origin.is_none() && number.cell.is_some() && number.digits.number == 1.0)
            && !(cuts_digits && number.is_cut_off())
            && it.value.is_finite()
            && !number.digits.coarse().holds(it.value / it.scale.size)
            && AXES.into_iter().all(is_tied)
            && is_firm
            && is_vouched_for
            && is_placed
            // Two numbers for one figure are told apart by something that was not read.
            && in_block[&of_figure(number, it)] == 1
            && groupings.contains(&(number.context.section, labels(it)))
            && !is_of_other_version;
        number.placement.take_if(|_| !is_firm && !number.wording.is_spelled_out);
        number.placement.iter_mut().filter(|_| !stands).for_each(|it| it.status = NumberStatus::Unmatched);
    }
}
