//! A chart as a list of marks, and its drawing by plotters.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthChar;

use crate::phrase::plain;
use crate::render::templates::html_escaped;
use crate::{Error, Result};

/// In CSS pixels: narrow enough that its text can still be read on a phone.
pub const WIDTH: f64 = 460.0;
pub const MARGIN: f64 = 10.0;
/// Where the content starts, below the title and subtitle.
pub const TOP: f64 = 48.0;
pub const TEXT_SIZE: f64 = 12.5;
const TITLE_SIZE: f64 = 14.0;
/// Plotters places marks on whole pixels, so scenes are drawn at twice their size.
const ZOOM: f64 = 2.0;
/// Plotters takes a font's size as its line height.
const LINE_HEIGHT: f64 = 1.24;
const FONT: &str = "sans-serif";

// `style.css` swaps these four for the dark theme, by their values.
pub const INK: RGBColor = RGBColor(0x1F, 0x23, 0x28);
pub const MUTED: RGBColor = RGBColor(0x59, 0x63, 0x6E);
pub const GRID: RGBColor = RGBColor(0xDD, 0xE2, 0xE7);
pub const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);

pub type Point = (f64, f64);

#[derive(Debug, Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Debug)]
enum Mark {
    Line { points: Vec<Point>, colour: RGBColor, width: f64 },
    Dashes { from: Point, to: Point, colour: RGBColor, width: f64 },
    Dot { centre: Point, radius: f64, colour: RGBAColor },
    Block { corners: [Point; 2], colour: RGBAColor },
    Label { text: String, at: Point, align: Align, colour: RGBColor, size: f64, bold: bool },
}

#[derive(Debug)]
pub struct Scene {
    title: String,
    subtitle: String,
    pub height: f64,
    marks: Vec<Mark>,
}

/// The text cut to fit `room`. No font is at hand for SVG, so this allows for a wide one.
pub fn fitted(text: &str, room: f64, size: f64) -> String {
    let mut used = 0.0;
    let mut fitted = String::new();
    for letter in plain(text).chars() {
        let ems = match letter {
            'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.97,
            'A'..='Z' => 0.72,
            ' ' | 'i' | 'l' | 'j' | 't' | 'f' | 'r' | '.' | ',' | ':' | '(' | ')' | '-' | '/' => 0.37,
            _ => 0.62 * letter.width().unwrap_or(1) as f64,
        };
        used += ems * size;
        if used > room {
            fitted.pop();
            return fitted + "…";
        }
        fitted.push(letter);
    }
    fitted
}

impl Scene {
    pub fn new(title: String, subtitle: String) -> Self {
        let room = WIDTH - 2.0 * MARGIN;
        let line = |text: &str, y, colour, size, bold| {
            let text = fitted(text, if bold { room / 1.13 } else { room }, size);
            Mark::Label { text, at: (MARGIN, y), align: Align::Left, colour, size, bold }
        };
        let marks = vec![line(&title, 16.0, INK, TITLE_SIZE, true), line(&subtitle, 34.0, MUTED, TEXT_SIZE, false)];
        Self { title, subtitle, height: TOP, marks }
    }

    pub fn heading(&self) -> String {
        format!("{} ({})", self.title, self.subtitle)
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.marks.push(Mark::Line { points: points.into(), colour, width });
    }

    pub fn dashes(&mut self, from: Point, to: Point, colour: RGBColor, width: f64) {
        self.marks.push(Mark::Dashes { from, to, colour, width });
    }

    pub fn dot(&mut self, centre: Point, radius: f64, colour: RGBColor, opacity: f64) {
        self.marks.push(Mark::Dot { centre, radius, colour: colour.mix(opacity) });
    }

    pub fn block(&mut self, corners: [Point; 2], colour: RGBColor, opacity: f64) {
        self.marks.push(Mark::Block { corners, colour: colour.mix((opacity * 100.0).round() / 100.0) });
    }

    /// Text that is centred on `at` from top to bottom, and cut to fit `room`.
    pub fn label(&mut self, text: &str, at: Point, align: Align, colour: RGBColor, room: f64) {
        self.marks.push(Mark::Label {
            text: fitted(text, room, TEXT_SIZE),
            at,
            align,
            colour,
            size: TEXT_SIZE,
            bold: false,
        });
    }

    /// A name on the left, and a remark on the right.
    pub fn row_heading(&mut self, name: &str, remark: &str, y: f64) {
        let room = WIDTH - 2.0 * MARGIN;
        let remark_room = (remark.chars().count() as f64 * 7.8).min(room * 0.62);
        self.label(name, (MARGIN, y), Align::Left, INK, room - remark_room - 8.0);
        self.label(remark, (WIDTH - MARGIN, y), Align::Right, MUTED, remark_room + 8.0);
    }

    /// A line of small print under the chart.
    pub fn footnote(&mut self, text: &str) {
        self.label(text, (MARGIN, self.height + 4.0), Align::Left, MUTED, WIDTH - 2.0 * MARGIN);
        self.height += 17.0;
    }

    fn pixels(&self) -> (u32, u32) {
        ((WIDTH * ZOOM) as u32, (self.height * ZOOM) as u32)
    }

    pub fn svg(&self, alt: &str) -> Result<String> {
        let (mut svg, (width, height)) = (String::new(), self.pixels());
        self.draw(SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area())?;
        // Plotters gives the picture its drawn size, and no text alternative.
        let marks = svg.split_once('\n').map_or("", |(_, marks)| marks);
        // It also spells out these defaults on every mark, which is a quarter of a chart's size.
        let marks = marks.replace(" opacity=\"1\"", "").replace(" stroke=\"none\" stroke-width=\"1\"", "");
        let label = html_escaped(alt);
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
             role=\"img\" aria-label=\"{label}\">\n{marks}",
            f64::from(height) / ZOOM
        ))
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        static FONTS: Once = Once::new();
        FONTS.call_once(|| {
            for (style, font) in [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())]
            {
                // A font that failed to load shows as an error when text is drawn.
                let _ = plotters::style::register_font(FONT, style, font);
            }
        });
        let (width, height) = self.pixels();
        let (mut pixels, mut file) = (vec![0; width as usize * height as usize * 3], Vec::new());
        self.draw(BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area())?;
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).map_err(Error::new)?;
        Ok(file)
    }

    fn draw<Backend: DrawingBackend>(&self, area: DrawingArea<Backend, Shift>) -> Result<()> {
        let drawn = area.fill(&PAPER).and_then(|()| self.marks.iter().try_for_each(|mark| mark.draw(&area)));
        drawn.and_then(|()| area.present()).map_err(|cause| Error::new(format!("a chart could not be drawn: {cause}")))
    }
}

impl Mark {
    fn draw<Backend: DrawingBackend>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult<(), Backend> {
        let pixel = |(x, y): &Point| ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32);
        let stroke = |colour: &RGBColor, width: &f64| colour.stroke_width((width * ZOOM) as u32);
        match self {
            Self::Line { points, colour, width } => {
                area.draw(&PathElement::new(points.iter().map(pixel).collect::<Vec<_>>(), stroke(colour, width)))
            }
            Self::Dashes { from, to, colour, width } => area.draw(&plotters::element::DashedPathElement::new(
                [pixel(from), pixel(to)],
                10,
                8,
                stroke(colour, width),
            )),
            Self::Dot { centre, radius, colour } => {
                area.draw(&Circle::new(pixel(centre), (radius * ZOOM) as i32, colour.filled()))
            }
            Self::Block { corners, colour } => {
                area.draw(&Rectangle::new(corners.each_ref().map(pixel), colour.filled()))
            }
            Self::Label { text, at, align, colour, size, bold } => {
                let across = match align {
                    Align::Left => HPos::Left,
                    Align::Centre => HPos::Center,
                    Align::Right => HPos::Right,
                };
                let font = (FONT, size * ZOOM * LINE_HEIGHT, if *bold { FontStyle::Bold } else { FontStyle::Normal })
                    .into_font();
                area.draw_text(text, &font.color(colour).pos(Pos::new(across, VPos::Center)), pixel(at))
            }
        }
    }
}
