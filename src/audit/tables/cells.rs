//! What the names of its row and its column say of each number in a table.

use std::ops::Range;
use std::rc::Rc;

use super::frame::{ColumnRole, Frame, TableEntry, common_label};
use crate::analysis::Statistic;
use crate::audit::article::{
    CellGrid, Choice, Context, Cues, Dictionary, Mention, Naming, Options, Scanner, Sense, Topic, heading_percentile,
};
use crate::audit::number::{COLUMN, Number, Shape, TableCell, Wording};
use crate::claims::unit::{UnitKind, WrittenUnit};
use crate::study::LabelId;

/// The odds that a name does not stand for the value that it spells, and that it stands for one that it is only like.
const NOT_MEANT: f64 = 0.03;
const VAGUE: f64 = 0.4;
const MOST_IN_CELL: usize = 4;

/// The names of one row or column.
#[derive(Default)]
struct Names {
    /// In the order of the text.
    sure: Vec<Choice>,
    vague: Vec<Choice>,
    /// Those of the sure ones that are named by a part only.
    partial: Vec<Choice>,
    mentions: Vec<Mention>,
    unknown: String,
    text: String,
    unit: Option<WrittenUnit>,
}

impl Names {
    /// Each cell comes with the label whose values its whole column or row holds.
    fn of(text: &str, dictionary: &Dictionary, cells: &[(&TableEntry, Option<LabelId>)]) -> Self {
        let mut names = Self::default();
        let (percentiles, cells): (Vec<_>, Vec<_>) = cells
            .iter()
            .partition(|(it, label)| label.is_none() && heading_percentile(&text[it.range.clone()]).is_some());
        for (entry, _) in percentiles {
            let meaning =
                heading_percentile(&text[entry.range.clone()]).map(|it| Sense::Statistic(Statistic::Percentile(it)));
            names.mentions.extend(meaning.map(|meaning| Mention { range: entry.range.clone(), meaning }));
        }
        let namings = dictionary
            .lexicon
            .namings(text, cells.iter().map(|(it, _): &(&TableEntry, _)| (&it.phrase, it.range.clone())));
        let is_taken = |it: &Naming| {
            cells
                .iter()
                .any(|(cell, label)| cell.range.contains(&it.words[0]) && label.is_some_and(|own| own != it.choice.0))
        };
        let (mut sure, vague): (Vec<Naming>, Vec<_>) =
            namings.into_iter().filter(|it| it.is_sure() || !is_taken(it)).partition(|it| it.is_telling);
        sure.extend(cells.iter().filter_map(|(entry, label)| entry.value(text, dictionary, (*label)?)));
        sure.sort_by_key(|it| it.words[0]);
        let is_named = |word: &Range<usize>| sure.iter().any(|it| it.words.contains(&word.start));
        let is_foreign =
            |word: &Range<usize>| !is_named(word) || dictionary.lexicon.has_foreign_part(&text[word.clone()]);
        for (entry, _) in &cells {
            let mut unknown = entry.phrase.unknown.clone();
            for meanings in
                entry.phrase.mentions.chunk_by(|a, b| a.range == b.range).filter(|it| !is_named(&it[0].range))
            {
                // Any word in brackets after a mode qualifies it.
                let is_aside = entry.names_a_mode() && text[entry.range.start..meanings[0].range.start].contains('(');
                let tells = |it: &&Mention| {
                    use Sense::{Filler, Label, Measure, Records, Statistic, Topic};
                    matches!(it.meaning, Label(_) | Measure(_) | Statistic(_) | Topic(_) | Records)
                        || (it.meaning == Filler && !is_aside)
                };
                names.mentions.extend(meanings.iter().filter(tells).cloned());
                unknown.extend((!meanings.iter().any(|it| tells(&it))).then(|| meanings[0].range.clone()));
            }
            names.unknown.extend(unknown.into_iter().filter(is_foreign).map(|word| text[word].to_lowercase() + " "));
            names.text += &format!("{} ", &text[entry.range.clone()]);
            names.unit = names.unit.or(entry.unit);
        }
        names.sure = indexmap::IndexSet::<_>::from_iter(sure.iter().map(|it| it.choice)).into_iter().collect();
        names.partial = sure
            .iter()
            .filter(|it| !sure.iter().any(|own| own.choice == it.choice && own.is_whole))
            .map(|it| it.choice)
            .collect();
        names.vague = vague.iter().map(|it| it.choice).collect();
        names
    }
}

/// Under "REST → GraphQL", each of a cell's numbers is of the value at its place.
fn options([row, column]: [&Names; 2], position: usize, count: usize) -> Options {
    let mut options = Options::default();
    for (names, other) in [(row, column), (column, row)] {
        for choice in &names.sure {
            let alike = Vec::from_iter(names.sure.iter().filter(|it| it.0 == choice.0));
            match alike.len() == 1 || (alike.len() <= count && alike.get(position) == Some(&choice)) {
                // A mode's name never stands for all the modes.
                true if choice.0 == LabelId::MODE && !options.fixes(choice.0) => options.fix(*choice, 0.0),
                true if !options.fixes(choice.0) => {
                    options.fix(*choice, if names.partial.contains(choice) { VAGUE } else { NOT_MEANT })
                }
                _ => options.offer(*choice, NOT_MEANT),
            }
        }
        // A mode's name may be put together from a row and a column.
        match &Vec::from_iter(names.vague.iter().copied().filter(|it| other.vague.contains(it)))[..] {
            [only] => options.fix(*only, NOT_MEANT),
            shared => options.offer_each(shared, 1.0),
        }
    }
    [row, column].iter().for_each(|names| options.offer_each(&names.vague, VAGUE));
    options
}

/// "Recovery success" is not the share of records that succeeded, though its first word be a name in the study.
fn is_rate_of_more([row, column]: [&Names; 2]) -> bool {
    let is_rate = |it: &Mention| matches!(it.meaning, Sense::Statistic(statistic) if !statistic.is_of_measure());
    let only_names = |word: &[Mention]| word.iter().all(|it| matches!(it.meaning, Sense::Label(_) | Sense::Measure(_)));
    column.mentions.iter().any(is_rate)
        && (column.mentions.chunk_by(|a, b| a.range == b.range).any(only_names)
            || column.sure.iter().any(|(label, _)| row.sure.iter().any(|own| own.0 == *label)))
}

fn is_bold(cell: &str) -> bool {
    cell.contains("**") || cell.contains("__")
}

fn has_footnote(cell: &str) -> bool {
    cell.contains(['~', '≈', '†', '‡', '¹', '²', '?']) || cell.matches('*').count() % 2 == 1
}

/// Whether words stand beside a cell's numbers that do more than name their measure or join them.
fn has_remark(entry: &TableEntry) -> bool {
    let is_outside = |word: &Range<usize>| !entry.numerals.iter().any(|it| it.range.contains(&word.start));
    let remarks = entry.phrase.mentions.iter().filter(|it| match it.meaning {
        Sense::Topic(_) | Sense::Measure(_) => false,
        Sense::Filler => entry.numerals.len() == 1,
        _ => true,
    });
    entry.phrase.unknown.iter().chain(remarks.map(|it| &it.range)).any(is_outside)
}

fn shared_rank(cell: &str) -> Option<u32> {
    cell.strip_suffix('=').or_else(|| cell.strip_prefix('='))?.parse().ok()
}

/// In `2.3 ± 0.4 ms` and `554 → 574 B`, the numbers share a unit.
fn unit_in_cell(text: &str, entry: &TableEntry, position: usize) -> Option<WrittenUnit> {
    let is_joined = |a: &crate::audit::article::Numeral, b: &crate::audit::article::Numeral| {
        !text[a.range.end..b.range.start].contains(['(', '[', ','])
    };
    let own = &entry.numerals[position];
    let group = entry.numerals.chunk_by(is_joined).find(|group| group.iter().any(|it| it.range == own.range))?;
    let shared = group.iter().rev().find(|it| it.has_unit() && !it.quantity.is_percent() && !it.quantity.is_factor());
    Some(own).filter(|it| it.has_unit()).or(shared).map(|it| it.quantity.unit)
}

fn wording(
    dictionary: &Dictionary,
    [row, column]: [&Names; 2],
    context: &Context,
    place: [usize; 2],
    shape: Shape,
    unit: WrittenUnit,
) -> Wording {
    let ([position, count], mut own) = (place, Cues::of(row.mentions.iter().chain(&column.mentions)));
    let (is_of_row, says_nothing) = (!Cues::of(&row.mentions).is_empty(), own.is_empty() && column.unknown.is_empty());
    if own.statistics.len() == count {
        own.statistics = vec![own.statistics[position]];
    } else if position > 0 && column.sure.len() < 2 {
        own.statistics.clear();
    }
    own.topics.extend((unit.kind == UnitKind::Speed).then_some(Topic::Speed));
    // The name of a measure may be put together from a row and a column, as `prim.time_ms` is.
    let texts = [column, row].into_iter().filter(|it| it.sure.is_empty() || !it.unknown.is_empty() || is_of_row);
    let text = String::from_iter(texts.map(|it| &*it.text));
    let alike = dictionary.lexicon.measures_like(&text);
    // "Max error" may head the means of `max_err`.
    own.statistics.retain(|it| !dictionary.lexicon.is_in_names(&it.to_string(), &alike, &text));
    let named = if says_nothing { &context.cues } else { &own };
    let is_spelled_out = named.spell_out(unit)
        && !(says_nothing && context.is_qualified)
        && if is_of_row { row } else { column }.unknown.is_empty()
        && shape == Shape::Plain;
    Wording { wider: context.cues.clone(), alike, shape, is_firm: true, is_spelled_out, own }
}

pub fn numbers(
    frame: &Frame,
    grid: &CellGrid,
    scanner: &Scanner,
    dictionary: &Dictionary,
    context: &Rc<Context>,
) -> Vec<Number> {
    let text = scanner.text;
    let numbered = Vec::from_iter((0..frame.roles.len()).filter(|it| frame.roles[*it] == ColumnRole::Numbers));
    let head_labels = Vec::from_iter(
        frame.head.iter().map(|row| common_label(text, dictionary, numbered.iter().map(|it| &row[*it]), &[])),
    );
    let of_column = |column: &usize| {
        let names = Names::of(text, dictionary, &Vec::from_iter(frame.heads(*column).zip(head_labels.iter().copied())));
        // Without a head, only its place tells a column from the next.
        Names {
            unknown: if frame.head.is_empty() && numbered.len() > 1 {
                column.to_string()
            } else {
                names.unknown.clone()
            },
            ..names
        }
    };
    let (mut columns, mut numbers) = (Vec::from_iter(numbered.iter().map(of_column)), Vec::new());
    // In `oak | time | elm | time`, a heading that comes again is of the records named to its left.
    for place in 1..columns.len() {
        let is_repeated = columns.iter().filter(|it| it.text == columns[place].text).count() > 1;
        if is_repeated && !frame.head.is_empty() && columns[place].sure.is_empty() {
            columns[place].sure = columns[place - 1].sure.clone();
        }
    }
    let mut most_named = 0;
    let is_interval = |it: &TableEntry| {
        it.numerals.len() > 1 && [" to ", " or more", " or less"].iter().any(|end| text[it.range.clone()].contains(end))
    };
    let has_interval = frame.body.iter().flat_map(|line| &line.entries).any(is_interval);
    for (row, line) in frame.body.iter().enumerate() {
        let naming = line.entries.iter().zip(&frame.roles).filter_map(|(entry, role)| match role {
            ColumnRole::Names(label) => Some((entry, *label)),
            _ => None,
        });
        let naming = Vec::from_iter(line.section.iter().map(|it| (it, None)).chain(naming));
        let (names, row_name) =
            (Names::of(text, dictionary, &naming), naming.last().map_or(0..0, |(it, _)| it.range.clone()));
        // An "average" below rows of groups may be the average of their figures, and not of their records.
        let sums_up = names.sure.len() < most_named && !Cues::of(&names.mentions).is_empty()
            || names.sure.is_empty() && most_named > 0 && names.unknown.is_empty();
        most_named = most_named.max(names.sure.len());
        let mut filled = numbered.iter().map(|it| &line.entries[*it]).filter(|it| !it.numerals.is_empty());
        let is_highlighted =
            is_bold(&text[row_name.clone()]) && numbered.len() > 1 && filled.all(|it| is_bold(&text[it.range.clone()]));
        for (column, heads) in numbered.iter().zip(&columns) {
            let (entry, both) = (&line.entries[*column], [&names, heads]);
            let (cell, count) = (&text[entry.range.clone()], entry.numerals.len());
            let is_bound = cell.replace("->", "").contains(['<', '>', '≤', '≥']) || cell.contains("~~");
            for (position, numeral) in entry.numerals.iter().enumerate().take(if is_bound { 0 } else { MOST_IN_CELL }) {
                let (before, after) =
                    (&text[entry.range.start..numeral.range.start], &text[numeral.range.end..entry.range.end]);
                let is_plain = heads.mentions.is_empty() && heads.unknown.is_empty() && names.mentions.is_empty();
                let unit = unit_in_cell(text, entry, position)
                    .or(heads.unit)
                    .or(names.unit)
                    .or(context.unit.filter(|_| is_plain));
                let (unit, shape) = (unit.unwrap_or(WrittenUnit::BARE), Shape::of(text, &entry.numerals, position));
                let wording = wording(dictionary, both, context, [position, count], shape, unit);
                // An interval's end that no heading names would pass for a least value or a percentile.
                let is_unnamed = position > 0 && wording.own.statistics.is_empty();
                if is_unnamed && (before.ends_with(" to ") || after.starts_with(" to ") || after.starts_with(" or ")) {
                    continue;
                }
                let is_qualified = is_rate_of_more(both)
                    || has_remark(entry)
                    || has_footnote(cell)
                    || has_footnote(&text[row_name.clone()]);
                let digits = numeral.digits;
                numbers.push(Number {
                    numeral: numeral.clone(),
                    digits,
                    loose: if has_footnote(cell) || digits.coarse().step >= 100.0 * digits.step {
                        digits.coarse()
                    } else {
                        digits
                    },
                    unit,
                    block: grid.rows[0][0].start,
                    at: [row, *column],
                    position,
                    cell: Some(TableCell {
                        row_name: row_name.clone(),
                        shared_rank: shared_rank(&text[line.entries[0].range.clone()]),
                        is_bold: position == 0 && is_bold(cell) && !is_highlighted,
                        has_interval,
                        is_under_records: !heads.sure.is_empty(),
                    }),
                    options: options(both, position, count),
                    context: context.clone(),
                    wording,
                    unknown: both.map(|it| it.unknown.clone()),
                    is_hedged: is_qualified
                        || sums_up
                        || matches!(shape, Shape::End(_))
                        || (is_unnamed && before.contains(['(', '[']) && unit.kind != UnitKind::Times)
                        || line.is_ragged,
                    is_gap: false,
                    placement: None,
                });
            }
        }
    }
    let is_exact = |it: &&Number| it.digits.coarse().step == it.digits.step;
    let exact = foldhash::HashSet::from_iter(numbers.iter().filter(is_exact).map(|it| (it.at[COLUMN], it.position)));

    for number in &mut numbers {
        // Zeros at the end are rounding where a whole column ends in them, or where chance would seldom give as many.
        if frame.body.len() > 1 && !exact.contains(&(number.at[COLUMN], number.position)) {
            number.loose = number.digits.coarse();
        }
    }
    numbers
}
