//! Holds a write-up's marked numbers, claims, tables and charts against the records.

use std::collections::HashMap;

use super::aliases::Alias;
use super::judge::Judged;
use super::markers::{self, Marker};
use super::number_marker::{Mend, NumberMarker, Staleness};
use super::parse;
use super::syntax::{Directive, Exhibit, ExhibitKind};
use crate::analysis::Evaluator;
use crate::{Error, Result};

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
                    NumberMarker { expression, convention, body: &markdown[marker.body.clone()] }
                        .examine(evaluator, &aliases)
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
    let lines = [""].into_iter().chain(fresh.lines()).chain([""]);
    let lines: String = lines.map(|line| format!("{}{newline}", format!("{margin}{line}").trim_end())).collect();
    let text = format!("{newline}{lines}{margin}");
    let is_current = is_file_current && without_layout(&markdown[marker.body.clone()]) == without_layout(&text);
    let staleness = if exhibit.kind == ExhibitKind::Table { Staleness::Table } else { Staleness::Chart };
    Ok((!is_current).then(|| (staleness, Some((0..marker.body.len(), text)))))
}

/// A Markdown formatter may pad a table's cells and rules without making it stale.
fn without_layout(markdown: &str) -> Vec<char> {
    let mut letters: Vec<char> = markdown.chars().filter(|letter| !letter.is_whitespace()).collect();
    letters.dedup_by(|a, b| *a == '-' && *b == '-');
    letters
}
