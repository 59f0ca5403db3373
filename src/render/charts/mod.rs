//! The charts of a report. Each is laid out as a scene, which plotters draws as SVG or PNG.

mod axis;
mod intervals;
mod pairs;
mod scene;
mod times;

pub use intervals::{differences, latency};
pub use pairs::pairs;
use plotters::style::RGBColor;
use scene::Scene;
use serde::Serialize;
pub use times::{distribution, order};

use super::view::View;
use crate::Result;
use crate::analysis::RunSummary;

/// Okabe and Ito's colours, which stay distinct under colour blindness. `style.css` lists the same.
pub const PALETTE: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0x80, 0x80, 0x80),
];

#[derive(Debug, Serialize)]
pub struct Chart {
    pub name: String,
    /// The file that Markdown links to, from the report's folder.
    pub file: String,
    /// What it shows, for a reader who cannot see it.
    pub alt: String,
    pub svg: String,
    #[serde(skip)]
    scene: Scene,
}

impl Chart {
    fn new(view: &View, name: String, alt: String, scene: Scene) -> Result<Option<Self>> {
        let alt = format!("{}. {alt}", scene.heading());
        let file = format!("charts/{name}.{}", if view.png { "png" } else { "svg" });
        Ok(Some(Self { name, file, svg: scene.svg(&alt)?, alt, scene }))
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        self.scene.png()
    }
}

/// A chart says whose data it shows, because charts are copied out of their page.
fn provenance(run: &RunSummary) -> String {
    format!("{}{} run {}", if run.simulated { "Simulated data: " } else { "" }, run.environment, run.name)
}
