//! Judges each row of a diff, at a level that all the rows share. Pairs are `[before, after]`.

use rayon::prelude::*;

use super::matching::{self, Circumstance, Facing};
use crate::analysis::comparison::Comparison;
use crate::analysis::evaluator::Evaluator;
use crate::analysis::figure::{Contrast, Figure, Lack};
use crate::analysis::statistic::Statistic;
use crate::stats::{Level, Verdict, count_rose};
use crate::study::{Condition, Direction, MeasureId, RunId, Text};
use crate::{Error, Result};

/// So many times the share that failed in the worst run before is no burst of the same trouble.
const FAR_MORE_FAILURES: f64 = 3.0;

/// What a diff is asked.
#[derive(Debug, Clone, Default)]
pub struct Gate {
    /// Without any, each row is of the main measure, or of another with a direction if it lacks that one.
    pub measures: Vec<MeasureId>,
    /// For the measures whose own direction is not known.
    pub better: Option<Direction>,
    /// The share by which a figure may get worse.
    pub allowed: f64,
}

#[derive(Debug)]
pub struct Diff {
    pub rows: Vec<DiffRow>,
    pub level: Level,
    pub allowed: f64,
    /// The modes from before that have nothing to face.
    pub missing: Vec<Text>,
    pub circumstances: Vec<Circumstance>,
}

#[derive(Debug)]
pub struct DiffRow {
    pub modes: [Text; 2],
    pub group: Vec<Condition>,
    pub measure: MeasureId,
    pub better: Direction,
    pub statistic: Statistic,
    pub values: [Option<f64>; 2],
    /// With after as `a`. `None` where only one side has the row.
    pub comparison: Option<Comparison>,
    pub change: Change,
    /// The largest share by which it may have got worse, as far as the records tell. Infinite where they set no bound.
    pub worst: f64,
    /// `None` where a side cannot say that a record failed.
    pub failures: Option<Failures>,
}

/// From the gravest to the least so.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Shown to be worse by more than is allowed.
    Regression,
    Removed,
    /// Shown to be worse, but not by more than is allowed.
    Worse,
    Better,
    /// The records give no interval.
    Unjudged,
    Inconclusive,
    Added,
}

#[derive(Debug, Clone, Copy)]
pub struct Failures {
    pub failed: [u64; 2],
    pub records: [u64; 2],
    pub rose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiffOutcome {
    Passed,
    /// A regression or a rise in failures is shown.
    Failed,
    Incomplete,
}

impl DiffRow {
    pub fn failures_rose(&self) -> bool {
        self.failures.is_some_and(|failures| failures.rose)
    }

    pub fn fails(&self) -> bool {
        self.change == Change::Regression || self.failures_rose()
    }
}

impl Diff {
    /// The study's side 0 is before, and its side 1 after.
    pub fn of(evaluator: &Evaluator, gate: &Gate) -> Result<Self> {
        let by_mode = matching::facing(evaluator);
        let has = |facing: &Facing, side: usize| !facing.rows[side].is_empty();
        let is_matched = |facing: &Facing| has(facing, 0) && has(facing, 1);
        let unmatched = by_mode.iter().filter(|groups| !groups.iter().any(is_matched));
        let missing = unmatched.filter_map(|groups| groups.iter().find(|it| has(it, 0))).map(|it| it.sides[0].mode);

        let mut asked = Vec::new();
        for facing in by_mode.iter().flatten() {
            for measure in gate.measures_of(evaluator, facing) {
                asked.push((facing, measure, gate.direction(evaluator, measure)?));
            }
        }
        if asked.is_empty() {
            return Err(Error::new("there is nothing to compare: no record is of a normal case"));
        }
        let level = Level::STANDARD.shared_among(asked.iter().filter(|(facing, ..)| is_matched(facing)).count());
        let judge = RowJudge { evaluator, level, allowed: gate.allowed };
        let rows = asked.into_par_iter().flat_map_iter(|(facing, measure, better)| judge.rows(facing, measure, better));
        let rows = rows.collect();
        let (missing, circumstances) = (missing.collect(), matching::circumstances(evaluator));
        Ok(Self { rows, level, allowed: gate.allowed, missing, circumstances })
    }

    pub fn outcome(&self) -> DiffOutcome {
        match () {
            _ if self.rows.iter().any(DiffRow::fails) => DiffOutcome::Failed,
            _ if !self.missing.is_empty() => DiffOutcome::Incomplete,
            _ => DiffOutcome::Passed,
        }
    }

    /// How large a regression could have gone unseen: in the middle row of those with a bound, and in the worst.
    pub fn unseen(&self) -> Option<(f64, &DiffRow)> {
        let passed = self.rows.iter().filter(|row| row.change != Change::Regression && row.worst.is_finite());
        let mut rows = Vec::from_iter(passed);
        rows.sort_by(|a, b| a.worst.total_cmp(&b.worst));
        Some((rows.get(rows.len() / 2)?.worst, rows.last()?))
    }
}

impl Gate {
    fn measures_of(&self, evaluator: &Evaluator, facing: &Facing) -> Vec<MeasureId> {
        let study = evaluator.study;
        let is_held =
            |measure: &MeasureId| facing.rows.iter().flatten().any(|row| study.table.value(*measure, *row).is_some());
        let mut held = Vec::from_iter(self.measures.iter().copied().filter(is_held));
        let usual = self.measures.first().copied().unwrap_or_else(|| study.main_measure());
        if self.measures.is_empty() && !is_held(&usual) {
            let directed = study.measures().filter(|(_, measure)| measure.better != Direction::Unknown);
            held.extend(directed.map(|(id, _)| id).find(is_held));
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

struct RowJudge<'e> {
    evaluator: &'e Evaluator<'e>,
    level: Level,
    allowed: f64,
}

impl RowJudge<'_> {
    fn compare(&self, facing: &Facing, measure: MeasureId, statistic: Statistic) -> Comparison {
        let [b, a] = facing.sides.clone().map(|of| Figure { measure, statistic, of });
        self.evaluator.compare(&Contrast { a, b, level: self.level }).0
    }

    /// The row and, if that passes, those of its cases that fail. A median does not move when a few cases break.
    fn rows(&self, facing: &Facing, measure: MeasureId, better: Direction) -> Vec<DiffRow> {
        let whole = self.row(facing, measure, better);
        let cases = if whole.fails() { Vec::new() } else { matching::by_case(self.evaluator, facing) };
        let judge = Self { level: self.level.shared_among(cases.len()), ..*self };
        let broken = cases.iter().map(|case| judge.row(case, measure, better)).filter(DiffRow::fails);
        std::iter::once(whole).chain(broken).collect()
    }

    fn row(&self, facing: &Facing, measure: MeasureId, better: Direction) -> DiffRow {
        let (evaluator, statistic) = (self.evaluator, self.evaluator.usual(measure));
        let [had, has] = facing.rows.each_ref().map(|rows| !rows.is_empty());
        let comparison = (had && has).then(|| self.compare(facing, measure, statistic));
        let alone = |of| evaluator.point(&Figure { measure, statistic, of }, evaluator.study.config.quantile);
        let values = match comparison.as_ref().and_then(|it| it.difference) {
            Some(difference) => [Some(difference.figures[1]), Some(difference.figures[0])],
            None => facing.sides.clone().map(alone),
        };
        let [least, worst] = comparison.as_ref().and_then(|it| worsening(it, better)).unwrap_or([0.0, f64::INFINITY]);
        let worse = if better == Direction::Higher { Verdict::Lower } else { Verdict::Higher };
        let change = match comparison.as_ref().map(|it| it.verdict) {
            None if had => Change::Removed,
            None => Change::Added,
            Some(Verdict::InsufficientData) => Change::Unjudged,
            Some(Verdict::Inconclusive) => Change::Inconclusive,
            Some(verdict) if verdict != worse => Change::Better,
            Some(_) if self.allowed == 0.0 || least > self.allowed => Change::Regression,
            Some(_) => Change::Worse,
        };
        DiffRow {
            modes: facing.sides.each_ref().map(|side| side.mode),
            group: facing.sides[0].conditions.clone(),
            failures: self.failures(facing),
            worst: if change == Change::Better { 0.0 } else { worst.max(0.0) },
            measure,
            better,
            statistic,
            values,
            comparison,
            change,
        }
    }

    fn failures(&self, facing: &Facing) -> Option<Failures> {
        let [before, after] = facing.sides.each_ref().map(|side| self.evaluator.counts(side));
        let counts = [before.filter(|it| !it.assumes_answers)?, after.filter(|it| !it.assumes_answers)?];
        let failed = counts.map(|counts| counts.records - counts.success.k);
        let records = counts.map(|counts| counts.records);
        // Failures come in bursts, so the counts are not enough where there were nearly as many before.
        let rose = count_rose(failed, records, self.level) && {
            let comparison = self.compare(facing, MeasureId::ELAPSED, Statistic::Success);
            let of_run = |run: &RunId| self.evaluator.counts(&facing.sides[0].in_runs(&[*run]));
            let usual = facing.sides[0].runs.iter().filter_map(of_run).map(|it| 1.0 - it.success.share());
            let now = comparison.difference.map_or(0.0, |difference| 1.0 - difference.figures[0]);
            comparison.verdict == Verdict::Lower
                || matches!(comparison.lack, Some(Lack::Records(_)))
                || now > FAR_MORE_FAILURES * usual.fold(0.0, f64::max)
        };
        Some(Failures { failed, records, rose })
    }
}

/// The least and the most by which the figure got worse, as shares of what it was.
fn worsening(comparison: &Comparison, better: Direction) -> Option<[f64; 2]> {
    let difference = comparison.headline()?;
    let ends = match difference.relative {
        Some(relative) => [relative.lo?, relative.hi?],
        // From 0, any step is infinite. So is one to a failure, or from it.
        None => [difference.estimate.lo?, difference.estimate.hi?].map(|end| match end / difference.figures[1].abs() {
            _ if end == 0.0 || end.is_infinite() => end,
            share => share,
        }),
    };
    Some(if better == Direction::Higher { [-ends[1], -ends[0]] } else { ends })
}
