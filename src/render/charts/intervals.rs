//! Values with their intervals: each mode's percentiles, and the differences across runs.

use plotters::style::RGBColor;

use super::axis::{Axis, Band};
use super::scene::{Align, INK, MARGIN, MUTED, PAPER, Scene, TOP, WIDTH};
use super::{Chart, PALETTE, provenance};
use crate::Result;
use crate::analysis::{Cell, Comparison, Latency, Question, RunSummary, Scale};
use crate::phrase::{NO_ANSWER, count, duration, list};
use crate::render::figures::{Times, verdict_words};
use crate::render::view::View;
use crate::stats::Estimate;
use crate::study::Class;

const HEADING_HEIGHT: f64 = 18.0;
const ROW_HEIGHT: f64 = 16.0;
const GAP: f64 = 8.0;
/// A taller chart would not be read.
const MOST_GROUPS: usize = 24;

/// A mode or a run: a line of text, and intervals under it.
struct Group {
    name: String,
    remark: String,
    colour: RGBColor,
    rows: Vec<(String, Estimate)>,
}

pub fn latency(view: &View, run: &RunSummary) -> Result<Option<Chart>> {
    // Without a bounded median there are only arrows to draw.
    let is_bounded =
        run.cells_of(Class::Normal).any(|cell| cell.latency.is_some_and(|it| it.p50.estimate.hi.is_some()));
    let cells = run.cells_of(Class::Normal).filter(|_| is_bounded && run.shapes.is_some());
    let latencies: Vec<_> = cells.filter_map(|cell| Some((cell, cell.latency?))).collect();
    let group = |(cell, latency): &(&Cell, Latency)| Group {
        name: cell.mode.clone(),
        remark: format!("n = {}{}", count(latency.n), if cell.counts.fixtures_only { ", fixtures only" } else { "" }),
        colour: PALETTE[view.colour(&cell.mode)],
        rows: latency.percentiles().map(|(percentile, quantile)| (percentile.to_string(), quantile.estimate)).into(),
    };
    let groups: Vec<Group> = latencies.iter().map(group).collect();
    let Some(scale) = Scale::of(parts(&groups)) else { return Ok(None) };
    let mut scene = Scene::new("Latency, with 95% intervals".to_owned(), provenance(run));
    draw(&mut scene, &groups, scale, "time to a full answer");
    let medians =
        latencies.iter().map(|(cell, latency)| format!("{} for {}", duration(latency.p50.estimate.value), cell.mode));
    Chart::new(view, format!("latency-{}", view.run_slug(run)), format!("The p50 is {}.", list(medians, 6)), scene)
}

pub fn differences(view: &View, question: &Question) -> Result<Option<Chart>> {
    let Question { a, b, environment, .. } = *question;
    let times = Times::of_medians(question);
    let group = |(run, comparison): &(&RunSummary, &Comparison)| {
        let gap = &comparison.p50;
        let estimate = gap.estimate().filter(|_| !gap.neither_answers())?;
        Some(Group {
            name: run.name.clone(),
            remark: format!("{} {}, {}", times.gap(gap).text, times.symbol(), verdict_words(gap.verdict()).0),
            colour: PALETTE[view.colour(a)],
            rows: vec![("p50".to_owned(), estimate)],
        })
    };
    let groups: Vec<Group> = question.runs.iter().filter_map(group).collect();
    let Some(scale) = Scale::of(parts(&groups).chain([0.0])).filter(|_| !groups.is_empty()) else { return Ok(None) };
    // Room on both sides of 0, so that the reader sees which side an interval is on.
    let room = (scale.hi - scale.lo) * 0.1;
    let scale = Scale { lo: scale.lo.min(-room), hi: scale.hi.max(room), ..scale };
    let simulated = if question.summaries().any(|run| run.simulated) { "Simulated data: " } else { "" };
    let mut scene = Scene::new(format!("{a} minus {b}"), format!("{simulated}{environment} runs, with 95% intervals"));
    let (axis, bands) = draw(&mut scene, &groups, scale, "difference of the medians");
    for (top, bottom) in bands {
        scene.line([(axis.place(0.0), top), (axis.place(0.0), bottom)], INK, 1.0);
    }
    scene.footnote(&format!("Left of 0, the faster is {a}."));
    let alt = format!("By run: {}.", list(groups.iter().map(|group| format!("{} ({})", group.name, group.remark)), 6));
    Chart::new(view, format!("differences-{environment}-{}", view.pair_slug(a, b)), alt, scene)
}

fn parts(groups: &[Group]) -> impl Iterator<Item = f64> {
    let estimates = groups.iter().take(MOST_GROUPS).flat_map(|group| &group.rows);
    estimates.flat_map(|(_, estimate)| [Some(estimate.value), estimate.lo, estimate.hi]).flatten()
}

/// Returns the axis, and the stretches of height that the intervals lie in.
fn draw(scene: &mut Scene, groups: &[Group], scale: Scale, what: &str) -> (Axis, Vec<Band>) {
    let axis = Axis { scale, start: MARGIN + 34.0, end: WIDTH - MARGIN - 8.0 };
    let shown = &groups[..groups.len().min(MOST_GROUPS)];
    let mut bands = Vec::new();
    for group in shown {
        let top = bands.last().map_or(TOP, |(_, bottom)| *bottom) + HEADING_HEIGHT;
        bands.push((top, top + group.rows.len() as f64 * ROW_HEIGHT + GAP));
    }
    scene.height = bands.last().map_or(TOP, |(_, bottom)| *bottom);
    axis.draw_below(scene, &bands, what);
    for (group, (top, _)) in shown.iter().zip(&bands) {
        scene.row_heading(&group.name, &group.remark, top - HEADING_HEIGHT / 2.0);
        for (place, (tag, estimate)) in group.rows.iter().enumerate() {
            let y = top + (place as f64 + 0.6) * ROW_HEIGHT;
            scene.label(tag, (MARGIN, y), Align::Left, MUTED, WIDTH);
            interval(scene, &axis, y, *estimate, group.colour);
        }
    }
    let is_open = |end: Option<f64>| end.is_none_or(f64::is_infinite);
    if shown
        .iter()
        .flat_map(|group| &group.rows)
        .any(|(_, it)| it.value.is_finite() && (is_open(it.lo) || is_open(it.hi)))
    {
        scene.footnote("A dashed arrow is an end that the records cannot bound.");
    }
    if groups.len() > shown.len() {
        scene.footnote(&format!("The table has {} more.", count(groups.len() - shown.len())));
    }
    (axis, bands)
}

fn interval(scene: &mut Scene, axis: &Axis, y: f64, estimate: Estimate, colour: RGBColor) {
    if estimate.value.is_infinite() {
        let (x, align) = if estimate.value > 0.0 { (axis.end, Align::Right) } else { (axis.start, Align::Left) };
        return scene.label(NO_ANSWER, (x, y), align, INK, WIDTH);
    }
    let x = axis.place(estimate.value);
    for (end, edge, outward) in [(estimate.lo, axis.start, -1.0), (estimate.hi, axis.end, 1.0)] {
        match end.filter(|end| end.is_finite()).map(|end| axis.place(end)) {
            Some(end) => {
                scene.line([(x, y), (end, y)], colour, 2.0);
                scene.line([(end, y - 4.0), (end, y + 4.0)], colour, 1.5);
            }
            None => {
                let tip = edge + outward * 6.0;
                scene.dashes((x, y), (tip, y), colour, 1.5);
                scene.line([(tip - outward * 5.0, y - 4.0), (tip, y), (tip - outward * 5.0, y + 4.0)], colour, 1.5);
            }
        }
    }
    scene.dot((x, y), 5.0, PAPER, 1.0);
    scene.dot((x, y), 4.0, colour, 1.0);
}
