//! Judges one row of a diff: its change, its failures, and what keeps it from passing. Pairs are `[before, after]`.

use super::flaws::Flaws;
use super::matching::Facing;
use crate::analysis::comparison::{Comparison, LikeForLike};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::figure::{Contrast, Figure, Lack};
use crate::analysis::statistic::Statistic;
use crate::stats::{Difference, Level, MIN_CASES, Verdict, count_rose};
use crate::study::{Condition, Direction, LabelId, MeasureId, RunId, Text, Unit};

/// So many times the share that failed in the worst run before is no burst of the same trouble.
const FAR_MORE_FAILURES: f64 = 3.0;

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
    /// The same for any one of its cells, that are not listed. Infinite where some are too small to judge.
    pub worst_in_a_cell: Option<f64>,
    /// `None` where a side cannot say that a record failed.
    pub failures: Option<Failures>,
    /// Why a row that does not fail does not pass either.
    pub doubt: Option<Doubt>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Doubt {
    /// The later side lacks the row, or its measure.
    Missing,
    /// The later side's figure is that of a failure.
    Failed,
    /// The later side lacks some of its cases.
    CasesMissing,
    /// The later side has far fewer records, from a tool that writes none for a request without a reply.
    RecordsMissing,
    /// It measured well beyond the limit, and has no interval, or one that is beyond it but for the number of rows.
    Suspect,
}

#[derive(Debug, Clone, Copy)]
pub struct Failures {
    pub failed: [u64; 2],
    pub records: [u64; 2],
    pub rose: bool,
}

impl DiffRow {
    pub fn failures_rose(&self) -> bool {
        self.failures.is_some_and(|failures| failures.rose)
    }

    pub fn fails(&self) -> bool {
        self.change == Change::Regression || self.failures_rose()
    }

    pub fn passes(&self) -> bool {
        !self.fails() && self.doubt.is_none()
    }
}

#[derive(Clone, Copy)]
pub(super) struct RowJudge<'e> {
    pub evaluator: &'e Evaluator<'e>,
    pub flaws: &'e Flaws,
    pub level: Level,
    /// The level at which a regression is a reason to measure again.
    pub lenient: Level,
    pub allowed: f64,
}

impl RowJudge<'_> {
    fn compare(&self, facing: &Facing, measure: MeasureId, statistic: Statistic, level: Level) -> Comparison {
        let [b, a] = facing.sides.clone().map(|of| Figure { measure, statistic, of });
        self.evaluator.compare(&Contrast { a, b, level })
    }

    /// The comparison as a gate takes it.
    fn judged(&self, facing: &Facing, measure: MeasureId, statistic: Statistic, better: Direction) -> Comparison {
        let mut comparison = self.compare(facing, measure, statistic, self.level);
        // That one case or run got better does not excuse the whole.
        if comparison.lack.is_none() && comparison.headline().is_some_and(|it| it.verdict == worse(better)) {
            comparison.verdict = worse(better);
        }
        let is_understated = |side: usize| facing.sides[side].runs.iter().any(|it| self.flaws.understated.contains(it));
        let faster_side = usize::from(comparison.headline().is_some_and(|it| it.estimate.value < 0.0));
        if self.evaluator.study.measure(measure).unit == Unit::Time && is_understated(faster_side) {
            (comparison.verdict, comparison.difference) = (Verdict::InsufficientData, None);
            comparison.like_for_like = None;
        }
        comparison
    }

    fn change(&self, comparison: &Comparison, better: Direction) -> Change {
        match comparison.verdict {
            Verdict::InsufficientData => Change::Unjudged,
            Verdict::Inconclusive => Change::Inconclusive,
            verdict if verdict != worse(better) => Change::Better,
            _ if self.allowed == 0.0 || Worsening::of(comparison, better).least > self.allowed => Change::Regression,
            _ => Change::Worse,
        }
    }

    pub fn row(&self, facing: &Facing, measure: MeasureId, statistic: Statistic, better: Direction) -> DiffRow {
        let evaluator = self.evaluator;
        let comparison = facing.is_matched().then(|| self.judged(facing, measure, statistic, better));
        let alone = |of| evaluator.point(&Figure { measure, statistic, of }, evaluator.study.config.quantile);
        let values = match comparison.as_ref().and_then(|it| it.difference) {
            Some(difference) => [Some(difference.figures[1]), Some(difference.figures[0])],
            None => facing.sides.clone().map(alone),
        };
        let change = match &comparison {
            Some(comparison) => self.change(comparison, better),
            None if facing.rows[1].is_empty() => Change::Removed,
            None => Change::Added,
        };
        // Nothing is worse than a figure that is a failure, so there the answers are compared.
        let is_masked = comparison.as_ref().is_some_and(|it| match values[0].is_some_and(f64::is_infinite) {
            true => change != Change::Better,
            false => it.headline().is_some_and(|by_cell| by_cell.figures[1].is_infinite()),
        });
        // A few failures before leave the interval of a small sample open.
        let is_blurred = |it: &Comparison| {
            change == Change::Inconclusive && it.failed[1] > 0 && Worsening::of(it, better).measured > self.far_beyond()
        };
        let of_answers = (is_masked || comparison.as_ref().is_some_and(is_blurred)).then(|| {
            let [b, a] = facing.sides.each_ref().map(|side| Figure { measure, statistic, of: side.answered() });
            Worsening::of(&evaluator.compare(&Contrast { a, b, level: self.level }), better)
        });
        let worsening = of_answers.filter(|_| is_masked).or(comparison.as_ref().map(|it| Worsening::of(it, better)));
        let worst = worsening.map_or(f64::INFINITY, |it| it.most);
        let row = DiffRow {
            modes: facing.sides.each_ref().map(|side| side.mode),
            group: facing.sides[0].conditions.clone(),
            failures: self.failures(facing),
            worst: if change == Change::Better { 0.0 } else { worst.max(0.0) },
            worst_in_a_cell: None,
            doubt: None,
            measure,
            better,
            statistic,
            values,
            comparison,
            change,
        };
        // Too few answers for an interval must have taken twice as long.
        let is_worse = |it: &Worsening| match it.least.is_finite() {
            true => it.least > self.far_beyond(),
            false => it.measured > 1.0 + self.allowed,
        };
        let hidden = of_answers.filter(is_worse).map(|_| Doubt::Suspect);
        let doubt = if row.fails() { None } else { self.doubt(facing, &row).or(hidden) };
        DiffRow { doubt, worst: if doubt == Some(Doubt::RecordsMissing) { f64::INFINITY } else { row.worst }, ..row }
    }

    /// A change above this share is more than two sittings explain.
    fn far_beyond(&self) -> f64 {
        self.allowed + self.evaluator.study.config.between_runs
    }

    fn doubt(&self, facing: &Facing, row: &DiffRow) -> Option<Doubt> {
        let Some(comparison) = &row.comparison else {
            return (row.change == Change::Removed).then_some(Doubt::Missing);
        };
        let (study, far_beyond) = (self.evaluator.study, self.far_beyond());
        let [before, after] = [0, 1].map(|side| facing.rows[side].len() as f64 / facing.sides[side].runs.len() as f64);
        let is_silent = facing.sides[1].runs.iter().any(|run| self.flaws.silent.contains(run));
        let is_all_worse = |LikeForLike { won, .. }: &LikeForLike| {
            won.of >= MIN_CASES && won.of == if row.better == Direction::Higher { won.a } else { won.b }
        };
        let is_suspect = || match row.change {
            // A tail jumps about far more than a median does, so its bare value is no evidence.
            Change::Unjudged if !row.statistic.is_central() => {
                let figure = |of| self.evaluator.figure(&Figure { measure: row.measure, statistic: row.statistic, of });
                let [before, after] = facing.sides.clone().map(figure);
                let [lower, higher] = if row.better == Direction::Higher { [after, before] } else { [before, after] };
                let ends = lower.and_then(|it| it.estimate.hi).zip(higher.and_then(|it| it.estimate.lo));
                ends.is_some_and(|(most, least)| least > most * (1.0 + far_beyond))
            }
            Change::Unjudged => true,
            // A few cells of a record or two have no intervals, and their spread is no noise. A tick of the clock is.
            Change::Inconclusive
                if let Some(found) = comparison.over_cells().filter(|it| it.won.of < MIN_CASES && it.is_sampled()) =>
            {
                let worst = found.named.iter().filter(|(_, cell)| least_factor(cell, row.better, 0.0) > 1.0);
                let factors = Vec::from_iter(worst.map(|(_, cell)| least_factor(cell, row.better, comparison.step)));
                factors.iter().product::<f64>() > (1.0 + far_beyond).powf(factors.len() as f64)
            }
            // A few dear cases leave a mean undecided, however surely each case got worse.
            Change::Inconclusive
                if row.statistic == Statistic::Mean && comparison.over_cells().is_some_and(is_all_worse) =>
            {
                true
            }
            _ => {
                let alone =
                    Self { level: self.lenient, ..*self }.judged(facing, row.measure, row.statistic, row.better);
                self.change(&alone, row.better) == Change::Regression
            }
        };
        let measured = Worsening::of(comparison, row.better).measured;
        Some(match row.values {
            [_, Some(value)] if value.is_infinite() => Doubt::Failed,
            _ if row.failures.is_some_and(|it| it.failed[1] == it.records[1]) => Doubt::Failed,
            [Some(_), None] => Doubt::Missing,
            _ if comparison.left_out[1].records > 0 && !study.pooled.contains(&LabelId::CASE) => Doubt::CasesMissing,
            _ if is_silent && after * (1.0 + far_beyond) < before => Doubt::RecordsMissing,
            _ if measured > far_beyond && is_suspect() => Doubt::Suspect,
            _ => return None,
        })
    }

    fn failures(&self, facing: &Facing) -> Option<Failures> {
        let [before, after] = facing.sides.each_ref().map(|side| self.evaluator.counts(side));
        let counts = [before.filter(|it| !it.assumes_answers)?, after.filter(|it| !it.assumes_answers)?];
        let failed = counts.map(|counts| counts.records - counts.success.k);
        let records = counts.map(|counts| counts.records);
        // Failures come in bursts, so the counts are not enough where there were nearly as many before.
        let rose = count_rose(failed, records, self.level) && {
            let comparison = self.compare(facing, MeasureId::ELAPSED, Statistic::Success, self.level);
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

fn worse(better: Direction) -> Verdict {
    if better == Direction::Higher { Verdict::Lower } else { Verdict::Higher }
}

/// How many times worse a cell's figure got, less what one step of the clock explains.
pub(super) fn least_factor(cell: &Difference, better: Direction, step: f64) -> f64 {
    let [after, before] = cell.figures;
    let [higher, lower] = if better == Direction::Higher { [before, after] } else { [after, before] };
    higher / (lower + step)
}

/// How much worse a figure got, as shares of what it was.
#[derive(Clone, Copy)]
struct Worsening {
    least: f64,
    measured: f64,
    most: f64,
}

impl Worsening {
    fn of(comparison: &Comparison, better: Direction) -> Self {
        let Some(difference) = comparison.headline() else {
            return Self { least: f64::NEG_INFINITY, measured: 0.0, most: f64::INFINITY };
        };
        let share = |end: f64| match difference.relative {
            // From 0, any step is infinite. So is one to a failure, or from it.
            None if end != 0.0 && end.is_finite() => end / difference.figures[1].abs(),
            _ => end,
        };
        let estimate = difference.relative.unwrap_or(difference.estimate);
        let [lo, value, hi] =
            [estimate.lo.unwrap_or(f64::NEG_INFINITY), estimate.value, estimate.hi.unwrap_or(f64::INFINITY)].map(share);
        match better {
            Direction::Higher => Self { least: -hi, measured: -value, most: -lo },
            _ => Self { least: lo, measured: value, most: hi },
        }
    }
}
