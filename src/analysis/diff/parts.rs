//! The parts of a row that a diff also judges alone: its cells and its slow tail.

use super::matching::{self, Facing};
use super::row::{DiffRow, Failures, RowJudge, least_factor};
use crate::analysis::comparison::Comparison;
use crate::analysis::statistic::Statistic;
use crate::stats::{Difference, Level, Percentile, at_least};
use crate::study::{Condition, Direction, MeasureId, Unit};

/// A cell without an interval stands out if it got worse by this factor. Beside the largest gain of any cell, it takes
/// this power of that gain, or this factor times it.
const STRAY_FACTOR: f64 = 5.0;
const STRAY_POWER: i32 = 3;
/// A record may be far slower for no reason, and among so many cells two may.
const CELLS_FOR_TWO_HICCUPS: usize = 50;

impl RowJudge<'_> {
    /// The row and, if that does not fail, those of its parts that do not pass: its slow tail, and each of its cells.
    ///
    /// A median does not move when a few cases break, or a third of the requests.
    pub fn rows(&self, facing: &Facing, measure: MeasureId, better: Direction) -> Vec<DiffRow> {
        let usual = self.evaluator.usual(measure);
        let whole = self.row(facing, measure, usual, better);
        let Some(comparison) = whole.comparison.as_ref().filter(|_| !whole.fails()) else { return vec![whole] };
        let labels = comparison.like_for_like.as_ref().map_or(&[][..], |found| &found.labels);
        // One answer that flips halves a case's score.
        let is_score = self.evaluator.study.measure(measure).is_score();
        let strays = if is_score { Vec::new() } else { self.strays(comparison, better) };
        let cells = matching::by_cell(self.evaluator, facing, labels, &strays);
        let has_thin_cells = !is_score && comparison.over_cells().is_some_and(|it| it.won.of > cells.len());
        let tail = self.slow_tail(facing, measure).map(|tail| (facing, Statistic::Percentile(tail)));
        let parts = Vec::from_iter(tail.into_iter().chain(cells.iter().map(|cell| (cell, usual))));
        // Among thousands of cells, chance alone would always put one in doubt.
        let level = self.level.shared_among(parts.len() + 1);
        let judge = Self { level, lenient: level.with_outliers(1), ..*self };
        let judged =
            Vec::from_iter(parts.into_iter().map(|(part, statistic)| judge.row(part, measure, statistic, better)));
        let is_unlucky = unlucky(&judged, usual, self.level);
        let is_news = |row: &DiffRow| {
            // A tail that is a failure says only what the count of failures does.
            let is_failed_tail = row.statistic != usual && row.values.iter().flatten().any(|value| value.is_infinite());
            !is_failed_tail && !is_unlucky(row) && (row.fails() || (row.doubt.is_some() && whole.doubt.is_none()))
        };
        let (listed, others): (Vec<DiffRow>, Vec<DiffRow>) = judged.into_iter().partition(is_news);
        let cells = others.iter().filter(|row| row.statistic == usual && row.comparison.is_some());
        let worst_in_a_cell =
            cells.map(|row| row.worst).chain(has_thin_cells.then_some(f64::INFINITY)).reduce(f64::max);
        std::iter::once(DiffRow { worst_in_a_cell, ..whole }).chain(listed).collect()
    }

    /// The cells that got far worse than any other got better. Chance would move them both ways alike, so this needs
    /// no interval. A single record may be a hiccup, so it takes several.
    fn strays<'c>(&self, comparison: &'c Comparison, better: Direction) -> Vec<&'c [Condition]> {
        let Some(found) = comparison.over_cells().filter(|it| it.is_sampled()) else { return Vec::new() };
        let factor = |cell: &Difference, direction| least_factor(cell, direction, comparison.step);
        let opposite = if better == Direction::Higher { Direction::Lower } else { Direction::Higher };
        let gain = found.named.iter().map(|(_, cell)| factor(cell, opposite)).fold(1.0, f64::max);
        let limit = gain.powi(STRAY_POWER).clamp(STRAY_FACTOR, STRAY_FACTOR * gain) * (1.0 + self.allowed);
        let strays = found.named.iter().filter(|(_, cell)| (limit..f64::INFINITY).contains(&factor(cell, better)));
        let strays = Vec::from_iter(strays.map(|(conditions, _)| &conditions[..]));
        let are_repeated = comparison.sizes[0] >= 2 * found.won.of;
        let hiccups = if are_repeated { 0 } else { 1 + usize::from(found.won.of >= CELLS_FOR_TWO_HICCUPS) };
        if strays.len() > hiccups { strays } else { Vec::new() }
    }

    /// The p95 of single times or the p5 of single speeds, where both sides have enough to bound it.
    pub fn slow_tail(&self, facing: &Facing, measure: MeasureId) -> Option<Percentile> {
        let measure = self.evaluator.study.measure(measure);
        let tail = match (measure.unit, measure.better) {
            (Unit::Time, _) => Percentile::P95,
            (Unit::PerSecond, Direction::Higher) => Percentile::P5,
            _ => return None,
        };
        let needed = tail.records_to_close(Level::STANDARD);
        (!measure.is_batch_mean && facing.rows.iter().all(|rows| rows.len() >= needed)).then_some(tail)
    }
}

/// Whether a cell lost its median to failures by chance. Where requests fail at random, some cells of many do.
///
/// The chance is that of so many cells faring as badly, at the share that failed before in cells that ever answered.
fn unlucky(parts: &[DiffRow], usual: Statistic, level: Level) -> impl Fn(&DiffRow) -> bool + use<> {
    let cells = parts.iter().filter(|row| row.statistic == usual);
    let counts = Vec::from_iter(cells.filter_map(|cell| cell.failures).filter(|it| it.failed[0] < it.records[0]));
    let (failed, records) =
        counts.iter().fold((0, 0), |(failed, all), it| (failed + it.failed[0], all + it.records[0]));
    let chance = move |it: &Failures| at_least(it.failed[1], it.records[1], failed as f64 / records.max(1) as f64);
    let mut chances = Vec::from_iter(counts.iter().map(chance));
    chances.sort_by(f64::total_cmp);
    move |row| {
        let own = row.failures.filter(|_| row.values[1].is_some_and(f64::is_infinite)).map(|it| chance(&it));
        own.is_some_and(|own| {
            let as_bad = chances.partition_point(|it| *it <= own).max(1);
            at_least(as_bad as u64, chances.len() as u64, own) > 1.0 - level.confidence()
        })
    }
}
