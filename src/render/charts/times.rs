//! Each mode's times: how they are spread, and how they went through the run.

use super::axis::{Axis, Band};
use super::scene::{Align, GRID, MARGIN, MUTED, Scene, TOP, WIDTH};
use super::{Chart, PALETTE, provenance};
use crate::Result;
use crate::analysis::{Course, ModeShape, RunSummary, Scale, Spread};
use crate::phrase::{count, duration, list};
use crate::render::view::View;

const HEADING_HEIGHT: f64 = 25.0;
const MOST_MODES: usize = 24;

/// The modes to draw, each with its stretch of height under its heading. Single records make no picture.
fn lay_out<'r>(scene: &mut Scene, run: &'r RunSummary, height: f64) -> Option<(Scale, Vec<(&'r ModeShape, Band)>)> {
    let shapes = run.shapes.as_ref().filter(|shapes| shapes.modes.iter().any(|shape| shape.records > 1))?;
    let mut rows = Vec::new();
    for (place, shape) in shapes.modes.iter().take(MOST_MODES).enumerate() {
        let top = TOP + place as f64 * (HEADING_HEIGHT + height) + HEADING_HEIGHT;
        let unanswered = if shape.unanswered > 0 {
            format!(", {} without a full answer", count(shape.unanswered))
        } else {
            String::new()
        };
        scene.row_heading(&shape.mode, &format!("n = {}{unanswered}", count(shape.records)), top - 8.0);
        rows.push((shape, (top, top + height)));
        scene.height = top + height;
    }
    Some((shapes.scale, rows))
}

pub fn distribution(view: &View, run: &RunSummary) -> Result<Option<Chart>> {
    let mut scene = Scene::new("Distribution of normal times".to_owned(), provenance(run));
    let Some((scale, rows)) = lay_out(&mut scene, run, 34.0) else { return Ok(None) };
    let axis = Axis { scale, start: MARGIN + 4.0, end: WIDTH - MARGIN - 4.0 };
    axis.draw_below(&mut scene, &rows.iter().map(|(_, band)| *band).collect::<Vec<_>>(), "time to a full answer");
    for (shape, (top, bottom)) in &rows {
        let colour = PALETTE[view.colour(&shape.mode)];
        match &shape.spread {
            Spread::Points(times) => {
                for (place, time) in times.iter().enumerate() {
                    // Steps of the golden ratio spread the dots evenly, and the same way every time.
                    let lift = (0.5 + place as f64 * 0.618_034).fract();
                    scene.dot((axis.place(*time), top + 5.0 + lift * (bottom - top - 10.0)), 3.0, colour, 0.6);
                }
            }
            Spread::Bins(bins) => {
                let tallest = f64::from(bins.iter().copied().max().unwrap_or(1));
                for (place, records) in bins.iter().enumerate().filter(|(_, records)| **records > 0) {
                    let [left, right] = [place, place + 1].map(|edge| axis.at(edge as f64 / bins.len() as f64));
                    let height = (f64::from(*records) / tallest * (bottom - top - 2.0)).max(1.0);
                    scene.block([(left, bottom - height), (right - 0.5, *bottom)], colour, 1.0);
                }
            }
        }
    }
    let spans = rows.iter().filter_map(|(shape, _)| {
        shape.span.map(|[least, most]| format!("{} from {} to {}", shape.mode, duration(least), duration(most)))
    });
    Chart::new(
        view,
        format!("distribution-{}", view.run_slug(run)),
        format!("The times run for {}.", list(spans, 6)),
        scene,
    )
}

pub fn order(view: &View, run: &RunSummary) -> Result<Option<Chart>> {
    let mut scene = Scene::new("Normal times in run order".to_owned(), provenance(run));
    let Some((_, rows)) = lay_out(&mut scene, run, 48.0) else { return Ok(None) };
    let mut has_crosses = false;
    let (left, right) = (MARGIN + 62.0, WIDTH - MARGIN - 4.0);
    for (shape, (top, bottom)) in &rows {
        let colour = PALETTE[view.colour(&shape.mode)];
        let series: Vec<Vec<f64>> = match &shape.course {
            Course::Points(times) => vec![times.clone()],
            Course::Windows(windows) => [0, 1].map(|which| windows.iter().map(|window| window[which]).collect()).into(),
        };
        let finite = || series.iter().flatten().copied().filter(|time| time.is_finite());
        let Some(scale) = Scale::of(finite()) else { continue };
        let axis = Axis { scale, start: bottom - 6.0, end: top + 8.0 };
        let mut edges = vec![finite().fold(f64::INFINITY, f64::min), finite().fold(0.0, f64::max)];
        edges.dedup_by(|most, least| axis.place(*least) - axis.place(*most) < 13.0);
        for edge in edges {
            scene.line([(left, axis.place(edge)), (right, axis.place(edge))], GRID, 0.5);
            scene.label(&duration(edge), (left - 6.0, axis.place(edge)), Align::Right, MUTED, left);
        }
        for (which, times) in series.iter().enumerate() {
            let x = |place: usize| left + (right - left) * (place as f64 + 0.5) / times.len() as f64;
            let points: Vec<_> =
                times.iter().enumerate().map(|(place, time)| (x(place), axis.place(*time), time.is_finite())).collect();
            for stretch in points.split(|(.., is_finite)| !is_finite).filter(|_| series.len() > 1) {
                scene.line(
                    stretch.iter().map(|(x, y, _)| (*x, *y)).collect::<Vec<_>>(),
                    colour,
                    if which == 0 { 2.0 } else { 1.0 },
                );
            }
            for (x, y, is_finite) in points {
                if !is_finite {
                    has_crosses = true;
                    [-2.5, 2.5]
                        .into_iter()
                        .for_each(|lean| scene.line([(x - lean, top + 0.5), (x + lean, top + 5.5)], MUTED, 1.0));
                } else if series.len() == 1 {
                    scene.dot((x, y), if times.len() > 60 { 2.0 } else { 3.0 }, colour, 0.8);
                }
            }
        }
    }
    scene.height += 10.0;
    scene.footnote("First record on the left. Each mode has its own scale.");
    if rows.iter().any(|(shape, _)| matches!(shape.course, Course::Windows(_))) {
        scene.footnote("Lines are the p50 (thick) and p95 of each fiftieth of the run.");
    }
    if has_crosses {
        scene.footnote("A cross stands for no full answer.");
    }
    let alt = "A drift or a cluster would show that the records are not independent.".to_owned();
    Chart::new(view, format!("order-{}", view.run_slug(run)), alt, scene)
}
