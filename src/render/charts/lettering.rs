//! Makes text fit. No font is at hand for SVG, so widths allow for a wide one.

use unicode_width::UnicodeWidthChar;

use crate::phrase::{distinct_short, plain};

/// In CSS pixels. A phone shows a chart at nearly its own size, and so no text under 12.
pub const TEXT_SIZE: f64 = 12.5;

fn letter_width(letter: char) -> f64 {
    let ems = match letter {
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.98,
        'A'..='Z' | '+' | '=' | '#' | '&' | '<' | '>' | '~' => 0.76,
        'i' | 'l' | 'j' => 0.29,
        ' ' | 't' | 'f' | 'r' | '.' | ',' | ':' | '(' | ')' | '-' | '/' => 0.37,
        _ => 0.635 * letter.width().unwrap_or(1) as f64,
    };
    ems * TEXT_SIZE
}

pub fn width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

/// How many bytes of `text` fit in `room`.
fn fitting(text: &str, room: f64) -> usize {
    let mut used = 0.0;
    let is_past = |(_, letter): &(usize, char)| {
        used += letter_width(*letter);
        used > room
    };
    text.char_indices().find(is_past).map_or(text.len(), |(place, _)| place)
}

/// The text on one line, cut to fit `room`.
pub fn fitted(text: &str, room: f64) -> String {
    let text = plain(text);
    if width(&text) <= room { text } else { format!("{}…", &text[..fitting(&text, room - width("…"))]) }
}

/// The text on as many lines as it needs, up to four.
pub fn wrapped(text: &str, room: f64) -> Vec<String> {
    let (text, mut lines) = (plain(text), Vec::new());
    let mut rest = text.as_str();
    while lines.len() < 3 && width(rest) > room {
        let end = fitting(rest, room);
        let end = if rest[end..].starts_with(' ') { end } else { rest[..end].rfind(' ').unwrap_or(end) };
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines.extend((!rest.is_empty()).then(|| fitted(rest, room)));
    lines
}

/// The names without what they share, as far as it takes for each to fit `room`.
pub fn fitted_names(names: &[impl AsRef<str>], room: f64) -> Vec<String> {
    let names: Vec<String> = names.iter().map(|name| plain(name.as_ref())).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut tries = (9..=(room / 4.0) as usize).rev().map(|most| distinct_short(&names, most));
    tries.find(|short| short.iter().all(|name| width(name) <= room)).unwrap_or_else(|| distinct_short(&names, 8))
}
