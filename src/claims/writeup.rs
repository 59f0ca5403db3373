//! Holds a write-up's marked numbers, claims, tables and charts against the records.

use std::collections::HashMap;

use super::aliases::Alias;
use super::judge::Judged;
use super::markers::{self, Marker};
use super::number_marker::{Mend, NumberMarker, Staleness};
use super::syntax::{Directive, Exhibit, ExhibitKind};
use super::{block, parse};
use crate::analysis::Evaluator;
use crate::error::line_at;
use crate::{Error, Result};

/// A number may have a few words with it, as in "about 50 ms slower".
const MOST_WORDS_OF_A_NUMBER: usize = 8;

/// What the records make of one write-up.
#[derive(Debug, Default)]
pub struct Review {
    pub markers: usize,
    pub stale: Vec<Stale>,
    /// The line of each marked claim that no longer has its expected verdict.
    pub changed_claims: Vec<(u32, Judged)>,
    /// The write-up with every stale number, table and chart mended that can be, and no other byte changed.
    pub mended: String,
}

#[derive(Debug)]
pub struct Stale {
    pub line: u32,
    /// What the marker stands for, as it may be shown.
    pub directive: String,
    pub staleness: Staleness,
    /// If not, only the author can put it right.
    pub is_mended: bool,
}

/// Makes the Markdown of a table or chart, and says whether any file that it links to is up to date.
pub type Draw<'a> = dyn FnMut(&Exhibit) -> Result<(String, bool)> + 'a;

/// `claims` are those of `report.toml`, in its order.
pub fn review(markdown: &str, evaluator: &Evaluator, claims: &[Judged], draw: &mut Draw) -> Result<Review> {
    let (study, markers) = (evaluator.study, markers::find(markdown)?);
    let mut review = Review { markers: markers.len(), ..Review::default() };
    let (mut copied, mut has_moved) = (0, HashMap::<Alias, bool>::new());
    for marker in &markers {
        let mut examine = || {
            let (directive, aliases) = parse::directive(marker.directive, evaluator)?;
            let outcome = match directive {
                Directive::Claim(id) => {
                    let claim = study.config.claims.iter().zip(claims).find(|(known, _)| *known.id.get_ref() == id);
                    let changed = claim.map(|(_, claim)| claim).filter(|claim| !claim.is_as_expected());
                    review.changed_claims.extend(changed.map(|claim| (marker.line, claim.clone())));
                    Ok(None)
                }
                _ if marker.encloses_markers => {
                    Err(Error::new("only a claim may hold other markers; is a `<!-- /report -->` missing?"))
                }
                Directive::Number(expression, convention) => {
                    let body = &markdown[marker.body.clone()];
                    let outcome = NumberMarker { expression, convention, body }.examine(evaluator, &aliases);
                    if is_prose(body) && !matches!(outcome, Ok(None)) {
                        Ok(Some(authors_text(markdown, marker)))
                    } else {
                        outcome
                    }
                }
                Directive::Exhibit(exhibit) => examine_exhibit(markdown, marker, &exhibit, draw),
            };
            // A marker that still holds has not moved.
            let mut doubted = aliases.into_iter().filter(|_| !matches!(outcome, Ok(None)));
            match doubted.find(|alias| *has_moved.entry(*alias).or_insert_with(|| alias.may_have_moved(study))) {
                Some(alias) => Err(alias.refusal(study)),
                None => outcome,
            }
        };
        let Some((staleness, mend)) = examine().map_err(|error| error.at_line(marker.line))? else { continue };
        if let Some((range, text)) = &mend {
            review.mended += &markdown[copied..marker.body.start + range.start];
            review.mended += text;
            copied = marker.body.start + range.end;
        }
        let directive = study.publishable(marker.directive);
        review.stale.push(Stale { line: marker.line, directive, staleness, is_mended: mend.is_some() });
    }
    review.mended += &markdown[copied..];
    Ok(review)
}

/// Two slips can pair one marker's opening with another's end, and the first number between them may be any.
fn is_prose(body: &str) -> bool {
    let spans_paragraphs = body.trim().lines().any(|line| line.trim().is_empty());
    let has_broken_marker = ["<!", "->", "report:", "/report"].iter().any(|part| body.contains(part));
    spans_paragraphs || has_broken_marker || body.split_whitespace().count() > MOST_WORDS_OF_A_NUMBER
}

fn authors_text(markdown: &str, marker: &Marker) -> (Staleness, Option<Mend>) {
    (Staleness::AuthorsText { last_line: line_at(markdown.as_bytes(), marker.body.end) }, None)
}

fn examine_exhibit(
    markdown: &str,
    marker: &Marker,
    exhibit: &Exhibit,
    draw: &mut Draw,
) -> Result<Option<(Staleness, Option<Mend>)>> {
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
    let body = &markdown[marker.body.clone()];
    let is_fresh = block::holds(body, &fresh);
    if !is_fresh && !block::is_replaceable(body) {
        return Ok(Some(authors_text(markdown, marker)));
    }
    let staleness = if exhibit.kind == ExhibitKind::Table { Staleness::Table } else { Staleness::Chart };
    let mend = || (0..body.len(), block::written(&fresh, &margin, newline));
    Ok((!is_fresh || !is_file_current).then(|| (staleness, Some(mend()))))
}
