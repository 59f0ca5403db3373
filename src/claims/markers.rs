//! Finds the `<!-- report: ... -->` comments of a Markdown file, and what each encloses.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::error::line_at;
use crate::{Error, Result};

#[derive(Debug)]
pub struct Marker<'t> {
    pub line: u32,
    /// What follows `report:`.
    pub directive: &'t str,
    /// Where the opening comment starts.
    pub start: usize,
    /// From the end of the opening comment to the start of the closing one.
    pub body: Range<usize>,
    /// Whether other markers stand in its body, as numbers do in a claim.
    pub encloses_markers: bool,
}

/// In the order that they open. Those in code blocks and code spans are examples, and are passed over.
pub fn find(markdown: &str) -> Result<Vec<Marker<'_>>> {
    let code = code_ranges(markdown);
    let (mut markers, mut open) = (Vec::<Marker>::new(), Vec::<usize>::new());
    let (mut line, mut counted) = (1, 0);
    for (start, _) in markdown.match_indices("<!--") {
        let next_code = code.get(code.partition_point(|range| range.end <= start));
        if next_code.is_some_and(|range| range.contains(&start)) {
            continue;
        }
        line += line_at(&markdown.as_bytes()[counted..], start - counted) - 1;
        counted = start;
        let rest = &markdown[start + "<!--".len()..];
        let comment = rest.split_once("-->").map(|(comment, _)| comment);
        if let Some(directive) = after_keyword(comment.unwrap_or(rest)) {
            // Without an end of its own, it would run on to that of the next comment.
            let comment = comment.filter(|comment| !comment.contains("<!--"));
            let comment =
                comment.ok_or_else(|| Error::new("this marker's comment never ends with `-->`").at_line(line))?;
            let end = start + "<!---->".len() + comment.len();
            open.iter().for_each(|outer| markers[*outer].encloses_markers = true);
            open.push(markers.len());
            markers.push(Marker { line, directive, start, body: end..end, encloses_markers: false });
        } else if comment.is_some_and(|comment| comment.trim().eq_ignore_ascii_case("/report")) {
            let opened = open.pop().ok_or_else(|| Error::new("`<!-- /report -->` closes no marker").at_line(line))?;
            markers[opened].body.end = start;
        }
    }
    match open.first() {
        Some(unclosed) => Err(Error::new("this marker has no `<!-- /report -->`").at_line(markers[*unclosed].line)),
        None => Ok(markers),
    }
}

fn after_keyword(comment: &str) -> Option<&str> {
    let (keyword, rest) = comment.trim_start().split_at_checked("report".len())?;
    rest.trim_start().strip_prefix(':').filter(|_| keyword.eq_ignore_ascii_case("report")).map(str::trim)
}

fn code_ranges(markdown: &str) -> Vec<Range<usize>> {
    // A byte order mark would hide a fence on the first line.
    let body = markdown.trim_start_matches('\u{feff}');
    let offset = markdown.len() - body.len();
    let events = Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter();
    let code = events.filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    code.map(|(_, range)| range.start + offset..range.end + offset).collect()
}
