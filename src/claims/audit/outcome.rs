//! Holds an article against a study: first its tables, then its sentences, and last what both assert.

use std::ops::Range;

use indexmap::IndexSet;

use super::article::{Dictionary, Mention, Outline, Phrase, Scanner, Sense, Visible, heading_percentile};
use super::catalogue::Catalogue;
use super::chance::size;
use super::mark::{Marked, mark};
use super::placement::{NumberStatus, Placed, Placement};
use super::prose::{Asserter, Placer, Statement};
use super::remarks::{FigureRemark, remarks};
use super::tables::explain;
use super::verdicts::{AuditedComparison, Verdicts};
use crate::Result;
use crate::analysis::{Evaluator, Statistic};
use crate::claims::quantity::freshly_written;
use crate::claims::syntax::Expression;
use crate::claims::unit::{Dimension, UnitKind};
use crate::claims::variants::lookalike;
use crate::phrase::NO_ANSWER;
use crate::study::ClaimVerdict;

const MOST_PERCENTILES: usize = 12;
/// So many numbers that miss their figure are looked for under another class, run or rule.
const MOST_HINTS: usize = 100;

pub struct Audit {
    /// In the order of the text.
    pub numbers: Vec<AuditedNumber>,
    pub comparisons: Vec<AuditedComparison>,
    /// Whether the article has the name of any mode.
    pub names_a_mode: bool,
    visible: Visible,
    placed: Vec<Placed>,
}

/// Its strings are the ones that may be shown.
#[derive(Debug)]
pub struct AuditedNumber {
    pub line: u32,
    pub text: String,
    pub status: NumberStatus,
    /// The figure that it is or should be. For an unmatched number, the one that its place suggests.
    pub figure: Option<String>,
    /// That figure's value, written as the number is.
    pub given: Option<String>,
    /// Another figure that does give the number.
    pub hint: Option<String>,
    pub remarks: Vec<FigureRemark>,
}

impl Audit {
    pub fn of(source: &str, is_markdown: bool, evaluator: &Evaluator) -> Self {
        let visible = Visible::of(source, is_markdown);
        let text = &*visible.text;
        let mut dictionary = Dictionary::new(evaluator.study);
        let (outline, scanner) = (Outline::of(text), Scanner::new(text));
        let whole = dictionary.read(text, 0..text.len());
        let catalogue = catalogue_for(evaluator, text, &outline, &whole);

        let (mut placed, mut assertions) = explain(&catalogue, &outline.grids, &scanner, &mut dictionary);
        let placer = Placer::new(&catalogue, &placed);
        let statements =
            outline.sentences.iter().map(|sentence| Statement::read(sentence, &visible, &scanner, &dictionary));
        let mut prose = Vec::from_iter(statements.map(|statement| (placer.place(&statement), statement)));
        let asserter = Asserter::new(&catalogue, placed.iter().chain(prose.iter().flat_map(|(numbers, _)| numbers)));
        let mut follows_doubt = false;
        for (numbers, statement) in &mut prose {
            assertions.extend(asserter.assertions(statement, follows_doubt, numbers));
            follows_doubt = statement.doubts_an_order();
        }
        // A bare number that is no figure cannot be told from a version, a port or a count of something else.
        let may_be_result = |number: &Placed, statement: &Statement| {
            let (unit, clause) = (number.numeral.quantity.unit, statement.clause(number.numeral.range.start));
            let is_measured =
                unit.kind == UnitKind::Times || catalogue.probes.iter().any(|it| size(unit, it.dimension).is_some());
            number.numeral.has_unit() && is_measured && !statement.has(&clause, Sense::Target)
        };
        for (numbers, statement) in prose {
            placed.extend(numbers.into_iter().filter(|it| it.settled().is_some() || may_be_result(it, &statement)));
        }
        placed.sort_by_key(|number| number.numeral.range.start);
        excuse_unanchored(&mut placed, &outline.headings, |heading| dictionary.read(text, heading).unknown.is_empty());

        assertions.sort_by_key(|assertion| assertion.place);
        let mut verdicts = Verdicts::new(evaluator);
        let mut comparisons =
            Vec::from_iter(assertions.iter().filter_map(|it| verdicts.of(it, visible.line(it.place))));
        comparisons.dedup_by(|a, b| (a.line, &a.judged.test) == (b.line, &b.judged.test));
        let names_a_mode = whole.mentions.iter().any(|mention| mention.mode().is_some());
        Self { numbers: described(evaluator, &visible, &placed), comparisons, names_a_mode, visible, placed }
    }

    pub fn count(&self, status: NumberStatus) -> usize {
        self.numbers.iter().filter(|number| number.status == status).count()
    }

    /// Whether anything in the article could be held against the records.
    pub fn has_checked(&self) -> bool {
        self.count(NumberStatus::Unmatched) < self.numbers.len() || !self.comparisons.is_empty()
    }

    /// `Contradicted` for a wrong number too, and `InsufficientData` where nothing was checked.
    pub fn verdict(&self) -> ClaimVerdict {
        let has = |verdict| self.comparisons.iter().any(|comparison| comparison.verdict == verdict);
        let has_no_match = !self.numbers.is_empty()
            && self.count(NumberStatus::Reproduced) == 0
            && self.placed.iter().any(|it| it.is_in_table);
        match () {
            _ if self.count(NumberStatus::Wrong) > 0 || has(ClaimVerdict::Contradicted) => ClaimVerdict::Contradicted,
            _ if has(ClaimVerdict::Inconclusive) => ClaimVerdict::Inconclusive,
            _ if has(ClaimVerdict::InsufficientData) || !self.has_checked() || has_no_match => {
                ClaimVerdict::InsufficientData
            }
            _ => ClaimVerdict::Supported,
        }
    }

    /// `source` is the Markdown that was audited.
    pub fn marked(&self, source: &str, evaluator: &Evaluator) -> Result<Marked> {
        mark(evaluator, source, &self.visible, &self.placed)
    }
}

/// The usual figures, and those of the percentiles and runs that the article names.
fn catalogue_for<'e>(evaluator: &'e Evaluator<'e>, text: &str, outline: &Outline, whole: &Phrase) -> Catalogue<'e> {
    let named = whole.mentions.iter().filter_map(|mention| match mention.meaning {
        Sense::Statistic(Statistic::Percentile(percentile)) => Some(percentile),
        _ => None,
    });
    let heads = outline.grids.iter().flat_map(|grid| &grid.rows[0]);
    let mut percentiles =
        IndexSet::<_>::from_iter(named.chain(heads.filter_map(|it| heading_percentile(&text[it.clone()]))));
    percentiles.truncate(MOST_PERCENTILES);
    Catalogue::new(evaluator, &percentiles, &whole.mentions.iter().filter_map(Mention::run).collect())
}

/// A sentence may be about other records. It is called wrong only where something in its section reproduces, or
/// elsewhere in the article if its heading says nothing that we do not understand.
fn excuse_unanchored(placed: &mut [Placed], headings: &[Range<usize>], is_understood: impl Fn(Range<usize>) -> bool) {
    let section = |number: &Placed| headings.partition_point(|heading| heading.start <= number.numeral.range.start);
    let reproduced = placed.iter().filter(|number| number.with_status(NumberStatus::Reproduced).is_some());
    let anchored = foldhash::HashSet::from_iter(reproduced.map(section));
    for number in placed.iter_mut().filter(|it| !it.is_in_table && it.with_status(NumberStatus::Wrong).is_some()) {
        let section = section(number);
        // The first heading is the title, which speaks for the whole.
        let is_of_whole = !anchored.is_empty() && (section <= 1 || is_understood(headings[section - 1].clone()));
        if let Some(placement) = number.placement.as_mut().filter(|_| !anchored.contains(&section) && !is_of_whole) {
            placement.status = NumberStatus::Unmatched;
        }
    }
}

fn described(evaluator: &Evaluator, visible: &Visible, placed: &[Placed]) -> Vec<AuditedNumber> {
    let (study, mut hints) = (evaluator.study, 0..MOST_HINTS);
    let mut known = foldhash::HashMap::<&Expression, (String, Vec<FigureRemark>)>::default();
    let mut numbers = Vec::new();
    for number in placed {
        let range = &number.numeral.range;
        let mut audited = AuditedNumber {
            line: visible.line(range.start),
            text: visible.text[range.clone()].replace("&nbsp;", " ").replace(['*', '\n'], ""),
            status: NumberStatus::Unmatched,
            figure: None,
            given: None,
            hint: None,
            remarks: Vec::new(),
        };
        if let Some(Placement { expression, value, unit, status }) = &number.placement {
            let (figure, remarks) =
                known.entry(expression).or_insert_with(|| (expression.shown(study), remarks(evaluator, expression)));
            let (quantity, own) = (number.numeral.quantity.in_unit(*unit), expression.dimension(study));
            let dimension = if own == Dimension::Rate { Dimension::Share } else { own };
            let unit_size = size(*unit, dimension).unwrap_or(1.0);
            let fresh = || if value.is_finite() { freshly_written(*value, dimension) } else { NO_ANSWER.to_owned() };
            (audited.status, audited.figure) = (*status, Some(figure.clone()));
            // Beside "10x", 1.05 must not read "1x".
            let has_digits = *status == NumberStatus::Reproduced || value.abs() >= 10.0 * quantity.step() * unit_size;
            audited.given = Some(quantity.restated(*value, dimension).filter(|_| has_digits).unwrap_or_else(fresh));
            if *status == NumberStatus::Reproduced {
                let written = quantity.bare() * unit_size;
                let is_whole = dimension == Dimension::Share && (written == 0.0 || written == 1.0) && written != *value;
                audited.remarks =
                    remarks.iter().copied().chain(is_whole.then_some(FigureRemark::RoundedToWhole)).collect();
            } else if hints.next().is_some() {
                audited.hint = lookalike(evaluator, expression, &quantity).map(|other| other.shown(study));
            }
        }
        numbers.push(audited);
    }
    numbers
}
