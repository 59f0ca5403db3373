//! Rows of values with their intervals, on one axis.

use plotters::style::RGBColor;

use super::axis::{Axis, Band};
use super::lettering::width;
use super::scene::{Align, GRID, INK, MARGIN, MUTED, PAPER, Scene, WIDTH};
use crate::analysis::Scale;
use crate::stats::Estimate;
use crate::study::Unit;

const HEADING_HEIGHT: f64 = 16.0;
const ROW_HEIGHT: f64 = 14.0;
const GAP: f64 = 5.0;

/// A mode, a run or a group: a line of text, and tagged intervals under it.
pub struct Whiskers {
    pub name: String,
    pub remark: String,
    pub colour: RGBColor,
    pub rows: Vec<(&'static str, Estimate)>,
}

pub fn estimates(entries: &[Whiskers]) -> impl Iterator<Item = Estimate> {
    entries.iter().flat_map(|entry| &entry.rows).map(|(_, estimate)| *estimate)
}

/// `prefixes` stand before the names, which are shortened to fit. Returns the axis and the rows' bands.
pub fn draw(
    scene: &mut Scene,
    entries: &[Whiskers],
    prefixes: &[String],
    scale: Scale,
    unit: Unit,
    what: &str,
) -> (Axis, Vec<Band>) {
    let tags = entries.iter().flat_map(|entry| &entry.rows).map(|(tag, _)| width(tag)).fold(0.0, f64::max);
    let axis = Axis { scale, unit, start: MARGIN + tags + 10.0, end: WIDTH - MARGIN - 10.0 };
    let headings = Vec::from_iter(entries.iter().map(|entry| (&*entry.name, &*entry.remark)));
    let mut bands = Vec::new();
    for entry in entries {
        let top = scene.height + HEADING_HEIGHT;
        scene.height = top + entry.rows.len() as f64 * ROW_HEIGHT + GAP;
        bands.push((top, scene.height));
    }
    scene.row_headings(&headings, prefixes, bands.iter().map(|(top, _)| top - HEADING_HEIGHT / 2.0));
    axis.draw_below(scene, &bands, what);
    for (entry, (top, _)) in entries.iter().zip(&bands) {
        for (place, (tag, estimate)) in entry.rows.iter().enumerate() {
            let y = top + (place as f64 + 0.45) * ROW_HEIGHT;
            scene.label(tag, (MARGIN, y), Align::Left, MUTED);
            scene.line([(axis.start, y), (axis.end, y)], GRID, 0.5);
            interval(scene, &axis, y, *estimate, entry.colour);
        }
    }
    scene.footnote("Bars are 95% intervals.");
    let is_open = |end: Option<f64>| end.is_none_or(f64::is_infinite);
    if estimates(entries).any(|it| it.value.is_finite() && (is_open(it.lo) || is_open(it.hi))) {
        scene.footnote("Dashes mean that the records set no limit.");
    }
    if estimates(entries).any(|it| it.value.is_infinite()) {
        scene.footnote("A cross means that too many failed.");
    }
    (axis, bands)
}

fn interval(scene: &mut Scene, axis: &Axis, y: f64, estimate: Estimate, colour: RGBColor) {
    let x = axis.place(estimate.value);
    if estimate.value.is_infinite() {
        return scene.cross((x + 5.0_f64.copysign(estimate.value), y), 4.0, INK);
    }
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
    scene.dot((x, y), 4.5, PAPER, 1.0);
    scene.dot((x, y), 3.5, colour, 1.0);
}
