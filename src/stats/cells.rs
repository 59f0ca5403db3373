//! The like-for-like comparison: the mean gap over the cells that two sides share, on logarithms where they have them.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use super::design::{BLOCKS, Design, Units, widening};
use super::difference::Difference;
use super::estimate::{Estimate, minus};
use super::gap::{Gap, conclude};
use super::method::{Aggregate, Method};
use super::moments::{centred, dot, mean, standard_error, sum};
use super::pair::ends_of_shares;
use super::scale::Scaling;
use super::series::Series;
use super::single::Single;

/// The figures of `a` and `b` in one cell.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub figures: [f64; 2],
    /// The same, but where a side's only record failed, what that recorded or else NaN.
    pub recorded: [f64; 2],
    /// The number of its case, where several cells are of one.
    pub case: Option<usize>,
}

fn scale_for(figures: impl Iterator<Item = [f64; 2]>, method: Method) -> Scaling {
    let least = figures.flatten().filter(|figure| figure.is_finite()).fold(f64::INFINITY, f64::min);
    Scaling::suiting(method, least)
}

/// For a few cells, which are fixed: the errors of their own comparisons, combined.
///
/// Neither the unmeasured gap nor what `units` of all the cells together vary by shrinks with their number.
pub fn over_fixed_cells(
    cells: &[(Difference, Design)],
    by_cell: [&Series; 2],
    units: Units,
    method: Method,
) -> Difference {
    let scale = scale_for(cells.iter().map(|(cell, _)| cell.figures), method);
    let failed = Vec::from_iter(cells.iter().map(|(cell, _)| cell).filter(|cell| cell.estimate.value.is_infinite()));
    let scaled = |side: usize| Vec::from_iter(cells.iter().map(|(cell, _)| scale.of(cell.figures[side])));
    let figures = [0, 1].map(|side| scale.value_at(mean(&scaled(side))));
    if let Some(first) = failed.first() {
        // No gain in another cell makes up for a failed one.
        let is_one_way = failed.iter().all(|cell| cell.estimate.value == first.estimate.value);
        let is_shown = is_one_way && failed.iter().any(|cell| cell.verdict.is_settled());
        let figures = with_failure_of(first.figures, figures);
        let sure = Gap::new(figures, |_| (first.estimate.value, first.estimate.value));
        return if is_shown { conclude(figures, Some(sure)) } else { Difference::unbounded(figures) };
    }
    let shared = shared_error(by_cell, units.into(), method, scale);
    let reach = |end: fn(Estimate) -> Option<f64>| {
        let (mut own, mut gaps) = (Vec::new(), 0.0);
        for (cell, design) in cells {
            let (estimate, on_scale): (_, fn(f64) -> f64) = match cell.relative.filter(|_| scale == Scaling::Log) {
                Some(relative) => (relative, f64::ln_1p),
                None => (cell.estimate, std::convert::identity),
            };
            let reach = end(estimate).map_or(f64::INFINITY, |end| (on_scale(end) - on_scale(estimate.value)).abs());
            let gap = reach.min(scale.size_of(cell.figures) * design.gap(method.level));
            own.push(reach.powi(2) - gap.powi(2));
            gaps += gap;
        }
        let count = cells.len() as f64;
        // The blocks of several cells give more degrees of freedom than those of one (Satterthwaite).
        let (each, worth) = ((2 * BLOCKS - 2) as f64, (sum(&own).powi(2) / dot(&own, &own)).max(1.0));
        let are_blocks = cells.iter().all(|(_, design)| design.units.are_blocks());
        let gain = if are_blocks { method.level.t(each * worth) / method.level.t(each) } else { 1.0 };
        (gain * sum(&own).sqrt() / count).max(shared).hypot(gaps / count)
    };
    let centre = scale.between(figures);
    conclude(figures, Some(Gap::on(scale, figures, (centre - reach(|it| it.lo), centre + reach(|it| it.hi)))))
}

/// For cells that are a sample of the work: Student's t over their gaps, and the error that they all share.
///
/// `by_cell` holds each side's values with their cells as cases. There is a cell, and no cell that both sides failed.
pub fn over_sampled_cells(cells: &[Cell], by_cell: [&Series; 2], design: Design, method: Method) -> Difference {
    // A time of 0 is one that the clock was too coarse for. As half the least other figure it keeps the cells on
    // logarithms, and claims no more than they show. Two such times may be in any ratio, so their cell says nothing.
    let is_too_quick = |cell: &&Cell| cell.figures == [0.0; 2];
    let least = cells.iter().flat_map(|cell| cell.figures).filter(|it| *it > 0.0).fold(f64::INFINITY, f64::min);
    let is_lifted = method.drifts && least.is_finite() && cells.iter().filter(|it| !is_too_quick(it)).count() > 1;
    let lifted = |figure: f64| if is_lifted && figure == 0.0 { least / 2.0 } else { figure };
    let telling = cells.iter().filter(|cell| !(is_lifted && is_too_quick(cell)));
    let cells = &Vec::from_iter(telling.map(|cell| Cell { figures: cell.figures.map(lifted), ..*cell }));
    let (scale, level) = (scale_for(cells.iter().map(|cell| cell.figures), method), method.level);
    let mut scaled = [0, 1].map(|side| Vec::from_iter(cells.iter().map(|cell| scale.of(cell.figures[side]))));
    let gaps = Vec::from_iter(scaled[0].iter().zip(&scaled[1]).map(|(a, b)| minus(*a, *b)));
    let has_failures = gaps.iter().any(|gap| gap.is_infinite());
    let counted = if has_failures { failures_as_worst(cells, &gaps, scale) } else { gaps.clone() };
    for place in (0..cells.len()).filter(|place| gaps[*place].is_infinite()) {
        let (failed, sign) = if scaled[0][place].is_infinite() { (0, 1.0) } else { (1, -1.0) };
        scaled[failed][place] = scaled[1 - failed][place] + sign * counted[place];
    }
    let (figures, centre) = (scaled.map(|side| scale.value_at(mean(&side))), mean(&counted));
    // The cells of one case go the same way together, so they are one unit.
    let mut by_unit =
        vec![None; cells.iter().filter_map(|cell| cell.case).fold(cells.len(), |all, case| all.max(case + 1))];
    for (place, (cell, gap)) in cells.iter().zip(centred(counted)).enumerate() {
        *by_unit[cell.case.unwrap_or(place)].get_or_insert(0.0) += gap / cells.len() as f64;
    }
    let parts = Vec::from_iter(by_unit.into_iter().flatten());
    if parts.len() < 2 {
        return Difference::unjudged(figures);
    }
    let (lo, hi) = if method.aggregate == Aggregate::Share {
        let records = by_cell[0].len().min(by_cell[1].len());
        ends_of_shares(centre, &parts, SQRT_2 / records as f64, by_cell, level)
    } else {
        let half_width =
            level.t((parts.len() - 1) as f64) * standard_error(&parts) * widening(by_cell, design, method, scale);
        (centre - half_width, centre + half_width)
    };
    let shared = shared_error(by_cell, design, method, scale);
    // The spread of the runs already holds the noise of single records. Drift comes on top of it.
    let reach = |own: f64| if design.units.are_runs() { own.max(shared) } else { own.hypot(shared) };
    let limit = if method.aggregate == Aggregate::Share { 1.0 } else { f64::INFINITY };
    let ends = ((centre - reach(centre - lo)).max(-limit), (centre + reach(hi - centre)).min(limit));
    let gap = Gap::on(scale, figures, ends).shown_as(figures, method.rounding());
    if has_failures { with_failures(gap, cells, &gaps, method) } else { conclude(figures, Some(gap)) }
}

/// A failed cell counts as the worst of that side's cells, by the time that it recorded too, and never as a gain.
fn failures_as_worst(cells: &[Cell], gaps: &[f64], scale: Scaling) -> Vec<f64> {
    let worst = |failure: f64, worse: fn(f64, f64) -> f64| {
        let known = |(cell, gap): (&Cell, &f64)| if *gap == failure { scale.between(cell.recorded) } else { *gap };
        cells.iter().zip(gaps).map(known).filter(|gap| gap.is_finite()).fold(0.0, worse)
    };
    let (least, most) = (worst(f64::NEG_INFINITY, f64::min), worst(f64::INFINITY, f64::max));
    gaps.iter().map(|gap| gap.clamp(least, most)).collect()
}

/// Lone records that failed are tolerated as far as a median tolerates them. A cell whose repeats failed is not.
fn with_failures(gap: Gap, cells: &[Cell], gaps: &[f64], method: Method) -> Difference {
    let median = Method { aggregate: Aggregate::MEDIAN, drifts: false, ..method };
    // For failures that push the gap down, and for those that push it up: whether its near end, its value and its far
    // end are infinite.
    let [down, up] = [f64::NEG_INFINITY, f64::INFINITY].map(|failure| {
        let worst_last = Series::new(gaps.iter().map(|gap| gap * failure.signum()).collect(), None);
        let bounds = Single::new(&worst_last, median).map(|single| single.bounds());
        let [near, value, far] =
            bounds.map_or([false; 3], |it| [it.lo, it.value, it.hi].map(|end| end == f64::INFINITY));
        let mut failed = cells.iter().zip(gaps).filter(|(_, gap)| **gap == failure);
        let repeats_failed = failed.any(|(cell, _)| cell.recorded.iter().any(|value| value.is_infinite()));
        [near, value || repeats_failed, far || repeats_failed]
    });
    let gap = gap.opened([down[2], up[2]]);
    let (failure, [is_sure, ..]) = match (down[1], up[1]) {
        (true, false) => (f64::NEG_INFINITY, down),
        (false, true) => (f64::INFINITY, up),
        _ => return conclude(gap.figures, Some(gap)),
    };
    let failed = cells.iter().zip(gaps).find(|(_, gap)| **gap == failure).map_or(gap.figures, |(cell, _)| cell.figures);
    let figures = with_failure_of(failed, gap.figures);
    let ends = if is_sure { (failure, failure) } else { (gap.difference.lo, gap.difference.hi) };
    conclude(figures, Some(Gap::new(figures, |_| ends)))
}

/// `figures`, with the side that failed in `cell` as a failure.
fn with_failure_of(cell: [f64; 2], figures: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|side| if cell[side].is_infinite() { cell[side] } else { figures[side] })
}

/// Half the width that noise within the cells gives their mean gap, as a share of the figure of `b`.
pub fn noise_within_cells(by_cell: [&Series; 2], method: Method) -> f64 {
    let scale = Scaling::suiting(method, by_cell[0].least().min(by_cell[1].least()));
    let of_side = |side: &Series| {
        let (residuals, cells) =
            (side.residuals(Some(side.len()), method, scale), side.cases().map_or(1, |it| it.count()));
        dot(&residuals, &residuals) / (side.len() * side.len().saturating_sub(cells).max(1)) as f64
    };
    // A median's variance is about half of pi times that of a mean.
    let loss = if method.aggregate == Aggregate::MEDIAN { FRAC_PI_2 } else { 1.0 };
    let size = if scale == Scaling::Log { 1.0 } else { by_cell[1].figure(method).abs() };
    method.level.z() * (loss * (of_side(by_cell[0]) + of_side(by_cell[1]))).sqrt() / size
}

/// Half the width that drift, runs and the unmeasured gap add to every cell alike.
pub(super) fn shared_error(by_cell: [&Series; 2], design: Design, method: Method, scale: Scaling) -> f64 {
    if !design.units.are_shared() {
        return 0.0;
    }
    let blocks = design.units.are_blocks().then(|| BLOCKS.min(by_cell[0].len()).min(by_cell[1].len()));
    let [a, b] = by_cell.map(|side| side.residuals(blocks, method, scale));
    let size = if scale == Scaling::Log { 1.0 } else { scale.size_of(by_cell.map(|side| side.figure(method))) };
    design.half_width(&a, &b, size, method.level).unwrap_or(0.0)
}
