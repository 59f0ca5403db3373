//! The pairs of figures that a ratio, a change or a difference may be of.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::Search;
use super::lines::key;
use crate::analysis::Statistic;
use crate::audit::article::{Choice, Departure};
use crate::audit::figures::{Formula, Sheet};
use crate::audit::number::{AXES, Number, NumberStatus, ROW};
use crate::claims::syntax::FigurePart;
use crate::claims::term::Definition;
use crate::claims::unit::Dimension;
use crate::study::LabelId;

/// A number is held against so many neighbours, records, statistics and baselines.
const MOST: usize = 10;
/// A sentence's neighbours stand within so many bytes.
const REACH: usize = 400;
/// The records with one value of a label are counted where it has no more.
const MOST_COUNTED: usize = 6;

/// Where an operand comes from, in terms that hold for each number of a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pick {
    /// The number of its row or column that has this place there.
    Beside(usize, [usize; 2]),
    /// A probe of its own records, by the key of the values that its own names leave open.
    Own(u64, usize),
    /// How many of its own records have this value.
    Counted(Choice),
    /// These go with the first operand: one number of that one's line, or the one before it.
    Fixed(usize),
    Previous,
    /// The same figure under another value of a label.
    Swapped(Departure),
    Setting(LabelId),
    Nothing,
}

#[derive(Clone)]
pub struct Operand {
    pub value: f64,
    pub dimension: Dimension,
    /// What the author's rounded number stands for.
    pub span: [f64; 2],
    /// That number itself.
    pub written: f64,
    pub is_wrong: bool,
    pub number: Option<usize>,
    pub origin: Option<(Rc<Sheet>, usize)>,
}

pub struct Pair {
    pub picks: [Pick; 2],
    pub operands: [Operand; 2],
    pub odds: f64,
}

type Swaps = HashMap<(*const Sheet, Choice), Option<Rc<Sheet>>>;

/// The numbers that are settled, as operands.
pub struct Operands<'s> {
    search: &'s Search<'s>,
    /// By their block, axis and place on it. Sentences have one line.
    lines: HashMap<Option<[usize; 3]>, Vec<usize>>,
    /// The probes that the article uses.
    used: foldhash::HashSet<usize>,
    /// What each sheet's records become under another value.
    swapped: RefCell<Swaps>,
}

fn line(number: &Number, axis: usize) -> Option<[usize; 3]> {
    number.cell.as_ref().map(|_| [number.block, axis, number.at[axis]])
}

impl Pair {
    pub fn is_share(&self) -> bool {
        matches!(self.picks[0], Pick::Counted(_))
    }

    /// Whether no figure beside the number shows which records the author's rule took, so that a miss is no error.
    pub fn is_unshown(&self) -> bool {
        self.is_share() || matches!(self.picks, [Pick::Own(..), Pick::Own(..)])
    }
}

impl Operand {
    fn exactly(value: f64, dimension: Dimension) -> Self {
        Self { value, dimension, span: [value; 2], written: value, is_wrong: false, number: None, origin: None }
    }
}

impl<'s> Operands<'s> {
    pub fn new(search: &'s Search<'s>) -> Self {
        let (mut lines, mut used) = (HashMap::<_, Vec<usize>>::default(), foldhash::HashSet::default());
        for (place, number) in search.numbers.iter().enumerate() {
            let Some(placement) = number.settled() else { continue };
            used.extend(placement.origin.as_ref().map(|(_, probe)| *probe));
            let axes = AXES.into_iter().filter(|axis| *axis == ROW || number.cell.is_some());
            axes.for_each(|axis| lines.entry(line(number, axis)).or_default().push(place));
        }
        Self { search, lines, used, swapped: RefCell::default() }
    }

    pub fn formula(&self, operand: &Operand) -> (Formula, Vec<Choice>) {
        match (operand.number.and_then(|it| self.search.numbers[it].settled()), &operand.origin) {
            (Some(placement), _) => (placement.formula.clone(), placement.choices.clone()),
            (_, Some((sheet, probe))) => (self.search.catalogue.formula(sheet, *probe), sheet.choices.clone()),
            _ => (Formula::Setting(operand.value.to_string()), Vec::new()),
        }
    }

    fn of_number(&self, place: usize) -> Option<Operand> {
        let (number, it) = (&self.search.numbers[place], self.search.numbers[place].settled()?);
        let (span, is_wrong) =
            (number.digits.coarse().span().map(|end| end * it.scale.size), it.status == NumberStatus::Wrong);
        Some(Operand {
            span,
            written: if is_wrong { it.value } else { number.written()? },
            is_wrong,
            number: Some(place),
            origin: it.origin.clone(),
            ..Operand::exactly(it.value, it.scale.dimension)
        })
    }

    fn of_records(&self, sheet: &Rc<Sheet>, probe: usize) -> Option<Operand> {
        let (value, dimension) =
            (self.search.catalogue.value(sheet, probe)?, self.search.catalogue.probes[probe].dimension);
        Some(Operand { origin: Some((sheet.clone(), probe)), ..Operand::exactly(value, dimension) })
    }

    /// The nearest settled numbers of its row or column.
    fn beside(&self, own: usize, axis: usize) -> Vec<(Pick, Operand)> {
        let (numbers, number) = (&self.search.numbers, &self.search.numbers[own]);
        let line = self
            .lines
            .get(&line(number, axis))
            .filter(|_| axis == ROW || number.cell.is_some())
            .map_or(&[][..], |it| it);
        let middle = line.partition_point(|it| *it < own);
        let near = line[middle.saturating_sub(MOST)..(middle + MOST).min(line.len())].iter().filter(|it| {
            **it != own
                && (number.cell.is_some()
                    || numbers[**it].numeral.range.start.abs_diff(number.numeral.range.start) < REACH)
        });
        let place =
            |it: usize| if number.cell.is_some() { [numbers[it].at[1 - axis], numbers[it].position] } else { [it, 0] };
        near.filter_map(|it| Some((Pick::Beside(axis, place(*it)), self.of_number(*it)?))).collect()
    }

    /// A factor that `is_fitted` goes only with the figures beside the number.
    pub fn pairs(&self, own: usize, is_fitted: bool) -> Vec<Pair> {
        let (search, number, mut pairs) = (self.search, &self.search.numbers[own], Vec::new());
        let mut add = |first: &(Pick, Operand), seconds: Vec<(Pick, Operand, f64)>, odds: f64| {
            let pair = |(pick, second, own): (Pick, Operand, f64)| Pair {
                picks: [first.0, pick],
                operands: [first.1.clone(), second],
                odds: odds * own,
            };
            pairs.extend(seconds.into_iter().map(pair));
        };
        for axis in AXES {
            let beside = self.beside(own, axis);
            for (place, first) in beside.iter().enumerate() {
                let of_sentence = |it: &Operand| it.number.is_some_and(|it| search.numbers[it].block == number.block);
                let later = beside[place + 1..].iter().map(|(pick, it)| {
                    let odds = match first.1.origin.as_ref().zip(it.origin.as_ref()) {
                        Some((a, b)) if a.1 == b.1 => 1.0,
                        Some((a, b)) if a.0.fingerprint == b.0.fingerprint => 0.2,
                        _ => 0.03,
                    };
                    (*pick, it.clone(), if of_sentence(it) { odds } else { 0.3 * odds })
                });
                let odds = if of_sentence(&first.1) { 1.0 } else { 0.3 };
                let baselines = if is_fitted { self.settings(own) } else { self.baselines(own, &first.1) };
                add(first, later.chain(baselines).chain(self.in_line(first, own)).collect(), odds);
            }
        }
        if is_fitted {
            return pairs;
        }
        let (catalogue, odds) = (search.catalogue, search.odds_of(number));
        let odds = |probe: usize| odds.of(probe) * if self.used.contains(&probe) { 1.0 } else { 0.2 };
        let mut probes = Vec::from_iter(
            (0..catalogue.probes.len()).filter(|it| catalogue.probes[*it].is_as_named() && odds(*it) > 0.0),
        );
        probes.sort_by(|a, b| odds(*b).total_cmp(&odds(*a)));
        let most = probes.first().map_or(1.0, |it| odds(*it));
        for (rank, (sheet, chance)) in
            search.records[own].iter().take(if number.cell.is_some() { 3 } else { MOST }).enumerate()
        {
            let open = key(Vec::from_iter(sheet.choices.iter().filter(|it| !number.options.usual.contains(it))));
            let figures = probes.iter().take(MOST).filter_map(|it| Some((*it, self.of_records(sheet, *it)?)));
            for (probe, first) in figures {
                let mut seconds = self.baselines(own, &first);
                // Means add up, as those of tokens in and tokens out do. Medians do not.
                let is_kin = |it: &&usize| {
                    let [own, other] = [probe, **it].map(|it| catalogue.probes[it]);
                    let definition = Definition { measure: own.definition.measure, ..other.definition };
                    rank == 0
                        && **it > probe
                        && matches!(definition.statistic, Statistic::Mean | Statistic::Total)
                        && (own.definition, own.custom) == (definition, other.custom)
                };
                let kin = probes.iter().filter(is_kin).take(MOST);
                seconds.extend(kin.filter_map(|it| {
                    Some((Pick::Own(open, *it), self.of_records(sheet, *it)?, 0.3 * odds(*it) / most))
                }));
                add(&(Pick::Own(open, probe), first), seconds, 0.5 * chance * odds(probe) / most);
            }
        }
        pairs.extend(self.shares(own).into_iter().flatten());
        pairs
    }

    /// How many of a cell's records have each value of a label, against how many there are. Its column may name the value.
    fn shares(&self, own: usize) -> Option<Vec<Pair>> {
        let (catalogue, number) = (self.search.catalogue, &self.search.numbers[own]);
        let (sheet, _) = self.search.records[own].first().filter(|_| number.cell.is_some())?;
        let count = catalogue.probes.iter().position(|it| it.part == Some(FigurePart::N))?;
        let (named, mut pairs) = (number.options.named(), Vec::new());
        for (label, _) in
            catalogue.study.labels().filter(|(id, _)| !id.has_meaning() && catalogue.study.table.varies(*id))
        {
            let whole = catalogue.sheet(sheet.choices.iter().copied().filter(|it| it.0 != label))?;
            let (all, parts) = (self.of_records(&whole, count)?, catalogue.parts(&whole, label));
            for part in parts.iter() {
                let choice = part.choice(label)?;
                let odds = match named.contains(&choice) {
                    true => 0.3,
                    false if parts.len() <= MOST_COUNTED && sheet.choice(label).is_none() => 0.03,
                    false => continue,
                };
                let counted = Operand {
                    origin: Some((part.clone(), count)),
                    ..Operand::exactly(part.records() as f64, Dimension::Count)
                };
                let picks = [Pick::Counted(choice), Pick::Swapped((label, None))];
                pairs.push(Pair { picks, operands: [counted, all.clone()], odds });
            }
        }
        Some(pairs)
    }

    /// The values of a cell's labels that are numbers. A run's number is a name, and no amount.
    fn settings(&self, own: usize) -> Vec<(Pick, Operand, f64)> {
        let records = self.search.records[own].first().filter(|_| self.search.numbers[own].cell.is_some());
        let setting = |(label, value): &Choice| {
            let size = self.search.catalogue.study.raw((*value)?).parse().ok()?;
            Some((Pick::Setting(*label), Operand::exactly(size, Dimension::Number), 0.3))
        };
        let choices = records.into_iter().flat_map(|(sheet, _)| &sheet.choices);
        choices.filter(|(label, _)| *label != LabelId::RUN).filter_map(setting).collect()
    }

    /// Those, and the same figure under each other value of a label.
    fn baselines(&self, own: usize, first: &Operand) -> Vec<(Pick, Operand, f64)> {
        let (catalogue, number, mut found) = (self.search.catalogue, &self.search.numbers[own], self.settings(own));
        let Some(((sheet, probe), whole)) = first.origin.as_ref().zip(catalogue.sheet([])) else { return found };
        let named = number.options.named();
        for (label, _) in sheet.choices.iter().filter(|(label, _)| *label != LabelId::ENVIRONMENT) {
            let parts = catalogue.parts(&whole, *label);
            let values = parts.iter().filter_map(|it| it.choice(*label)).enumerate();
            for (_, choice) in
                values.filter(|(place, it)| *place < MOST || place + 1 == parts.len() || named.contains(it))
            {
                let swapped = self.swap(sheet, choice);
                let odds = if named.contains(&choice) { 1.0 } else { 1.0 / (parts.len() - 1).clamp(1, MOST) as f64 };
                let odds = if *label == LabelId::MODE { odds } else { 0.5 * odds };
                found.extend(
                    swapped
                        .and_then(|it| self.of_records(&it, *probe))
                        .map(|it| (Pick::Swapped((*label, Some(choice))), it, odds)),
                );
            }
        }
        found
    }

    fn swap(&self, sheet: &Rc<Sheet>, choice @ (label, _): Choice) -> Option<Rc<Sheet>> {
        let without = |other: LabelId| {
            let kept = sheet.choices.iter().copied().filter(|it| it.0 != label && it.0 != other);
            self.search.catalogue.sheet(kept.chain([choice]))
        };
        // A serial baseline has no value for the threads.
        let mut dropped =
            [label].into_iter().chain(sheet.choices.iter().map(|it| it.0).filter(|_| label == LabelId::MODE));
        self.swapped
            .borrow_mut()
            .entry((Rc::as_ptr(sheet), choice))
            .or_insert_with(|| dropped.find_map(without))
            .clone()
    }

    /// In a table, the baseline is among the first of its kind, the least or the greatest, or the one before.
    fn in_line(&self, (pick, first): &(Pick, Operand), own: usize) -> Vec<(Pick, Operand, f64)> {
        let numbers = &self.search.numbers;
        let (Pick::Beside(axis, _), Some(place), Some(_)) = (pick, first.number, &numbers[own].cell) else {
            return Vec::new();
        };
        let line = self.lines[&line(&numbers[place], 1 - axis)].iter().copied();
        let kin = Vec::from_iter(line.filter(|it| numbers[*it].position == numbers[place].position));
        let by_size = |a: &&usize, b: &&usize| numbers[**a].digits.number.total_cmp(&numbers[**b].digits.number);
        let fixed = indexmap::IndexSet::<_>::from_iter(
            kin.iter().take(MOST).chain(kin.iter().min_by(by_size)).chain(kin.iter().max_by(by_size)),
        );
        let previous = kin.iter().rfind(|it| **it < place).map(|it| (Pick::Previous, *it));
        let picked = fixed.into_iter().map(|it| (Pick::Fixed(*it), *it)).chain(previous);
        let nothing = (Pick::Nothing, Operand::exactly(1.0, Dimension::Number), 1.0);
        picked.filter_map(|(pick, it)| Some((pick, self.of_number(it)?, 0.1))).chain([nothing]).collect()
    }
}
