//! Decides what a diff judges, at what level, and what its rows come to. Pairs are `[before, after]`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::flaws::Flaws;
use super::matching::{self, Circumstance, Facing};
use super::row::{Change, DiffRow, RowJudge};
use crate::analysis::evaluator::Evaluator;
use crate::stats::{Level, Percentile};
use crate::study::{Direction, Measure, MeasureId, Text, Unit};
use crate::{Error, Result};

/// What a diff is asked.
#[derive(Debug, Clone)]
pub struct Gate {
    /// The modes to set against each other. Without any, each mode of the study's side 0 faces itself on side 1.
    pub pairs: Vec<[Text; 2]>,
    /// Without any, the main measure and the scores. Records with none of those go by another that has a direction.
    pub measures: Vec<MeasureId>,
    /// For the measures whose own direction is not known.
    pub better: Option<Direction>,
    /// The share by which a figure may get worse.
    pub allowed: f64,
    /// What all the rows share.
    pub level: Level,
}

#[derive(Debug)]
pub struct Diff {
    pub rows: Vec<DiffRow>,
    /// Of each row.
    pub level: Level,
    pub allowed: f64,
    /// The modes from before that have nothing to face.
    pub missing: Vec<Text>,
    /// The places among the study's notices of those that keep it from passing.
    pub flaws: Vec<usize>,
    /// The slow tails that some row had the records for. One is listed only if it does not pass.
    pub judged_tails: BTreeSet<Percentile>,
    pub circumstances: Vec<Circumstance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiffOutcome {
    Passed,
    /// A regression or a rise in failures is shown.
    Failed,
    /// Something could not be judged.
    Incomplete,
}

impl Default for Gate {
    fn default() -> Self {
        Self { pairs: Vec::new(), measures: Vec::new(), better: None, allowed: 0.0, level: Level::STANDARD }
    }
}

impl Diff {
    pub fn of(evaluator: &Evaluator, gate: &Gate) -> Result<Self> {
        let by_mode = matching::facing(evaluator, &gate.pairs);
        let unmatched = by_mode.iter().filter(|groups| !groups.iter().any(Facing::is_matched));
        let missing = unmatched.filter_map(|groups| groups.iter().find(|it| !it.rows[0].is_empty()));
        let missing = missing.map(|facing| facing.sides[0].mode).collect();

        let mut asked = Vec::new();
        for facing in by_mode.iter().flatten() {
            for measure in gate.measures_of(evaluator, facing) {
                asked.push((facing, measure, gate.direction(evaluator, measure)?));
            }
        }
        if asked.is_empty() {
            return Err(Error::new("there is nothing to compare: no record is of a normal case"));
        }
        let compared = asked.iter().filter(|(facing, ..)| facing.is_matched()).count();
        // Only half of the gaps between sittings point the way that fails a gate.
        let level = gate.level.shared_among(compared).with_outliers(compared.div_ceil(2));
        let flaws = Flaws::of(evaluator.study);
        let judge = RowJudge { evaluator, flaws: &flaws, level, lenient: Level::STANDARD, allowed: gate.allowed };
        let judged_tails = asked.iter().filter_map(|(facing, measure, _)| judge.slow_tail(facing, *measure)).collect();
        let rows = asked.into_par_iter().flat_map_iter(|(facing, measure, better)| judge.rows(facing, measure, better));
        let (rows, circumstances) = (rows.collect(), matching::circumstances(evaluator));
        Ok(Self { rows, level, allowed: gate.allowed, missing, flaws: flaws.notices, judged_tails, circumstances })
    }

    pub fn outcome(&self) -> DiffOutcome {
        let has_doubts = self.rows.iter().any(|row| row.doubt.is_some());
        match () {
            _ if self.rows.iter().any(DiffRow::fails) => DiffOutcome::Failed,
            _ if has_doubts || !self.flaws.is_empty() || !self.has_measurements() => DiffOutcome::Incomplete,
            _ => DiffOutcome::Passed,
        }
    }

    /// Whether any row has a figure on both sides.
    pub fn has_measurements(&self) -> bool {
        self.rows.iter().any(|row| row.values.iter().all(Option::is_some))
    }

    /// Whether more records would leave the outcome as it is: a row fails, or each, with its cells, is shown to be within the limit.
    pub fn is_settled(&self) -> bool {
        let is_open = |row: &DiffRow| {
            row.worst_in_a_cell.unwrap_or(0.0).max(row.worst) > self.allowed
                && row.values[1].is_some_and(f64::is_finite)
        };
        self.rows.iter().any(DiffRow::fails) || !self.rows.iter().any(is_open)
    }

    /// The rows that were compared and are no regression, from the least that could have gone unseen to the most.
    pub fn unseen(&self) -> Vec<&DiffRow> {
        let passed = self.rows.iter().filter(|row| row.change != Change::Regression && row.comparison.is_some());
        let mut rows = Vec::from_iter(passed);
        rows.sort_by(|a, b| a.worst.total_cmp(&b.worst));
        rows
    }
}

fn is_score(measure: &Measure) -> bool {
    matches!((measure.unit, measure.better), (Unit::Flag | Unit::Number, Direction::Higher))
}

impl Gate {
    fn measures_of(&self, evaluator: &Evaluator, facing: &Facing) -> Vec<MeasureId> {
        let study = evaluator.study;
        let is_held =
            |measure: &MeasureId| facing.rows.iter().flatten().any(|row| study.table.value(*measure, *row).is_some());
        let mut held = Vec::from_iter(self.measures.iter().copied().filter(is_held));
        let usual = self.measures.first().copied().unwrap_or_else(|| study.main_measure());
        if self.measures.is_empty() {
            let directed = study.measures().filter(|(_, measure)| measure.better != Direction::Unknown);
            let first = [usual].into_iter().chain(directed.map(|(id, _)| id)).find(is_held);
            // Without a time a speed stands in for it, wherever its column stands.
            let speeds =
                study.measures().filter(|(_, it)| (it.unit, it.better) == (Unit::PerSecond, Direction::Higher));
            let speed = speeds.map(|(id, _)| id).find(is_held).filter(|_| first != Some(MeasureId::ELAPSED));
            let others = study.measures().filter(|(id, it)| Some(*id) != first && (is_score(it) || Some(*id) == speed));
            held.extend(first.into_iter().chain(others.map(|(id, _)| id).filter(is_held)));
        }
        // A row with no values may still show failures.
        if held.is_empty() { vec![usual] } else { held }
    }

    fn direction(&self, evaluator: &Evaluator, measure: MeasureId) -> Result<Direction> {
        let measure = evaluator.study.measure(measure);
        Some(measure.better).filter(|better| *better != Direction::Unknown).or(self.better).ok_or_else(|| {
            let name = &measure.name;
            Error::new(format!("nothing says which way `{name}` should go; add --better lower or --better higher"))
        })
    }
}
