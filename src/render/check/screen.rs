//! What `check` and `sync` print.

use serde_json::json;

use super::claim::{claim_item, claim_json, grounds};
use crate::claims::{Judged, Review, Stale, Staleness};
use crate::phrase::{counted, list, of};
use crate::render::caveat::Caveat;
use crate::render::json::{self, each};
use crate::render::prose::{findings, study};
use crate::render::terminal::{findings_of, opened};
use crate::render::view::View;
use crate::study::{NoticeKind, Study};

/// Each claim's verdict, then each write-up's stale places by file and line.
pub fn screen(view: &View, claims: &[Judged], writeups: &[(String, Review)]) -> String {
    let (study, mut screen) = (view.study, opened(view));
    findings_of(view, &mut screen);
    if !claims.is_empty() {
        screen.heading("Claims");
    }
    for claim in claims {
        let mut item = claim_item(study, claim);
        let loose = "is numbered by the order of the records, so a new file can move it. Use [names] in report.toml.";
        item.details.extend(claim.loose_alias.iter().map(|alias| format!("`{alias}` {loose}")));
        if claim.line.is_some() {
            item.text = format!("{}: {}", claim.id, item.text);
        }
        screen.items(&[item]);
    }
    if !claims.is_empty() {
        let as_expected = claims.iter().filter(|claim| claim.is_as_expected()).count();
        screen.line(&format!("Claims with the verdict that is expected: {}.", of(as_expected, claims.len())));
    }
    for (file, review) in writeups {
        screen.heading(&format!("Write-up {file}"));
        let problems = problems(study, review);
        problems.iter().for_each(|(line, message)| screen.verbatim(&format!("{file}:{line}: {message}")));
        let can_mend = review.stale.iter().any(|stale| stale.is_mended);
        let advice = if can_mend { " `report sync` mends stale numbers, tables and charts." } else { "" };
        screen.line(&format!("Markers that hold: {}.{advice}", of(review.markers - problems.len(), review.markers)));
    }
    if let Some(unread) = unread(study) {
        screen.gap();
        screen.warning(&unread);
    }
    screen.finish()
}

pub fn json(view: &View, claims: &[Judged], writeups: &[(String, Review)], status: u8) -> String {
    let study = view.study;
    json::pretty(&json!({
        "schema_version": json::SCHEMA_VERSION,
        "status": status,
        "simulated": study.is_simulated(),
        "filters": json::filters(study),
        "claims": each(claims, |claim| claim_json(study, claim)),
        "writeups": each(writeups, |(file, review)| json!({
            "file": file,
            "markers": review.markers,
            "stale": each(&review.stale, |it| json!({"line": it.line, "message": stale(it)})),
            "changed_claims": each(&review.changed_claims, |(line, claim)| json!({
                "line": line,
                "id": claim.id,
                "verdict": claim.verdict,
            })),
        })),
        "findings": each(&view.caveats, |caveat| json::finding(study, caveat)),
    }))
}

/// Why nothing can pass, if a file that may hold records went unread.
pub fn unread(study: &Study) -> Option<String> {
    let files = study.notices.iter().filter(|it| it.kind == NoticeKind::Unread).map(|it| study.shown(it.path));
    let files = Vec::from_iter(files);
    let advice = "Make it readable, or list it under `skip` in report.toml";
    (!files.is_empty()).then(|| {
        format!("This cannot pass while {} went unread: {}. {advice}.", counted(files.len(), "file"), list(&files, 5))
    })
}

/// What must be said wherever figures are given: that data is simulated, or that some was left out.
pub fn provisos(view: &View) -> Vec<String> {
    let said = [study::simulated(view.study), study::filtered(view).unwrap_or_default()];
    let skipped = findings::said_once(view, view.caveats.iter().filter(|it| it.code == Caveat::SKIPPED_INPUT));
    said.into_iter().filter(|said| !said.is_empty()).chain(skipped).collect()
}

/// What is wrong in a write-up, by line.
pub fn problems(study: &Study, review: &Review) -> Vec<(u32, String)> {
    let changed = review.changed_claims.iter().map(|(line, claim)| (*line, changed_verdict(study, claim)));
    let mut problems: Vec<_> = review.stale.iter().map(|it| (it.line, stale(it))).chain(changed).collect();
    problems.sort();
    problems
}

pub fn stale(Stale { directive, staleness, .. }: &Stale) -> String {
    let with =
        |hint: &Option<String>| hint.as_ref().map(|it| format!("; as it stands, it is {it}")).unwrap_or_default();
    match staleness {
        Staleness::Number { was, now, hint } => {
            let was = if was.is_empty() { "nothing" } else { was };
            format!("{directive} reads {was}, and the records give {now}{}", with(hint))
        }
        Staleness::Reversed { was, now, hint } => {
            let change =
                if now.starts_with(['-', '−', '–', '+', '&']) { "has changed sign" } else { "has turned round" };
            format!("{directive} reads {was} and {change}, to {now}: the sentence needs rewording{}", with(hint))
        }
        Staleness::Unfounded { was } => {
            format!("{directive} reads {was}, but nothing in the records says whether one failed")
        }
        Staleness::AuthorsText { last_line } => format!(
            "the marker {directive} runs to line {last_line}, and holds text that `sync` did not write. If a \
             `<!-- /report -->` is missing or mistyped, put it right. Otherwise move your text out of the marker, and \
             leave the marker empty"
        ),
        Staleness::Table => format!("the table of {directive} is not what the records give"),
        Staleness::Chart => format!("the chart of {directive} is not what the records give"),
    }
}

pub fn changed_verdict(study: &Study, claim: &Judged) -> String {
    let (id, verdict, expected) = (&claim.id, claim.verdict, claim.expected);
    format!("the claim `{id}` is {verdict}, where {expected} is expected: {}", grounds(study, claim))
}
