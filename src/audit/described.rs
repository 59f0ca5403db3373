//! What is said of each number once the search is over.

use foldhash::{HashMap, HashSet};

use super::article::Visible;
use super::figures::Formula;
use super::number::{Number, NumberStatus, Placement};
use super::remarks::{FigureRemark, remarks};
use crate::analysis::Evaluator;
use crate::claims::quantity::{Quantity, freshly_written};
use crate::claims::unit::{Dimension, WrittenUnit};
use crate::claims::variants::lookalike;
use crate::phrase::{self, NO_ANSWER};

/// So many numbers that miss their figure are looked for under another class, run or rule.
const MOST_HINTS: usize = 100;

/// Its strings are the ones that may be shown.
#[derive(Debug)]
pub struct AuditedNumber {
    pub line: u32,
    pub text: String,
    pub status: NumberStatus,
    /// The figure that it is or should be. For an unmatched number, the one that its place suggests.
    pub figure: Option<Formula>,
    /// Its table names its modes and statistics, and nothing in it reproduces.
    pub is_out_of_date: bool,
    /// That figure's value, written as the number is.
    pub given: Option<String>,
    /// Another figure that does give the number.
    pub hint: Option<String>,
    pub remarks: Vec<FigureRemark>,
}

/// A value as the author would have written it.
fn restated(quantity: &Quantity, Placement { value, scale, status, .. }: &Placement) -> String {
    let dimension = if scale.dimension == Dimension::Rate { Dimension::Share } else { scale.dimension };
    let is_usual = scale.unit.size_in(dimension).and_then(|it| f64::try_from(it).ok()) == Some(scale.size);
    // Beside "10x", 1.05 must not read "1x".
    let has_digits = *status == NumberStatus::Reproduced || value.abs() >= 10.0 * quantity.step() * scale.size;
    let bare =
        || quantity.in_unit(WrittenUnit::BARE).restated(value / scale.size, Dimension::Number).filter(|_| has_digits);
    match is_usual {
        _ if !value.is_finite() => NO_ANSWER.to_owned(),
        true => quantity
            .restated(*value, dimension)
            .filter(|_| has_digits)
            .unwrap_or_else(|| freshly_written(*value, dimension)),
        false => scale.unit.around(&bare().unwrap_or_else(|| phrase::number(value / scale.size))),
    }
}

/// Whether a table names its modes and statistics, and nothing in it reproduces. One whose figures the article also
/// `gives` rightly is of an earlier version, and known to be.
fn is_out_of_date(block: &[Number], gives: &HashSet<&Formula>) -> bool {
    let suggested = Vec::from_iter(
        block
            .iter()
            .filter(|it| it.settled().is_some() || it.wording.is_spelled_out)
            .filter_map(|it| it.placement.as_ref()),
    );
    block[0].cell.is_some() && suggested.len() > 1 && suggested.iter().all(|it| !gives.contains(&it.formula))
}

/// `numbers` are in the order of the text.
pub fn described(evaluator: &Evaluator, visible: &Visible, numbers: &[Number]) -> Vec<AuditedNumber> {
    let (study, mut hints, mut known) = (evaluator.study, 0..MOST_HINTS, HashMap::default());
    let (gives, mut found) =
        (HashSet::from_iter(numbers.iter().filter_map(|it| Some(&it.settled()?.formula))), Vec::new());
    for block in numbers.chunk_by(|a, b| a.block == b.block) {
        let is_stale = is_out_of_date(block, &gives);
        for number @ Number { numeral, placement, digits, .. } in block {
            let mut audited = AuditedNumber {
                line: visible.line(numeral.range.start),
                text: visible.text[numeral.range.clone()].replace("&nbsp;", " ").replace(['*', '\n'], ""),
                status: placement.as_ref().map_or(NumberStatus::Unmatched, |it| it.status),
                figure: placement.as_ref().map(|it| it.formula.clone()),
                is_out_of_date: is_stale && placement.is_some(),
                given: None,
                hint: None,
                remarks: Vec::new(),
            };
            if let Some(it @ Placement { formula, value, scale, status, .. }) = placement {
                let (quantity, written) = (numeral.quantity.in_unit(scale.unit), digits.number * scale.size);
                audited.given = Some(restated(&quantity, it));
                if *status == NumberStatus::Reproduced {
                    let is_rate = matches!(scale.dimension, Dimension::Rate | Dimension::Share);
                    let is_whole = is_rate && (written == 0.0 || written == 1.0) && written != *value;
                    audited
                        .remarks
                        .clone_from(known.entry(formula).or_insert_with(|| remarks(evaluator, formula, *value)));
                    audited.remarks.extend(is_whole.then_some(FigureRemark::RoundedToWhole));
                    audited.remarks.extend((digits.is_cut && number.is_cut_off()).then_some(FigureRemark::CutOff));
                    let is_of_rounded = it.origin.is_none() && number.matches(*value, scale).is_none();
                    audited.remarks.extend(is_of_rounded.then_some(FigureRemark::OfRounded));
                } else if let Some((claim, _)) = formula.claim().zip(hints.next()) {
                    audited.hint = lookalike(evaluator, &claim, &quantity).map(|other| other.shown(study));
                }
            }
            found.push(audited);
        }
    }
    found
}
