//! Holds a write-up's marked numbers, claims, tables and charts against the records.

use std::ops::Range;

use super::Judged;
use super::markers::{self, Marker};
use super::measure::{only_run, runs_with};
use super::parse;
use super::quantity::Quantity;
use super::syntax::{Directive, Exhibit, ExhibitKind, Figure};
use crate::phrase::{NO_ANSWER, OPEN, UNBOUNDED};
use crate::study::Study;
use crate::{Error, Result};

/// What the records make of one write-up.
#[derive(Debug, Default)]
pub struct Review {
    pub markers: usize,
    pub stale: Vec<Stale>,
    /// The line of each marked claim that no longer has its expected verdict.
    pub changed_claims: Vec<(u32, Judged)>,
    /// The write-up with every stale number, table and chart mended, and no other byte changed.
    pub mended: String,
}

#[derive(Debug)]
pub struct Stale {
    pub line: u32,
    pub message: String,
}

/// Makes the Markdown of a table or chart, and says whether any file that it links to is up to date.
pub type Draw<'a> = dyn FnMut(&Exhibit) -> Result<(String, bool)> + 'a;

/// A stretch of the write-up, what should stand there, and why.
struct Mend {
    range: Range<usize>,
    text: String,
    reason: String,
}

/// `claims` are those of `report.toml`, in its order.
pub fn review(markdown: &str, study: &Study, claims: &[Judged], draw: &mut Draw) -> Result<Review> {
    let markers = markers::find(markdown)?;
    let mut review = Review { markers: markers.len(), ..Review::default() };
    let mut copied = 0;
    for marker in &markers {
        let mut examine = || match parse::directive(marker.directive, study)? {
            Directive::Claim(id) => {
                let claim =
                    study.config.claims.iter().zip(claims).find(|(configured, _)| *configured.id.get_ref() == id);
                let changed = claim.map(|(_, claim)| claim).filter(|claim| !claim.is_as_expected());
                review.changed_claims.extend(changed.map(|claim| (marker.line, claim.clone())));
                Ok(None)
            }
            _ if marker.encloses_markers => {
                Err(Error::new("only a claim may hold other markers; is a `<!-- /report -->` missing?"))
            }
            Directive::Number(figure) => mend_number(markdown, marker, &figure, study),
            Directive::Exhibit(exhibit) => mend_exhibit(markdown, marker, &exhibit, draw),
        };
        if let Some(mend) = examine().map_err(|error| error.at_line(marker.line))? {
            review.mended += &markdown[copied..mend.range.start];
            review.mended += &mend.text;
            copied = mend.range.end;
            review.stale.push(Stale { line: marker.line, message: mend.reason });
        }
    }
    review.mended += &markdown[copied..];
    Ok(review)
}

fn mend_number(markdown: &str, marker: &Marker, figure: &Figure, study: &Study) -> Result<Option<Mend>> {
    let run = only_run(study, &runs_with(study, &figure.terms())?)?;
    let measure = figure
        .measure(study, run)
        .ok_or_else(|| Error::new(format!("the records have no figure for `{}`", marker.directive)))?;
    let value = measure.estimate.map(|estimate| estimate.value).filter(|value| value.is_finite());
    let body = &markdown[marker.body.clone()];
    let (range, text, now) = match Quantity::find(body)? {
        Some(found) if body[found.end..].contains(|letter: char| letter.is_ascii_digit()) => {
            return Err(Error::new(format!("`{}` holds more than one number; give each its own marker", body.trim())));
        }
        Some(found) => {
            found.quantity.require(figure.dimension())?;
            match value
                .and_then(|value| Some((value, found.quantity.rewritten(value)?, found.quantity.restated(value)?)))
            {
                Some((value, ..)) if found.quantity.matches(value) => return Ok(None),
                // "50 ms faster" cannot be mended into "-20 ms faster".
                Some((value, _, restated))
                    if value * found.quantity.value() < 0.0 && body[found.end..].contains(char::is_alphabetic) =>
                {
                    return Err(Error::new(format!("`{}` has changed sign, to {restated}: reword it", body.trim())));
                }
                Some((_, number, restated)) => (found.number, number, restated),
                None => (found.number.start..found.end, measure.value_text(), measure.value_text()),
            }
        }
        None => {
            let range = placeholder(body)?;
            if body[range.clone()] == measure.value_text() {
                return Ok(None);
            }
            (range, measure.value_text(), measure.value_text())
        }
    };
    let was = if body.trim().is_empty() { "nothing" } else { body.trim() };
    let reason = format!("{} reads {was}, and the records give {now}", marker.directive);
    Ok(Some(Mend { range: marker.body.start + range.start..marker.body.start + range.end, text, reason }))
}

/// Where a number belongs in a body that has none. An author's own words are never overwritten.
fn placeholder(body: &str) -> Result<Range<usize>> {
    let is_dress = |letter: char| letter.is_whitespace() || matches!(letter, '*' | '_');
    let (start, word) = (body.len() - body.trim_start_matches(is_dress).len(), body.trim_matches(is_dress));
    if ["", NO_ANSWER, OPEN, UNBOUNDED, "TODO", "TBD", "?", "…", "..."].contains(&word) {
        return Ok(start..start + word.len());
    }
    Err(Error::new(format!("`{}` holds no number; write one, or leave the marker empty", body.trim())))
}

fn mend_exhibit(markdown: &str, marker: &Marker, exhibit: &Exhibit, draw: &mut Draw) -> Result<Option<Mend>> {
    let (fresh, is_file_current) = draw(exhibit)?;
    let newline = if markdown.contains("\r\n") { "\r\n" } else { "\n" };
    // Inside a list item or a quotation, every line needs what stands before the marker.
    let before = markdown[..marker.start].rsplit('\n').next().unwrap_or_default();
    let margin: String = before
        .chars()
        .filter(|letter| *letter != '\u{feff}')
        .map(|it| if matches!(it, '>' | '\t') { it } else { ' ' })
        .collect();
    if before.contains(char::is_alphabetic) {
        return Err(Error::new("the marker of a table or chart needs a line of its own"));
    }
    let lines = [""].into_iter().chain(fresh.lines()).chain([""]);
    let lines: String = lines.map(|line| format!("{}{newline}", format!("{margin}{line}").trim_end())).collect();
    let text = format!("{newline}{lines}{margin}");
    let is_current = is_file_current && without_layout(&markdown[marker.body.clone()]) == without_layout(&text);
    let what = if exhibit.kind == ExhibitKind::Table { "table" } else { "chart" };
    let reason = format!("the {what} of {} is not what the records give", marker.directive);
    Ok((!is_current).then(|| Mend { range: marker.body.clone(), text, reason }))
}

/// A Markdown formatter may pad a table's cells and rules without making it stale.
fn without_layout(markdown: &str) -> Vec<char> {
    let mut letters: Vec<char> = markdown.chars().filter(|letter| !letter.is_whitespace()).collect();
    letters.dedup_by(|a, b| *a == '-' && *b == '-');
    letters
}
