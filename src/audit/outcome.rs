//! Holds an article against a study: first its tables, then its sentences, and last what both assert.

use std::ops::Range;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::article::{
    Contexts, Dictionary, Outline, Phrase, Scanner, Sense, Sentence, Visible, heading_percentile, only,
};
use super::described::{AuditedNumber, described};
use super::digits::scales;
use super::figures::Catalogue;
use super::mark::{Marked, mark};
use super::number::{Number, NumberStatus, ROW, Shape};
use super::prose::{self, Asserter, Statement};
use super::search::Search;
use super::tables::{self, Frame};
use super::verdicts::{Assertion, AuditedComparison, Grounds, Verdicts};
use crate::Result;
use crate::analysis::{Evaluator, Statistic};
use crate::claims::unit::UnitKind;
use crate::study::{ClaimVerdict, LabelId};

const MOST_NAMED_STATISTICS: usize = 12;
/// So many names of rows and columns choose among the measures of a study that has too many.
const MOST_HEADS: usize = 200;
/// The items of a longer list bear each other out in parts.
const MOST_ITEMS: usize = 64;

/// What was guessed in reading the records. No number of that is called wrong.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubted {
    #[default]
    Nothing,
    Time,
    /// Some may have been left out or misplaced.
    Records,
}

pub struct Audit {
    /// In the order of the text.
    pub numbers: Vec<AuditedNumber>,
    pub comparisons: Vec<AuditedComparison>,
    /// What sentences may mean, by a word such as "faster". These never change the verdict.
    pub possible_claims: Vec<AuditedComparison>,
    /// Whether the article has the name of any mode.
    pub names_a_mode: bool,
    visible: Visible,
    placed: Vec<Number>,
}

impl Audit {
    pub fn of(source: &str, is_markdown: bool, doubted: Doubted, evaluator: &Evaluator) -> Self {
        let visible = Visible::of(source, is_markdown);
        let text = &*visible.text;
        let mut dictionary = Dictionary::new(evaluator.study);
        let (outline, scanner) = (Outline::of(text), Scanner::new(text));
        let whole = dictionary.read(text, 0..text.len());
        let catalogue = catalogue_for(evaluator, &dictionary, text, &outline, &whole);

        let contexts = Contexts::new(evaluator.study, &dictionary, text, &outline, &whole);

        let mut search = Search::new(&catalogue, doubted);
        let (mut cells, mut remarks) = (Vec::new(), Vec::new());
        for grid in &outline.grids {
            let context = contexts.at(&dictionary, grid.rows[0][0].start, &grid.caption, &grid.headings);
            let frame = Frame::of(grid, &scanner, &dictionary);
            cells.extend(tables::numbers(&frame, grid, &scanner, &dictionary, &Rc::new(context)));
            remarks.extend(frame.sentences(grid));
        }
        search.add_cells(cells, &dictionary.labels);
        learn_names(&mut dictionary, text, &search.numbers);

        let (mut statements, mut numbers, cells) = (Vec::new(), Vec::new(), search.numbers.len());
        let is_one_list = |a: &Sentence, b: &Sentence| a.is_item && b.is_item && a.opener == b.opener;
        let lists = outline.sentences.chunk_by(is_one_list).chain(remarks.chunk_by(is_one_list));
        for list in lists.flat_map(|list| list.chunks(MOST_ITEMS)) {
            for sentence in list {
                let context = contexts.at(&dictionary, sentence.range.start, &sentence.opener, &sentence.headings);
                let statement = Statement::read(sentence, &visible, &scanner, &dictionary, Rc::new(context));
                let first = cells + numbers.len();
                numbers.extend(prose::numbers(&statement, &dictionary, list[0].range.start));
                statements.push((statement, first..cells + numbers.len()));
            }
        }
        search.add_sentences(numbers);

        let mut placed = search.numbers;
        let mut assertions =
            Vec::from_iter(placed[..cells].chunk_by(|a, b| a.block == b.block).flat_map(tables::assertions));
        let (asserter, mut follows_doubt, mut lingers) = (Asserter::new(evaluator, placed.iter()), false, false);
        let mut is_listed = vec![true; placed.len()];
        for (statement, own) in statements {
            // A doubt covers the next sentence, and then those of that line that name no mode.
            let is_doubted = follows_doubt || (lingers && statement.modes(&statement.range).is_empty());
            assertions.extend(asserter.assertions(&statement, is_doubted, &mut placed[own.clone()]));
            lingers = is_doubted && !statement.text[statement.range.end..].trim_start_matches(' ').starts_with('\n');
            follows_doubt = statement.doubts_an_order();
            own.for_each(|it| {
                is_listed[it] = placed[it].settled().is_some() || may_be_result(&catalogue, &placed[it], &statement)
            });
        }
        // What a code block holds may be anything, unless some of it is of the records.
        let block = |it: &Number| visible.code_at(it.numeral.range.start);
        let known = foldhash::HashSet::from_iter(placed.iter().filter(|it| it.settled().is_some()).filter_map(block));
        let mut is_listed = is_listed.into_iter();
        placed.retain(|it| is_listed.next() == Some(true) && block(it).is_none_or(|block| known.contains(&block)));
        placed.sort_by_key(|number| number.numeral.range.start);
        excuse_unanchored(&placed, &mut assertions, &outline.headings, |heading| {
            dictionary.read(text, heading).unknown.is_empty()
        });

        assertions.sort_by_key(|assertion| assertion.place);
        let mut verdicts = Verdicts::new(evaluator);
        let [comparisons, mut possible_claims] = [true, false].map(|is_certain| {
            let wanted = assertions.iter().filter(|it| it.is_certain == is_certain);
            let mut found = Vec::from_iter(wanted.filter_map(|it| verdicts.of(it, visible.line(it.place))));
            found.dedup_by(|a, b| (a.line, &a.judged.test) == (b.line, &b.judged.test));
            found
        });
        let tested = foldhash::HashSet::from_iter(comparisons.iter().map(|it| (it.line, &it.judged.test)));
        possible_claims.retain(|it| !tested.contains(&(it.line, &it.judged.test)));
        let names_a_mode = whole.mentions.iter().any(|mention| mention.mode().is_some());
        let numbers = described(evaluator, &visible, &placed);
        Self { numbers, comparisons, possible_claims, names_a_mode, visible, placed }
    }

    pub fn count(&self, status: NumberStatus) -> usize {
        self.numbers.iter().filter(|number| number.status == status).count()
    }

    pub fn unexplained_cells(&self) -> usize {
        self.placed.iter().filter(|it| it.cell.is_some() && it.settled().is_none()).count()
    }

    /// Whether anything in the article could be held against the records.
    pub fn has_checked(&self) -> bool {
        self.count(NumberStatus::Unmatched) < self.numbers.len() || !self.comparisons.is_empty()
    }

    /// `Contradicted` for a wrong number too, and `InsufficientData` where nothing was checked.
    pub fn verdict(&self) -> ClaimVerdict {
        let has = |verdict| self.comparisons.iter().any(|comparison| comparison.judged.verdict == verdict);
        let has_no_match = self.numbers.iter().any(|it| it.is_out_of_date)
            || (self.count(NumberStatus::Reproduced) == 0 && self.placed.iter().any(|it| it.cell.is_some()));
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

/// The usual figures, and those of the statistics that the article names.
fn catalogue_for<'e>(
    evaluator: &'e Evaluator<'e>,
    dictionary: &Dictionary,
    text: &str,
    outline: &Outline,
    whole: &Phrase,
) -> Catalogue<'e> {
    let named = whole.mentions.iter().filter_map(|mention| match mention.meaning {
        Sense::Statistic(Statistic::Total)
            if !evaluator.labels_of_work().is_empty() || evaluator.study.table.varies(LabelId::CASE) =>
        {
            Some(Statistic::SuiteTotal)
        }
        Sense::Statistic(statistic @ (Statistic::Percentile(_) | Statistic::Geomean)) => Some(statistic),
        _ => None,
    });
    let heads =
        outline.grids.iter().flat_map(|grid| grid.rows[0].iter().chain(grid.rows.iter().flat_map(|row| row.first())));
    let measures = heads.clone().take(MOST_HEADS).flat_map(|it| dictionary.lexicon.measures_like(&text[it.clone()]));
    let mut statistics = IndexSet::<_>::from_iter(
        named.chain(heads.filter_map(|it| heading_percentile(&text[it.clone()])).map(Statistic::Percentile)),
    );
    statistics.truncate(MOST_NAMED_STATISTICS);
    Catalogue::new(evaluator, &statistics, &measures.collect())
}

/// A row's unknown name is a mode's if its numbers are of that mode, and no other name leads there.
fn learn_names(dictionary: &mut Dictionary, text: &str, cells: &[Number]) {
    let mut modes = IndexMap::<&str, IndexSet<_>>::new();
    for number in cells.iter().filter(|it| !it.unknown[ROW].is_empty() && !it.options.fixes(LabelId::MODE)) {
        let Some((cell, term)) = number.cell.as_ref().zip(number.comparable_term()) else { continue };
        modes.entry(&text[cell.row_name.clone()]).or_default().insert(term.mode);
    }
    for (name, own) in &modes {
        let is_its_only = |mode: &&_| modes.values().filter(|it| it.contains(*mode)).count() == 1;
        only(own.iter()).filter(is_its_only).into_iter().for_each(|mode| dictionary.learn(name, Sense::Mode(*mode)));
    }
}

/// A bare number that is no figure cannot be told from a version, a port or a count of something else.
fn may_be_result(catalogue: &Catalogue, number: &Number, statement: &Statement) -> bool {
    let (unit, clause) = (number.numeral.quantity.unit, statement.clause(number.numeral.range.start));
    let dimensions =
        IndexSet::<_>::from_iter(catalogue.probes.iter().filter(|it| it.is_as_named()).map(|it| it.dimension));
    let is_measured = unit.kind == UnitKind::Times || dimensions.into_iter().any(|it| !scales(unit, it).is_empty());
    number.numeral.has_unit()
        && !matches!(number.wording.shape, Shape::End(_))
        && is_measured
        && !statement.has(&clause, Sense::Target)
}

/// A sentence may be about other records. Its words count only in a section where numbers reproduce, or whose heading
/// says nothing that we do not understand.
fn excuse_unanchored(
    placed: &[Number],
    assertions: &mut [Assertion],
    headings: &[Range<usize>],
    is_understood: impl Fn(Range<usize>) -> bool,
) {
    let section = |place: usize| headings.partition_point(|heading| heading.start <= place);
    let anchored = foldhash::HashSet::from_iter(
        placed.iter().filter(|it| it.is_reproduced()).map(|it| section(it.numeral.range.start)),
    );
    for assertion in assertions.iter_mut().filter(|it| it.grounds == Grounds::Words) {
        // The first heading is the title, which speaks for the whole.
        let section = section(assertion.place);
        assertion.is_certain &=
            anchored.contains(&section) || section <= 1 || is_understood(headings[section - 1].clone());
    }
}
