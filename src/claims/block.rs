//! The block that `sync` writes between the markers of a table or chart, and how it knows one of its own again.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern::pattern;
use crate::hash::sha256;

const CHECKSUM_DIGITS: usize = 8;

static CHECKSUM: LazyLock<Regex> = LazyLock::new(|| pattern(r"<!-- written by report sync: ([0-9a-f]+) -->"));

/// Releases up to 0.3.0 wrote no checksum, so their blocks are known by their layout. A chart is one image in the
/// charts' folder. A table has a bold caption, at most one line of plain remarks, and its findings by their letters.
static EARLIER_LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
    // All markup in our text was escaped, so any that is not is the author's.
    let text = r"(?:[^\n\\`*\[\]|#<>]|\\.)+";
    let chart = format!(r"!\[{text}\]\([^\s()]*-charts/[^\s()/]+\.(?:svg|png)\)");
    let table = format!(r"\*\*{text}\*\*\n+\|.*\|\n\|[-:| ]+\|(?:\n\|.*\|)+");
    pattern(&format!(r"^(?:{chart}|{table}(?:\n\n+[^-+\s]{text}\.)?(?:\n\n+<sup>\w</sup> {text})*)$"))
});

/// What goes between the markers. `margin` starts every line, as a list item or a quotation needs.
pub fn written(content: &str, margin: &str, newline: &str) -> String {
    let stamp = format!("<!-- written by report sync: {} -->", checksum(content));
    let lines = [""].into_iter().chain(content.lines()).chain(["", &stamp]);
    let lines: String = lines.map(|line| format!("{}{newline}", format!("{margin}{line}").trim_end())).collect();
    format!("{newline}{lines}{margin}")
}

/// Whether a block holds this content. A Markdown formatter may pad a table's cells and rules without making it stale.
pub fn holds(block: &str, content: &str) -> bool {
    let without_layout = |markdown: &str| {
        let mut letters = Vec::from_iter(markdown.chars().filter(|letter| !letter.is_whitespace()));
        letters.dedup_by(|a, b| *a == '-' && *b == '-');
        letters
    };
    without_layout(&without_margin(&CHECKSUM.replace(block, ""))) == without_layout(content)
}

/// Whether a block can be replaced with no loss to the author: it is empty, or holds only what `sync` wrote.
pub fn is_replaceable(block: &str) -> bool {
    let content = without_margin(&CHECKSUM.replace(block, ""));
    match CHECKSUM.captures(block) {
        _ if content.is_empty() => true,
        Some(stamp) => stamp[1] == checksum(&content),
        None => EARLIER_LAYOUT.is_match(&content),
    }
}

fn without_margin(block: &str) -> String {
    let lines = block.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end());
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

/// Leaves out the punctuation, which a formatter may change, and the digits of the table, which `sync` is there to
/// correct.
fn checksum(content: &str) -> String {
    let counted = content.lines().flat_map(|line| {
        let is_figure = move |letter: &char| line.starts_with('|') && letter.is_ascii_digit();
        line.chars().filter(move |it| !it.is_whitespace() && !it.is_ascii_punctuation() && !is_figure(it))
    });
    sha256(String::from_iter(counted).as_bytes())[..CHECKSUM_DIGITS].to_owned()
}
