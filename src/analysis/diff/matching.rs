//! Finds the records that face each other: modes by name, and their groups by label. Pairs are `[before, after]`.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use crate::analysis::evaluator::Evaluator;
use crate::analysis::figure::Selection;
use crate::analysis::grouping::{conditions, in_order};
use crate::stats::{MIN_CASES, MIN_RECORDS, MIN_UNITS};
use crate::study::{Class, Condition, LabelId, LabelKind, Row, Run, RunId, Study, Text};

/// Runs that differ in one of these are no repeats of each other.
const OF_RUNS: [LabelId; 2] = [LabelId::ENVIRONMENT, LabelId::PHASE];
/// Each `report run` has its own, so a change in it says nothing.
const SEED: &str = "seed";

/// One group of one mode. A side that lacks it has no runs.
pub(super) struct Facing {
    pub sides: [Selection; 2],
    pub rows: [Vec<Row>; 2],
}

impl Facing {
    pub fn is_matched(&self) -> bool {
        self.rows.iter().all(|rows| !rows.is_empty())
    }
}

/// A label with one value before and another after, which may explain a change as well as the code does.
#[derive(Debug, Clone, PartialEq)]
pub struct Circumstance {
    pub label: LabelId,
    pub values: [Text; 2],
}

/// Each side's rows, each with its run.
type Sides = [Vec<(RunId, Row)>; 2];

/// The groups of each pair of modes. Without pairs, those of each mode on the study's two sides, in its order.
pub(super) fn facing(evaluator: &Evaluator, pairs: &[[Text; 2]]) -> Vec<Vec<Facing>> {
    let study = evaluator.study;
    let differ_in_a_side = |label: &LabelId| {
        let value = |run: &Run| if *label == LabelId::PHASE { run.phase } else { run.environment };
        let found: IndexSet<_> = study.runs.iter().map(|run| (run.side, value(run))).collect();
        (0..2).any(|side| found.iter().filter(|(it, _)| *it == side).count() > 1)
    };
    let of_runs = Vec::from_iter(OF_RUNS.into_iter().filter(differ_in_a_side));
    let far_apart = evaluator.grouping(&Vec::from_iter(0..study.runs.len()));
    let (modes, in_sides) = match pairs {
        [] => (lone_files(study).map_or_else(|| study.modes().map(|mode| [mode; 2]).collect(), |it| vec![it]), [0, 1]),
        _ => (pairs.to_vec(), [0, 0]),
    };
    let of_mode = |modes: [Text; 2]| {
        let sides = [0, 1].map(|side| rows_of(study, modes[side], in_sides[side]));
        let labels = labels_for(evaluator, &sides, of_runs.clone(), &far_apart);
        let mut groups = grouped(study, &sides, &labels);
        groups.sort_by(|a, _, b, _| in_order(study, a, b));
        let faced =
            |(values, sides): (Vec<Option<Text>>, Sides)| face(modes, conditions(study, &labels, &values), sides);
        groups.into_iter().map(faced).collect()
    };
    modes.into_par_iter().map(of_mode).collect()
}

/// Each cell that both sides repeat often enough to be judged alone, each such that only before has, and `strays`.
///
/// `of_cells` are the labels of the like-for-like comparison. A case makes a cell even where it pairs no records.
pub(super) fn by_cell(
    evaluator: &Evaluator,
    whole: &Facing,
    of_cells: &[LabelId],
    strays: &[&[Condition]],
) -> Vec<Facing> {
    let study = evaluator.study;
    let has_cases = !study.pooled.contains(&LabelId::CASE) && study.label(LabelId::CASE).kind != LabelKind::Unique;
    let case = Some(LabelId::CASE).filter(|case| has_cases && study.table.varies(*case) && !of_cells.contains(case));
    let labels = Vec::from_iter(of_cells.iter().copied().chain(case));
    if labels.is_empty() {
        return Vec::new();
    }
    let sides = whole.sides.each_ref().map(|side| {
        let of_run = |run: &RunId| Vec::from_iter(evaluator.rows(side, *run).iter().map(|row| (*run, *row)));
        side.runs.iter().flat_map(of_run).collect()
    });
    let mut cells = grouped(study, &sides, &labels);
    let are_several = cells.len() > 1;
    // Labels that share no value only say which side a record is on, so no work is missing by them.
    let is_lost = |after: &[_]| after.is_empty() && case.is_none();
    let is_stray = |values: &[Option<Text>]| strays.iter().any(|it| **it == conditions(study, &labels, values));
    cells.retain(|values, [before, after]| {
        let is_repeated = before.len() >= MIN_UNITS && (after.len() >= MIN_UNITS || is_lost(after));
        are_several && (is_repeated || is_stray(values))
    });
    let faced = |(values, sides): (Vec<Option<Text>>, Sides)| {
        let conditions = [whole.sides[0].conditions.clone(), conditions(study, &labels, &values)].concat();
        face(whole.sides.each_ref().map(|side| side.mode), conditions, sides)
    };
    cells.into_iter().map(faced).collect()
}

fn face(modes: [Text; 2], conditions: Vec<Condition>, sides: Sides) -> Facing {
    let selection = |side: usize| {
        let runs = Vec::from_iter(sides[side].chunk_by(|a, b| a.0 == b.0).map(|alike| alike[0].0));
        Selection { conditions: conditions.clone(), ..Selection::new(modes[side], &runs) }
    };
    Facing { sides: [0, 1].map(selection), rows: sides.map(|rows| rows.into_iter().map(|(_, row)| row).collect()) }
}

/// A load tool's file names no mode, so two such files face each other whatever they are called.
fn lone_files(study: &Study) -> Option<[Text; 2]> {
    let only_mode = |side: usize| {
        let mut cells = study.runs.iter().filter(|run| run.side == side).flat_map(|run| &run.modes);
        let first = cells.next()?;
        let path = study.raw(study.input_of(*first.rows(Class::All).first()?).path);
        let suffix = path.rsplit('/').next()?.strip_prefix(study.raw(first.mode))?;
        ((suffix.is_empty() || suffix.starts_with('.')) && cells.all(|it| it.mode == first.mode)).then_some(first.mode)
    };
    Some([only_mode(0)?, only_mode(1)?])
}

fn rows_of(study: &Study, mode: Text, side: usize) -> Vec<(RunId, Row)> {
    let runs = study.runs_with(mode).filter(|run| study.runs[*run].side == side);
    let records = runs.filter_map(|run| Some((run, study.records(run, mode)?)));
    records.flat_map(|(run, records)| records.rows(Class::Normal).iter().map(move |row| (run, *row))).collect()
}

fn grouped(study: &Study, sides: &Sides, labels: &[LabelId]) -> IndexMap<Vec<Option<Text>>, Sides> {
    let (mut groups, mut values) = (IndexMap::<Vec<Option<Text>>, Sides>::new(), Vec::new());
    for (side, (run, row)) in (0..2).flat_map(|side| sides[side].iter().map(move |it| (side, *it))) {
        values.clear();
        values.extend(labels.iter().map(|label| study.table.label(*label, row)));
        let place =
            groups.get_index_of(&values).unwrap_or_else(|| groups.insert_full(values.clone(), Sides::default()).0);
        groups[place][side].push((run, row));
    }
    groups
}

/// Adds each label that tells this mode's work apart, so that a regression at one size cannot hide among the others.
///
/// A label whose groups would be too small for any verdict is left to the evaluator, which still looks at its mix.
fn labels_for(evaluator: &Evaluator, sides: &Sides, mut labels: Vec<LabelId>, far_apart: &[LabelId]) -> Vec<LabelId> {
    let study = evaluator.study;
    let (of_work, records) = (evaluator.labels_of_work(), sides[0].len() + sides[1].len());
    let cases = Some(LabelId::CASE).filter(|case| !of_work.contains(case) && !study.pooled.contains(case));
    // Each parameter of a microbenchmark makes a benchmark of its own.
    let are_parameters = study.measure(study.main_measure()).is_batch_mean;
    let mut count = grouped(study, sides, &labels).len();
    let candidates: IndexSet<LabelId> = study.by.iter().chain(of_work).copied().chain(cases).collect();
    for label in candidates.into_iter().filter(|label| study.table.varies(*label)) {
        let groups = grouped(study, sides, &[&labels[..], &[label]].concat());
        let in_groups_of = |fewest: usize| {
            let large = groups.values().filter(|[before, after]| before.len().min(after.len()) >= fewest);
            large.map(|[before, after]| before.len() + after.len()).sum::<usize>()
        };
        let can_be_judged = 2 * in_groups_of(MIN_RECORDS) >= records;
        let splits = match () {
            _ if study.by.contains(&label) => true,
            // Many cases are a sample of the work, and are judged together.
            _ if cases == Some(label) => can_be_judged && groups.len() < MIN_CASES * count,
            // A label with no value in common, such as a commit, only says which side a record is on.
            _ if are_parameters => in_groups_of(1) > 0,
            // A wide gap earns a verdict from half the usual records.
            _ => can_be_judged || (far_apart.contains(&label) && 2 * in_groups_of(MIN_RECORDS / 2) >= records),
        };
        if splits && groups.len() > count {
            labels.push(label);
            count = groups.len();
        }
    }
    labels
}

pub(super) fn circumstances(evaluator: &Evaluator) -> Vec<Circumstance> {
    let study = evaluator.study;
    let only_value = |label: LabelId, side: usize| {
        let rows = study.runs.iter().filter(|run| run.side == side).flat_map(|run| run.rows());
        let mut values = rows.map(|row| study.table.label(label, row));
        let first = values.next()??;
        values.all(|value| value == Some(first)).then_some(first)
    };
    let others = study.labels().filter(|(id, label)| !id.has_meaning() && label.name != SEED).map(|(id, _)| id);
    let labels = OF_RUNS.into_iter().chain(others).filter(|label| study.table.varies(*label));
    let found = |label| Some(Circumstance { label, values: [only_value(label, 0)?, only_value(label, 1)?] });
    labels.filter_map(found).filter(|it| it.values[0] != it.values[1]).collect()
}
