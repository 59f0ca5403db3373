//! What a diff could not judge, and what to run again.

use indexmap::IndexSet;

use super::names::{MOST_NAMED, named};
use crate::analysis::{Diff, Doubt, Measured};
use crate::phrase::{counted, list};
use crate::render::view::View;
use crate::stats::MIN_UNITS;
use crate::study::NoticeKind;

pub(super) struct Unjudged {
    /// For scripts.
    pub cause: &'static str,
    pub message: String,
    pub advice: String,
}

/// As a paragraph, in which advice that fits several is given once.
pub(super) fn said(all: &[Unjudged]) -> Option<String> {
    let alike = all.chunk_by(|a, b| a.advice == b.advice);
    let sentences = alike.flat_map(|alike| alike.iter().map(|it| &*it.message).chain([&*alike[0].advice]));
    Some(Vec::from_iter(sentences).join(" ")).filter(|said| !said.is_empty())
}

pub(super) fn cause(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Missing => "missing",
        Doubt::Failed => "failed",
        Doubt::CasesMissing => "cases_missing",
        Doubt::RecordsMissing => "records_missing",
        Doubt::Suspect => "suspect",
    }
}

pub(super) fn doubts(view: &View, diff: &Diff) -> Vec<Unjudged> {
    let nothing = (!diff.has_measurements() && diff.rows.iter().all(|row| row.doubt.is_none())).then(|| Unjudged {
        cause: "nothing_measured",
        message: "Nothing was measured on both sides.".to_owned(),
        advice: "Run the same benchmarks on both.".to_owned(),
    });
    let mut kinds = IndexSet::<Doubt>::from_iter(diff.rows.iter().filter_map(|row| row.doubt));
    kinds.sort();
    let of_rows = kinds.into_iter().map(|doubt| of_rows(view, diff, doubt));
    of_files(view, diff).chain(nothing).chain(of_rows).collect()
}

fn of_files(view: &View, diff: &Diff) -> impl Iterator<Item = Unjudged> {
    let study = view.study;
    let mut firsts = Vec::from_iter(diff.flaws.iter().map(|place| &study.notices[*place]));
    // The findings list the other files with the same trouble.
    let mut seen = IndexSet::new();
    firsts.retain(|notice| seen.insert(if let NoticeKind::Finding(code) = notice.kind { code } else { "" }));
    firsts.into_iter().map(|notice| {
        let (path, said) = (study.shown(notice.path), study.shown(notice.message));
        let (cause, message, advice) = match notice.kind {
            NoticeKind::Finding(code) => (code, format!("{path}: {said}"), "Mend that, and run it again."),
            _ => (
                "unread",
                format!("{path} was not read: {said}."),
                "Make it readable, or list it under `skip` in report.toml.",
            ),
        };
        Unjudged { cause, message, advice: advice.to_owned() }
    })
}

fn of_rows(view: &View, diff: &Diff, doubt: Doubt) -> Unjudged {
    let rows = named(view, diff, |row| row.doubt == Some(doubt)).unwrap_or_default();
    let comparisons = || diff.rows.iter().filter(|row| row.doubt == Some(doubt)).flat_map(|row| &row.comparison);
    let (message, advice) = match doubt {
        Doubt::Missing => (
            format!("The new records have nothing to set against {rows}."),
            "Run that too, or take it out of the old records if it is gone for good.".to_owned(),
        ),
        Doubt::Failed => (
            format!("Too many of the new records failed to measure {rows}."),
            "Mend what fails, and run both sides again.".to_owned(),
        ),
        Doubt::CasesMissing => {
            let cases = IndexSet::<_>::from_iter(comparisons().flat_map(|it| &it.left_out[1].cases));
            let names = list(cases.iter().map(|case| view.study.shown(**case)), MOST_NAMED);
            (
                format!("The new records of {rows} lack {}: {names}.", counted(cases.len(), "case")),
                "Run the same cases on both sides, or add --pool case if each run draws its own.".to_owned(),
            )
        }
        Doubt::RecordsMissing => (
            format!(
                "There are far fewer new records of {rows}, and the tool writes none for a request that got no reply."
            ),
            "Send as many requests on both sides, and look for errors in the tool's own summary.".to_owned(),
        ),
        Doubt::Suspect => (
            format!("{rows} measured far worse, but the records cannot rule out chance."),
            match comparisons().all(|it| it.measured == Measured::Shuffled) {
                true => "Measure that again, with more rounds.".to_owned(),
                false => format!("Measure that again, with {MIN_UNITS} runs or more a side, made in turn."),
            },
        ),
    };
    Unjudged { cause: cause(doubt), message, advice }
}
