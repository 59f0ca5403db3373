//! An axis of times: where its ticks are, and how they read.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::scene::{Align, GRID, MUTED, Scene, TEXT_SIZE, WIDTH, fitted};
use crate::analysis::Scale;
use crate::phrase::{decimals_for, fixed, unit_for, unit_symbol};

/// A stretch of a chart's height, from its top to its bottom.
pub type Band = (f64, f64);

/// A scale laid along a stretch of the chart, from `start` to `end` in pixels.
#[derive(Clone, Copy)]
pub struct Axis {
    pub scale: Scale,
    pub start: f64,
    pub end: f64,
}

impl Axis {
    /// An infinite time lies at the end.
    pub fn place(&self, time: f64) -> f64 {
        self.at(self.scale.position(time))
    }

    pub fn at(&self, position: f64) -> f64 {
        self.start + position * (self.end - self.start)
    }

    /// At most `most` round times, each with its label, and the name of the axis's unit.
    pub fn ticks(&self, most: usize) -> (Vec<(f64, String)>, String) {
        let Scale { lo, hi, is_log } = self.scale;
        let times = if is_log { log_ticks(lo, hi, most) } else { RangedCoordf64::from(lo..hi).key_points(most) };
        let unit = unit_for(if is_log { times.clone() } else { vec![lo.abs().max(hi.abs())] });
        let step = times.get(1).map_or(hi - lo, |second| second - times[0]);
        let label = |time: f64| {
            // The nudge keeps 0.09999 from reading as if it needed another digit, and adding 0 turns -0 into 0.
            let decimals = decimals_for(unit.express(if is_log { time } else { step }) * 1.001, 1);
            (time, fixed(unit.express(if time.abs() < step * 1e-6 && !is_log { 0.0 } else { time }) + 0.0, decimals))
        };
        let name = format!("{}{}", unit_symbol(unit), if is_log { ", log scale" } else { "" });
        (times.into_iter().map(label).collect(), name)
    }

    /// Draws it under the scene so far, with grid lines through each of the `bands` of height.
    pub fn draw_below(&self, scene: &mut Scene, bands: &[Band], what: &str) {
        let (ticks, unit) = self.ticks(6);
        let y = scene.height;
        scene.line([(self.start, y), (self.end, y)], MUTED, 0.5);
        for (time, label) in ticks {
            let (x, half_width) = (self.place(time), label.len() as f64 * 4.0);
            bands.iter().for_each(|(top, bottom)| scene.line([(x, *top), (x, *bottom)], GRID, 0.5));
            scene.line([(x, y), (x, y + 4.0)], MUTED, 0.5);
            scene.label(&label, (x.clamp(half_width, WIDTH - half_width), y + 13.0), Align::Centre, MUTED, WIDTH);
        }
        let what = fitted(what, self.end - self.start - 110.0, TEXT_SIZE);
        scene.label(&format!("{what} ({unit})"), (self.at(0.5), y + 30.0), Align::Centre, MUTED, WIDTH);
        scene.height += 44.0;
    }
}

/// 1, 2 and 5 times the powers of ten, or fewer of them as the span grows. Plotters' own log ticks miss short spans.
fn log_ticks(lo: f64, hi: f64, most: usize) -> Vec<f64> {
    let powers = lo.log10().floor() as i32..=hi.log10().ceil() as i32;
    let multiples = |factors: &[f64]| {
        let all = powers.clone().flat_map(|power| factors.iter().map(move |factor| factor * 10_f64.powi(power)));
        all.filter(|tick| (lo..=hi).contains(tick)).collect::<Vec<f64>>()
    };
    let fitting = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]].into_iter().map(multiples).find(|ticks| ticks.len() <= most);
    fitting.unwrap_or_else(|| {
        let tens = multiples(&[1.0]);
        tens.iter().copied().step_by(tens.len().div_ceil(most).max(1)).collect()
    })
}
