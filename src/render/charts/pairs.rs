//! The pairs of one comparison: each case's time in one mode against its time in the other.

use super::axis::Axis;
use super::scene::{Align, GRID, INK, MARGIN, MUTED, Scene, TOP, WIDTH};
use super::{Chart, PALETTE, provenance};
use crate::Result;
use crate::analysis::{Comparison, RunSummary};
use crate::phrase::{count, counted, of};
use crate::render::view::View;

const PLOT_HEIGHT: f64 = 170.0;

pub fn pairs(view: &View, run: &RunSummary, comparison: &Comparison) -> Result<Option<Chart>> {
    let (Some(scatter), Some(wins)) = (&comparison.scatter, comparison.wins) else { return Ok(None) };
    let Comparison { a, b, .. } = comparison;
    let mut scene = Scene::new(format!("Pairs of {a} and {b}"), provenance(run));
    let (top, bottom) = (TOP + 20.0, TOP + 20.0 + PLOT_HEIGHT);
    let across = Axis { scale: scatter.scale, start: MARGIN + 50.0, end: WIDTH - MARGIN - 8.0 };
    let up = Axis { scale: scatter.scale, start: bottom, end: top };
    scene.height = bottom;
    across.draw_below(&mut scene, &[(top, bottom)], b);
    scene.label(a, (MARGIN, TOP + 6.0), Align::Left, MUTED, WIDTH - 2.0 * MARGIN);
    for (time, label) in up.ticks(6).0 {
        scene.line([(across.start, up.place(time)), (across.end, up.place(time))], GRID, 0.5);
        scene.label(&label, (across.start - 6.0, up.place(time)), Align::Right, MUTED, across.start);
    }
    let fullest = f64::from(scatter.marks.iter().map(|(.., pairs)| *pairs).max().unwrap_or(1));
    for (at_a, at_b, pairs) in &scatter.marks {
        let colour = if at_a == at_b { MUTED } else { PALETTE[view.colour(if at_a < at_b { a } else { b })] };
        match scatter.grid.map(|side| side / 2.0) {
            None => scene.dot((across.at(*at_b), up.at(*at_a)), 3.5, colour, 0.7),
            Some(half) => {
                let corners =
                    [(across.at(at_b - half), up.at(at_a + half)), (across.at(at_b + half), up.at(at_a - half))];
                scene.block(corners, colour, 0.15 + 0.85 * (f64::from(*pairs) / fullest).sqrt());
            }
        }
    }
    scene.line([(across.start, bottom), (across.end, top)], INK, 0.5);
    let won = of(wins.a, comparison.sizes[0]);
    scene.footnote(&format!("Pairs under the line were won by {a}."));
    if scatter.grid.is_some() {
        scene.footnote("A stronger square holds more pairs.");
    }
    if scatter.unanswered > 0 {
        scene.footnote(&format!("Not drawn: {} without a full answer.", counted(scatter.unanswered, "pair")));
    }
    let alt = format!("{a} was faster in {won} pairs, and {b} in {}.", count(wins.b));
    Chart::new(view, format!("pairs-{}-{}", view.run_slug(run), view.pair_slug(a, b)), alt, scene)
}
