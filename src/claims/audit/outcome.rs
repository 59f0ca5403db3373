//! Holds an article against a study: first its tables, then its sentences, and last what both assert.

use indexmap::IndexSet;

use super::article::{Dictionary, Layout, Meaning, Mention, Scanner, Visible};
use super::catalogue::Catalogue;
use super::chance::size;
use super::mark::{Marked, mark};
use super::placement::{NumberStatus, Placed, Placement};
use super::prose::{Asserter, Placer, Statement};
use super::remarks::{Remark, remarks};
use super::tables::explain;
use super::verdicts::{AuditedComparison, Verdicts};
use crate::Result;
use crate::analysis::{Evaluator, Statistic};
use crate::claims::quantity::freshly_written;
use crate::claims::syntax::Expression;
use crate::claims::term::Gauge;
use crate::claims::unit::Dimension;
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
    pub remarks: Vec<Remark>,
}

impl Audit {
    pub fn of(source: &str, is_markdown: bool, evaluator: &Evaluator) -> Self {
        let visible = Visible::of(source, is_markdown);
        let (text, mut dictionary) = (&*visible.text, Dictionary::new(evaluator.study));
        let (layout, scanner, whole) = (Layout::of(text), Scanner::new(text), dictionary.read(text, 0..text.len()));
        let percentile = |it: &Mention| match it.meaning {
            Meaning::Gauge(Gauge::Estimated(Statistic::Percentile(percentile))) => Some(percentile),
            _ => None,
        };
        let heads = layout.grids.iter().flat_map(|grid| &grid.rows[0]);
        let headed = heads.filter_map(|cell| format!("p{}", text[cell.clone()].strip_suffix('%')?.trim()).parse().ok());
        let percentiles = IndexSet::<_>::from_iter(whole.mentions.iter().filter_map(percentile).chain(headed));
        let runs = IndexSet::<_>::from_iter(whole.mentions.iter().filter_map(Mention::run));
        let catalogue = Catalogue::new(
            evaluator,
            &Vec::from_iter(percentiles.into_iter().take(MOST_PERCENTILES)),
            &Vec::from_iter(runs),
        );

        let (mut placed, mut assertions) = explain(&catalogue, &layout.grids, &scanner, &mut dictionary);
        let placer = Placer::new(&catalogue, &placed);
        let statements =
            layout.sentences.iter().map(|sentence| Statement::read(sentence, &visible, &scanner, &dictionary));
        let mut prose = Vec::from_iter(statements.map(|statement| (placer.place(&statement), statement)));
        let all = || placed.iter().chain(prose.iter().flat_map(|(numbers, _)| numbers));
        let is_anchored = all().any(|number| number.with_status(NumberStatus::Reproduced).is_some());
        let asserter = Asserter::new(&catalogue, all());
        for (numbers, statement) in &mut prose {
            assertions.extend(asserter.assertions(statement, numbers));
        }
        // A bare number that is no figure cannot be told from a version, a port or a count of something else.
        placed.extend(
            prose
                .into_iter()
                .flat_map(|(numbers, _)| numbers)
                .filter(|it| it.numeral.has_unit() || it.settled().is_some()),
        );
        placed.sort_by_key(|number| number.numeral.range.start);
        // Where nothing reproduces, the records may simply be other ones.
        for placement in placed.iter_mut().filter_map(|number| number.placement.as_mut()).filter(|_| !is_anchored) {
            placement.status =
                if placement.status == NumberStatus::Wrong { NumberStatus::Unmatched } else { placement.status };
        }

        assertions.sort_by_key(|assertion| assertion.place);
        let mut verdicts = Verdicts::new(evaluator);
        let judged = assertions.into_iter().filter_map(|it| {
            let line = visible.line(it.place);
            verdicts.of(it, line)
        });
        let mut comparisons = Vec::from_iter(judged);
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
            && self.placed.iter().any(|it| it.table.is_some());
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

fn described(evaluator: &Evaluator, visible: &Visible, placed: &[Placed]) -> Vec<AuditedNumber> {
    let (study, mut hints) = (evaluator.study, 0..MOST_HINTS);
    let mut known = foldhash::HashMap::<&Expression, (String, Vec<Remark>)>::default();
    let mut numbers = Vec::new();
    for number in placed {
        let range = &number.numeral.range;
        let (line, text) =
            (visible.line(range.start), visible.text[range.clone()].replace("&nbsp;", " ").replace(['*', '\n'], ""));
        let mut audited = AuditedNumber {
            line,
            text,
            status: NumberStatus::Unmatched,
            figure: None,
            given: None,
            hint: None,
            remarks: Vec::new(),
        };
        if let Some(Placement { expression, value, unit, status }) = &number.placement {
            let (figure, remarks) =
                known.entry(expression).or_insert_with(|| (expression.shown(study), remarks(evaluator, expression)));
            let (quantity, own) = (number.quantity_in(*unit), expression.dimension(study));
            let dimension = if own == Dimension::Rate { Dimension::Share } else { own };
            let fresh = || if value.is_finite() { freshly_written(*value, dimension) } else { NO_ANSWER.to_owned() };
            (audited.status, audited.figure) = (*status, Some(figure.clone()));
            audited.given = Some(quantity.restated(*value, dimension).unwrap_or_else(fresh));
            if *status == NumberStatus::Reproduced {
                let written = quantity.bare() * size(*unit, dimension).unwrap_or(1.0);
                let is_whole = dimension == Dimension::Share && (written == 0.0 || written == 1.0) && written != *value;
                audited.remarks = remarks.iter().copied().chain(is_whole.then_some(Remark::RoundedToWhole)).collect();
            } else if hints.next().is_some() {
                audited.hint = lookalike(evaluator, expression, &quantity).map(|other| other.shown(study));
            }
        }
        numbers.push(audited);
    }
    numbers
}
